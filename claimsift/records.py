"""The rows that go in and the reports that come out. A report is also the audit trail."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from claimsift import hooks
from claimsift.documents import Passage
from claimsift.plain import one_line

SCHEMA_VERSION = 1

Verdict = Literal["supported", "refuted", "no_evidence"]
Stance = Literal["supports", "refutes", "neutral"]


class ContextItem(BaseModel):
    """One passage that a row brings with it."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: str
    id: str | None = None
    url: str | None = None
    title: str | None = None

    def source(self, number: int) -> str:
        """What evidence calls it. `number` is its place in the context."""
        return self.id or self.url or f"context[{number}]"


class Row(BaseModel):
    """An answer to verify, with all that is known about it."""

    answer: str
    id: str | int | None = None
    question: str | None = None
    # The turns before the question, oldest first. An empty one is not dumped, so a row's digest does not depend on it.
    history: list[str] = Field([], exclude_if=lambda turns: not turns)
    subject: str | None = None
    context: list[ContextItem] | None = None
    claims: list[str] | None = None
    private: bool = False
    url: str | None = None
    metadata: dict[str, Any] = {}
    error: str | None = None  # why the row could not be read; its report carries this and no claims

    @field_validator("context", mode="before")
    @classmethod
    def _accept_strings_and_documents(cls, context: Any) -> Any:
        if isinstance(context, str | dict | BaseModel):
            context = [context]
        return [_context_item(item) for item in context] if isinstance(context, list | tuple) else context


def _context_item(item: Any) -> Any:
    """A string, or a LangChain Document, live or serialised, as the fields of a ContextItem."""
    if isinstance(item, str):
        return {"text": item}
    fields = item if isinstance(item, dict) else getattr(item, "__dict__", {})
    if isinstance(fields.get("kwargs"), dict):  # as `dumpd` wraps it
        fields = fields["kwargs"]
    if "page_content" not in fields:
        return item
    about = fields["metadata"] if isinstance(fields.get("metadata"), dict) else {}
    name = about.get("source") or fields.get("id") or about.get("id")
    described = {"id": name, "url": about.get("url"), "title": about.get("title")}
    return {"text": fields["page_content"]} | {key: _as_text(value) for key, value in described.items()}


def _as_text(value: Any) -> str | None:
    """A metadata value as text. `dumpd` keeps only a path's repr, "PosixPath('a.md')", so that is unwrapped."""
    if isinstance(value, dict) and "repr" in value:
        return re.sub(r"^\w*Path\(.(.*).\)$", r"\1", str(value["repr"]))
    return None if value is None else str(value)


class Evidence(BaseModel):
    """A verbatim quote, where it stands, and a link to it."""

    source: str
    url: str | None = None
    title: str = ""
    location: str = ""
    quote: str
    stance: Stance = "neutral"
    sha256: str | None = None
    retrieved_at: str | None = None
    published: str | None = None

    @classmethod
    def quoting(cls, passage: Passage, stance: Stance) -> Self:
        shared = {name: getattr(passage, name) for name in cls.model_fields.keys() - {"quote", "stance"}}
        return cls(quote=passage.text, stance=stance, **shared)


class Search(BaseModel):
    """One query to one source, and the links or files that came back."""

    query: str
    retriever: str
    results: list[str] = []


class Detail(BaseModel):
    """The author's own words for the one thing that a claim asserts, and what they must be read with."""

    model_config = ConfigDict(extra="allow")  # earlier reports have other fields here

    words: str = Field(description="The detail, without markup: 'up to 16GB'.")
    sentence: str = Field("", description="Its sentence or table cell, without markup.")
    start: int = Field(0, description="Where the words begin in the sentence.")
    setting: list[str] = Field([], description="The question, headings and lead-in above the sentence.")
    also_about: list[str] = Field([], description="Other subjects that the sentence lists with the claim's.")


class Citation(BaseModel):
    """A passage of the context that a claim's sentence cites."""

    mark: str = Field(description="As the answer wrote it: '[2]', an id, a file name or a link.")
    source: str | None = Field(None, description="The passage that it points to; null if there is none.")
    supports: bool | None = Field(None, description="Whether that passage supports the claim; null if not checked.")


class StepScore(BaseModel):
    """What one step made of a claim, before calibration."""

    by: str
    support: float
    contradiction: float


