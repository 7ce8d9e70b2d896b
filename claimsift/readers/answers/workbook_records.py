"""Records from every sheet of a workbook that has the columns for them."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

from claimsift.readers import cells, ods, xls
from claimsift.readers.answers.record import Record, Warn
from claimsift.readers.answers.roles import Roles, column_key
from claimsift.readers.answers.table_records import Table
from claimsift.readers.cells import Cells
from claimsift.readers.limits import OLD_SIGNATURE
from claimsift.readers.tables.workbooks import Worksheet

_UNSAVED = "\0"  # stands for a formula with no saved value; no cell can hold this character


def workbook_records(file: IO[bytes], name: str, suffix: str, roles: Roles, warn: Warn) -> Iterator[Record]:
    """The records of each visible sheet that has the main column, hidden rows included. Other sheets get a warning."""
    tables = [(s, Table(iter(s.rows), f"{name}, sheet {s.name}, row", roles)) for s in _sheets(file, suffix)]
    visible = [(sheet, table) for sheet, table in tables if table.has_rows and not sheet.is_hidden]
    # If no sheet will do, the first is read, so that the error lists its columns.
    chosen = {sheet.name: table for sheet, table in visible if table.has_main_column}
    chosen = chosen or {sheet.name: table for sheet, table in visible[:1]}
    for sheet, table in tables:
        if table.has_rows and sheet.name not in chosen:
            warn(f"{name}: {_why_unread(sheet, roles)}")
    for title, table in chosen.items():
        for record in table.records(warn):
            fields = {column: "" if text == _UNSAVED else text for column, text in record.fields.items()}
            error = record.error or _unsaved_formula(record, roles)
            if error or any(fields.values()):
                yield Record(record.place, ({"sheet": title} if len(chosen) > 1 else {}) | fields, error)


def _why_unread(sheet: Worksheet, roles: Roles) -> str:
    why = "is hidden" if sheet.is_hidden else f"has no column for the {roles.main[0]}"
    remedy = "unhide it" if sheet.is_hidden else f"name one of its columns {roles.name_of(roles.main[0])!r}"
    return f"the sheet {sheet.name!r} {why}, and is not read. To have it read, {remedy}."


def _unsaved_formula(record: Record, roles: Roles) -> str | None:
    unsaved = (column for column, text in record.fields.items() if text == _UNSAVED)
    if not (column := next((column for column in unsaved if column_key(column) in roles.known_keys()), None)):
        return None
    return (
        f"{record.place}: {column!r} is a formula with no saved value. "
        "Open the file in a spreadsheet program and save it, or write the text into the cell."
    )


def _sheets(file: IO[bytes], suffix: str) -> list[Worksheet]:
    """The content decides the format. An encrypted XLSX file starts as an XLS file does."""
    is_old = file.read(4) == OLD_SIGNATURE and suffix not in (".xlsx", ".xlsm")
    is_open_document = zipfile.is_zipfile(file) and "content.xml" in zipfile.ZipFile(file).namelist()
    file.seek(0)
    if is_old or is_open_document:
        return (xls if is_old else ods).all_sheets(file.read())
    worksheets = cells.open_workbook(file).worksheets
    return [Worksheet(own.title, _marked_rows(own), is_hidden=own.sheet_state != "visible") for own in worksheets]


def _marked_rows(worksheet: Any) -> Iterator[Cells]:
    """An XLSX sheet's rows, with a mark for each formula that a script wrote and no program has worked out."""
    unsaved = _unsaved_cells(worksheet)
    waiting = sorted(unsaved, reverse=True)
    for row in cells.sheet_rows(worksheet):
        while waiting and (number := waiting[-1]) <= row.number:
            waiting.pop()
            if number < row.number:  # it holds nothing else
                yield _marked(Cells(number, []), unsaved[number])
        yield _marked(row, unsaved.get(row.number, set()))
    yield from (_marked(Cells(number, []), unsaved[number]) for number in reversed(waiting))


def _marked(row: Cells, columns: set[int]) -> Cells:
    texts = row.texts + [""] * (max(columns, default=0) - len(row.texts))
    return Cells(row.number, [_UNSAVED if column in columns else text for column, text in enumerate(texts, 1)])


def _unsaved_cells(worksheet: Any) -> dict[int, set[int]]:
    """Their columns, by row. openpyxl gives a cell's formula or its value, but never both."""
    from lxml import etree
    from openpyxl.utils import coordinate_to_tuple

    unsaved = defaultdict(set)
    with worksheet._get_source() as source:
        for _, row in etree.iterparse(source, tag="{*}row", resolve_entities=False, huge_tree=True):
            for cell in row.iterfind("{*}c[{*}f][@r]"):
                if not cell.findtext("{*}v") and cell.get("t") not in ("str", "inlineStr"):  # its text may be empty
                    number, column = coordinate_to_tuple(cell.get("r"))
                    unsaved[number].add(column)
            row.clear()
    return unsaved
