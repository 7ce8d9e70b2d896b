"""Nearest vectors with FAISS: exact for a small index, approximate for a large one.

The FAISS file is only a cache. Its ids are hashes of texts, so a file of any age is brought up to date by comparing
its ids with SQLite's, and one that fails its checksum is rebuilt.
"""

import math
import threading
from pathlib import Path
from typing import Any, Protocol

import faiss
import numpy as np

from claimsift.indexing import vector_file

EXACT_LIMIT = 50_000  # distinct texts; benchmarks/vectors.py measures both kinds of index on either side of it
_SCANNED_SHARE = 1 / 4  # of the clusters; at a million vectors, 1/8 leaves no margin over a recall of 0.95
_TRAINING_PER_LIST = 40
_CHUNK = 20_000


class VectorSource(Protocol):
    """The true vectors, which must stand still during a call to VectorIndex."""

    def keys(self) -> np.ndarray: ...

    def vectors(self, keys: np.ndarray) -> np.ndarray: ...


class VectorIndex:
    """Safe to share between threads. `state` names the content of the source; `kind` its encoder."""

    def __init__(self, path: Path, kind: str, dimensions: int, source: VectorSource) -> None:
        self._path = path
        self._kind = kind
        self._dimensions = dimensions
        self._source = source
        self._index: Any = None
        self._state: bytes | None = None
        self._lock = threading.Lock()

    def nearest(self, queries: np.ndarray, limit: int, state: str) -> list[list[int]]:
        """Each query's nearest keys, best first."""
        with self._lock:
            if self._catch_up(state):
                self._save()
            wanted = min(2 * limit + 10, self._index.ntotal)
            if not wanted:
                return [[] for _ in queries]
            found = _search(self._index, queries, wanted)
        # Rank again by the true vectors: FAISS's scores are rounded when approximate, and vary with the batch.
        ranked = []
        for query, keys in zip(queries, found, strict=True):
            keys = np.sort(keys[keys >= 0])
            scores = (self._source.vectors(keys) * query).sum(axis=1)
            ranked.append(keys[np.argsort(-scores, kind="stable")[:limit]].tolist())
        return ranked

    def save(self, state: str) -> None:
        with self._lock:
            self._catch_up(state)
            self._save()

    def _catch_up(self, state: str) -> bool:
        """Make the index match the source. True if that meant building it afresh."""
        if self._index is None:
            self._index, self._state = vector_file.read(self._path, self._kind, _read_index) or (None, None)
        if self._state == vector_file.stamp(state):
            return False
        index, self._index, self._state = self._index, None, None  # an interrupted change leaves nothing half done
        keys = self._source.keys()
        rebuilt = index is None or not _suits(index, len(keys))
        if rebuilt:
            index = self._empty_index(keys)
        held = _keys_in(index)
        if len(extra := np.setdiff1d(held, keys, assume_unique=True)):
            index.remove_ids(extra)
        missing = np.setdiff1d(keys, held, assume_unique=True)
        for start in range(0, len(missing), _CHUNK):
            chunk = missing[start : start + _CHUNK]
            index.add_with_ids(self._source.vectors(chunk), chunk)
        self._index, self._state = index, vector_file.stamp(state)
        return rebuilt

    def _empty_index(self, keys: np.ndarray) -> Any:
        if len(keys) <= EXACT_LIMIT:
            return faiss.index_factory(self._dimensions, "IDMap,Flat", faiss.METRIC_INNER_PRODUCT)
        lists = math.isqrt(len(keys))
        index: Any = faiss.index_factory(self._dimensions, f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
        index.nprobe = math.ceil(lists * _SCANNED_SHARE)
        index.cp.min_points_per_centroid = 1  # else it may print advice
        index.train(self._source.vectors(np.sort(keys)[: lists * _TRAINING_PER_LIST]))  # hashes: a fair sample
        return index

    def _save(self) -> None:
        assert self._state is not None
        vector_file.write(
            self._path,
            self._kind,
            self._state,
            lambda write: faiss.write_index(self._index, faiss.PyCallbackIOWriter(write)),  # type: ignore[attr-defined]
        )


def _search(index: Any, queries: np.ndarray, wanted: int) -> np.ndarray:
    threads = faiss.omp_get_max_threads()
    if index.ntotal <= EXACT_LIMIT:  # on busy cores, waiting for other threads takes longer than the search
        faiss.omp_set_num_threads(1)
    try:
        return index.search(queries, wanted)[1]
    finally:
        faiss.omp_set_num_threads(threads)


def _read_index(read: Any) -> Any:
    return faiss.read_index(faiss.PyCallbackIOReader(read))  # type: ignore[attr-defined]


def _suits(index: Any, size: int) -> bool:
    """An approximate index is trained again when it has grown or shrunk fourfold."""
    if isinstance(index, faiss.IndexIVF):
        return size > EXACT_LIMIT and index.nlist / 2 < math.isqrt(size) < index.nlist * 2
    return size <= EXACT_LIMIT


def _keys_in(index: Any) -> np.ndarray:
    if not isinstance(index, faiss.IndexIVF):
        return faiss.vector_to_array(index.id_map)
    lists: Any = index.invlists
    filled = [number for number in range(index.nlist) if lists.list_size(number)]
    parts = [faiss.rev_swig_ptr(lists.get_ids(number), lists.list_size(number)) for number in filled]
    return np.concatenate([np.empty(0, np.int64), *parts])
