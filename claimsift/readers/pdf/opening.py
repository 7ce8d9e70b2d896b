"""Open a PDF file and read what stands on each of its pages."""

import threading
from contextlib import closing
from typing import Any

import pypdfium2

from claimsift.errors import InputError
from claimsift.readers import limits
from claimsift.readers.doubts import note_doubt
from claimsift.readers.line_kinds import one_line
from claimsift.readers.pdf import ocr
from claimsift.readers.pdf.geometry import Page
from claimsift.readers.pdf.glyphs import read_words
from claimsift.readers.pdf.phrases import phrases_of
from claimsift.readers.pdf.rules import read_drawing
from claimsift.readers.pdf.streams import check_streams

_PDFIUM = threading.Lock()  # the library must not be entered by two threads


def read_pages(data: bytes) -> tuple[list[Page], str]:
    """The pages, and the title in the file's properties."""
    check_streams(data)
    with _PDFIUM:
        try:
            file = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower() or "security" in str(error).lower():
                raise InputError("it is encrypted. Save a copy without the password.") from None
            raise InputError("it is damaged, or is no PDF file. Download or save it again.") from None
        try:
            return _pages(file), one_line(file.get_metadata_value("Title"))
        finally:
            file.close()


def _pages(file: Any) -> list[Page]:
    if len(file) > limits.MAX_PAGES:
        raise InputError(f"it has more than {limits.MAX_PAGES:,} pages. Split it into smaller files.")
    pages: list[Page] = []
    scans = []
    for index, source in enumerate(file):
        pages.append(_read_page(source, index + 1))
        if ocr.is_scan(source, pages[-1]):
            scans.append(index)
        source.close()
    has_text = any(page.phrases for index, page in enumerate(pages) if index not in scans)
    if not has_text:
        scans = list(range(len(pages)))  # its letters may also be drawn as shapes
    if scans and not ocr.is_installed():
        if not has_text:
            raise InputError(f"it has no text, only pictures of pages, so it needs OCR. {ocr.INSTALL}")
        numbers = ", ".join(str(index + 1) for index in scans)
        note_doubt(f"its scanned pages were not read: {numbers}. {ocr.INSTALL}")
        return pages
    if len(scans) > limits.MAX_SCANNED_PAGES:
        raise InputError(
            f"it has {len(scans):,} scanned pages, and OCR reads at most {limits.MAX_SCANNED_PAGES} in a file. "
            "Split it into smaller files."
        )
    for index in scans:
        with closing(file[index]) as source:
            pages[index] = ocr.read_scan(source)
    return pages


def _read_page(source: Any, number: int) -> Page:
    text = source.get_textpage()
    if text.count_chars() > limits.MAX_PAGE_CHARACTERS:
        raise InputError(
            f"page {number} has more than {limits.MAX_PAGE_CHARACTERS:,} characters. Save it with smaller pages."
        )
    words, turn = read_words(text)
    box = source.get_bbox()
    (left, right), (top, bottom) = map(sorted, zip(turn(*box[:2]), turn(*box[2:]), strict=True))
    drawing = read_drawing(source, turn)
    page = Page([], top, bottom, drawing.across, drawing.down, drawing.edges, ocr.has_text_from_ocr(source))
    visible = [word for word in words if word.overlaps(left, right) and top <= word.base <= bottom]
    page.phrases = phrases_of(visible, page, drawing.dots)
    return page
