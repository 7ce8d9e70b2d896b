"""The published formulas, and bootstrap intervals."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 2000

Interval = tuple[float, float]


def length_penalty(facts: int, gamma: float) -> float:
    """FActScore's factor for a response of few facts. A gamma of 0 turns it off."""
    return 1.0 if facts > gamma else math.exp(1 - gamma / facts)


def f1_at_k(supported: int, not_supported: int, k: int) -> float:
    """SAFE's score, for a reader who wants `k` supported facts."""
    if not supported:
        return 0.0
    precision, recall = supported / (supported + not_supported), min(supported / k, 1)
    return 2 * precision * recall / (precision + recall)


def share(part: ArrayLike, whole: ArrayLike) -> np.ndarray:
    """part / whole, and NaN on a zero divisor."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(part, whole)


def mean_of_known(values: np.ndarray) -> np.ndarray:
    """The mean along the last axis, leaving NaN out."""
    return share(np.nansum(values, axis=-1), np.sum(~np.isnan(values), axis=-1))


def precisions(confusion: np.ndarray) -> np.ndarray:
    """One for each class. The last two axes of `confusion` are the label and the prediction."""
    return share(np.diagonal(confusion, axis1=-2, axis2=-1), confusion.sum(axis=-2))


def recalls(confusion: np.ndarray) -> np.ndarray:
    return share(np.diagonal(confusion, axis1=-2, axis2=-1), confusion.sum(axis=-1))


def balanced_accuracy(confusion: np.ndarray) -> np.ndarray:
    """The mean recall of the classes that occur among the labels."""
    return mean_of_known(recalls(confusion))


def resampled_totals(by_answer: ArrayLike, seed: int) -> np.ndarray:
    """Sum the answers' figures as they are (row 0), then in each resample of whole answers (the other rows)."""
    table = np.asarray(by_answer, dtype=float)
    answers, totals = len(table), [table.sum(axis=0)]
    generator = np.random.default_rng(abs(seed))
    for _ in range(RESAMPLES):
        # One answer says nothing about spread.
        totals.append(
            table[generator.integers(answers, size=answers)].sum(axis=0) if answers > 1 else totals[0] * np.nan
        )
    return np.array(totals)


def resampled_mean(by_answer: Sequence[float], seed: int) -> np.ndarray:
    return share(resampled_totals(by_answer, seed), len(by_answer))


def known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def interval(resampled: np.ndarray) -> Interval | None:
    """The middle 95% of a figure that was computed from `resampled_totals`."""
    draws = resampled[1:][~np.isnan(resampled[1:])]
    if not draws.size:
        return None
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)


def figures(**resampled: np.ndarray) -> dict:
    """Fields for a summary: each figure under its name, and their intervals under `intervals`."""
    intervals = {name: interval(values) for name, values in resampled.items()}
    return {name: known(values[0]) for name, values in resampled.items()} | {"intervals": intervals}
