"""Numbers in words: "two hundred and fifty", "three quarters", "twin"."""

import re

from claimsift.language.nearby import word_after
from claimsift.language.numbers import MAGNITUDES, Number, fraction_step
from claimsift.language.words import FUNCTION_WORDS

_ONES = "zero one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_AMOUNTS = {word: n for n, word in enumerate(_ONES + _TEENS)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_MULTIPLES = {"single": 1, "dual": 2, "double": 2, "twin": 2, "twice": 2, "triple": 3, "quad": 4, "quadruple": 4}
_MULTIPLES |= {"penta": 5, "hexa": 6, "octa": 8, "deca": 10}

_ONE = "|".join(_ONES[1:])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_ONE}))?|{'|'.join(_TEENS + _ONES)})\b"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a)[ -]hundred\b(?:(?:[ -]|\ and\ ){_BELOW_100})?|{_BELOW_100})"
_LARGE = "(?:thousand|million|billion|trillion)"
# A magnitude at the end is left out, to be read as it is after digits.
_WHOLE = re.compile(
    rf"""(?:{_BELOW_1000}|a(?=\ (?:{"|".join(MAGNITUDES)})\b))
    (?:(?:\ {_LARGE}\ (?:and\ )?{_BELOW_1000}){{1,3}}(?:\ {_LARGE}\b)?)?
    (?:\ point(?P<decimals>(?:\ (?:{"|".join(_ONES)})\b){{1,4}}))?""",
    re.IGNORECASE | re.VERBOSE,
)
_SHARE = re.compile(
    rf"(?:(?P<above>{_ONE}|an?)[ -]|(?=half|quarter))(?P<below>{'|'.join(_DENOMINATORS)})s?\b", re.IGNORECASE
)
_AND_A_SHARE = re.compile(r"[ -]and[ -](?=(?:a|one|three)[ -](?:half|quarter|third))", re.IGNORECASE)
_MULTIPLE = re.compile(rf"(?:{'|'.join(_MULTIPLES)})\b", re.IGNORECASE)


def words_at(text: str, position: int) -> Number | None:
    """The number in words that starts here."""
    if share := _share_at(text, position):
        return share
    if not (match := _WHOLE.match(text, position)):
        return None
    decimals = "".join(str(_AMOUNTS[word]) for word in (match["decimals"] or "").casefold().split() if word in _AMOUNTS)
    whole = _add_up(match[0].casefold().partition(" point")[0])
    return Number(whole + float(f"0.{decimals}"), 10.0 ** -len(decimals), match.end(), "words")


def added_share_at(text: str, position: int) -> Number | None:
    """The half of " and a half"."""
    joint = _AND_A_SHARE.match(text, position)
    return _share_at(text, joint.end()) if joint else None


def multiple_at(text: str, position: int) -> Number | None:
    """A word such as "twin" that counts the noun after it."""
    match = _MULTIPLE.match(text, position)
    if not match or not (amount := _MULTIPLES.get(match[0].lower())):
        return None
    following = word_after(text, match.end())
    has_noun = text.startswith("-", match.end()) or (following and following not in FUNCTION_WORDS)
    return Number(amount, 1, match.end(), "words") if has_noun or amount > 1 else None  # "a single" may be a noun


def _share_at(text: str, position: int) -> Number | None:
    match = _SHARE.match(text, position)
    if not match or not (below := _DENOMINATORS.get(match["below"].lower())):
        return None
    above = _AMOUNTS.get((match["above"] or "").lower(), 1)
    return Number(above / below, fraction_step(below), match.end(), "share") if above < below else None


def _add_up(words: str) -> float:
    total = group = 0.0
    for word in re.split("[ -]", words):
        if word == "hundred":
            group *= 100
        elif word in MAGNITUDES:
            total, group = total + group * MAGNITUDES[word], 0
        else:
            group += 1 if word == "a" else _AMOUNTS.get(word, 0)
    return total + group
