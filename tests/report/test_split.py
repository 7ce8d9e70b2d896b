import csv
import random
from pathlib import Path
from urllib.parse import quote

import openpyxl
import pytest

from claimsift.report.links import LinkBases
from claimsift.report.split import file_names
from tests.cli.commands import cli
from tests.report import samples


def sold_by(seller, report):
    report.metadata = {"Seller": seller, "cost price": 99, "colour": "blue"}
    return report


def from_file(source, page=""):
    report = samples.wrong()
    evidence = report.refuted[0].evidence[0]
    evidence.source, evidence.url = source, f"file:///home/ana/{quote(source)}{page}"
    return report


@pytest.fixture(autouse=True)
def _run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reports = [
        sold_by("Phone Harbour", samples.wrong("001")),
        sold_by("../Fjord", from_file("specs/x2 v1.pdf", "#page=2")),
        sold_by("Phone Harbour ", samples.wrong("003")),
        sold_by("Faultless", samples.right()),
        sold_by(None, samples.wrong("005")),
    ]
    samples.save(reports, Path("run.jsonl"))


def split(*options):
    return cli("report", "run.jsonl", "--split-by", "seller", "--only", "refuted", "--out", "sellers", *options)


def rows_in(name):
    header, *rows = openpyxl.load_workbook(f"sellers/{name}.xlsx").active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_each_seller_gets_their_own_rows_and_nothing_private():
    assert "--link-base specs=URL" in split().err
    assert {path.name for path in Path("sellers").iterdir()} == {"Phone-Harbour.xlsx", "Fjord.xlsx", "unnamed.xlsx"}
    assert [(row["id"], row["correction"]) for row in rows_in("Phone-Harbour")] == [("001", "IP54"), ("003", "IP54")]
    (row,) = rows_in("Fjord")
    assert row["link"] == "x2 v1.pdf" and not {"cost price", "colour", "source", "decision_key"} & row.keys()


def test_named_columns_and_published_links_are_added():
    split("--columns", "Colour", "--link-base", "https://files.example/", "--format", "csv")
    with Path("sellers/Fjord.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["colour"], row["link"]) == ("blue", "https://files.example/specs/x2%20v1.pdf#page=2")
    assert "cost price" not in row


def test_last_weeks_sheet_is_pointed_out():
    Path("sellers").mkdir()
    Path("sellers/Faultless.xlsx").write_text("last week")
    assert "not from this run: Faultless.xlsx" in split().err


@pytest.mark.parametrize(
    ("source", "bases", "link"),
    [
        ("specs/a.md", ["specs=https://x.example/s?raw=1", "https://y.example"], "https://x.example/s/a.md?raw=1"),
        ("/srv/specs/é#1.md", ["/srv/specs/=https://x.example"], "https://x.example/%C3%A9%231.md"),
        ("C:\\specs\\a.md", ["C:\\specs=https://x.example"], "https://x.example/a.md"),
        ("specs-old/a.md", ["specs=https://x.example"], None),
        ("../a.md", ["https://x.example"], None),
    ],
)
def test_a_file_gets_the_address_of_its_nearest_published_folder(source, bases, link):
    links = LinkBases(bases)
    report = links.applied(from_file(source))
    assert links.left_local == (set() if link else {source})
    assert link is None or report.refuted[0].evidence[0].url == link
    assert report.supported[0].evidence[0].url == samples.LINK


def test_file_names_are_safe_and_never_shared():
    generator = random.Random(0)
    pieces = [
        "a",
        "A",
        "é",
        "e\u0301",
        "..",
        "/",
        "\\",
        ":",
        " ",
        "\0",
        "\u202e",
        "CON",
        "nul",
        "店" * 70,
        "~",
        "𠮷" * 70,
    ]
    values = {"".join(generator.choices(pieces, k=generator.randrange(4))) for _ in range(2000)}
    names = file_names(values).values()
    assert len({name.casefold() for name in names}) == len(values)
    for name in names:
        assert name and name.isprintable() and not set(name) & set('./\\:*?"<>| ') and len(name.encode()) <= 210
        assert name.lower() not in ("con", "nul")
