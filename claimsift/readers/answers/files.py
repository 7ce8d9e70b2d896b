"""Records from a CSV, TSV, XLSX, JSON or JSON Lines file, one at a time and as they are written."""

import io
import json
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from claimsift.errors import InputError, describe
from claimsift.readers import cells
from claimsift.readers.catalogue import key_of
from claimsift.readers.cells import Cells
from claimsift.readers.decoding import open_text
from claimsift.readers.limits import MAX_FILE_BYTES, MAX_LINE, MAX_NESTING, MEGABYTE, TOO_DEEP, TOO_LONG

_TABLES = (".csv", ".tsv", ".tab")
_TEXTS = (".txt", ".text", ".md", ".markdown")
_HEADER_WITHIN = 30  # rows
Lines = Iterator[str | None]


@dataclass(frozen=True)
class Record:
    """One row. If it cannot be read, `error` names the file, the place and the reason."""

    place: str  # "answers.csv, line 3"
    fields: dict[str, Any]
    error: str | None = None


def read_records(path: Path | str, *, expected: Collection[str] = (), text_field: str = "") -> Iterator[Record]:
    """Open a file, or standard input for "-". A file that cannot be used at all raises InputError at once.

    `expected` holds column names, which help to find the header below a title. With a `text_field`, plain text
    is accepted too, as one record with that field.
    """
    name = "standard input" if str(path) == "-" else str(path)
    records = _records(path, name, {key_of(column) for column in expected}, text_field)
    first = next(records, None)
    if first is None:
        raise InputError(f"{name}: it holds no rows. Give a file with at least one row below its header.")
    return chain([first], records)


def _records(path: Path | str, name: str, expected: set[str], text_field: str) -> Iterator[Record]:
    suffix = Path(path).suffix.lower()
    try:
        with ExitStack() as stack:
            file: Any = _standard_input() if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            if suffix in (".xlsx", ".xlsm", ".xls") or file.peek(4).startswith(b"PK\x03\x04"):
                yield from _workbook_records(file if file.seekable() else io.BytesIO(file.read()), name, expected)
                return
            stream = open_text(file)
            stack.callback(lambda: file.closed or stream.detach())  # which leaves standard input open
            yield from _text_records(stream, name, suffix, expected, text_field)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}. Give the path of a file that can be read.") from None
    except Exception as error:  # openpyxl has many ways to fail on a damaged file
        raise InputError(f"{name}: it is damaged ({describe(error)[:200]}). Open it and save it again.") from error


def _standard_input() -> Any:
    raw: Any = sys.stdin.buffer
    return raw if hasattr(raw, "peek") else io.BufferedReader(io.BytesIO(raw.read()))


def _text_records(stream: IO[str], name: str, suffix: str, expected: set[str], text_field: str) -> Iterator[Record]:
    """The content decides between JSON, a table and prose, where the suffix leaves it open."""
    head: list[str] = []
    while (letter := stream.read(1)).isspace() and len(head) < MAX_LINE:
        head.append(letter)
    if not letter:
        return
    named_json = suffix in (".json", ".jsonl", ".ndjson")
    if letter == "[" and suffix == ".json":  # often one long line
        yield from _json_records("".join(head) + letter + stream.read(MAX_FILE_BYTES), name, text_field)
        return
    rest = cells.bounded_lines(stream)
    remainder = next(rest, "")
    first = None if remainder is None else letter + remainder
    top = [first] if named_json or letter == "{" else [first, *islice(rest, 5)]
    lines: Lines = chain(["\n"] * head.count("\n"), top, rest)
    opening = "".join((first or "{").split())[:2]
    if named_json or suffix not in _TABLES and (letter == "{" or opening in ("[", "[{", '["')):
        whole = opening[0] == "[" and suffix not in (".jsonl", ".ndjson") or opening in ("{", "[", "[{")
        if first is not None and (whole or suffix == ".json" and _parsed(first, "").error):
            yield from _json_records(_joined(lines), name, text_field)
        else:
            yield from _line_records(lines, name, text_field)
    elif suffix in _TABLES or not text_field or any(_names_columns(line or "", expected) for line in top):
        delimiter, rows = cells.delimited_rows(lines)
        yield from _table_records(rows, f"{name}, line", expected, delimiter)
    elif suffix in _TEXTS or not suffix:
        yield Record(name, {text_field: _joined(lines).strip()})
    else:
        raise InputError("this kind of file is not read. Save it as CSV, TSV, XLSX, JSON, JSON Lines or text.")


def _names_columns(line: str, expected: set[str]) -> bool:
    """Whether this is a table's header, as against a line of prose."""
    for delimiter in ",;\t":
        names = line.split(delimiter)
        short = all(len(name.split()) <= 4 for name in names) and not line.rstrip().endswith((".", ":", "!", "?"))
        if short and (len(names) > 1 or line == "answer\n") and expected.intersection(map(key_of, names[:500])):
            return True
    return False


