"""Scans, and files past a limit."""

import io
import tracemalloc
import zlib

import pypdf
import pypdfium2
import pytest
from pypdf.generic import ArrayObject, NameObject, StreamObject
from reportlab.lib.utils import ImageReader

from claimsift.errors import InputError
from claimsift.readers import limits
from claimsift.readers.pdf import ocr
from tests.readers.samples import columns, lines, only, pdf, read

TITLE = (50, 100, "Brook P1", 20, True)
PAIRS = [["Weight", "187 g"], ["Largest flow", "40 l/min"], ["Housing", "Cast iron"], ["Supply", "230 V"]]
SHEET = [TITLE, *columns([50, 200], 140, PAIRS, step=18)]
ROWS = [": ".join(pair) for pair in PAIRS]


def scan(canvas):
    """The sheet as a picture, a little askew."""
    picture = pypdfium2.PdfDocument(pdf(SHEET))[0].render(scale=2.5, grayscale=True).to_pil()
    canvas.drawImage(ImageReader(picture.rotate(1, fillcolor=255, resample=3)), 0, 0, 595, 842)


def packed(megabytes, *, streams=1, pages=1):
    """A small file whose pages all share streams of this size."""
    packer = zlib.compressobj()
    content = b"".join(packer.compress(b"q Q " * 2**18) for _ in range(megabytes)) + packer.flush()
    file, parts = pypdf.PdfWriter(), ArrayObject()
    for _ in range(streams):
        stream = StreamObject.initialize_from_dictionary({"__streamdata__": content})
        stream[NameObject("/Filter")] = NameObject("/FlateDecode")
        parts.append(file._add_object(stream))
    for _ in range(pages):
        file.add_blank_page(500, 500)[NameObject("/Contents")] = parts
    file.write(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_scanned_page_is_read_and_marked():
    [document] = read(pdf([TITLE, (50, 140, "Cable: 10 m")], scan), "p.pdf")
    assert lines(document)[-4:] == ROWS
    assert [(block.place, block.page) for block in (document.blocks[0], document.blocks[-1])] == [
        ("page 1", 1),
        ("page 2 (OCR)", 2),
    ]


def test_text_that_another_program_read_from_a_scan_is_marked():
    def page(canvas):
        scan(canvas)
        text = canvas.beginText(50, 700)
        text.setTextRenderMode(3)
        text.textLines("\n".join(f"Part {number} weighs {number}0 g" for number in range(1, 9)))
        canvas.drawText(text)

    [document] = read(pdf(page), "p.pdf")
    assert {block.place for block in document.blocks} == {"page 1 (OCR)"}


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(ocr, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"scan.pdf: .*needs OCR.*pip install"):
        read(pdf(scan), "scan.pdf")
    with pytest.warns(UserWarning, match="^p.pdf: its scanned pages were not read: 2. Install"):
        assert only(pdf(SHEET, scan), "p.pdf") == ROWS


def test_too_many_scanned_pages_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SCANNED_PAGES", 1)
    with pytest.raises(InputError, match="p.pdf: it has 2 scanned pages, and OCR reads at most 1 in a file. Split"):
        read(pdf(scan, scan), "p.pdf")


def test_a_stream_that_unpacks_to_too_much_is_refused_in_bounded_memory():
    data = packed(200)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="p.pdf: a page or font in it unpacks to more than 25 MB. Print"):
            read(data, "p.pdf")
        assert tracemalloc.get_traced_memory()[1] < 3 * limits.MAX_PAGE_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("shape", "limit"), [({"streams": 3}, "25 MB"), ({"pages": 60}, "500 MB")])
def test_smaller_streams_add_up(shape, limit):
    with pytest.raises(InputError, match=f"unpacks to more than {limit}"):
        read(packed(10, **shape), "p.pdf")


def test_a_page_with_too_many_characters_is_named(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_CHARACTERS", 20)
    with pytest.raises(InputError, match="p.pdf: page 2 has more than 20 characters"):
        read(pdf([TITLE], SHEET), "p.pdf")


def test_an_encrypted_file_is_named():
    with pytest.raises(InputError, match="p.pdf: it is encrypted"):
        read(pdf([TITLE], encrypt="secret"), "p.pdf")
