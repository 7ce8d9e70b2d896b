import hashlib
from functools import partial

import pytest

from claimsift.indexing import fetch, passages
from claimsift.indexing.index import Index
from tests.indexing.sheets import counts, sheet, texts
from tests.support.loopback import Reply, loopback_server


class Site:
    def __init__(self):
        self.url, self.statuses = "", []
        self.pages = {"/x2.md": sheet("Aurora X2"), "/z9.md": sheet("Borealis Z9")}

    def answer(self, request):
        body = self.pages.get(request.path, "").encode()
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        status = 404 if not body else 304 if request.headers["If-None-Match"] == tag else 200
        self.statuses.append(status)
        return Reply(body if status == 200 else b"", status, {"ETag": tag})


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(fetch, "Fetcher", partial(fetch.Fetcher, pause=0))
    site = Site()
    with loopback_server(site.answer) as site.url:
        yield site


@pytest.fixture
def index(tmp_path):
    with Index(tmp_path / "index") as index:
        yield index


def test_a_page_is_refreshed_by_its_validators_and_kept_when_it_fails(site, index, monkeypatch):
    url = f"{site.url}/x2.md"
    assert counts(index.add(url)) == {"added": 1}
    assert (index.passages(url)[0].source, index.passages(url)[0].url) == (url, url)
    assert (counts(index.add(f"{url}#body")), site.statuses[-1]) == ({"unchanged": 1}, 304)
    monkeypatch.setattr(passages, "PASSAGE_VERSION", 9999)
    assert (counts(index.add(url)), site.statuses[-1]) == ({"updated": 1}, 200)
    site.pages["/x2.md"] = sheet("Aurora X2", "190 g")
    assert counts(index.add(url)) == {"updated": 1}
    del site.pages["/x2.md"]
    (problem,) = index.add(url).problems
    assert problem.kept and "404" in problem.reason
    assert "190 g" in texts(index.passages(url))


def test_a_sitemaps_pages_are_sources_and_a_site_can_be_removed(site, index):
    listed = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in site.pages)
    site.pages["/sitemap.xml"] = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</urlset>'
    assert counts(index.add(f"{site.url}/sitemap.xml", f"{site.url}/x2.md")) == {"added": 2}
    assert len(index.remove(site.url)) == 2


def test_a_password_in_a_url_is_neither_stored_nor_shown(site, index):
    private = site.url.replace("//", "//reader:s3cret@")
    result = index.add(f"{private}/x2.md", f"{private}/absent.md")
    assert counts(result) == {"added": 1, "problems": 1}
    assert "s3cret" not in repr((result, index.sources(), index.passages(f"{private}/x2.md")))
