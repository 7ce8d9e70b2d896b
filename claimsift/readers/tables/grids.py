"""A table's cells as a tidy rectangle, and the rows that head it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from claimsift.language.words import has_digit
from claimsift.readers.catalogue import CODE_KEYS, NAME_KEYS, key_of
from claimsift.readers.line_kinds import as_label, is_amount, is_dash, is_figure, is_label, is_unit
from claimsift.readers.tree import Node

Grid = list[list[Node]]
Header = list[tuple[str, ...]]  # each column's headers, from the top down
LABEL_HEADERS = set(
    "attribute attributes characteristic characteristics feature features field key label parameter parameters "
    "property properties spec specs specification specifications technicaldata metric".split()
)
VALUE_HEADERS = set(
    "value values description detail details data information specification specifications spec".split()
)
UNIT_HEADERS = {"unit", "units", "uom"}
_SIGN_BEFORE = re.compile(r"[A-Z]{0,2}[$€£¥₹]\(?")
_SIGN_AFTER = re.compile(r"\)? ?%|\)")
_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d")
_MOST_HEADER_ROWS = 3
_LONGEST_NAME = 80  # characters in a header's cell
_SHORT_SHARE = 0.6  # more than this share of a header's cells are that short
# The share of a column's cells that hold a digit, at most for labels and at least for values.
_DIGITS_IN_LABELS, _DIGITS_IN_VALUES = 0.25, 0.5
SAMPLE = 50  # rows or columns that are enough to judge a table by


def trimmed(rows: Grid) -> Grid:
    """The table as a rectangle, with no empty row or column."""
    filled = [[cell.words not in ("", ":", "```") for cell in row] for row in rows]
    columns = sorted({index for row in filled for index, is_filled in enumerate(row) if is_filled})
    blank = Node()
    kept = (row for row, flags in zip(rows, filled, strict=True) if any(flags))
    rows = [[row[index] if index < len(row) else blank for index in columns] for row in kept]
    side = [row[0].words.rstrip(".") for row in rows[:SAMPLE]]
    numbered = len(columns) > 2 and key_of(side[0]) in ("no", "sno", "srno", "nr", "") and len(side) > 2
    counts = (list(map(str, range(first, first + len(side) - 1))) for first in (0, 1))
    return [row[1:] for row in rows] if numbered and side[1:] in counts else rows


def with_signs_joined(rows: Grid) -> Grid:
    """Put back together the figures that accounts set in several columns: "$", "(1,250" and ")"."""
    for at in reversed(range(1, len(rows[0]) if rows else 0)):
        for sign, beside in ((_SIGN_BEFORE, at + 1), (_SIGN_AFTER, at - 1)):
            if 0 < beside < len(rows[0]) and at < len(rows[0]) and _holds_signs(rows, at, beside, sign):
                rows = [_with_cell_joined(row, at, beside) for row in rows]
                break
    return rows


def _holds_signs(rows: Grid, at: int, beside: int, sign: re.Pattern[str]) -> bool:
    """Whether a column holds signs, and nothing else that stands next to a cell of its own."""
    pairs = [(row[at].words, row[beside].words) for row in rows if row[at].words and row[at] is not row[beside]]
    signs = [text for text, _ in pairs if sign.fullmatch(text)]
    others = [text for text, neighbour in pairs if neighbour and not sign.fullmatch(text)]
    return bool(signs) and not others and not any(key_of(text[:20]) in UNIT_HEADERS for text, _ in pairs)


def _with_cell_joined(row: list[Node], at: int, beside: int) -> list[Node]:
    cell = row[beside]
    if row[at].words and row[at] is not cell:
        text = "".join(row[index].words for index in sorted((at, beside)))
        cell = replace(cell, kind="text", text=text, children=[]) if cell.words else row[at]
    return [cell if index == beside else other for index, other in enumerate(row) if index != at]


def unfolded(rows: Grid) -> Grid:
    """Two tables of labels and values that stand side by side, as one."""
    full = [row for row in rows[:SAMPLE] if len(row) == len(distinct(row)) == 4]
    if len(full) < 2 or len(full) * 2 < len(rows[:SAMPLE]):
        return rows
    repeats_header = [cell.words for cell in full[0][:2]] == [cell.words for cell in full[0][2:]]
    are_labels_marked = all(list(map(_is_marked_as_label, row)) == [True, False] * 2 for row in full)
    if not (repeats_header or are_labels_marked or _has_labels_and_figures_in_turn(full)):
        return rows
    right_rows = rows[1:] if repeats_header else rows
    return [row[:2] for row in rows] + [row[2:] for row in right_rows if row[2] is not row[1]]


def _is_marked_as_label(cell: Node) -> bool:
    return cell.header or cell.strong or cell.words.endswith(":")


def _has_labels_and_figures_in_turn(rows: Grid) -> bool:
    """True if four columns with no header hold words, figures, words and figures."""
    third = [row[2].words for row in rows]
    has_header = not any(has_digit(cell.words) for cell in rows[0])
    if has_header or len(set(third)) < len(third) or not all(map(is_label, third)):
        return False
    digits = [sum(has_digit(row[at].words) for row in rows) / len(rows) for at in range(4)]
    return max(digits[::2]) <= _DIGITS_IN_LABELS and min(digits[1::2]) >= _DIGITS_IN_VALUES


def distinct(row: Sequence[Node]) -> list[Node]:
    return [cell for cell in dict.fromkeys(row) if cell.words]


def split_header(rows: Grid) -> tuple[Grid, Header, Grid]:
    """The title rows, each column's headers from the top down (none if it has no header), and the body."""
    start = 0
    while start < len(rows) - 1 and len(distinct(rows[start])) == 1 and rows[start][0].words:
        start += 1
    if start >= len(rows) - 1:
        return [], [], rows
    if not (_is_header(rows[start], rows[start + 1 : start + SAMPLE]) or heads_groups(rows[start : start + 3])):
        return [], [], rows
    end = start + 1
    last = min(len(rows) - 1, start + _MOST_HEADER_ROWS)
    while end < last and _continues_header(rows[end - 1], rows[end], rows[end + 1]):
        end += 1
    return rows[:start], _column_headers(rows[start:end]), rows[end:]


