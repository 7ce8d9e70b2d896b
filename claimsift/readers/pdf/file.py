"""Open a PDF file and read what stands on each of its pages."""

import threading
from typing import Any

import pypdfium2

from claimsift.errors import InputError
from claimsift.readers.limits import MAX_PAGES
from claimsift.readers.pdf.glyphs import read_words
from claimsift.readers.pdf.page import Page
from claimsift.readers.pdf.phrases import phrases_of
from claimsift.readers.pdf.rules import read_drawing
from claimsift.readers.wording import one_line

_PDFIUM = threading.Lock()  # the library must not be entered by two threads


def read_pages(data: bytes) -> tuple[list[Page], str]:
    """The pages, and the title in the file's properties."""
    with _PDFIUM:
        try:
            file = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower() or "security" in str(error).lower():
                raise InputError("it is encrypted. Save a copy without the password.") from None
            raise InputError("it is damaged, or is no PDF file. Download or save it again.") from None
        try:
            if len(file) > MAX_PAGES:
                raise InputError(f"it has more than {MAX_PAGES:,} pages. Split it into smaller files.")
            pages = []
            for page in file:
                pages.append(_read_page(page))
                page.close()
            return pages, one_line(file.get_metadata_value("Title"))
        finally:
            file.close()


def _read_page(source: Any) -> Page:
    words, turn = read_words(source.get_textpage())
    box = source.get_bbox()
    (left, right), (top, bottom) = map(sorted, zip(turn(*box[:2]), turn(*box[2:]), strict=True))
    drawing = read_drawing(source, turn)
    page = Page([], top, bottom, drawing.across, drawing.down, drawing.edges)
    visible = [word for word in words if word.overlaps(left, right) and top <= word.base <= bottom]
    page.phrases = phrases_of(visible, page, drawing.dots)
    return page
