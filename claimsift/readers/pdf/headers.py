"""The header of a table that has no rules round its cells: which lines it takes, and each column's name."""

import re

from claimsift.readers.pdf.column_spans import ColumnRange, ColumnSpans
from claimsift.readers.pdf.geometry import Line, Page, Phrase, are_bold
from claimsift.readers.pdf.wrapping import join, starts_midway
from claimsift.readers.tree import Node

YEAR = re.compile(r"\b(?:(?:FY ?)?(?:19|20)\d\d|FY ?\d\d)\b(?![.,]\d)")
AMOUNT = re.compile(r"[^\w\s]{0,2} ?\.?\d")
_MAX_LINES = 8
_MAX_PLAIN_LINES = 3  # more, with nothing to set them apart, are the end of a row from the page before
_MOSTLY_BOLD, _MOSTLY_WRAPPED = 0.8, 0.7  # shares of a table's lines, and of a line's cells
_TIGHT = 1.6  # from one line of a cell to its next, in sizes of the type


def header_height(lines: list[Line], page: Page) -> int:
    """How many lines head the table, if their type, their place or a rule sets them apart."""
    labels_end = ColumnSpans(lines, page).right(0)
    values = [[phrase for phrase in line if phrase.left >= labels_end] for line in lines]
    if max(map(len, values)) < 2:
        return 0
    height = _height_by_wording(lines, values)
    is_one_row = height == 1 or 0 < lines[0][0].row == lines[height - 1][0].row
    is_plain = not all(phrase.bold for phrase in lines[0]) and not YEAR.search(lines[0][-1].text)
    has_corner = any(len(line) > len(cells) for line, cells in zip(lines[:height], values, strict=False))
    heads_figures = height < len(lines) and _amounts(values[height]) * 2 > len(values[height])
    if is_plain and ((is_one_row and has_corner) or (height > _MAX_PLAIN_LINES and not heads_figures)):
        height = 0  # what the cells hold will tell
    height = max(height, _height_by_rule(lines, values, labels_end, page))
    return height if any(len(line) > 1 for line in lines[height:]) else 0


def _height_by_wording(lines: list[Line], values: list[Line]) -> int:
    """How many lines read as a header. `values` are each line's phrases to the right of the labels."""
    is_body_bold = sum(are_bold(line) for line in values if line) > _MOSTLY_BOLD * sum(map(bool, values))
    height = 0
    has_corner = False
    for index, (line, cells) in enumerate(zip(lines[:-1][:_MAX_LINES], values, strict=False)):
        if not cells:
            continue  # a note in the corner, if more of the header follows
        is_labelled = len(cells) < len(line)
        follows_bold_header = height and lines[height - 1][-1].bold and not is_body_bold
        if index and 0 < line[0].row == lines[index - 1][0].row:  # the file writes it in the row above
            is_heading = True
        elif are_bold(cells) and not is_body_bold:
            is_heading = not (is_labelled and has_corner and _amounts(cells) == len(cells))
        elif (height and line[0].row) or (is_labelled and follows_bold_header):
            is_heading = False
        else:
            is_heading = _is_plain_heading(lines, index, cells, height, has_corner)
        if not is_heading or index > height + 2:
            break
        height, has_corner = index + 1, has_corner or is_labelled
    return height


def _is_plain_heading(lines: list[Line], index: int, cells: Line, height: int, has_corner: bool) -> bool:
    """True if a line that its type does not set apart belongs to the header of `height` lines above it."""
    line, above, amounts = lines[index], lines[index - 1][0], _amounts(cells)
    if len(cells) == len(line):  # it has no label
        opens_table = index == 0 and len(cells) > 1 and not _is_centred_label(lines)
        return amounts * 2 <= len(cells) or opens_table
    if not has_corner:
        return amounts * 3 <= len(cells) and not _is_filled(lines[:height], cells)
    is_tight = line[0].base - above.base < _TIGHT * above.size
    are_wrapped = sum(starts_midway(phrase.text) for phrase in line) >= _MOSTLY_WRAPPED * len(cells)
    return not amounts and is_tight and are_wrapped


def _height_by_rule(lines: list[Line], values: list[Line], labels_end: float, page: Page) -> int:
    """The lines of words above the first rule across the labels, if figures follow it."""
    for index in range(1, min(len(lines), _MAX_LINES)):
        if _amounts(values[index - 1]) * 2 > len(values[index - 1]):
            return 0
        top, bottom = lines[index - 1][0].middle, lines[index][0].middle
        if any(top < rule.at < bottom and rule.start < labels_end - 5 < rule.end for rule in page.across):
            below = next((cells for cells in values[index:] if cells), [])
            return index if index > 1 and _amounts(below) * 2 > len(below) else 0
    return 0


def _amounts(cells: Line) -> int:
    return sum(bool(AMOUNT.match(YEAR.sub("year", phrase.text))) for phrase in cells)


def _is_filled(header: list[Line], cells: Line) -> bool:
    """Whether the last line of a header already names each of these cells, which then are the first row."""
    if not header or any(YEAR.search(cell.text) or starts_midway(cell.text) for cell in cells):
        return False
    is_wrapped = cells[0].base - header[-1][0].base < 1.3 * cells[0].size
    return len(header[-1]) >= len(cells) and not is_wrapped


def _is_centred_label(lines: list[Line]) -> bool:
    return lines[1][0].base - lines[0][0].base < 0.9 * lines[0][0].size


def add_empty_columns(columns: ColumnSpans, header: list[Line]) -> None:
    """A header may name a column that no row fills, such as the least values where only typical ones are given."""
    last = header[-1] if header else []
    unused = [[p.left, p.right] for p in last if not any(p.overlaps(*extent) for extent in columns.extents)]
    if len(last) > len(columns) and len(last) == len(columns) + len(unused):
        columns.extents = sorted(columns.extents + unused)


def header_cells(lines: list[Line], columns: ColumnSpans) -> list[Node]:
    """One name for each column, from all that stands above it."""
    names = [""] * len(columns) if lines else []
    below: dict[Phrase, ColumnRange] = {}
    for line in reversed(lines):
        is_full = len(line) == len(columns) - (columns.hit(line[0]).first > 0)
        in_turn = [ColumnRange(at, at) for at in range(len(columns) - len(line), len(columns))]
        spans = dict(zip(line, in_turn if is_full else columns.of_headers(line, below), strict=True))
        for phrase, span in spans.items():
            for column in range(span.first, span.last + 1) if span.first else [0]:
                names[column] = join(phrase.text, names[column]).strip()
        below = spans
    return [Node(text=name, header=True) for name in names]
