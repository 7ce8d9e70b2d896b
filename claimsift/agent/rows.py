"""Rows as callers give them, made fit to verify, and the seeded choice of which to verify."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from claimsift.records import Row

RowLike = Row | Mapping[str, Any] | str

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def as_row(given: RowLike) -> Row:
    """A row from a string or a mapping, whose other keys become its metadata."""
    if isinstance(given, Row):
        return well_formed(given)
    if not isinstance(given, Mapping):
        given = {"answer": given}
    known = Row.model_fields.keys() - {"error"}
    fields = {name: well_formed(value) for name, value in given.items() if name in known and value is not None}
    others = well_formed({str(name): value for name, value in given.items() if name not in known})
    try:
        row = Row(**fields)
    except ValidationError as error:
        problem = error.errors()[0]
        own_id = fields.get("id") if isinstance(fields.get("id"), str | int) else None
        message = f"The row's {problem['loc'][0]} is unusable: {problem['msg']}."
        return Row(answer="", id=own_id, metadata=others, error=message)
    row.metadata = row.metadata | others
    return row


def well_formed(value: Any) -> Any:
    """Replace halves of surrogate pairs, which JSON can carry and UTF-8 cannot, with U+FFFD. Offsets stay."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: well_formed(inner) for name, inner in value})
    if type(value) is dict:
        return {well_formed(name): well_formed(inner) for name, inner in value.items()}
    return [well_formed(inner) for inner in value] if type(value) is list else value


def is_sampled(row: Row, share: float, seed: int) -> bool:
    """Decided by the row's id, or else its text, so neither its place in the input nor the machine matters.

    With one seed, a larger share holds all the rows of a smaller one.
    """
    if share >= 1:
        return True
    identity = (row.answer, row.question, row.subject, row.claims) if row.id is None else str(row.id)
    digest = hashlib.sha256(ascii((seed, identity)).encode()).digest()
    return int.from_bytes(digest[:8]) < share * 2**64
