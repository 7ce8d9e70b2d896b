"""Write a table as CSV, or as XLSX, in which Excel leaves an id such as 00123 alone. No cell becomes a formula."""

import csv
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from claimsift.errors import InputError
from claimsift.files import replacing
from claimsift.plain import plain

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters
_MOST_WORKBOOK_ROWS = 1_048_576
# A formula starts a cell or, where the spreadsheet expects another separator than the comma, follows that.
_FORMULA = re.compile(r"""^(?=\s*[=+\-@＝＋－＠])|(?<=[;\t\n])(?="*(?:[=@]|[+-]\S))""")


class Column(NamedTuple):
    """How a column looks in a workbook."""

    width: int = 18
    choices: tuple[str, ...] = ()  # offered in each cell


def write_table(path: str | PathLike[str], columns: Mapping[str, Column], rows: Iterable[list[Any]]) -> None:
    """A path that ends in .xlsx gets a workbook, and any other a CSV file."""
    write = _write_workbook if Path(path).suffix.lower() == ".xlsx" else _write_csv
    with replacing(path) as draft:
        write(draft, columns, rows)


def _text(value: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", plain(value))[:_LONGEST_CELL]  # XML has no place for those two


def _write_csv(path: Path, columns: Mapping[str, Column], rows: Iterable[list[Any]]) -> None:
    def defused(row: list[Any]) -> list[Any]:
        return [_FORMULA.sub("'", _text(value)) if isinstance(value, str) else value for value in row]

    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the byte order mark to read UTF-8
        writer = csv.writer(file)
        writer.writerow(defused(list(columns)))
        writer.writerows(map(defused, rows))


def _write_workbook(path: Path, columns: Mapping[str, Column], rows: Iterable[list[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    def cell(value: Any, font: Any = None) -> Any:
        if not isinstance(value, str):
            return value
        made = WriteOnlyCell(sheet, _text(value))
        made.data_type = "s"  # never a formula, whatever it starts with
        if font:
            made.font = font
        return made

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Claims")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(columns.values(), start=1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = column.width
        if column.choices:
            choices, cells = f'"{",".join(column.choices)}"', f"{letter}2:{letter}{_MOST_WORKBOOK_ROWS}"
            sheet.data_validations.append(DataValidation("list", choices, allow_blank=True, sqref=cells))
    sheet.append([cell(name, Font(bold=True)) for name in columns])
    last = 1
    for last, row in enumerate(rows, start=2):
        if last > _MOST_WORKBOOK_ROWS:
            raise InputError("There are more claims than a workbook has rows. Write a .csv file, or use --only.")
        sheet.append([cell(value) for value in row])
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last}"
    workbook.save(path)
