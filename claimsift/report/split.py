"""Sheets to send out: one for each value of a column, with only that value's rows and few columns."""

import hashlib
import json
import re
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from claimsift.records import Report
from claimsift.report.links import is_local
from claimsift.report.sheet import ChosenColumns, rows_of, write_rows
from claimsift.report.text import as_text

_SENT_COLUMNS = (
    "id subject verdict claim answer_says correction explanation quote location link answer_url suggestion".split()
)
_LONGEST_NAME = 50  # characters, so that a name and its draft's fit in 255 bytes
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


def write_split(
    reports: Iterable[Report],
    folder: Path,
    column: str,
    *,
    suffix: str = ".xlsx",
    only: Collection[str] = (),
    columns: Sequence[str] = (),
) -> list[Path]:
    """Write a sheet for each value of `column` that has a row to show. `columns` names the input's to add."""
    splitting, added = ChosenColumns([column], "--split-by"), ChosenColumns(columns, "--columns")
    offsets: dict[str, list[int]] = defaultdict(list)
    with tempfile.TemporaryFile() as spool:  # the rows wait on disk, so that memory stays flat
        for report in reports:
            own = {"id": report.id, "subject": report.subject}
            value = next(iter(splitting.among(own | report.metadata).values()), None)
            metadata = added.among(report.metadata)
            for row in rows_of(report, metadata, only):
                offsets["" if value is None else as_text(value).strip()].append(spool.tell())
                spool.write(json.dumps(_without_local_path(row)).encode() + b"\n")
        splitting.found()
        added_names = added.found()
        paths = {value: folder / f"{name}{suffix}" for value, name in file_names(offsets).items()}
        for value, path in paths.items():
            write_rows(path, _SENT_COLUMNS, added_names, (_row_at(spool, offset) for offset in offsets[value]))
    return list(paths.values())


def _without_local_path(row: dict[str, Any]) -> dict[str, Any]:
    """Nobody else can open a local file, so its name stands in for the link."""
    return row | {"link": re.split(r"[\\/]", row["source"])[-1]} if is_local(row.get("link")) else row


def _row_at(spool: IO[bytes], offset: int) -> dict[str, Any]:
    spool.seek(offset)
    return json.loads(spool.readline())


def file_names(values: Collection[str]) -> dict[str, str]:
    """A name for each value that is safe on any system. Values that would share one each get a mark of their own."""
    names = {value: _safe_name(value) for value in values}
    sharing = Counter(name.casefold() for name in names.values())
    return {value: f"{name}~{_mark(value)}" if sharing[name.casefold()] > 1 else name for value, name in names.items()}


def _safe_name(value: str) -> str:
    letters = unicodedata.normalize("NFKC", value)
    kept = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
    name = "-".join(kept.split())[:_LONGEST_NAME] or "unnamed"
    return f"{name}_" if _RESERVED_ON_WINDOWS.fullmatch(name) else name


def _mark(value: str) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]
