"""A passage taken apart for comparison: what it is about, which values it gives, and what it denies."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from claimsift.documents import Passage
from claimsift.language.codes import Code
from claimsift.language.values import CODE, COUNT, Value, find_values, label_unit
from claimsift.language.words import content_words, findable_terms, term, terms

Words = tuple[str, ...]

_NO = re.compile(
    r"(?:no|none|false|nope|without|unsupported|unavailable|not (?:\w+ )?(?:supported|available|included|offered|allowed|provided)"
    r"|no (?:\S+ ){0,3}support|[✗✘✕❌])\W*(?:\(.*\))?",
    re.IGNORECASE,
)
_YES = re.compile(r"(?:yes|true|supported|included|available|standard|[✓✔✅])(?!\w)", re.IGNORECASE)
_UNKNOWN = re.compile(r"(?:n/?a|null|unknown|unspecified|tb[acd]|not specified)?\W*", re.IGNORECASE)
_DENIAL = re.compile(
    r"\b(?:no|not|without|lacks?|never|excludes?|excluding)\b(?! more| less|\.)([^,;.()\n]*)|\bnon[- ]?(\w+)", re.I
)
_SEPARATOR = re.compile(r"[,;\n•|]\s|[\n•]| [-–—+&] | (?:and|or|but|while) ")
_NEAR = 4  # words


@dataclass(frozen=True)
class Reading:
    """One value in a passage, with the words that say what it measures."""

    value: Value
    near: Words  # beside it
    line: Words  # on its line, less those that belong to another value of its dimension


@dataclass(frozen=True)
class Entry:
    label: Words  # with the column; the heading if there is no label
    heading: Words
    outer: Words  # the headings further out
    words: Words  # of the text
    terms: frozenset[str]  # of the text
    denied: frozenset[str]  # the terms after "no" or "non-"
    readings: tuple[Reading, ...]
    says_no: bool
    says_yes: bool
    is_row: bool
    has_label: bool


def entry_of(passage: Passage) -> Entry:
    column = "" if passage.subject and set(terms(passage.column)) <= set(terms(passage.subject)) else passage.column
    return _entry(passage.text, passage.label, passage.headings, column, passage.tabular or bool(passage.label))


@lru_cache(maxsize=20_000)
def _entry(text: str, label: str, headings: tuple[str, ...], column: str, is_row: bool) -> Entry:
    unit = label_unit(label) or label_unit(column) or (label_unit(headings[-1]) if headings else None)
    name = re.sub(r"[(\[][^()\[\]]*[)\]]\W*$|_[^_ ]{1,4}$", "", label) if label_unit(label) else label
    text = "" if is_row and _UNKNOWN.fullmatch(text) else text
    says_no = is_row and bool(_NO.fullmatch(text))
    values = [] if says_no else [_labelled(value, name, text) for value in find_values(text, unit)]
    readings = [_reading(text, values, position, is_row) for position in range(len(values))]
    heading = tuple(content_words(" ".join(headings[-1:])))
    if is_row and not says_no and text:
        counts = [value for value in find_values(name) if value.dimension == COUNT and value.text.isalpha()]
        readings += [Reading(count, (), ()) for count in counts]  # "Dual: 48 MP + 2 MP", "Dual SIM: Yes"
    return Entry(
        label=tuple(content_words(f"{name} {column}")),
        heading=heading,
        outer=tuple(content_words(" ".join(headings[-3:-1]))),
        words=tuple(content_words(text)),
        terms=findable_terms(text),
        denied=frozenset().union(*(findable_terms(m[1] or m[2] or "") for m in _DENIAL.finditer(text))),
        readings=tuple(readings),
        says_no=says_no,
        says_yes=is_row and bool(_YES.match(text)),
        is_row=is_row,
        has_label=bool(label),
    )


def _labelled(value: Value, label: str, text: str) -> Value:
    """A version that opens a row takes the label for its name: "Bluetooth: 5.3"."""
    opens = _YES.sub("", text[: value.start]).strip(" ,") == ""
    if value.dimension == CODE and value.code and opens and not value.code.names:
        return replace(value, code=replace(value.code, names=tuple(terms(label))))
    if value.dimension == COUNT and opens and label and re.fullmatch(r"\d+(\.\d+)?", value.text):
        return replace(value, code=Code(tuple(terms(label)), "", value.text))
    return value


def _reading(text: str, values: list[Value], position: int, is_row: bool) -> Reading:
    value = values[position]
    start = text.rfind("\n", 0, value.start) + 1
    end = end if (end := text.find("\n", value.end)) >= 0 else len(text)
    others = [n for n in range(max(0, position - 12), min(len(values), position + 12)) if n != position]
    others = [n for n in others if values[n].dimension == value.dimension and start <= values[n].start < end]
    near = _near(text, values, position)
    taken = {term(word) for n in others for word in _near(text, values, n)} - set(map(term, near))
    line = content_words(f"{text[start : value.start]} {text[value.end : end]}")
    return Reading(value, near, tuple(word for word in line if term(word) not in taken))


def _near(text: str, values: list[Value], position: int) -> Words:
    """The words after a value, and those before it unless they follow another value. Codes count as words."""
    value = values[position]
    earlier = next((v for v in reversed(values[max(0, position - 6) : position]) if v.dimension != CODE), None)
    later = next((v for v in values[position + 1 : position + 6] if v.dimension != CODE), None)
    before = _SEPARATOR.split(text[earlier.end if earlier else max(0, value.start - 80) : value.start])
    after = _SEPARATOR.split(text[value.end : later.start if later else value.end + 80])[0]
    own_before = (
        content_words(before[-1])[-_NEAR:]
        if not earlier or len(before) > 1 or "(" in before[-1] and before[-1].rstrip()[-1] != "("
        else []
    )
    if (
        later
        and later.dimension == value.dimension
        and re.fullmatch(r"\s*[(/,]?\s*(?:or|and|to|-)?\s*", text[value.end : later.start])
        and text[value.end : later.start].strip()
    ):
        return (*own_before, *_near(text, values, values.index(later, position)))[: 2 * _NEAR]  # "4 GB or 8 GB of RAM"
    return (*own_before, *content_words(after)[:_NEAR])
