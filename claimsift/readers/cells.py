"""The rows of CSV and XLSX files as text, one at a time. Documents and input rows are both read through this."""

import csv
import datetime
import io
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import IO, Any, NamedTuple

from claimsift.readers.limits import MAX_LINE, MAX_ROW_LINES, TOO_LONG, check_archive

_SAMPLE_LINES = 200
_QUOTED_CELL = re.compile(r'(?<![^,;\t|\n])"(?:[^"]|"")*+(?:"(?![^,;\t|\n])|\Z)')


class Cells(NamedTuple):
    """One row, with its line or row number, or the reason that it cannot be read."""

    number: int
    texts: list[str]
    error: str | None = None


def bounded_lines(stream: IO[str]) -> Iterator[str | None]:
    """Each line, or None for one past the limit, which is never held in memory."""
    while line := stream.readline(MAX_LINE + 1):
        if len(line) <= MAX_LINE or line.endswith("\n"):
            yield line
            continue
        while line and not line.endswith("\n"):
            line = stream.readline(MAX_LINE)
        yield None


def delimited_rows(lines: Iterator[str | None]) -> tuple[str, Iterator[Cells]]:
    """The delimiter of a CSV or TSV file, and its rows."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))
    sample: list[str | None] = []
    size = 0
    for line in lines:
        sample.append(line)
        size += len(line or "")
        if len(sample) == _SAMPLE_LINES or size > MAX_LINE // 10:
            break
    declared = re.fullmatch(r'"?sep=(.)"?\n?', sample[0] or "") if sample else None  # Excel's own hint
    if declared:
        sample[0] = "\n"
    # A cell of several lines may hold a table of its own, which says nothing of the file's delimiter.
    text = _QUOTED_CELL.sub(lambda cell: '"text"' if "\n" in cell[0] else cell[0], "".join(filter(None, sample)))
    delimiter = declared[1] if declared else max(",\t;|", key=lambda candidate: _regularity(text, candidate))
    return delimiter, _rows(enumerate(chain(sample, lines), 1), delimiter)


def _regularity(sample: str, delimiter: str) -> tuple[float, bool]:
    """The share of rows that this delimiter cuts into the same number of cells. csv.Sniffer trips over title rows."""
    rows = [row for row in csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, False
    top = next(len(row) for row in rows if len(row) > 1)
    stray_quotes = sum(
        cell.count('"') > 0 and bool(re.search(r'[,;\t]"|"[,;\t]', cell)) for row in rows for cell in row
    )
    agreeing = max(widths.values()) + (widths[top] == max(widths.values())) - min(stray_quotes, len(rows)) / 2
    return max(agreeing, 0.1), delimiter in "\t;"


def _rows(lines: Iterator[tuple[int, str | None]], delimiter: str) -> Iterator[Cells]:
    again: deque[tuple[int, str | None]] = deque()  # lines that an unclosed quote swallowed
    taken: list[tuple[int, str | None]] = []
    credit = 10 * MAX_ROW_LINES  # of lines that may be read twice, which keeps the time linear

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            size += len(line[1] or "")
            if line[1] is None or size > MAX_LINE + 1 or len(taken) > MAX_ROW_LINES:
                raise OverflowError
            yield line[1]

    while True:
        taken.clear()
        credit += 10
        try:
            texts = next(csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True), None)
        except (csv.Error, OverflowError):
            number, first = taken[0]
            if first is None:
                yield Cells(number, [], TOO_LONG)
            elif len(taken) == 1 and first.count('"') % 2 == 0:  # a quote within a cell: "Pro" edition
                yield Cells(number, next(csv.reader([first], delimiter=delimiter)))
            else:
                credit -= len(taken)
                again.extendleft(reversed(taken[1:] if credit > 0 else []))
                lost = "" if credit > 0 else f" before line {taken[-1][0]}"
                yield Cells(number, [], f'a quote is not closed{lost}. Close it, and write "" for a quote in a cell.')
            continue
        if texts is None:
            return
        yield Cells(taken[0][0], texts)


def open_workbook(file: IO[bytes]) -> Any:
    import openpyxl

    check_archive(file, "XLSX")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)


def visible_sheets(workbook: Any) -> list[Any]:
    return [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def sheet_rows(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs write them wrongly
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > 2**20:  # the last row that a sheet can have
            return
        texts = ["" if cell.value is None else shown(cell.value, cell.number_format or "") for cell in row]
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield Cells(number, texts)


def shown(value: Any, style: str) -> str:
    """A cell's value with what its number format adds: a percent sign, leading zeros, a unit or a currency."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value).replace("_x000D_", "")
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", style.split(";")[0])
    style = re.sub(r"\[[^\]]*\]|[_*].|\\", "", style)
    parts = re.fullmatch(r'((?:"[^"]*"|[^"#0?])*?)(General|[#0?][#0?,.]*)((?:"[^"]*"|[^"#0?])*)', style)
    before, digits, after = parts.groups() if parts and not parts[2].endswith(",") else ("", "", "")
    scale = 100 if "%" in re.sub(r'"[^"]*"', "", after) else 1
    number = str(value * scale) if isinstance(value, int) else format(Decimal(f"{value * scale:.15g}"), "f")
    return (before + number.zfill(len(digits) if set(digits) == {"0"} else 0) + after).replace('"', "").strip()
