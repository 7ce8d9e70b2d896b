"""PDF files that hold text."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import pypdfium2

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers import outline
from claimsift.readers.limits import MAX_PAGES
from claimsift.readers.pairs import grouped
from claimsift.readers.pdf.glyphs import Page, Phrase, lines_of, read_page
from claimsift.readers.pdf.order import regions
from claimsift.readers.pdf.tables import Line, join, ruled_tables, runs_on, table_end, unruled_table
from claimsift.readers.tables.grids import split_header
from claimsift.readers.tree import Node
from claimsift.readers.wording import BULLET, is_label, is_prose, one_line, split_label

_PDFIUM = threading.Lock()  # the library must not be entered by two threads
_MARGIN = 0.1  # of the page's height, in which headers and footers stand
_PAGE_NUMBER = re.compile(r"(?:page |- )?\d{1,4}(?: ?(?:of|/) ?\d{1,4}| -)?", re.IGNORECASE)
_FILE_NAME = re.compile(r"untitled|\(anonymous\)|.*\.\w{3,4}|Microsoft \w+ - .*|\S*_\S*", re.IGNORECASE)


def read(data: bytes) -> list[Document]:
    pages, own_title = _pages(data)
    sizes: Counter[float] = Counter()
    for phrase in (phrase for page in pages for phrase in page.phrases):
        sizes[phrase.size] += len(phrase.text)
    if not sizes:
        raise InputError(
            "it has no text, only pictures of pages, so it needs OCR. Run it through OCRmyPDF or the like."
        )
    body = sizes.most_common(1)[0][0]
    levels = sorted((size for size in sizes if size > body * 1.12), reverse=True)
    names = _names(next(page for page in pages if page.phrases), body)
    names += [own_title] if own_title and not _FILE_NAME.fullmatch(own_title) else []
    repeated = _headers_and_footers(pages)
    nodes: list[Node] = []
    for number, page in enumerate(pages, 1):
        for index, node in enumerate(_page_nodes(page, repeated, levels)):
            for part in (node, *node.children, *(cell for row in node.rows for cell in row)):
                part.place, part.page = f"page {number}", number
            if index or not nodes or not _continued(nodes[-1], node):
                nodes.append(node)
    return outline.documents(grouped(nodes), Document(next(iter(names), ""), [], list(dict.fromkeys(names))))


def _pages(data: bytes) -> tuple[list[Page], str]:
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
                pages.append(read_page(page))
                page.close()
            return pages, one_line(file.get_metadata_value("Title"))
        finally:
            file.close()


def _names(page: Page, body: float) -> list[str]:
    """The first page's largest headings."""
    headings: list[Phrase] = []
    for phrase in sorted(page.phrases, key=lambda phrase: (-round(phrase.size), phrase.base)):
        last = headings[-1] if headings else None
        if (
            last
            and abs(last.size - phrase.size) < 0.6
            and 0 < phrase.base - last.base < 1.4 * last.size
            and phrase.size > body * 1.12
        ):
            headings[-1] = replace(phrase, text=join(last.text, phrase.text))
        elif phrase.size > body * 1.12 or phrase.bold and phrase.base < min(p.base for p in page.phrases[:5]) + 1:
            headings.append(phrase)
    found = [heading for heading in headings if len(heading.text) <= 120 and any(map(str.isalpha, heading.text))]
    modelled = [
        heading
        for heading in found[1:4]
        if re.search(r"(?<!^)\d", heading.text) and heading.size >= found[0].size * 0.6
    ]
    best = [*found[:1], *(heading for heading in modelled if len(heading.text) <= 60)]
    return sorted((heading.text for heading in best), key=str.isalpha)  # one bare word is likely a section's name


def _headers_and_footers(pages: list[Page]) -> set[Phrase]:
    """Page numbers, and what stands in the same place in the margins of many pages."""
    places: dict[tuple[str, int], dict[int, Phrase]] = {}
    repeated = set()
    for number, page in enumerate(pages):
        margin = _MARGIN * (page.bottom - page.top)
        lines = lines_of(page.phrases)
        for line in lines:
            for phrase in line if not page.top + margin < line[0].middle < page.bottom - margin else []:
                is_value = phrase.text.isdecimal() and len(line) > 1 and abs(float(phrase.text) - number) > 2
                if _PAGE_NUMBER.fullmatch(phrase.text) and line in (lines[0], lines[-1]) and not is_value:
                    repeated.add(phrase)
                numbered = re.sub(rf"\b(?:{number}|{number + 1})\b", "#", phrase.text, count=1)
                for text in {phrase.text, numbered}:
                    places.setdefault((text, round(phrase.base / 6)), {})[number] = phrase
    for found in places.values():
        if len(found) >= max(2, min(len(pages) * 0.4, 8)):
            repeated.update(found.values())
    return repeated