class Finding(BaseModel):
    """What the evidence says about one claim."""

    verdict: Verdict | None = None
    reason: str | None = None
    decided_by: str | None = None
    support: float | None = None
    contradiction: float | None = None
    explanation: str = ""
    correction: str | None = None
    error: str | None = None
    evidence: list[Evidence] = []
    scores: list[StepScore] = []
    nearest: list[str] = Field([], description="For an unknown subject: the known names that are most like it.")


class Review(BaseModel):
    """A reviewer's decision on a claim."""

    verdict: Verdict
    by: str = ""
    at: str | None = None
    why: str = ""

    @property
    def heading(self) -> str:
        day = f" on {self.at[:10]}" if self.at else ""
        return f"{self.by or 'A reviewer'} ruled it {self.verdict.replace('_', ' ')}{day}."


class _Statement(BaseModel):
    text: str
    span: tuple[int, int] | None = None


class Claim(Finding, _Statement):
    """An atomic claim and its verdict. A decomposer fills in `text` and `span`, and marks opinions."""

    resolved_text: str | None = None  # `text` with a given claim's pronouns filled in, or with a taught name's meaning
    subject: str | None = None
    subjective: bool = False
    detail: Detail | None = None
    citations: list[Citation] = []
    queries: list[str] = []
    searches: list[Search] = []
    notes: list[str] = []
    review: Review | None = Field(None, description="The decision that gave the verdict.")
    model_finding: Finding | None = Field(None, description="What the claim got before that decision.")
    lapsed_review: Review | None = Field(None, description="A decision that held until its evidence changed.")

    @property
    def statement(self) -> str:
        """The wording that is judged."""
        return self.resolved_text or self.text

    @property
    def sentence(self) -> str:
        """The author's sentence that makes the claim."""
        return (self.detail and self.detail.sentence) or self.statement


def telling_detail(claim: Claim, claims: Sequence[Claim]) -> str | None:
    """The words that tell a claim from others with its text, where their clause could not be cut."""
    is_shared = sum(other.statement == claim.statement for other in claims) > 1
    return claim.detail.words if claim.detail and is_shared else None


def _fault(claim: Claim, claims: Sequence[Claim]) -> str:
    """Why a claim counts against its answer, in words for the model that wrote it."""
    detail = telling_detail(claim, claims)
    quoted = f"“{detail}” in “{claim.statement}”" if detail else f"“{claim.statement}”"
    if claim.reason in ("overruled", "sources_conflict"):
        return f"{quoted} cannot stand. {claim.explanation}"
    if claim.verdict == "supported":  # as the weakest claim is, under a strict threshold
        return f"{quoted} is only weakly supported."
    if claim.verdict != "refuted" or not claim.evidence:
        return f"{quoted} is not in the sources."
    evidence = claim.evidence[0]
    place = f" ({evidence.location})" if evidence.location else ""
    return f"{quoted} is wrong. The source{place} says: “{one_line(evidence.quote, 300)}”"


def _citation_fault(claim: Claim, citation: Citation, is_useful: bool) -> str | None:
    """`is_useful` tells that the cited passage supports some claim of the same sentence."""
    if citation.source is None:
        return f"{citation.mark} points to no passage, in “{claim.sentence}”"
    if citation.supports is not False or claim.reason == "subjective":
        return None
    if not is_useful:
        return f"{citation.mark} does not support “{claim.sentence}”"
    is_backed = any(other.supports for other in claim.citations)
    return None if is_backed else f"{citation.mark} does not support “{claim.statement}”"


def _where_supported(claim: Claim) -> str:
    supporting = [evidence.source for evidence in claim.evidence if evidence.stance == "supports"]
    return f" The support is in {passage_name(supporting[0])}." if supporting else ""


def passage_name(source: str) -> str:
    """A source as an answer would cite it. Answers count from 1, so `context[0]` is their passage 1."""
    if unnamed := re.fullmatch(r"context\[(\d+)\]", source):
        return f"passage {int(unnamed[1]) + 1}"
    return f"passage {source}" if source.isdigit() else source


class Skipped(BaseModel):
    """A stretch of the answer that asserts nothing."""

    text: str
    span: tuple[int, int] | None = None
    reason: str


