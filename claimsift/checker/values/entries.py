"""A passage taken apart for comparison: what it is about, which values it gives, and what it denies."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from claimsift.documents import Passage
from claimsift.language.codes import Code
from claimsift.language.labels import label_unit, split_label
from claimsift.language.values import CODE, COUNT, Value, find_values
from claimsift.language.words import content_words, findable_terms, term, terms

Words = tuple[str, ...]

_NO = re.compile(
    r"(?:no|n|none|false|without|unsupported|unavailable|no (?:\S+ ){0,3}support|[✗✘✕❌]"
    r"|not (?:\w+ )?(?:supported|available|included|offered|allowed|provided|required))\W*(?:\(.*\))?",
    re.IGNORECASE,
)
_YES = re.compile(r"(?:yes|y$|true|supported|included|available|standard|[✓✔✅])(?!\w)", re.IGNORECASE)
_UNKNOWN = re.compile(r"(?:n/?a|null|unknown|unspecified|tb[acd]|not specified)?[-–—?. ]*", re.IGNORECASE)
_DENIAL = re.compile(
    r"(?:n['’]t|\b(?:no|not|cannot|without|lacks?|never|excludes?|excluding))\b(?! more| less|\.)([^,;.()\n]*)"
    r"|\bnon[- ]?(\w+)",
    re.I,
)
_ABSENCE = re.compile(r"\b(?:no|lacks) (?:built-in |onboard |an? )?((?:[\w-]+ )?[\w-]+)(?=[,.;)\n]|$)", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\b(?:if|when|unless|where|except|on the|models?)\b", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;.•|]\s|[\n•]| [-–—+&] | (?:and|or|but|while) ")
_LIST_GAP = re.compile(r"\s*(?:,|,? ?(?P<shares_noun>\bor\b|\band\b|/|\())\s*")
_NEAR = 4  # words
_REACH = 12  # how many values to either side of one can bear on it


@dataclass(frozen=True)
class Reading:
    """One value in a passage, with the words that say what it measures."""

    value: Value
    near: Words  # beside it
    is_denied: bool  # "not 5 V tolerant"
    line: Words  # on its line, less those that belong to another value of its dimension


@dataclass(frozen=True)
class Entry:
    label: Words  # with the column
    heading: Words
    outer: Words  # the headings further out
    lead: Words  # the words that open the text, which stand in for a missing label
    words: Words  # of the text
    terms: frozenset[str]  # of the text
    absent: tuple[Words, ...]  # the things that it says outright are not there: "no throttle"
    denied: frozenset[str]  # the terms after "no" or "non-"
    readings: tuple[Reading, ...]
    says_no: bool
    says_yes: bool
    is_row: bool
    has_label: bool


def entry_of(passage: Passage) -> Entry:
    column = passage.column
    if column and passage.subject and set(terms(column)) <= set(terms(passage.subject)):
        column = ""
    return _entry(passage.text, passage.label, passage.headings, column, passage.tabular or bool(passage.label))


@lru_cache(maxsize=10_000)
def _entry(text: str, label: str, headings: tuple[str, ...], column: str, is_row: bool) -> Entry:
    is_row = is_row and not (len(text.split()) > 12 and re.search(r"[a-z)][.!]$", text) and "\n" not in text)
    name, unit = split_label(label)
    unit = unit or label_unit(column) or (label_unit(headings[-1]) if headings else None)
    name = re.sub(r"\([^()]*\)", "", name).strip() or name if len(name) > 25 else name  # symbols and test conditions
    text = "" if is_row and _UNKNOWN.fullmatch(text) else text
    denies_label = bool(label) and text.lower().startswith("no ") and set(terms(text)) <= set(terms(label))
    says_no = is_row and (denies_label or bool(_NO.fullmatch(text)))
    says_yes = is_row and bool(_YES.match(text)) and "." not in text[:10]
    if (free := re.fullmatch(r"(?i)(.+)[- ]free", name)) and (says_no or says_yes):  # "Lead-free: Yes"
        name, says_no, says_yes = free[1], says_yes, says_no
    text = text.replace(",", ".") if unit and re.fullmatch(r"\d+,\d\d?", text) else text
    owner = headings[-1] if headings and name.lower() == "version" else name
    values = [] if says_no else [_labelled(value, owner, text) for value in find_values(text, unit)]
    readings = [_reading(text, values, position) for position in range(len(values))]
    heading = tuple(content_words(" ".join(headings[-1:])))
    if is_row and text and not says_no:  # "Dual: 48 MP + 2 MP", "3.5 mm jack: Yes"
        in_label = [v for v in find_values(name) if v.dimension != CODE and (says_yes or v.text.isalpha())]
        readings += [Reading(value, () if len(name.split()) > 1 else heading, False, ()) for value in in_label]
    opening = _SEPARATOR.split(text[: values[0].start if values else 60])[0]
    return Entry(
        label=tuple(content_words(f"{name} {column}")),
        heading=heading,
        outer=tuple(content_words(" ".join(headings[-3:-1]))),
        lead=tuple(content_words(opening)[:3]) if is_row and (values or "," in text[:60]) else (),
        words=tuple(content_words(text)),
        terms=findable_terms(text),
        absent=() if _CONDITIONAL.search(text) else tuple(tuple(content_words(m[1])) for m in _ABSENCE.finditer(text)),
        denied=frozenset().union(*(findable_terms(match[1] or match[2] or "") for match in _DENIAL.finditer(text))),
        readings=tuple(readings),
        says_no=says_no,
        says_yes=says_yes,
        is_row=is_row,
        has_label=bool(label),
    )


def _labelled(value: Value, label: str, text: str) -> Value:
    """A version that opens a row takes the label for its name: "Bluetooth: 5.3"."""
    if value.start > 12 or _YES.sub("", text[: value.start]).strip(" ,"):
        return value
    if value.code and not value.code.names:
        return replace(value, code=replace(value.code, names=tuple(terms(label))))
    if value.dimension == COUNT and label and re.fullmatch(r"\d+(\.\d+)?", value.text):
        return replace(value, code=Code(tuple(terms(label)), "", value.text))
    return value


def _reading(text: str, values: list[Value], position: int) -> Reading:
    value = values[position]
    start = text.rfind("\n", 0, value.start) + 1
    end = end if (end := text.find("\n", value.end)) >= 0 else len(text)
    around = range(max(0, position - _REACH), min(len(values), position + _REACH))
    rivals = [n for n in around if n != position and values[n].dimension == value.dimension]
    near = _near(text, values, position)
    taken = {term(w) for n in rivals if start <= values[n].start < end for w in _near(text, values, n)}
    line = content_words(f"{text[max(start, value.start - 300) : value.start]} {text[value.end : end][:300]}")
    is_denied = text[max(0, value.start - 4) : value.start].lower() == "not "
    return Reading(value, near, is_denied, tuple(word for word in line if term(word) not in taken))


def _near(text: str, values: list[Value], position: int) -> Words:
    """The words before and after a value. In a list such as "video at 24, 30 or 60 fps" all members share them."""
    first = last = position
    while first > max(0, position - _REACH) and _listed(text, values[first - 1], values[first]):
        first -= 1
    while last < min(len(values) - 1, position + _REACH) and _listed(text, values[last], values[last + 1]):
        last += 1
    joints = [_listed(text, *values[n : n + 2]) for n in range(position, last)]
    last = last if any(joint and joint["shares_noun"] for joint in joints) else position
    earlier = next((v for v in reversed(values[max(0, first - 6) : first]) if v.dimension != CODE), None)
    later = next((v for v in values[last + 1 : last + 6] if v.dimension != CODE), None)
    start, end = values[first].start, values[last].end
    before = _SEPARATOR.split(text[max(earlier.end if earlier else 0, start - 80) : start])
    after = _SEPARATOR.split(text[end : min(later.start if later else len(text), end + 80)])[0]
    is_own = not earlier or len(before) > 1 or earlier.dimension != values[first].dimension
    return (*(content_words(before[-1])[-_NEAR:] if is_own else []), *content_words(after)[:_NEAR])


def _listed(text: str, first: Value, second: Value) -> re.Match[str] | None:
    is_alike = first.dimension == second.dimension != CODE and first.end <= second.start
    return _LIST_GAP.fullmatch(text, first.end, second.start) if is_alike else None
