"""The values in a text: quantities, counts, ranges, sizes, dates, times, ratios, codes and versions."""

import re
from dataclasses import replace
from functools import lru_cache

from claimsift.language.bounds import with_bound
from claimsift.language.chains import chain_values, end_of_first_value, quantity, read_chain
from claimsift.language.clock import clock_at
from claimsift.language.codes import Code, code_at, identifier_at
from claimsift.language.dates import dates_at
from claimsift.language.measures import Measure
from claimsift.language.number_words import multiple_at
from claimsift.language.proportions import proportion_from, ratio_at
from claimsift.language.units import COUNT, CURRENCY_SIGNS, Unit
from claimsift.language.value import CLOCK, CODE, DATE, PLAIN, RATIO, Value

__all__ = ["CLOCK", "CODE", "COUNT", "DATE", "RATIO", "Value", "find_values"]

# A value starts at a word, at a currency's sign, or at a sign or a point that nothing touches on its left.
_START = re.compile(
    rf"[^\W_]+|[{CURRENCY_SIGNS}]|(?<![^\s(\[~≈/:=<>≤≥|*])(?<!\+/)(?:[-−–+](?=[\d.{CURRENCY_SIGNS}])|\.(?=\d))"
)
# Each is replaced by one character, so that offsets hold.
_PLAIN_MARKS = str.maketrans("\u2010\u2011\u2012\u00a0\u2009\u202f", "---   ")
_SPACE_IN_NUMBER = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_SUBUNITS = (12, 16, 24, 60)  # inches in a foot, ounces in a pound, hours in a day, minutes in an hour


@lru_cache(maxsize=20_000)
def find_values(text: str, default_unit: Unit | None = None) -> tuple[Value, ...]:
    """Every value in the text, in order. Bare numbers take `default_unit`."""
    plain = "\u202f".join(part.translate(_PLAIN_MARKS) for part in _SPACE_IN_NUMBER.split(text))
    values: list[Value] = []
    position = taken = 0  # text before `taken` belongs to a value
    while opening := _START.search(plain, position):
        found = _values_at(plain, opening.start(), default_unit, taken)
        for n, value in enumerate(found):
            room = found[n + 1].start if n + 1 < len(found) else len(plain)
            bounded = with_bound(plain, value, taken)
            value = bounded if bounded.end <= room else replace(value, figure_start=value.start)
            if values and _is_remainder(plain, values[-1], value):
                value = _added(values.pop(), value)
            values.append(value)
            taken = value.end
        runs_on = found and plain[taken : taken + 1].isdecimal()  # "6h40min"
        position = taken if runs_on else max(taken, opening.end())
    return tuple(replace(value, text=text[value.start : value.end]) for value in values)


def _values_at(text: str, start: int, default_unit: Unit | None, earliest: int) -> list[Value]:
    """The values that start here. There are several if they share a unit."""
    if dates := dates_at(text, start):
        return dates
    if value := clock_at(text, start) or ratio_at(text, start):
        return [value]
    if identifier := identifier_at(text, start):
        return [_code(start, *identifier)]
    if multiple := multiple_at(text, start):
        return [quantity([Measure(start, multiple.end, multiple, None)], PLAIN)]
    chain = read_chain(text, start)
    has_unit = any(link.measure.unit for link in chain)
    if chain and not has_unit and (proportion := proportion_from(text, chain[0].measure)):
        return [proportion]
    if not has_unit and (code := code_at(text, start, end_of_first_value(chain), earliest)):
        return [_code(start, *code)]
    return list(chain_values(text, chain, default_unit))


def _code(start: int, end: int, code: Code) -> Value:
    return Value(start, end, CODE, code=code)


def _is_remainder(text: str, whole: Value, rest: Value) -> bool:
    """Whether two values are one measure in two units: "6 h 40 min", "5 ft 3 in"."""
    if whole.dimension != rest.dimension or {whole.shape, rest.shape} != {"single"} or rest.bound:
        return False
    is_subunit = round(whole.unit.scale / rest.unit.scale) in _SUBUNITS and 0 <= rest.amounts[0] < whole.unit.scale
    return is_subunit and text[whole.end : rest.start] in ("", " ", ", ", " and ")


def _added(whole: Value, rest: Value) -> Value:
    amount = whole.amounts[0] + rest.amounts[0]
    return replace(whole, end=rest.end, amounts=(amount,), steps=rest.steps, round_step=rest.round_step)
