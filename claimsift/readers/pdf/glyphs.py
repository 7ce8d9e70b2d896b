"""The characters on a PDF's page, with their places and fonts, joined into words."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from claimsift.readers.line_kinds import raised
from claimsift.readers.pdf.geometry import Phrase
from claimsift.readers.pdf.rules import Turn
from claimsift.readers.symbols import character

_BOLD = re.compile(r"bold|black|heavy|demi|-bd|-blk|-hv|cmbx", re.IGNORECASE)
_MEDIUM = re.compile(r"medi|-md", re.IGNORECASE)
_NAMED = re.compile(r"(?!Font)[A-Z][a-z]{3}")
_DENOMINATOR = re.compile(r"[⁄/]\d*")


class _Font(NamedTuple):
    name: str
    weight: int  # comparable only within a file

    def is_bold_beside(self, usual: "_Font") -> bool:
        if not _NAMED.search(self.name + usual.name):
            return self.weight > usual.weight * 1.05 > 0
        return bool(_BOLD.search(self.name) or (_MEDIUM.search(self.name) and not _MEDIUM.search(usual.name)))


@dataclass(slots=True)
class _Glyph:
    text: str
    angle: int
    origin: tuple[float, float]
    corners: tuple[float, float, float, float]
    size: float
    font: _Font


def read_words(text: Any) -> tuple[list[Phrase], Turn]:
    """The words that run in the page's main direction, and how to turn a point so that they are upright."""
    glyphs = _glyphs(text)
    main = next((angle for angle, _ in Counter(glyph.angle for glyph in glyphs).most_common() if angle % 90 == 0), 0)
    cos, sin = round(math.cos(math.radians(main))), round(math.sin(math.radians(main)))

    def turn(x: float, y: float) -> tuple[float, float]:
        return x * cos + y * sin, x * sin - y * cos

    fonts = Counter(glyph.font for glyph in glyphs)
    bold = {font: font.is_bold_beside(fonts.most_common(1)[0][0]) for font in fonts}
    upright = []
    for order, glyph in enumerate(glyphs):
        if glyph.angle == main and glyph.size > 1:
            left, base = turn(*glyph.origin)
            right = max(turn(*glyph.corners[:2])[0], turn(*glyph.corners[2:])[0])
            upright.append(Phrase(glyph.text, left, right, base, round(glyph.size, 1), bold[glyph.font], order))
    return _with_small_marks(_with_fractions(_runs(upright))), turn


def _glyphs(text: Any) -> list[_Glyph]:
    matrix, box, name = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(200)
    x, y = ctypes.c_double(), ctypes.c_double()
    glyphs: list[_Glyph] = []
    for index in range(text.count_chars()):
        pdfium.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
        font = _Font(name.value.decode("latin-1"), pdfium.FPDFText_GetFontWeight(text.raw, index))
        letter = character(pdfium.FPDFText_GetUnicode(text.raw, index), font.name)
        if letter.isspace():
            if glyphs and letter not in "\r\n":
                glyphs[-1].text += " "
            continue
        pdfium.FPDFText_GetMatrix(text.raw, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text.raw, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(text.raw, index, box)
        size = abs(pdfium.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) * 10 % 360
        glyphs.append(_Glyph(letter, angle, (x.value, y.value), (box.left, box.top, box.right, box.bottom), size, font))
    return glyphs


def _runs(glyphs: list[Phrase]) -> list[Phrase]:
    """Join the characters of one size that touch."""
    runs: list[Phrase] = []
    for glyph in glyphs:
        if runs and _touches(runs[-1], glyph):
            runs[-1].text, runs[-1].right = runs[-1].text + glyph.text, glyph.right
        else:
            runs.append(replace(glyph))
    return runs


def _touches(last: Phrase, glyph: Phrase) -> bool:
    is_level = last.size == glyph.size and abs(last.base - glyph.base) < 0.1 * last.size
    return is_level and not last.text.endswith(" ") and -0.8 * last.size < glyph.left - last.right < 0.2 * last.size


def _with_fractions(runs: list[Phrase]) -> list[Phrase]:
    """Join a raised numerator to its stroke, so that it is not taken for a footnote's mark."""
    joined: list[Phrase] = []
    for run in runs:
        last = joined[-1] if joined else None
        if not last or not -0.5 * run.size < run.left - last.right < 0.3 * run.size:
            joined.append(run)
        elif last.text.isdecimal() and _DENOMINATOR.match(run.text) and 0.15 < (run.base - last.base) / run.size < 0.8:
            joined[-1] = replace(run, text=f" {last.text}/{run.text[1:]}", left=last.left)
        elif re.fullmatch(r" \d+/", last.text) and run.text[0].isdecimal():
            last.text, last.right = last.text + run.text, run.right
        else:
            joined.append(run)
    return joined


def _with_small_marks(runs: list[Phrase]) -> list[Phrase]:
    """Join the small raised and lowered characters to the word that they follow."""
    words: list[Phrase] = []
    for run in runs:
        last = words[-1] if words else None
        rise = last.base - run.base if last else 0
        near = last and -0.5 * last.size < run.left - last.right < 0.6 * last.size and abs(rise) < 0.7 * last.size
        if last and near and run.size < last.size * 0.87 and abs(rise) > 0.08 * last.size and run.text[0] != " ":
            mark = raised(last.text.rstrip(), run.text.strip()) if rise > 0 else run.text.strip()
            last.text, last.right = last.text.rstrip() + mark + " " * run.text.endswith(" "), run.right
        else:
            words.append(run)
    return words
