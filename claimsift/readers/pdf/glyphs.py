"""The text on a PDF's page: phrases with their places and fonts."""

import ctypes
import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from claimsift.readers.pdf.rules import Rule, Turn, read_drawing
from claimsift.readers.wording import BULLET, raised, tidy, without_marks

_BOLD = re.compile(r"bold|black|heavy|demi|medi|-bd|cmbx", re.IGNORECASE)
_SYMBOLS = {"\x02": "-", "\ufffe": "-", "\uf0b7": "•", "\uf0a7": "•", "\uf06e": "•", "\uf0fc": "✓", "\uf0fb": "✗"}
_SYMBOLS |= {"\uf06d": "µ", "\uf057": "Ω", "\uf0b0": "°", "\uf0b1": "±", "\uf0a3": "≤", "\uf0b3": "≥", "\uf02d": "-"}
_SYMBOLS |= {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}


@dataclass(eq=False, slots=True)
class Phrase:
    """Text on one baseline with no wide gap. Positions are in points from the left and from the top."""

    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool

    @property
    def middle(self) -> float:
        return self.base - self.size * 0.35


@dataclass
class Page:
    phrases: list[Phrase]
    across: list[Rule]
    down: list[Rule]
    shades: list[Rule]  # the upper and lower edges of filled bands
    top: float
    bottom: float


def read_page(page: Any) -> Page:
    glyphs, turn = _glyphs(page.get_textpage())
    left, low, right, high = page.get_bbox()
    (x0, y0), (x1, y1) = turn(left, low), turn(right, high)
    across, down, shades, dots = read_drawing(page, turn)
    found = Page([], across, down, shades, min(y0, y1), max(y0, y1))
    visible = [
        g for g in glyphs if min(x0, x1) <= g.right and g.left <= max(x0, x1) and found.top <= g.base <= found.bottom
    ]
    found.phrases = [phrase for line in lines_of(_words(visible)) for phrase in _phrases(line, found.down)]
    for phrase in found.phrases:  # browsers draw bullets as shapes
        level = dots[bisect(dots, (phrase.middle - 3,)) : bisect(dots, (phrase.middle + 3,))]
        if any(0 < phrase.left - x < 2 * phrase.size for _, x in level):
            phrase.text = f"• {phrase.text}"
    return found


