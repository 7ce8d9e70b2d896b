"""The values in a text: quantities, counts, ranges, sizes, dates, times, ratios, codes and versions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from claimsift.language.bounds import with_bound
from claimsift.language.chains import Link, chain_values, quantity, read_chain, unit_at
from claimsift.language.codes import read_code
from claimsift.language.dates import find_dates
from claimsift.language.numbers import Number
from claimsift.language.units import TIME, Unit, find_unit, is_money
from claimsift.language.value import CODE, COUNT, DATE, RATIO, Value

__all__ = ["CODE", "COUNT", "DATE", "RATIO", "Value", "find_values"]

_START = re.compile(r"(?:US|C|A)?[$€£₹¥] ?|\b(?:USD|EUR|GBP|INR|CHF|Rs\.?) ?(?=\d)|[-−–+.](?=\d)|[^\W_]+")
_CLOCK = re.compile(
    r"(?P<hour>[01]?\d|2[0-3])(?=:(?:00|15|30|45)\b|(?::\d\d)? ?[ap]\.?m\b)"
    r"(?::(?P<minute>\d\d))?(?: ?(?P<half>[ap])\.?m\b)?",
    re.IGNORECASE,
)
_VIDEO_FORMAT = re.compile(r"[48]K\b")  # 2160p and 4320p
_RATIO = re.compile(r"(\d{1,7}(?:\.\d)?):([1-9]\d?)(?![\d:])")
# After these, "a week" is a length of time and not a rate.
_BEFORE_PERIOD = re.compile(r"(?:^|\b(?:after|within|for|lasts|than|about|to|in|of|takes|under|over) )$")
_PLAIN_MARKS = str.maketrans("\u2010\u2011\u00a0", "-- ")


@lru_cache(maxsize=20_000)
def find_values(text: str, default_unit: Unit | None = None) -> tuple[Value, ...]:
    """Every value in the text, in order. Bare numbers take `default_unit`."""
    written, text = text, text.translate(_PLAIN_MARKS)
    dates = {start: Value(start, end, DATE, date) for start, end, date in find_dates(text)}
    values: list[Value] = []
    position = 0
    while opening := _START.search(text, position):
        start, earliest = opening.start(), values[-1].end if values else 0
        is_punctuation = opening[0] in "-−–+." and text[max(0, start - 1) : start].strip(" (~/")
        special = dates.get(start) or _special(text, start)
        for value in [special] if special else [] if is_punctuation else _read(opening, default_unit, earliest):
            values.append(with_bound(text, value, values[-1].end if values else 0))
            if len(values) > 1 and _is_remainder(text, *values[-2:]):
                whole, rest = values[-2:]
                amount = whole.amounts[0] + rest.amounts[0]
                values[-2:] = [replace(whole, end=rest.end, amounts=(amount,), steps=rest.steps)]
        position = max(values[-1].end if values else 0, opening.end())
    return tuple(replace(value, text=written[value.start : value.end]) for value in values)


def _is_remainder(text: str, whole: Value, rest: Value) -> bool:
    """Whether two values are one measure in two units: "6 h 40 min", "5 ft 3 in"."""
    if whole.dimension != rest.dimension or {whole.shape, rest.shape} != {"single"} or rest.bound:
        return False
    is_subunit = round(whole.unit.scale / rest.unit.scale) in (12, 16, 24, 60) and rest.amounts[0] < whole.unit.scale
    return is_subunit and text[whole.end : rest.start] in ("", " ", " and ")


def _special(text: str, start: int) -> Value | None:
    """A value that is no plain number with a unit."""
    if clock := _CLOCK.match(text, start):
        hour = int(clock["hour"]) % 12 + 12 * (clock["half"].lower() == "p") if clock["half"] else int(clock["hour"])
        return Value(start, clock.end(), "time of day", (60.0 * hour + int(clock["minute"] or 0),), steps=(1,))
    if video := _VIDEO_FORMAT.match(text, start):
        return Value(start, video.end(), "lines", (540.0 * int(video[0][0]),), steps=(1,), unit=Unit("lines"))
    if ratio := _RATIO.match(text, start):
        return Value(start, ratio.end(), RATIO, (float(ratio[1]) / float(ratio[2]),))
    if not text.startswith(("a ", "an "), start) or not _BEFORE_PERIOD.search(text[max(0, start - 8) : start]):
        return None
    unit, end = unit_at(text, text.index(" ", start)) or (None, 0)
    if unit is None or unit.dimension != TIME:
        return None
    half = " and a half" if text.startswith(" and a half", end) else ""
    number = Number(1.5, 0.1, 0.1, end) if half else Number(1, 1, 1, end)
    return quantity([Link("", start, end + len(half), number, unit)], unit)


def _read(opening: re.Match[str], default_unit: Unit | None, earliest: int) -> Iterator[Value]:
    text, start = opening.string, opening.start()
    currency = find_unit(opening[0].strip(" .")) if text[opening.end() : opening.end() + 1].isdigit() else None
    currency = currency if currency and is_money(currency.dimension) else None
    chain = list(read_chain(text, opening.end() if currency else start, currency))
    has_unit = any(link.unit for link in chain)
    if not has_unit and (code := read_code(text, start, chain[-1].end if chain else None, earliest)):
        yield Value(start, code[0], CODE, code=code[1])
    else:
        yield from chain_values(text, start, chain, default_unit)
