"""PDF files. Characters become phrases, phrases become tables and paragraphs, and those are put in reading order."""

from collections import Counter
from collections.abc import Iterator

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers import outline
from claimsift.readers.pdf.aligned import aligned_tables
from claimsift.readers.pdf.flow import flow
from claimsift.readers.pdf.geometry import Neighbours, Page, Phrase, box_of
from claimsift.readers.pdf.grid import grid_of
from claimsift.readers.pdf.margins import running_matter
from claimsift.readers.pdf.opening import read_pages
from claimsift.readers.pdf.order import Piece, in_reading_order
from claimsift.readers.pdf.paragraphs import text_pieces
from claimsift.readers.pdf.ruled import ruled_tables
from claimsift.readers.pdf.table_nodes import table_nodes
from claimsift.readers.pdf.titles import names_of

_NOTE_LINES = 5  # above a table, in which a note on its scale may stand


def read(data: bytes) -> list[Document]:
    pages, own_title = read_pages(data)
    phrases = [phrase for page in pages for phrase in page.phrases]
    if not phrases:
        raise InputError("it has no text, and OCR found none. Scan it again, upright and at 200 dpi or more.")
    body_size = _body_size(phrases)
    repeated = running_matter(pages)
    laid_out = []
    for number, page in enumerate(pages, 1):
        pieces = in_reading_order(list(_pieces(page, repeated, body_size)))
        for node in (node for piece in pieces for node in piece.nodes):
            node.set_place(f"page {number} (OCR)" if page.is_scanned else f"page {number}", number)
        laid_out.append(pieces)
    first = next(index for index, page in enumerate(pages) if page.phrases)
    headers = text_pieces([phrase for phrase in pages[first].phrases if phrase in repeated], body_size)
    names = names_of([*headers, *laid_out[first]], " ".join(phrase.text for phrase in phrases), own_title)
    return outline.documents(flow(laid_out[first:], body_size, names), Document(next(iter(names), ""), [], names))


def _body_size(phrases: list[Phrase]) -> float:
    sizes: Counter[float] = Counter()
    for phrase in phrases:
        sizes[phrase.size] += len(phrase.text)
    return sizes.most_common(1)[0][0]


def _pieces(page: Page, repeated: set[Phrase], body_size: float) -> Iterator[Piece]:
    taken = set(repeated)
    for table, held in ruled_tables(page):
        taken.update(held)
        yield Piece([table], box_of(held), held[0])
    near = Neighbours(page.phrases)
    for lines in aligned_tables([phrase for phrase in page.phrases if phrase not in taken], page):
        held = [phrase for line in lines for phrase in line]
        taken.update(held)
        box = box_of(held)
        note = " ".join(phrase.text for phrase in near.between(box.top - _NOTE_LINES * 1.2 * held[0].size, box.top))
        yield Piece(table_nodes(grid_of(lines, page), note), box, held[0])
    yield from text_pieces([phrase for phrase in page.phrases if phrase not in taken], body_size)
