"""A claim before the judge, and the findings that it may get."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from claimsift.documents import Passage, Standing
from claimsift.records import Claim, Detail, Finding


@dataclass(eq=False)
class Case:
    """A claim that the built-in splitter did not write may have several details."""

    claim: Claim
    details: list[Detail]
    passages: Sequence[Passage]  # best first
    answer: int | None = None  # the cases of one answer may be read together
    standings: Sequence[Standing] = ()  # if given, each of these sources is heard by itself
    finding: Finding | None = None
    usage: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Opinion:
    """What one step makes of a case."""

    by: str
    support: float = 0.0
    contradiction: float = 0.0
    lines: Sequence[Passage] = ()  # what it read, the deciding line first
    detail: Detail | None = None  # the one that is most in doubt
    error: str | None = None
    steps: dict[str, tuple[float, float]] = field(default_factory=dict)  # the raw scores behind it, by model


def undecided(reason: str, explanation: str, decided_by: str = "sources") -> Finding:
    return Finding(
        verdict="no_evidence",
        reason=reason,
        decided_by=decided_by,
        support=0.0,
        contradiction=0.0,
        explanation=explanation,
    )
