"""The review page in a real Chromium."""

import pypdfium2
import pytest

from claimsift.records import Claim
from claimsift.report.comparison import compare_runs
from claimsift.settings import Settings
from tests.report import samples

pytestmark = pytest.mark.browser


def names(page):
    return page.locator("article h2 bdi:first-of-type").all_text_contents()


def statement(page):
    return page.locator(".statement").first.text_content()


def size(page):
    return page.locator("*").count()


def test_it_opens_with_totals_a_chart_and_the_blocked_answers(review):
    page = review(samples.mixed())
    assert page.text_content("h1") == "3 of 6 answers are blocked"
    assert page.locator(".figure").all_text_contents() == ["66.7%", "60%", "33.3%"]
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
    page.click("details button.claim")
    assert statement(page) == "The Aurora X2 has a periscope lens."
    assert "periscope lens" in review([samples.half_fixed()]).text_content(".unfixed")


def test_an_ungrounded_answer_lists_its_causes_and_opens_on_the_worst(review):
    page = review([samples.right(), samples.invented()])
    page.click("#filters >> text=Not grounded")
    assert (names(page), statement(page)) == (["invented"], "We offer a money-back guarantee.")
    assert "not grounded" in page.text_content(".groundedness")
    page.click(".causes button >> nth=1")
    assert statement(page) == "It may take a day."


def test_the_earlier_turns_of_a_conversation_can_be_read(review):
    page = review([samples.right().model_copy(update={"history": ["Which phones last long?", "The Aurora X2."]})])
    page.click("text=Earlier turns (2)")
    assert page.text_content("details[open] li") == "Which phones last long?"


def test_a_bad_citation_is_named_with_the_passage_that_does_support(review):
    page = review([samples.right(), samples.miscited()])
    assert statement(page) == "Team has daily backups."
    page.click("#filters >> text=Bad citations")
    assert names(page) == ["miscited"]
    assert page.text_content(".miscited li").endswith("The support is in passage 2.")
    assert page.text_content(".citation") == "Cites [1]: passage 1 does not support it."
    assert page.text_content("figcaption") == "passage 2"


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
    assert page.locator("details button.claim").count() == 100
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


def catalogue():
    """45 answers from two sellers: each third is wrong, and 14 are about subjects that have no source."""
    reports = []
    for number in range(45):
        report = (samples.right if number % 3 else samples.wrong)(f"sku-{number:02}")
        report.metadata = {"seller": "Phone Harbour" if number < 30 else "Fjord", "note": "Beats Phone Harbour"}
        reports.append(report)
    for number in range(14):
        reports.append(samples.unknown(f"new-{number:02}"))
        reports[-1].claims[0].subject = f"Borealis Z{number}"
    return reports


def top_of(page, selector):
    return page.locator(selector).first.bounding_box()["y"]


def is_clear_of_the_bar(page, selector):
    bar = page.locator("#toolbar").bounding_box()
    return bar["y"] + bar["height"] <= top_of(page, selector) < page.viewport_size["height"]


def test_a_reload_back_and_a_copied_link_keep_the_place(review):
    page = review(catalogue())
    page.click("#filters >> text=Passed")
    page.locator("#search").press_sequentially("aurora")
    page.click("text=Next page")
    second_page = names(page)
    page.reload()
    assert (names(page), page.input_value("#search")) == (second_page, "aurora")
    page.go_back()
    assert (page.text_content("#showing"), page.input_value("#search")) == ("1–20 of 30 answers", "aurora")
    page.go_back()
    page.go_back()
    assert (page.text_content("#showing"), page.input_value("#search")) == ("1–20 of 59 answers", "")

    page.click("article:has-text('sku-27') mark >> text=187 g")
    link = page.url
    page.goto("about:blank")
    page.goto(link)
    assert page.text_content(".linked bdi") == "sku-27" and is_clear_of_the_bar(page, ".linked")
    assert page.text_content(".linked .statement") == "The Aurora X2 weighs 187 g."


def test_an_address_that_makes_no_sense_shows_the_list(review):
    page = review(catalogue())
    page.goto(page.url + "#filter=%zz&page=-4&answer=gone&claim=length")
    assert page.text_content("#showing") == "1–20 of 59 answers"


