"""The cells of a table that has no rules round them, from its lines."""

import re
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from claimsift.readers.pdf.columns import Columns, Span
from claimsift.readers.pdf.page import Line, Page, Phrase
from claimsift.readers.pdf.wrapping import cell_of, is_unfinished, join, opens_item, starts_midway
from claimsift.readers.tree import Node

_MAX_HEADER_LINES = 8
YEAR = re.compile(r"\b(?:(?:FY ?)?(?:19|20)\d\d|FY ?\d\d)\b(?![.,]\d)")
_AMOUNT = re.compile(r"[^\w\s]{0,2} ?\.?\d")


@dataclass
class Row:
    cells: list[Node]
    label: Phrase | None  # its first line, which tells how far the row is indented

    @property
    def is_section(self) -> bool:
        return self.label is not None and not any(cell.text and cell is not self.cells[0] for cell in self.cells)


@dataclass
class Grid:
    header: list[Node]  # empty if nothing in the layout sets a header apart
    rows: list[Row]


@dataclass
class _Draft:
    """The phrases of one row, by the columns that they cover."""

    cells: dict[Span, list[Phrase]] = field(default_factory=lambda: defaultdict(list))
    repeats_label: bool = False

    @property
    def label(self) -> list[Phrase]:
        return [phrase for span, phrases in self.cells.items() if span.first == 0 for phrase in phrases]

    @property
    def values(self) -> list[Phrase]:
        return [phrase for span, phrases in self.cells.items() if span.first > 0 for phrase in phrases]


def grid_of(lines: list[Line], page: Page) -> Grid:
    start = _header_height(lines, page)
    body = lines[start:]
    columns = Columns(body, page)
    _add_empty_columns(columns, lines[:start])
    drafts = _Rows(body, columns, page).drafts()
    rows: list[Row] = []
    for draft in drafts:
        rows.append(Row(_cells(draft, columns), next(iter(draft.label), None)))
        if draft.repeats_label:
            rows[-1].cells[0], rows[-1].label = rows[-2].cells[0], rows[-2].label
    if len(columns) > 2:
        _spread_groups(rows, drafts, columns, page)
    return Grid(_header(lines[:start], columns), rows)


def _header_height(lines: list[Line], page: Page) -> int:
    """How many lines head the table, if their type, their place or a rule sets them apart."""
    labels_end = Columns(lines, page).right(0)
    values = [[phrase for phrase in line if phrase.left >= labels_end] for line in lines]
    if max(map(len, values)) < 2:
        return 0
    is_body_bold = sum(all(phrase.bold for phrase in line) for line in values if line) > 0.8 * sum(map(bool, values))
    height = 0
    has_corner = False
    for index, (line, cells) in enumerate(zip(lines[: min(len(lines) - 1, _MAX_HEADER_LINES)], values, strict=False)):
        is_labelled = len(cells) < len(line)
        amounts = sum(bool(_AMOUNT.match(YEAR.sub("year", phrase.text))) for phrase in cells)
        is_bold = all(phrase.bold for phrase in cells) and not is_body_bold
        is_tight = index > 0 and line[0].base - lines[index - 1][0].base < 1.6 * line[0].size
        if not cells:
            continue  # a note in the corner, if more of the header follows
        if is_bold:
            is_heading = not (is_labelled and has_corner and amounts == len(cells))
        elif is_labelled and has_corner:
            is_heading = not amounts and is_tight and all(starts_midway(phrase.text) for phrase in cells[1:])
        elif is_labelled:
            is_heading = amounts * 3 <= len(cells) and not _is_filled(lines[:height], cells)
        else:
            is_heading = amounts * 2 <= len(cells) or index == 0 and len(cells) > 1 and not _is_centred_label(lines)
        if not is_heading or index > height + 2:
            break
        height, has_corner = index + 1, has_corner or is_labelled
    is_plain_row = height == 1 and has_corner and not all(phrase.bold for phrase in lines[0])
    has_body = any(len(line) > 1 for line in lines[height:])
    return height if has_body and not (is_plain_row and not YEAR.search(lines[0][-1].text)) else 0


