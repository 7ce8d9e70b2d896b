"""A workbook of any format, as its reader sees it: merged cells filled in, and hidden rows and columns left out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers.cells import Cells
from claimsift.readers.limits import MAX_CELLS, TOO_MANY_CELLS
from claimsift.readers.tables import decimals, spreadsheets
from claimsift.readers.tree import Node

LAST_COLUMN = 2**14
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|blad) ?\d*", re.IGNORECASE)


@dataclass
class Worksheet:
    """Rows and columns are counted from 1."""

    name: str
    rows: Iterable[Cells]
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)  # left, top, right and bottom
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    is_hidden: bool = False


def workbook_documents(workbook: list[Worksheet]) -> Iterator[Document]:
    visible = [sheet for sheet in workbook if not sheet.is_hidden]
    for sheet in visible:
        numbered = spreadsheets.grid(sheet.rows, sheet.name)
        _fill_merged(sheet, numbered)
        rows = [
            [cell for column, cell in enumerate(row, 1) if column not in sheet.hidden_columns]
            for number, row in numbered.items()
            if number not in sheet.hidden_rows
        ]
        decimals.normalise(rows, comma_locale=False)
        named = len(visible) > 1 and not _UNNAMED.fullmatch(sheet.name)
        yield from spreadsheets.sheet_documents(rows, sheet.name if named else "")


def _fill_merged(sheet: Worksheet, rows: dict[int, list[Node]]) -> None:
    width, last, budget = max(map(len, rows.values()), default=0), max(rows, default=0), MAX_CELLS
    for left, top, right, bottom in sheet.merged:
        if left > len(rows.get(top, [])):
            continue
        cell, right, bottom = rows[top][left - 1], min(right, width), min(bottom, last)
        budget -= (bottom - top + 1) * (right - left + 1)
        if budget < 0:
            raise InputError(TOO_MANY_CELLS)
        for row in filter(None, map(rows.get, range(top, bottom + 1))):
            row += [Node()] * (right - len(row))
            row[left - 1 : right] = [cell] * (right - left + 1)
