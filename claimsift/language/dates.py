"""Dates that name a month or a quarter, and ISO dates."""

import re
from collections.abc import Iterator

_MONTHS = "January February March April May June July August September October November December".split()
_MONTH = "|".join([*_MONTHS, "Sept\\.?", *(month[:3] + "\\.?" for month in _MONTHS)])
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"[12]\d{3}\b"
_DATE = re.compile(
    rf"""(?<![\w.])(?:(?P<iso>\d{{4}}-(?:0[1-9]|1[0-2])-[0-3]\d)(?!\d)
    |(?:(?P<year_first>{_YEAR}),\ |(?P<day_first>{_DAY})\ (?:of\ )?)?(?P<month>{_MONTH})(?![^\W\d])
     (?:\ (?P<day>{_DAY})(?![.,]\d))?(?:(?:\ ?,|\ of)?\ (?P<year>{_YEAR}))?)""",
    re.VERBOSE,
)
_ORDINALS = ["first", "second", "third", "fourth"]
_QUARTER = re.compile(
    rf"""\b(?:(?:Q(?P<q>[1-4])|(?P<ordinal>{"|".join(_ORDINALS)})[ -]quarter)(?:\ of|,)?\ (?P<year>{_YEAR})
    |(?P<year_first>{_YEAR}),?\ Q(?P<q_last>[1-4])\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_LONE_MONTH = re.compile(r"\b(?:in|of|since|until|from|to|by|early|late) $")


def find_dates(text: str) -> Iterator[tuple[int, int, tuple[int, int, int, int]]]:
    """Yield start, end and (year, quarter, month, day), with 0 for a part that is not stated."""
    for match in _QUARTER.finditer(text):
        quarter = int(match["q"] or match["q_last"] or _ORDINALS.index(match["ordinal"].lower()) + 1)
        yield *match.span(), (int(match["year"] or match["year_first"]), quarter, 0, 0)
    for match in _DATE.finditer(text):
        start = match.start("month") if match["year_first"] and match["year"] else match.start()
        if match["iso"]:
            year, month, day = map(int, match["iso"].split("-"))
        else:
            year = int(match["year"] or match["year_first"] or 0)
            day = int(re.sub(r"\D", "", match["day_first"] or match["day"] or "0"))
            month = [name[:3] for name in _MONTHS].index(match["month"][:3]) + 1
        if year or day or _BEFORE_LONE_MONTH.search(text[max(0, start - 8) : start]):  # "May" is a name too
            yield start, match.end(), (year, (month + 2) // 3, month, day)
