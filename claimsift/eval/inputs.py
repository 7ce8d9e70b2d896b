"""The rows that evaluations read, with their columns and labels under any of the usual spellings."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from claimsift.errors import InputError, describe
from claimsift.language.words import has_digit
from claimsift.readers.answers.cell_values import as_passages, is_blank
from claimsift.readers.answers.file_records import read_records
from claimsift.readers.answers.record import Record
from claimsift.readers.answers.roles import Roles, listed
from claimsift.readers.catalogue import key_of
from claimsift.records import Row

File = str | os.PathLike[str]
Rows = File | Iterable[File] | Iterable[Mapping[str, Any]]
_Meaning = TypeVar("_Meaning")

SUPPORTED = "supported, S, true, yes, 1, correct, supports, entailment"
UNSUPPORTED = "unsupported, not supported, NS, no, 0"
REFUTED = "refuted, R, false, incorrect, wrong, refutes, contradicted, contradiction"
NO_EVIDENCE = "no_evidence, NE, NEI, not enough info, neutral, unverifiable"


@dataclass(frozen=True)
class Entry:
    """One row. Whatever is wrong with it is raised with its place, before any model runs."""

    place: str
    origin: str  # a short name for its file
    fields: Mapping[str, Any]
    roles: Roles

    @cached_property
    def _cells(self) -> dict[str, Any]:
        return self.roles.values(self.fields, self.place)

    def get(self, role: str) -> Any:
        """The cell, or None if it is missing or blank."""
        return None if is_blank(value := self._cells.get(role)) else value

    def require(self, role: str) -> Any:
        if role not in self._cells:
            accepted = ", ".join(dict.fromkeys(self.roles.names[role].replace(";", "").split()))
            raise InputError(
                f"{self.place} has no column '{role}'. It has {listed(self.fields)}. Name one of them: {accepted}."
            )
        return self.get(role)

    def text(self, role: str, *, required: bool = False) -> str:
        value = self.require(role) if required else self.get(role)
        if isinstance(value, list | dict | bytes):
            raise InputError(f"{self.place}: the {role} is a {type(value).__name__}. Give it as text.")
        return "" if value is None else str(value)

    def filled(self, role: str) -> str:
        if not (text := self.text(role, required=True).strip()):
            raise InputError(f"{self.place}: the {role} is empty. Fill it in, or remove the row.")
        return text

    def row(self, **fields: Any) -> Row:
        """A row to verify, with this entry's own id, subject, question and context where `fields` give none."""
        own = {role: self.text(role).strip() or None for role in ("id", "subject", "question")}
        try:
            return Row(**own | {"context": as_passages(self.get("context"), self.fields)} | fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"{self.place}: its {problem['loc'][0]} is unusable ({problem['msg']}). Correct it."
            ) from None


def read_label(value: Any, meanings: Mapping[_Meaning, str], place: str) -> _Meaning:
    """The meaning that has `value` among its comma-separated spellings."""
    spelled = _spelling(value)
    for meaning, spellings in meanings.items():
        if spelled in map(_spelling, spellings.split(",")):
            return meaning
    accepted = "; or ".join(meanings.values())
    problem = "the label is empty" if value is None else f"the label {value!r:.60} is not known"
    raise InputError(f"{place}: {problem}. Write one of: {accepted}.")


def _spelling(label: Any) -> str:
    """Case and word breaks do not count, but a sign does: -1 is not 1."""
    text = str(label).strip().lower().removesuffix(".0")
    return text if has_digit(text) else key_of(text)


def read_entries(rows: Rows, roles: Roles) -> list[Entry]:
    """Read a file, several files, or mappings."""
    given: list[Any] = [rows] if isinstance(rows, str | os.PathLike | Mapping) else list(rows)
    origins = _short_names([item for item in given if isinstance(item, str | os.PathLike)])
    entries = []
    for number, item in enumerate(given, 1):
        if isinstance(item, Mapping):
            entries.append(Entry(f"Row {number}", "all", item, roles))
            continue
        if not isinstance(item, str | os.PathLike):
            raise InputError(f"Row {number} is a {type(item).__name__}. Give a mapping, or a file's path.")
        is_parquet = Path(item).suffix.lower() == ".parquet"
        for record in _parquet_records(item) if is_parquet else read_records(os.fspath(item), roles):
            if record.error:
                raise InputError(record.error)
            entries.append(Entry(record.place, origins[item], record.fields, roles))
    if not entries:
        raise InputError("There are no rows to evaluate. Give at least one.")
    return entries


def _short_names(files: Sequence[File]) -> dict[File, str]:
    stems = Counter(Path(file).stem for file in files)
    return {file: Path(file).stem if stems[Path(file).stem] == 1 else os.fspath(file) for file in files}


def _parquet_records(path: File) -> Iterator[Record]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError as error:
        raise InputError(f'{path} needs pyarrow. Run `pip install pyarrow`, or install the extra "eval".') from error
    try:
        with Path(path).open("rb") as file:
            rows = (row for batch in parquet.ParquetFile(file).iter_batches(1024) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield Record(f"{path}, row {number}", row)
    except (OSError, ArrowException) as error:
        raise InputError(f"{path} cannot be read ({describe(error)[:200]}). Give a whole Parquet file.") from error


def grouped(entries: Iterable[Entry], role: str, limit: int | None) -> list[tuple[str, Entry]]:
    """Each entry with its group's name, which is in the column `role` or else its file's. `limit` holds for each."""
    if limit is not None and limit < 1:
        raise InputError(f"limit is {limit}. Give 1 or more.")
    seen: Counter[str] = Counter()
    kept = []
    for entry in entries:
        seen[name := entry.text(role).strip() or entry.origin] += 1
        if limit is None or seen[name] <= limit:
            kept.append((name, entry))
    return kept
