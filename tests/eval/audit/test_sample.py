import csv
import random
from collections import Counter

import pytest

from claimsift.errors import InputError
from claimsift.eval import evaluate_verifier, write_sample
from claimsift.records import Claim, Report, Run

# (verdict, decided by, label): how many. Wrong claims are rare, as in a real run.
POPULATION = {
    ("supported", "model", "supported"): 1800,
    ("no_evidence", "model", "refuted"): 160,
    ("refuted", "values", "refuted"): 30,
    ("refuted", "model", "supported"): 10,
}
THRESHOLDS = Run(thresholds={"support": 0.5, "refute": 0.5})


def save_run(path, groups):
    reports = (Report(id=f"00{n}", claims=claims, run=THRESHOLDS) for n, claims in enumerate(groups))
    path.write_text("".join(report.model_dump_json() + "\n" for report in reports), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    kinds = list(Counter(POPULATION).elements())
    random.Random(0).shuffle(kinds)
    claims = [
        Claim(text=f"Claim {n} is {label}", verdict=verdict, decided_by=by, contradiction=0.6)
        for n, (verdict, by, label) in enumerate(kinds)
    ]
    groups = [claims[start : start + 5] for start in range(0, len(claims), 5)]
    return save_run(tmp_path_factory.mktemp("run") / "run.jsonl", [*groups, [Claim(text="Failed", error="down")]])


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def filled(rows):
    return [row | {"label": row["claim"].split()[-1]} for row in rows]


def test_rare_verdicts_are_drawn_in_full_and_no_verdict_is_shown(run, tmp_path):
    assert write_sample(run, tmp_path / "a.csv", size=120) == 120
    rows = read(tmp_path / "a.csv")
    assert len({row["claim"] for row in rows}) == 120
    assert Counter(row["sample_key"].split("-n")[1] for row in rows) == {"10": 10, "30": 30, "160": 40, "1800": 40}
    assert "verdict" not in rows[0] and not any(row["label"] for row in rows)
    assert max(int(row["claim"].split()[1]) for row in rows if row["sample_key"].endswith("1800")) > 1000
    write_sample(run, tmp_path / "b.csv", size=120)
    assert rows == read(tmp_path / "b.csv")


@pytest.mark.parametrize("blank", [0, 50])
def test_weights_recover_the_whole_run_even_from_a_part_of_the_sheet(run, tmp_path, blank):
    write_sample(run, tmp_path / "a.csv", size=120)
    rows = read(tmp_path / "a.csv")
    summary = evaluate_verifier(sorted(rows[:blank] + filled(rows[blank:]), key=lambda row: row["claim"]), run=run)
    refuted = summary.by_verdict["refuted"]
    assert summary.weighted and summary.claims == 120 - blank
    assert (refuted.precision, refuted.recall, summary.accuracy) == pytest.approx((30 / 40, 30 / 190, 1830 / 2000))
    assert summary.weighted_confusion["refuted"]["no_evidence"] == pytest.approx(160)
    assert {name: own.precision for name, own in summary.refutations.items()} == {"values": 1, "model": 0}
    assert summary.suggestion.settings["refute_threshold"] == 0.6
    assert bool(summary.notes) == bool(blank)


def test_formulas_stay_text_and_a_sheet_saved_by_a_spreadsheet_reads_back(tmp_path):
    texts = ["=SUM(A1) is a formula", "-5 °C is the limit in Łódź"]
    run = save_run(tmp_path / "run.jsonl", [[Claim(text=text, verdict="supported") for text in texts]])
    write_sample(run, tmp_path / "a.csv")
    rows = read(tmp_path / "a.csv")
    assert {row["claim"] for row in rows} == {f"'{text}" for text in texts}
    with (tmp_path / "a.csv").open("w", encoding="cp1252", errors="replace", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *((row | {"label": "TRUE"}).values() for row in rows)])
    assert evaluate_verifier(tmp_path / "a.csv", run=run).accuracy == 1


def test_a_workbook_reads_back(run, tmp_path):
    from openpyxl import load_workbook

    write_sample(run, tmp_path / "a.xlsx", size=8)
    workbook = load_workbook(tmp_path / "a.xlsx")
    for claim, label, *_ in workbook.active.iter_rows(min_row=2):
        label.value = claim.value.split()[-1]
    workbook.save(tmp_path / "a.xlsx")
    assert evaluate_verifier(tmp_path / "a.xlsx", run=run).accuracy == pytest.approx(1830 / 2000)


def test_labels_are_never_overwritten(run, tmp_path):
    (tmp_path / "a.csv").write_text("a day's work")
    with pytest.raises(InputError, match="may hold labels"):
        write_sample(run, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "a day's work"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"claim": "Another claim"}, "Row 1: this claim is not in"),
        ({"sample_key": "v2-x"}, "Row 1: its sample_key is 'v2-x'"),
        ({"sample_key": ""}, "Row 1 has no sample_key"),
    ],
)
def test_an_edited_sheet_is_refused_with_its_row(run, tmp_path, change, message):
    write_sample(run, tmp_path / "a.csv", size=8)
    first, *others = filled(read(tmp_path / "a.csv"))
    with pytest.raises(InputError, match=message):
        evaluate_verifier([first | change, *others], run=run)
