"""Records from a file of any kind, one at a time and as they are written."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from claimsift.errors import InputError, describe
from claimsift.readers import cells
from claimsift.readers.answers.json_records import TOO_LARGE, json_records, line_records, parsed_line, unwrapped
from claimsift.readers.answers.record import Record, Warn, warn_in_python
from claimsift.readers.answers.roles import PAIRS, Roles
from claimsift.readers.answers.table_records import Table
from claimsift.readers.answers.workbook_records import workbook_records
from claimsift.readers.catalogue import key_of
from claimsift.readers.decoding import open_text
from claimsift.readers.limits import MAX_FILE_BYTES, MAX_LINE, OLD_SIGNATURE, TOO_LONG, ZIP_SIGNATURE

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_TABLES = (".csv", ".tsv", ".tab")
_JSON_LINES = (".jsonl", ".ndjson")
_TEXTS = ("", ".txt", ".text", ".md", ".markdown")
Lines = Iterator[str | None]


def name_of(path: Path | str) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_records(
    path: Path | str, roles: Roles = PAIRS, *, text_field: str = "", warn: Warn = warn_in_python
) -> Iterator[Record]:
    """Open a file, or standard input for "-". A file that cannot be used at all raises InputError at once.

    The names of `roles` tell the header from a title, and the sheets to read from the rest. With a `text_field`,
    plain text is accepted too, as one record with that field.
    """
    records = (inner for record in _records(path, roles, text_field, warn) for inner in unwrapped(record, roles))
    first = next(records, None)
    if first is None:
        raise InputError(f"{name_of(path)}: it holds no rows. Give a file with at least one row below its header.")
    return chain([first], records)


def _records(path: Path | str, roles: Roles, text_field: str, warn: Warn) -> Iterator[Record]:
    name, suffix = name_of(path), Path(path).suffix.lower()
    try:
        with ExitStack() as stack:
            file: Any = _standard_input() if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            if suffix in WORKBOOKS or file.peek(4).startswith((ZIP_SIGNATURE, OLD_SIGNATURE)):
                seekable = file if file.seekable() else io.BytesIO(file.read())
                yield from workbook_records(seekable, name, suffix, roles, warn)
                return
            stream = open_text(file)
            stack.callback(lambda: file.closed or stream.detach())  # which leaves standard input open
            yield from _text_records(stream, name, suffix, roles, text_field, warn)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}. Give the path of a file that can be read.") from None
    except Exception as error:  # a spreadsheet library has many ways to fail on a damaged file
        raise InputError(f"{name}: it is damaged ({describe(error)[:200]}). Open it and save it again.") from error


def _standard_input() -> Any:
    raw: Any = sys.stdin.buffer
    return raw if hasattr(raw, "peek") else io.BufferedReader(io.BytesIO(raw.read()))


def _up_to_first_letter(stream: IO[str]) -> tuple[str, str]:
    """Read the white space that opens a stream, and the one character after it."""
    spaces: list[str] = []
    while (letter := stream.read(1)).isspace() and len(spaces) < MAX_LINE:
        spaces.append(letter)
    return "".join(spaces), letter


def _text_records(
    stream: IO[str], name: str, suffix: str, roles: Roles, text_field: str, warn: Warn
) -> Iterator[Record]:
    """The content decides between JSON, a table and prose, where the suffix leaves it open."""
    head, letter = _up_to_first_letter(stream)
    if not letter:
        return
    if letter == "[" and suffix == ".json":  # often one long line
        yield from json_records(head + letter + stream.read(MAX_FILE_BYTES), name, text_field)
        return
    rest = cells.bounded_lines(stream)
    remainder = next(rest, "")
    first = None if remainder is None else letter + remainder
    is_named_json = suffix in (".json", *_JSON_LINES)
    top = [first] if is_named_json or letter == "{" else [first, *islice(rest, 5)]  # a stream's next line may be late
    lines: Lines = chain(["\n"] * head.count("\n"), top, rest)
    opens_like_json = letter == "{" or _opening(first) in ("[", "[{", '["')
    if is_named_json or (opens_like_json and suffix not in _TABLES):
        is_whole = first is not None and _is_one_json_value(first, suffix)
        yield from json_records(_joined(lines), name, text_field) if is_whole else line_records(lines, name, text_field)
    elif suffix in _TABLES or not text_field or any(_names_columns(line or "", roles.known_keys()) for line in top):
        delimiter, rows = cells.delimited_rows(lines)
        yield from Table(rows, f"{name}, line", roles, delimiter).records(warn)
    elif suffix in _TEXTS:
        yield Record(name, {text_field: _joined(lines).strip()})
    else:
        raise InputError("this kind of file is not read. Save it as CSV, TSV, XLSX, JSON, JSON Lines or text.")


def _opening(line: str | None) -> str:
    return "".join((line or "{").split())[:2]


def _is_one_json_value(first_line: str, suffix: str) -> bool:
    """Whether the file is one JSON value, and not one on each line."""
    opening = _opening(first_line)
    is_list = opening.startswith("[") and suffix not in _JSON_LINES
    is_unfinished = suffix == ".json" and parsed_line(first_line, "").error is not None
    return is_list or is_unfinished or opening in ("{", "[", "[{")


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
            raise InputError(TOO_LARGE)
    return text.getvalue()
