"""What stands just before and after a place in a text. Only a short stretch is read, however long the text is."""

import re

from claimsift.language.lexicon import usual_tag
from claimsift.language.words import FUNCTION_WORDS

_REACH = 60
_LAST_WORD = re.compile(r"[^\W_]+(?= \Z)")
_NEXT_WORD = re.compile(r" ([^\W\d_]{1,30})")
_IRREGULAR_PLURALS = ("people", "staff", "children", "men", "women")


def text_before(text: str, position: int) -> str:
    return text[max(0, position - _REACH) : position]


def text_after(text: str, position: int) -> str:
    return text[position : position + _REACH]


def word_before(text: str, position: int) -> str:
    """The word that ends one space before here, or ""."""
    match = _LAST_WORD.search(text_before(text, position))
    return match[0] if match else ""


def word_after(text: str, position: int) -> str:
    """The word that starts one space after here, or ""."""
    match = _NEXT_WORD.match(text, position)
    return match[1] if match else ""


def is_name(word: str) -> bool:
    """Whether a word could name the number after it, as "Bluetooth" does and "Weighs" does not."""
    if word.islower() or not word[:1].isalpha() or word.lower() in FUNCTION_WORDS:
        return False
    return word.isupper() or usual_tag(word.lower())[:2] not in ("VB", "IN", "RB")


def is_before_plural(text: str, position: int) -> bool:
    """Whether a number that ends here counts things, as in "1500 reviews"."""
    word = word_after(text, position)
    looks_plural = word.islower() and word.endswith("s") and word not in FUNCTION_WORDS
    return word in _IRREGULAR_PLURALS or (looks_plural and usual_tag(word) in ("NNS", ""))
