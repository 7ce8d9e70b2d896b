"""One copy of each model in a process."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Model = TypeVar("Model")


class Shared(Generic[Model]):
    """Loads each model once, however many threads ask. A load that fails is tried again on the next request."""

    def __init__(self, load: Callable[..., Model]) -> None:
        self._load = load
        self._models: dict[Hashable, Model] = {}
        self._locks: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self._guard = threading.Lock()

    def get(self, *arguments: Hashable) -> Model:
        with self._guard:
            lock = self._locks[arguments]
        with lock:
            if arguments not in self._models:
                self._models[arguments] = self._load(*arguments)
            return self._models[arguments]
