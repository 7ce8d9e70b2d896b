"""Verdicts against labels: how often each is right, why evidence was missed, and the worst mistakes."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

import numpy as np
from pydantic import BaseModel, Field

from claimsift.eval.audit.labels import VERDICTS, Labelled
from claimsift.eval.audit.tally import confusion_by_answer
from claimsift.eval.metrics import figures, precisions, recalls, resampled_totals, share
from claimsift.eval.runs import Figures
from claimsift.records import Claim, Verdict

CAUSES = ("search", "judge", "silent")

# (label, verdict), worst first: a true claim blocked, then a false one passed.
_MISTAKES = [
    ("supported", "refuted"),
    ("refuted", "supported"),
    ("no_evidence", "refuted"),
    ("no_evidence", "supported"),
    ("refuted", "no_evidence"),
    ("supported", "no_evidence"),
]


class VerdictScores(Figures):
    precision: float | None
    recall: float | None
    given: int = Field(description="How many of the labelled claims got this verdict.")
    labelled: int = Field(description="How many have this label.")


class Causes(Figures):
    """The shares of no_evidence verdicts that each cause explains."""

    search: float | None
    judge: float | None
    silent: float | None
    counts: dict[str, int]


class Mistake(BaseModel):
    place: str
    label: Verdict
    cause: str | None = None
    claim: Claim


def verdict_scores(labelled: Sequence[Labelled], verdicts: Sequence[Verdict | None], seed: int) -> dict[str, Any]:
    """The summary's accuracy, `by_verdict` and confusion matrices."""
    totals = resampled_totals(confusion_by_answer(labelled, verdicts), seed)
    counts = Counter((claim.label, verdict) for claim, verdict in zip(labelled, verdicts, strict=True))
    by_verdict = {
        verdict: VerdictScores(
            **figures(precision=precisions(totals)[:, n], recall=recalls(totals)[:, n]),
            given=verdicts.count(verdict),
            labelled=sum(claim.label == verdict for claim in labelled),
        )
        for n, verdict in enumerate(VERDICTS)
    }
    return figures(accuracy=share(np.trace(totals, axis1=1, axis2=2), totals.sum(axis=(1, 2)))) | {
        "by_verdict": by_verdict,
        "confusion": {label: {verdict: counts[label, verdict] for verdict in VERDICTS} for label in VERDICTS},
        "weighted_confusion": {
            label: dict(zip(VERDICTS, row, strict=True))
            for label, row in zip(VERDICTS, totals[0].tolist(), strict=True)
        },
    }


def refutations(labelled: Sequence[Labelled], claims: Sequence[Claim], seed: int) -> dict[str, VerdictScores]:
    """The scores of refuted if only the comparison of values refuted, and if only the model did."""
    scores = {}
    for decider, by_values in (("values", True), ("model", False)):
        is_own = [claim.verdict == "refuted" and (claim.decided_by == "values") == by_values for claim in claims]
        verdicts: list[Verdict | None] = ["refuted" if own else "no_evidence" for own in is_own]
        scores[decider] = verdict_scores(labelled, verdicts, seed)["by_verdict"]["refuted"]
    return scores


def cause_of(labelled: Labelled, claim: Claim) -> str | None:
    """Why a claim got no_evidence. If the sources settle it, the search failed unless the right document came."""
    if claim.verdict != "no_evidence":
        return None
    if labelled.label == "no_evidence":
        return "silent"
    if claim.reason in ("unknown_subject", "nothing_found"):
        return "search"
    came_back = [link for search in claim.searches for link in search.results]
    came_back += [link for evidence in claim.evidence for link in (evidence.source, evidence.url or "")]
    wanted = _place(labelled.found_in)
    return "search" if wanted and claim.searches and not any(wanted in _place(link) for link in came_back) else "judge"


def _place(link: str) -> str:
    return unquote(link).replace("\\", "/").partition("#")[0].split("://")[-1].strip("./").casefold()


def causes(labelled: Sequence[Labelled], claims: Sequence[Claim], seed: int) -> Causes:
    found = [cause_of(*pair) for pair in zip(labelled, claims, strict=True)]
    by_answer = {claim.answer: np.zeros(len(CAUSES)) for claim in labelled}
    for claim, cause in zip(labelled, found, strict=True):
        if cause:
            by_answer[claim.answer][CAUSES.index(cause)] += claim.weight
    totals = resampled_totals(np.reshape(list(by_answer.values()), (-1, len(CAUSES))), seed)
    shares = {cause: share(totals[:, n], totals.sum(axis=1)) for n, cause in enumerate(CAUSES)}
    return Causes(**figures(**shares), counts={cause: found.count(cause) for cause in CAUSES})


def worst_mistakes(labelled: Sequence[Labelled], claims: Sequence[Claim], most: int) -> list[Mistake]:
    """By kind, and within a kind the most confident first."""
    mistakes = [
        Mistake(place=own.place, label=own.label, cause=cause_of(own, claim), claim=claim)
        for own, claim in zip(labelled, claims, strict=True)
        if claim.verdict != own.label
    ]

    def rank(mistake: Mistake) -> tuple[int, float]:
        claim = mistake.claim
        confidence = claim.contradiction if claim.verdict == "refuted" else claim.support
        return _MISTAKES.index((mistake.label, str(claim.verdict))), -(confidence or 0)

    return sorted(mistakes, key=rank)[:most]
