"""What every call to a remote service shares: its key, a time limit, retries, and giving up in an outage."""

import math
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import tenacity

from claimsift.errors import ClaimsiftError, InputError, ModelError

Item = TypeVar("Item")
Result = TypeVar("Result")

LONGEST_PAUSE = 60.0  # seconds that a server may ask us to wait
_LONGEST_BACKOFF = 20.0
_FAILURES_FOR_OUTAGE = 3


class PassingFault(ClaimsiftError):
    """A failure that may be gone at the next attempt. `headers` are the reply's, which may say how long to wait."""

    def __init__(self, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.pause = _retry_after(headers or {})


def key_in(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    return key or None


def with_retries(
    attempt: Callable[[], Result],
    *,
    attempts: int,
    first_pause: float = 0.5,
    patience: float = math.inf,
    after_pause: Callable[[], None] = lambda: None,
) -> Result:
    """Repeat an attempt that raises PassingFault, after the pause that the server asks for or else a growing one.

    The last fault is raised if the next attempt would begin after `patience` seconds, or after too long a pause.
    """
    backoff = tenacity.wait_exponential(multiplier=first_pause, exp_base=4, max=_LONGEST_BACKOFF)
    jitter = tenacity.wait_random(0, first_pause / 2)
    is_used_up = tenacity.stop_after_attempt(attempts) | tenacity.stop_before_delay(patience)

    def pause(state: tenacity.RetryCallState) -> float:
        fault = state.outcome.exception() if state.outcome else None
        return fault.pause if isinstance(fault, PassingFault) and fault.pause > 0 else backoff(state) + jitter(state)

    def sleep(seconds: float) -> None:
        time.sleep(seconds)
        after_pause()

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(PassingFault),
        wait=pause,
        stop=lambda state: is_used_up(state) or state.upcoming_sleep > LONGEST_PAUSE,
        sleep=sleep,
        reraise=True,
    )(attempt)


def _retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks us to wait, or 0."""
    milliseconds, when = headers.get("retry-after-ms", ""), headers.get("retry-after", "0")
    if milliseconds.isdecimal():
        return float(milliseconds) / 1000
    try:
        return float(when) if when.isdecimal() else parsedate_to_datetime(when).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0


def within(seconds: float, request: Callable[[], Result]) -> Result:
    """Raise TimeoutError if the whole request takes longer, and leave it to end in the background.

    An HTTP client's own timeout starts again at each byte, so it never stops a server that trickles them.
    """
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return outcome.result(min(seconds, threading.TIMEOUT_MAX))


class Breaker:
    """After three calls in a row have raised `outage`, the others fail at once with the same error for `rest` seconds.

    So a batch does not wait out the retries of each of its items when a service is plainly down.
    """

    def __init__(self, outage: type[Exception], rest: float = math.inf) -> None:
        self._outage, self._rest = outage, rest
        self._failures = 0
        self._last_failure: Exception | None = None
        self._resting_until = -math.inf

    def obstacle(self) -> Exception | None:
        """The error with which calls fail just now, if they do."""
        return self._last_failure if time.monotonic() < self._resting_until else None

    def call(self, task: Callable[..., Result], *arguments: Any) -> Result:
        if obstacle := self.obstacle():
            raise obstacle.with_traceback(None)
        try:
            result = task(*arguments)
        except self._outage as error:
            self._failures, self._last_failure = self._failures + 1, error
            if self._failures >= _FAILURES_FOR_OUTAGE:
                self._resting_until = time.monotonic() + self._rest
            raise
        self._failures, self._resting_until = 0, -math.inf
        return result

    def outcome(self, task: Callable[..., Result], *arguments: Any) -> Result | ModelError:
        """Like `call`, but a model's failure is returned, so that the rest of a batch can go on."""
        try:
            return self.call(task, *arguments)
        except ModelError as error:
            return error


def in_threads(task: Callable[[Item], Result], items: Sequence[Item], workers: int) -> list[Result]:
    pool = ThreadPoolExecutor(workers)
    try:
        # Each task keeps the caller's context, and with it the choice not to trace.
        return list(pool.map(lambda context, item: context.run(task, item), [copy_context() for _ in items], items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C need not wait for the queue
