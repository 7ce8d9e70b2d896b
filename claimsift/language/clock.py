"""Times of day: "17:00", "5.30 p.m.", "noon"."""

import re

from claimsift.language.nearby import text_after, text_before
from claimsift.language.value import CLOCK, Value

HALF_DAY = 12 * 60

_HALF = r"\ ?(?P<half>[ap])(?:\.\ ?m\b\.?|m\b)"
_HOUR = r"(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d)(?::[0-5]\d)?)?"
_TWELVE_HOUR = re.compile(_HOUR + _HALF, re.IGNORECASE | re.VERBOSE)
_OPENS_RANGE = re.compile(rf"{_HOUR} ?(?:[-–—]|to|and|until) ?(?=\d)", re.IGNORECASE)
_TWENTY_FOUR_HOUR = re.compile(r"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d|0)(?P<seconds>:[0-5]\d)?(?![\d:])")
_UNPADDED = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-4]):(?:0|[0-5]\d)-(?:[01]?\d|2[0-4]):(?:0|[0-5]\d)(?![\d:])")
_O_CLOCK = re.compile(r"(?P<hour>1[0-2]|[1-9]) o['’]clock", re.IGNORECASE)
_NAMED = re.compile(r"(?:12(?::00)? )?(?:(?P<noon>noon|midday)|midnight)\b")
_BEFORE_TIME = re.compile(r"(?:\b(?:at|from|until|till|by|before|after|between)|:\d\d ?(?:[-–]|to|and)) ?\Z", re.I)
_AFTER_TIME = re.compile(r" ?(?:UTC|GMT|[A-Z]{1,3}T|h|hrs)\b| ?[-–] ?\d\d?:\d\d")
_OF_A_RATIO = re.compile(r"\b(?:ratio|scale|odds)\b", re.IGNORECASE)


def clock_at(text: str, start: int) -> Value | None:
    if match := _TWELVE_HOUR.match(text, start):
        return _time(start, match.end(), _in_half_day(match) + HALF_DAY * (match["half"].lower() == "p"))
    if match := _NAMED.match(text, start) or _capitalised_name(text, start):
        return _time(start, start + len(match[0]), HALF_DAY if match["noon"] else 0)
    if opening := _opening_time(text, start):
        return opening
    if match := _O_CLOCK.match(text, start):
        return _time(start, match.end(), 60 * int(match["hour"]))
    if (match := _TWENTY_FOUR_HOUR.match(text, start)) and _is_time(match):
        return _time(start, match.end(), 60 * (int(match["hour"]) % 24) + int(match["minute"]))
    return None


def _time(start: int, end: int, minutes: int) -> Value:
    return Value(start, end, CLOCK, (float(minutes),), steps=(1,))


def _in_half_day(match: re.Match[str]) -> int:
    return 60 * (int(match["hour"]) % 12) + int(match["minute"] or 0)


def _capitalised_name(text: str, start: int) -> re.Match[str] | None:
    """With a capital, "Midnight" is mostly a name. "Noon" and "12 Midnight" are still times."""
    written = text_after(text, start)
    return _NAMED.match(written.lower()) if written.startswith(("12", "Noon", "NOON", "Midday")) else None


def _opening_time(text: str, start: int) -> Value | None:
    """The first time of "9-11 a.m." or "9 to 5 pm", which is the last one on the clock before the second."""
    opening = _OPENS_RANGE.match(text, start)
    if not opening or not _TWELVE_HOUR.match(text, opening.end()) or not (closing := clock_at(text, opening.end())):
        return None
    length = (closing.amounts[0] - _in_half_day(opening)) % HALF_DAY or HALF_DAY
    end = max(opening.end("hour"), opening.end("minute"))
    return _time(start, end, round(closing.amounts[0] - length) % (2 * HALF_DAY))


def _is_time(match: re.Match[str]) -> bool:
    """Whether figures such as "16:10" are a time and not a ratio."""
    before, after = text_before(match.string, match.start()), text_after(match.string, match.end())
    if match["minute"] == "0":  # as programs print a span of hours, "9:0-17:0". Alone, it is a score
        return bool(_UNPADDED.search(before[-6:] + match[0] + after[:7]))
    if match["seconds"] or match[0].startswith("0") or match["minute"].startswith("0"):
        return True
    if _OF_A_RATIO.search(before[-20:]) or _OF_A_RATIO.search(after[:15]):
        return False
    return match["minute"] in ("15", "30", "45") or bool(_BEFORE_TIME.search(before) or _AFTER_TIME.match(after))
