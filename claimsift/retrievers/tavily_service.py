"""Requests to Tavily: paced, retried for under a minute, and with failures worded so that no key shows."""

import os
import random
import threading
import time
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from tavily import TavilyClient
from tavily.errors import TimeoutError as TavilyTimeout

from claimsift.errors import InputError, SearchError
from claimsift.plain import one_line
from claimsift.retrievers.budget import Budget, RateLimit
from claimsift.retrievers.domains import is_link
from claimsift.settings import Settings

_PATIENCE = 50.0  # seconds, for all the attempts at one request
_LONGEST_ATTEMPT = 20.0
_PAUSES = (0.5, 2.0, 8.0, 20.0)  # between attempts, unless the server names its own
_FAILURES_FOR_OUTAGE = 3  # after this many requests in a row have failed for good...
_REST = 60.0  # ...the others fail at once for this many seconds

_FINAL = {
    401: "Tavily refused the key (HTTP 401), so searching has stopped. Check TAVILY_API_KEY.",
    403: "Tavily forbids this key to search (HTTP 403), so searching has stopped. Check your account.",
    432: "The Tavily plan's quota is spent (HTTP 432), so searching has stopped. Raise it, or wait for its renewal.",
    433: "Tavily's pay-as-you-go quota is spent (HTTP 433), so searching has stopped. Raise it in your account.",
}


class _Passing(SearchError):
    """A fault that may be gone at the next attempt."""

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.pause = float(retry_after) if retry_after.isdecimal() else None


class TavilyService:
    def __init__(self, settings: Settings) -> None:
        self._key = os.environ.get("TAVILY_API_KEY", "").strip()
        if not self._key:  # the client would go on without one
            raise InputError("Web search needs a key in TAVILY_API_KEY. Get one at tavily.com, or leave out --web.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("TAVILY_API_KEY holds characters that no key has. Copy the key again.")
        session = requests.Session()
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(pool_maxsize=settings.concurrency))
        # The client's own exceptions drop the status and Retry-After.
        session.hooks["response"].append(lambda response, **_: response.raise_for_status())
        self._client = TavilyClient(self._key, api_base_url=endpoint_of(settings), session=session)
        self._timeout = min(settings.timeout, _LONGEST_ATTEMPT)
        self._pace = RateLimit(settings.searches_per_minute)
        self._slots = threading.BoundedSemaphore(settings.concurrency)
        self._failures, self._outage, self._resting_until = 0, "", 0.0

    def obstacle(self, budget: Budget) -> str | None:
        """Why no request is sent just now."""
        return budget.cause() or (self._outage if time.monotonic() < self._resting_until else None)

    def call(self, method: str, fields: dict[str, Any], budget: Budget) -> dict[str, Any]:
        """Make a `search` or `extract` request. Raises SearchError."""
        deadline = time.monotonic() + _PATIENCE
        pauses = iter(_PAUSES)
        while True:
            queued = time.monotonic()
            try:
                with self._slots:
                    if not self.obstacle(budget):
                        self._pace.wait()
                    deadline += time.monotonic() - queued
                    reply = self._attempt(method, fields, budget, deadline - time.monotonic())
                self._failures = 0
                return reply
            except _Passing as fault:
                usual = next(pauses, _PATIENCE)
                pause = max(fault.pause or 0, usual * random.uniform(1, 1.25))
                if time.monotonic() + pause + 1 > deadline:
                    raise self._given_up(fault) from None
                time.sleep(pause)

    def _given_up(self, fault: _Passing) -> SearchError:
        self._failures += 1
        self._outage = str(fault)
        if self._failures >= _FAILURES_FOR_OUTAGE:
            self._resting_until = time.monotonic() + _REST
        return SearchError(self._outage)

    def _attempt(self, method: str, fields: dict[str, Any], budget: Budget, time_left: float) -> dict[str, Any]:
        if obstacle := self.obstacle(budget):
            raise SearchError(obstacle)
        try:
            reply = getattr(self._client, method)(**fields, timeout=min(self._timeout, max(time_left, 1)))
            if isinstance(reply["results"], list):
                return dict(reply)
        except requests.HTTPError as error:
            raise self._refusal(error.response, budget) from None
        except TavilyTimeout:
            raise _Passing("Tavily did not answer in time. Try again later.") from None
        except (ValueError, TypeError, AttributeError):
            pass
        except requests.RequestException as error:
            raise _Passing(f"Tavily cannot be reached ({type(error).__name__}). Check the connection.") from None
        raise _Passing("Tavily's reply was not a list of results. Check CLAIMSIFT_TAVILY_URL and any proxy.")

    def _refusal(self, response: Any, budget: Budget) -> SearchError:
        status, retry_after = response.status_code, response.headers.get("Retry-After", "")
        if status in _FINAL:
            budget.stop(_FINAL[status])
            return SearchError(_FINAL[status])
        if status == 429:
            return _Passing("Tavily's rate limit was hit (HTTP 429). Lower --searches-per-minute.", retry_after)
        if status >= 500 or status in (408, 434):
            return _Passing(f"Tavily's server failed (HTTP {status}). Try again later.", retry_after)
        said = one_line(response.text.replace(self._key, "[hidden]"), 200)
        return SearchError(f"Tavily rejected the request (HTTP {status}: {said}).")


def endpoint_of(settings: Settings) -> str | None:
    if settings.tavily_url is None:
        return None
    if not is_link(settings.tavily_url) or urlsplit(settings.tavily_url).username:
        raise InputError(
            "CLAIMSIFT_TAVILY_URL is unusable. Give a base URL with no password, as http://localhost:8000."
        )
    return settings.tavily_url.strip().rstrip("/").removesuffix("/search")
