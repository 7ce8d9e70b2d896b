"""A number with the precision to which it is stated, and the words that multiply it."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from claimsift.language.nearby import is_before_plural, text_after

MAGNITUDES = {
    "dozen": 12.0,
    "hundred": 1e2,
    "thousand": 1e3,
    "lakh": 1e5,
    "million": 1e6,
    "crore": 1e7,
    "billion": 1e9,
    "trillion": 1e12,
}
MAGNITUDE_NAMES = {factor: word for word, factor in MAGNITUDES.items()}
_ABBREVIATIONS = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12, "tn": 1e12}

_WORD = re.compile(rf"[ -]?({'|'.join(MAGNITUDES)}|lakhs|crores)\b", re.IGNORECASE)
_ABBREVIATION = re.compile(rf"( ?)({'|'.join(_ABBREVIATIONS)})\b", re.IGNORECASE)
_CURRENCY_AFTER = re.compile(r" ?(?:[€$£]|(?:dollars|euros|USD|EUR|GBP)\b)")


@dataclass(frozen=True)
class Number:
    amount: float
    step: float  # the last place that is stated: 0.1 for "6.5"
    end: int
    form: Literal["digits", "words", "fraction", "share"] = "digits"  # a share is a fraction in words
    magnitude: float = 1

    @property
    def round_step(self) -> float:
        """The step if trailing zeros are rounding: 1000 for "5000"."""
        step = self.step
        while step >= 1 and self.amount and self.amount % (step * 10) == 0:
            step *= 10
        return step

    def times(self, factor: float) -> "Number":
        return replace(self, amount=self.amount * factor, step=self.step * factor, magnitude=self.magnitude * factor)


def fraction_step(denominator: float) -> float:
    """The precision of a fraction. It is finer than its denominator, so that "half" does not match 0.3."""
    return 1 / (4 * denominator)


def magnitude(word: str) -> float | None:
    """A million for "millions" or "m"."""
    return MAGNITUDES.get(word.lower().removesuffix("s")) or _ABBREVIATIONS.get(word.lower())


def with_magnitude(text: str, number: Number, is_money: bool) -> Number:
    """The number with the magnitude that follows it, as in "2 hundred thousand", "65K colours" or "$5m"."""
    for _ in range(2):
        if word := _WORD.match(text, number.end):
            number = replace(number.times(magnitude(word[1]) or 1), end=word.end())
    short = _ABBREVIATION.match(text, number.end) if number.magnitude == 1 and number.form == "digits" else None
    if short and (is_money or _abbreviates_magnitude(short, number)):
        return replace(number.times(_ABBREVIATIONS[short[2].lower()]), end=short.end())
    return number


def _abbreviates_magnitude(short: re.Match[str], number: Number) -> bool:
    """True if the letters multiply the number. Otherwise "m" is metres, "K" kelvins and "B" part of a name."""
    text, is_spaced, letters = short.string, bool(short[1]), short[2]
    if letters in ("bn", "mn", "mln", "tn") or _CURRENCY_AFTER.match(text, short.end()):
        return True
    if is_spaced or letters not in ("k", "K", "M", "B"):
        return False
    if letters in "kK" and number.amount < 10 and number.step == 1:  # "4K" and "5k" are mostly names
        return False
    describes_noun = bool(re.match(r"-[a-z]{3}|\+", text_after(text, short.end())))  # "7B-parameter"
    return letters == "k" or describes_noun or is_before_plural(text, short.end())
