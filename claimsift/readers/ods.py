"""OpenDocument spreadsheets. Formulas are never run: a cell gives the value that was saved with it."""

import io
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers.cells import Cells
from claimsift.readers.limits import MAX_CELLS, TOO_MANY_CELLS, check_archive
from claimsift.readers.tables.workbooks import LAST_COLUMN, Worksheet, workbook_documents

_NUMBER = re.compile(r"[-−]?\d(?:[\d.,'\s/]*\d)?(?:E[-+]?\d+)?")


def read(data: bytes) -> Iterator[Document]:
    return workbook_documents(all_sheets(data))


def all_sheets(data: bytes) -> list[Worksheet]:
    import odfdo

    file = io.BytesIO(data)
    check_archive(file, "ODS")
    body = odfdo.Document(file).body
    hiding = body.xpath("//style:style[style:table-properties/@table:display='false']/@style:name")
    return [_sheet(table, is_hidden=table.style in hiding) for table in body.tables]


def _sheet(table: Any, is_hidden: bool) -> Worksheet:
    rows: list[Cells] = []
    sheet = Worksheet(table.name or "", rows, is_hidden=is_hidden)
    for column, numbers in _numbered(table.get_elements(".//table:table-column"), "columns"):
        if _is_hidden(column):
            sheet.hidden_columns.update(numbers[:LAST_COLUMN])
    cells = 0
    for row, numbers in _numbered(table.get_elements(".//table:table-row"), "rows"):
        texts = _row(row, numbers[0], sheet)
        cells += len(texts) * len(numbers)
        if cells > MAX_CELLS:
            raise InputError(TOO_MANY_CELLS)
        if texts:
            rows += [Cells(number, texts) for number in numbers]
            sheet.hidden_rows.update(numbers if _is_hidden(row) else [])
    return sheet


def _row(row: Any, top: int, sheet: Worksheet) -> list[str]:
    """The row's texts. Its merged cells are added to the sheet's."""
    texts: list[str] = []
    for cell, columns in _numbered(row.children, "columns"):
        if cell.tag != "table:table-cell" or not (text := _text(cell)):
            continue
        left = columns[0]
        if columns[-1] > LAST_COLUMN:
            raise InputError(TOO_MANY_CELLS)
        texts += [""] * (left - 1 - len(texts)) + [text] * len(columns)
        width, height = _count(cell, "columns-spanned"), _count(cell, "rows-spanned")
        if width * height > 1:
            sheet.merged.append((left, top, left + width - 1, top + height - 1))
    return texts


def _numbered(elements: list[Any], kind: str) -> Iterator[tuple[Any, range]]:
    """Each element with the rows or columns that it stands for. One may stand for a million empty ones."""
    first = 1
    for element in elements:
        numbers = range(first, first + _count(element, f"{kind}-repeated"))
        yield element, numbers
        first = numbers.stop


def _count(element: Any, name: str) -> int:
    return max(int(element.get_attribute_string(f"table:number-{name}") or 1), 1)


def _is_hidden(element: Any) -> bool:
    return element.get_attribute_string("table:visibility") == "collapse"  # "filter" is only a view


def _text(cell: Any) -> str:
    """What the cell shows, with its number or date spelled the same in every language."""
    text = "\n".join(child.inner_text for child in cell.children if child.tag == "text:p")
    kind = cell.get_attribute_string("office:value-type")
    if kind in ("date", "boolean"):
        return (cell.get_attribute_string(f"office:{kind}-value") or text).removesuffix("T00:00:00").replace("T", " ")
    value = cell.get_attribute_string("office:value")
    if value is None or re.fullmatch(r"0\d+", text):
        return text
    number = format(Decimal(f"{float(value) * (100 if kind == 'percentage' else 1):.15g}"), "f")
    before, *after = _NUMBER.split(text, maxsplit=1)
    return f"{before.lstrip('-−')}{number}{after[0]}" if after else text or number