def _column_headers(rows: Grid) -> Header:
    tiers = [*(_spread(row, below) for row, below in pairwise(rows)), rows[-1]]
    names = [_header_path(column) for column in zip(*tiers, strict=True)]
    if len(rows) > 1 and _holds_units(rows[-1]):
        names = [
            _with_unit(*parts) if cell.words and len(parts) > 1 else parts
            for parts, cell in zip(names, rows[-1], strict=True)
        ]
    keys = [key_of(" ".join(parts)) for parts in names]
    if keys[0] in ("item", "items") and keys[1] in VALUE_HEADERS | UNIT_HEADERS and {"price", "sku"}.isdisjoint(keys):
        names[0] = ("Parameter",)  # an item of a specification, not of a catalogue
    return names


def heads_groups(rows: Grid) -> bool:
    """Whether the first of three rows names groups of the columns that the second names: "Motor" above "Power"."""
    if len(rows) < 3:
        return False
    groups, names, values = rows
    has_gaps = 0 < len(distinct(groups[1:])) < len(distinct(names[1:]))
    spans = any(left is right and left.words for left, right in pairwise(groups[1:]))
    is_note = not spans and names[0].words and distinct(groups) == groups[:2]  # "Prepared by | Sales"
    are_names = all(is_label(cell.words) and not is_figure(cell.words) for cell in distinct([*groups[1:], *names[1:]]))
    return has_gaps and not is_note and are_names and _amounts(names) == 0 < _amounts(values)


def _amounts(row: list[Node]) -> int:
    return sum(is_amount(cell.words) for cell in row[1:])