def lines_of(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Group phrases that stand side by side, from the top down."""
    lines: list[list[Phrase]] = []
    anchor = None
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        if anchor is None or phrase.middle - anchor.middle > 0.45 * min(
            max(phrase.size, anchor.size), 1.6 * min(phrase.size, anchor.size)
        ):
            lines.append([])
            anchor = phrase
        elif phrase.size > anchor.size * 1.15:
            anchor = phrase
        lines[-1].append(phrase)
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def _glyphs(text: Any) -> tuple[list[Phrase], Turn]:
    """The characters that run in the page's main direction, and how to turn a point so that they are upright."""
    matrix, box, name = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(200)
    x, y = ctypes.c_double(), ctypes.c_double()
    found: list[list[Any]] = []
    for index in range(text.count_chars()):
        letter = chr(min(pdfium.FPDFText_GetUnicode(text.raw, index), 0x10FFFF))
        if letter.isspace():
            if found and letter not in "\r\n":
                found[-1][0] += " "
            continue
        pdfium.FPDFText_GetMatrix(text.raw, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text.raw, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(text.raw, index, box)
        pdfium.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
        size = abs(pdfium.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) * 10 % 360
        corners = (box.left, box.top, box.right, box.bottom)
        found.append([_SYMBOLS.get(letter, letter), angle, x.value, y.value, corners, size, name.value])
    main = next((angle for angle, _ in Counter(glyph[1] for glyph in found).most_common() if angle % 90 == 0), 0)
    cos, sin = round(math.cos(math.radians(main))), round(math.sin(math.radians(main)))

    def turn(x: float, y: float) -> tuple[float, float]:
        return x * cos + y * sin, x * sin - y * cos

    bold = {font: bool(_BOLD.search(font.decode("latin-1"))) for font in {glyph[6] for glyph in found}}
    glyphs = []
    for letters, angle, across, up, corners, size, font in found:
        if angle == main and size > 1:
            left, base = turn(across, up)
            right = max(turn(*corners[:2])[0], turn(*corners[2:])[0])
            glyphs.append(Phrase(letters, left, right, base, round(size, 1), bold[font]))
    return glyphs, turn


def _words(glyphs: list[Phrase]) -> list[Phrase]:
    """Join the characters that touch, with the small raised and lowered ones that follow them."""
    words: list[Phrase] = []
    runs: list[Phrase] = []
    for glyph in glyphs:
        last = runs[-1] if runs else None
        if last and last.size == glyph.size and abs(last.base - glyph.base) < 0.1 * last.size and _touches(last, glyph):
            last.text, last.right = last.text + glyph.text, glyph.right
        else:
            runs.append(replace(glyph))
    for run in runs:
        last = words[-1] if words else None
        rise = last.base - run.base if last else 0
        near = last and -0.5 * last.size < run.left - last.right < 0.6 * last.size and abs(rise) < 0.7 * last.size
        if last and near and run.size < last.size * 0.87 and abs(rise) > 0.08 * last.size:
            mark = raised(last.text, run.text.strip()) if rise > 0 else run.text.strip()
            last.text, last.right = last.text + mark + " " * run.text.endswith(" "), run.right
        else:
            words.append(run)
    return words


def _touches(last: Phrase, glyph: Phrase) -> bool:
    return not last.text.endswith(" ") and -0.8 * last.size < glyph.left - last.right < 0.2 * last.size


def _phrases(line: list[Phrase], down: list[Rule]) -> Iterator[Phrase]:
    """Cut a line at its wide gaps and at the rules that cross it."""
    walls = [rule.at for rule in down if rule.start < line[0].middle < rule.end]
    gaps = sorted(after.left - before.right for before, after in pairwise(line))
    stretched = gaps[len(gaps) // 3] * 1.3 if len(gaps) > 3 else 0  # justified text has wide spaces throughout
    groups = [[line[0]]]
    for before, word in pairwise(line):
        gap, size = word.left - before.right, min(before.size, word.size)
        if word.text == before.text and abs(word.left - before.left) < 1:
            continue  # printed twice to look bold
        is_mark = len(groups[-1]) == 1 and (
            BULLET.fullmatch(before.text.strip() + " ") or re.fullmatch(r"\d{1,2}[.)] ?", before.text)
        )
        widest = (
            3 * size if is_mark and before.text.strip() not in "-–" else max(0.9 * size, min(stretched, 1.5 * size))
        )
        widest = min(widest, 0.6 * size) if before.bold and not word.bold and not is_mark and not stretched else widest
        if gap > widest or any(before.right - 1.5 < wall < word.left + 1.5 for wall in walls):
            groups.append([])
        groups[-1].append(word)
    for words in groups:
        main = max(words, key=lambda word: len(word.text))
        if len(words) > 1 and words[0].size < main.size * 0.87 and words[0].base < main.base - 0.15 * main.size:
            words[0].text = raised("", words[0].text.strip())  # the mark that opens a footnote
        spaced = (" " * (b.left - a.right > 0.15 * b.size) + b.text for a, b in pairwise(words))
        if text := tidy(without_marks(words[0].text + "".join(spaced))):
            bold = all(word.bold for word in words if any(map(str.isalnum, word.text)))
            yield from _cut_at_leaders(Phrase(text, words[0].left, words[-1].right, main.base, main.size, bold))


def _cut_at_leaders(phrase: Phrase) -> list[Phrase]:
    """A row of dots that leads from a label to its value is a gap."""
    parts = [part.strip() for part in re.split(r"(?:[._…] ?){5,}", phrase.text) if part.strip()]
    if len(parts) != 2:
        return [replace(phrase, text=" ".join(parts))] if parts else []
    first, second = (min(len(part) * phrase.size * 0.45, (phrase.right - phrase.left) * 0.45) for part in parts)
    return [
        replace(phrase, text=parts[0], right=phrase.left + first),
        replace(phrase, text=parts[1], left=phrase.right - second),
    ]
