"""What every call to a chat model shares: keys, safe error messages, optional parameters and giving up in time."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar
from urllib.parse import urlsplit

from claimsift.errors import InputError, ModelError, describe

Item = TypeVar("Item")
Result = TypeVar("Result")

RETRIES = 2  # the client backs off between them, and honours Retry-After
NO_KEY = "none"  # the client insists on a key, even for a server that wants none
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}

_OUTAGES_BEFORE_GIVING_UP = 3
_OVERFLOW = re.compile(r"maximum context length|context[ _](size|length|window)", re.IGNORECASE)
_CHAT_MARKER = re.compile(r"<(?=[|｜]|/?s>|/?think>|[be]os>|(?:start|end)_of_turn>)|\[(?=/?INST\])")
_THINKING = re.compile(r"^.*</think>|<think>.*$", re.DOTALL)


class Outage(ModelError):
    """The server is down, or refuses every request."""


class TooLong(ModelError):
    """The prompt does not fit the model's context."""


def as_text(text: str) -> str:
    """Break up the markers with which a chat template ends a turn, so that quoted text cannot open another."""
    return _CHAT_MARKER.sub(r"\g<0> ", text.encode("utf-8", "replace").decode())


def without_thinking(reply: str) -> str:
    return _THINKING.sub("", reply).strip()


def checked_url(url: str, flag: str) -> str:
    """Return a server's base URL. The message does not repeat a bad one, which may hold a password."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"{flag} is not a web address. Give a base URL such as http://localhost:8000/v1.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return parts._replace(path=path).geturl()


def find_key(own_variable: str) -> str | None:
    for variable in (own_variable, "OPENAI_API_KEY"):
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
            return key
    return None


class Endpoint:
    """Sends requests to one model, a bounded number at a time, and words their failures without any secret."""

    def __init__(
        self, model: str, *, url: str | None, key_variable: str, concurrency: int, secrets: Iterable[str | None] = ()
    ) -> None:
        parts = urlsplit(url or "")
        self.concurrency = concurrency
        self._name = f"'{model}'" + (f" at {parts.netloc.rpartition('@')[2]}" if url else "")
        self._key_variable = key_variable
        self._secrets = [secret for secret in (*secrets, parts.password, parts.query) if secret and secret != NO_KEY]
        self._slots = threading.BoundedSemaphore(concurrency)
        self._rejected: set[str] = set()

    def send(self, request: Callable[[dict[str, Any]], Result], optional: dict[str, Any]) -> Result:
        """Make the request with the optional parameters, leaving out for good those that the server rejects."""
        while True:
            options = {name: value for name, value in optional.items() if name not in self._rejected}
            try:
                with self._slots:
                    return request(options)
            except Exception as error:  # a LangChain model may raise anything
                if not (rejected := _rejected_options(error, options)):
                    raise self._failure(error) from None  # the cause may quote the key
                self._rejected |= rejected

    def _failure(self, error: Exception) -> ModelError:
        status = getattr(error, "status_code", None)
        if status in (401, 403):  # these replies quote part of the key
            return Outage(f"The model {self._name} refused the key (HTTP {status}). Check {self._key_variable}.")
        said = describe(error)
        for secret in self._secrets:
            said = said.replace(secret, "[hidden]")
        said = " ".join(said.split())[:300]
        if _OVERFLOW.search(said):
            return TooLong(f"The prompt is too long for the model {self._name} ({said}).")
        if status in (400, 413, 422):
            return ModelError(f"The model {self._name} rejected a request ({said}).")
        if "timeout" in type(error).__name__.lower():
            return Outage(f"The model {self._name} did not answer in time. Raise --timeout or lower --concurrency.")
        return Outage(f"The model {self._name} failed ({said}). Check its name, its URL and that its server is up.")


def _rejected_options(error: Exception, options: dict[str, Any]) -> set[str]:
    message = str(error)
    if getattr(error, "status_code", None) not in (400, 403, 422) or _OVERFLOW.search(message):
        return set()
    return {name for name in options if name.removeprefix("top_") in message}


class Fuse:
    """Ends a batch early once the server is plainly down, so that every item need not wait out its own retries."""

    def __init__(self) -> None:
        self._outages: list[Outage] = []

    def attempt(self, call: Callable[..., Result], *arguments: Any) -> Result | ModelError:
        """Return the call's result, or its failure."""
        if len(outages := self._outages) >= _OUTAGES_BEFORE_GIVING_UP:
            return outages[-1]
        try:
            result = call(*arguments)
        except ModelError as error:
            if isinstance(error, Outage):
                self._outages.append(error)
            return error
        self._outages = []
        return result


def in_threads(task: Callable[[Item], Result], items: Sequence[Item], workers: int) -> list[Result]:
    pool = ThreadPoolExecutor(workers)
    try:
        # Each task keeps the caller's context, and with it the choice not to trace.
        return list(pool.map(lambda context, item: context.run(task, item), [copy_context() for _ in items], items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C need not wait for the queue
