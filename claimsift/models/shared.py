"""One copy of each model in a process."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from claimsift.errors import ModelError

Model = TypeVar("Model")

_RETRY_SECONDS = 60  # a load takes long to fail, so it is not repeated for every claim


class Shared(Generic[Model]):
    """Loads each model once, however many threads ask. A load that fails is tried again after a minute."""

    def __init__(self, load: Callable[..., Model]) -> None:
        self._load = load
        self._models: dict[Hashable, Model] = {}
        self._failures: dict[Hashable, tuple[float, str]] = {}
        self._locks: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self._guard = threading.Lock()

    def get(self, *arguments: Hashable) -> Model:
        with self._guard:
            lock = self._locks[arguments]
        with lock:
            if arguments not in self._models:
                retry_at, problem = self._failures.get(arguments, (0.0, ""))
                if problem and time.monotonic() < retry_at:
                    raise ModelError(problem)
                try:
                    self._models[arguments] = self._load(*arguments)
                except ModelError as error:
                    self._failures[arguments] = time.monotonic() + _RETRY_SECONDS, str(error)
                    raise
            return self._models[arguments]