def test_a_long_address_shows_its_file_name(review):
    page = review([samples.hostile("a", url="file:///" + "deep/" * 40 + "x2.pdf")])
    assert page.locator(".address").evaluate("e => e.scrollWidth <= e.clientWidth && e.innerText.endsWith('x2.pdf')")


def test_a_new_filter_or_search_starts_at_the_top_of_its_list(review):
    page = review(catalogue())
    for act in (lambda: page.click("#filters >> text=Passed"), lambda: page.fill("#search", "battery")):
        page.evaluate("scrollTo(0, 2500)")
        act()
        assert is_clear_of_the_bar(page, "article")


def test_a_chosen_subject_holds_for_every_filter_and_opens_its_claim(review):
    both = samples.wrong("both")
    both.claims.append(samples.unknown().claims[0].model_copy(update={"subject": "Cirrus 4"}))
    page = review([*catalogue(), both])
    page.click("text=Cirrus 4 >> nth=0")
    assert (names(page), statement(page)) == (["both"], "The Borealis Z9 has NFC.")
    for control in page.locator("#filters button:not(#subject)").all():
        control.click()
        assert len(names(page)) == int(control.locator(".total").text_content())
    page.click("#subject")
    assert page.text_content("#filters >> text=All") == "All 60"


@pytest.mark.parametrize(
    ("query", "total"),
    [
        ("Water resistance", 15),
        ("the source says IP54", 15),
        ("phone harbour", 45),
        ("seller: Phone Harbour", 30),
        ('Seller:"phone harbour" ip68', 10),
        ("seller: fjord id: sku-4", 5),
        ("quote: IP68", 0),
        ('"rated weighs"', 0),
    ],
)
def test_search_finds_what_is_on_the_screen_and_can_be_held_to_a_column(review, query, total):
    page = review(catalogue())
    page.fill("#search", query)
    assert page.text_content("#filters .total") == str(total)


def test_every_unverified_answer_and_unknown_subject_is_in_reach(review):
    page = review(catalogue())
    card = page.locator(".unknown").bounding_box()
    tops = [subject.bounding_box()["y"] for subject in page.locator("button.subject").all()]
    assert len(tops) == 14 and max(tops) < card["y"] + card["height"]
    page.click("#filters >> text=Nothing verified")
    assert len(names(page)) == 14


def test_printing_covers_every_answer_and_every_refutation(review):
    page = review([*catalogue(), samples.half_fixed()])
    printed = "".join(sheet.get_textpage().get_text_bounded() for sheet in pypdfium2.PdfDocument(page.pdf()))
    assert all(report.id in printed for report in catalogue())
    assert "The source marks it as absent." in printed
    assert len(names(page)) == 20


def test_the_bar_never_covers_the_claim_panel(review, page):
    page.set_viewport_size({"width": 800, "height": 700})
    review([many_claims("long", 300), *samples.mixed()])
    page.evaluate("scrollTo(0, 900)")
    assert page.locator("#toolbar").bounding_box()["height"] > 70 and is_clear_of_the_bar(page, ".side")


def test_controls_fit_a_finger_on_a_phone(review, page):
    page.set_viewport_size({"width": 390, "height": 844})
    review(catalogue()).click("text=All claims >> nth=0")
    page.wait_for_selector("button.claim")
    sizes = page.locator(":is(button, summary, input):visible").evaluate_all(
        "all => all.map(e => [e.textContent, Math.min(e.offsetWidth, e.offsetHeight)])"
    )
    assert len(sizes) > 50 and [name for name, size in sizes if size < 44] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_earlier_run_marks_what_changed(review):
    old = [samples.wrong("a"), samples.wrong("b"), samples.right("c"), samples.right("gone")]
    new = [samples.wrong("a"), samples.right("b"), samples.wrong("c")]
    page = review(new, comparison=compare_runs(old, new, Settings()), is_unfinished=True)
    assert page.text_content("#since") == (
        "Since the earlier run: 1 newly failing · 1 fixed · 1 still failing · 1 removed"
    )
    assert names(page) == ["c", "a", "b"] and page.is_visible("#unfinished")
    page.click("#filters >> text=Fixed")
    assert names(page) == ["b"] and "Fixed" in page.text_content("article h2")
