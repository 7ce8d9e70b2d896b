"""A threshold for a wanted precision: fitted on half of the answers, and scored on the other half."""

import random
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from claimsift.eval.audit.labels import VERDICTS, Labelled
from claimsift.eval.audit.sweep import Sweep
from claimsift.eval.audit.tally import confusion_by_answer
from claimsift.eval.metrics import figures, known, precisions, recalls, resampled_totals
from claimsift.eval.runs import Figures
from claimsift.records import Verdict

_FEW_VERDICTS = 20
_THRESHOLD_OF: dict[Verdict, str] = {"refuted": "refute", "supported": "support"}


class Point(BaseModel):
    """The precision and recall of refuted at one threshold."""

    refute_threshold: float
    precision: float | None
    recall: float | None


class HeldOut(Figures):
    """The precision and recall of a verdict on labels that played no part in the choice."""

    precision: float | None
    recall: float | None
    claims: int
    refuted: int
    supported: int


class Suggestion(BaseModel):
    wanted_precision: float
    settings: dict[str, float] | None = Field(None, description="Null if no threshold reaches the wanted precision.")
    fitted_on: int = Field(description="How many claims chose the threshold.")
    held_out: HeldOut | None = None
    held_out_now: HeldOut | None = Field(None, description="The same labels at the present threshold.")
    caution: str | None = None


def trade_off(claims: Sequence[Labelled], sweep: Sweep) -> list[Point]:
    """A point for each value of `refute_threshold`, over all the claims."""
    curve = _curve(claims, sweep, range(len(claims)), "refuted")
    return [Point(refute_threshold=at, precision=precision, recall=recall) for at, precision, recall in curve]


def _curve(
    claims: Sequence[Labelled], sweep: Sweep, among: Sequence[int], verdict: Verdict
) -> Iterator[tuple[float, float | None, float | None]]:
    """Each threshold, with the verdict's precision and recall on the claims at the positions `among`."""
    position = VERDICTS.index(verdict)
    for threshold, verdicts in sweep.items():
        confusion = confusion_by_answer([claims[n] for n in among], [verdicts[n] for n in among]).sum(axis=0)
        yield threshold, known(precisions(confusion)[position]), known(recalls(confusion)[position])


def suggest(
    claims: Sequence[Labelled],
    sweep: Sweep,
    now: dict[str, float],
    wanted: float,
    seed: int,
    verdict: Verdict = "refuted",
) -> Suggestion:
    """Of the thresholds that reach `wanted`, the one that catches most. A tie goes to the least change from `now`."""
    name = _THRESHOLD_OF[verdict]
    fit, held_out = _halves(claims, seed)
    suggestion = Suggestion(wanted_precision=wanted, fitted_on=len(fit))
    curve = _curve(claims, sweep, fit, verdict)
    scores = {threshold: (recall or 0, precision) for threshold, precision, recall in curve if precision is not None}
    if not held_out or not scores:
        suggestion.caution = f"There are too few {verdict} claims or answers to fit a threshold. Label more claims."
        return suggestion
    reaching = [threshold for threshold, (_, precision) in scores.items() if precision >= wanted - 1e-9]
    if not reaching:
        highest = max(precision for _, precision in scores.values())
        suggestion.caution = (
            f"No threshold reaches that precision: the best is {highest:.1%}. "
            "No threshold governs the verdicts that values decide, so read the worst mistakes."
        )
        return suggestion
    best = max(reaching, key=lambda threshold: (*scores[threshold], -abs(threshold - now[name])))
    suggestion.settings = {f"{own}_threshold": best if own == name else now[own] for own in _THRESHOLD_OF.values()}
    suggestion.held_out = scored = _score(claims, sweep[best], held_out, verdict, seed)
    suggestion.held_out_now = _score(claims, sweep[now[name]], held_out, verdict, seed)
    if (given := scored.refuted if verdict == "refuted" else scored.supported) < _FEW_VERDICTS:
        suggestion.caution = f"Too few held-out claims are {verdict} ({given}) to rely on this. Label more claims."
    elif (scored.precision or 0) < wanted:
        suggestion.caution = (
            "It falls short of the wanted precision on the held-out labels. Ask for more, or label more."
        )
    return suggestion


def unite(refute: Suggestion, support: Suggestion) -> None:
    """Give each suggestion the other's threshold, so that the settings of either apply both."""
    if refute.settings and support.settings:
        refute.settings["support_threshold"] = support.settings["support_threshold"]
        support.settings = dict(refute.settings)


def _halves(claims: Sequence[Labelled], seed: int) -> tuple[list[int], list[int]]:
    """Deal whole answers in turn, those with most wrong claims first, so that both halves get their share of them."""
    positions: dict[str, list[int]] = {}
    for position, claim in enumerate(claims):
        positions.setdefault(claim.answer, []).append(position)
    answers = list(positions.values())
    random.Random(seed).shuffle(answers)
    answers.sort(key=lambda own: -sum(claims[n].label == "refuted" for n in own))
    return [n for own in answers[::2] for n in own], [n for own in answers[1::2] for n in own]


def _score(
    claims: Sequence[Labelled], given: Sequence[Verdict | None], among: Sequence[int], verdict: Verdict, seed: int
) -> HeldOut:
    verdicts, position = [given[n] for n in among], VERDICTS.index(verdict)
    totals = resampled_totals(confusion_by_answer([claims[n] for n in among], verdicts), seed)
    scores = figures(precision=precisions(totals)[:, position], recall=recalls(totals)[:, position])
    return HeldOut(
        **scores, claims=len(among), refuted=verdicts.count("refuted"), supported=verdicts.count("supported")
    )
