"""The words round a value that hedge it or make it a bound."""

import re
from dataclasses import replace

from claimsift.language.nearby import word_before
from claimsift.language.value import CLOCK, CODE, DATE, Bound, Value

SLIGHTLY = r"just|slightly|a (?:little|bit|touch|shade)|barely"

_NOT = r"(?:no|not|never|cannot|can['’]t|(?:does|do|will|wo|should|must)n['’]t) (?:be |to )?"
_DEGREE = rf"(?:(?:{SLIGHTLY}|well|far) )?"
_LESS = (
    r"(?:under|below|(?:shy|short) of"
    r"|(?:less|fewer|lower|lighter|shorter|smaller|thinner|narrower|slower|cheaper|younger|colder) than)"
)
_MORE = (
    r"(?:over|above|beyond|in excess of|exceed(?:s|ed|ing)?|upwards of"
    r"|(?:more|greater|higher|heavier|longer|larger|bigger|taller|thicker|wider|deeper|older|hotter) than)"
)
_ABOUT = r"about|around|approx(?:imately|\.)?|roughly|nearly|almost|circa|(?-i:ca?\.)|close to|an estimated|~|≈"

_Phrases = dict[Bound, str]
_BEFORE_AMOUNT: _Phrases = {
    "up to": r"up[ -]?to(?: an? \w+ of)?|as (?:much|many|high|long) as|(?:a )?max(?:imum|\.)?(?: of)?|within|≤|<=",
    "at most": rf"at most|{_NOT}{_MORE}",
    "at least": rf"at least|{_NOT}{_LESS}|as (?:little|few|low) as|down to|(?:a )?minimum(?: of)?|≥|>=",
    "under": rf"{_DEGREE}{_LESS}|<",
    "over": rf"{_DEGREE}{_MORE}|(?<![-=>\w])>",
    "about": _ABOUT,
}
_BEFORE_TIME: _Phrases = {
    "at most": r"(?:no|not) later than|on or before",
    "at least": r"(?:no|not) earlier than|on or after",
    "under": r"before|earlier than|prior to",
    "over": r"after|later than",
    "about": _ABOUT,
}
_ENDS_PHRASE = r"(?! (?!(?:is|are|can|must|may|will|only)\b)\w)"
_AFTER: _Phrases = {
    "at least": rf"\+(?!\d)| or (?:more|higher|above|over|older|later|greater|longer)\b(?! than| \d)"
    rf"| (?:and (?:above|over|older|later|up)|at least|minimum)\b{_ENDS_PHRASE}",
    "at most": rf" or (?:less|fewer|lower|below|under|younger|earlier)\b(?! than| \d)"
    rf"| (?:and (?:below|under|younger|earlier)|at most)\b{_ENDS_PHRASE}",
    "up to": r" max(?:imum)?\b(?!\.? \w)",
    "about": r" or so\b|-?ish\b",
}
# After these, "over" and "around" are no bounds: "carry over 5 days", "spread over 12 months".
_PHRASAL = re.compile(r"(?:carr(?:y|ies|ied)|roll(?:s|ed)?|spread|split|paid|averaged|measured) over|built around")
_RANGE_OPENER = re.compile(r"\b(?:between|from) \Z", re.IGNORECASE)
_REACH = 40


def _one_of(phrases: _Phrases) -> str:
    return "|".join(f"({pattern})" for pattern in phrases.values())


def _before(phrases: _Phrases) -> re.Pattern[str]:
    filler = r"(?: (?:an?|the|just|only|about|around|approximately|roughly))?"
    return re.compile(rf"(?<![^\W\d])(?:{_one_of(phrases)}){filler} ?\Z", re.IGNORECASE)


_AMOUNT_PATTERN, _TIME_PATTERN = _before(_BEFORE_AMOUNT), _before(_BEFORE_TIME)
_AFTER_PATTERN = re.compile(_one_of(_AFTER), re.IGNORECASE)


def _bound_of(match: re.Match[str], phrases: _Phrases) -> Bound:
    return list(phrases)[(match.lastindex or 1) - 1]


def with_bound(text: str, value: Value, earliest: int) -> Value:
    """The value, widened to take in its bound. Words before `earliest` belong to another value."""
    value = replace(value, figure_start=value.start)
    if value.dimension == CODE:
        return value
    window = max(earliest, value.start - _REACH)
    is_time = value.dimension in (DATE, CLOCK)
    pattern, phrases = (_TIME_PATTERN, _BEFORE_TIME) if is_time else (_AMOUNT_PATTERN, _BEFORE_AMOUNT)
    if (before := pattern.search(text, window, value.start)) and _is_bound(before):
        return replace(value, start=before.start(), bound=_bound_of(before, phrases))
    if value.shape == "range" and (opener := _RANGE_OPENER.search(text, window, value.start)):
        return replace(value, start=opener.start())
    if after := _AFTER_PATTERN.match(text, value.end):
        return replace(value, end=after.end(), bound=_bound_of(after, _AFTER))
    has_plus_before_unit = re.search(r"\d\+ ?[^\W\d]", text[value.start : value.end])  # "10+ years"
    return replace(value, bound="at least") if has_plus_before_unit else value


def _is_bound(before: re.Match[str]) -> bool:
    previous = word_before(before.string, before.start())
    if _PHRASAL.match(f"{previous} {before[0]}".lower()):
        return False
    is_end_of_name = before[0].startswith("Max ") and previous[:1].isupper()  # "Nova Max 256 GB"
    is_article_of_noun = before[0].lower().endswith(" the ") and before.re is _AMOUNT_PATTERN  # "under the 2 seats"
    return not is_end_of_name and not is_article_of_noun
