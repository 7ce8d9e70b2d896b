"""A claimed value beside a stated one: whether they agree, and the stated one in the claim's unit."""

import math
import re
from typing import Literal

from claimsift.language.bounds import SLIGHTLY
from claimsift.language.clock import HALF_DAY
from claimsift.language.codes import Code
from claimsift.language.numbers import MAGNITUDE_NAMES
from claimsift.language.units import PERCENT
from claimsift.language.value import CLOCK, DATE, RATIO, Value

Comparison = Literal["equal", "fits", "differs"]

# Shares of the stated value.
_MOST_ROUNDING = 0.05  # so that "2 kg" does not pass for 1.6 kg
_MOST_HEDGED_ROUNDING = 0.10  # "about 200 g" for 187 g
_HEDGE = 0.03  # what "about" allows with no rounding at all
_ROUGH_CONVERSION = 0.005  # "4.5 lb" for 2.05 kg, cut short instead of rounded
_NEAR = 0.15  # how far "just under" and "a little over" reach
_ABOUT_MINUTES = 15

_CEILINGS = ("under", "at most", "up to")
_FLOORS = ("over", "at least")
_EITHER_HALF = re.compile(r"(?:[1-9]|1[0-2])(?::\d\d| o.clock)")  # morning or evening
_TWELVE_HOUR = re.compile(r"[ap]\.? ?m\b|noon|midday|midnight", re.IGNORECASE)


def compare(claimed: Value, stated: Value) -> Comparison | None:
    """How a claimed value stands to a stated one, or None if they are not of one kind.

    "fits" means that the claim is true of the stated value without being equal to it. "differs" covers all the
    rest, including a claim that is more exact than its source, such as "4 May 1931" beside "1931".
    """
    if claimed.dimension != stated.dimension:
        return None
    if claimed.code and stated.code:
        return _compare_codes(claimed.code, stated.code)
    if claimed.out_of and stated.out_of and claimed.out_of != stated.out_of:
        is_same_share = _is_close(claimed.amounts[0] / claimed.out_of, stated.amounts[0] / stated.out_of)
        return "fits" if is_same_share else "differs"
    if _is_equal(claimed, stated):
        return "equal"
    return "fits" if _fits(claimed, stated) else "differs"


def is_rounding(claimed: Value, stated: Value) -> bool:
    """Whether the claim gives the stated figure in the same unit, only less exactly."""
    are_plain = all(value.shape == "single" and value.steps and not value.bound for value in (claimed, stated))
    is_rounded = are_plain and compare(claimed, stated) == "fits" and _rounds(claimed, 0, stated, 0)
    return is_rounded and in_unit_of(stated, claimed) is None


def _compare_codes(claimed: Code, stated: Code) -> Comparison | None:
    if claimed != stated and not claimed.is_parallel(stated):
        return None
    if not claimed.is_same(stated):
        return "differs"
    return "equal" if stated.is_same(claimed) else "fits"


def _is_equal(claimed: Value, stated: Value) -> bool:
    has_same_form = (claimed.shape, _side(claimed)) == (stated.shape, _side(stated))
    has_same_form = has_same_form and len(claimed.amounts) == len(stated.amounts)
    return has_same_form and all(map(_is_close, claimed.amounts, stated.amounts))


def _side(value: Value) -> str:
    """The value's bound, with one name for those that mean the same."""
    return "at most" if value.bound == "up to" else value.bound


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-30)


def _fits(claimed: Value, stated: Value) -> bool:
    if claimed.dimension == DATE:
        return _date_fits(claimed, stated)
    if claimed.dimension == RATIO:
        return math.isclose(claimed.amounts[0], stated.amounts[0], rel_tol=_ROUGH_CONVERSION)
    if claimed.dimension == CLOCK and claimed.bound in ("", "about"):
        return _time_fits(claimed, stated)
    if "size" in (claimed.shape, stated.shape):
        return _sides_fit(claimed, stated)
    if claimed.shape == "range":
        return _range_fits(claimed, stated)
    if claimed.bound == "up to":  # it names the limit, so "up to 30 hours" is not true of 12 hours
        return stated.bound not in _FLOORS and _rounds(claimed, 0, stated, -1)
    if claimed.bound in (*_CEILINGS, *_FLOORS):
        return _bound_holds(claimed, stated)
    if stated.bound in ("under", "over") and claimed.bound != "about":
        return False
    is_inside = stated.amounts[0] < claimed.amounts[0] < stated.amounts[-1]  # 230 V, of "100-240 V"
    may_be_change = stated.text.lower().startswith("from") and not stated.unit.is_physical  # "from $4 to $5"
    return (is_inside and not may_be_change) or _rounds(claimed, 0, stated, 0) or _rounds(claimed, 0, stated, -1)


def _rounds(claimed: Value, ours: int, stated: Value, theirs: int) -> bool:
    """Whether one of the claim's amounts is one of the source's, as exactly as the claim gives it."""
    said, actual = claimed.amounts[ours], stated.amounts[theirs]
    if _is_close(said, actual):
        return True
    gap, half_step = abs(said - actual), claimed.steps[ours] / 2 * (1 + 1e-6)
    share = gap / max(abs(actual - stated.unit.offset), abs(actual - claimed.unit.offset), 1e-30)
    if claimed.bound == "about":
        is_rounded = gap <= max(claimed.round_step / 2, half_step) and share <= _MOST_HEDGED_ROUNDING
        return is_rounded or share <= _HEDGE
    if claimed.dimension == PERCENT and said == 100:  # 99.9% is not all
        return False
    if gap <= half_step and share <= _MOST_ROUNDING:
        return True
    if claimed.unit == stated.unit:
        return False
    is_binary = claimed.dimension.startswith("[information]") and _is_binary_multiple(said, actual)
    is_cut_short = gap <= 2 * half_step and share <= _ROUGH_CONVERSION
    source_is_rounded = gap <= stated.steps[theirs] / 2 and share <= _MOST_ROUNDING
    return is_binary or is_cut_short or source_is_rounded