def _joined(lines: Lines) -> str:
    text = io.StringIO()
    for line in lines:
        if line is None:
            raise InputError(TOO_LONG)
        if text.write(line) and text.tell() > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Save it as JSON Lines.")
    return text.getvalue()


def _line_records(lines: Lines, name: str, text_field: str) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        place = f"{name}, line {number}"
        if line is None:
            yield Record(place, {}, f"{place}: {TOO_LONG}")
        elif line := line.strip("\ufeff\x1a \t\n"):
            yield _parsed(line, place, text_field)


def _parsed(line: str, place: str, text_field: str = "") -> Record:
    try:
        return _record(_loads(line), place, text_field)
    except json.JSONDecodeError as error:
        return Record(place, {}, f"{place}: this is not valid JSON ({error.msg}, column {error.colno}). Correct it.")
    except (RecursionError, ValueError):
        return Record(place, {}, f"{place}: it holds a number or a nesting too large to read. Simplify it.")


def _loads(text: str) -> Any:
    return json.loads(text, strict=False, parse_constant=lambda _: None)


def _json_records(text: str, name: str, text_field: str) -> Iterator[Record]:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"it is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Save it as JSON Lines.")
    try:
        value = _loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{where} is not valid JSON ({error.msg}). Correct it there.") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _record(item, f"{name}, record {number}", text_field)


def _record(value: Any, place: str, text_field: str) -> Record:
    if isinstance(value, str) and text_field:
        value = {text_field: value}
    if not isinstance(value, dict):
        return Record(place, {}, f'{place}: this is not a JSON object. Write each row as {{"name": "value"}}.')
    try:
        return Record(place, _json_safe(value))
    except InputError as error:
        return Record(place, {}, f"{place}: {error}")


def _json_safe(value: Any, depth: int = 0) -> Any:
    """The value without the halves of surrogate pairs and the infinities that no output could hold."""
    if depth > MAX_NESTING // 2:
        raise InputError(f"it is nested more than {MAX_NESTING // 2} levels deep. Give it a flatter structure.")
    if isinstance(value, dict):
        return {_json_safe(key): _json_safe(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_json_safe(item, depth + 1) for item in value]
    if isinstance(value, str) and not value.isascii():
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return None if value in (float("inf"), float("-inf")) else value


def _workbook_records(file: IO[bytes], name: str, expected: set[str]) -> Iterator[Record]:
    """The first sheet with an expected column, or else the first that is not empty."""
    sheets = cells.visible_sheets(cells.open_workbook(file))

    def merit(sheet: Any) -> tuple[bool, bool]:
        top = list(islice(cells.sheet_rows(sheet), _HEADER_WITHIN))
        return any(_known(row, expected) for row in top[:-1]), len(top) > 1

    if sheets:
        sheet = max(sheets, key=merit)
        yield from _table_records(cells.sheet_rows(sheet), f"{name}, sheet {sheet.title}, row", expected, "")


def _known(row: Cells, expected: set[str]) -> int:
    return len(expected.intersection(key_of(text) for text in row.texts if len(text) < 100))


def _table_records(rows: Iterator[Cells], prefix: str, expected: set[str], delimiter: str) -> Iterator[Record]:
    rows = (row for row in rows if row.error or any(text.strip("\x1a` \t") for text in row.texts))
    top = list(islice(rows, _HEADER_WITHIN))
    if not top:
        return
    widths = [sum(bool(text.strip()) for text in row.texts) for row in top]
    usual = Counter(widths).most_common(1)[0][0]
    start = max(range(len(top)), key=lambda index: (_known(top[index], expected), widths[index] >= max(usual, 2)))
    if top[start].error:
        raise InputError(f"in line {top[start].number}, {top[start].error}")
    header = top[start].texts
    columns = _column_names(header)
    for row in chain(top[start + 1 :], rows):
        place = f"{prefix} {row.number}"
        texts = [delimiter.join(row.texts)] if len(header) == 1 and delimiter else row.texts
        fields = dict(zip(columns, chain(texts, [""] * len(columns)), strict=False))
        fields = {
            name: text for (name, text), given in zip(fields.items(), header, strict=True) if given.strip() or text
        }
        extra = {f"column {index}": text for index, text in enumerate(texts, 1) if index > len(header) and text.strip()}
        if row.error:
            yield Record(place, {}, f"{place}: {row.error}")
        elif extra and delimiter:
            problem = f"it has {len(texts)} cells and the header has {len(header)}"
            yield Record(place, fields, f"{place}: {problem}. Put quotes round each cell that holds {delimiter!r}.")
        elif texts != header:
            yield Record(place, fields | extra)


def _column_names(header: list[str]) -> list[str]:
    """A name for each column, no two alike."""
    names: dict[str, None] = {}
    for number, text in enumerate(header, 1):
        name = " ".join(text.strip("\ufeff").split()) or f"column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)
