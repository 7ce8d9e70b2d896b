"""The rows that `verify` takes, from a file as it comes."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from claimsift.errors import InputError
from claimsift.readers.answers import roles as usual
from claimsift.readers.answers.cell_values import as_list, as_passages, is_blank
from claimsift.readers.answers.conversations import with_conversation
from claimsift.readers.answers.file_records import name_of, read_records
from claimsift.readers.answers.record import LOOK_AHEAD, Record, Warn, warn_in_python
from claimsift.readers.answers.roles import Roles, column_key, keys_of, listed
from claimsift.readers.answers.variant_rows import with_variants_folded
from claimsift.readers.catalogue import key_of
from claimsift.readers.line_kinds import is_unit
from claimsift.readers.tables.directions import TOTALS
from claimsift.records import Row

_FLAGGED = {
    "answer": usual.ANSWER,
    "id": usual.ID,
    "subject": usual.SUBJECT,
    "question": usual.QUESTION,
    "context": usual.CONTEXT,
}
_NAMES = _FLAGGED | {role: role for role in ("messages", "claims", "private", "url")}
_ANSWER_KEYS = keys_of(usual.ANSWER)
_DESCRIPTION_KEYS = keys_of(f"{usual.DESCRIPTION} short_description")
_SKU_KEYS = keys_of("sku variant_sku")
_FORMULA_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)")


def read_rows(
    path: Path | str,
    *,
    answer_column: str | None = None,
    id_column: str | None = None,
    subject_column: str | None = None,
    question_column: str | None = None,
    context_column: str | None = None,
    warn: Warn = warn_in_python,
) -> Iterator[Row]:
    """Read a file, or standard input for "-". A row that cannot be used comes back with its `error`."""
    flags = zip(_FLAGGED, (answer_column, id_column, subject_column, question_column, context_column), strict=True)
    given = {role: column for role, column in flags if column}
    roles = Roles(_NAMES, main=("answer", "messages"), given=given, flagged=tuple(_FLAGGED))
    name, warn_once = name_of(path), cache(warn)
    records = read_records(path, roles, text_field=answer_column or "answer", warn=warn_once)
    rows = (_row(record, roles, name, warn_once) for record in _with_columns_checked(records, roles, name))
    kept = (row for number, row in enumerate(rows) if not _is_totals_or_units(row, is_first=number == 0))
    return with_variants_folded(kept, name, warn_once)


def _with_columns_checked(records: Iterator[Record], roles: Roles, name: str) -> Iterator[Record]:
    """The same records. Raises at once if the first of them lack the answer or a column that the user named."""
    seen: list[Record] = []
    missing = list(dict.fromkeys(["answer", *roles.given]))
    for record in records:
        seen.append(record)
        found = set(roles.find(record.fields, record.place))
        if "messages" in found and "answer" not in roles.given:
            found.add("answer")
        missing = [role for role in missing if role not in found]
        if not missing or len(seen) == LOOK_AHEAD:
            break
    columns = dict.fromkeys(column for record in seen for column in record.fields)
    if not columns and seen[0].error:
        if len(seen) > 1 and all("JSON" in (record.error or "") for record in seen):
            raise InputError(seen[0].error)
    elif missing:
        role = missing[0]
        wanted = repr(roles.given[role]) if role in roles.given else "with a usual name for answers"
        raise InputError(
            f"{name} has no column {wanted}. Its columns are {listed(columns)}. Name one with --{role}-column."
        )
    return chain(seen, records)


def _row(record: Record, roles: Roles, name: str, warn: Warn) -> Row:
    try:
        columns = roles.find(record.fields, record.place)
    except InputError as error:
        return Row(answer="", metadata=record.fields, error=str(error))
    if "answer" in columns and "messages" in columns and not as_list(record.fields[columns["messages"]]):
        del columns["messages"]  # a count of them, say
    values = {role: record.fields[column] for role, column in columns.items()}
    metadata = {column: value for column, value in record.fields.items() if column not in columns.values()}
    if sku := next((value for column, value in record.fields.items() if key_of(column) in _SKU_KEYS), None):
        metadata["sku"] = sku
    if "answer" in columns and "answer" not in roles.given:
        values["answer"] = _whole_answer(record, columns, name, warn)
    identity = _identity(values.pop("id", None))
    problem = record.error
    if not problem:
        try:
            return Row(id=identity, metadata=metadata, **_fields(values, record, columns.get("answer", "answer")))
        except ValidationError as error:
            detail = error.errors()[0]
            column = columns.get(str(detail["loc"][0]), "messages")
            problem = f"{record.place}: {column!r} cannot be used ({detail['msg']}). Correct it."
        except InputError as error:
            problem = f"{record.place}: {error}"
    return Row(answer="", id=identity, metadata=metadata, error=problem)


def _whole_answer(record: Record, columns: dict[str, str], name: str, warn: Warn) -> Any:
    """A product's descriptions are checked together. Any other column that looks like an answer gets a warning."""
    chosen = columns["answer"]
    is_description = column_key(chosen) in _DESCRIPTION_KEYS
    texts = {chosen: record.fields[chosen]}
    for column, value in record.fields.items():
        key = column_key(column)
        if column in columns.values() or not isinstance(value, str) or is_blank(value) or value in texts.values():
            continue
        if is_description and key in _DESCRIPTION_KEYS and isinstance(texts[chosen], str | None):
            texts[column] = value
        elif key in _ANSWER_KEYS or key.endswith("description"):
            warn(
                f"{name}: the column {column!r} is not checked, since {chosen!r} is. To check it, use --answer-column."
            )
    if len(texts) == 1:
        return texts[chosen]
    return "\n\n".join(texts[column] for column in record.fields if not is_blank(texts.get(column)))


def _identity(value: Any) -> str | int | None:
    if isinstance(value, str):
        return value.strip() or None
    return value if value is None or type(value) is int else json.dumps(value)


def _fields(values: dict[str, Any], record: Record, answer_column: str) -> dict[str, Any]:
    """A Row's fields from the cells of their columns."""
    answer = values.get("answer")
    filled = {role: _meaning(role, value, record) for role, value in values.items() if not is_blank(value)}
    if "messages" in filled:
        return with_conversation(filled)
    if answer is None:
        raise InputError(f"it has no answer. Fill in {answer_column!r}.")
    if isinstance(answer, str) and _FORMULA_ERROR.fullmatch(answer.strip()):
        raise InputError(f"{answer_column!r} holds {answer.strip()}, the error of a formula. Mend the formula.")
    return {"answer": answer} | filled


def _meaning(role: str, value: Any, record: Record) -> Any:
    if role == "context":
        return as_passages(value, record.fields)
    if role in ("claims", "messages") and (items := as_list(value)) is not None:
        return items
    if role in ("answer", "subject", "question") and type(value) in (int, float):
        return str(value)
    if not isinstance(value, str) or role == "answer":
        return value
    return [line for line in value.split("\n") if line.strip()] if role == "claims" else value.strip()


def _is_totals_or_units(row: Row, *, is_first: bool) -> bool:
    """True for a spreadsheet's row of totals, or of units below its header."""
    if row.answer or row.error:
        return False
    if row.id or row.subject:
        return key_of(str(row.id or row.subject)) in TOTALS
    cells = [str(value) for value in row.metadata.values() if value]
    return is_first and not (row.question or row.claims) and bool(cells) and all(map(is_unit, cells))
