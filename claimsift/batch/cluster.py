"""Batches on a Ray cluster. The process that reads the input also samples, caches and keeps the order."""

import logging
import socket
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from claimsift.agent.engine import bare_report
from claimsift.agent.provenance import code_digest
from claimsift.agent.verifier import Verifier
from claimsift.batch.worker import Job, PacedBudget, packed_index, run_batch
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
        self._gpus = settings.tensor_parallel_size if has_gpus else 0
        # Ray would start a new process for each GPU task, but for max_calls=0.
        options: dict[str, Any] = {"num_cpus": 1, "num_gpus": self._gpus, "max_retries": _RETRIES, "max_calls": 0}
        self._task: Any = ray.remote(**options)(run_batch)
        self._index_copy: list[Any] = []  # a list, so that Ray hands on the reference and not the bytes
        own = set() if "cache_dir" in settings.model_fields_set else {"cache_dir"}
        self._job = Job(
            id=uuid.uuid4().hex,
            code=code_digest(),
            settings=settings.model_dump(exclude=own),
            index_path=index.path.resolve() if index else None,
            fingerprint=index.store.fingerprint() if index else None,
            budget=_shared_budget(settings) if settings.web else None,
        )

    def _run(self, batches: Iterator[list[Row]]) -> Iterator[list[Report]]:
        import ray

        flying: deque[tuple[list[Row], Any]] = deque()
        for rows in batches:
            flying.append((rows, self._send(rows) if rows else None))
            resources = ray.cluster_resources()  # machines may come and go
            workers = resources.get("GPU", 0) // self._gpus if self._gpus else resources.get("CPU", 0)
            while flying and (len(flying) >= _BATCHES_A_WORKER * workers or flying[0][1] is None):
                yield self._collect(*flying.popleft())
        while flying:
            yield self._collect(*flying.popleft())

    def _send(self, rows: list[Row]) -> Any:
        return self._task.remote(self._job, rows, self._index_copy)

    def _collect(self, rows: list[Row], pending: Any) -> list[Report]:
        import ray
        from ray.exceptions import OutOfMemoryError, RayError, WorkerCrashedError

        try:
            reports: list[Report] | None = ray.get(pending) if rows else []
        except (WorkerCrashedError, OutOfMemoryError) as error:
            problem = f"Its Ray worker died each time ({type(error).__name__}). Give workers more memory, and resume."
            return [bare_report(row, error=problem) for row in rows]
        except RayError as error:
            cause = describe(getattr(error, "cause", None) or error)[-600:]
            remedy = "Every machine needs this release of claimsift, and its keys."
            raise ClaimsiftError(f"The Ray cluster failed: {cause} {remedy}") from None
        if reports is None:  # the worker cannot see the index
            if self.index and not self._index_copy:
                self._index_copy.append(ray.put(packed_index(self.index)))
            return self._collect(rows, self._send(rows))
        return reports


def _shared_budget(settings: Settings) -> Any:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    beside_us = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
    actor: Any = ray.remote(PacedBudget).options(num_cpus=0, max_concurrency=256, scheduling_strategy=beside_us)
    return actor.remote(settings.max_searches, settings.searches_per_minute)
