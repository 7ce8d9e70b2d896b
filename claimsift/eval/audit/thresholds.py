"""A `refute_threshold` for a wanted precision: fitted on half of the answers, and scored on the other half."""

import random
from collections.abc import Sequence

from pydantic import BaseModel, Field

from claimsift.eval.audit.labels import Labelled
from claimsift.eval.audit.sweep import Sweep
from claimsift.eval.audit.tally import confusion_by_answer
from claimsift.eval.metrics import figures, known, precisions, recalls, resampled_totals
from claimsift.eval.runs import Figures

_FEW_REFUTATIONS = 20


class Point(BaseModel):
    """The precision and recall of refuted at one threshold."""

    refute_threshold: float
    precision: float | None
    recall: float | None


class HeldOut(Figures):
    """The precision and recall of refuted on labels that played no part in the choice."""

    precision: float | None
    recall: float | None
    claims: int
    refuted: int


class Suggestion(BaseModel):
    wanted_precision: float
    settings: dict[str, float] | None = Field(None, description="Null if no threshold reaches the wanted precision.")
    fitted_on: int = Field(description="How many claims chose the threshold.")
    held_out: HeldOut | None = None
    held_out_now: HeldOut | None = Field(None, description="The same labels at the present threshold.")
    caution: str | None = None


def trade_off(claims: Sequence[Labelled], sweep: Sweep, among: Sequence[int] | None = None) -> list[Point]:
    """A point for each threshold, over all the claims or over those at the positions `among`."""
    among = range(len(claims)) if among is None else among
    points = []
    for threshold, verdicts in sweep.items():
        confusion = confusion_by_answer([claims[n] for n in among], [verdicts[n] for n in among]).sum(axis=0)
        precision, recall = known(precisions(confusion)[0]), known(recalls(confusion)[0])
        points.append(Point(refute_threshold=threshold, precision=precision, recall=recall))
    return points


def suggest(claims: Sequence[Labelled], sweep: Sweep, now: dict[str, float], wanted: float, seed: int) -> Suggestion:
    """Of the thresholds that reach `wanted`, the one that catches most. A tie goes to the least change from `now`."""
    fit, held_out = _halves(claims, seed)
    suggestion = Suggestion(wanted_precision=wanted, fitted_on=len(fit))
    points = [point for point in trade_off(claims, sweep, fit) if point.precision is not None]
    if not held_out or not points:
        suggestion.caution = "There are too few refutations or answers to fit a threshold. Label more claims."
        return suggestion
    reaching = [point for point in points if (point.precision or 0) >= wanted - 1e-9]
    if not reaching:
        suggestion.caution = (
            f"No threshold reaches that precision: the best is {max(p.precision or 0 for p in points):.1%}. "
            "No threshold governs the refutations that values decide, so read the worst mistakes."
        )
        return suggestion
    best = max(reaching, key=lambda p: (p.recall, p.precision, -abs(p.refute_threshold - now["refute"])))
    suggestion.settings = {"refute_threshold": best.refute_threshold, "support_threshold": now["support"]}
    suggestion.held_out = scored = _score(claims, sweep, best.refute_threshold, held_out, seed)
    suggestion.held_out_now = _score(claims, sweep, now["refute"], held_out, seed)
    if scored.refuted < _FEW_REFUTATIONS:
        suggestion.caution = f"Too few held-out refutations ({scored.refuted}) to rely on this. Label more claims."
    elif (scored.precision or 0) < wanted:
        suggestion.caution = (
            "It falls short of the wanted precision on the held-out labels. Ask for more, or label more."
        )
    return suggestion


def _halves(claims: Sequence[Labelled], seed: int) -> tuple[list[int], list[int]]:
    """Deal whole answers in turn, those with most wrong claims first, so that both halves get their share of them."""
    positions: dict[str, list[int]] = {}
    for position, claim in enumerate(claims):
        positions.setdefault(claim.answer, []).append(position)
    answers = list(positions.values())
    random.Random(seed).shuffle(answers)
    answers.sort(key=lambda own: -sum(claims[n].label == "refuted" for n in own))
    return [n for own in answers[::2] for n in own], [n for own in answers[1::2] for n in own]


def _score(claims: Sequence[Labelled], sweep: Sweep, threshold: float, among: Sequence[int], seed: int) -> HeldOut:
    verdicts = [sweep[threshold][n] for n in among]
    totals = resampled_totals(confusion_by_answer([claims[n] for n in among], verdicts), seed)
    scores = figures(precision=precisions(totals)[:, 0], recall=recalls(totals)[:, 0])
    return HeldOut(**scores, claims=len(among), refuted=verdicts.count("refuted"))
