"""Whether a claimed value is the source's value: conversion, rounding, bounds, ranges, sizes and dates."""

import math
from enum import Enum, auto

from claimsift.language.values import DATE, RATIO, Value

_ROUNDING, _HEDGED_ROUNDING = 0.05, 0.10  # the most that rounding may bridge
_LOOSE = 0.03  # what "about" allows beyond rounding


OPEN_BOUNDS = ("under", "at most", "over", "at least")


class Relation(Enum):
    SAME = auto()
    DIFFERENT = auto()
    UNSURE = auto()  # neither proves nor disproves it


def relate(claimed: Value, source: Value) -> Relation:
    """Compare two values of one dimension."""
    if claimed.dimension == DATE:
        return _dates(claimed, source)
    if claimed.dimension == RATIO:
        return _verdict(math.isclose(claimed.amounts[0], source.amounts[0], rel_tol=0.005))
    if "size" in (claimed.shape, source.shape):
        return _sizes(claimed, source) if claimed.shape == source.shape else Relation.UNSURE
    if claimed.shape == "range":
        return _range(claimed, source)
    if claimed.bound in OPEN_BOUNDS and claimed.bound != source.bound:
        return _bounded(claimed, source)
    if source.shape == "range":
        if claimed.bound == "up to":
            return _equal(claimed, 0, source, 1)
        low, high = source.amounts
        if (
            source.text.lower().startswith("from")
            and not low <= claimed.amounts[0] <= high
            and source.dimension[0] != "["
        ):
            return Relation.UNSURE  # "from €4 million to €5 million" may be a change
        return _verdict(
            low <= claimed.amounts[0] <= high or Relation.SAME in (_equal(claimed, 0, source, n) for n in (0, 1))
        )
    relation = _equal(claimed, 0, source, 0)
    if source.bound in OPEN_BOUNDS and (claimed.bound, source.bound) != ("up to", "at most"):
        is_ceiling = source.bound in ("under", "at most")
        is_beyond = (claimed.amounts[0] > source.amounts[0]) == is_ceiling and relation is not Relation.SAME
        if claimed.bound == source.bound:
            return relation if relation is Relation.SAME else Relation.UNSURE
        return Relation.DIFFERENT if is_beyond else relation if relation is Relation.SAME else Relation.UNSURE
    return relation


def _verdict(is_same: bool) -> Relation:
    return Relation.SAME if is_same else Relation.DIFFERENT


def _equal(claimed: Value, ours: int, source: Value, theirs: int) -> Relation:
    stated, actual = claimed.amounts[ours], source.amounts[theirs]
    gap = abs(stated - actual)
    share = gap / max(abs(actual - source.unit.offset), 1e-30)
    if math.isclose(stated, actual, rel_tol=1e-9, abs_tol=1e-30):
        return Relation.SAME
    is_converted = claimed.unit != source.unit
    half_step = claimed.steps[ours] / 2 * (1 + 1e-6)

    if gap <= half_step and share <= _ROUNDING and not (claimed.dimension == "percent" and stated == 100):
        return Relation.SAME
    if is_converted and claimed.dimension.startswith("[information]"):
        binary = any(math.isclose(stated * 1.024**power, actual, rel_tol=1e-3) for power in (1, -1))
        if binary:
            return Relation.SAME
    if "about" in (claimed.bound, source.bound) and share <= _HEDGED_ROUNDING:
        is_rounded = gap <= max(claimed.round_step / 2, half_step) and claimed.bound == "about"
        if is_rounded or share <= _LOOSE:
            return Relation.SAME
        if claimed.bound == "about" or gap <= source.round_step:
            return Relation.UNSURE
    if gap <= source.steps[theirs] / 2 and share <= _ROUNDING:  # the source is the one that rounds
        return Relation.SAME if is_converted else Relation.UNSURE
    return Relation.SAME if is_converted and share <= 0.005 and gap <= 2 * half_step else Relation.DIFFERENT


def _bounded(claimed: Value, source: Value) -> Relation:
    limit, is_ceiling = claimed.amounts[0], claimed.bound in ("under", "at most")
    is_alike = source.bound in (("under", "at most", "up to") if is_ceiling else ("over", "at least"))
    is_inclusive = claimed.bound.startswith("at") or is_alike
    holds = {is_inclusive if math.isclose(a, limit) else (a < limit) == is_ceiling for a in source.amounts}
    is_open = source.bound in (("under", "at most") if is_ceiling else ("over", "at least"))
    if len(holds) > 1 or (False in holds and (is_open or math.isclose(source.amounts[0], limit))):
        return Relation.UNSURE
    return _verdict(True in holds)


def _range(claimed: Value, source: Value) -> Relation:
    low, high = claimed.amounts
    if source.shape != "range":
        return _verdict(low <= source.amounts[0] <= high)
    if all(_equal(claimed, n, source, n) is Relation.SAME for n in (0, 1)):
        return Relation.SAME
    is_narrower = source.amounts[0] <= low and high <= source.amounts[1]
    return Relation.UNSURE if is_narrower and claimed.text.lower().startswith("between") else Relation.DIFFERENT


def _sizes(claimed: Value, source: Value) -> Relation:
    """Each claimed side must be one of the source's, in any order."""
    if len(claimed.amounts) > len(source.amounts):
        return Relation.UNSURE
    free = list(range(len(source.amounts)))
    relations = set()
    for side, amount in enumerate(claimed.amounts):
        free.remove(nearest := min(free, key=lambda n: abs(source.amounts[n] - amount)))
        relations.add(_equal(claimed, side, source, nearest))
    return next(r for r in (Relation.DIFFERENT, Relation.UNSURE, Relation.SAME) if r in relations)


def _dates(claimed: Value, source: Value) -> Relation:
    both = [(ours, theirs) for ours, theirs in zip(claimed.amounts, source.amounts, strict=True) if ours and theirs]
    if claimed.bound or not both:
        return Relation.UNSURE
    if any(ours != theirs for ours, theirs in both):
        return Relation.DIFFERENT
    return Relation.SAME if len(both) == sum(map(bool, claimed.amounts)) else Relation.UNSURE
