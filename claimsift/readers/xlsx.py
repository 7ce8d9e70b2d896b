"""Excel workbooks. Formulas are never run: a cell gives the value that was saved with it."""

import io
import re
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers import cells
from claimsift.readers.limits import MAX_CELLS, TOO_MANY_CELLS
from claimsift.readers.tables import decimals, sheets
from claimsift.readers.tree import Node

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|blad) ?\d*", re.IGNORECASE)


def read(data: bytes) -> Iterator[Document]:
    visible = cells.visible_sheets(cells.open_workbook(io.BytesIO(data)))
    for sheet in visible:
        rows = sheets.grid(cells.sheet_rows(sheet), sheet.title)
        _fill_merged(sheet, rows)
        decimals.normalise(list(rows.values()), comma_locale=False)
        named = len(visible) > 1 and not _UNNAMED.fullmatch(sheet.title)
        yield from sheets.sheet_documents(list(rows.values()), sheet.title if named else "")


def _fill_merged(sheet: Any, rows: dict[int, list[Node]]) -> None:
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:  # openpyxl lists merged cells only for a workbook that is all in memory
        areas = _MERGED.findall(source.read())
    width, last, budget = max(map(len, rows.values()), default=0), max(rows, default=0), MAX_CELLS
    for left, top, right, bottom in (range_boundaries(area.decode()) for area in areas):
        if left > len(rows.get(top, [])):
            continue
        cell, right, bottom = rows[top][left - 1], min(right, width), min(bottom, last)
        budget -= (bottom - top + 1) * (right - left + 1)
        if budget < 0:
            raise InputError(TOO_MANY_CELLS)
        for row in filter(None, map(rows.get, range(top, bottom + 1))):
            row += [Node()] * (right - len(row))
            row[left - 1 : right] = [cell] * (right - left + 1)
