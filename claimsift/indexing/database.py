"""The SQLite file that is the truth of an index: its format, its connections and its errors."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from claimsift.errors import StoreError

DATABASE_NAME = "index.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = 0x436C5366  # "ClSf"
BUSY_SECONDS = 60

_KEYWORDS = "USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2')"
_SCHEMA = f"""
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,  -- the path or URL as it was first given
    location BLOB NOT NULL UNIQUE,  -- the absolute path, or the URL
    relative BLOB,  -- the path from the index folder, which finds the file when both have moved
    sha256 TEXT NOT NULL,
    version TEXT NOT NULL,  -- of the code that read it
    retrieved_at TEXT NOT NULL,
    passages INTEGER NOT NULL,
    digest TEXT NOT NULL,  -- of all that was read from it
    etag TEXT,
    last_modified TEXT
);
CREATE TABLE subjects (source INTEGER NOT NULL, name TEXT NOT NULL, aliases TEXT NOT NULL, part_of TEXT);
CREATE INDEX subjects_by_source ON subjects (source);
-- Each distinct search text once. The key is a hash of the text, and also its id in FAISS.
CREATE TABLE texts (key INTEGER NOT NULL UNIQUE, text TEXT NOT NULL, vector BLOB NOT NULL);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so an old id cannot name another passage
    source INTEGER NOT NULL,
    subject TEXT,
    text TEXT NOT NULL,
    details TEXT NOT NULL,  -- the other fields, as JSON
    text_key INTEGER NOT NULL,
    row_key TEXT,  -- this column and the next are not read, but belong to the format
    shuffle INTEGER NOT NULL
);
CREATE INDEX passages_by_source ON passages (source);
CREATE INDEX passages_by_subject ON passages (subject) WHERE subject IS NOT NULL;
CREATE INDEX passages_by_text ON passages (text_key);
CREATE INDEX unnamed_by_text ON passages (text_key) WHERE subject IS NULL;
CREATE VIRTUAL TABLE keywords {_KEYWORDS};
CREATE VIRTUAL TABLE unnamed_keywords {_KEYWORDS};
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


def sqlite_uri(path: Path) -> str:
    """SQLite refuses a host in a URI, so that of a Windows share goes into the path: file:////server/share."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _close_all(connections: list[sqlite3.Connection]) -> None:
    with suppress(IndexError):  # another thread may take the last one
        while True:
            connections.pop().close()


class Database:
    """Lends each thread a connection for the length of one transaction."""

    def __init__(self, folder: Path, *, create: bool) -> None:
        self.folder = folder.resolve()
        self.label = str(folder)
        self._file = self.folder / DATABASE_NAME
        self._idle: list[sqlite3.Connection] = []
        self._thread = threading.local()
        self._closed = False
        weakref.finalize(self, _close_all, self._idle)
        try:
            self._open(create)
        except BaseException:
            self.close()
            raise

    @property
    def writable(self) -> bool:
        return os.access(self.folder, os.W_OK) and os.access(self._file, os.W_OK)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """All reads inside, nested ones too, see one complete state."""
        if (current := getattr(self._thread, "connection", None)) is not None:
            yield current
            return
        with self._transaction("BEGIN") as connection:
            self._thread.connection = connection
            try:
                yield connection
            finally:
                self._thread.connection = None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All writes inside happen together or not at all."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def fact(self, name: str) -> str | None:
        with self.reading() as connection:
            row = connection.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def close(self) -> None:
        self._closed = True
        _close_all(self._idle)

    def _open(self, create: bool) -> None:
        try:
            if self._file.exists() and self._has_tables():
                return
            if not create:
                raise StoreError(
                    f"There is no index at {self.label}. Build one with `claimsift index PATH --index {self.label}`."
                )
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(
                f"{self.label} cannot hold an index: {error.strerror}. Name a folder that you can use."
            ) from error
        self._create_tables()

    def _has_tables(self) -> bool:
        """False for the empty file that a killed first run leaves. Any other format is refused."""
        with self.reading() as connection:
            tables, application, version = connection.execute(
                "SELECT (SELECT count(*) FROM sqlite_master), * FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        if not tables and not version:
            return False
        if application != APPLICATION_ID:
            raise StoreError(f"{self._file} is not a claimsift index. Name another folder with --index.")
        if version != FORMAT_VERSION:
            age, remedy = (
                ("a newer", "Upgrade claimsift, or index") if version > FORMAT_VERSION else ("an older", "Index")
            )
            raise StoreError(
                f"The index at {self.label} is from {age} release (format {version}; this one reads "
                f"{FORMAT_VERSION}). {remedy} the documents again into a new folder."
            )
        return True

    def _create_tables(self) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        with self._errors():
            while True:
                connection = sqlite3.connect(self._file, timeout=BUSY_SECONDS, isolation_level=None)
                try:
                    connection.execute("PRAGMA page_size = 8192")  # wastes less of a page on vectors
                    connection.execute("PRAGMA journal_mode = WAL")  # readers go on while another process writes
                    connection.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
                    return
                except sqlite3.OperationalError as error:
                    # Another process may be creating the same index, and a change of journal does not wait for it.
                    if "already exists" in str(error):
                        return
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)
                finally:
                    connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise StoreError(f"The index at {self.label} has been closed. Open it again with claimsift.Index.")
        with self._errors():
            try:
                connection, reusable = self._idle.pop(), True
            except IndexError:
                connection, reusable = self._connect()
            try:
                connection.execute(begin)
                yield connection
                connection.execute("COMMIT")
            except BaseException:
                connection.close()  # which rolls back
                raise
            if reusable and not self._closed:
                self._idle.append(connection)
            else:
                connection.close()

    def _connect(self) -> tuple[sqlite3.Connection, bool]:
        # SQLite cannot start its log in a read-only folder. With no log there, the file alone is the whole state:
        # read it as immutable, on a connection that lasts one transaction, so that later changes are still seen.
        frozen = not self.writable and not Path(f"{self._file}-wal").exists()
        address = f"{sqlite_uri(self._file)}?{'immutable=1&mode=ro' if frozen else 'mode=rw'}"
        connection = sqlite3.connect(
            address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 16000000;"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection, not frozen

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                remedy = "Check that the disk has room and run again; what was complete is kept."
            elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
                remedy = "Check the folder's permissions, or copy it to a place where you can write."
            elif code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                remedy = "Another program holds it; try again when that has finished."
            else:
                remedy = "It may be damaged: restore a copy, or delete the folder and index the documents again."
            raise StoreError(f"The index at {self.label} cannot be used: {error}. {remedy}") from error
