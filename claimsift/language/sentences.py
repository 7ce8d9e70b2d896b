"""Sentence boundaries, with offsets."""

import re
from collections.abc import Iterator

# A full stop after these never ends a sentence.
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st mt gen col lt sgt capt rev hon vs v e.g i.e cf approx appr ca c fig vol pp p incl excl "
    "est b d m dept univ jan feb mar apr jun jul aug sep sept oct nov dec rs".split()
)
# After these it does so only before a word that usually opens a sentence.
_MAY_END = frozenset("inc ltd co corp jr sr etc al bros".split())
_OPENERS = frozenset("The It Its He She His Her They Their This These That In A An We Our You There However".split())
_END = re.compile(r"""(?<![.!?…])[.!?…]+["'”’)\]*_]*(?:\[\d{1,3}\])*(?=\s)|[。！？]+|\n""")
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"""\s{0,80}["'“‘(\[*_]{0,4}(\w*)""")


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
    following = next_word[1] if (next_word := _NEXT_WORD.match(text, match.end())) else ""
    if following.islower() and following.isalpha():
        return False
    if match[0] != ".":
        return True
    before = text[max(0, match.start() - 12) : match.start()]
    word = last[0] if (last := _LAST_WORD.search(before)) else ""
    after_number = before.removesuffix(word).rstrip()[-1:].isdigit()  # a unit, as in "5 V." or "2 m."
    if word.lower() in ("no", "nr", "max", "min"):
        return after_number or not following[:1].isdigit()
    if after_number and len(word) == 1:
        return True
    is_initial = len(word) == 1 and word.isupper()
    if is_initial or word.lower() in _MAY_END or re.fullmatch(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]", word):
        return following in _OPENERS
    return word.lower() not in _ABBREVIATIONS


def denied_statement(sentence: str) -> str | None:
    """What a sentence calls untrue. It stays whole, since denying "A and B" denies neither part."""
    match = re.match(
        r"It(?: is|['’]s) (?:not true|false|untrue|not the case|a myth|incorrect) that (.+)", sentence, re.I
    )
    return match[1][:1].upper() + match[1][1:] if match else None
