import io
import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from claimsift.plain import one_line, plain
from claimsift.records import Claim, Detail, Report
from claimsift.report.terminal import Totals, print_report
from claimsift.report.text import percent
from tests.report import samples


def printed(report, width=120, **options):
    console = Console(file=io.StringIO(), width=width, **options)
    print_report(report, console)
    return console.file.getvalue()


def totals_of(reports):
    totals, console = Totals(), Console(file=io.StringIO(), width=200)
    for report in reports:
        totals.add(report)
    totals.print(console)
    return totals, console.file.getvalue()


def test_verdicts_are_in_words_with_quote_link_and_correction():
    text = printed(samples.wrong())
    assert re.search(r"refuted +The Aurora X2 is rated IP68\.", text)
    assert re.search(r"supported +The Aurora X2 weighs 187 g\.", text)
    assert re.search(r"no evidence +The Aurora X2 is perfect for gaming\.", text)
    for part in ['Water resistance: "IP54"', samples.LINK, "Correction: IP54", "is rated IP54", "Hello! (greeting)"]:
        assert part in text
    assert "50% factual precision (1 of 2 decided claims)" in text
    assert "2 with no evidence (1 opinion)" in text


def test_claims_with_one_text_are_told_apart_by_their_details():
    text = "Refunds arrive by post within 5 days."
    claims = [
        Claim(text=text, detail=Detail(words=words), verdict=verdict)
        for words, verdict in [("by post", "refuted"), ("within 5 days", "supported")]
    ]
    report = Report(answer=text, claims=claims)
    assert re.search(r"(?s)refuted.*Checked for: by post.*supported.*Checked for: within 5 days", printed(report))
    assert f"“by post” in “{text}”" in report.feedback
    assert "Checked for" not in printed(samples.wrong())


def test_a_suggestion_admits_what_it_leaves_wrong():
    assert "Still wrong" not in printed(samples.wrong())
    assert re.search(r"Still wrong +The Aurora X2 has a periscope lens", printed(samples.half_fixed()))


def test_links_are_not_broken_in_a_narrow_terminal():
    assert samples.LINK in printed(samples.wrong(), width=30)


def test_an_ascii_pipe_can_take_it():
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    print_report(samples.wrong(), Console(file=pipe))
    assert b"x refuted" in pipe.buffer.getvalue()


def test_users_text_is_neither_control_codes_nor_markup():
    report = samples.hostile(url="https://x.example/\x1b]0;title\x07")
    text = printed(report, width=400, force_terminal=True, color_system="standard") + totals_of([report])[1]
    assert re.sub(r"\x1b\[[\d;]*m|\n", "", text).isprintable()
    assert "[bold]\\x1b[2J" in text


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(max_codepoint=0xA0) | st.characters(categories=["Cs", "Cf", "Zl", "Lo"])))
def test_plain_text_has_nothing_that_a_terminal_obeys(text):
    assert not [c for c in plain(text) if unicodedata.category(c) in ("Cc", "Cs") and c not in "\n\t"]
    assert len(one_line(text).splitlines()) <= 1
    assert plain(plain(text)) == plain(text)


def test_ordinary_text_is_unchanged():
    assert plain("Größe: 5″ 👩‍🔬\nمرحبا") == "Größe: 5″ 👩‍🔬\nمرحبا"


def test_totals_name_the_rows_that_failed():
    totals, text = totals_of([*samples.mixed(), samples.wrong(id=None)])
    assert (totals.failed, totals.has_errors) == (4, True)
    assert "7 answers, 4 failed, 2 with errors, 1 left out by sampling" in text
    assert "00123: 1 claim refuted" in text
    assert "row 7: 1 claim refuted" in text


def test_totals_count_the_rows_that_they_do_not_name():
    totals, text = totals_of(samples.wrong(id=number) for number in range(100))
    assert (totals.failed, totals.has_errors) == (100, False)
    assert text.count("1 claim refuted") == 25
    assert "and 75 more" in text


def test_a_score_never_rounds_to_a_perfect_one():
    assert [percent(score) for score in (None, 0, 1e-5, 0.5, 0.99999, 1)] == "n/a 0% 0.1% 50% 99.9% 100%".split()


def test_groundedness_is_shown_with_the_claims_at_fault():
    assert re.search(r"Groundedness +1\.00, grounded\n\n", printed(samples.right()))
    shown = r"Groundedness +0\.\d\d, not grounded\nBecause of +We offer a money-back guarantee\.\n +It may take a day\."
    assert re.search(shown, printed(samples.invented()))
    assert "Groundedness" not in printed(samples.broken())


def test_citations_are_shown_and_no_footnote_looks_like_one():
    text = printed(samples.miscited())
    assert re.search(r'"ten seats" \(passage 1\)\n +Cites \[1\]: passage 1 supports it', text)
    assert re.search(r'"daily backups" \(passage 2\)\n +Cites \[1\]: passage 1 does not support it', text)
    assert re.search(r"Bad citations +\[1\] does not support .* The support is in passage 2", text)
    assert "Source [" not in text


def test_totals_count_grounded_answers_and_bad_citations():
    _, text = totals_of([samples.right(), samples.invented(), samples.miscited(), samples.broken()])
    assert re.search(r"Grounded +2 of 3 answers", text) and re.search(r"Bad citations +in 1 of 1 answer", text)
