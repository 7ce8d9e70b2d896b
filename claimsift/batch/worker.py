"""What runs on a Ray worker, and what it is sent."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from claimsift.agent.engine import Engine
from claimsift.agent.provenance import code_digest
from claimsift.errors import ClaimsiftError, StoreError
from claimsift.files import draft_of
from claimsift.indexing.database import DATABASE_NAME
from claimsift.indexing.index import Index
from claimsift.records import Report, Row
from claimsift.retrievers.web.budget import Budget, RateLimit
from claimsift.settings import Settings


@dataclass(frozen=True)
class Job:
    """What all the batches of a run share. It holds no key: a worker reads those from its own environment."""

    code: str
    settings: dict[str, Any]
    index_path: Path | None
    fingerprint: str | None
    aliases: dict[str, str]
    budget: Any  # a PacedBudget actor, if the web is on


class PacedBudget(Budget):
    """The budget of a whole cluster, which also holds all its workers to one rate."""

    def __init__(self, limit: int | None, per_minute: int) -> None:
        super().__init__(limit)
        self._rate = RateLimit(per_minute)

    def take(self) -> bool:
        if is_granted := super().take():
            self._rate.wait()
        return is_granted


class _RemoteBudget(Budget):
    def __init__(self, actor: Any) -> None:
        self._actor = actor

    def take(self) -> bool:
        return bool(_result(self._actor.take.remote()))

    def stop(self, cause: str) -> None:
        _result(self._actor.stop.remote(cause))

    def cause(self) -> str | None:
        return _result(self._actor.cause.remote()) or None


class Worker:
    """A Ray actor. It loads the models once, and keeps its CPU and GPUs for the whole run."""

    def __init__(self, job: Job) -> None:
        if job.code != code_digest():
            raise ClaimsiftError("A worker has another version of claimsift.")
        self._job = job
        self._engine: Engine | None = None

    def report_for_work(self) -> None:
        """Returns once Ray has found the worker a place and started it."""

    def run_batch(self, rows: list[Row], index_copy: list[Any]) -> list[Report] | None:
        """None asks for a copy of the index."""
        self._engine = self._engine or _engine_for(self._job, index_copy)
        return self._engine.run(rows) if self._engine else None


def _engine_for(job: Job, index_copy: list[Any]) -> Engine | None:
    settings = Settings(**job.settings)
    index = _opened(job.index_path, job, settings) if job.index_path else None
    if job.index_path and index is None:
        if not index_copy:
            return None
        index = _unpacked(index_copy[0], job, settings)
    engine = Engine(index, settings)
    engine.sources.aliases = job.aliases
    if job.budget is not None and engine.sources.web:
        engine.sources.web.budget = _RemoteBudget(job.budget)
    return engine


def packed_index(index: Index) -> bytes:
    """One consistent state of the index's database, from which the vector files follow."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / DATABASE_NAME
        with closing(sqlite3.connect(path)) as copy, index.store.database.reading() as connection:
            connection.backup(copy)
        return path.read_bytes()


def _opened(path: Path, job: Job, settings: Settings) -> Index | None:
    try:
        index = Index(path, settings=settings, create=False)
    except StoreError:
        return None
    if index.store.fingerprint() == job.fingerprint:
        return index
    index.close()
    return None


def _unpacked(reference: Any, job: Job, settings: Settings) -> Index:
    """A machine keeps one copy of each index, for all its workers and for later runs."""
    folder = settings.cache_dir.expanduser() / "indexes" / f"copy-{str(job.fingerprint)[:24]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if (index := _opened(folder, job, settings)) is None:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            with draft_of(folder / DATABASE_NAME) as draft:
                draft.write_bytes(_result(reference))
            index = _opened(folder, job, settings)
    if index is None:
        raise StoreError("The index changed while the run was starting.")
    return index


def _result(reference: Any) -> Any:
    import ray

    return ray.get(reference)
