"""What changed between two runs: the answers, and each score with a paired interval."""

from collections.abc import Callable

import numpy as np
from pydantic import BaseModel, Field

from claimsift.eval.metrics import Interval, interval, known, resampled_totals, share
from claimsift.report.comparison import Comparison, Pair, RowResult

# Each score is one sum over the answers divided by another. These give an answer's part of both.
_SCORES: dict[str, Callable[[RowResult], tuple[float, float]]] = {
    "passing": lambda answer: (not answer.fails, 1),
    "factual_precision": lambda answer: (answer.summary.supported, _decided(answer)),
    "supported_share": lambda answer: (answer.summary.supported, _judged(answer)),
    "coverage": lambda answer: (_decided(answer), _judged(answer) - answer.summary.opinions),
    "grounded": lambda answer: (answer.grounded is True, answer.grounded is not None),
}


class ChangedAnswer(BaseModel):
    id: str
    is_added: bool = Field(description="The old run does not have it.")
    reasons: list[str] = Field(description="Why it fails or, if it was fixed, why it failed.")


class ScoreChange(BaseModel):
    old: float | None
    new: float | None
    change: float | None
    interval: Interval | None = Field(description="The 95% interval of the change, from resampling the pairs.")


class Diff(BaseModel):
    schema_version: int = 1
    newly_failing: list[ChangedAnswer]
    fixed: list[ChangedAnswer]
    still_failing: list[ChangedAnswer]
    compared: int = Field(description="How many answers both runs checked. The scores are of these alone.")
    added: list[str]
    removed: list[str]
    scores: dict[str, ScoreChange]


def diff_of(comparison: Comparison, seed: int = 0) -> Diff:
    in_both = [(pair.old, pair.new) for pair in comparison.pairs if pair.old]
    checked = [(old, new) for old, new in in_both if old.fails is not None and new.fails is not None]
    return Diff(
        newly_failing=[_changed_answer(pair) for pair in comparison.having("newly_failing")],
        fixed=[_changed_answer(pair) for pair in comparison.having("fixed")],
        still_failing=[_changed_answer(pair) for pair in comparison.having("still_failing")],
        compared=len(checked),
        added=[answer.name for answer in comparison.added],
        removed=[answer.name for answer in comparison.removed],
        scores=_score_changes(checked, seed) if checked else {},
    )


def _changed_answer(pair: Pair) -> ChangedAnswer:
    failing = pair.old if pair.old and pair.change == "fixed" else pair.new
    return ChangedAnswer(id=pair.new.name, is_added=pair.old is None, reasons=failing.reasons)


def _score_changes(pairs: list[tuple[RowResult, RowResult]], seed: int) -> dict[str, ScoreChange]:
    """An answer is drawn with both its results, so that what the two runs share does not widen the interval."""
    parts = [[[score(answer) for answer in pair] for score in _SCORES.values()] for pair in pairs]
    totals = resampled_totals(parts, seed)  # [resample, score, run, part or whole]
    shares = np.moveaxis(share(totals[..., 0], totals[..., 1]), 0, -1)  # [score, run, resample]
    return {
        name: ScoreChange(
            old=known(old[0]), new=known(new[0]), change=known(new[0] - old[0]), interval=interval(new - old)
        )
        for name, (old, new) in zip(_SCORES, shares, strict=True)
    }


def _decided(answer: RowResult) -> int:
    return answer.summary.supported + answer.summary.refuted


def _judged(answer: RowResult) -> int:
    return _decided(answer) + answer.summary.no_evidence
