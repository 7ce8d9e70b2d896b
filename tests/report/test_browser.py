"""The review page in a real Chromium. Every test also fails on a request or a script error."""

import shutil

import pytest

from claimsift.records import Claim
from claimsift.report.html import write_review
from tests.report import samples

pytestmark = pytest.mark.browser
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
    def open_review(reports):
        write_review(reports, tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_review


def names(page):
    return page.locator("article h2 bdi:first-of-type").all_text_contents()


def statement(page):
    return page.locator(".statement").first.text_content()


def size(page):
    return page.locator("*").count()


def test_it_opens_with_totals_a_chart_and_the_blocked_answers(review):
    page = review(samples.mixed())
    assert page.text_content("h1") == "3 of 6 answers are blocked"
    assert page.locator(".figure").all_text_contents() == ["66.7%", "60%"]
    assert page.locator(".chart strong").all_text_contents() == ["2", "1", "2", "1", "1"]
    assert names(page)[:3] == ["00123", "broken", "unreadable"]
    assert page.locator(".suggestion ins").all_text_contents() == ["IP54"]


@pytest.mark.parametrize(
    ("reports", "headline"),
    [
        ([], "The run has no answers"),
        ([samples.right()], "No claim was refuted in 1 answer"),
        ([samples.right(), samples.wrong(gate=())], "1 of 2 answers needs a correction"),
    ],
)
def test_the_headline_when_nothing_is_blocked(review, reports, headline):
    assert review(reports).text_content("h1") == headline


def test_filters_and_search_narrow_the_list_together(review):
    page = review(samples.mixed())
    page.click("#filters >> text=Errors")
    assert names(page) == ["broken", "unreadable"]
    page.fill("#search", "nfc")
    assert names(page) == ["broken"]
    page.click("#filters >> text=All")
    assert names(page) == ["broken", "unknown"]
    page.fill("#search", "CAFE ip54")  # a seller's name without its accent, and a quote
    assert names(page) == ["00123"]
    page.fill("#search", "(.*")
    assert (names(page), page.text_content("#showing")) == ([], "No answer matches.")


def test_a_subject_with_no_source_leads_to_its_answers(review):
    page = review([*samples.mixed(), samples.unknown("again")])
    page.get_by_role("button", name="Borealis Z9 2 answers").click()
    assert names(page) == ["unknown", "again"]


def test_a_click_shows_the_quote_link_reason_and_correction(review):
    page = review([samples.wrong()])
    assert page.locator("mark").all_text_contents() == ["187 g", "IP68", "periscope lens", "perfect for gaming"]
    page.click("mark >> text=187 g")
    assert page.text_content(".detail blockquote") == "187 g"
    page.click("mark >> text=IP68")
    assert page.text_content(".detail blockquote") == page.text_content(".correction ins") == "IP54"
    assert page.text_content(".why") == "The answer says IP68; the source says IP54."
    assert page.get_attribute(".detail a", "href") == samples.LINK


def test_editors_get_the_unproven_facts_and_what_the_suggestion_leaves_wrong(review):
    page = review([samples.wrong()])
    page.click("text=Stated as fact with no evidence (1)")
    page.click("button.claim")
    assert statement(page) == "The Aurora X2 has a periscope lens."
    assert "periscope lens" in review([samples.half_fixed()]).text_content(".unfixed")


def test_it_works_by_keyboard_alone(review):
    page = review(samples.mixed())
    page.keyboard.press("/")
    page.keyboard.type("00123")
    assert names(page) == ["00123"]
    page.keyboard.press("Tab")
    assert page.text_content(":focus") == "IP68"
    page.keyboard.press("ArrowLeft")
    assert (page.text_content(":focus"), statement(page)) == ("187 g", "The Aurora X2 weighs 187 g.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # "Previous claim", which wraps round
    assert statement(page) == "The Aurora X2 is perfect for gaming."
    page.keyboard.press("/")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    assert page.get_attribute("#filters :focus", "aria-pressed") == "true"


def test_verdicts_differ_by_more_than_colour(review):
    look = "e => [e.dataset.symbol, getComputedStyle(e).borderBottomStyle, e.title]"
    looks = review([samples.wrong()]).locator("mark").evaluate_all(f"all => all.map({look})")
    assert [len(set(trait)) for trait in zip(*looks, strict=True)] == [4, 4, 4]


def test_overlapping_missing_and_impossible_spans_all_stay_reachable(review):
    answer = "𝐀 50 MP wide camera"
    claims = [
        Claim(text="wide", span=(2, 19), verdict="supported"),
        Claim(text="narrow", span=(2, 7), verdict="refuted"),
        Claim(text="given", verdict="supported"),
        Claim(text="outside", span=(15, 99), verdict="supported"),
    ]
    page = review([samples.finish(answer=answer, claims=claims)])
    assert page.text_content(".text") == answer
    assert page.locator("mark").all_text_contents() == ["50 MP", " wide camera"]
    seen = []
    for control in ["mark.refuted"] * 2 + ["[aria-label='Next claim']"] * 3:
        page.click(control)
        seen.append(statement(page))
    assert seen == ["narrow", "wide", "narrow", "given", "outside"]


def test_hostile_text_stays_text(review):
    page = review([samples.hostile()])
    for _ in range(3):
        for summary in page.locator("details:not([open]) > summary").element_handles():
            summary.click()
        assert page.locator("img, a, article script").count() == 0
        page.click("[aria-label='Next claim']")
    assert page.text_content(".text") == samples.HOSTILE.replace("\u202e", "\ufffd")
    assert page.evaluate("window.hacked") is None


def test_a_narrow_screen_needs_no_sideways_scrolling(review, page):
    page.set_viewport_size({"width": 340, "height": 700})
    review([*samples.mixed(), samples.hostile("x" * 300, url="https://a.example/" + "y" * 300)])
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def many_claims(id, total):
    words = [f"w{number:05}" for number in range(total)]
    claims = [
        Claim(text=word, span=(7 * at, 7 * at + 6), verdict="supported", evidence=[samples.quote(f"{id} {word}")])
        for at, word in enumerate(words)
    ]
    claims[-1].verdict = "refuted"
    return samples.finish(id=id, answer=" ".join(words), claims=claims)


def test_25000_claims_keep_the_document_small_and_every_answer_in_reach(review):
    page = review(many_claims(f"sku-{number:04}", 25) for number in range(1000))
    assert page.text_content(".chart h2") == "25,000 claims"
    page.click("text=Next page")
    assert (names(page)[0], page.text_content("#showing")) == ("sku-0020", "21–40 of 1,000 answers")
    assert size(page) < 3000
    page.fill("#search", "sku-0999")
    assert names(page) == ["sku-0999"]


def test_one_very_long_answer_keeps_the_document_small_too(review):
    page = review([many_claims("book", 5000)])
    page.click("text=All claims (5,000)")
    page.click("text=Show more (4,950 left)")
    assert page.locator("button.claim").count() == 100
    assert page.text_content("mark.refuted") == "w04999"
    assert size(page) < 3000


def test_two_reports_in_a_notebook_keep_apart(page, tmp_path):
    cells = samples.hostile()._repr_html_() + samples.wrong()._repr_html_()
    (tmp_path / "page.html").write_text(f"<meta charset=utf-8>{cells}", encoding="utf-8")
    page.goto((tmp_path / "page.html").as_uri())
    frame = page.frame_locator("iframe >> nth=1")
    frame.locator("mark >> text=187 g").click()
    assert frame.locator("blockquote").text_content() == "187 g"
    assert frame.locator("#toolbar").is_hidden()
    assert page.locator("img").count() == 0
