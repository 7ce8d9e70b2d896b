"""What comparing a detail with its passages comes to."""

import re
from dataclasses import dataclass, field

from claimsift.documents import Passage
from claimsift.records import Evidence, Finding


@dataclass(frozen=True)
class Lead:
    """A passage that may settle a claim, if the model agrees that it is about the same attribute."""

    passage: Passage
    value: str  # the source's wording of the value
    agrees: bool


@dataclass
class Outcome:
    finding: Finding | None = None
    leads: list[Lead] = field(default_factory=list)
    is_mentioned: bool = False  # some row has the detail's words, so no other can say that it is of another kind


def supported(passage: Passage, reason: str, explanation: str) -> Finding:
    return Finding(
        verdict="supported",
        reason=reason,
        decided_by="values",
        support=1.0,
        contradiction=0.0,
        explanation=explanation,
        evidence=[Evidence.quoting(passage, "supports")],
    )


def refuted(passage: Passage, reason: str, said: str, actual: str, correction: str | None = None) -> Finding:
    return Finding(
        verdict="refuted",
        reason=reason,
        decided_by="values",
        support=0.0,
        contradiction=1.0,
        explanation=f"The answer says {said}; the source says {actual}.",
        correction=correction,
        evidence=[Evidence.quoting(passage, "refutes")],
    )


def undecided(reason: str, explanation: str, decided_by: str = "values") -> Finding:
    return Finding(
        verdict="no_evidence",
        reason=reason,
        decided_by=decided_by,
        support=0.0,
        contradiction=0.0,
        explanation=explanation,
    )


def conflict(supporting: Evidence, refuting: Evidence) -> Finding:
    explanation = f"The sources disagree: one says “{supporting.quote}” and another “{refuting.quote}”."
    finding = undecided("sources_conflict", explanation, decided_by="sources")
    finding.evidence = [supporting, refuting]
    return finding


def stated(passage: Passage) -> str:
    """A row as an explanation quotes it."""
    name = passage.label or (passage.headings[-1] if passage.headings and len(passage.text) < 6 else "")
    return f"“{name + ': ' if name else ''}{' '.join(passage.text.split())[:160]}”"


def opposite(
    finding: Finding, reason: str = "contradicted", explanation: str = "The evidence says otherwise."
) -> Finding:
    """The finding on a claim's denial."""
    if finding.verdict not in ("supported", "refuted"):
        return finding
    turned = finding.model_copy(update={"support": finding.contradiction, "contradiction": finding.support}, deep=True)
    if finding.verdict == "supported":
        turned.verdict, turned.reason, turned.explanation = "refuted", reason, explanation
    else:
        turned.verdict, turned.reason, turned.explanation = "supported", "entailed", "The evidence says so."
    for evidence in turned.evidence:
        evidence.stance = "supports" if turned.verdict == "supported" else "refutes"
    return turned


def sole_value(passage: Passage, said: str) -> str | None:
    """A row's one short value, in the letter case of the words that it would replace."""
    text = passage.text
    if not passage.label or len(text.split()) > 3 or re.search(r"[,;/\n]|^(?:yes|no|none|true|false)\b", text, re.I):
        return None
    return text.lower() if said.islower() and text[1:].islower() else text
