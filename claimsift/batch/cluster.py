"""Batches on a Ray cluster. The process that reads the input also samples, caches and keeps the order."""

import logging
import socket
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from claimsift.agent.engine import bare_report
from claimsift.agent.provenance import code_digest
from claimsift.agent.verifier import Verifier
from claimsift.batch.worker import Job, PacedBudget, Worker, packed_index
from claimsift.errors import ClaimsiftError, InputError, describe
from claimsift.indexing.index import Index
from claimsift.records import Report, Row
from claimsift.settings import Settings

_RETRIES = 3  # of a batch whose worker dies
_BATCHES_A_WORKER = 2  # in flight, so that no worker waits while memory stays bounded
_SECONDS_TO_CONNECT = 10


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Join a cluster that is already running."""
    try:
        import ray
    except ImportError:
        raise InputError("--ray needs Ray. Install claimsift with its `ray` extra, or `pip install ray`.") from None
    remedy = "Start a cluster with `ray start --head`, and give the HOST:PORT that it prints, or auto."
    try:
        if address != "auto":
            _knock(address)
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise InputError(f"No Ray cluster can be joined at {address} ({describe(error)[:300]}). {remedy}") from error
    try:
        yield
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    if not parts.hostname or not parts.port:
        raise InputError("it names no host and port")
    socket.create_connection((parts.hostname, parts.port), _SECONDS_TO_CONNECT).close()


class ClusterVerifier(Verifier):
    """Use it inside `connected`. Each worker loads the models once, and all draw on one search budget."""

    def __init__(self, index: Index | None, *, settings: Settings) -> None:
        import ray

        super().__init__(index, settings=settings)
        has_gpus = settings.device in ("auto", "cuda") and ray.cluster_resources().get("GPU", 0) > 0
        left_to_each_machine = set() if "cache_dir" in settings.model_fields_set else {"cache_dir"}
        job = Job(
            code=code_digest(),
            settings=settings.model_dump(exclude=left_to_each_machine),
            index_path=index.path.resolve() if index else None,
            fingerprint=index.store.fingerprint() if index else None,
            aliases=self.ledger.aliases,
            budget=_shared_budget(settings) if settings.web else None,
        )
        self._pool = _WorkerPool(job, index, gpus_each=settings.tensor_parallel_size if has_gpus else 0)

    def _run(self, batches: Iterator[list[Row]]) -> Iterator[list[Report]]:
        flying: deque[_Order] = deque()
        for rows in batches:
            flying.append(self._pool.submit(rows))
            most_flying = _BATCHES_A_WORKER * self._pool.capacity()
            while flying and (len(flying) >= most_flying or flying[0].reports is not None):
                yield self._pool.reports_of(flying.popleft())
        while flying:
            yield self._pool.reports_of(flying.popleft())


@dataclass
class _Order:
    """One batch on its way through the cluster."""

    rows: list[Row]
    reports: list[Report] | None = None
    deaths: int = 0  # of the workers that were given it


class _WorkerPool:
    """Starts workers as batches need them, and gives each batch to the first that is free.

    They are actors because Ray takes a task's GPU back when it returns, though its model is still on the card.
    """

    def __init__(self, job: Job, index: Index | None, *, gpus_each: int) -> None:
        import ray

        self.job, self._index, self._gpus_each = job, index, gpus_each
        self._worker_class: Any = ray.remote(Worker).options(num_cpus=1, num_gpus=gpus_each)
        self._index_copy: list[Any] = []  # a list, so that Ray hands on the reference and not the bytes
        self._waiting: deque[_Order] = deque()
        self._idle: list[Any] = []
        self._busy: dict[Any, tuple[Any, _Order | None]] = {}  # by Ray's reference; a starting worker has no order

    def capacity(self) -> int:
        """How many workers the cluster has room for just now. At least one is asked for, so that it can grow."""
        import ray

        resources = ray.cluster_resources()
        return max(1, int(resources.get("GPU", 0) // self._gpus_each if self._gpus_each else resources.get("CPU", 0)))

    def submit(self, rows: list[Row]) -> _Order:
        if not rows:
            return _Order(rows, reports=[])
        self._waiting.append(order := _Order(rows))
        self._hand_out()
        return order

    def reports_of(self, order: _Order) -> list[Report]:
        while order.reports is None:
            self._await_a_worker()
            self._hand_out()
        return order.reports

    def _hand_out(self) -> None:
        while self._waiting and self._idle:
            worker, order = self._idle.pop(), self._waiting.popleft()
            self._busy[worker.run_batch.remote(order.rows, self._index_copy)] = worker, order
        starting = sum(order is None for _, order in self._busy.values())
        for _ in range(min(len(self._waiting) - starting, self.capacity() - len(self._busy))):
            worker = self._worker_class.remote(self.job)
            self._busy[worker.report_for_work.remote()] = worker, None

    def _await_a_worker(self) -> None:
        import ray

        [finished], _ = ray.wait(list(self._busy))
        worker, order = self._busy.pop(finished)
        try:
            reports = ray.get(finished)
        except ray.exceptions.RayError as error:
            if not _is_death(error):
                raise _cluster_failure(error) from None
            ray.kill(worker)  # one that was only cut off would keep its GPU
            self._after_death(order, error)
            return
        self._idle.append(worker)
        if order and reports is None:  # the worker cannot see the index
            if self._index and not self._index_copy:
                self._index_copy.append(ray.put(packed_index(self._index)))
            self._waiting.appendleft(order)
        elif order:
            order.reports = reports

    def _after_death(self, order: _Order | None, error: Exception) -> None:
        """Try the batch again. A death while starting counts against the next batch, so that such deaths end too."""
        order = order or (self._waiting.popleft() if self._waiting else None)
        if order is None:
            return
        order.deaths += 1
        if order.deaths <= _RETRIES:
            self._waiting.appendleft(order)
            return
        problem = (
            f"Its Ray worker or that worker's machine died each time ({type(error).__name__}). "
            "Check that the machines stay up and have enough memory, and resume."
        )
        order.reports = [bare_report(row, error=problem) for row in order.rows]


def _is_death(error: Exception) -> bool:
    from ray.exceptions import NodeDiedError, ObjectLostError, OutOfMemoryError, RayActorError, WorkerCrashedError

    deaths = (RayActorError, WorkerCrashedError, OutOfMemoryError, NodeDiedError, ObjectLostError)
    return isinstance(error, deaths) and not _is_raised_by_worker(error)


def _is_raised_by_worker(error: Exception) -> bool:
    from ray.exceptions import RayTaskError

    return isinstance(error, RayTaskError) or getattr(error, "actor_init_failed", False)


def _cluster_failure(error: Exception) -> ClaimsiftError:
    cause = describe(getattr(error, "cause", None) or error)[-600:].strip()
    if _is_raised_by_worker(error):
        return ClaimsiftError(
            f"A Ray worker failed: {cause} Every machine needs this release of claimsift, and its keys."
        )
    return ClaimsiftError(f"The Ray cluster failed: {cause} Check it with `ray status`.")


def _shared_budget(settings: Settings) -> Any:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    beside_us = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
    actor: Any = ray.remote(PacedBudget).options(num_cpus=0, max_concurrency=256, scheduling_strategy=beside_us)
    return actor.remote(settings.max_searches, settings.searches_per_minute)
