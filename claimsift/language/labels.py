"""Units that stand in a label, so that its value is a bare number."""

import re
from functools import lru_cache

from claimsift.language.numbers import magnitude
from claimsift.language.units import Unit, find_unit, is_money

_BRACKETED = re.compile(r"\s*[(\[]\s*(?:in )?([^()\[\]]{1,20}?)\s*[)\]]\W*$")
_LAST_WORD = re.compile(r"(?:_|,? (?:in )?)([^\s_]{1,12})$|(?<=[a-z])([A-Z][a-z]{1,11}|[A-Z]{1,4}[a-z]?)$")
# As a label's last word these are seldom units: "Rubber feet", "Sound bar", "Flow min".
_EVERYDAY = frozenset("in feet foot bar yard second fold times min x p cent bit day degree pixel hp a".split())


@lru_cache(maxsize=10_000)
def split_label(label: str) -> tuple[str, Unit | None]:
    """A label's name and unit: "Weight (kg)", "Width cm", "weight_g", "chargeMinutes", "Revenue (€ millions)"."""
    for pattern in (_LAST_WORD, _BRACKETED):
        if not (match := pattern.search(label, max(0, len(label) - 40))):
            continue
        name, spelling = label[: match.start()], match[match.lastindex or 1]
        if pattern is _LAST_WORD and _is_a_word(spelling, name, is_key="_" in label):
            continue
        if unit := _unit(spelling):
            return f"{name} {spelling.partition('/')[2]}".strip(), unit
    return label, None


def _is_a_word(spelling: str, name: str, is_key: bool) -> bool:
    is_letter = len(spelling) == 1 and spelling not in "gVW%"
    return name.lower().endswith("per") or (not is_key and (is_letter or spelling.lower() in _EVERYDAY))


def label_unit(label: str) -> Unit | None:
    return split_label(label)[1]


def _unit(spelling: str) -> Unit | None:
    forms = (
        spelling.lower() if spelling.istitle() and len(spelling) > 1 else spelling,
        spelling,
        spelling.upper(),
        "°" + spelling,
        spelling.split("/")[0],
    )  # "l/cycle" is litres
    unit = next(filter(None, map(find_unit, forms)), None)
    return unit if unit and unit.dimension != "factor" else _scaled_money(spelling)


def _scaled_money(spelling: str) -> Unit | None:
    words = re.findall(r"[$€£₹¥]|[A-Za-z]+", spelling)
    scale = next(filter(None, map(magnitude, words)), None)
    currency = next((unit for word in words if (unit := find_unit(word)) and is_money(unit.dimension)), None)
    return Unit(currency.dimension, scale, spelling=spelling) if currency and scale else None
