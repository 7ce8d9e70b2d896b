"""Finished reports, kept on disk between runs. A cache that cannot be used only makes a run slower."""

import hashlib
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from claimsift.records import Report, Row

FILE_NAME = "results-v1.sqlite"  # the format's version, so that two releases can share one folder
MAX_BYTES = 1_000_000_000  # past this, the reports that were used longest ago go
_SCHEMA = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS reports (key BLOB PRIMARY KEY, used REAL NOT NULL, report BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS by_use ON reports (used);
"""
_DAY = 86_400
_log = logging.getLogger(__name__)


def key_for(row: Row, scope: str) -> bytes | None:
    """The row's key in the cache, or None if its metadata has no JSON form."""
    try:
        return hashlib.sha256((scope + row.model_dump_json()).encode()).digest()
    except ValueError:
        return None


class ResultCache:
    """Safe for many threads and processes: each call has a connection of its own."""

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self.path = folder.expanduser() / FILE_NAME
        self._max_bytes = max_bytes
        self._has_warned = False

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Report]:
        found: dict[bytes, Report] = {}
        if not keys or not self.path.exists():
            return found
        with self._tolerating(), self._connection() as connection:
            now = time.time()
            for key in keys:
                for used, packed in connection.execute(
                    "SELECT used, report FROM reports WHERE key = ?", (key,)
                ).fetchall():
                    with suppress(zlib.error, ValueError):
                        found[key] = Report.model_validate_json(zlib.decompress(packed))
                    if used < now - _DAY:
                        connection.execute("UPDATE reports SET used = ? WHERE key = ?", (now, key))
        return found

    def put(self, reports: Mapping[bytes, Report]) -> None:
        rows = []
        for key, report in reports.items():
            with suppress(ValueError):  # a source's text that UTF-8 cannot carry
                rows.append((key, time.time(), zlib.compress(report.model_dump_json().encode(), 1)))
        if not rows:
            return
        with self._tolerating():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)  # it holds users' answers
            with self._connection() as connection:
                connection.executemany("INSERT OR REPLACE INTO reports VALUES (?, ?, ?)", rows)
                while _bytes_used(connection) > self._max_bytes and _drop_oldest(connection):
                    pass

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=10)) as connection, connection:
            connection.executescript(_SCHEMA)
            yield connection

    @contextmanager
    def _tolerating(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                with suppress(OSError):
                    self.path.unlink()  # the next report starts a new one
            elif not self._has_warned:
                self._has_warned = True
                _log.warning("Results cannot be cached in %s (%s). The run goes on without.", self.path, error)


def _bytes_used(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _drop_oldest(connection: sqlite3.Connection) -> int:
    return connection.execute(
        "DELETE FROM reports WHERE key = (SELECT key FROM reports ORDER BY used LIMIT 1)"
    ).rowcount
