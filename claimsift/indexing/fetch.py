"""Fetch a page, a file, or a sitemap's pages, as far as robots.txt allows."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from pathlib import PurePosixPath
from typing import Self

import httpx
from protego import Protego

from claimsift.errors import InputError
from claimsift.indexing.downloads import AGENT, Download, Downloader
from claimsift.indexing.sitemaps import Sitemap, parse_sitemap
from claimsift.readers import SUFFIXES
from claimsift.readers.limits import MEGABYTE

MAX_REDIRECTS = 5
MAX_SITEMAPS = 1000
MAX_PAGES = 50_000

_SUFFIX_OF_TYPE = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "text/markdown": ".md",
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "application/json": ".json",
    "application/ld+json": ".json",
    "application/x-ndjson": ".jsonl",
    "application/jsonl": ".jsonl",
    "application/yaml": ".yaml",
    "application/x-yaml": ".yaml",
    "text/yaml": ".yaml",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
    "application/vnd.oasis.opendocument.spreadsheet": ".ods",
    "application/xml": ".xml",
    "application/rss+xml": ".xml",
    "application/atom+xml": ".xml",
    "text/xml": ".xml",
}


@dataclass(frozen=True)
class Validators:
    """What lets a server answer that a page has not changed."""

    etag: str | None = None
    last_modified: str | None = None


@dataclass(frozen=True)
class Fetched:
    """A page. With neither `data` nor `error`, it has not changed."""

    url: str  # as it was given or listed, before any redirect
    name: str = ""  # with a suffix that fits its content
    data: bytes | None = None
    validators: Validators = Validators()
    error: str | None = None


Known = Callable[[str], Validators | None]


class Fetcher:
    """Holds the connections, each site's robots.txt and the pace of requests for one run."""

    def __init__(
        self, *, pause: float = 0.5, timeout: float = 120, max_bytes: int = 100 * MEGABYTE, attempts: int = 3
    ) -> None:
        self._downloader = Downloader(pause=pause, timeout=timeout, max_bytes=max_bytes, attempts=attempts)
        self._robots: dict[httpx.URL, Protego | str] = {}  # the rules, or why they could not be had

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._downloader.close()

    def pages(self, url: str, known: Known) -> Iterator[Fetched]:
        """The page at `url`, or each page on the same host that the sitemap at `url` lists."""
        pending, seen = deque([url]), {url}
        home: httpx.URL | None = None
        sitemaps = 0
        while pending:
            link = pending.popleft()
            try:
                found, where = self._fetch(link, known(link), home)
                if isinstance(found, Fetched):
                    yield found
                    continue
                home, sitemaps = home or where, sitemaps + 1
                own = [listed for listed in _resolved(found.links, where) if _same_host(httpx.URL(listed), home)]
                if not own and (found.links or link == url):
                    raise InputError(f"the sitemap lists no page on {home.host}. Give the pages one by one.")
                fresh = [listed for listed in own if listed not in seen]
                if sitemaps > MAX_SITEMAPS or len(seen) + len(fresh) > MAX_PAGES + sitemaps:
                    raise InputError(
                        f"it lists over {MAX_PAGES:,} pages or {MAX_SITEMAPS:,} sitemaps. Give a narrower sitemap."
                    )
                seen.update(fresh)
                pending += fresh
            except InputError as error:
                yield Fetched(link, error=f"{link}: {error}")

    def _fetch(self, link: str, held: Validators | None, home: httpx.URL | None) -> tuple[Fetched | Sitemap, httpx.URL]:
        conditions = {"If-None-Match": held.etag, "If-Modified-Since": held.last_modified} if held else {}
        headers = {name: value for name, value in conditions.items() if value and value.isascii()}
        reply, where = self._follow(_address(link), headers, home)
        if reply.status == 304 and held:
            return Fetched(link, validators=held), where
        if not 200 <= reply.status < 300:
            status = f"{reply.status} {httpx.codes.get_reason_phrase(reply.status)}".strip()
            raise InputError(f"the server answered {status}. Check the address, or save the page and index the file.")
        if sitemap := parse_sitemap(reply.data):
            return sitemap, where
        name, data = _as_file(where, reply)
        return Fetched(
            link, name, data, Validators(reply.headers.get("etag"), reply.headers.get("last-modified"))
        ), where

    def _follow(
        self, url: httpx.URL, headers: dict[str, str], home: httpx.URL | None, *, ask_robots: bool = True
    ) -> tuple[Download, httpx.URL]:
        for _ in range(MAX_REDIRECTS + 1):
            if home and not _same_host(url, home):
                raise InputError(f"it redirects to another host, {url.host}. Give that address itself to index it.")
            reply = self._downloader.get(url, headers, self._permitted_pause(url) if ask_robots else 0)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                return reply, url
            url = _address(reply.headers["location"], url)
        raise InputError(f"it redirects more than {MAX_REDIRECTS} times. Give the address that it ends at.")

    def _permitted_pause(self, url: httpx.URL) -> float:
        """The delay that robots.txt asks for. Raises if it forbids the page."""
        address = url.join("/robots.txt")
        if address not in self._robots:
            self._robots[address] = self._read_robots(address)
        rules = self._robots[address]
        if isinstance(rules, str):
            raise InputError(f"the site's robots.txt must be read first, and {rules}")
        if not rules.can_fetch(str(url), AGENT):
            raise InputError("the site's robots.txt forbids fetching it. Save the page yourself, and index the file.")
        return rules.crawl_delay(AGENT) or 0

    def _read_robots(self, address: httpx.URL) -> Protego | str:
        """As in RFC 9309, a missing file allows everything and a failing server allows nothing."""
        try:
            reply, _ = self._follow(address, {}, None, ask_robots=False)
        except InputError as error:
            return str(error)
        if reply.status >= 500 or reply.status == 429:
            return f"the server answered {reply.status}. Try again later."
        return Protego.parse(reply.data[: MEGABYTE // 2].decode("utf-8-sig", "replace"))


def _address(link: str, base: httpx.URL | None = None) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = base.join(link) if base else httpx.URL(link)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url.copy_with(fragment=None)
    raise InputError(f"{link[:200]!r} is not a web address. Give one that starts with http:// or https://.")


def _resolved(links: list[str], base: httpx.URL) -> list[str]:
    addresses = {}
    for link in links:
        with suppress(InputError):
            addresses[str(_address(link, base))] = True
    return list(addresses)


def _same_host(url: httpx.URL, home: httpx.URL) -> bool:
    return url.host.removeprefix("www.") == home.host.removeprefix("www.") and url.port == home.port


def _as_file(url: httpx.URL, reply: Download) -> tuple[str, bytes]:
    """A name whose suffix fits the content, and the content as a saved file would hold it."""
    about = Message()
    for header in ("content-type", "content-disposition"):
        about[header] = reply.headers.get(header, "")
    kind, data = about.get_content_type(), reply.data
    path = PurePosixPath(PurePosixPath(about.get_filename() or url.path).name or url.host)
    own = path.suffix.lower() if path.suffix.lower() in SUFFIXES else ""
    suffix = ".pdf" if data.startswith(b"%PDF-") else _SUFFIX_OF_TYPE.get(kind) or own
    if not suffix and kind == "text/plain":
        suffix = ".html" if data.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")) else ".txt"
    if not suffix:
        raise InputError(f"it is {kind}, which is not read. Give the address of a page, a document or a sitemap.")
    charset = about.get_content_charset() or "utf-8"
    if kind.startswith("text/") and suffix != ".pdf" and charset not in ("utf-8", "us-ascii", "iso-8859-1"):
        with suppress(LookupError, ValueError):  # the readers cannot see the header
            data = data.decode(charset).encode("utf-8-sig")
    return (path.stem if own or path.suffix in (".php", ".aspx", ".jsp") else path.name) + suffix, data