def _is_filled(header: list[Line], cells: Line) -> bool:
    """Whether the last line of a header already names each of these cells, which then are the first row."""
    if not header or any(YEAR.search(cell.text) or starts_midway(cell.text) for cell in cells):
        return False
    is_wrapped = cells[0].base - header[-1][0].base < 1.3 * cells[0].size
    return len(header[-1]) >= len(cells) and not is_wrapped


def _is_centred_label(lines: list[Line]) -> bool:
    return lines[1][0].base - lines[0][0].base < 0.9 * lines[0][0].size


def _add_empty_columns(columns: Columns, header: list[Line]) -> None:
    """A header may name a column that no row fills, such as the least values where only typical ones are given."""
    last = header[-1] if header else []
    unused = [[p.left, p.right] for p in last if not any(p.overlaps(*extent) for extent in columns.extents)]
    if len(last) > len(columns) and len(last) == len(columns) + len(unused):
        columns.extents = sorted(columns.extents + unused)


def _header(lines: list[Line], columns: Columns) -> list[Node]:
    """One name for each column, from all that stands above it."""
    names = [""] * len(columns) if lines else []
    below: dict[Phrase, Span] = {}
    for line in reversed(lines):
        is_full = len(line) == len(columns) - (columns.hit(line[0]).first > 0)
        in_turn = [Span(at, at) for at in range(len(columns) - len(line), len(columns))]
        spans = dict(zip(line, in_turn if is_full else columns.of_headers(line, below), strict=True))
        for phrase, span in spans.items():
            for column in range(span.first, span.last + 1) if span.first else [0]:
                names[column] = join(phrase.text, names[column]).strip()
        below = spans
    return [Node(text=name, header=True) for name in names]


class _Rows:
    """Gathers lines into rows. A cell may be wrapped, and may stand level with the top or the middle of its row."""

    def __init__(self, lines: list[Line], columns: Columns, page: Page) -> None:
        self.lines = lines
        self.columns = columns
        self.is_labelled = [columns.hit(line[0]).first == 0 for line in lines]
        second = columns.extents[min(1, len(columns) - 1)]
        self.is_parted = [False] + [
            any(
                edge.start < second[0] + 2
                and (edge.start < second[0] - 10 or len(columns) > 2)
                and edge.end > second[0]
                for edge in page.edges_between(max(phrase.middle for phrase in above), line[0].middle)
            )
            for above, line in pairwise(lines)
        ]
        self.is_banded = sum(self.is_parted) * 2 >= sum(self.is_labelled)
        rows = [
            line for line, is_labelled in zip(lines, self.is_labelled, strict=True) if is_labelled and len(line) > 1
        ]
        self.is_written_by_rows = sum(row[1].order == row[0].order + 1 for row in rows) * 2 >= len(rows)

    def drafts(self) -> list[_Draft]:
        drafts: list[_Draft] = []
        for index, line in enumerate(self.lines):
            spans = self.columns.of_values(line)
            if not drafts or self._opens_row(index, drafts[-1]):
                drafts.append(_Draft())
            elif not self.is_labelled[index] and _repeats_values(line, spans, drafts[-1]):
                drafts.append(_Draft(repeats_label=True))
            for phrase, span in zip(line, spans, strict=True):
                drafts[-1].cells[span].append(phrase)
        return drafts

    def _opens_row(self, index: int, row: _Draft) -> bool:
        line, above = self.lines[index], self.lines[index - 1]
        pitch = (line[0].base - above[0].base) / line[0].size
        if self.is_parted[index]:
            return True
        if not self.is_labelled[index]:
            return bool(row.label and row.values) and not self.is_banded and self._starts_above_label(index)
        if not row.label:
            return row.repeats_label or pitch > 1.5 and not self.is_banded
        return not self._continues_label(line, row)

    def _continues_label(self, line: Line, row: _Draft) -> bool:
        label, last = line[0], row.label[-1]
        if label.base - last.base > 1.6 * label.size or label.bold != last.bold or opens_item(label.text):
            return False
        if last.text.endswith(":") or row.values and label.text.endswith(":") and not starts_midway(label.text):
            return False
        is_written_first = bool(row.values) and last.order + 1 == label.order < min(p.order for p in row.values)
        if is_written_first and self.is_written_by_rows:
            return True
        reads_on = is_unfinished(last.text) or starts_midway(label.text) and not starts_midway(row.label[0].text)
        if len(line) > 1 and row.values:
            is_own_row = all(_AMOUNT.match(phrase.text) for phrase in line[1:]) and not is_unfinished(
                row.values[-1].text
            )
            return reads_on and not is_own_row
        is_centred = bool(row.values) and last.base < row.values[0].base - 0.3 * last.size
        return reads_on or is_centred or self.is_banded and bool(row.values)

    def _starts_above_label(self, index: int) -> bool:
        """Whether a value starts above its label, which is centred beside it."""
        following = next((at for at in range(index + 1, min(index + 4, len(self.lines))) if self.is_labelled[at]), None)
        if following is None:
            return False
        if self.is_written_by_rows and self.lines[following][0].order < self.lines[index][0].order:
            return True
        gaps = [below[0].base - above[0].base for above, below in pairwise(self.lines[index - 1 : following + 1])]
        return gaps[0] > max(gaps[1:]) * 1.2 and gaps[0] > 1.3 * self.lines[index][0].size


