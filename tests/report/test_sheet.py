import codecs
import csv

import openpyxl
import pytest

from claimsift.report.sheet import COLUMNS, write_claims
from tests.report import samples

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", " =1+1", "＝1+1", "a;=1+1", 'a;"=1+1', "a\n=1+1"]


def rows_of(reports, tmp_path, **options):
    write_claims(reports, tmp_path / "claims.csv", **options)
    with (tmp_path / "claims.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_claim_and_each_unreadable_answer_has_a_row(tmp_path):
    rows = rows_of(samples.mixed(), tmp_path)
    assert [row["id"] for row in rows] == ["right", "unknown", "broken", *["00123"] * 4, "unreadable"]
    assert (rows[-1]["verdict"], rows[-1]["explanation"]) == ("error", "Line 7 has no answer.")
    assert list(rows[0]) == [*COLUMNS, "shop", "seller"]
    assert (tmp_path / "claims.csv").read_bytes().startswith(codecs.BOM_UTF8)


def test_a_seller_gets_the_correction_with_its_quote_and_link(tmp_path):
    (row,) = rows_of(samples.mixed(), tmp_path, only=["refuted"])
    wanted = {"id": "00123", "answer_says": "IP68", "correction": "IP54", "quote": "IP54", "link": samples.LINK}
    assert row.items() >= {**wanted, "seller": "Café Nord", "suggestion": samples.wrong().suggestion}.items()


def test_the_suggestion_stands_only_beside_a_claim_that_it_corrects(tmp_path):
    rows = rows_of([samples.half_fixed()], tmp_path, only=["refuted"])
    assert [(row["answer_says"], bool(row["suggestion"])) for row in rows] == [
        ("IP68", True),
        ("periscope lens", False),
    ]


def test_metadata_keeps_its_values_and_displaces_no_column(tmp_path):
    report = samples.right()
    report.metadata = {"verdict": "mine", "change": -5, "tags": ["é"], "note": "Good:\n- light; -20 °C"}
    (row,) = rows_of([report], tmp_path)
    assert (row["verdict"], row["metadata.verdict"], row["change"], row["tags"]) == ("supported", "mine", "-5", '["é"]')
    assert row["note"] == "Good:\n- light; -20 °C"


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("formula", FORMULAS)
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(tmp_path, formula, separator):
    write_claims([samples.hostile(formula, url=formula)], tmp_path / "claims.csv")
    with (tmp_path / "claims.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert any(formula[-3:] in cell for cell in cells)
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_a_workbook_keeps_ids_and_formulas_as_text(tmp_path):
    reports = [samples.wrong(), samples.hostile("=1+1"), samples.hostile(samples.HOSTILE + "\uffff" + "x" * 40_000)]
    assert write_claims(reports, tmp_path / "claims.xlsx", only=["refuted"]) == 3
    sheet = openpyxl.load_workbook(tmp_path / "claims.xlsx").active
    assert [cell.value for cell in sheet["A"][:3]] == ["id", "00123", "=1+1"]
    assert sheet.auto_filter.ref.endswith("4")
    assert not [cell for row in sheet for cell in row if cell.data_type == "f"]
