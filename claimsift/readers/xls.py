"""Excel 97 to 2003 workbooks. Formulas are never run: a cell gives the value that was saved with it."""

import io
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers.cells import Cells, shown
from claimsift.readers.tables.workbooks import Worksheet, workbook_documents


def read(data: bytes) -> Iterator[Document]:
    return workbook_documents(all_sheets(data))


def all_sheets(data: bytes) -> list[Worksheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError("it is encrypted. Save it without a password.") from None
        raise InputError("it is damaged, or is another kind of file named .xls. Open it and save it as XLSX.") from None
    return [
        Worksheet(
            sheet.name,
            _rows(sheet),
            merged=[(left + 1, top + 1, right, bottom) for top, bottom, left, right in sheet.merged_cells],
            hidden_rows={at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden},
            hidden_columns={at + 1 for at, column in sheet.colinfo_map.items() if column.hidden},
            is_hidden=bool(sheet.visibility),
        )
        for sheet in book.sheets()
    ]


def _rows(sheet: Any) -> Iterator[Cells]:
    for number, row in enumerate(sheet.get_rows(), 1):
        yield Cells(number, [_text(cell, sheet.book) for cell in row])


def _text(cell: Any, book: Any) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_TEXT:
        return cell.value
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return shown(bool(cell.value), "")
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return shown(moment.time() if cell.value < 1 else moment, "")
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        return shown(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "")
    return xlrd.error_text_from_code.get(cell.value, "") if cell.ctype == xlrd.XL_CELL_ERROR else ""