def _page_nodes(page: Page, repeated: set[Phrase], levels: list[float]) -> Iterator[Node]:
    ruled = ruled_tables(page)
    taken = {phrase for table in ruled for phrase in table.phrases}
    for above, below in pairwise(lines_of(page.phrases)):  # a table's header, repeated on each page, is no page header
        heads_table = 2 < len(above) >= len(below) - 1 and len(below) > 2 and not repeated.intersection(below)
        if heads_table and below[0].base - above[0].base < 3 * above[0].size:
            repeated.difference_update(above)
    tables = {table.frame: table.table for table in ruled}
    free = [phrase for phrase in page.phrases if phrase not in taken and phrase not in repeated]
    for lines in regions([*free, *tables]):
        yield from _region_nodes(lines, tables, page, levels)


def _region_nodes(lines: list[Line], tables: dict[Phrase, Node], page: Page, levels: list[float]) -> Iterator[Node]:
    right = max(line[-1].right for line in lines)
    flowing: list[Phrase] = []
    index = 0
    while index < len(lines):
        line, end = lines[index], index + 1
        found = [tables[phrase] for phrase in line if phrase in tables]
        if not found and len(line) > 1:
            end = table_end(lines, index)
            if end > index + 1 or is_label(line[0].text) and line[1].size < line[0].size * 1.3:
                opening = [[flowing.pop()]] if flowing and _starts_value(flowing[-1], line) else []
                found = [unruled_table([*opening, *lines[index:end]], page)]
                line = []
        flowing += [phrase for phrase in line if phrase.text]
        if found:
            yield from _paragraphs(flowing, right, levels)
            yield from found
            flowing = []
        index = end
    yield from _paragraphs(flowing, right, levels)


def _starts_value(above: Phrase, line: Line) -> bool:
    return abs(above.left - line[1].left) < 2 and line[0].base - above.base < 1.4 * above.size


def _paragraphs(phrases: list[Phrase], right: float, levels: list[float]) -> Iterator[Node]:
    """Join wrapped lines, and gather bullets into lists."""
    stacks: list[list[Phrase]] = []  # lines that stand close and look alike
    for phrase in phrases:
        last = stacks[-1][-1] if stacks else None
        alike = last and abs(last.size - phrase.size) < 0.6 and (last.bold == phrase.bold or phrase.size in levels)
        if not (last and alike and 0 < phrase.base - last.base < 1.75 * phrase.size and phrase.left < last.right):
            stacks.append([])
        stacks[-1].append(phrase)
    nodes: list[Node] = []
    for stack in stacks:
        edge = max(phrase.right for phrase in stack)
        ends_sentence = any(phrase.text.endswith(".") or ". " in phrase.text for phrase in stack)
        is_heading = stack[0].size in levels and len(stack) <= 3
        texts = [stack[0].text]
        for before, phrase in pairwise(stack):
            if is_heading and not split_label(phrase.text) or runs_on(before, phrase, edge if ends_sentence else right):
                texts[-1] = join(texts[-1], phrase.text)
            else:
                texts.append(phrase.text)
        for text in texts:
            if is_heading and not is_prose(text) and not BULLET.match(text) and not split_label(text):
                nodes.append(Node("heading", text, level=min(levels.index(stack[0].size) + 1, 8)))
            elif BULLET.match(text) and nodes and nodes[-1].kind == "list":
                nodes[-1].children.append(Node(text=text))
            else:
                node = Node(text=text, strong=stack[0].bold)
                nodes.append(Node("list", children=[node]) if BULLET.match(text) else node)
    yield from nodes


def _continued(last: Node, node: Node) -> bool:
    """Add the first thing on a page to the last one on the page before, if it goes on from there."""
    if last.kind == node.kind == "table" and len(last.rows[0]) == len(node.rows[0]):
        again = [cell.text for cell in last.rows[0]] == [cell.text for cell in node.rows[0]]
        marked = all(cell.strong for cell in node.rows[0] if cell.text)
        if again or not marked and split_header(last.rows)[1]:
            last.rows += node.rows[again:]
            return True
    if (
        last.kind == node.kind == "text"
        and node.text[0].islower()
        and len(last.text) > 40
        and last.text[-1] not in ".!?:"
    ):
        last.text = join(last.text, node.text)
        return True
    return False
