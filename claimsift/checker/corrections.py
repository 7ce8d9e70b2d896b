"""What a refuting line says in place of the wrong detail."""

import re

from claimsift.checker.evidence import claimed_values
from claimsift.documents import Passage
from claimsift.indexing.passages import values_in
from claimsift.language.arithmetic import compare
from claimsift.language.label_units import label_unit
from claimsift.language.values import Value
from claimsift.language.words import terms
from claimsift.records import Detail

_NEAR = 40  # characters on each side of a value
_LONGEST_VALUE = 3  # words
_BREAK = re.compile(r"[;,] | and |\d+")
_YES_OR_NO = re.compile(r"(?:yes|no|none|true|false)\b", re.IGNORECASE)


def correction_from(line: Passage, detail: Detail) -> tuple[str, str] | None:
    """The wrong words and the right ones. None if the line has no one value to put in their place."""
    stated = values_in(line)
    for value in claimed_values(detail):
        right = _meant([other for other in stated if compare(value, other)], value, line, detail)
        if right and compare(value, right) == "differs":
            unit = label_unit(line.label)
            has_no_unit = unit and right.unit == unit and not re.search(r"[^\d\s.,x×–-]", right.text)
            return value.text, unit.written_with(right.text) if unit and has_no_unit else right.text
    version = line.label and re.search(rf"{re.escape(line.label)} [\d.]+$", detail.words, re.IGNORECASE)
    if version and re.fullmatch(r"[\d.]+", line.text):
        return version[0], f"{line.label} {line.text}"
    is_one_value = line.label and len(line.text.split()) <= _LONGEST_VALUE and not re.search(r"[,;/\n]", line.text)
    is_one_term = len(detail.words.split()) <= _LONGEST_VALUE and not claimed_values(detail)
    if is_one_value and is_one_term and not _YES_OR_NO.match(line.text):
        return detail.words, line.text.lower() if detail.words.islower() and line.text[1:].islower() else line.text
    return None


def _meant(rivals: list[Value], claimed: Value, line: Passage, detail: Detail) -> Value | None:
    """Of a line's values, the one with the claim's unit and the most of the claim's words around it."""
    rivals = [value for value in rivals if value.unit == claimed.unit] or rivals
    said = set(terms(_around(detail.sentence or detail.words, claimed)))
    shared = [len(said.intersection(terms(_around(line.text, value)))) for value in rivals]
    best = [value for value, count in zip(rivals, shared, strict=True) if count == max(shared)]
    return best[0] if best and all(compare(other, best[0]) != "differs" for other in best) else None


def _around(text: str, value: Value) -> str:
    before, after = text[max(0, value.start - _NEAR) : value.start], text[value.end : value.end + _NEAR]
    return f"{_BREAK.split(before)[-1]} {_BREAK.split(after)[0]}"
