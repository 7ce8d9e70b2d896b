"""Numbers in digits and in words, with the precision to which they are stated."""

import re
from dataclasses import dataclass

_SMALL = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen".split()
    )
} | {word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)}
_MULTIPLES = {"single": 1, "dual": 2, "double": 2, "twin": 2, "twice": 2, "triple": 3, "quad": 4, "quadruple": 4}
_MULTIPLES |= {"penta": 5, "hexa": 6, "octa": 8, "deca": 10}
_MAGNITUDES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
_MAGNITUDES |= {"billion": 1e9, "trillion": 1e12}
MAGNITUDE_NAMES = {factor: word for word, factor in _MAGNITUDES.items()}
_SHORT_MAGNITUDES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9}
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5}
_GLYPHS = {"½": 0.5, "¼": 0.25, "¾": 0.75}

_SMALL_WORD = "|".join(sorted(_SMALL, key=len, reverse=True))
_MAGNITUDE_WORD = "|".join(_MAGNITUDES)
_DIGITS = r"\d{1,3}(?:[,\u202f\u2009]\d{3}){1,5}(?!\d)(?:\.\d{1,9})?"
_DIGITS += r"|\d{1,15}(?:\.\d{1,9}|,\d{1,2}(?=[ ]?[a-zA-Z°%€]))?|\.\d{1,9}"
NUMBER = re.compile(
    rf"""(?P<sign>[-−–+](?=\d))?
    (?:(?P<above>[1357])/(?P<below>2|4|8|16)(?![\d./])(?=["”″]|[ -]inch|\ in\b)
      |(?P<digits>{_DIGITS})(?!\.?\d)(?P<glyph>[½¼¾])?(?:[ -](?P<magnitude>{_MAGNITUDE_WORD})\b)?
      |(?P<share>(?:(?:one|two|three|a)[ -](?:third|quarter|fifth)s?|(?:one[ -]|a\ )?half(?:\ an?)?|quarter(?=-)))\b
      |(?P<words>(?:a(?=\ (?:{_MAGNITUDE_WORD}))|{_SMALL_WORD})
          (?:(?:[ -]|(?<=hundred)\ and\ )(?:{_SMALL_WORD}|{_MAGNITUDE_WORD})\b(?!-[a-z]{{4}})){{0,7}})\b
          (?P<half>\ and\ a\ half)?
      |(?!single(?:\ (?:in|on|of|by|was|is)\b|[.,;]))  # a song, not a count
       (?P<multiple>{"|".join(_MULTIPLES)})(?:\b|(?=core)))""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORT_MAGNITUDE = re.compile(r"(?:[kKMB]|mn|bn|m)\b")


@dataclass(frozen=True)
class Number:
    amount: float
    step: float  # the last place that is stated: 0.1 for "6.5"
    round_step: float  # the same if trailing zeros are rounding: 1000 for "5000"
    end: int
    magnitude: float = 1


def read_number(match: re.Match[str], is_money: bool = False) -> Number:
    """The number that NUMBER matched, with a short magnitude after it, as in "65K colours" or "$5m"."""
    end, factor = match.end(), 1.0
    if match["digits"]:
        digits = re.sub(r"[,\u202f\u2009](?=\d{3})", "", match["digits"]).replace(",", ".")
        factor = _MAGNITUDES.get((match["magnitude"] or "").lower(), 1)
        if short := _SHORT_MAGNITUDE.match(match.string, end):
            counts_things = short[0] != "m" and re.match(
                " [a-z]+s\\b|-[a-z]{3}", match.string[short.end() : short.end() + 30]
            )
            if is_money or (counts_things and (short[0] != "K" or float(digits) > 8)):
                factor, end = _SHORT_MAGNITUDES[short[0].lower()], short.end()
        amount = (float(digits) + _GLYPHS.get(match["glyph"], 0)) * factor
        step = 10.0 ** -len(digits.partition(".")[2]) * factor
    elif match["above"]:
        amount, step = int(match["above"]) / int(match["below"]), 0.01
    elif match["share"]:
        words = re.split("[ -]", match["share"].lower())
        below = next(_FRACTIONS[word.rstrip("s")] for word in words if word.rstrip("s") in _FRACTIONS)
        amount, step = _SMALL.get(words[0], 1) / below, 0.05
    elif match["words"]:
        amount, step = _in_words(match["words"]) + (0.5 if match["half"] else 0), 0.1 if match["half"] else 1
    else:
        amount, step = _MULTIPLES[match["multiple"].lower()], 1
    round_step = step
    while step >= 1 and amount and amount % (round_step * 10) == 0:
        round_step *= 10
    return Number(-amount if match["sign"] not in (None, "+") else amount, step, round_step, end, factor)


def _in_words(text: str) -> float:
    total = group = 0.0
    for word in re.split("[ -]", text.lower()):
        if word in _SMALL:
            group += _SMALL[word]
        elif _MAGNITUDES.get(word, 0) >= 1000:
            total, group = total + (group or 1) * _MAGNITUDES[word], 0
        elif word in _MAGNITUDES:
            group = (group or 1) * _MAGNITUDES[word]
    return total + group


def magnitude(word: str) -> float | None:
    """A million for "millions" or "m"."""
    return _MAGNITUDES.get(word.lower().removesuffix("s")) or _SHORT_MAGNITUDES.get(word.lower())