class Summary(BaseModel):
    """Counts of claims, and the scores that follow from them. A score is null on a zero divisor."""

    supported: int = 0
    refuted: int = 0
    no_evidence: int = 0
    errors: int = 0
    unchecked: int = 0
    opinions: int = Field(0, description="How many of the no_evidence claims are opinions.")
    factual_precision: float | None = None
    supported_share: float | None = None
    coverage: float | None = None
    groundedness: float | None = Field(None, description="How likely it is that nothing is invented or contradicted.")
    grounded: bool | None = None
    ungrounded_claims: list[int] = Field([], description="If it is not grounded, the claims at fault, the worst first.")

    @classmethod
    def of(cls, claims: Iterable[Claim]) -> Self:
        counts: Counter[str] = Counter()
        for claim in claims:
            counts[claim.verdict or ("errors" if claim.error else "unchecked")] += 1
            counts["opinions"] += claim.reason == "subjective"
        return cls._scored(counts)

    def __add__(self, other: Self) -> Self:
        counted = ("supported", "refuted", "no_evidence", "errors", "unchecked", "opinions")
        return self._scored(Counter({name: getattr(self, name) + getattr(other, name) for name in counted}))

    @classmethod
    def _scored(cls, counts: Counter[str]) -> Self:
        decided = counts["supported"] + counts["refuted"]
        judged = decided + counts["no_evidence"]
        return cls(
            **counts,
            factual_precision=_share(counts["supported"], decided),
            supported_share=_share(counts["supported"], judged),
            coverage=_share(decided, judged - counts["opinions"]),
        )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


class Run(BaseModel):
    """What produced a report."""

    version: str = ""
    models: dict[str, str] = {}
    thresholds: dict[str, float] = {}
    usage: dict[str, float] = {}
    settings: dict[str, Any] = Field({}, description="The settings that affect verdicts, where they are not default.")
    index: str | None = Field(None, description="The fingerprint of the index.")
    decisions: str | None = Field(None, description="The fingerprint of the decisions file.")
    input_sha256: str | None = Field(None, description="Of all the run's rows, so that a changed input is not resumed.")


class Report(BaseModel):
    """The verdicts on one answer."""

    schema_version: int = SCHEMA_VERSION
    id: str | int | None = None
    answer: str = ""
    question: str | None = None
    history: list[str] = Field([], description="The earlier turns of the conversation, oldest first.")
    subject: str | None = None
    claims: list[Claim] = []
    skipped: list[Skipped] = []
    abstained: bool = False
    unchecked: bool = Field(False, description="The row was left out by sampling.")
    error: str | None = Field(None, description="Why the row as a whole could not be verified.")
    passed: bool | None = Field(None, description="Whether it passed the gate; null if sampling left it out.")
    failures: list[str] = Field([], description="Why it did not pass.")
    suggestion: str | None = Field(None, description="The answer with its wrong values replaced from the sources.")
    notes: list[str] = []
    context: list[ContextItem] | None = None
    private: bool = False
    url: str | None = None
    metadata: dict[str, Any] = {}
    summary: Summary = Summary()
    run: Run = Run()

    @property
    def factual_precision(self) -> float | None:
        """supported / (supported + refuted). Claims with no evidence are counted apart."""
        return self.summary.factual_precision

    @property
    def supported(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict == "supported"]

    @property
    def refuted(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict == "refuted"]

    @property
    def no_evidence(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict == "no_evidence"]

    @property
    def ungrounded(self) -> list[Claim]:
        """The claims that keep the answer from being grounded, the worst first."""
        return [self.claims[number] for number in self.summary.ungrounded_claims]

    @property
    def bad_citations(self) -> list[str]:
        """What is wrong with each bad citation, and which passage does support its claim."""
        return list(dict.fromkeys(fault for faults in self.citation_faults() for fault in faults))

    def citation_faults(self) -> list[list[str]]:
        """For each claim in turn, what is wrong with its citations.

        A citation must exist and support something in its sentence, and each claim there needs one that supports it.
        """
        useful = {(claim.sentence, own.mark) for claim in self.claims for own in claim.citations if own.supports}
        found = []
        for claim in self.claims:
            faults = [_citation_fault(claim, own, (claim.sentence, own.mark) in useful) for own in claim.citations]
            found.append([fault + _where_supported(claim) for fault in faults if fault])
        return found

    @property
    def feedback(self) -> str:
        """For the model that wrote the answer: each failing claim and what the sources say. Empty if none fails."""
        faults = [*(_fault(claim, self.claims) for claim in (*self.refuted, *self.ungrounded)), *self.bad_citations]
        if not faults:
            return ""
        request = "Your answer does not match the sources. Correct or remove these statements, and keep the rest:"
        return "\n".join([request, *(f"- {one_line(fault)}" for fault in dict.fromkeys(faults))])

    @property
    def has_errors(self) -> bool:
        return self.error is not None or any(claim.error for claim in self.claims)

    def _repr_html_(self) -> str:
        return hooks.notebook_view(self)
