"""Turn HTML elements into a page's layout."""

import re
from typing import Any

from claimsift.errors import InputError
from claimsift.readers.html.clutter import remove_unread
from claimsift.readers.html.controls import resolve_controls
from claimsift.readers.html.dom import roles, text_of
from claimsift.readers.html.hidden import remove_hidden
from claimsift.readers.html.inline import INLINE, text_node
from claimsift.readers.html.marks import resolve_marks
from claimsift.readers.laid_out_pairs import grouped, with_pairs
from claimsift.readers.limits import MAX_NESTING, TOO_DEEP, TOO_MANY_CELLS
from claimsift.readers.line_kinds import one_line
from claimsift.readers.tree import Node
from claimsift.readers.typed_lines import text_layout

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_CELL_ROLES = {"cell", "gridcell", "rowheader", "columnheader"}
_TITLE_CLASS = re.compile(r"(?:title|heading|headline|\bh[2-6])(?:$| )", re.IGNORECASE)
_MAX_SPAN_GROWTH = 200  # how many times larger spans may make a table
_SMALL_TABLE = 10_000  # cells; spans may always make one so large
_WIDEST_SPAN = 24  # columns, unless a row has more cells


def parse(markup: str) -> Any:
    """The root element. Nothing is fetched and no entity is expanded."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = re.sub(r"</(?:body|html)\s*>|[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", markup, flags=re.IGNORECASE)
    root = etree.fromstring(markup.encode("utf-8", "ignore") or b" ", parser)
    if root is None:
        return html.Element("html")
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_NESTING:
            raise InputError(TOO_DEEP)
    return root


def fragment(markup: str) -> Node:
    """The layout of markup that is all content, with no navigation round it."""
    root = parse(f"<body>{markup}")
    resolve_marks(root)
    keep_visible(root)
    return layout(root)


def keep_visible(root: Any) -> None:
    """Leave only what a browser shows, with boxes and menus as text."""
    remove_hidden(root)
    resolve_controls(root)
    remove_unread(root)


def fragment_text(markup: str) -> str:
    return fragment(markup).words


def layout(root: Any) -> Node:
    return _LayoutBuilder(root).node(root)


class _LayoutBuilder:
    def __init__(self, root: Any) -> None:
        self.blocks: set[Any] = set()  # the elements that break a line, or hold one that does
        for element in root.iter():
            breaks = (element.tag not in INLINE and not _is_inline_widget(element)) or _CELL_ROLES & roles(element)
            if breaks and (element.tag == "hr" or any(map(str.strip, element.itertext()))):
                while element is not None and element not in self.blocks:
                    self.blocks.add(element)
                    element = element.getparent()

    def node(self, element: Any) -> Node:
        tag, role = element.tag, roles(element)
        if tag in _HEADINGS or "heading" in role or tag in ("summary", "legend", "button") or _is_switch(element):
            level = element.get("aria-level", "")
            rank = _HEADINGS.get(tag) or (int(level) if level in tuple("123456") else 6)
            parts = self._children(element)
            if len(parts) == 1 and parts[0].kind == "heading":
                return parts[0]
            text = one_line(" ".join(part.words for part in parts))
            return Node("heading", text, level=rank) if text else Node()
        if tag == "pre":
            return text_layout(element.text_content())
        if (tag == "table" or role & {"table", "grid", "treegrid"}) and (table := self._table(element)):
            return table
        if tag == "dl":
            return self._definitions(element)
        node = grouped(with_pairs(self._children(element)), "list" if tag in ("ul", "ol") or "list" in role else "box")
        node.strong |= node.kind == "text" and bool(_TITLE_CLASS.search(element.get("class", "")))
        node.style = f"{tag} {element.get('class', '')}"
        return node

    def _children(self, element: Any) -> list[Node]:
        nodes: list[Node] = []
        run: list[Any] = [element.text or ""]
        in_grid = _is_grid_of_spans(element)
        for child in element:
            if in_grid or child in self.blocks:
                nodes += [text_node(run), self.node(child)]
                run = []
            else:
                run.append(child)
            run.append(child.tail or "")
        return [node for node in (*nodes, text_node(run)) if node.text or node.children or node.rows]

    def _definitions(self, element: Any) -> Node:
        nodes: list[Node] = []
        for part in element.xpath("* | div/dt | div/dd | div/div/dt | div/div/dd"):
            if part.tag == "dt":
                nodes.append(Node("pair", self.node(part).words))
            elif part.tag == "dd" and nodes and nodes[-1].kind == "pair":
                nodes[-1].children += [value for value in [self.node(part)] if value.words]
            elif part.find(".//dt") is None:
                nodes.append(self.node(part))
        return grouped([node for node in nodes if (node.children if node.kind == "pair" else node.words)])

    def _table(self, table: Any) -> Node | None:
        """A table with its spans filled in, or None for one that only lays out the page."""
        rows, is_aria = _rows_of(table), table.tag != "table"
        if _is_for_layout(table, rows):
            return None
        cells = self._spans_filled(rows, is_aria)
        if is_aria and all("columnheader" in roles(cell) for cell in rows[0]):
            cells[0][:0] = [Node() for _ in range(max(map(len, rows)) - len(cells[0]))]  # the corner is often left out
        caption = table.find("caption")
        return Node("table", "" if caption is None else text_of(caption), rows=cells)

    def _spans_filled(self, rows: list[list[Any]], is_aria: bool) -> list[list[Node]]:
        """A cell that spans stands, as one and the same node, in each place that it covers."""
        budget = max(_SMALL_TABLE, _MAX_SPAN_GROWTH * sum(map(len, rows)))
        widest = max(map(len, rows))
        grid: list[dict[int, Node]] = [{} for _ in rows]
        made: dict[Any, Node] = {}
        for top, row in enumerate(rows):
            left = 0
            for cell in row:
                while left in grid[top]:
                    left += 1
                is_only_value = is_aria and len(row) == 2 and cell is row[1] and "rowheader" in roles(row[0])
                width = widest - 1 if is_only_value else min(_span(cell, "colspan"), max(widest, _WIDEST_SPAN))
                node = made[cell] = made.get(cell) or self.node(cell)
                node.header = _is_header_cell(cell)
                for line in grid[top : top + _span(cell, "rowspan")]:
                    line.update(dict.fromkeys(range(left, left + width), node))
                    budget -= width
                if budget < 0:
                    raise InputError(TOO_MANY_CELLS)
        return [[line.get(index) or Node() for index in range(max(line, default=-1) + 1)] for line in grid]


def _rows_of(table: Any) -> list[list[Any]]:
    rows = [_within(row, _is_cell) for row in _within(table, _is_row)]
    if table.tag == "table":
        return rows
    loose = _within(table, lambda element: _is_row(element) or "columnheader" in roles(element))
    headers = [header for header in loose if not _is_row(header)]  # pages leave out the row round them
    return _with_row_headers([headers, *rows])


def _is_for_layout(table: Any, rows: list[list[Any]]) -> bool:
    nested = sum(cell.find(".//table") is not None for row in rows for cell in row)
    if not any(rows) or roles(table) & {"presentation", "none"} or nested * 2 >= len(rows):
        return True
    return len(rows) < 4 and bool(table.xpath(".//h1 | .//td[h2 and p[2]]"))  # a few cells that hold whole articles


def _is_header_cell(cell: Any) -> bool:
    is_in_head = cell.getparent().getparent().tag == "thead"
    return cell.tag == "th" or is_in_head or bool(roles(cell) & {"rowheader", "columnheader"})


def _is_switch(element: Any) -> bool:
    """A short line that opens the section below it."""
    is_button = "button" in roles(element) and element.get("aria-expanded") is not None
    return is_button and len(text_of(element)) <= 200


def _with_row_headers(rows: list[list[Any]]) -> list[list[Any]]:
    """In an ARIA table, a row with no header of its own goes on under the one above."""
    filled: list[list[Any]] = []
    for row in filter(None, rows):
        above = filled[-1][:1] if filled and "rowheader" in roles(filled[-1][0]) else []
        spans = above and _span(above[0], "rowspan") > 1
        filled.append(row if spans or roles(row[0]) & {"rowheader", "columnheader"} else above + row)
    return filled


def _is_grid_of_spans(element: Any) -> bool:
    """Inline elements of two alternating kinds with no text between them, which a style sheet sets as rows."""
    if len(element) < 4 or len(element) % 2 or any((text or "").strip() for text in element.xpath("text()")):
        return False
    kinds = [(child.tag, child.get("class")) for child in element]
    return kinds[0] != kinds[1] and kinds == kinds[:2] * (len(kinds) // 2) and element.find("br") is None


def _is_inline_widget(element: Any) -> bool:
    """A custom element with only text inside, which browsers show inline."""
    return "-" in str(element.tag) and not len(element) and bool(element.tail and element.tail.strip())


def _is_row(element: Any) -> bool:
    return element.tag == "tr" or "row" in roles(element)


def _is_cell(element: Any) -> bool:
    return element.tag in ("td", "th") or bool(_CELL_ROLES & roles(element))


def _within(element: Any, wanted: Any) -> list[Any]:
    """The outermost descendants of the wanted kind."""
    return [found for child in element for found in ([child] if wanted(child) else _within(child, wanted))]


def _span(cell: Any, name: str) -> int:
    found = re.match(r"[1-9][0-9]{0,3}", cell.get(name) or cell.get(f"aria-{name}") or "")
    return int(found[0]) if found else 1
