"""Scanned pages, read by RapidOCR. Its models come with its wheel."""

import math
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

from claimsift.readers.pdf.geometry import Page, Phrase, lines_of
from claimsift.readers.pdf.phrases import plain_text

INSTALL = 'Install the `ocr` extra with `pip install ".[ocr]"` in claimsift\'s folder, or `pip install rapidocr`.'
_PIXELS = 2000  # on a page's longer side
_STAMP_LENGTH = 100  # characters that may be printed on a scan, such as a date or a page number


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def is_scan(source: Any, page: Page) -> bool:
    """Whether a page is a picture of paper, with no text of its own."""
    if sum(len(phrase.text) for phrase in page.phrases) > _STAMP_LENGTH or not _is_covered_by_pictures(source):
        return False
    shades = source.render(scale=300 / max(source.get_size()), grayscale=True).to_numpy()
    return bool(0.75 < (shades > 170).mean() < 0.9995)  # a photograph is darker, and a blank page lighter


def has_text_from_ocr(source: Any) -> bool:
    """Whether another program has laid the text that it read, invisibly, on a picture of the page."""
    first = next(source.get_objects(filter=[pdfium.FPDF_PAGEOBJ_TEXT]), None)
    is_invisible = first and pdfium.FPDFTextObj_GetTextRenderMode(first.raw) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
    return bool(is_invisible) and _is_covered_by_pictures(source)


def _is_covered_by_pictures(source: Any) -> bool:
    bounds = (picture.get_bounds() for picture in source.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area > 0.5 * math.prod(source.get_size())


def read_scan(source: Any) -> Page:
    scale = _PIXELS / max(source.get_size())
    found = _engine()(source.render(scale=scale).to_numpy())
    boxes = [] if found.boxes is None else (found.boxes / scale).tolist()
    slopes = [math.atan2(y1 - y0, x1 - x0) for (x0, y0), (x1, y1), _, _ in boxes if x1 - x0 > 60]
    tilt = median(slopes or [0])
    phrases = [_phrase(plain_text(text), box, tilt) for text, box in zip(found.txts or (), boxes, strict=True)]
    phrases = [phrase for phrase in phrases if phrase.text]
    _even_out_sizes(phrases)
    in_order = [phrase for line in lines_of(phrases) for phrase in line]
    for order, phrase in enumerate(in_order):
        phrase.order = order
    return Page(in_order, 0, source.get_height(), is_scanned=True)


@cache
def _engine() -> Any:
    import_module("claimsift.models")  # which turns off ONNX Runtime's telemetry
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False, "Global.max_side_len": _PIXELS + 1})


def _phrase(text: str, corners: list[list[float]], tilt: float) -> Phrase:
    """A line of text, where it would stand if the paper had lain straight."""
    xs = [x * math.cos(tilt) + y * math.sin(tilt) for x, y in corners]
    middle = sum(y * math.cos(tilt) - x * math.sin(tilt) for x, y in corners) / 4
    size = max(1, 0.8 * math.dist(corners[0], corners[3]))
    margin = min(0.15 * size, (max(xs) - min(xs)) / 4)  # the box is a little wider than its text
    return Phrase(text, min(xs) + margin, max(xs) - margin, middle + 0.35 * size, size)


def _even_out_sizes(phrases: list[Phrase]) -> None:
    """A line's height depends on its letters, so only a large difference shows another size of type."""
    usual = round(median([phrase.size for phrase in phrases] or [0]), 1)
    for phrase in phrases:
        size = usual if phrase.size < 1.35 * usual else round(phrase.size)
        phrase.base, phrase.size = phrase.middle + 0.35 * size, size
