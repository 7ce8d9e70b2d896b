"""Walk a page's layout and give each piece of text its label and headings."""

import re
from dataclasses import dataclass, replace

from claimsift.documents import Block, Document
from claimsift.language.words import has_digit
from claimsift.readers.boxes import with_boxes_read
from claimsift.readers.catalogue import describe, key_of, own_key
from claimsift.readers.headings import (
    MINOR,
    NOTES,
    ends_aside,
    first_heading,
    heading_level,
    holds_heading,
    lead_in,
    states_something,
    with_questions_apart,
)
from claimsift.readers.laid_out_pairs import with_stacked_pairs
from claimsift.readers.line_kinds import BULLET, as_label, is_label, is_prose, split_label, word_count
from claimsift.readers.tables import column_roles, directions, grids, named_values
from claimsift.readers.tables.products import row_documents
from claimsift.readers.tables.stacks import stacked_tables
from claimsift.readers.tree import Node

OTHER_VOICES = re.compile(
    r"(?:(?:customer|user|reader|top|product) )?(?:reviews|ratings (?:and|&) reviews|testimonials)(?: \(\d+\))?"
    r"|(?:customer|user) (?:opinions|questions|comments|ratings)\b.*|what (?:our )?\w+ (?:are saying|say)\b.*"
    r"|you (?:may|might) (?:also )?(?:like|need|be interested)\b.*|(?:customers|people|others) (?:also|who)\b.*"
    r"|(?:related|similar|recommended|popular|other) (?:products|items|devices|models|articles|posts)\b.*"
    r"|\W*(?:or )?how about these\W*|featured products|(?:pairs|goes) well with|complete the look|reviews? summary"
    r"|frequently bought\b.*|recently viewed\b.*|recommended for you|table of contents",
    re.IGNORECASE,
)


_NOTE_NUMBER = re.compile(r"(?:\[\d{1,2}\][, ]*)+")
_CALL_TO_ACTION = re.compile(
    r"(?:(?:learn|read|see|show|view|find out) (?:more|all|less|details|full details|document)(?: [^\W\d]+){0,4}"
    r"|add to (?:cart|bag|basket|wishlist|compare)|buy(?: now)?|shop now|notify me|click to \w+|back to top"
    r"|skip to [\w ]{1,30}|loading|opens in a new (?:window|tab)|(?:load )?image \d+ (?:of \d+|in [\w ]{1,20}))"
    r"[ .…›>]*",
    re.IGNORECASE,
)
_LONGEST_HEADING = 200  # characters
# In words:
_LONGEST_VALUE = 40  # after a label and a colon
_LONGEST_LISTED_LINE = 20
_LONGEST_PART_OF_VALUE = 4  # one of several boxes that make one value
_LONGEST_CELL = 25  # a longer cell that ends in a full stop is prose


@dataclass(frozen=True)
class _Within:
    """What the surrounding table or list tells about a node."""

    headings: tuple[str, ...] = ()
    column: str = ""
    listed: bool = False

    def under(self, *headings: str) -> "_Within":
        return replace(self, headings=(*self.headings, *filter(None, headings)), listed=True)


def documents(root: Node, main: Document) -> list[Document]:
    """Fill `main` from the layout. Tables with a product in each row add documents of their own."""
    outline = _Outline(main)
    outline.visit(root, _Within())
    rows = (block for block in main.blocks if block.label and not block.column and len(block.headings) < 3)
    own: dict[str, list[str]] = {}
    for block in rows:
        key = key_of(block.label)
        if key in ("name", "title") and (block.page or 1) > 1:
            continue  # of the person who signs
        if key not in ("name", "title", "model", "item", "device", "subject", "product") or _is_own(block):
            own.setdefault(key, []).append(block.text)
    describe(main, {key: texts[0] for key, texts in own.items() if len(set(texts)) == 1})
    return [main, *outline.products]


def _is_own(block: Block) -> bool:
    """True if the row describes the subject itself. "Model" under "Processor" describes a part."""
    return bool(own_key((*(text for text in block.headings if "spec" not in text.lower()), block.label)))


