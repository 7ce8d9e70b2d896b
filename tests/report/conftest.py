"""A real Chromium. A test that uses its page also fails on a request or a script error."""

import shutil

import pytest

from claimsift.report.html import write_review

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Chromium is not on PATH. On Debian: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET.split(), "--disable-sync"])


@pytest.fixture
def page(browser, tmp_path):
    page = browser.new_page(offline=True)
    problems = []
    page.on("request", lambda request: request.url == (tmp_path / "page.html").as_uri() or problems.append(request.url))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def review(page, tmp_path):
    def open_review(reports, **options):
        write_review(reports, tmp_path / "page.html", **options)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_review
