"""The two kinds of line in a decisions file, and what makes two of them be about the same thing."""

import re
from collections.abc import Hashable
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from claimsift.language.names import name_key
from claimsift.records import Claim, Verdict

FORMAT_VERSION = 1
_LONGEST_TEXT = 2_000  # characters, so that a decision fits in a spreadsheet's cell
_NUMBERED_PLACE = re.compile(r"\b(?:page|row|line|slide) \d+")
_LOST_ON_THE_PAGE = dict.fromkeys(map(ord, "\u202d\u202e\ufffd"))

Text = Annotated[str, AfterValidator(lambda text: text[:_LONGEST_TEXT])]


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def comparable(text: str) -> str:
    """Equal for texts that differ only in case and spacing."""
    return " ".join((text if text.isascii() else text.translate(_LOST_ON_THE_PAGE)).casefold().split())


class _Line(BaseModel):
    model_config = ConfigDict(extra="allow")  # what a team adds by hand, such as a ticket, survives a rewrite

    schema_version: int = FORMAT_VERSION


class Quote(BaseModel):
    source: Text = ""
    location: Text = ""
    quote: Text

    @property
    def content(self) -> tuple[str, str]:
        """What it says, which stays the same when its file or its row moves."""
        return comparable(_NUMBERED_PLACE.sub("", self.location)), comparable(self.quote)


class Decision(_Line):
    """A reviewer's verdict on one detail."""

    kind: Literal["decision"] = "decision"
    subject: Text = ""
    detail: Text
    sentence: Text
    start: int = Field(0, description="Where the detail begins in the sentence, which may hold it twice.")
    claim: Text
    verdict: Verdict
    model_verdict: Verdict
    by: str = ""
    at: AwareDatetime | None = None
    why: str = ""
    evidence: list[Quote] = []

    @classmethod
    def accepting(cls, claim: Claim) -> Self | None:
        """An unsigned decision for the verdict that the claim has. None if it has no verdict."""
        found = claim.model_finding or claim
        if claim.verdict is None or found.verdict is None:
            return None
        quotes = found.evidence[: 2 if found.reason == "sources_conflict" else 1]
        return cls(
            subject=claim.subject or "",
            detail=_detail_of(claim),
            sentence=claim.sentence,
            start=claim.detail.start if claim.detail else 0,
            claim=claim.statement,
            verdict=claim.verdict,
            model_verdict=found.verdict,
            evidence=[Quote(source=own.source, location=own.location, quote=own.quote) for own in quotes],
        )

    @property
    def ruling(self) -> str:
        return self.verdict

    @property
    def topic(self) -> tuple[str, str]:
        return comparable(self.subject), comparable(self.detail)

    @property
    def wording(self) -> tuple[str, int]:
        return comparable(self.sentence), self.start

    @property
    def grounds(self) -> frozenset[tuple[str, str]]:
        return frozenset(quote.content for quote in self.evidence)

    @property
    def identity(self) -> Hashable:
        return self.topic, self.wording, self.grounds

    def covers(self, other: Self) -> bool:
        """Whether this decision settles the claim that `other` describes.

        In another sentence the same words may mean something else, as "8 GB" does of memory and of storage. So there
        it holds only if the model has again reached the same verdict from the same evidence.
        """
        if (self.topic, self.grounds) != (other.topic, other.grounds):
            return False
        if comparable(self.sentence) == comparable(other.sentence):
            return self.start == other.start
        return bool(self.evidence) and self.model_verdict == other.model_verdict


class Alias(_Line):
    """A name that answers use, and the name under which the sources know that subject."""

    kind: Literal["alias"] = "alias"
    name: str = Field(pattern=r"\S")
    indexed_name: str = Field(pattern=r"\S")
    by: str = ""
    at: AwareDatetime | None = None
    why: str = ""

    @property
    def ruling(self) -> str:
        return self.indexed_name

    @property
    def identity(self) -> Hashable:
        return name_key(self.name)


Lesson = Decision | Alias


def topic_of(claim: Claim) -> tuple[str, str]:
    """The `topic` of any decision on this claim."""
    return comparable((claim.subject or "")[:_LONGEST_TEXT]), comparable(_detail_of(claim)[:_LONGEST_TEXT])


def _detail_of(claim: Claim) -> str:
    """The author's words for what the claim asserts. A claim that was given whole is its own detail."""
    return claim.detail.words if claim.detail else claim.statement


def made_at(lesson: Lesson) -> datetime:
    """A line without a time counts as the oldest."""
    return lesson.at or datetime.min.replace(tzinfo=UTC)
