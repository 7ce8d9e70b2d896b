"""Web search with Tavily: queries in, whole pages out, within the budget and through the cache."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from claimsift.errors import InputError, SearchError
from claimsift.remote import in_threads
from claimsift.retrievers.web.budget import Budget
from claimsift.retrievers.web.domains import Domains, is_link
from claimsift.retrievers.web.search_cache import SearchCache, WebPage
from claimsift.settings import Settings

_RESULTS = 5
_LONGEST_QUERY = 380  # characters; Tavily refuses 400
_LONGEST_PAGE = 300_000  # characters
_MOST_ALLOWED, _MOST_DENIED = 300, 20  # domains sent along; a long deny list empties Tavily's results
_PAGES_FOR_A_CREDIT = 5  # of those that `extract` fetches
_QUOTED_PHRASE = re.compile(r'(?<!\S)"[^"]+"')


@dataclass
class Searched:
    """The outcome of one search. What it cost stands even if it failed."""

    pages: list[WebPage] = field(default_factory=list)
    usage: Counter[str] = field(default_factory=Counter)
    error: str | None = None


class TavilySearch:
    def __init__(self, settings: Settings, domains: Domains) -> None:
        from claimsift.retrievers.web.tavily_service import TavilyService, endpoint_of

        if settings.offline and settings.no_cache:
            raise InputError("--offline replays the cache, which --no-cache or CLAIMSIFT_NO_CACHE turns off. Drop one.")
        self._service = None if settings.offline else TavilyService(settings)
        fresh_days = math.inf if settings.offline else settings.search_cache_days
        self._cache = None if settings.no_cache else SearchCache(settings.cache_dir / "searches", fresh_days)
        self._domains, self._endpoint, self._concurrency = domains, endpoint_of(settings), settings.concurrency

    def search(self, queries: Sequence[str], budget: Budget) -> list[Searched]:
        """Search side by side. The budget goes to the earliest queries, and one that is repeated is paid once."""
        found = {query: self._without_sending(query, budget) for query in dict.fromkeys(queries)}
        wanted = [query for query, searched in found.items() if searched is None]
        found.update(zip(wanted, in_threads(lambda q: self._send(q, budget), wanted, self._concurrency), strict=True))
        results = []
        for query in queries:
            searched = found[query]
            assert searched is not None
            results.append(searched)
            found[query] = replace(searched, usage=Counter() if searched.error else Counter(cached_searches=1))
        return results

    def _without_sending(self, query: str, budget: Budget) -> Searched | None:
        """The cached pages, or why there will be no search. None if the budget has granted one."""
        if self._cache and (pages := self._cache.get(self._cache_key(query))) is not None:
            return Searched(pages, Counter(cached_searches=1))
        if self._service is None:
            return Searched(error="This search is not in the cache. Run it once without --offline.")
        if obstacle := self._service.obstacle(budget):
            return Searched(error=obstacle)
        if not budget.take():
            return Searched(error=budget.cause() or "The run's budget of web searches is spent. Raise --max-searches.")
        return None

    def _cache_key(self, query: str) -> dict[str, Any]:
        return {"endpoint": self._endpoint, **self._request(query)}

    def _request(self, query: str) -> dict[str, Any]:
        query = query[:_LONGEST_QUERY].encode(errors="replace").decode()
        allowed, denied = self._domains.allowed.patterns(), self._domains.denied.patterns(with_folders=False)
        is_filtered_here = len(allowed) > _MOST_ALLOWED or len(denied) > _MOST_DENIED
        request = {
            "query": query,
            "search_depth": "basic",
            "max_results": 2 * _RESULTS if is_filtered_here else _RESULTS,
            "include_raw_content": "markdown",
            "include_usage": True,
            "include_domains": allowed if 0 < len(allowed) <= _MOST_ALLOWED else None,
            "exclude_domains": denied if 0 < len(denied) <= _MOST_DENIED else None,
        }
        # Without exact_match, Tavily ignores quotation marks.
        return request | {"exact_match": True} if _QUOTED_PHRASE.search(query) else request

    def _send(self, query: str, budget: Budget) -> Searched:
        assert self._service is not None
        searched = Searched()
        try:
            reply = self._service.search(self._request(query), budget)
            searched.usage.update(searches=1, credits=_credits(reply, 1))
            searched.pages = _pages(reply)
            self._fetch_missing_texts(searched, budget)
        except SearchError as error:
            has_some_text = any(page.text for page in searched.pages)
            searched.error = None if has_some_text else str(error)
            return searched
        if self._cache:
            self._cache.put(self._cache_key(query), searched.pages)
        return searched

    def _fetch_missing_texts(self, searched: Searched, budget: Budget) -> None:
        """Fetch the pages that came without their text. A result's `content` is only a generated summary."""
        assert self._service is not None
        blank = [page.url for page in searched.pages if not page.text and not self._domains.objection(page.url)]
        if not blank:
            return
        reply = self._service.extract(blank, budget)
        texts = {page.url: page.text for page in _pages(reply)}
        searched.usage.update(credits=_credits(reply, len(texts) / _PAGES_FOR_A_CREDIT))
        searched.pages = [page.model_copy(update={"text": texts.get(page.url, page.text)}) for page in searched.pages]
        if not any(page.text for page in searched.pages):
            raise SearchError("Tavily found pages, but could fetch the text of none. Try again later.")


def _pages(reply: dict[str, Any]) -> list[WebPage]:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return [
        WebPage(
            url=_text(result, "url"),
            title=" ".join(_text(result, "title").split())[:300],
            text=_text(result, "raw_content")[:_LONGEST_PAGE].strip(),
            published=_text(result, "published_date") or None,
            retrieved_at=now,
        )
        for result in reply["results"][: 2 * _RESULTS]
        if isinstance(result, dict) and is_link(_text(result, "url"))
    ]


def _text(result: dict[str, Any], name: str) -> str:
    value = result.get(name)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _credits(reply: dict[str, Any], list_price: float) -> Any:
    usage = reply.get("usage")
    credits = usage.get("credits") if isinstance(usage, dict) else None
    return credits if isinstance(credits, int | float) else list_price
