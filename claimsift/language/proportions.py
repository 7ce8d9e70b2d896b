"""Two numbers that make one value: "16:9", "4.2 out of 5", "nine in ten"."""

import re
from dataclasses import replace

from claimsift.language.chains import quantity
from claimsift.language.measures import Measure, measure_at
from claimsift.language.nearby import is_before_plural
from claimsift.language.numbers import fraction_step
from claimsift.language.units import PERCENT, Unit
from claimsift.language.value import PLAIN, RATIO, Value

_TERM = r"\d{1,3}(?:,\d{3}){1,3}|\d{1,7}(?:\.\d{1,3})?"
_RATIO = re.compile(rf"({_TERM}):(?!0)({_TERM})(?![\d:])")
_OUT_OF = re.compile(r"(?P<noun> stars?| points?)? out of |/(?=(?:5|10|100)(?![\w/]|[.,]\d))", re.IGNORECASE)
_IN = re.compile(r"(?P<noun> [a-z]+)? in (?:every )?")
_ROUND_WHOLES = (*range(2, 11), 20, 25, 50, 100, 1e3, 1e4, 1e5, 1e6)


def ratio_at(text: str, start: int) -> Value | None:
    if not (match := _RATIO.match(text, start)):
        return None
    first, second = (float(term.replace(",", "")) for term in match.groups())
    return Value(start, match.end(), RATIO, (first / second,)) if second else None


def proportion_from(text: str, part: Measure) -> Value | None:
    """The score or the share that opens with this number."""
    if part.unit or part.number.form == "fraction" or part.number.amount < 0:
        return None
    joint = _OUT_OF.match(text, part.end) or _IN.match(text, part.end)
    whole = measure_at(text, joint.end()) if joint else None
    if not joint or not whole or whole.unit or not part.number.amount <= whole.number.amount > 0:
        return None
    if joint["noun"] and is_before_plural(text, whole.end):  # "3 stores in 5 cities", "4 stars out of 90 reviews"
        return None
    if joint.re is _OUT_OF:
        return replace(quantity([part], PLAIN), end=whole.end, out_of=whole.number.amount)
    is_small = part.number.amount in range(1, 10) and part.number.amount < whole.number.amount
    if not is_small or whole.number.amount not in _ROUND_WHOLES:
        return None
    percentage = replace(
        part.number,
        amount=100 * part.number.amount / whole.number.amount,
        step=100 * fraction_step(whole.number.amount),
    )
    return quantity([Measure(part.start, whole.end, percentage, None)], Unit(PERCENT, spelling="%"))
