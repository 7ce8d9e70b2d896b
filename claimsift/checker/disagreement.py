"""The one rule for sources that disagree, whether they are the user's documents or web pages.

A preferred domain wins. Failing that, a side wins with twice the other's independent sources. Otherwise the claim has
no verdict either way, and its reason is `sources_conflict`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.checker.findings import undecided
from claimsift.documents import Standing
from claimsift.language.words import atoms
from claimsift.records import Finding

_MAJORITY = 2  # one side wins with this many times the other's independent sources
_OWN_WORDING = 12  # words; nobody writes so long a sentence twice by chance


@dataclass(frozen=True)
class Vote:
    """What one source, heard by itself, makes of a claim."""

    finding: Finding
    standing: Standing

    def depends_on(self, other: "Vote") -> bool:
        """True if the two come from one publisher, or one has copied the other."""
        ours, theirs = (atoms(vote.finding.evidence[0].quote) for vote in (self, other))
        is_same_sentence = ours == theirs and len(ours) >= _OWN_WORDING
        is_same_publisher = self.standing.publisher == other.standing.publisher
        return is_same_publisher or is_same_sentence or other.standing.source in self.standing.copies


def weigh_votes(votes: Sequence[Vote]) -> tuple[Finding, list[str]]:
    """The finding that stands, and notes on the sources that were overruled."""
    if failed := next((vote for vote in votes if vote.finding.error), None):
        return failed.finding, []
    barred = [vote for vote in votes if vote.finding.verdict == "refuted" and not vote.standing.may_refute]
    notes = [f"{v.standing.source} says otherwise, but it may be about a namesake or another model." for v in barred]
    counted = sorted((vote for vote in votes if vote not in barred), key=lambda vote: vote.standing.rank)
    if not counted:
        return undecided("source_silent", "No page that is surely about this subject settles it."), notes
    supporting = _independent([vote for vote in counted if vote.finding.verdict == "supported"])
    refuting = _independent([vote for vote in counted if vote.finding.verdict == "refuted"])
    if not (supporting and refuting):
        return _joined(supporting or refuting or counted[:1]), notes
    winners_first, why = _outcome(supporting, refuting)
    if not winners_first:
        return _conflict(supporting[0], refuting[0]), notes
    return _joined(winners_first), [*notes, f"The pages disagree, but {why}."]


def _outcome(supporting: list[Vote], refuting: list[Vote]) -> tuple[list[Vote], str]:
    """The votes with the winning side first, and why that side wins. No votes if neither side does."""
    if supporting[0].standing.rank != refuting[0].standing.rank:
        winners, losers = sorted((supporting, refuting), key=lambda side: side[0].standing.rank)
        return winners + losers, f"{winners[0].standing.publisher} is a preferred domain"
    tally = "{} independent sources are for the claim and {} against"
    if len(supporting) >= _MAJORITY * len(refuting):
        return supporting + refuting, tally.format(len(supporting), len(refuting))
    agreeing = _giving_one_figure(refuting)
    if len(agreeing) >= _MAJORITY * len(supporting):
        return agreeing + supporting, tally.format(len(supporting), len(agreeing))
    return [], ""


def _independent(votes: Sequence[Vote]) -> list[Vote]:
    """The first vote of each publisher, and of each text with its copies."""
    groups: list[list[Vote]] = []
    for vote in votes:
        related = [group for group in groups if any(map(vote.depends_on, group))]
        groups = [group for group in groups if group not in related] + [sum(related, []) + [vote]]
    return sorted((min(group, key=votes.index) for group in groups), key=votes.index)


def _giving_one_figure(refuting: Sequence[Vote]) -> list[Vote]:
    """The largest group that gives one and the same figure. Sources that contradict each other are no majority."""
    figures = [re.findall(r"\d+", (vote.finding.correction or "").replace(",", "")) for vote in refuting]
    groups = [[v for v, own in zip(refuting, figures, strict=True) if own in ([], wanted)] for wanted in figures]
    return max(groups, key=len)


def _joined(votes: Sequence[Vote]) -> Finding:
    """The first vote's finding, with the deciding quote of each other vote after its own evidence."""
    others = [vote.finding.evidence[0] for vote in votes[1:]]
    return votes[0].finding.model_copy(update={"evidence": votes[0].finding.evidence + others})


def _conflict(supporting: Vote, refuting: Vote) -> Finding:
    pro, contra = supporting.finding.evidence[0], refuting.finding.evidence[0]
    finding = undecided(
        "sources_conflict", f"The sources disagree: one says “{pro.quote}” and another “{contra.quote}”."
    )
    finding.evidence = [pro, contra]
    return finding
