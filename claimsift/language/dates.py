"""Dates, quarters and spans of years. A year alone is read with the other numbers."""

import re

from claimsift.language.measures import measure_at
from claimsift.language.nearby import is_before_plural, word_before
from claimsift.language.value import DATE, Value

_MONTHS = "January February March April May June July August September October November December".split()
_MONTH_NAMES = [*_MONTHS, "Sept", *(month[:3] for month in _MONTHS)]
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NAMES)}|{'|'.join(_MONTH_NAMES).upper()})(?![^\W\d])(?:\.(?= \d))?"
_DAY = r"(?P<day>[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_THEN_YEAR = rf"(?:(?: ?, ?| of |[ -]){_YEAR})?"
_MONTH_NUMBER = r"(?P<month>1[0-2]|0?[1-9])"

# In order of preference.
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR}(?P<mark>[-/.]){_MONTH_NUMBER}(?P=mark)(?P<day>[12]\d|3[01]|0?[1-9])(?!\d)T?",  # 1931-05-04
        rf"{_DAY}(?: of |\.? |-){_MONTH}{_THEN_YEAR}",  # 4 May 1931
        rf"{_YEAR}, {_MONTH}(?: {_DAY})?(?!,? \d{{4}}| \d)",  # 1931, May 4
        rf"{_MONTH}(?: {_DAY}(?![.:]\d|,\d{{1,3}}\b))?{_THEN_YEAR}",  # May 4, 1931
        rf"{_DAY}\.{_MONTH_NUMBER}\.{_YEAR}",  # 4.5.1931
        rf"(?=(?:1[3-9]|[23]\d)){_DAY}[/-]{_MONTH_NUMBER}[/-]{_YEAR}",  # 14/05/1931; 04/05/1931 could be either
        rf"{_MONTH_NUMBER}[/-](?=(?:1[3-9]|[23]\d)){_DAY}[/-]{_YEAR}",  # 05/14/1931
        r"(?<!/)(?P<month>0[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d)(?![\d/])",  # 05/1931
    )
]
_ORDINALS = ["first", "second", "third", "fourth"]
_QUARTER = rf"(?:Q(?P<digit>[1-4])|(?P<ordinal>{'|'.join(_ORDINALS)})[ -]quarter)\b"
_QUARTERS = [re.compile(rf"{_QUARTER}(?: of|,)? {_YEAR}", re.I | re.A), re.compile(rf"{_YEAR},?[ -]{_QUARTER}", re.A)]
_YEAR_SPAN = re.compile(r"(?<![\d/-])(?P<first>1[5-9]\d\d|20\d\d)[-–/](?P<last>\d\d|\d{4})(?![\w/-]|[.,]\d)")
_DECADE = re.compile(r"(1[1-9]\d0|20\d0)['’]?s\b")
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_WEEKDAY = rf"\b({'|'.join(_DAYS + [day[:3] for day in _DAYS])})s?\b"
_DAY_SPAN = re.compile(rf"{_WEEKDAY}(?: ?[-–] ?| (?:to|through|thru|until) ){_WEEKDAY}")
_GROUPS_OF_DAYS = [(r"\bweekdays?\b", _DAYS[:5]), (r"\bweekends?\b", _DAYS[5:]), (r"\b(?:7|seven) days a week", _DAYS)]
_BEFORE_LONE_MONTH = frozenset("in of since until from to by early late through before after".split())


def days_spanned(text: str) -> list[str]:
    """The days of the week that a text means without naming each: "Monday to Thursday", "weekends"."""
    days = [day for pattern, meant in _GROUPS_OF_DAYS if re.search(pattern, text, re.IGNORECASE) for day in meant]
    for span in _DAY_SPAN.finditer(text):
        first, last = ([day[:3] for day in _DAYS].index(name[:3]) for name in span.groups())
        days += (_DAYS * 2)[first : first + (last - first) % 7 + 1]
    return list(dict.fromkeys(days))


def dates_at(text: str, start: int) -> list[Value]:
    """The date that starts here, or the two of "2010–15"."""
    for pattern in _QUARTERS:
        if match := pattern.match(text, start):
            quarter = int(match["digit"] or _ORDINALS.index(match["ordinal"].lower()) + 1)
            return [Value(start, match.end(), DATE, (int(match["year"]), quarter, 0, 0))]
    for pattern in _DATES:
        if (match := pattern.match(text, start)) and (date := _date(match)):
            return [date]
    if match := _DECADE.match(text, start):
        length = 100 if match[1].endswith("00") and match[1] != "2000" else 10
        return [_span(match, int(match[1]), int(match[1]) + length - 1)]
    return _years(match) if (match := _YEAR_SPAN.match(text, start)) else []


def _date(match: re.Match[str]) -> Value | None:
    parts = match.groupdict()
    year, day = int(parts["year"] or 0), int(parts.get("day") or 0)
    if parts["month"].isdecimal():
        month = int(parts["month"])
    else:
        month = [name[:3] for name in _MONTHS].index(parts["month"][:3].title()) + 1
    is_name = not (year or day) and word_before(match.string, match.start()).lower() not in _BEFORE_LONE_MONTH
    return None if is_name else Value(match.start(), match.end(), DATE, (year, (month + 2) // 3, month, day))


def _span(match: re.Match[str], first: int, last: int) -> Value:
    return Value(match.start(), match.end(), DATE, (first, 0, 0, 0, last, 0, 0, 0), "range")


def _years(match: re.Match[str]) -> list[Value]:
    """A season or a financial year is one value. A longer span gives its two years, which are facts of their own."""
    text, first = match.string, int(match["first"])
    closing = measure_at(text, match.start("last"))
    is_short = len(match["last"]) == 2
    if (closing and closing.unit) or (not is_short and is_before_plural(text, match.end())):
        return []
    last = int(match["last"]) + (first // 100 * 100 if is_short else 0)
    if last == first + 1 or (is_short and last + 100 == first + 1):
        return [_span(match, first, first + 1)]
    if not is_short or "/" in match[0]:
        return []
    if last > first:
        return [
            Value(*match.span("first"), DATE, (first, 0, 0, 0)),
            Value(*match.span("last"), DATE, (last, 0, 0, 0)),
        ]
    month = int(match["last"])  # "2021-09"
    return [Value(*match.span(), DATE, (first, (month + 2) // 3, month, 0))] if 1 <= month <= 12 else []
