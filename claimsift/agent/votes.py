"""One finding from the findings of several web pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.checker.findings import conflict
from claimsift.language.words import atoms
from claimsift.records import Finding
from claimsift.retrievers.web.domains import site_of
from claimsift.retrievers.web.pages import are_copies

_MAJORITY = 2  # one side wins with this many times the other's independent sources
_OWN_WORDING = 12  # words; nobody writes so long a sentence twice by chance


@dataclass(frozen=True)
class Vote:
    finding: Finding
    url: str
    rank: float  # of its domain among the preferred
    shingles: frozenset[int]

    def depends_on(self, other: "Vote") -> bool:
        ours, theirs = (atoms(vote.finding.evidence[0].quote) for vote in (self, other))
        is_quoted = ours == theirs and len(ours) >= _OWN_WORDING
        return site_of(self.url) == site_of(other.url) or is_quoted or are_copies(self.shingles, other.shingles)


def weigh_votes(votes: Sequence[Vote]) -> tuple[Finding, str | None]:
    """The finding that stands, and a note if pages were overruled."""
    if failed := next((vote for vote in votes if vote.finding.error), None):
        return failed.finding, None
    ranked = sorted((vote for vote in votes if vote.finding.evidence), key=lambda vote: vote.rank)
    supporting, refuting = (
        _independent([vote for vote in ranked if vote.finding.verdict == verdict])
        for verdict in ("supported", "refuted")
    )
    if not (supporting and refuting):
        return _joined(supporting or refuting or [(ranked or votes)[0]]), None
    refuting_alike = _agreeing(refuting)
    if supporting[0].rank != refuting[0].rank:
        is_supported = supporting[0].rank < refuting[0].rank
        why = f"{site_of((supporting if is_supported else refuting)[0].url)} is a preferred domain"
    elif len(supporting) >= _MAJORITY * len(refuting) or len(refuting_alike) >= _MAJORITY * len(supporting):
        is_supported = len(supporting) > len(refuting)
        refuting = refuting if is_supported else refuting_alike
        why = f"{len(supporting)} independent sources are for the claim and {len(refuting)} against"
    else:
        return conflict(supporting[0].finding.evidence[0], refuting[0].finding.evidence[0]), None
    winners, losers = (supporting, refuting) if is_supported else (refuting, supporting)
    return _joined(winners + losers), f"The pages disagree, but {why}."


def _independent(votes: Sequence[Vote]) -> list[Vote]:
    """The first of each site, and of each text with its copies."""
    groups: list[list[Vote]] = []
    for vote in votes:
        related = [group for group in groups if any(map(vote.depends_on, group))]
        groups = [group for group in groups if group not in related] + [sum(related, []) + [vote]]
    return sorted((min(group, key=votes.index) for group in groups), key=votes.index)


def _agreeing(refuting: Sequence[Vote]) -> list[Vote]:
    """The largest group that gives one and the same figure. Pages that also contradict each other are no majority."""
    figures = [re.findall(r"\d+", (vote.finding.correction or "").replace(",", "")) for vote in refuting]
    groups = [[v for v, own in zip(refuting, figures, strict=True) if own in ([], wanted)] for wanted in figures]
    return max(groups, key=len)


def _joined(votes: Sequence[Vote]) -> Finding:
    others = [vote.finding.evidence[0] for vote in votes[1:]]
    return votes[0].finding.model_copy(update={"evidence": votes[0].finding.evidence + others})
