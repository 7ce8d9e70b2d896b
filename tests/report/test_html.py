import lxml.html
import pytest

from claimsift.records import Claim, Report
from claimsift.report.changes import changes
from claimsift.report.html import write_review
from claimsift.report.page_data import page_data
from tests.report import samples


def statuses(reports):
    return [(answer["name"], answer["status"]) for answer in page_data(reports)["answers"]]


def test_blocked_answers_come_first():
    reports = [samples.wrong("lenient", gate=()), *samples.mixed()]
    assert statuses(reports) == [
        ("00123", "blocked"),
        ("broken", "blocked"),
        ("unreadable", "blocked"),
        ("lenient", "to_correct"),
        ("unknown", "unverified"),
        ("right", "passed"),
        ("left-out", "unchecked"),
    ]


def test_with_no_gate_refuted_answers_come_first():
    reports = [samples.right(), samples.broken(), samples.wrong(id=None, gate=())]
    assert statuses(reports) == [("Answer 3", "to_correct"), ("broken", "blocked"), ("right", "passed")]


def test_users_text_adds_no_element_to_the_file(tmp_path):
    write_review([samples.right()], tmp_path / "clean.html")
    write_review([samples.hostile()], tmp_path / "hostile.html", title=samples.HOSTILE)
    clean, hostile = (lxml.html.parse(tmp_path / name).getroot() for name in ("clean.html", "hostile.html"))
    assert [element.tag for element in hostile.iter()] == [element.tag for element in clean.iter()]
    assert "<" not in hostile.get_element_by_id("data").text


@pytest.mark.parametrize(
    ("url", "is_link"),
    [
        ("https://a.example/", True),
        ("HTTP://a.example/", True),
        ("file:///specs/x2.pdf#page=2", True),
        ("javascript:alert(1)//https://", False),
        (" javascript:alert(1)", False),
        ("data:text/html,x", False),
        ("//a.example/", False),
    ],
)
def test_only_web_and_file_addresses_become_links(url, is_link):
    data = page_data([samples.hostile(url=url)])
    assert ("link" in data["quotes"][0], "link" in data["answers"][0]) == (is_link, is_link)


def test_the_page_does_not_carry_a_rows_whole_context(tmp_path):
    write_review([samples.finish(answer="Hi", context=[{"text": "an internal memo"}])], tmp_path / "review.html")
    assert "internal memo" not in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_a_notebook_gets_a_sandboxed_frame_and_a_plain_list():
    frame, fallback = lxml.html.fragments_fromstring(samples.hostile("<b>\"'&amp;")._repr_html_())
    assert "allow-same-origin" not in frame.get("sandbox")
    assert {element.tag for element in fallback.iter()} == {"details", "summary", "ul", "li"}
    assert "refuted: <b>\"'&amp;" in fallback.text_content()


@pytest.mark.parametrize(
    ("suggestion", "new", "unfixed"),
    [
        ("  Has 6.1 GB and NFC.", ["6.1 "], ["NFC"]),
        ("  Has 6.7 GB and no NFC.", ["no "], ["6.7 GB"]),
        ("  Has 8 MB and no NFC.", ["8 MB ", "no "], []),
    ],
)
def test_changes_find_the_new_words_and_what_is_still_wrong(suggestion, new, unfixed):
    claims = [
        Claim(text="6.7 GB", span=(6, 12), verdict="refuted"),
        Claim(text="NFC", span=(17, 20), verdict="refuted"),
    ]
    found = changes(Report(answer="  Has 6.7 GB and NFC.", suggestion=suggestion, claims=claims))
    assert "".join(words for words, _ in found.pieces) == suggestion
    assert [words for words, is_new in found.pieces if is_new] == new
    assert [claim.text for claim in found.unfixed] == unfixed
