"""Requests to Tavily: paced, retried for under a minute, and with failures worded so that no key shows."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from tavily import TavilyClient
from tavily.errors import TimeoutError as TavilyTimeout

from claimsift.errors import ClaimsiftError, InputError, SearchError
from claimsift.plain import one_line
from claimsift.remote import Breaker, PassingFault, key_in, with_retries, within
from claimsift.retrievers.web.budget import Budget, RateLimit
from claimsift.retrievers.web.domains import is_link
from claimsift.settings import Settings

Request = Callable[[], dict[str, Any]]

_ATTEMPTS = 5
_LONGEST_ATTEMPT = 20.0  # seconds, as are the next two
_PATIENCE = 40.0  # no attempt begins later than this after the first
_REST_IN_AN_OUTAGE = 60.0
_SHARE_FOR_FETCHING = 0.75  # of an attempt's time, which leaves Tavily the rest to send the pages that it did get

_FINAL = {
    401: "Tavily refused the key (HTTP 401), so searching has stopped. Check TAVILY_API_KEY.",
    403: "Tavily forbids this key to search (HTTP 403), so searching has stopped. Check your account.",
    432: "The Tavily plan's quota is spent (HTTP 432), so searching has stopped. Raise it, or wait for its renewal.",
    433: "Tavily's pay-as-you-go quota is spent (HTTP 433), so searching has stopped. Raise it in your account.",
}


class TavilyService:
    def __init__(self, settings: Settings) -> None:
        if not (key := key_in("TAVILY_API_KEY")):  # the client would go on without one
            raise InputError("Web search needs a key in TAVILY_API_KEY. Get one at tavily.com, or leave out --web.")
        self._key, self._timeout = key, min(settings.timeout, _LONGEST_ATTEMPT)
        session = requests.Session()
        for scheme in ("http://", "https://"):
            session.mount(scheme, _StrictAdapter(self._timeout, settings.concurrency))
        self._client = TavilyClient(key, api_base_url=endpoint_of(settings), session=session)
        self._pace = RateLimit(settings.searches_per_minute)
        self._slots = threading.BoundedSemaphore(settings.concurrency)
        self._breaker = Breaker(PassingFault, _REST_IN_AN_OUTAGE)

    def obstacle(self, budget: Budget) -> str | None:
        """Why no request is sent just now."""
        outage = self._breaker.obstacle()
        return budget.cause() or (str(outage) if outage else None)

    def search(self, fields: dict[str, Any], budget: Budget) -> dict[str, Any]:
        """Raises SearchError, as `extract` does."""
        return self._call(partial(self._client.search, **fields), budget)

    def extract(self, urls: list[str], budget: Budget) -> dict[str, Any]:
        wait = max(self._timeout * _SHARE_FOR_FETCHING, 1)  # Tavily accepts no less
        return self._call(
            partial(self._client.extract, urls, format="markdown", include_usage=True, timeout=wait), budget
        )

    def _call(self, request: Request, budget: Budget) -> dict[str, Any]:
        attempt, await_turn = partial(self._attempt, request, budget), partial(self._await_turn, budget)
        retried = partial(with_retries, attempt, attempts=_ATTEMPTS, patience=_PATIENCE, after_pause=await_turn)
        with self._slots:
            await_turn()
            try:
                return self._breaker.call(retried)
            except PassingFault as fault:
                raise SearchError(str(fault)) from None

    def _await_turn(self, budget: Budget) -> None:
        if not self.obstacle(budget):
            self._pace.wait()
        if obstacle := self.obstacle(budget):  # another thread may have met one during the wait
            raise SearchError(obstacle)

    def _attempt(self, request: Request, budget: Budget) -> dict[str, Any]:
        try:
            return within(self._timeout, request)
        except requests.HTTPError as error:
            raise self._failure(error.response, budget) from None
        except (TavilyTimeout, TimeoutError):
            raise PassingFault("Tavily did not answer in time. Try again later.") from None
        except requests.RequestException as error:
            raise PassingFault(f"Tavily cannot be reached ({type(error).__name__}). Check the connection.") from None

    def _failure(self, response: Any, budget: Budget) -> ClaimsiftError:
        status, said = response.status_code, one_line(response.text.replace(self._key, "[hidden]"), 200)
        if status in _FINAL:
            budget.stop(_FINAL[status])
            return SearchError(_FINAL[status])
        if status == 429:
            return PassingFault(
                "Tavily's rate limit was hit (HTTP 429). Lower --searches-per-minute.", response.headers
            )
        if status >= 500 or status in (408, 434):
            return PassingFault(f"Tavily's server failed (HTTP {status}). Try again later.", response.headers)
        if status >= 400:
            return SearchError(f"Tavily rejected the request (HTTP {status}: {said}).")
        return PassingFault(
            f"Tavily's reply was not a list of results ({said}). Check CLAIMSIFT_TAVILY_URL and any proxy."
        )


class _StrictAdapter(HTTPAdapter):
    """Sits under Tavily's client, which hides too much.

    The client's errors drop the status and Retry-After, it takes a reply with no results for an empty search, and it
    hangs up on `extract` at the very moment when Tavily stops waiting for slow pages.
    """

    def __init__(self, timeout: float, connections: int) -> None:
        super().__init__(pool_maxsize=connections)
        self._timeout = timeout

    def send(self, request: requests.PreparedRequest, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = self._timeout
        response = super().send(request, *arguments, **options)
        if not (response.is_redirect or _has_results(response)):
            raise requests.HTTPError(response=response)
        return response


def _has_results(response: requests.Response) -> bool:
    try:
        reply = response.json()
    except (ValueError, RecursionError):
        return False
    is_answer = response.status_code == 200 and isinstance(reply, dict) and not reply.get("error")
    return is_answer and isinstance(reply.get("results"), list)


def endpoint_of(settings: Settings) -> str | None:
    if settings.tavily_url is None:
        return None
    if not is_link(settings.tavily_url) or urlsplit(settings.tavily_url).username:
        raise InputError(
            "CLAIMSIFT_TAVILY_URL is unusable. Give a base URL with no password, as http://localhost:8000."
        )
    return settings.tavily_url.strip().rstrip("/").removesuffix("/search")
