"""The cells of a table that has no rules round them, from its lines."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from claimsift.readers.pdf.column_spans import ColumnRange, ColumnSpans
from claimsift.readers.pdf.geometry import Line, Page, Phrase
from claimsift.readers.pdf.headers import AMOUNT, add_empty_columns, header_cells, header_height
from claimsift.readers.pdf.wrapping import cell_of, is_unfinished, opens_item, starts_midway
from claimsift.readers.tree import Node


@dataclass
class UnruledRow:
    cells: list[Node]
    label: Phrase | None  # its first line, which tells how far the row is indented

    @property
    def is_section(self) -> bool:
        return self.label is not None and not any(cell.text and cell is not self.cells[0] for cell in self.cells)


@dataclass
class UnruledTable:
    header: list[Node]  # empty if nothing in the layout sets a header apart
    rows: list[UnruledRow]


@dataclass
class _Draft:
    """The phrases of one row, by the columns that they cover."""

    cells: dict[ColumnRange, list[Phrase]] = field(default_factory=lambda: defaultdict(list))
    repeats_label: bool = False

    @property
    def label(self) -> list[Phrase]:
        return [phrase for span, phrases in self.cells.items() if span.first == 0 for phrase in phrases]

    @property
    def values(self) -> list[Phrase]:
        return [phrase for span, phrases in self.cells.items() if span.first > 0 for phrase in phrases]


def grid_of(lines: list[Line], page: Page) -> UnruledTable:
    start = header_height(lines, page)
    body = lines[start:]
    columns = ColumnSpans(body, page)
    add_empty_columns(columns, lines[:start])
    drafts = _Rows(body, columns, page).drafts()
    rows: list[UnruledRow] = []
    for draft in drafts:
        rows.append(UnruledRow(_cells(draft, columns), next(iter(draft.label), None)))
        if draft.repeats_label:
            rows[-1].cells[0], rows[-1].label = rows[-2].cells[0], rows[-2].label
    if len(columns) > 2:
        _spread_groups(rows, drafts, columns, page)
    return UnruledTable(header_cells(lines[:start], columns), rows)


class _Rows:
    """Gathers lines into rows. A cell may be wrapped, and may stand level with the top or the middle of its row."""

    def __init__(self, lines: list[Line], columns: ColumnSpans, page: Page) -> None:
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
        if line[0].row or above[0].row:
            return line[0].row != above[0].row and (bool(line[0].row) or self.is_labelled[index] or len(line) > 1)
        if self.is_parted[index]:
            return True
        if not self.is_labelled[index]:
            return bool(row.label and row.values) and not self.is_banded and self._starts_above_label(index)
        if not row.label:
            return row.repeats_label or (pitch > 1.5 and not self.is_banded)
        return not self._continues_label(line, row)

    def _continues_label(self, line: Line, row: _Draft) -> bool:
        """True if the line's first phrase is a further line of the row's label, and not the next row's."""
        label, last = line[0], row.label[-1]
        if _starts_new_label(label, row):
            return False
        reads_on = is_unfinished(last.text) or (starts_midway(label.text) and not starts_midway(row.label[0].text))
        if not row.values:
            return reads_on
        is_written_before_values = last.order + 1 == label.order < min(phrase.order for phrase in row.values)
        if is_written_before_values and self.is_written_by_rows:
            return True
        if len(line) > 1:
            has_own_amounts = all(AMOUNT.match(phrase.text) for phrase in line[1:])
            return reads_on and (not has_own_amounts or is_unfinished(row.values[-1].text))
        is_centred = last.base < row.values[0].base - 0.3 * last.size
        return reads_on or is_centred or self.is_banded

    def _starts_above_label(self, index: int) -> bool:
        """Whether a value starts above its label, which is centred beside it."""
        following = next((at for at in range(index + 1, min(index + 4, len(self.lines))) if self.is_labelled[at]), None)
        if following is None:
            return False
        if self.is_written_by_rows and self.lines[following][0].order < self.lines[index][0].order:
            return True
        gaps = [below[0].base - above[0].base for above, below in pairwise(self.lines[index - 1 : following + 1])]
        return gaps[0] > max(gaps[1:]) * 1.2 and gaps[0] > 1.3 * self.lines[index][0].size


def _repeats_values(line: Line, spans: list[ColumnRange], row: _Draft) -> bool:
    """Whether a line gives the row's label a second set of figures, for another unit or condition."""
    figures = [span for phrase, span in zip(line, spans, strict=True) if _is_amount(phrase.text)]
    are_whole = all(span in row.cells and not is_unfinished(row.cells[span][-1].text) for span in figures)
    return len(line) > 1 and len(figures) * 2 >= len(line) and are_whole and bool(row.label or row.repeats_label)


def _is_amount(text: str) -> bool:
    return bool(AMOUNT.match(text)) and text[0] != "(" and sum(map(str.isalpha, text)) < 6


def _cells(draft: _Draft, columns: ColumnSpans) -> list[Node]:
    """The row's cells. Phrases whose columns overlap are lines of one cell."""
    groups: list[tuple[ColumnRange, list[Phrase]]] = []
    for span, phrases in sorted(draft.cells.items()):
        if groups and groups[-1][0].first == 0 < span.first:
            groups[-1] = ColumnRange(0, min(groups[-1][0].last, span.first - 1)), groups[-1][1]
        if groups and span.first <= groups[-1][0].last:
            wider, held = groups.pop()
            span, phrases = ColumnRange(wider.first, max(wider.last, span.last)), held + phrases
        groups.append((span, phrases))
    cells = [Node() for _ in range(len(columns))]
    for (first, last), phrases in groups:
        cells[first : last + 1] = [cell_of(phrases, columns.right(last), is_name=first == 0)] * (last + 1 - first)
    return cells


def _spread_groups(rows: list[UnruledRow], drafts: list[_Draft], columns: ColumnSpans, page: Page) -> None:
    """Where the rules between some rows stop short of the first column, its one cell spans those rows."""
    tops = [min(phrase.middle for cell in draft.cells.values() for phrase in cell) for draft in drafts]
    edges = [edge.at for edge in page.edges_between(tops[0], tops[-1]) if edge.start < columns.right(0) - 2 < edge.end]
    for _, band in groupby(zip(tops, rows, strict=True), lambda entry: bisect(edges, entry[0])):
        members = [row for _, row in band]
        named = [row for row in members if row.cells[0].text]
        for row in members if len(named) == 1 and len(members) < len(rows) - 1 else []:
            row.cells[0], row.label = named[0].cells[0], named[0].label


def _starts_new_label(phrase: Phrase, row: _Draft) -> bool:
    last = row.label[-1]
    is_set_apart = phrase.base - last.base > 1.6 * phrase.size or phrase.bold != last.bold or opens_item(phrase.text)
    is_whole_label = bool(row.values) and phrase.text.endswith(":") and not starts_midway(phrase.text)
    return is_set_apart or last.text.endswith(":") or is_whole_label
