import gzip
import time

import pytest

from claimsift.indexing import downloads
from claimsift.indexing.fetch import Fetcher, Validators
from claimsift.readers import read_documents
from tests.support.loopback import Reply, loopback_server

PAGE = b"<h1>Brook P1</h1><p>Weight: 187 g</p>"
HTML = {"Content-Type": "text/html"}


class Site:
    """Answers each path with its scripted replies in turn, and then repeats the last."""

    def __init__(self):
        self.url = ""
        self.replies = {}
        self.requests = []

    def serve(self, path, *replies):
        self.replies[path] = list(replies or [(200, HTML, PAGE)])
        return self.url + path

    def answer(self, request):
        self.requests.append(request.path)
        replies = self.replies.get(request.path, [(404, {}, b"")])
        status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
        if status is None:
            return None  # hang up
        asked = {request.headers["If-None-Match"], request.headers["If-Modified-Since"]} - {None}
        is_unchanged = asked & {headers.get("ETag"), headers.get("Last-Modified")}
        return Reply(b"", 304, headers) if is_unchanged else Reply(body, status, headers)


def running():
    site = Site()
    with loopback_server(site.answer) as site.url:
        yield site


site = pytest.fixture(running, name="site")
elsewhere = pytest.fixture(running, name="elsewhere")


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(downloads.time, "sleep", asked.append)
    return asked


def fetch(url, known=None, **options):
    with Fetcher(**{"pause": 0, **options}) as fetcher:
        return list(fetcher.pages(url, lambda _: known))


def sitemap(links, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc> {link} </loc></{entry}>" for link in links)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()
    )


def test_a_page_can_be_read(site):
    [page] = fetch(site.serve("/pumps/p1", (200, {**HTML, "Content-Encoding": "gzip"}, gzip.compress(PAGE))))
    assert (page.url, page.error) == (f"{site.url}/pumps/p1", None)
    assert next(read_documents(page.data, page.name)).blocks[0].text == "187 g"


@pytest.mark.parametrize(
    ("path", "headers", "body", "name"),
    [
        ("/get.php?id=1", {"Content-Type": "application/octet-stream"}, b"%PDF-1.4", "get.pdf"),
        ("/p1.pdf", HTML, PAGE, "p1.html"),
        ("/P%201.md", {"Content-Type": "text/plain"}, b"# P1", "P 1.md"),
        ("/v1.2", {"Content-Type": "application/json; charset=utf-8"}, b"{}", "v1.2.json"),
        ("/export", {"Content-Disposition": 'attachment; filename="pumps.csv"'}, b"a,b", "pumps.csv"),
    ],
)
def test_the_name_fits_the_content(site, path, headers, body, name):
    assert fetch(site.serve(path, (200, headers, body)))[0].name == name


def test_a_charset_in_the_header_is_honoured(site):
    markup = '<meta charset="koi8-r"><p>Вес: 187 г</p>'.encode("koi8-r")
    [page] = fetch(site.serve("/p1", (200, {"Content-Type": "text/html; charset=koi8-r"}, markup)))
    assert next(read_documents(page.data, page.name)).blocks[0].label == "Вес"


@pytest.mark.parametrize("header", [{"ETag": '"v1"'}, {"Last-Modified": "Sat, 01 Mar 2025 10:00:00 GMT"}])
def test_an_unchanged_page_is_not_sent_again(site, header):
    url = site.serve("/p1", (200, HTML | header, PAGE))
    [first] = fetch(url)
    [again] = fetch(url, first.validators)
    assert (again.data, again.error, again.validators) == (None, None, first.validators)
    assert fetch(url, Validators('"v0"', "Sat, 01 Feb 2025 10:00:00 GMT"))[0].data == PAGE


def test_robots_txt_is_obeyed_also_after_a_redirect(site):
    site.serve("/robots.txt", (200, {}, b"User-agent: *\nDisallow: /*draft\nAllow: /open-draft"))
    for url in site.serve("/p1-draft"), site.serve("/old", (301, {"Location": "/p1-draft"}, b"")):
        assert "robots.txt forbids" in fetch(url)[0].error
    assert "/p1-draft" not in site.requests
    assert fetch(site.serve("/open-draft"))[0].data == PAGE


def test_nothing_is_fetched_while_robots_txt_fails(site):
    site.serve("/robots.txt", (503, {}, b""))
    assert "robots.txt" in fetch(site.serve("/p1"))[0].error
    assert set(site.requests) == {"/robots.txt"}


