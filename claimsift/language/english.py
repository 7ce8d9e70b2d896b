"""Telling English from other languages, which the default models cannot read."""

import re

from claimsift.language.lexicon import is_common
from claimsift.language.words import FUNCTION_WORDS

_LAST_LATIN = "\u024f"
_LEAST_LETTERS = 4  # of another script; fewer may be symbols such as Ω
# The commonest small words of the larger languages that are written in Latin letters.
_FOREIGN_SMALL_WORDS = frozenset(
    """der die das und ist mit für ein eine einen nicht von zu den dem im auf sind hat wird es le la les et est une un
    des du avec pour dans sur pas il elle au el los las y con para por una del se su tiene que di è che della non ha
    het een en van voor niet heeft o os com não uma um tem é em da och är att för på og er ikke jest nie na się z w
    ve bir ile için dan yang ja de""".split()
)


def is_foreign(text: str) -> bool:
    """True only on clear signs. Names, codes and jargon are in no dictionary, and yet English."""
    return _is_in_other_script(text) or _has_foreign_words(text)


def _is_in_other_script(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    in_other_script = sum(character > _LAST_LATIN for character in letters)
    return in_other_script >= _LEAST_LETTERS and 4 * in_other_script > len(letters)


def _has_foreign_words(text: str) -> bool:
    """True if foreign small words outnumber English ones, or every word is unknown and some have accents."""
    words = re.findall(r"(?<![\w'’.-])(?<!\d )[^\W\d_]+(?![\w'’-])", text)
    plain = [word.lower() for number, word in enumerate(words) if word.islower() or (number == 0 and word.istitle())]
    foreign = sum(word in _FOREIGN_SMALL_WORDS for word in plain)
    english = sum(word in FUNCTION_WORDS and word != "a" for word in plain)
    others = [word for word in plain if word not in _FOREIGN_SMALL_WORDS and word not in FUNCTION_WORDS]
    unknown = sum(not is_common(word) for word in others)
    if foreign > english:
        return foreign + unknown >= 2 and 2 * unknown >= len(others)
    return english == 0 and unknown == len(others) >= 2 and not "".join(others).isascii()