class _Outline:
    def __init__(self, main: Document) -> None:
        self.main = main
        self.products: list[Document] = []
        self.compared: list[Node] = []  # the last header with a product or condition in each column
        self.titles = {key_of(text) for text in (main.title, *main.names)}

    def visit(self, node: Node, within: _Within) -> None:
        if node.kind == "text":
            self._text(node, within)
        elif node.kind == "pair":
            value = node.children[0] if len(node.children) == 1 else Node("box", children=node.children)
            self._value(as_label(node.text), value, replace(within, column=node.column or within.column))
        elif node.kind == "table":
            self._table(node, within)
        elif node.kind == "list":
            for item in node.children:
                self._item(item, replace(within, listed=True))
        elif node.kind == "box":
            self._sequence(node.children, within)
        else:
            self._add(node, node.text, "", within, tabular=False)

    def _sequence(self, nodes: list[Node], within: _Within) -> None:
        """Visit siblings. A heading governs what follows it, up to the next heading of its rank."""
        nodes = with_stacked_pairs(with_questions_apart(nodes))
        open_headings: list[tuple[int, str]] = []  # each with its level, the outermost first
        lead = ""
        for index, node in enumerate(nodes):
            before, following = nodes[index - 1] if index else None, nodes[index + 1 : index + 3]
            level = heading_level(node, following)
            open_headings = _still_open(open_headings, node, level, before)
            path = [text for _, text in open_headings if key_of(text) not in self.titles]
            lead = lead_in(before, node, lead) if before and not level else ""
            own_lead = [lead] if lead and not OTHER_VOICES.fullmatch(lead) else []
            here = replace(within, headings=(*within.headings, *path, *own_lead))
            is_other_voice = any(map(OTHER_VOICES.fullmatch, [*path, as_label(node.text)] if level else path))
            if level:
                self._heading(node, following, here, is_other_voice)
                if len(node.text) <= _LONGEST_HEADING and not (before and _is_last_tab(before, node)):
                    open_headings.append((level, as_label(node.text)))
            elif not is_other_voice:
                follows_heading = path and before and heading_level(before, [node])
                self._below_heading(node, open_headings[-1][0] if follows_heading else 0, following, here)

    def _heading(self, node: Node, following: list[Node], within: _Within, is_other_voice: bool) -> None:
        """Add a heading as a block of its own if it states a fact."""
        if not is_other_voice and key_of(node.text) not in self.titles and states_something(node, following):
            self._add(node, node.text, "", within, tabular=False)

    def _below_heading(self, node: Node, rank: int, following: list[Node], within: _Within) -> None:
        """Visit a node. One short line alone under a heading of `rank` becomes a value that the heading labels."""
        alone = not following or 0 < heading_level(following[0], following[1:]) <= rank
        plain = node.kind == "text" and not is_prose(node.text) and not split_label(node.text)
        if rank and alone and plain and is_label(label := within.headings[-1]) and not NOTES.fullmatch(label):
            self._value(label, node, replace(within, headings=within.headings[:-1]))
        else:
            self.visit(node, within)

    def _text(self, node: Node, within: _Within) -> None:
        lines = node.text.split("\n")
        has_inner_heading = any(line.endswith(":") and is_label(line) for line in lines[:-1])
        if has_inner_heading:
            self._sequence([replace(node, text=line, lead="", strong=False) for line in lines], within)
            return
        has_structure = any(split_label(line) or BULLET.match(line) for line in lines)
        is_wrapped_paragraph = not has_structure and is_prose(node.text) and not all(map(is_prose, lines))
        for line in [" ".join(lines)] if is_wrapped_paragraph else lines:
            self._line(node, line, within)

    def _line(self, node: Node, line: str, within: _Within) -> None:
        in_notes = any(map(NOTES.fullmatch, within.headings[-1:]))
        bullet = BULLET.match(line)
        opening = bullet or _NOTE_NUMBER.match(line)
        line = line[opening.end() :] if opening else line
        labelled = None if in_notes else split_label(line)
        if labelled and (word_count(labelled[1]) <= _LONGEST_VALUE or node.lead):
            self._add(node, labelled[1], labelled[0], within, tabular=True)
            return
        is_fragment = word_count(line) <= _LONGEST_LISTED_LINE and line[-1:] not in ".!?:"
        is_listed = bool(within.listed or bullet or (within.headings and is_fragment))
        self._add(node, line, "", within, tabular=is_listed and not is_prose(line) and not in_notes)

    def _item(self, item: Node, within: _Within) -> None:
        """A list's item. One with a list below it is that list's heading."""
        if item.kind != "box" or item.children[0].kind != "text" or item.children[1].kind != "list":
            self.visit(item, within)
            return
        first = item.children[0]
        labelled = split_label(first.text)
        heading = labelled[0] if labelled else as_label(first.text) if is_label(first.text) else ""
        is_whole = not labelled and heading and not has_digit(heading)
        if not is_whole:
            self.visit(first, within)
        self._sequence(item.children[1:], within.under(heading, lead_in(first, item.children[1], "")))

    def _value(self, label: str, cell: Node, within: _Within) -> None:
        """A labelled cell: one block, or a section if it has a structure of its own."""
        if OTHER_VOICES.fullmatch(label):
            return
        if _is_one_value(cell):
            lines = (line[found.end() :] if (found := BULLET.match(line)) else line for line in cell.words.split("\n"))
            self._add(cell, "\n".join(lines) or cell.words, label, within, tabular=True)
            return
        if has_digit(label) and is_prose(cell.words):
            self._add(cell, label, "", within, tabular=False)  # a headline with a figure of its own
        self.visit(cell, within.under(label))

    def _table(self, table: Node, within: _Within) -> None:
        for rows in stacked_tables(table.rows):
            self._one_table(replace(table, rows=rows), within)

    def _one_table(self, table: Node, within: _Within) -> None:
        rows = grids.unfolded(grids.with_signs_joined(grids.trimmed(table.rows)))
        if not rows or _has_only_labels(table, rows):
            return
        is_only_a_header = len(rows) == 1 and all(cell.header for cell in grids.distinct(rows[0]))
        if is_only_a_header and len(table.rows[0]) > 2:  # it floats above the tables that follow
            has_empty_corner = len(table.rows[0]) > len(rows[0])
            self.compared = [Node(), *rows[0]] if has_empty_corner else rows[0]
            return
        titles, header, body = grids.split_header(rows)
        if len(header) > 2 and not directions.has_attribute_columns(header, body):
            self.compared = rows[len(titles)]
        elif not header and len(rows[0]) == len(self.compared) > 2 and _has_only_values(rows):
            rows = [self.compared, *rows]  # a comparison that goes on in a table for each section
        if len(header) > 2 and len(body) > 1 and directions.lists_products(header, body):
            self._add_products(header, body, rows[0][0].page)
        else:
            self._add_values(rows, within.under(as_label(table.text)) if table.text else within)

    def _add_products(self, header: grids.Header, body: grids.Grid, page: int | None) -> None:
        for product in row_documents(header, body):
            product.blocks = [replace(block, page=page) for block in product.blocks]
            product.url, product.brand, product.is_in_page = self.main.url, product.brand or self.main.brand, True
            self.products.append(product)

    def _add_values(self, rows: grids.Grid, within: _Within) -> None:
        for headings, label, column, cell in named_values.entries(rows):
            here = replace(within.under(*headings), column=column or within.column)
            is_short_lines = cell.kind == "text" and "\n" in cell.text and not is_prose(cell.text)
            if label or is_short_lines:
                self._value(label, cell, here)
            else:
                self.visit(cell, here)

    def _add(self, node: Node, text: str, label: str, within: _Within, *, tabular: bool) -> None:
        says_something = any(map(str.isalnum, text)) or (label and text)
        is_list_number = not label and re.fullmatch(r"\d{1,2}[.)]", text)
        if not says_something or is_list_number or _CALL_TO_ACTION.fullmatch(text):
            return
        headings = tuple(text for text in dict.fromkeys(within.headings) if key_of(text) not in self.titles)
        block = Block(text, label, headings, within.column, tabular, node.place, node.page)
        blocks = self.main.blocks
        if blocks and _is_remark_on(blocks[-1], block):
            blocks[-1] = replace(blocks[-1], text=f"{blocks[-1].text} {text}")
        else:
            blocks += with_boxes_read(block)


