"""The rows that `verify` takes, from a file as it comes: which column is which, and what its cells mean."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from claimsift.errors import InputError
from claimsift.readers.answers.files import Record, read_records
from claimsift.readers.catalogue import key_of
from claimsift.readers.tables.directions import TOTALS
from claimsift.readers.wording import is_unit
from claimsift.records import Row

__all__ = ["Record", "read_records", "read_rows"]

# The usual names of each column, as `key_of` spells them. An earlier group wins; two names of one group are ambiguous.
_USUAL = {
    "answer": [
        "answer",
        "response actualoutput output completion generation generatedanswer generatedtext prediction modeloutput "
        "modelresponse llmoutput llmresponse",
        "description productdescription longdescription bodyhtml",
        "text content summary body shortdescription",
    ],
    "id": ["id", "sku", "variantsku", "rowid", "uid", "uuid", "productid", "itemid"],
    "subject": ["subject", "productname", "name", "producttitle", "title", "modelname", "model", "product", "topic"],
    "question": ["question", "userinput", "query", "input", "prompt"],
    "context": ["context retrievedcontexts retrievalcontext contexts"],
    "claims": ["claims"],
    "private": ["private"],
    "url": ["url"],
}
_CHAT_ANSWERS = set(_USUAL["answer"][1].split())
_LOOK_AHEAD = 20  # rows that may be broken or lack an answer before the file as a whole is refused


def read_rows(
    path: Path | str,
    *,
    answer_column: str | None = None,
    id_column: str | None = None,
    subject_column: str | None = None,
    question_column: str | None = None,
    context_column: str | None = None,
) -> Iterator[Row]:
    """Read a file, or standard input for "-". A row that cannot be used comes back with its `error`."""
    flags = zip(_USUAL, (answer_column, id_column, subject_column, question_column, context_column), strict=False)
    given = {role: column for role, column in flags if column}
    expected = [*given.values(), *(name for groups in _USUAL.values() for group in groups for name in group.split())]
    records = read_records(path, expected=expected, text_field=answer_column or "answer")
    records = (inner for record in records for inner in _unpacked(record, given))
    seen: list[Record] = []
    wanted = {"answer", *given}
    for record in records:
        seen.append(record)
        if record.fields and _columns(record.fields, given, record.place).keys() >= wanted:
            break
        if len(seen) == _LOOK_AHEAD:
            break
    _check_columns(seen, given, "standard input" if str(path) == "-" else str(path))
    rows = (_row(record, given) for record in chain(seen, records))
    return (row for number, row in enumerate(rows) if not _is_totals_or_units(row, is_first=number == 0))


def _unpacked(record: Record, given: dict[str, str]) -> Iterator[Record]:
    """The rows within a JSON object that only wraps them: {"data": [...]}, or a list for each column."""
    fields = record.fields
    lists = {name: value for name, value in fields.items() if isinstance(value, list) and value}
    answer = (
        _columns(fields, given, record.place).get("answer") if lists and "answer" not in fields.keys() - lists else None
    )
    if answer in lists and len(lists) == len(fields) and len(set(map(len, lists.values()))) == 1:
        items = [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]
    elif answer is None and "answer" not in fields:
        wrapped = (rows for rows in lists.values() if all(isinstance(row, dict) for row in rows))
        items = next((rows for rows in wrapped if "answer" in _columns(rows[0], given, record.place)), [])
    else:
        items = []
    place = record.place.removesuffix(", record 1")
    yield from [Record(f"{place}, record {number}", item) for number, item in enumerate(items, 1)] or [record]


def _check_columns(records: list[Record], given: dict[str, str], name: str) -> None:
    names = list(dict.fromkeys(column for record in records for column in record.fields))
    if not names and records[0].error:
        if all("JSON" in (record.error or "") for record in records) and len(records) > 1:
            raise InputError(records[0].error)
        return
    found = {role for record in records for role in _columns(record.fields, given, record.place)}
    for role in ("answer", *given):
        if role not in found:
            problem = (
                f"has no column {given[role]!r}" if role in given else "has no column with a usual name for answers"
            )
            raise InputError(f"{name} {problem}. Its columns are {_listed(names)}. Name one with --{role}-column.")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in list(names)[:60]) or "none"


def _columns(fields: dict[str, Any], given: dict[str, str], place: str) -> dict[str, str]:
    """The column for each role that has one."""
    keys = {name: key_of(re.sub(r" \(column \d+\)$", "", name)) for name in fields}
    columns = {}
    for role, wanted in given.items():
        if matches := [wanted] if wanted in fields else [name for name in fields if keys[name] == key_of(wanted)]:
            columns[role] = matches[0]
    for role, groups in _USUAL.items():
        for group in [] if role in given else groups:
            matches = [name for name in fields if keys[name] in group.split() and name not in columns.values()]
            if role == "subject" and group in ("name", "model", "modelname") and _is_chat_log(columns, keys):
                continue  # there they name the test case or the LLM
            if role == "context":  # deepeval's `context` is the ideal one; the answer was written from the other
                matches = [name for name in matches if fields[name] not in (None, "")] or matches[:1]
                matches = [name for name in matches if keys[name] != "context"] or matches
            if len(matches) > 1:
                flag = f"Name one with --{role}-column" if role in list(_USUAL)[:5] else "Rename one"
                raise InputError(
                    f"{place}: the {role} could be in {' or '.join(map(repr, matches))}. "
                    f"The columns are {_listed(fields)}. {flag}."
                )
            if matches:
                columns[role] = matches[0]
                break
    return columns


def _is_chat_log(columns: dict[str, str], keys: dict[str, str]) -> bool:
    asks = not set(_USUAL["question"]).isdisjoint(keys.values())
    return "sku" not in keys.values() and (asks or keys.get(columns.get("answer", "")) in _CHAT_ANSWERS)


def _row(record: Record, given: dict[str, str]) -> Row:
    fields = record.fields
    try:
        columns = _columns(fields, given, record.place)
    except InputError as error:
        return Row(answer="", metadata=fields, error=str(error))
    values = {role: fields[name] for role, name in columns.items() if fields[name] is not None and fields[name] != ""}
    metadata = {name: value for name, value in fields.items() if name not in columns.values()}
    sku = next((value for name, value in fields.items() if key_of(name) in ("sku", "variantsku")), None)
    metadata |= {} if sku in (None, "") else {"sku": sku}
    identity = values.pop("id", None)
    identity = identity if identity is None or type(identity) in (str, int) else json.dumps(identity)
    identity = identity.strip() if isinstance(identity, str) else identity
    problem = record.error
    if not problem and ("answer" not in columns or fields[columns["answer"]] is None):
        problem = f"{record.place}: it has no answer. Fill in {columns.get('answer', given.get('answer', 'answer'))!r}."
    if not problem:
        try:
            return Row(id=identity, metadata=metadata, **{"answer": ""} | {r: _cell(r, v) for r, v in values.items()})
        except ValidationError as error:
            detail = error.errors()[0]
            problem = (
                f"{record.place}: {columns[str(detail['loc'][0])]!r} cannot be used ({detail['msg']}). Correct it."
            )
    return Row(answer="", id=identity, metadata=metadata, error=problem)


def _is_totals_or_units(row: Row, *, is_first: bool) -> bool:
    """A spreadsheet's row of totals, or of units below its header. Any other row with an empty answer is kept."""
    if row.answer or row.error:
        return False
    if row.id or row.subject:
        return key_of(str(row.id or row.subject)) in TOTALS
    cells = [str(value) for value in row.metadata.values() if value]
    return is_first and not (row.question or row.claims) and bool(cells) and all(map(is_unit, cells))


def _cell(role: str, value: Any) -> Any:
    if role in ("context", "claims") and isinstance(value, str):
        listed = _as_list(value.strip())
        return (
            listed if listed is not None else [value] if role == "context" else [*filter(str.strip, value.split("\n"))]
        )
    if role in ("answer", "subject", "question") and type(value) in (int, float):
        return str(value)
    return (
        value.strip() or (False if role == "private" else None)
        if isinstance(value, str) and role != "answer"
        else value
    )


def _as_list(text: str) -> list[Any] | None:
    """A list that a cell holds as JSON, or as Python and NumPy print one."""
    if not re.match(r"\[\s*['\"{\]]", text) or not text.endswith("]"):
        return None
    separated = re.sub(r"(?<=[^\\]['\"])\s*\n\s*(?=['\"])|(?<=[^\\]') (?=')", ", ", text)
    for parse, source in ((json.loads, text), (ast.literal_eval, separated)):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about backslashes in the text
                value = parse(source)  # type: ignore[operator]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(value, list):
            return value
    return None