def _is_binary_multiple(said: float, actual: float) -> bool:
    """1 GB is often written as 1024 MB."""
    return any(math.isclose(said * 1.024**power, actual, rel_tol=1e-3) for power in (1, -1))


def _bound_holds(claimed: Value, stated: Value) -> bool:
    limit, is_ceiling = claimed.amounts[0], claimed.bound in _CEILINGS
    same_side, other_side = (_CEILINGS, _FLOORS) if is_ceiling else (_FLOORS, _CEILINGS)
    if stated.bound in other_side and stated.bound != "up to":  # "over 20 hours" is true of "up to 22 hours"
        return False
    nearest = max(stated.amounts) if is_ceiling else min(stated.amounts)
    if _is_close(nearest, limit):
        return claimed.bound in ("at most", "at least") or stated.bound in same_side
    if re.match(SLIGHTLY, claimed.text, re.IGNORECASE):
        reach = _NEAR * abs(limit - claimed.unit.offset)
        if abs(nearest - limit) > reach:
            return False
    return (nearest < limit) == is_ceiling


def _range_fits(claimed: Value, stated: Value) -> bool:
    if stated.shape == "range":
        return _rounds(claimed, 0, stated, 0) and _rounds(claimed, 1, stated, 1)
    low, high = claimed.amounts
    return low <= stated.amounts[0] <= high and stated.bound in ("", "about")


def _sides_fit(claimed: Value, stated: Value) -> bool:
    """True if each side of the claimed size is one of the stated size's, in any order."""
    if stated.shape != "size" or claimed.shape == "range" or len(claimed.amounts) > len(stated.amounts):
        return False
    free = list(range(len(stated.amounts)))
    for side in range(len(claimed.amounts)):
        matching = [other for other in free if _rounds(claimed, side, stated, other)]
        if not matching:
            return False
        free.remove(matching[0])
    return True


def _date_fits(claimed: Value, stated: Value) -> bool:
    """A date's amounts are its year, quarter, month and day, with 0 for a part that is not given."""
    if claimed.shape == "range":
        first, last = stated.amounts[0], stated.amounts[-4]
        return claimed.amounts[0] <= first and last <= claimed.amounts[-4]
    if stated.shape == "range":  # "2019" for the season 2018-19, but not "1995" for the 1990s
        is_season = stated.amounts[-4] - stated.amounts[0] == 1
        return is_season and claimed.amounts in (stated.amounts[:4], stated.amounts[4:])
    said = [part for part in claimed.amounts if part]
    actual = [theirs for ours, theirs in zip(claimed.amounts, stated.amounts, strict=True) if ours]
    if not all(actual):
        return False
    if said == actual:
        return claimed.bound not in ("under", "over") and stated.bound not in ("under", "over")
    if claimed.bound in _CEILINGS:
        return actual < said
    return claimed.bound in _FLOORS and actual > said


def _time_fits(claimed: Value, stated: Value) -> bool:
    gap = abs(claimed.amounts[0] - stated.amounts[0])
    if any(_EITHER_HALF.fullmatch(value.text[value.figure_start - value.start :]) for value in (claimed, stated)):
        gap %= HALF_DAY
    return gap <= (_ABOUT_MINUTES if claimed.bound else 0)


def in_unit_of(stated: Value, claimed: Value) -> str | None:
    """The stated value in the claim's unit and scale: "0.187 kg" for 187 g. None if there is nothing to convert."""
    if claimed.dimension != stated.dimension or not (claimed.steps and stated.steps):
        return None
    if claimed.dimension == CLOCK:
        return _on_clock_of(stated, claimed)
    has_same_unit = _is_close(claimed.unit.scale, stated.unit.scale) and claimed.unit.offset == stated.unit.offset
    if has_same_unit and claimed.magnitude == stated.magnitude:
        return None
    scale = claimed.unit.scale * claimed.magnitude
    finest_step = min(*claimed.steps, *stated.steps) / scale
    figures = [_figure((amount - claimed.unit.offset) / scale, finest_step) for amount in stated.amounts]
    number = (" x " if stated.shape == "size" else " to ").join(figures)
    if claimed.magnitude != 1:
        number += " " + MAGNITUDE_NAMES.get(claimed.magnitude, f"× 10^{round(math.log10(claimed.magnitude))}")
    return f"{stated.bound} {claimed.unit.written_with(number)}".strip()


def _figure(amount: float, step: float) -> str:
    """The amount down to `step`, and with at least three significant digits, less trailing zeros."""
    three_digits = 2 - math.floor(math.log10(abs(amount))) if abs(amount) > 1e-12 else 0
    decimals = max(0, three_digits, math.ceil(-math.log10(step) - 1e-6))
    figure = f"{amount:z,.{decimals}f}"
    return figure.rstrip("0").rstrip(".") if decimals else figure


def _on_clock_of(stated: Value, claimed: Value) -> str | None:
    wants_twelve_hours = bool(_TWELVE_HOUR.search(claimed.text))
    if wants_twelve_hours == bool(_TWELVE_HOUR.search(stated.text)):
        return None
    times = []
    for amount in stated.amounts:
        hour, minute = divmod(round(amount) % (24 * 60), 60)
        twelve_hour = f"{hour % 12 or 12}:{minute:02} {'a.m.' if hour < 12 else 'p.m.'}".replace(":00", "")
        times.append(twelve_hour if wants_twelve_hours else f"{hour:02}:{minute:02}")
    return " to ".join(times)
