"""Which pages count, and for how much."""

import pytest

from tests.support.web import BRIDGE, on_the_web, page

CLAIM = "The Norvale Bridge opened in 1931."
OPENINGS = {
    "a": "It carries a railway across the gorge.",
    "b": "Painters come from far away to sketch its towers at dawn.",
    "c": "A toll was charged for decades, and walkers still cross for free.",
    "d": "Storms have twice damaged the deck, which engineers then stiffened.",
}


def says(site, year, like=None, path=""):
    text = f"{OPENINGS[like or site]} The Norvale Bridge opened in {year}."
    return page(f"https://{site}.example/{path}", "Norvale Bridge", text)


def judged(pages, answer=CLAIM, url=None, claims=None, **options):
    with on_the_web(pages, choose=lambda _: [p["url"] for p in pages], **options) as (verifier, _):
        return verifier.verify(answer, url=url, claims=claims).claims[-1]


def test_pages_that_disagree_are_a_conflict_with_both_links():
    claim = judged([says("a", 1931), says("b", 1935)])
    assert (claim.verdict, claim.reason) == ("no_evidence", "sources_conflict")
    assert [(e.url, e.stance) for e in claim.evidence] == [
        ("https://a.example/", "supports"),
        ("https://b.example/", "refutes"),
    ]


def test_pages_that_only_the_model_can_tell_apart_conflict_too():
    pages = [
        page("https://a.example/", "Ada Voss", "Ada Voss won the final of the national chess cup."),
        page("https://b.example/", "Ada Voss", "Ada Voss lost the final of the national chess cup, and never won it."),
    ]
    assert judged(pages, "Ada Voss won the final.").reason == "sources_conflict"


@pytest.mark.parametrize(("preferred", "verdict"), [("a", "supported"), ("b", "refuted")])
def test_a_preferred_domain_settles_it(preferred, verdict):
    claim = judged([says("a", 1931), says("b", 1935), says("c", 1935)], prefer_domains=[f"{preferred}.example"])
    assert claim.verdict == verdict and claim.evidence[0].url == f"https://{preferred}.example/"
    assert "preferred domain" in claim.notes[-1]


@pytest.mark.parametrize(("most", "fewest", "verdict"), [(1931, 1935, "supported"), (1935, 1931, "refuted")])
def test_the_weight_of_independent_sources_settles_it(most, fewest, verdict):
    claim = judged([says("a", fewest), says("b", most), says("c", most)])
    assert claim.verdict == verdict and str(most) in claim.evidence[0].quote
    assert claim.evidence[-1].url == "https://a.example/" and "independent sources" in claim.notes[-1]


@pytest.mark.parametrize(
    "third",
    [
        says("c", 1935, like="b"),
        says("c", 1935, like="b") | {"text": says("b", 1935)["text"] + " Share this page with your friends."},
        says("b", 1935, like="c", path="again"),
        says("c", 1940),
    ],
    ids=["a copy", "a copy with a footer", "the same site", "another figure"],
)
def test_these_add_no_weight(third):
    assert judged([says("a", 1931), says("b", 1935), third]).reason == "sources_conflict"


@pytest.mark.parametrize(
    "options",
    [
        {"allow_domains": ["a.example"]},
        {"deny_domains": [*(f"spam{n}.example" for n in range(150)), "b.example"]},
        {"url": "http://www.b.example/?utm_source=feed#reviews"},
    ],
)
def test_the_client_drops_what_the_server_should_not_have_sent(options):
    claim = judged([says("b", 1931), says("a", 1935)], claims=[CLAIM], **options)
    assert claim.verdict == "refuted" and claim.notes[0].startswith("https://b.example/ was left out")


def test_a_copy_of_the_answers_own_page_is_no_evidence():
    assert judged([says("b", 1931), says("c", 1931, like="b")], url="https://b.example").reason == "nothing_found"


@pytest.mark.parametrize(
    ("answer", "title", "text"),
    [
        ("The Aurora X2 weighs 187 g.", "Aurora X2 Pro", "Weight: 210 g\nBattery: 5000 mAh"),
        ("The Aurora X2 weighs 187 g.", "Our long review of the Aurora X2 Pro", "It weighs 210 g."),
        ("The Aurora X2 weighs 187 g.", "Zenith Q5", "Weight: 210 g\nBattery: 5000 mAh"),
        ("The Aurora X2 weighs 187 g.", "Ten good phones", "The Aurora X2 Pro weighs 210 g. The phone weighs 99 g."),
        ("Ada Voss is a Danish chemist. She was born in 1950.", "Ada Voss", "Ada Voss is a painter, born in 1890."),
        ("Ada Voss was born in 1950.", "Ada Voss (painter)", "Ada Voss was born in 1890."),
        ("Ada Voss was born in 1950.", "Ben Voss", "Ben Voss was born in 1890."),
        (CLAIM, "Norvale Bridge Museum", "The Norvale Bridge Museum opened in 1990."),
        (CLAIM, "Norvale", "Norvale is a town. Its station opened in 1890."),
    ],
)
def test_a_namesake_or_a_sibling_refutes_nothing(answer, title, text):
    assert judged([page("https://a.example/", title, text)], answer).verdict == "no_evidence"


def test_of_two_namesakes_the_one_that_the_answer_describes_is_used():
    pages = [
        page("https://a.example/1", "Ada Voss (painter)", "Ada Voss is a painter. She was born in 1950."),
        page("https://a.example/2", "Ada Voss (chemist)", "Ada Voss is a chemist. She was born in 1962."),
    ]
    claim = judged(pages, "Ada Voss is a chemist. She was born in 1950.")
    assert (claim.verdict, claim.evidence[0].url) == ("refuted", "https://a.example/2")


def test_a_page_on_something_else_counts_where_it_names_the_subject():
    walk = "The Keld Tower is 88 m tall. The Norvale Bridge comes next. It opened in 1931."
    assert judged([page("https://a.example/", "A walk along the river", walk)]).verdict == "supported"


def test_a_column_of_a_comparison_is_its_models_own():
    table = "| | Aurora X2 | Aurora X2 Pro |\n|---|---|---|\n| Weight | 187 g | 210 g |\n| Battery | 4 Ah | 5 Ah |"
    claim = judged([page("https://a.example/", "Compare Aurora phones", table)], "The Aurora X2 weighs 210 g.")
    assert (claim.verdict, claim.correction) == ("refuted", "187 g")


def test_a_claim_that_names_nothing_is_found_too():
    water = page("https://a.example/", "Why kettles whistle", "At sea level, water boils at 100 °C.")
    assert judged([BRIDGE, water], "Water boils at 100 °C at sea level.").verdict == "supported"


def test_a_title_may_add_what_the_answer_calls_the_subject():
    sheet = page("https://a.example/", "Tarn Solace Kettle | Shop", "Weight: 900 g\nCapacity: 2 L")
    assert judged([sheet], "The Tarn Solace is a kettle. It weighs 700 g.").verdict == "refuted"


def test_a_line_of_a_page_does_not_run_on_into_the_next():
    text = f"Sign in to save the places that you like, and to plan a trip of your own\n{CLAIM}"
    assert judged([page("https://a.example/", "Norvale Bridge", text)]).evidence[0].quote == CLAIM