@pytest.mark.parametrize(("robots", "gap"), [(b"", 5), (b"User-agent: claimsift\nCrawl-delay: 30", 30)])
def test_requests_are_paced(site, waits, robots, gap):
    site.serve("/robots.txt", (200, {}, robots))
    fetch(site.serve("/p1"), pause=5)
    assert waits == [pytest.approx(gap, abs=2)]


def test_passing_failures_are_retried(site, waits):
    url = site.serve("/p1", (None, {}, b""), (429, {"Retry-After": "20"}, b""), (200, HTML, PAGE))
    assert fetch(url)[0].data == PAGE
    assert waits[-1] == pytest.approx(20, abs=2)


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        ((404, {}, b""), "answered 404 Not Found", 1),
        ((503, {}, b""), "answered 503", 3),
        ((503, {"Retry-After": "86400"}, b""), "answered 503", 1),
        ((None, {}, b""), "cannot be fetched", 3),
        ((200, {**HTML, "Content-Length": "900"}, PAGE), "cannot be fetched", 3),
        ((200, {**HTML, "Content-Encoding": "gzip"}, gzip.compress(PAGE)[:-20]), "cannot be fetched", 1),
        ((302, {"Location": "/p1"}, b""), "redirects more than 5 times", 6),
        ((302, {"Location": "ftp://files.example/p1"}, b""), "is not a web address", 1),
        ((200, {"Content-Type": "image/png"}, b"png"), "it is image/png", 1),
        ((200, HTML, bytes(2000)), "is larger than", 1),
        ((200, {**HTML, "Content-Encoding": "gzip"}, gzip.compress(bytes(100_000))), "is larger than", 1),
        ((200, {}, b"<urlset><url>"), "not valid XML", 1),
    ],
)
def test_a_failure_names_the_page_and_the_reason(site, reply, message, requests):
    [page] = fetch(site.serve("/p1", reply), max_bytes=1000)
    assert page.data is None and page.error.startswith(f"{site.url}/p1: ") and message in page.error
    assert site.requests.count("/p1") == requests


def test_a_page_that_trickles_is_given_up(site):
    def trickle():
        while True:
            yield b"a"
            time.sleep(0.02)

    assert "took over 0.5 seconds" in fetch(site.serve("/p1", (200, HTML, trickle)), timeout=0.5)[0].error


def test_a_bad_address_is_an_error():
    assert "is not a web address" in fetch("https://")[0].error


def test_a_sitemap_gives_its_pages_on_the_same_host_once_each(site, elsewhere):
    moved = site.serve("/moved", (302, {"Location": elsewhere.serve("/p4")}, b""))
    links = [
        site.serve("/p1"),
        site.serve("/p2"),
        f"{site.url}/p1#top",
        f"{site.url}/gone",
        elsewhere.serve("/p3"),
        moved,
    ]
    pages = site.serve("/pages.xml.gz", (200, {}, gzip.compress(sitemap(links))))
    index = sitemap([pages, f"{site.url}/sitemap.xml", elsewhere.url], "sitemapindex", "sitemap")
    found = fetch(site.serve("/sitemap.xml", (200, {"Content-Type": "application/xml"}, index)))
    assert [(page.url.removeprefix(site.url), page.data) for page in found] == [
        ("/p1", PAGE),
        ("/p2", PAGE),
        ("/gone", None),
        ("/moved", None),
    ]
    assert "another host" in found[-1].error
    assert (elsewhere.requests, site.requests.count("/robots.txt")) == ([], 1)


def test_a_text_sitemap_gives_its_pages_and_other_text_is_a_document(site):
    listed = f"\ufeff{site.serve('/p1')}\r\n\r\n{site.serve('/p2')}\r\n".encode()
    found = fetch(site.serve("/sitemap.txt", (200, {"Content-Type": "text/plain"}, listed)))
    assert [(page.url.removeprefix(site.url), page.data) for page in found] == [("/p1", PAGE), ("/p2", PAGE)]
    notes = listed + b"These are our pumps."
    assert fetch(site.serve("/notes.txt", (200, {"Content-Type": "text/plain"}, notes)))[0].data == notes


def test_a_sitemap_with_no_page_of_its_own_is_an_error(site, elsewhere):
    [page] = fetch(site.serve("/sitemap.xml", (200, {}, sitemap([elsewhere.url]))))
    assert "lists no page" in page.error
