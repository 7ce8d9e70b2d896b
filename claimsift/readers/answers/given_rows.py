"""Rows as callers give them, made fit to verify."""

import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from claimsift.errors import InputError
from claimsift.readers.answers.conversations import with_conversation
from claimsift.records import Row

Messages = Sequence[Any]  # chat messages, OpenAI's or LangChain's
RowLike = Row | Mapping[str, Any] | str | Messages

ROW_KEYS = [*(name for name in Row.model_fields if name != "error"), "messages"]
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def as_row(given: RowLike) -> Row:
    """A row from a string, a list of chat messages, or a mapping whose other keys become its metadata."""
    if isinstance(given, Row):
        return well_formed(given)
    if not isinstance(given, Mapping):
        given = {"answer": given}
    fields = {name: value for name, value in given.items() if name in ROW_KEYS}
    others = well_formed({str(name): value for name, value in given.items() if name not in ROW_KEYS})
    try:
        row = Row(**well_formed(with_conversation(fields)))
    except ValidationError as error:
        problem = error.errors()[0]
        message = f"The row's {problem['loc'][0]} is unusable: {problem['msg']}."
    except InputError as error:
        message = f"The row's conversation is unusable: {error}"
    else:
        row.metadata = row.metadata | others
        return row
    own_id = well_formed(fields["id"]) if isinstance(fields.get("id"), str | int) else None
    return Row(answer="", id=own_id, metadata=others, error=message)


def row_of_call(arguments: Mapping[str, Any]) -> Row:
    """The row that a call to `verify` gives by its arguments."""
    if unknown := [name for name in arguments if name not in ROW_KEYS]:
        warnings.warn(
            f"verify does not read {', '.join(map(repr, unknown))}, and only keeps it in the report's metadata. "
            f"Use one of {', '.join(ROW_KEYS)}.",
            stacklevel=3,
        )
    if arguments.get("answer") is None and arguments.get("messages") is None:
        raise InputError("There is nothing to verify. Give an answer, or a list of chat messages.")
    row = as_row(arguments)
    if row.error:
        raise InputError(row.error)
    return row


def rows_of_state(state: Mapping[str, Any]) -> list[Row]:
    """The rows of the graph's input. Beside an `answer`, `messages` may be an outer graph's own, and are not read."""
    if state.get("rows") is not None:
        return [as_row(row) for row in state["rows"]]
    if "answer" not in state and "messages" not in state:
        raise InputError("The graph's input has no answer. Give it {'answer': ...}, {'messages': [...]} or 'rows'.")
    has_answer = state.get("answer") is not None
    return [as_row({name: state.get(name) for name in ROW_KEYS if not (has_answer and name == "messages")})]


def well_formed(value: Any) -> Any:
    """Replace halves of surrogate pairs, which JSON can carry and UTF-8 cannot, with U+FFFD. Offsets stay."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: well_formed(inner) for name, inner in value})
    if type(value) is dict:
        return {well_formed(name): well_formed(inner) for name, inner in value.items()}
    return [well_formed(inner) for inner in value] if type(value) is list else value
