"""Every change to an index. A source is replaced whole, in one transaction, by one writer at a time."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from claimsift.errors import StoreError
from claimsift.indexing.database import Database
from claimsift.indexing.result import Progress
from claimsift.indexing.sources import SourceEntry

if TYPE_CHECKING:
    import numpy as np

LOCK_NAME = "write.lock"


class PassageRow(NamedTuple):
    subject: str | None
    text: str
    details: str
    text_key: int


@dataclass
class Content:
    """All that was read from one source, ready to be stored."""

    subjects: list[tuple[str, str, str | None]] = field(default_factory=list)
    passages: list[PassageRow] = field(default_factory=list)
    texts: dict[int, str] = field(default_factory=dict)  # the search texts, by key

    def digest(self) -> str:
        total = hashlib.sha256()
        for row in (*self.subjects, *self.passages):
            total.update(json.dumps(row).encode())
        return total.hexdigest()


def key_of(text: str) -> int:
    """63 bits of a hash, which fit an id in both SQLite and FAISS."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


@contextmanager
def exclusive_writer(database: Database, progress: Progress | None = None) -> Iterator["Writer"]:
    """Wait for any other writer. The system frees the lock of a process that is killed."""
    from filelock import FileLock, Timeout

    if not database.writable:
        raise StoreError(f"The index at {database.label} is read-only. Copy it to a place where you can write.")
    lock = FileLock(database.folder / LOCK_NAME)
    try:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if progress:
                progress("waiting", 0, 0)
            lock.acquire()
    except OSError as error:
        raise StoreError(
            f"The index at {database.label} cannot be locked: {error.strerror}. Check its permissions and the disk."
        ) from error
    try:
        yield Writer(database)
    finally:
        lock.release()


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database

    def without_vectors(self, texts: dict[int, str]) -> dict[int, str]:
        with self._database.reading() as connection:
            query = "SELECT 1 FROM texts WHERE key = ?"
            return {key: text for key, text in texts.items() if not connection.execute(query, (key,)).fetchone()}

    def put_vectors(self, texts: Sequence[tuple[int, str]], vectors: "np.ndarray", encoder: str) -> None:
        """Searches cannot see these until a passage uses them, and a killed run need not make them again."""
        rows = [(*text, vector.tobytes()) for text, vector in zip(texts, vectors.astype("<f4"), strict=True)]
        with self._database.writing() as connection:
            connection.executemany("INSERT INTO texts VALUES (?, ?, ?)", rows)
            _set_facts(connection, encoder=encoder, dimensions=str(vectors.shape[1]), untidy="1")

    def put_sources(self, sources: Sequence[tuple[SourceEntry, Content | None]]) -> None:
        """Add or replace sources. With no content, only the entry itself changes."""
        with self._database.writing() as connection:
            for entry, content in sources:
                if content is not None:
                    entry = replace(entry, passages=len(content.passages), digest=content.digest())
                    _delete_content(connection, entry.id)
                _delete_entry(connection, entry.id)
                source = _insert_entry(connection, entry)
                if content is not None:
                    _insert_content(connection, source, content)

    def remove(self, entries: Sequence[SourceEntry]) -> None:
        with self._database.writing() as connection:
            for entry in entries:
                _delete_content(connection, entry.id)
                _delete_entry(connection, entry.id)

    def tidy(self) -> None:
        """Drop the texts and vectors that no passage uses any more."""
        if self._database.fact("untidy"):
            with self._database.writing() as connection:
                connection.execute(
                    "DELETE FROM texts WHERE rowid IN (SELECT rowid FROM texts"
                    " WHERE NOT EXISTS (SELECT 1 FROM passages WHERE text_key = key))"
                )
                _set_facts(connection, untidy="")


def _set_facts(connection: sqlite3.Connection, **facts: str) -> None:
    connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", facts.items())


def _insert_entry(connection: sqlite3.Connection, entry: SourceEntry) -> int:
    row = asdict(entry) | {
        "location": os.fsencode(entry.location),
        "relative": entry.relative and os.fsencode(entry.relative),
    }
    statement = f"INSERT INTO sources ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    source = connection.execute(statement, tuple(row.values())).lastrowid
    assert source is not None
    _toggle_in_fingerprint(connection, source)
    return source


def _delete_entry(connection: sqlite3.Connection, source: int | None) -> None:
    if source is not None:
        _toggle_in_fingerprint(connection, source)
        connection.execute("DELETE FROM sources WHERE id = ?", (source,))


def _toggle_in_fingerprint(connection: sqlite3.Connection, source: int) -> None:
    """Add a source to the fingerprint, or take it out. XOR does both, so order and history do not count."""
    row = connection.execute("SELECT name, hex(location), sha256, digest FROM sources WHERE id = ?", (source,))
    own = hashlib.sha256(json.dumps(row.fetchone()).encode()).hexdigest()
    (total,) = connection.execute("SELECT value FROM facts WHERE name = 'content'").fetchone() or ("0",)
    _set_facts(connection, content=f"{int(total, 16) ^ int(own, 16):x}")


# Passages without a subject have a keyword table of their own, so that searching them costs no more in a large index.
_SEARCH_TEXTS = "passages.id, texts.text FROM passages JOIN texts ON key = text_key WHERE source = ?"
_KEYWORD_ROWS = {"keywords": _SEARCH_TEXTS, "unnamed_keywords": f"{_SEARCH_TEXTS} AND +subject IS NULL"}


def _insert_content(connection: sqlite3.Connection, source: int, content: Content) -> None:
    connection.executemany("INSERT INTO subjects VALUES (?, ?, ?, ?)", ((source, *row) for row in content.subjects))
    connection.executemany(
        "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, NULL, 0)", ((source, *row) for row in content.passages)
    )
    for table, rows in _KEYWORD_ROWS.items():
        connection.execute(f"INSERT INTO {table} (rowid, text) SELECT {rows}", (source,))


def _delete_content(connection: sqlite3.Connection, source: int | None) -> None:
    if source is None:
        return
    for table, rows in _KEYWORD_ROWS.items():
        connection.execute(f"INSERT INTO {table} ({table}, rowid, text) SELECT 'delete', {rows}", (source,))
    connection.execute("DELETE FROM passages WHERE source = ?", (source,))
    connection.execute("DELETE FROM subjects WHERE source = ?", (source,))
    _set_facts(connection, untidy="1")
