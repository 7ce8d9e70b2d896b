"""What web searches may cost: a number for the run, and a pace."""

import threading
import time
from collections import deque


class Budget:
    """The searches that a run has left. Anything with these three methods can stand in, such as a shared counter."""

    def __init__(self, limit: int | None = None) -> None:
        self._left = limit
        self._cause: str | None = None
        self._lock = threading.Lock()

    def take(self) -> bool:
        """Claim one search. False once the limit is reached or searching was stopped."""
        with self._lock:
            if self._cause or self._left == 0:
                return False
            if self._left is not None:
                self._left -= 1
            return True

    def stop(self, cause: str) -> None:
        """End all searching. The first cause is kept."""
        with self._lock:
            self._cause = self._cause or cause

    def cause(self) -> str | None:
        """Why searching was stopped, if it was."""
        return self._cause


class RateLimit:
    """At most `count` requests in any `period` seconds, over all threads."""

    def __init__(self, count: int, period: float = 60) -> None:
        self._starts: deque[float] = deque(maxlen=count)
        self._period = period
        self._lock = threading.Lock()

    def wait(self) -> None:
        with self._lock:
            now = time.monotonic()
            is_full = len(self._starts) == self._starts.maxlen
            start = max(now, self._starts[0] + self._period) if is_full else now
            self._starts.append(start)
        time.sleep(start - now)
