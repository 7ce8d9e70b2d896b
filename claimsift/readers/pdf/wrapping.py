"""Put back together the text that a narrow column or cell broke into lines."""

import re
from itertools import pairwise

from claimsift.language.lexicon import is_common
from claimsift.language.words import has_digit
from claimsift.readers.line_kinds import BULLET, is_figure, is_unit, split_label
from claimsift.readers.pdf.geometry import Phrase, lines_of, merged
from claimsift.readers.tree import Node

_UNFINISHED = re.compile(r"(?:\b(?:and|or|of|the|for|with|to|in|at|a|an|per|by|on|from)|\b(?:AND|OF)|.[,/&(+–-])$")
_ITEM = re.compile(r"(?:\d{1,2}[.)]|\(\d{1,2}\)|[☐☑☒✓✔]|\*+|[†‡]) |\[\d|\*+\w")


def opens_item(text: str) -> bool:
    """Whether the text starts with a bullet, a box or a number of a list."""
    return bool((BULLET.match(text) and len(text) > 1) or _ITEM.match(text))


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text[-8:]))


def starts_midway(text: str) -> bool:
    """Whether the text opens with a small letter or a bracket, as the rest of a line does."""
    first = text.split()[0]
    return first[0] == "(" or (first.strip("(,.").islower() and not has_digit(first))


def runs_on(before: Phrase, after: Phrase, right: float, *, is_edge_known: bool = False) -> bool:
    """Whether a line was broken only because the next word would have passed `right`."""
    if opens_item(after.text) or before.text.endswith(":"):
        return False
    if is_unfinished(before.text) or is_figure(f"{before.text} {after.text}"):
        return True
    words, next_words = before.text.split(), after.text.split()
    if before.text.count("(") > before.text.count(")") or (
        is_figure(f"{words[-1]} {next_words[0]}") and is_unit(next_words[0])
    ):
        return True
    are_alike = words[-1] == next_words[-1] or words[:2] == next_words[:2]
    if are_alike and 2 < len(next_words) < 10 and not starts_midway(after.text):
        return False  # lines of a list, worded alike
    first_word = (after.right - after.left) * (len(next_words[0]) + 1) / len(after.text)
    is_full = before.right + first_word > right - after.size
    if starts_midway(after.text):
        return is_full or (not split_label(after.text) and not split_label(before.text))
    return is_full and (is_edge_known or len(words) > 5) and not split_label(after.text)


def join(text: str, more: str) -> str:
    """Put a wrapped line back. A hyphen stays unless it only cut a common word in two."""
    broken = re.search(r"(\w+)([-‐/])$", text[-40:])
    if not broken:
        return f"{text} {more}"
    rest = re.match(r"[a-z]+", more)
    is_one_word = broken[2] != "/" and rest and is_common((broken[1] + rest[0]).lower())
    return text[:-1] + more if is_one_word else text + more


def _starts_anew(before: Phrase, line: Phrase) -> bool:
    """Whether a capital starts a new statement: an everyday word has one, after a line that ends in small letters."""
    first, last = line.text.split()[0], before.text.split()[-1]
    return first.istitle() and is_common(first) and last.isalpha() and last.islower() and not is_unfinished(before.text)


def cell_of(phrases: list[Phrase], right: float, *, is_name: bool = False, is_edge_known: bool = False) -> Node:
    """A table's cell. A name is one line, however it is broken."""
    lines = [merged(line) for line in lines_of(phrases)]
    text = lines[0].text if lines else ""
    is_edge_known |= bool(lines) and lines[-1].text.endswith(".")  # sentences fill their cell
    for before, line in pairwise(lines):
        is_wrapped = is_name or (
            runs_on(before, line, right, is_edge_known=is_edge_known) and not _starts_anew(before, line)
        )
        text = join(text, line.text) if is_wrapped else f"{text}\n{line.text}"
    return Node(text=text, strong=bool(lines) and all(line.bold for line in lines))
