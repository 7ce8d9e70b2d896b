"""PowerPoint presentations: the text and tables of each slide that is shown."""

import io
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Document
from claimsift.readers import outline
from claimsift.readers.laid_out_pairs import add_item, grouped
from claimsift.readers.limits import check_archive
from claimsift.readers.line_kinds import one_line, raised, tidy, without_marks
from claimsift.readers.symbols import as_drawn
from claimsift.readers.tables.decimals import settle_unclear
from claimsift.readers.tree import Node
from claimsift.readers.typed_lines import text_layout

_MARGINS = {"DATE", "FOOTER", "HEADER", "SLIDE_NUMBER"}


def read(data: bytes) -> list[Document]:
    import pptx

    file = io.BytesIO(data)
    check_archive(file, "PPTX")
    numbered = enumerate(pptx.Presentation(file).slides, 1)
    slides = [_slide(slide, f"slide {number}") for number, slide in numbered if slide.element.get("show") != "0"]
    names = [node.text for slide in slides[:1] for node in slide[:1] if node.kind == "heading"]
    root = grouped([grouped(slide) for slide in slides if slide])
    return outline.documents(root, Document("".join(names), [], names))


def _slide(slide: Any, place: str) -> list[Node]:
    title = slide.shapes.title
    heading = "" if title is None else one_line(" ".join(map(_text, title.text_frame.paragraphs)))
    nodes = [Node("heading", heading, level=2)] if heading else []
    for shape in _shapes(slide.shapes):
        if getattr(shape, "has_table", False):
            nodes.append(_table(shape.table))
        elif shape.has_text_frame and shape != title:
            nodes += _paragraphs(shape)
    for node in nodes:
        node.set_place(place)
    return nodes


def _shapes(shapes: Any) -> Iterator[Any]:
    """The shapes that are shown, from the top down, with those of a group together."""
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        is_in_margin = shape.is_placeholder and shape.placeholder_format.type.name in _MARGINS
        if not is_in_margin and not shape.element.xpath("*/p:cNvPr[@hidden='1']"):
            yield from _shapes(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _paragraphs(shape: Any) -> list[Node]:
    """Indented paragraphs are a list under the one above them."""
    nodes: list[Node] = []
    for paragraph in shape.text_frame.paragraphs:
        text = _text(paragraph)
        node = text_layout(text) if "\t" in text else Node(text=tidy(text))
        if node.words and paragraph.level:
            add_item(nodes, node, paragraph.level - 1)
        elif node.words:
            node.strong = all(run.font.bold for run in paragraph.runs)
            nodes.append(node)
    return nodes


def _text(paragraph: Any) -> str:
    pieces: list[str] = []
    for part in paragraph._p.content_children:  # its runs, line breaks and fields
        text = as_drawn(part.text.replace("\v", "\n"), "".join(part.xpath("a:rPr/a:latin/@typeface")))
        if part.xpath("a:rPr[@baseline > 0]"):
            text = raised("".join(pieces[-3:]), text)
        if not part.xpath("a:rPr[@strike and @strike != 'noStrike']"):
            pieces.append(text)
    return without_marks("".join(pieces))


def _table(table: Any) -> Node:
    cells = [list(row.cells) for row in table.rows]
    rows = [[Node(text=tidy("\n".join(map(_text, cell.text_frame.paragraphs)))) for cell in row] for row in cells]
    for top, row in enumerate(cells):
        for left, cell in enumerate(row):
            for covered in rows[top : top + cell.span_height] if cell.is_merge_origin else []:
                span = slice(left, left + cell.span_width)
                covered[span] = [rows[top][left]] * len(covered[span])
    settle_unclear(rows)
    return Node("table", rows=rows)
