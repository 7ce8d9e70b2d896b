"""Reading and searching an index. Every method is thread-safe and sees one complete state."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import fields
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claimsift.documents import Passage
from claimsift.errors import StoreError
from claimsift.indexing import vector_file
from claimsift.indexing.database import Database
from claimsift.indexing.sources import SourceEntry, complete_link

if TYPE_CHECKING:
    import numpy as np

    from claimsift.indexing.subjects import Subject
    from claimsift.indexing.vectors import VectorIndex

_MAX_QUERY_WORDS = 64
_COMMON_WORDS = frozenset(
    "a an and are as at be by for from has have in is it its of on or that the this to was with".split()
)
_ENTRY_COLUMNS = ", ".join(field.name for field in fields(SourceEntry))
# The planner would rather scan all passages than use the index of unnamed ones.
_PASSAGES = {False: "passages WHERE 1", True: "passages INDEXED BY unnamed_by_text WHERE subject IS NULL"}


class Store:
    COMMON = 500  # passages

    def __init__(self, database: Database, encoder_name: str) -> None:
        self.database = database
        self.encoder_name = encoder_name
        self._vector_indexes: dict[bool, VectorIndex] = {}
        self._subjects: tuple[str, list[Subject]] = ("", [])
        self._lock = threading.Lock()

    def snapshot(self) -> AbstractContextManager[Any]:
        """Make all of this thread's reads inside the block see the same state."""
        return self.database.reading()

    def check_encoder(self, dimensions: int | None = None) -> None:
        """Vectors from two encoders cannot be compared. An index takes its encoder from its first vectors."""
        recorded = self.database.fact("encoder")
        if recorded not in (None, self.encoder_name):
            raise StoreError(
                f"The index at {self.database.label} was built with the encoder {recorded}, not {self.encoder_name}. "
                f"Set CLAIMSIFT_ENCODER={recorded}, or index the documents again into a new folder."
            )
        if recorded and dimensions not in (None, self._dimensions()):
            raise StoreError(
                f"The index at {self.database.label} has vectors of {self._dimensions()} numbers, but {recorded} now "
                f"gives {dimensions}. Index the documents again into a new folder."
            )

    def fingerprint(self) -> str:
        """Equal for equal sources, and different after any change to them."""
        return hashlib.sha256(f"{self.encoder_name}\n{self.database.fact('content') or 0}".encode()).hexdigest()

    def entries(self) -> list[SourceEntry]:
        return self._entries("ORDER BY name")

    def subjects(self) -> "list[Subject]":
        """Every subject once, with the aliases from all its sources."""
        from claimsift.indexing.subjects import Subject

        with self.snapshot():
            state, subjects = self._subjects
            if state != (now := self.fingerprint()):
                merged: dict[str, Subject] = {}
                for name, listed, part_of in self._rows(
                    "SELECT DISTINCT name, aliases, part_of FROM subjects ORDER BY 1, 2, 3"
                ):
                    aliases = tuple(json.loads(listed))
                    if known := merged.get(name):
                        aliases, part_of = tuple(dict.fromkeys(known.aliases + aliases)), known.part_of or part_of
                    merged[name] = Subject(name=name, aliases=aliases, part_of=part_of)
                subjects = list(merged.values())
                self._subjects = (now, subjects)
        return list(subjects)

    def about(self, subject: str | None) -> "tuple[list[Passage], np.ndarray]":
        """A subject's passages in the order of their sources, and their exact vectors."""
        with self.snapshot():
            rows = self._rows(
                "SELECT source, subject, passages.text, details, vector FROM passages JOIN texts ON key = text_key"
                " JOIN sources ON sources.id = source WHERE subject = ? ORDER BY name, passages.id",
                subject,
            )
            return self._passages(rows), self._matrix([row[-1] for row in rows])

    def get(self, ids: Iterable[int]) -> list[Passage]:
        """The passages with these ids, in that order. Any that were replaced since are left out: see `snapshot`."""
        query = "SELECT source, subject, text, details FROM passages WHERE id = ?"
        with self.snapshot():
            return self._passages([row for number in ids for row in self._rows(query, int(number))])

    def passages_of(self, entry: SourceEntry) -> list[Passage]:
        with self.snapshot():
            query = "SELECT source, subject, text, details FROM passages WHERE source = ? ORDER BY id"
            return self._passages(self._rows(query, entry.id))

    def document_from(self, first: int) -> "tuple[list[Passage], np.ndarray]":
        """The passages without a subject of the document whose first passage has this id, and their vectors."""
        query = (
            "SELECT source, subject, passages.text, details, id, vector FROM passages JOIN texts ON key = text_key"
            " WHERE id >= ? ORDER BY id"
        )
        with self.database.reading() as connection:
            following = connection.execute(query, (first,))
            own = takewhile(lambda row: _first_of_document(row[4], row[3]) == first, following)
            rows = [row for row in own if row[1] is None]
            following.close()
            return self._passages(rows), self._matrix([row[-1] for row in rows])

    def shelf_keys(self, ids: Sequence[int]) -> list[str | int]:
        """For each passage, its subject or, if it has none, the id of its document's first passage."""
        rows = (self._rows("SELECT subject, id, details FROM passages WHERE id = ?", int(n))[0] for n in ids)
        return [subject or _first_of_document(number, details) for subject, number, details in rows]

    @staticmethod
    def keywords_in(text: str) -> list[str]:
        words = list(dict.fromkeys(re.findall(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*", text.lower())))
        return [word for word in words if word not in _COMMON_WORDS] or words

    def frequency(self, word: str) -> int:
        """How many passages have one of a text's keywords. Counting stops at COMMON."""
        query = "SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH ? LIMIT ?)"
        return int(self._rows(query, f'"{word}"', self.COMMON)[0][0])

    def by_keywords(self, text: str, limit: int, *, unnamed_only: bool = False) -> list[int]:
        """The ids of the passages that best match any of the words."""
        if not (words := self.keywords_in(text)):
            return []
        table = "unnamed_keywords" if unnamed_only else "keywords"
        match = " OR ".join(f'"{word}"' for word in words[:_MAX_QUERY_WORDS])
        query = f"SELECT rowid FROM {table} WHERE {table} MATCH ? ORDER BY bm25({table}), rowid LIMIT ?"
        return [number for (number,) in self._rows(query, match, max(limit, 0))]

    def by_vectors(self, vectors: "np.ndarray", limit: int, *, unnamed_only: bool = False) -> list[list[int]]:
        """For each vector, the ids of the nearest passages."""
        import numpy as np

        with self.snapshot():
            if limit < 1 or not len(vectors) or not self.has_passages(unnamed_only):
                return [[] for _ in vectors]
            queries = np.ascontiguousarray(vectors, np.float32)
            self.check_encoder(queries.shape[1])
            nearest = self._vector_index(unnamed_only).nearest(queries, limit, self.fingerprint())
            return [self._ids_with_texts(keys, limit, unnamed_only) for keys in nearest]

    def save_vectors(self) -> None:
        """Bring the FAISS files up to date, so that the next search need not."""
        with self.snapshot():
            for unnamed_only in (False, True):
                path = self._vector_path(unnamed_only)
                if not self.has_passages(unnamed_only):
                    path.unlink(missing_ok=True)
                elif not vector_file.is_current(path, self._vector_kind(), self.fingerprint()):
                    self._vector_index(unnamed_only).save(self.fingerprint())

    def close(self) -> None:
        self.database.close()
        self._vector_indexes.clear()

    def _rows(self, query: str, *values: Any) -> list[Any]:
        with self.database.reading() as connection:
            return connection.execute(query, values).fetchall()

    def _entries(self, condition: str, *values: Any) -> list[SourceEntry]:
        rows = self._rows(f"SELECT {_ENTRY_COLUMNS} FROM sources {condition}", *values)
        return [
            SourceEntry(number, name, os.fsdecode(location), relative and os.fsdecode(relative), *rest)
            for number, name, location, relative, *rest in rows
        ]

    def _passages(self, rows: Sequence[Any]) -> list[Passage]:
        entries = {source: self._entries("WHERE id = ?", source)[0] for source in {row[0] for row in rows}}
        links = {source: entry.link(self.database.folder) for source, entry in entries.items()}
        passages = []
        for source, subject, text, details, *_ in rows:
            entry, stored = entries[source], json.loads(details)
            url = complete_link(stored.pop("url", ""), links[source])
            origin = {"source": entry.name, "sha256": entry.sha256, "retrieved_at": entry.retrieved_at}
            passages.append(Passage(text=text, subject=subject, url=url, **origin, **stored))
        return passages

    def has_passages(self, unnamed_only: bool) -> bool:
        return bool(self._rows(f"SELECT 1 FROM {_PASSAGES[unnamed_only]} LIMIT 1"))

    def _ids_with_texts(self, keys: list[int], limit: int, unnamed_only: bool) -> list[int]:
        query = f"SELECT id FROM {_PASSAGES[unnamed_only]} AND text_key = ? ORDER BY id LIMIT ?"
        ids: list[int] = []
        for key in keys:
            ids += [number for (number,) in self._rows(query, key, limit - len(ids))]
        return ids

    def _dimensions(self) -> int:
        return int(self.database.fact("dimensions") or 0)

    def _matrix(self, blobs: list[bytes]) -> "np.ndarray":
        import numpy as np

        return np.frombuffer(bytearray().join(blobs), "<f4").reshape(len(blobs), self._dimensions())

    def _vector_path(self, unnamed_only: bool) -> Path:
        return self.database.folder / ("unnamed.faiss" if unnamed_only else "vectors.faiss")

    def _vector_kind(self) -> str:
        return f"{self.encoder_name} {self._dimensions()}"

    def _vector_index(self, unnamed_only: bool) -> "VectorIndex":
        """Unnamed passages have a FAISS index of their own, since a narrow filter makes an approximate one miss."""
        from claimsift.indexing.vectors import VectorIndex

        with self._lock:
            if unnamed_only not in self._vector_indexes:
                self._vector_indexes[unnamed_only] = VectorIndex(
                    self._vector_path(unnamed_only),
                    self._vector_kind(),
                    self._dimensions(),
                    _StoredVectors(self, unnamed_only),
                )
            return self._vector_indexes[unnamed_only]


def _first_of_document(number: int, details: str) -> int:
    """A document's passages have consecutive ids, in the order of their positions."""
    return number - int(json.loads(details).get("position", 0))


class _StoredVectors:
    """SQLite's vectors, as the FAISS index reads them."""

    def __init__(self, store: Store, unnamed_only: bool) -> None:
        self._store = store
        self._passages = _PASSAGES[unnamed_only]

    def keys(self) -> "np.ndarray":
        import numpy as np

        with self._store.database.reading() as connection:
            rows = connection.execute(f"SELECT DISTINCT text_key FROM {self._passages}")
            return np.fromiter((key for (key,) in rows), np.int64)

    def vectors(self, keys: "np.ndarray") -> "np.ndarray":
        query = "SELECT vector FROM texts WHERE key = ?"
        with self._store.database.reading() as connection:
            return self._store._matrix([connection.execute(query, (key,)).fetchone()[0] for key in keys.tolist()])
