"""Sentence boundaries, with offsets."""

import re
from collections.abc import Iterator

from claimsift.language.words import FUNCTION_WORDS

# A full stop after these never ends a sentence.
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof mt lt sgt capt gov sen rep pres hon messrs vs v e.g i.e cf viz approx appr ca c fig figs eq
    vol pp p ch incl excl esp b d m rs""".split()
)
# After these it does so only before a word that usually opens a sentence.
_MAY_END = frozenset(
    """inc ltd llc plc pty co corp assn assoc bros jr sr etc al dept div univ inst govt intl natl mfg rec admin gen col
    rev st ave blvd rd est avg typ ext tel jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues thu thurs
    fri""".split()
)
# These shorten a word only if a number follows: "No. 5", "Art. 12".
_BEFORE_NUMBER = frozenset("no nos nr art sec para ref ver op".split())
_UNITS = frozenset("in ft oz lb lbs fl sq cu gal qt pt hr hrs min max".split())
_OPENERS = FUNCTION_WORDS | {"however", "after", "since", "although", "please", "today"}
_AFTER_TIME = re.compile(r"[A-Z]{2,4}|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Eastern|Central|Pacific|Mountain|\d.*")
_END = re.compile(r"""(?<![.!?…])[.!?…]+["'”’)\]*_]*(?:\[\d{1,3}\])*(?=\s)|[。！？]+|\n""")
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"""\s{0,80}["'“‘(\[*_]{0,4}(\w*)(?P<stop>\.)?""")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence. A line break always ends one."""
    start = 0
    for end in [match.end() for match in _END.finditer(text) if _is_boundary(text, match)] + [len(text)]:
        sentence = text[start:end]
        if stripped := sentence.strip():
            first = start + len(sentence) - len(sentence.lstrip())
            yield first, first + len(stripped)
        start = end


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _is_boundary(text: str, match: re.Match[str]) -> bool:
    if match[0][0] in "\n。！？":
        return True
    following = _NEXT_WORD.match(text, match.end())
    assert following  # each of its parts is optional
    if following[1].islower() and following[1].isalpha():
        return False
    return match[0] != "." or _full_stop_ends(text[max(0, match.start() - 12) : match.start()], following)


def _full_stop_ends(before: str, following: re.Match[str]) -> bool:
    """Whether a full stop ends the sentence, and does not only shorten the word before it."""
    word = last[0] if (last := _LAST_WORD.search(before)) else ""
    lower, next_word = word.lower(), following[1]
    is_after_number = before.removesuffix(word).rstrip().rstrip(" °")[-1:].isdigit()
    is_before_number = next_word[:1].isdigit()
    is_next_an_initial = len(next_word) == 1 and bool(following["stop"])
    opens_sentence = next_word.istitle() and next_word.lower() in _OPENERS and not is_next_an_initial
    if re.search(r"\d ?[ap]\.m\Z", before, re.IGNORECASE):
        return not _AFTER_TIME.fullmatch(next_word)
    if lower in _UNITS and is_after_number:  # "12 oz. (340 g)"
        return not (is_before_number and "(" in following[0])
    if is_after_number and (len(word) == 1 or lower in _BEFORE_NUMBER):  # a unit, as in "5 V." or "30 sec."
        return True
    if lower in _BEFORE_NUMBER:
        return not is_before_number
    is_initial = len(word) == 1 and word.isupper()
    is_dotted = re.fullmatch(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]", word) and lower not in _ABBREVIATIONS  # "U.S"
    if is_initial or is_dotted or lower in _MAY_END or word in ("max", "min") or _opens_label(before, word):
        return opens_sentence
    return lower not in _ABBREVIATIONS


def _opens_label(before: str, word: str) -> bool:
    """Whether this is the "Max" of "Max. Load", and not that of a name such as "Nova Max"."""
    return word in ("Max", "Min") and not before.removesuffix(word).rstrip(" ")[-1:].isalnum()