def _spread(row: list[Node], below: list[Node]) -> list[Node]:
    """A group's name also heads the empty cells to its right, as in a CSV file, which cannot merge them."""
    if _holds_units(below) or any(left is right and left.words for left, right in pairwise(row)):
        return row
    spread = row[:2]
    for cell, name, before in zip(row[2:], below[2:], below[1:], strict=False):
        spread.append(spread[-1] if name.words and before.words and not cell.words else cell)
    return spread


def _header_path(column: Sequence[Node]) -> tuple[str, ...]:
    """A column's headers, without groups that say nothing, such as "Values"."""
    names = [_header_text(cell) for cell in distinct(column)]
    return (*(name for name in names[:-1] if key_of(name) not in VALUE_HEADERS), *names[-1:])


def _with_unit(*parts: str) -> tuple[str, ...]:
    *groups, label, unit = parts
    if is_dash(unit) or key_of(unit) in UNIT_HEADERS:
        return (*groups, label)
    unit = f"({unit.strip('()[]')})"
    return (*groups, label if unit in label else f"{label} {unit}")


def _header_text(cell: Node) -> str:
    """A header without the price and the slogan that may stand below the name."""
    return as_label(cell.words if cell.kind == "text" else next(cell.lines()))


def _is_header(row: list[Node], below: Grid) -> bool:
    """True if the row names the columns of the rows below it. Markup and known words decide first."""
    keys = [key_of(cell.words[:_LONGEST_NAME]) for cell in row]
    is_marked = all(cell.header or cell.strong for cell in distinct(row))
    if len(row) == 2:
        return keys[1] in VALUE_HEADERS or (is_marked and not has_digit(keys[1]))
    if is_marked:
        return len(row) > 2
    opens_with_label = row[0].words.endswith(":") and below[0][0].words.endswith(":")
    opens_with_group = len(row) == 3 and row[0].words and below[0][0] is row[0]
    if len(row) < 2 or opens_with_label or opens_with_group:
        return False
    has_known_header = keys[0] in LABEL_HEADERS or not UNIT_HEADERS.isdisjoint(keys)
    return has_known_header or _reads_as_header(row, keys[0], below)


def _reads_as_header(row: list[Node], corner: str, below: Grid) -> bool:
    """For a row that nothing marks: years or short names make a header, and mostly figures do not."""
    values = [cell.words for cell in row[1:]]
    is_row_header = row[0].header and not row[1].header
    has_unit_second = row[0].words and is_unit(values[0].partition("\n")[0]) and values[0].islower() and _amounts(row)
    if is_row_header or has_unit_second:
        return False
    are_short = sum(0 < len(value) <= _LONGEST_NAME for value in values) > len(values) * _SHORT_SHARE
    has_group_column = len(row) == 3 and sum(not cells[0].words for cells in below) * 2 >= len(below)
    are_figures = sum(map(is_figure, values)) * 2 >= len(values)
    figures_may_be_names = not row[0].words or corner in NAME_KEYS + CODE_KEYS
    return _holds_years(row) or (are_short and not has_group_column and (figures_may_be_names or not are_figures))


def _holds_years(row: list[Node]) -> bool:
    return bool(distinct(row[1:])) and all(_YEAR.fullmatch(cell.words) for cell in distinct(row[1:]))


def _holds_units(row: list[Node]) -> bool:
    is_unnamed = not row[0].words or (key_of(row[0].words[:20]) in UNIT_HEADERS and bool(distinct(row[1:])))
    return is_unnamed and all(is_unit(cell.words) or is_dash(cell.words) for cell in distinct(row[1:]))


def _continues_header(above: list[Node], row: list[Node], below: list[Node]) -> bool:
    spans = any(left is right and left.words and left is not above[0] for left, right in pairwise(above))
    marked = all(cell.header for cell in distinct(row)) and len(distinct(row)) > 1
    ends_dates = _holds_years(row) and (not row[0].words or row[0].words[0] == "(" or above[-1].words.endswith(","))
    has_no_label = row[0] is above[0] or above[0] is above[1] or not row[0].words or not above[0].words
    return marked or ends_dates or _holds_units(row) or heads_groups([above, row, below]) or (spans and has_no_label)