def _repeats_values(line: Line, spans: list[Span], row: _Draft) -> bool:
    """Whether a line gives the row's label a second set of figures, for another unit or condition."""
    figures = [span for phrase, span in zip(line, spans, strict=True) if _AMOUNT.match(phrase.text.replace("(", "a"))]
    are_whole = all(span in row.cells and not is_unfinished(row.cells[span][-1].text) for span in figures)
    return len(line) > 1 and len(figures) * 2 >= len(line) and are_whole and bool(row.label or row.repeats_label)


def _cells(draft: _Draft, columns: Columns) -> list[Node]:
    """The row's cells. Phrases whose columns overlap are lines of one cell."""
    groups: list[tuple[Span, list[Phrase]]] = []
    for span, phrases in sorted(draft.cells.items()):
        if groups and groups[-1][0].first == 0 < span.first:
            groups[-1] = Span(0, min(groups[-1][0].last, span.first - 1)), groups[-1][1]
        if groups and span.first <= groups[-1][0].last:
            wider, held = groups.pop()
            span, phrases = Span(wider.first, max(wider.last, span.last)), held + phrases
        groups.append((span, phrases))
    cells = [Node() for _ in range(len(columns))]
    for (first, last), phrases in groups:
        cells[first : last + 1] = [cell_of(phrases, columns.right(last), is_name=first == 0)] * (last + 1 - first)
    return cells


def _spread_groups(rows: list[Row], drafts: list[_Draft], columns: Columns, page: Page) -> None:
    """Where the rules between some rows stop short of the first column, its one cell spans those rows."""
    tops = [min(phrase.middle for cell in draft.cells.values() for phrase in cell) for draft in drafts]
    edges = [edge.at for edge in page.edges_between(tops[0], tops[-1]) if edge.start < columns.right(0) - 2 < edge.end]
    for _, band in groupby(zip(tops, rows, strict=True), lambda entry: bisect(edges, entry[0])):
        members = [row for _, row in band]
        named = [row for row in members if row.cells[0].text]
        for row in members if len(named) == 1 and len(members) < len(rows) - 1 else []:
            row.cells[0], row.label = named[0].cells[0], named[0].label
