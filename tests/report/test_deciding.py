"""Deciding on the review page, in Chromium and from a file: address, and two weeks of a team's work."""

from pathlib import Path

import openpyxl
import pytest

from claimsift.decisions.ledger import Ledger
from tests.cli.commands import cli, read, workplace, write
from tests.indexing.sheets import sheet
from tests.report import samples

pytestmark = pytest.mark.browser


def download(page, path):
    with page.expect_download() as started:
        page.click("#download")
    started.value.save_as(path)
    return path


def pressed(page):
    return page.locator(".choice[aria-pressed=true]").all_text_contents()


def test_decisions_by_keyboard_outlast_a_reload_and_can_be_taken_back(review, tmp_path):
    page = review([samples.wrong()])
    page.focus("mark.refuted")
    for key in ["s", "ArrowRight", "r", "r", "ArrowLeft", "ArrowLeft", "a"]:
        page.keyboard.press(key)
    page.locator(".reason").press_sequentially("as/ran")  # letters in a box are no shortcuts
    page.fill("#reviewer", "Ana")
    page.reload()
    assert (page.text_content("#held"), pressed(page)) == ("2 decisions", ["Accept"])
    saved = {(line["verdict"], line["why"], line["by"]) for line in read(download(page, tmp_path / "page.jsonl"))}
    assert saved == {("supported", "", "Ana"), ("supported", "as/ran", "Ana")}
    assert review([samples.right()]).is_hidden("#tray")  # another run at the same address


def test_any_text_survives_the_trip_through_the_page_on_a_phone(review, page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 844})
    report = samples.hostile(samples.HOSTILE + "\u2028 📱" + "x" * 2500)
    review([report, report]).click(".choice.supported >> nth=0")
    assert pressed(page) == ["Supported"] * 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    cli("decide", download(page, tmp_path / "page.jsonl"), "--decisions", tmp_path / "decisions.jsonl")
    Ledger.read(tmp_path / "decisions.jsonl").apply(report)
    assert report.claims[0].verdict == "supported"


def test_a_browser_without_storage_says_so(review, page):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})")
    review([samples.wrong()]).click(".choice >> text=Accept")
    assert "1 decision. This browser cannot keep them" in page.text_content("#held")


def test_two_weeks_of_a_catalogue(browser, tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)
    Path("docs/k4.md").write_text(sheet("Corvid K4", "310 g"))
    cli("index", "docs", "--index", "specs")
    listings = {
        "sheet": ("Aurora X2", "The Aurora X2 weighs 200 g."),
        "page": ("Borealis Z9", "The Borealis Z9 weighs 260 g."),
        "name": ("Aurera Two", "It weighs 187 g."),
        "edited": ("Borealis Z9", "The Borealis Z9 weighs 240 g."),
        "lapses": ("Corvid K4", "The Corvid K4 weighs 350 g."),
    }

    def verify(out, *options):
        write("rows.jsonl", [{"id": id, "subject": name, "answer": text} for id, (name, text) in listings.items()])
        gate = ["--fail-on", "refuted,unknown_subject"]
        return cli("verify", "rows.jsonl", "--index", "specs", *gate, "--out", out, *options)

    assert "4 failed" in verify("week1.jsonl").err

    cli("report", "week1.jsonl", "--only", "refuted", "--out", "claims.xlsx")
    book = openpyxl.load_workbook("claims.xlsx")
    header, *rows = book.active.rows
    for cells in rows:
        row = dict(zip([cell.value for cell in header], cells, strict=True))
        row["decision"].value = "supported" if row["id"].value in ("sheet", "lapses") else None
    book.save("claims.xlsx")

    cli("report", "week1.jsonl", "--out", "week1.html")
    page = browser.new_page(offline=True)
    page.goto(Path("week1.html").resolve().as_uri())
    page.click("article:has-text('260 g') .choice.supported")
    page.fill(".reason >> visible=true", "That is with its case.")
    page.click(".naming >> text=Aurora X2")
    page.reload()
    assert pressed(page) == ["Aurora X2", "Supported"]
    assert "4 added" in cli("decide", "claims.xlsx", download(page, "page.jsonl"), "--decisions", "team.jsonl").err

    listings["edited"] = ("Borealis Z9", "The Borealis Z9 weighs 300 g.")
    Path("docs/k4.md").write_text(sheet("Corvid K4", "320 g"))
    Path("docs/x2.md").write_text(sheet("Aurora X2") + "| Colour | Blue |\n")  # not the row that was decided on
    cli("index", "docs", "--index", "specs")
    assert "2 applied, 1 lapsed" in verify("week2.jsonl", "--decisions", "team.jsonl").err
    claims = {report["id"]: report["claims"][0] for report in read("week2.jsonl")}
    assert (claims["page"]["decided_by"], claims["page"]["model_finding"]["verdict"]) == ("reviewer", "refuted")
    assert claims["page"]["review"]["why"] == "That is with its case." and "lapsed" in claims["lapses"]["notes"][-1]

    status, out, _ = cli("diff", "week1.jsonl", "week2.jsonl", "--fail-on-new")
    assert status == 1 and out.startswith("Newly failing: 1\n  edited\n")
    assert "Fixed: 3\n  sheet\n  page\n  name\nStill failing: 1\n  lapses\n" in out

    cli("report", "week2.jsonl", "--against", "week1.jsonl", "--out", "week2.html")
    page.goto(Path("week2.html").resolve().as_uri())
    assert "1 newly failing · 3 fixed · 1 still failing" in page.text_content("#since")
    page.click("#filters >> text=Lapsed decisions")
    assert "the evidence has changed" in page.text_content("article:has-text('Corvid') .lapsed")
    page.close()