def _still_open(headings: list[tuple[int, str]], node: Node, level: int, before: Node | None) -> list[tuple[int, str]]:
    """The headings that go on governing at this node. `level` is the node's own, or 0 if it is no heading."""
    innermost = headings[-1][0] if headings else 0
    if level:
        closed_from = level
    elif innermost > MINOR and before and ends_aside(node, before):
        closed_from = MINOR + 1
    elif first := first_heading(node):
        closed_from = first.level
    elif innermost >= MINOR and holds_heading(node):
        closed_from = MINOR
    else:
        return headings
    return [heading for heading in headings if heading[0] < closed_from]


def _is_one_value(cell: Node) -> bool:
    """False for a cell that holds a paragraph, or labels, lists or tables of its own."""
    lines = cell.words.split("\n")
    is_long = word_count(cell.words) > _LONGEST_CELL and cell.words.endswith(".")
    if is_long and (len(lines) == 1 or is_prose(lines[0])):
        return False
    labelled = sum(split_label(line) is not None for line in lines)
    if cell.kind in ("text", "heading"):
        return labelled < 2
    is_flat = cell.kind not in ("table", "pair") and all(part.kind == "text" for part in cell.children)
    return is_flat and not labelled and all(word_count(line) <= _LONGEST_PART_OF_VALUE for line in lines)


def _has_only_labels(table: Node, trimmed: grids.Grid) -> bool:
    """True for a table of two columns whose second is empty."""
    return len(trimmed[0]) == 1 and all(len(row) == 2 and not row[1].words for row in table.rows)


def _is_last_tab(before: Node, node: Node) -> bool:
    """Whether "Reviews" only ends a row of tabs, and so does not head the panels that follow it."""
    are_alike = (before.kind, before.level, before.strong) == (node.kind, node.level, node.strong)
    return are_alike and bool(OTHER_VOICES.fullmatch(as_label(node.text)))


def _is_remark_on(above: Block, block: Block) -> bool:
    """Whether a block is only a bracket that belongs to the line above it: "(departures)"."""
    is_bracket = not block.label and re.fullmatch(r"\([^()]{1,200}\)", block.text)
    is_beside = block.headings in (above.headings, (*above.headings, above.label)) and block.column == above.column
    return bool(is_bracket) and is_beside and block.page == above.page and len(above.text) < 500


def _has_only_values(rows: grids.Grid) -> bool:
    """Whether all columns but the first hold values."""
    return len(column_roles.find_columns([], rows).values) == len(rows[0]) - 1
