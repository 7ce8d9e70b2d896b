"""A server on loopback that speaks Tavily's documented protocol, errors included, and searches by keywords (BM25)."""

import re
import sqlite3
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

from tests.support.loopback import Reply, loopback_server

KEY = "tvly-test-0123456789"
SUMMARY = "A generated summary that must never be quoted."


@dataclass
class Fault:
    status: int = 200
    message: str = "Something went wrong."
    delay: float = 0
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    trickles: bool = False


class Tavily:
    """`pages` are dicts of url, title, text and, optionally, published_date, `blank` (no text in a search) and
    `slow` (`extract` waits for it as long as it may, in vain).

    `fault(number, request)` may return a Fault for a request. `choose(query)` may return the URLs of the results.
    As the real service sometimes does, it ignores the domain lists.
    """

    def __init__(self, pages, fault=None, choose=None):
        self.pages = {page["url"]: page for page in pages}
        self.fault, self.choose = fault, choose
        self.url, self.requests = "", []
        self.in_flight = self.most_in_flight = 0
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, text, tokenize=porter)")
        self._db.executemany("INSERT INTO pages VALUES (:url, :title, :text)", pages)

    @property
    def queries(self):
        return [request["query"] for request in self.requests if "query" in request]

    def answer(self, received):
        path, authorization, request = received.path, received.headers["Authorization"], received.json
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        fault = (self.fault and self.fault(number, request)) or Fault()
        time.sleep(fault.delay)
        with self._lock:
            self.in_flight -= 1
        if authorization != f"Bearer {KEY}":
            fault = Fault(401, f"Unauthorized: {authorization} is missing or invalid.")
        elif path == "/search" and not 0 < len(request.get("query", "")) < 400:
            fault = Fault(400, "Query is too long or empty.")
        elif len(request.get("include_domains", [])) > 300 or len(request.get("exclude_domains", [])) > 150:
            fault = Fault(400, "Too many domains.")
        elif any(map(_has_no_valid_domain, (request.get("include_domains"), request.get("exclude_domains")))):
            fault = Fault(400, "All domains are invalid. Domains must have a valid suffix.")
        if fault.status != 200:
            body = {"detail": {"error": fault.message}}
        else:
            body = self._search(request) if path == "/search" else self._extract(request)
        return Reply(fault.body or body, fault.status, fault.headers, fault.trickles)

    def _search(self, request):
        phrases = re.findall(r'"([^"]+)"', request["query"].lower()) if request.get("exact_match") else []
        urls = (self.choose or self._by_keywords)(request["query"])
        urls = [url for url in urls if self._holds(url, phrases)][: request.get("max_results", 5)]
        results = [
            {
                **{name: page[name] for name in ("url", "title", "published_date") if name in page},
                "content": SUMMARY,
                "score": 1 / (rank + 1),
                "raw_content": page["text"] if request.get("include_raw_content") and not page.get("blank") else None,
            }
            for rank, page in enumerate(map(self.pages.get, urls))
        ]
        usage = {"usage": {"credits": 2 if request.get("search_depth") == "advanced" else 1}}
        reply = {"query": request["query"], "answer": None, "images": [], "response_time": 0.0, "results": results}
        return reply | (usage if request.get("include_usage") else {})

    def _holds(self, url, phrases):
        return all(phrase in "{title} {text}".format(**self.pages[url]).lower() for phrase in phrases)

    def _by_keywords(self, query):
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        with self._lock:
            rows = self._db.execute("SELECT url FROM pages(?) ORDER BY bm25(pages, 0, 5, 1) LIMIT 20", [match])
            return [url for (url,) in rows]

    def _extract(self, request):
        slow = [url for url in request["urls"] if self.pages[url].get("slow")]
        time.sleep(request["timeout"] + 0.1 if slow else 0)
        texts = {url: "" if url in slow else self.pages[url]["text"] for url in request["urls"]}
        return {
            "results": [{"url": url, "raw_content": text} for url, text in texts.items() if text],
            "failed_results": [{"url": url, "error": "Failed to fetch."} for url, text in texts.items() if not text],
        }


def _has_no_valid_domain(domains):
    return domains and all("." not in domain for domain in domains)


@contextmanager
def tavily_server(pages=(), fault=None, choose=None):
    tavily = Tavily(list(pages), fault, choose)
    with loopback_server(tavily.answer) as tavily.url:
        yield tavily
