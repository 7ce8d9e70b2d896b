"""The words round a value that hedge it or make it a bound."""

import re
from dataclasses import replace

from claimsift.language.value import CODE, DATE, Bound, Value

_BOUNDS: dict[Bound, str] = {
    "up to": r"up\s?to(?: an? \w+ of)?|as (?:much|many|high) as|a maximum of|max\.?|within|≤|<=",
    "at most": r"at most|(?:no|not) more than",
    "at least": r"at least|(?:no|not) (?:less|fewer) than|as (?:little|few|low) as|a minimum of|≥|>=",
    "under": r"(?:just |well )?(?:under|below|(?:less|fewer|lower|lighter|shorter) than)|before|<",
    "over": r"(?:just |well )?(?:(?<!carry )(?<!roll )over|above|(?:more|greater|higher|longer) than)"
    r"|in excess of|exceed(?:s|ing)|>",
    "about": r"about|(?<!built )around|approx(?:imately|\.)?|roughly|nearly|almost|circa|ca\.|close to|~|≈",
}
_BEFORE = re.compile(
    rf"(?<![^\W\d])(?:{'|'.join(f'({pattern})' for pattern in _BOUNDS.values())})"
    r"(?: (?:an?|just|only|about|around|approximately|roughly))?\s?$",
    re.IGNORECASE,
)
_AFTER = re.compile(r" or (?:(more|higher|above|older|later|greater)|less|fewer|lower|below)\b")
_RANGE_OPENER = re.compile(r"\b(?:between|from) $", re.IGNORECASE)


def with_bound(text: str, value: Value, earliest: int) -> Value:
    """The value, widened to take in its bound. Words before `earliest` belong to another value."""
    value = replace(value, figure_start=value.start)
    window = max(earliest, value.start - 30)
    if value.dimension == CODE:
        return value
    if before := _BEFORE.search(text, window, value.start):
        bound = list(_BOUNDS)[(before.lastindex or 1) - 1]
        fits = bound == "about" or (value.dimension == DATE) == before[0].lower().startswith("before")
        return replace(value, start=before.start(), bound=bound) if fits else value
    if value.shape == "range" and (opener := _RANGE_OPENER.search(text, window, value.start)):
        return replace(value, start=opener.start())
    if after := _AFTER.match(text, value.end):
        return replace(value, end=after.end(), bound="at least" if after[1] else "at most")
    return value
