"""Join a page's words into phrases: the lines of its paragraphs, and of its tables' cells."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from claimsift.language.lexicon import is_common
from claimsift.readers.line_kinds import raised, tidy, without_marks
from claimsift.readers.pdf.geometry import Line, Neighbours, Page, Phrase, lines_of, merged

_BULLETS = "•·▪■●◦○‣►▶»◆♦❖➢➤◾◼∙⚫"
_LIST_MARK = re.compile(rf"[{_BULLETS}*+✓✔☐☑☒]|\d{{1,2}}[.)]|\((?:\d{{1,2}}|[a-z])\)|[a-z][.)]")
_CURRENCY = ("$", "€", "£", "¥")
_NUMBER = re.compile(r"[$€£¥]?[(-]?\d[\d.,]*\)?%?\)?|[%—]")
_LIGATURE_GAP = re.compile(r"\b([A-Za-z]{0,20}f[fil]) ([a-z]+)")
_SECTION_NUMBER = re.compile(r"(?:[A-Z]\w+ )?\d{1,2}\.[\d.]*")
_LEADER = re.compile(r"(?:[._…–] ?){5,}")
# The widest gaps within one phrase, in sizes of its type.
_AFTER_BULLET, _AFTER_DOUBTFUL_MARK = 4.5, 3
_AFTER_SECTION_NUMBER = 8
_AFTER_CURRENCY = 12  # accounts set the sign at the left of the column
_BEFORE_CLOSING_SIGN = 2
_BEFORE_PRICE, _BETWEEN_NUMBERS = 0.4, 0.65
_AT_A_BREAK, _BETWEEN_WORDS, _BETWEEN_SENTENCES = 0.6, 0.9, 1.5


def phrases_of(words: list[Phrase], page: Page, dots: list[tuple[float, float]]) -> list[Phrase]:
    """The phrases, numbered in the order in which the file writes them. `dots` are bullets that are drawn."""
    _renumber(words)
    lines = [list(_groups(line, page.walls_at(line[0].middle))) for line in lines_of(words)]
    starts = Neighbours(group[0] for line in lines for group in line[1:])
    groups = [part for line in lines for group in line for part in _cut_at_columns(group, starts)]
    phrases = [phrase for group in groups for phrase in _cut_at_leaders(_phrase(group))]
    phrases = _with_justified_lines(sorted(phrases, key=lambda phrase: phrase.order))
    for phrase in phrases:
        level = dots[bisect(dots, (phrase.middle - 3,)) : bisect(dots, (phrase.middle + 3,))]
        if any(0 < phrase.left - x < 2 * phrase.size for _, x in level):
            phrase.text = f"• {phrase.text}"
    _renumber(phrases)
    return phrases


def _renumber(phrases: list[Phrase]) -> None:
    for order, phrase in enumerate(phrases):
        phrase.order = order


def _groups(line: Line, walls: list[float]) -> Iterator[Line]:
    """Cut a line at its wide gaps and at the rules that cross it."""
    group = line[:1]
    for before, word in pairwise(line):
        if word.text == before.text and abs(word.left - before.left) < 1:
            continue  # printed twice to look bold
        is_walled = any(before.right - 1.5 < wall < word.left + 1.5 for wall in walls)
        if is_walled or word.left - before.right > _widest_gap(group, word) * min(before.size, word.size):
            yield group
            group = []
        group.append(word)
    yield group


def _cut_at_columns(group: Line, starts: Neighbours) -> Iterator[Line]:
    """A narrow gap parts two cells too, where cells of the rows nearby start exactly after it."""
    first = 0
    for index, (before, word) in enumerate(pairwise(group), 1):
        is_sign = len(before.text.strip()) < 2 or _LIST_MARK.fullmatch(before.text.strip()) or word.text[0] in "%)"
        if word.left - before.right > 0.5 * word.size and not is_sign:
            near = starts.between(word.middle - 10 * word.size, word.middle + 10 * word.size)
            if sum(abs(start.left - word.left) < 0.3 for start in near) >= 2:
                yield group[first:index]
                first = index
    yield group[first:]


def _widest_gap(group: Line, word: Phrase) -> float:
    """How far a word may stand from the ones before it and still go on from them, in sizes of its type."""
    before, text = group[-1].text.strip(), word.text.strip()
    is_next = abs(word.order - group[-1].order) == 1  # in the order in which the file writes them
    if gap := _gap_after_mark(group, word, is_next) or _gap_after_number(group, text):
        return gap
    ends_bold_label = group[-1].bold and not word.bold and not before.endswith(":")
    if not is_next or ends_bold_label:
        return _AT_A_BREAK
    ends_sentence = len(group) > 3 and before.endswith(".") and text[:1].isupper()
    return _BETWEEN_SENTENCES if ends_sentence else _BETWEEN_WORDS


def _gap_after_mark(group: Line, word: Phrase, is_next: bool) -> float | None:
    """For a group that is only a bullet, a section's number or a currency's sign."""
    mark, text = " ".join(each.text.strip() for each in group[:3]), word.text.strip()
    if len(group) == 1 and _LIST_MARK.fullmatch(mark) and any(map(str.isalnum, text)):
        return _AFTER_BULLET if is_next or (mark in _BULLETS and text[0].isalpha()) else _AFTER_DOUBTFUL_MARK
    is_bold_title = is_next and group[-1].bold and word.bold and text.isalpha()
    if is_bold_title and len(group) < 3 and _SECTION_NUMBER.fullmatch(mark):
        return _AFTER_SECTION_NUMBER
    return _AFTER_CURRENCY if mark in _CURRENCY and _NUMBER.fullmatch(text) else None


def _gap_after_number(group: Line, text: str) -> float | None:
    before = group[-1].text.strip()
    if not _NUMBER.fullmatch(before):
        return None
    if text in ("%", ")", ")%", "%)"):
        return _BEFORE_CLOSING_SIGN
    is_price = text.startswith(_CURRENCY)
    if (is_price and not before.endswith(",")) or _NUMBER.fullmatch(text):
        return _BEFORE_PRICE if is_price and len(group) < 4 else _BETWEEN_NUMBERS
    return None


def _phrase(words: Line) -> Phrase:
    main = max(words, key=lambda word: len(word.text) * word.size**2)
    first = words[0].text
    if len(words) > 1 and words[0].size < main.size * 0.87 and words[0].base < main.base - 0.15 * main.size:
        first = raised("", first.strip())  # the mark that opens a footnote
    spaced = (" " * (word.left - before.right > 0.15 * word.size) + word.text for before, word in pairwise(words))
    text = plain_text(first + "".join(spaced))
    bold = all(word.bold for word in words if any(map(str.isalnum, word.text)))
    return Phrase(text, words[0].left, words[-1].right, main.base, main.size, bold, min(word.order for word in words))


def plain_text(text: str) -> str:
    """A phrase without footnote marks, with one kind of bullet, and with its currency sign at its figure."""
    text = _LIGATURE_GAP.sub(_closed, tidy(without_marks(text)))
    return re.sub(rf"^[{_BULLETS}](?=.)", "•", re.sub(r"^([$€£¥]) ", r"\1", text))


def _closed(gap: re.Match[str]) -> str:
    """Some programs write a space after a ligature, within its width: "specifi cation"."""
    start, rest = gap.groups()
    is_one_word = is_common(start + rest) and (not is_common(start) or start.lower() in ("fi", "fl"))
    return start + rest if is_one_word else gap[0]


def _cut_at_leaders(phrase: Phrase) -> list[Phrase]:
    """A row of dots that leads from a label to its value is a gap."""
    parts = [part.strip() for part in _LEADER.split(phrase.text) if part.strip()]
    if len(parts) != 2:
        return [replace(phrase, text=re.sub(r"(?: ?\. ){1,4}\.?$", "", " ".join(parts)))] if parts else []
    first, second = (min(len(part) * phrase.size * 0.45, (phrase.right - phrase.left) * 0.45) for part in parts)
    return [
        replace(phrase, text=parts[0], right=phrase.left + first),
        replace(phrase, text=parts[1], left=phrase.right - second),
    ]


def _with_justified_lines(phrases: list[Phrase]) -> list[Phrase]:
    """Mend the lines that were stretched to be as wide as their neighbours, and so fell into words."""
    lines: list[Line] = []
    for phrase in phrases:
        if not lines or abs(phrase.base - lines[-1][-1].base) > 1 or phrase.left < lines[-1][-1].right:
            lines.append([])
        lines[-1].append(phrase)
    for line, neighbour in (*pairwise(reversed(lines)), *pairwise(lines)):
        for whole, parts in ((line, neighbour), (neighbour, line)):
            if len(whole) == 1 < len(parts) and _is_stretched(parts, like=whole[0]):
                parts[:] = [merged(parts)]
    return [phrase for line in lines for phrase in line]


def _is_stretched(line: Line, like: Phrase) -> bool:
    gaps = [after.left - before.right for before, after in pairwise(line)]
    is_flush = abs(line[-1].right - like.right) < 1.5 and abs(line[0].left - like.left) < 2 * like.size
    is_near = abs(line[0].base - like.base) < 1.8 * like.size
    are_words = all(part.text[0].islower() for part in line[1:])
    widest = 10 if are_words and len(gaps) > 1 else 5 if len(gaps) > 1 else 1.5
    is_even = max(gaps) < 1.25 * min(gaps) + 1 and max(gaps) < widest * like.size
    is_text = len(like.text.split()) >= 3 or len(like.text) > 20
    return is_flush and is_near and is_even and is_text
