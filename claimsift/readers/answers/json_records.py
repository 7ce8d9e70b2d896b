"""Records from JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from claimsift.errors import InputError
from claimsift.readers.answers.record import Record
from claimsift.readers.answers.roles import Roles, column_key
from claimsift.readers.limits import MAX_FILE_BYTES, MAX_NESTING, MEGABYTE, TOO_DEEP, TOO_LONG

TOO_LARGE = f"it is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Save it as JSON Lines."


def line_records(lines: Iterable[str | None], name: str, text_field: str) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        place = f"{name}, line {number}"
        if line is None:
            yield Record(place, {}, f"{place}: {TOO_LONG}")
        elif line := line.strip("\ufeff\x1a \t\n"):
            yield parsed_line(line, place, text_field)


def parsed_line(line: str, place: str, text_field: str = "") -> Record:
    try:
        return _record(_loads(line), place, text_field)
    except json.JSONDecodeError as error:
        return Record(place, {}, f"{place}: this is not valid JSON ({error.msg}, column {error.colno}). Correct it.")
    except (RecursionError, ValueError):
        return Record(place, {}, f"{place}: it holds a number or a nesting too large to read. Simplify it.")


def _loads(text: str) -> Any:
    return json.loads(text, strict=False, parse_constant=lambda _: None)


def json_records(text: str, name: str, text_field: str) -> Iterator[Record]:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(TOO_LARGE)
    try:
        value = _loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{where} is not valid JSON ({error.msg}). Correct it there.") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    holds_rows = isinstance(value, list) and not _is_conversation(value)
    for number, item in enumerate(value if holds_rows else [value], 1):
        yield _record(item, f"{name}, record {number}", text_field)


def _record(value: Any, place: str, text_field: str) -> Record:
    if isinstance(value, str) and text_field:
        value = {text_field: value}
    elif _is_conversation(value):
        value = {"messages": value}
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


def unwrapped(record: Record, roles: Roles) -> Iterator[Record]:
    """The rows within an object that only wraps them: {"data": [...]}, or a list for each column."""
    fields, main_keys = record.fields, roles.known_keys(*roles.main)
    lists = {name: value for name, value in fields.items() if isinstance(value, list) and value}
    main_columns = [name for name in fields if column_key(name) in main_keys]
    is_table = len(lists) == len(fields) and len(set(map(len, lists.values()))) == 1
    items: list[Any] = []
    if not main_columns:
        holding_rows = (rows for rows in lists.values() if any(_has_key(row, main_keys) for row in rows))
        items = [row for rows in holding_rows for row in rows]
    elif is_table and not any(_is_conversation(fields[name]) for name in main_columns):
        items = [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]
    place = record.place.removesuffix(", record 1")
    yield from [_record(item, f"{place}, record {number}", "") for number, item in enumerate(items, 1)] or [record]


def _has_key(row: Any, keys: set[str]) -> bool:
    return isinstance(row, dict) and not keys.isdisjoint(map(column_key, row))


def _is_conversation(value: Any) -> bool:
    """Whether this is a list of chat messages, and not of rows."""
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        return False
    return any(item.get("role", item.get("type")) in ("user", "human") or "lc" in item for item in value)
