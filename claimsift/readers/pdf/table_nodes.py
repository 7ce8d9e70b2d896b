"""An unruled table as nodes, with its sections as headings and a statement's scale in its labels."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from claimsift.readers.line_kinds import as_label, is_label, split_label
from claimsift.readers.pdf.grid import UnruledRow, UnruledTable
from claimsift.readers.pdf.headers import YEAR
from claimsift.readers.tree import Node

SCALE = re.compile(r"\b(?:in|[$€£¥]) ?(?:[$€£¥]|[A-Z]{3} )? ?(thousands|millions|billions)\b", re.IGNORECASE)
_NUMBER = re.compile(r"[$€£¥]?\(?[-$€£¥]?\d[\d,]*(?:\.(\d+))?\)?")
Path = tuple[str, ...]


def table_nodes(grid: UnruledTable, note: str) -> list[Node]:
    """`note` is the text just above the table, which may say that its figures are in millions."""
    if _is_statement(grid.header, note):
        statement = _Accounts(grid, note)
        return [
            _under(path, [pair for row in rows for pair in statement.pairs(path, row)])
            for path, rows in _sections(grid)
        ]
    if len(grid.rows[0].cells) == 2:
        return [_under(path, [Node("table", rows=[row.cells for row in rows])]) for path, rows in _sections(grid)]
    rows = [[row.cells[0]] * len(row.cells) if row.is_section else row.cells for row in grid.rows]
    return [Node("table", rows=[grid.header, *rows] if grid.header else rows)]


def _is_statement(header: list[Node], note: str) -> bool:
    """Whether a table's columns are periods, or its figures are scaled, and no column holds units."""
    names = [cell.text for cell in header]
    has_periods = sum(bool(YEAR.search(name)) for name in names[1:]) > 1
    is_scaled = bool(names) and bool(SCALE.search(" ".join([note, *names])))
    return (has_periods or is_scaled) and not any(name.lower() in ("unit", "units") for name in names)


def _under(path: Path, nodes: list[Node]) -> Node:
    node = nodes[0] if len(nodes) == 1 else Node("box", children=nodes) if nodes else Node()
    for name in reversed(path):
        node = Node("pair", name, [node])
    return node


def _sections(grid: UnruledTable) -> Iterator[tuple[Path, list[UnruledRow]]]:
    for path, group in groupby(_with_paths(grid.rows), lambda entry: entry[0]):
        yield path, [row for _, row in group]


def _with_paths(rows: list[UnruledRow]) -> Iterator[tuple[Path, UnruledRow]]:
    """Each row, with the sections that it stands in.

    A section holds the rows that are indented below it. If they are not, it lasts until its total or the next section.
    """
    sections: list[tuple[UnruledRow, bool]] = []  # each with whether its rows are indented
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        while sections and _ends_section(row, *sections[-1]):
            sections.pop()
        path = tuple(as_label(section.cells[0].text) for section, _ in sections)
        name = row.cells[0].text
        if row.is_section and following and (is_label(name) or name.endswith(":")) and not split_label(name):
            sections.append((row, _indent(following, row) > 2))
            continue
        yield path, row
        if sections and not sections[-1][1] and row.cells[0].text.lower().startswith("total"):
            sections.pop()


def _indent(row: UnruledRow, section: UnruledRow) -> float:
    return row.label.left - section.label.left if row.label and section.label else 0


def _ends_section(row: UnruledRow, section: UnruledRow, is_indented: bool) -> bool:
    if not row.label:
        return False
    if is_indented:
        return _indent(row, section) <= 2
    is_subsection = (section.cells[0].strong and not row.cells[0].strong) or _indent(row, section) > 2
    return _indent(row, section) < -2 or (row.is_section and not is_subsection)


class _Accounts:
    """A table of accounts. It writes its scale once, and its signs only in some rows."""

    def __init__(self, grid: UnruledTable, note: str) -> None:
        corner = grid.header[0].text
        texts = [cell.text for row in grid.rows for cell in row.cells]
        notes = " ".join([*(cell.text for cell in grid.header), *texts[:1], note])
        scale, currency = SCALE.search(notes), re.search(r"[$€£¥]", " ".join([notes, *texts]))
        self.scale = scale[1].lower() if scale else ""
        self.currency = currency[0] if currency else ""
        self.names = [_without_note(cell.text) for cell in grid.header]
        period = _without_note(corner)
        if period.endswith(",") or re.search(r"\b(?:ended|ending|as of|as at)\b", period, re.IGNORECASE):
            self.names = [f"{period} {name}" for name in self.names]
        columns = [
            [cell.text for cell in column if cell.text]
            for column in zip(*(row.cells for row in grid.rows), strict=True)
        ]
        self.are_percentages = [_is_in_percent(column) for column in columns]
        amounts = [column for column, skip in zip(columns, self.are_percentages, strict=True) if not skip]
        self.decimals = _usual_decimals(amounts)

    def pairs(self, path: Path, row: UnruledRow) -> Iterator[Node]:
        label = as_label(row.cells[0].text)
        if row.is_section:
            yield row.cells[0]
        name = ""
        for at, cell in enumerate(row.cells[1:], 1):
            name = self.names[at] or name
            if cell.text and cell is not row.cells[0]:
                unit = self._unit(cell.text, at, " ".join((*path[-1:], label, name)))
                yield Node("pair", f"{label} ({unit})".strip() if unit else label, [cell], column=name)

    def _unit(self, text: str, column: int, wording: str) -> str:
        """Rates, counts and amounts per share stand among the scaled figures, but are rounded in another way."""
        number = _NUMBER.fullmatch(text)
        if number and self.are_percentages[column]:
            return "%"
        is_rate = re.search(r"\bper\b|%|\bpercent|\bnumber of\b", wording, re.IGNORECASE)
        if not number or not self.scale or is_rate or len(number[1] or "") != self.decimals:
            return ""
        is_money = self.currency and not re.search(
            r"\bshares\b.*\boutstanding|\baverage\b.*\bshares|^shares\b", wording, re.I
        )
        return f"{self.currency} {self.scale}" if is_money else f"in {self.scale}"


def _without_note(name: str) -> str:
    """A header without the note on scale, and without "(Unaudited)" or the like below its year."""
    if SCALE.search(name):
        name = re.sub(r"\([^()]*\)|^.*(?:thousands|millions|billions)(?:, except [a-z -]+)?", "", name)
    return re.sub(r"(?<=\d{4}) \([A-Za-z]{6,}\)$", "", name.strip())


def _is_in_percent(texts: list[str]) -> bool:
    """Whether the first figure has a percent sign, which those below it leave out."""
    return bool(texts) and "%" in texts[0] and not any(re.search(r"[$€£¥]|\d,\d{3}", text) for text in texts)


def _usual_decimals(columns: list[list[str]]) -> int:
    """The commonest number of decimals. Two count only if nothing else occurs, since amounts per share have two."""
    counts = Counter(len(found[1] or "") for column in columns for text in column if (found := _NUMBER.fullmatch(text)))
    return min(counts, key=lambda decimals: (decimals == 2, -counts[decimals]), default=0)
