"""What every call to a chat model shares: its address, the parameters that it accepts, and safe error messages."""

import re
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlsplit

from claimsift.errors import ClaimsiftError, InputError, ModelError, describe
from claimsift.remote import PassingFault, key_in, with_retries, within

Result = TypeVar("Result")
Options = dict[str, Any]

NO_KEY = "none"  # the client insists on a key, even for a server that wants none
# vLLM and llama.cpp read the first; Ollama and hosted services read the second.
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}

_ATTEMPTS = 3
_TOKENS_FOR_THINKING = 4000  # max_completion_tokens also counts what a reasoning model thinks unseen
_OVERFLOW = re.compile(r"maximum context length|context[ _](size|length|window)", re.IGNORECASE)
_ABOUT_THINKING = re.compile(r"\b(?:think|thinking|reasoning)\b")
_WHOLE_NUMBER = re.compile(r"(?<![\w.-])\d{1,6}(?![\w-]|\.\d)")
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


def refusal_in(refusal: str | None, finish_reason: str | None) -> str | None:
    """What a model said in declining a request. OpenAI's protocol keeps it apart from the reply's text."""
    return refusal or ("a content filter stopped the reply" if finish_reason == "content_filter" else None)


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


def client_arguments(url: str | None, timeout: float) -> dict[str, Any]:
    """For OpenAI's client and LangChain's. They add their path to the end of the base URL, so its query goes apart."""
    parts = urlsplit(url or "")
    return {
        "base_url": parts._replace(query="", fragment="").geturl() or None,
        "default_query": dict(parse_qsl(parts.query, keep_blank_values=True)),
        "timeout": timeout,
        "max_retries": 0,  # Endpoint retries
    }


def find_key(own_variable: str) -> str | None:
    return key_in(own_variable) or key_in("OPENAI_API_KEY")


class Endpoint:
    """Sends requests to one model, a bounded number at a time, and words their failures without any secret.

    With no `timeout`, the client is the user's own, and keeps its own time limit and retries.
    """

    def __init__(
        self,
        model: str,
        *,
        url: str | None,
        key_variable: str,
        concurrency: int,
        timeout: float | None,
        secrets: Iterable[str | None] = (),
    ) -> None:
        parts = urlsplit(url or "")
        self.concurrency = concurrency
        self._name = f"'{model}'" + (f" at {parts.netloc.rpartition('@')[2]}" if url else "")
        self._key_variable, self._timeout = key_variable, timeout
        self._secrets = [secret for secret in (*secrets, parts.password, parts.query) if secret and secret != NO_KEY]
        self._slots = threading.BoundedSemaphore(concurrency)
        self._dialect = _Dialect()

    def send(self, request: Callable[[Options], Result], wanted: Options) -> Result:
        """Make the request with the wanted parameters, as far as the server accepts them. Raises ModelError."""
        try:
            return with_retries(partial(self._attempt, request, wanted), attempts=_ATTEMPTS if self._timeout else 1)
        except PassingFault as fault:
            raise Outage(str(fault)) from None

    def _attempt(self, request: Callable[[Options], Result], wanted: Options) -> Result:
        while True:
            options = self._dialect.accepted(wanted)
            try:
                with self._slots:
                    return within(self._timeout, partial(request, options)) if self._timeout else request(options)
            except Exception as error:  # a LangChain model may raise anything
                if not self._dialect.learn_from(error, options):
                    raise self._failure(error) from None  # the cause may quote the key

    def _failure(self, error: Exception) -> ClaimsiftError:
        model, said, status = f"The model {self._name}", self._without_secrets(error), _status_of(error)
        headers = getattr(getattr(error, "response", None), "headers", None)
        kind = type(error).__name__.lower()
        if status in (401, 403):  # these replies quote part of the key
            return Outage(f"{model} refused the key (HTTP {status}). Check {self._key_variable}.")
        if status == 429 and "insufficient_quota" in str(error):
            return Outage(f"{model} has no quota left (HTTP 429). Check your account's plan and billing.")
        if status == 429:
            return PassingFault(f"{model} is over its rate limit ({said}). Lower --concurrency.", headers)
        if _OVERFLOW.search(said):
            return TooLong(f"The prompt is too long for the model {self._name} ({said}).")
        if status in (400, 413, 422):
            return ModelError(f"{model} rejected a request ({said}).")
        if "timeout" in kind:
            return PassingFault(f"{model} did not answer in time. Raise --timeout or lower --concurrency.")
        if status >= 500 or status in (408, 409):
            return PassingFault(f"{model} failed ({said}). Try again later, or read its server's log.", headers)
        problem = f"{model} failed ({said}). Check its name, its URL and that its server is up."
        return PassingFault(problem) if "connection" in kind else Outage(problem)

    def _without_secrets(self, error: Exception) -> str:
        said = describe(error)
        for secret in self._secrets:
            said = said.replace(secret, "[hidden]")
        return " ".join(said.split())[:300]


class _Dialect:
    """The parameters that one server accepts, as learned from the requests that it rejects."""

    def __init__(self) -> None:
        self._rejected: set[str] = set()
        self._most_top_logprobs: int | None = None

    def accepted(self, wanted: Options) -> Options:
        options = dict(wanted)
        if self._most_top_logprobs and "top_logprobs" in options:
            options["top_logprobs"] = min(options["top_logprobs"], self._most_top_logprobs)
        if "max_tokens" in self._rejected and "max_tokens" in options:
            options["max_completion_tokens"] = options["max_tokens"] + _TOKENS_FOR_THINKING
        return {name: value for name, value in options.items() if name not in self._rejected}

    def learn_from(self, error: Exception, sent: Options) -> bool:
        """True if the error blames a parameter, which from now on is lowered, replaced or left out."""
        complaint = str(error).lower()
        if _status_of(error) not in (400, 403, 422) or _OVERFLOW.search(complaint):
            return False
        blamed = {name for name in sent if name.removeprefix("top_") in complaint}
        if not blamed and _ABOUT_THINKING.search(complaint):
            blamed = sent.keys() & {"reasoning_effort"}
        if "top_logprobs" in blamed and (limit := _limit_in(complaint, below=sent["top_logprobs"])):
            self._most_top_logprobs = limit
        else:
            self._rejected |= blamed
        return bool(blamed)


def _limit_in(complaint: str, below: int) -> int:
    """The largest number that a complaint names below the one that was asked for, or 0."""
    return max((number for number in map(int, _WHOLE_NUMBER.findall(complaint)) if number < below), default=0)


def _status_of(error: Exception) -> int:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else 0
