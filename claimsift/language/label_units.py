"""Units that stand in a label, so that its value is a bare number."""

import re
from functools import lru_cache

from claimsift.language.number_words import words_at
from claimsift.language.numbers import MAGNITUDE_NAMES, magnitude
from claimsift.language.units import COUNT, CURRENCY_SIGNS, Unit, find_unit, is_money

_BRACKETED = re.compile(r"\s?[(\[] ?(?:in )?([^()\[\]]{1,30}?) ?[)\]]", re.IGNORECASE)
_LAST_WORD = re.compile(r"(?:_|,? (?:in )?)([^\s_]{1,12})$|(?<=[a-z])([A-Z][a-z]{1,11}|[A-Z]{1,4}[a-z]?)$")
_IN_MAGNITUDE = re.compile(r",? ((?:\S{1,7} )?in (?:thousands|millions|billions)(?: of \w+)?)$", re.IGNORECASE)
_THOUSANDS = re.compile(r"['’]?\b000s?\b")  # "£'000"
# As a label's last word these are seldom units: "Rubber feet", "Sound bar", "Flow min".
_EVERYDAY = frozenset("in feet foot bar yard second min cent bit degree pixel hp a cup cd knot mo".split())
_CALENDAR = ("day", "week", "month", "year", "decade", "century")  # "Release year" holds no length of time
_REACH = 120


@lru_cache(maxsize=10_000)
def name_and_unit(label: str) -> tuple[str, Unit | None]:
    """A label's name and unit: "Weight (kg)", "Width cm", "weight_g", "chargeMinutes", "Revenue (€ millions)"."""
    start = max(0, len(label) - _REACH)
    matches = [_IN_MAGNITUDE.search(label, start), *reversed(list(_BRACKETED.finditer(label, start)))]
    last_word = _LAST_WORD.search(label, start)
    if last_word and not _is_a_word(last_word):
        matches.insert(1, last_word)
    for match in filter(None, matches):
        spelling = match[match.lastindex or 1]
        if unit := _unit(spelling, stands_apart=match is not last_word):
            name = label[: match.start()] + label[match.end() :]
            return f"{name} {spelling.partition('/')[2]}".strip(), unit
    return label, None


def label_unit(label: str) -> Unit | None:
    return name_and_unit(label)[1]


def _is_a_word(last_word: re.Match[str]) -> bool:
    """Whether a label's last word belongs to its name, though it could spell a unit."""
    label, spelling = last_word.string, last_word[last_word.lastindex or 1]
    previous = re.split(r"[\s_]", label[: last_word.start()])[-1]
    has_own_number = previous[-1:].isdecimal() or words_at(previous, 0)  # "7.5 mg", "Two Years"
    if previous.lower().endswith("per") or spelling.lower() in _CALENDAR:
        return True
    if "_" in label:  # a key such as "current_a"
        return False
    is_letter = len(spelling) == 1 and spelling not in "gVW%" + CURRENCY_SIGNS
    return bool(has_own_number) or is_letter or spelling.lower() in _EVERYDAY


def _unit(spelling: str, stands_apart: bool) -> Unit | None:
    if spelling.lower() in ("min.", "p", "d", "x"):  # a minimum, or the letter of a dimension
        return None
    forms = (
        spelling.lower() if spelling.istitle() and len(spelling) > 2 else spelling,
        spelling,
        spelling.upper(),  # keys are often in lower case
        spelling.split("/")[0],  # "l/cycle" is litres
        "%" if spelling.startswith("% ") else "",
    )
    unit = next(filter(None, map(find_unit, forms)), None)
    return unit if unit and unit.dimension != COUNT else _scaled_unit(spelling, stands_apart)


def _scaled_unit(spelling: str, stands_apart: bool) -> Unit | None:
    """A currency with a magnitude, as in "€m" or "millions of dollars", or a magnitude alone."""
    words = re.findall(rf"(?:US|[CA])?[{CURRENCY_SIGNS}]|[A-Za-z]+", _THOUSANDS.sub(" thousand", spelling))
    scale = next(filter(None, map(magnitude, words)), None)
    if scale is None:
        return None
    currency = next((unit for word in words if (unit := find_unit(word)) and is_money(unit.dimension)), None)
    if currency:
        return Unit(currency.dimension, scale, spelling=f"{MAGNITUDE_NAMES[scale]} {currency.dimension}")
    is_alone = [word.lower().removesuffix("s") for word in words if word.lower() != "in"] == [MAGNITUDE_NAMES[scale]]
    return Unit(COUNT, scale, spelling=MAGNITUDE_NAMES[scale]) if is_alone and stands_apart else None
