"""A decisions file at work: which decision holds for a claim, and what it does to a finished report."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from claimsift.decisions.file import lessons_in, read_text
from claimsift.decisions.lessons import Alias, Decision, Lesson, made_at, topic_of
from claimsift.language.names import name_key
from claimsift.records import Claim, Finding, Report, Review, Summary

_RULINGS = {"supported": "it is supported", "refuted": "it is wrong", "no_evidence": "the sources do not settle it"}


class Match(NamedTuple):
    decision: Decision
    has_lapsed: bool


class Ledger:
    """The decisions and taught names of one file. Where two disagree, the later one holds."""

    def __init__(self, lessons: Iterable[Lesson] = (), fingerprint: str | None = None) -> None:
        self.fingerprint = fingerprint  # None if there is nothing to apply
        self.aliases: dict[str, str] = {}  # the indexed name, by the key of the taught one
        self._by_topic: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for lesson in sorted(lessons, key=made_at):
            if isinstance(lesson, Alias):
                self.aliases[name_key(lesson.name)] = lesson.indexed_name
            else:
                self._by_topic[lesson.topic].append(lesson)

    @classmethod
    def read(cls, path: Path | None) -> Self:
        if path is None or not (text := read_text(path.expanduser())).strip():
            return cls()
        return cls(lessons_in(text, path), hashlib.sha256(text.encode(errors="replace")).hexdigest())

    def match(self, claim: Claim) -> Match | None:
        """The decision that holds for a claim or, failing that, the one that did until its evidence changed."""
        same_topic = self._by_topic.get(topic_of(claim))
        if not same_topic or (now := Decision.accepting(claim)) is None:
            return None
        latest_first = same_topic[::-1]
        same_words = [decision for decision in latest_first if decision.wording == now.wording]
        for decision in same_words + latest_first:
            if decision.covers(now):
                return Match(decision, has_lapsed=False)
        return Match(same_words[0], has_lapsed=True) if same_words else None

    def apply(self, report: Report) -> None:
        """Put the reviewers' verdicts in place of the model's. The gate is the caller's to apply afterwards."""
        matches = [self.match(claim) for claim in report.claims] if self._by_topic else []
        if not any(matches):
            return
        report.claims = [_reviewed(claim, match) for claim, match in zip(report.claims, matches, strict=True)]
        report.summary = Summary.of(report.claims)
        if any(_loses_its_correction(claim) for claim in report.claims):
            report.suggestion = None


def _reviewed(claim: Claim, match: Match | None) -> Claim:
    if match is None:
        return claim
    decision = match.decision
    at = decision.at and decision.at.isoformat()
    review = Review(verdict=decision.verdict, by=decision.by, at=at, why=decision.why)
    if match.has_lapsed:
        quoted = " and ".join(f"“{quote.quote}”" for quote in decision.evidence) or "no evidence"
        note = f"{review.heading} It has lapsed: it was made on {quoted}, and the evidence has changed."
        return claim.model_copy(update={"lapsed_review": review, "notes": [*claim.notes, note]})
    own = Finding(**{name: getattr(claim, name) for name in Finding.model_fields})
    if decision.verdict != own.verdict:
        unjudged = [citation.model_copy(update={"supports": None}) for citation in claim.citations]
        claim = claim.model_copy(update=dict(_overruled(own, decision)) | {"citations": unjudged})
    return claim.model_copy(update={"decided_by": "reviewer", "review": review, "model_finding": own})


def _overruled(own: Finding, decision: Decision) -> Finding:
    return Finding(
        verdict=decision.verdict,
        reason="overruled",
        support=float(decision.verdict == "supported"),
        contradiction=float(decision.verdict == "refuted"),
        explanation=f"A reviewer found that {_RULINGS[decision.verdict]}. {decision.why}".strip(),
        evidence=[evidence.model_copy(update={"stance": "neutral"}) for evidence in own.evidence],
    )


def _loses_its_correction(claim: Claim) -> bool:
    return claim.model_finding is not None and bool(claim.model_finding.correction) and claim.verdict != "refuted"


def unreviewed(claim: Claim) -> Claim:
    """The claim as the model left it."""
    if claim.model_finding is None:
        return claim
    return claim.model_copy(update=dict(claim.model_finding) | {"review": None, "model_finding": None})
