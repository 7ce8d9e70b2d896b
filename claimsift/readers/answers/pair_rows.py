"""The rows that `check` takes: a document and a claim."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from claimsift.errors import InputError
from claimsift.readers.answers.cell_values import as_document, is_blank
from claimsift.readers.answers.file_records import name_of, read_records
from claimsift.readers.answers.record import LOOK_AHEAD, Record, Warn
from claimsift.readers.answers.roles import PAIRS, listed


class PairRow(NamedTuple):
    id: Any
    doc: str = ""
    claim: str = ""
    error: str | None = None


def read_pairs(path: str, warn: Warn) -> Iterator[PairRow]:
    """Raises at once if the file as a whole is unusable. A row that cannot be used comes back with its `error`."""
    records = read_records(path, PAIRS, warn=warn)
    head = list(islice(records, LOOK_AHEAD))
    columns = dict.fromkeys(column for record in head for column in record.fields)
    if not columns:
        raise InputError(head[0].error or f"{head[0].place}: it is empty. Each row needs a doc and a claim.")
    if not {"doc", "claim"} <= {role for record in head for role in PAIRS.find(record.fields, record.place)}:
        raise InputError(
            f"{name_of(path)} needs the columns 'doc' and 'claim', and has {listed(columns)}. Rename them."
        )
    return map(_pair, chain(head, records))


def _pair(record: Record) -> PairRow:
    try:
        values = PAIRS.values(record.fields, record.place)
    except InputError as error:
        return PairRow(None, error=str(error))
    doc, claim = values.get("doc"), values.get("claim")
    has_doc = isinstance(doc, str | list | dict)
    if not record.error and has_doc and isinstance(claim, str) and not is_blank(claim):
        return PairRow(values.get("id"), as_document(doc), claim)
    missing = "claim" if has_doc else "doc"
    return PairRow(
        values.get("id"), error=record.error or f"{record.place}: it has no text as its {missing!r}. Fill it in."
    )
