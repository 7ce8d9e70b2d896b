"""Bounds such as "fewer than 780", which an NLI model compares badly, checked by arithmetic."""

import math
import re

from claimsift.checker.prose.parts import NEGATION
from claimsift.language.words import terms

_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_AMOUNT = re.compile(
    r"(?:\b(?:(?P<above>(?:more|greater|higher|longer|larger|older) than|over|above|exceed\w*|at least)"
    r"|(?P<below>(?:less|fewer|lower|shorter|smaller|younger) than|under|below|at most)) (?:[a-z]{0,2} ?[$€£] ?)?)?"
    r"(?<![\w.])(?P<number>\d{1,3}(?: ?, ?\d{3})+(?!\d)|\d{1,15}(?:\.\d+)?)(?!\d|st|nd|rd|th)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)}))?"
)
_FARTHEST = math.log(2)  # a number with no word in common is taken for the same quantity only if it is this near


def bounds_kept(claim: str, text: str) -> list[bool]:
    """For each bound in the claim, whether the text's number for it lies within. Bounds with none are left out."""
    if NEGATION.search(claim := claim.lower()):
        return []
    stated = list(_AMOUNT.finditer(claim))
    plain = {_value(amount) for amount in stated if not _direction(amount)}
    found = [amount for amount in _AMOUNT.finditer(text.lower()) if _value(amount) not in plain | {0}]
    outcomes = []
    for bound in stated:
        direction, limit = _direction(bound), _value(bound)
        if not (direction and limit and found):
            continue
        nearest = min(found, key=lambda amount: _distance(bound, amount))
        if _distance(bound, nearest) > _FARTHEST:
            continue
        margin = direction * (_value(nearest) - limit)
        is_inclusive = bound[0].startswith("at ") or _direction(nearest) == direction
        is_kept = margin > 0 or (margin == 0 and is_inclusive)
        if _direction(nearest) in (0, direction if is_kept else -direction):  # "over 5" does not settle "over 6"
            outcomes.append(is_kept)
    return outcomes


def _direction(amount: re.Match[str]) -> int:
    return 1 if amount["above"] else -1 if amount["below"] else 0


def _value(amount: re.Match[str]) -> float:
    return float(re.sub("[ ,]", "", amount["number"])) * _SCALES.get(amount["scale"], 1)


def _distance(bound: re.Match[str], amount: re.Match[str]) -> float:
    """How unlike two amounts are: by their ratio, and by the words that say what they count."""
    ratio = abs(math.log(_value(amount) / _value(bound)))
    counted = _following(amount)
    if counted & _following(bound):
        return ratio / 4
    counts_something_else = counted and _following(bound) and counted.isdisjoint(terms(bound.string))
    return ratio * 20 if counts_something_else else ratio


def _following(amount: re.Match[str]) -> set[str]:
    phrase = re.split(r"[,.;(\d]", amount.string[amount.end() : amount.end() + 40])[0]
    return set(terms(phrase.replace("%", " percent "))[:2])
