"""Word documents."""

import io
import re
from typing import Any

from claimsift.documents import Document
from claimsift.readers import outline
from claimsift.readers.boxes import TICKED, UNTICKED
from claimsift.readers.laid_out_pairs import add_item, grouped, with_pairs
from claimsift.readers.limits import check_archive
from claimsift.readers.line_kinds import is_label, one_line, raised, split_label, tidy, without_marks
from claimsift.readers.markdown import opening_heading
from claimsift.readers.symbols import as_drawn
from claimsift.readers.tables.decimals import settle_unclear
from claimsift.readers.tree import Node

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_OFF = (None, "0", "false", "off")
_UNREAD = (f"{_W}del", f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")


def read(data: bytes) -> list[Document]:
    import docx

    file = io.BytesIO(data)
    check_archive(file, "DOCX")
    word = docx.Document(file)
    for element in list(word.element.body.iter(*_UNREAD)):
        element.getparent().remove(element)
    styles = {style.style_id: (style.name or "").lower() for style in word.styles}
    root = _Body(styles).contents(word.element.body)
    first = root.children[0] if root.kind == "box" else root
    name = first.text if first.kind == "text" and first.strong and is_label(first.text) else opening_heading(root)
    names = list(dict.fromkeys(filter(None, [name, one_line(word.core_properties.title or "")])))
    names = [name for name in names if name != "Word Document"]  # what python-docx calls a file with no title
    return outline.documents(root, Document(next(iter(names), ""), [], names))


def _setting(element: Any, path: str) -> str | None:
    """The value of a property such as "pPr/pStyle": None if it is absent, "" if it is there with no value."""
    found = element.find("/".join(_W + tag for tag in path.split("/")))
    return None if found is None else found.get(f"{_W}val", "")


def _is_on(run: Any, name: str) -> bool:
    return _setting(run, f"rPr/{name}") not in _OFF


def _parts(element: Any, *tags: str) -> list[Any]:
    """The outermost descendants with these tags. Content controls, links and tracked insertions wrap them."""
    wanted = [_W + tag for tag in tags]
    return [part for child in element for part in ([child] if child.tag in wanted else _parts(child, *tags))]


class _Body:
    def __init__(self, styles: dict[str, str]) -> None:
        self.styles = styles

    def contents(self, element: Any) -> Node:
        nodes: list[Node] = []
        for part in _parts(element, "p", "tbl"):
            if part.tag == f"{_W}tbl":
                nodes.append(self._table(part))
                continue
            style = self.styles.get(_setting(part, "pPr/pStyle") or "", "")
            node = self._paragraph(part, style)
            if node.words and not style.startswith("toc"):
                listed = _setting(part, "pPr/numPr/numId") not in (None, "0") or re.match("list (bullet|number)", style)
                if listed and node.kind != "heading":
                    depth = int(style[-1]) - 1 if style[-1:].isdigit() else int(_setting(part, "pPr/numPr/ilvl") or 0)
                    add_item(nodes, node, min(depth, 8))
                elif node.kind == "table" and nodes and nodes[-1].kind == "table" and nodes[-1].style == "tabs":
                    nodes[-1].rows += node.rows
                else:
                    nodes.append(node)
            nodes += [box for box in map(self.contents, _parts(part, "txbxContent")) if box.words]
        return grouped(with_pairs(nodes) if any(node.lead for node in nodes) else nodes)

    def _paragraph(self, paragraph: Any, style: str) -> Node:
        pieces, bold = _visible_runs(paragraph)
        text = without_marks("".join(pieces))
        rank = re.fullmatch(r"heading ([1-9])", style)
        level = int(rank[1]) if rank else int(_setting(paragraph, "pPr/outlineLvl") or 9) + 1
        if style == "title" or level < 10:
            return Node("heading", one_line(text), level=1 if style == "title" else min(level + 1, 8))
        rows = [[tidy(cell) for cell in line.split("\t") if cell.strip()] for line in text.split("\n")]
        if all(len(row) > 1 and is_label(row[0]) and not split_label(row[0]) for row in rows):
            return Node("table", rows=[[Node(text=cell) for cell in row] for row in rows], style="tabs")
        lead = "" if all(bold) else one_line("".join(pieces[: bold.index(False)]))
        return Node(text=tidy(text), strong=bool(bold) and all(bold), lead=lead)

    def _table(self, table: Any) -> Node:
        rows: list[list[Node]] = []
        for line in _parts(table, "tr"):
            if _setting(line, "trPr/hidden") not in _OFF:
                continue
            row = [Node()] * min(int(_setting(line, "trPr/gridBefore") or 0), 63)
            for cell in _parts(line, "tc"):
                continues = _setting(cell, "tcPr/vMerge") in ("", "continue") and rows and len(rows[-1]) > len(row)
                node = rows[-1][len(row)] if continues else self.contents(cell)
                node.header |= _setting(line, "trPr/tblHeader") is not None
                row += [node] * min(int(_setting(cell, "tcPr/gridSpan") or 1), 63)  # Word allows 63 columns
            rows.append(row)
        if len(rows) == 1 and any(cell.kind != "text" for cell in rows[0][:1]):  # columns of a page, not a table
            return grouped([cell for cell in dict.fromkeys(rows[0]) if cell.words])
        settle_unclear(rows)
        return Node("table", rows=rows)


def _run_text(part: Any) -> str:
    if part.tag == f"{_W}sym":
        return as_drawn(chr(int(part.get(f"{_W}char", "20"), 16)), part.get(f"{_W}font", ""))
    if part.tag == f"{_W}fldChar":
        return _form_field(part)
    if part.tag == f"{_W}t":
        fonts = part.getparent().find(f"{_W}rPr/{_W}rFonts")
        return as_drawn(part.text or "", "" if fonts is None else fonts.get(f"{_W}ascii", ""))
    return _SIGNS.get(part.tag, "")


def _form_field(field: Any) -> str:
    """What a check box or a drop-down list shows. Other fields have their text in the runs that follow."""
    if (box := field.find(f"{_W}ffData/{_W}checkBox")) is not None:
        state = _setting(box, "checked")
        state = _setting(box, "default") if state is None else state
        return f" {UNTICKED if state in _OFF else TICKED} "
    if (menu := field.find(f"{_W}ffData/{_W}ddList")) is not None:
        options = [entry.get(f"{_W}val", "") for entry in menu.iter(f"{_W}listEntry")]
        chosen = int(_setting(menu, "result") or _setting(menu, "default") or 0)
        return "".join(options[chosen : chosen + 1])
    return ""


def _visible_runs(paragraph: Any) -> tuple[list[str], list[bool]]:
    """The text of each run that is neither hidden nor struck out, and whether it is bold."""
    pieces: list[str] = []
    bold: list[bool] = []
    for run in _parts(paragraph, "r"):
        text = "".join(map(_run_text, run))
        if _setting(run, "rPr/vertAlign") == "superscript":
            text = raised("".join(pieces[-3:]), text)
        if text and not _is_on(run, "vanish") and not _is_on(run, "strike"):
            pieces.append(text)
            bold.append(_is_on(run, "b") or (text.isspace() and all(bold[-1:])))
    return pieces, bold
