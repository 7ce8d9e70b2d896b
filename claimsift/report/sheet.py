"""One row a claim, for spreadsheets: CSV, or XLSX, in which Excel leaves an id such as 00123 alone."""

import csv
import json
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from claimsift.errors import InputError
from claimsift.records import Claim, Report
from claimsift.report.changes import changes
from claimsift.report.files import replacing
from claimsift.report.text import as_text, outcome, plain, why

COLUMNS = {  # name: width in a workbook
    "id": 14,
    "subject": 22,
    "verdict": 12,
    "claim": 48,
    "answer_says": 22,
    "correction": 22,
    "explanation": 48,
    "quote": 40,
    "location": 26,
    "link": 40,
    "source": 26,
    "reason": 16,
    "support": 9,
    "passed": 9,
    "answer_url": 26,
    "suggestion": 60,
}
_LONGEST_CELL = 32_000  # Excel holds 32,767 characters
_MOST_WORKBOOK_ROWS = 1_048_576
# A formula starts a cell or, where the spreadsheet expects another separator than the comma, follows that.
_FORMULA = re.compile(r"""^(?=\s*[=+\-@＝＋－＠])|(?<=[;\t\n])(?="*(?:[=@]|[+-]\S))""")


def write_claims(reports: Iterable[Report], path: str | PathLike[str], only: Collection[str] = ()) -> int:
    """Write the claims, or `only` those with the given verdicts, and return how many rows that made.

    A path that ends in .xlsx gets a workbook, and any other a CSV file. Each row's metadata follows the fixed columns.
    """
    write = table_writer(path)
    # The header needs every report's metadata, so the rows wait on disk and memory stays flat.
    with replacing(path) as draft, tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        names = dict.fromkeys(COLUMNS)
        written = 0
        for report in reports:
            for row in _rows(report):
                if not only or row["verdict"] in only:
                    names.update(dict.fromkeys(row))
                    spool.write(json.dumps(row) + "\n")
                    written += 1
        spool.seek(0)
        write(draft, list(names), ([row.get(name) for name in names] for row in map(json.loads, spool)))
    return written


def _rows(report: Report) -> Iterator[dict[str, Any]]:
    shared = {
        "id": None if report.id is None else str(report.id),
        "subject": report.subject,
        "passed": {True: "yes", False: "no", None: None}[report.passed],
        "answer_url": report.url,
    }
    extra = {f"metadata.{name}" if name in COLUMNS else name: _scalar(value) for name, value in report.metadata.items()}
    if report.error is not None:
        yield {**shared, "verdict": "error", "explanation": report.error, **extra}
    unfixed = changes(report).unfixed
    for claim in report.claims:
        suggestion = report.suggestion if claim.verdict == "refuted" and claim not in unfixed else None
        yield {**shared, **_claim_cells(claim, report), "suggestion": suggestion, **extra}


def _claim_cells(claim: Claim, report: Report) -> dict[str, Any]:
    cells = {
        "subject": claim.subject or report.subject,
        "verdict": outcome(claim),
        "claim": claim.statement,
        "answer_says": report.answer[slice(*claim.span)] if claim.span else None,
        "correction": claim.correction,
        "explanation": why(claim),
        "reason": claim.reason,
        "support": None if claim.support is None else round(claim.support, 3),
    }
    if claim.evidence:
        first = claim.evidence[0]
        cells |= {"quote": first.quote, "location": first.location, "link": first.url, "source": first.source}
    return cells


def _scalar(value: Any) -> Any:
    return value if value is None or type(value) in (int, float) else as_text(value)


def _text(value: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", plain(value))[:_LONGEST_CELL]  # XML has no place for those two


def table_writer(path: str | PathLike[str]) -> Callable[[Path, list[str], Iterable[list[Any]]], None]:
    """The function that writes a header and rows, safe from formulas, in the format that a path's ending asks for."""
    return _write_workbook if Path(path).suffix.lower() == ".xlsx" else _write_csv


def _write_csv(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    def defused(row: list[Any]) -> list[Any]:
        return [_FORMULA.sub("'", _text(value)) if isinstance(value, str) else value for value in row]

    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the byte order mark to read UTF-8
        writer = csv.writer(file)
        writer.writerow(defused(header))
        writer.writerows(map(defused, rows))


def _write_workbook(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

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
    for number, name in enumerate(header, start=1):
        sheet.column_dimensions[get_column_letter(number)].width = COLUMNS.get(name, 18)
    sheet.append([cell(name, Font(bold=True)) for name in header])
    last = 1
    for last, row in enumerate(rows, start=2):
        if last > _MOST_WORKBOOK_ROWS:
            raise InputError("There are more claims than a workbook has rows. Write a .csv file, or use --only.")
        sheet.append([cell(value) for value in row])
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{last}"
    workbook.save(path)
