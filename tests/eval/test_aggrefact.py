import csv
import json
import random
import sys
from dataclasses import asdict

import pyarrow
import pytest
from pyarrow import parquet
from sklearn.metrics import balanced_accuracy_score

from claimsift.errors import InputError
from claimsift.eval import evaluate_aggrefact
from claimsift.eval.synth.steps import Example
from tests.eval.parts import BROKEN, YES, ByWord, save


def pair(label, is_found, dataset="a", doc="The harbour pool is open."):
    return {"dataset": dataset, "doc": doc, "claim": f"The pool is {'open' if is_found else 'warm'}.", "label": label}


def score(rows, **options):
    return evaluate_aggrefact(rows, checker=ByWord(open=YES, broken=BROKEN), **options)


def test_the_mean_is_over_data_sets_and_matches_scikit_learn():
    generator = random.Random(0)
    sizes = {"large": 90, "small": 12}
    drawn = {name: [(generator.randrange(2), generator.randrange(2)) for _ in range(n)] for name, n in sizes.items()}
    summary = score(pair(*one, name, f"Pool {n} is open.") for name, own in drawn.items() for n, one in enumerate(own))
    expected = {name: 100 * balanced_accuracy_score(*zip(*own, strict=True)) for name, own in drawn.items()}
    assert summary.by_dataset == pytest.approx(expected)
    assert summary.balanced_accuracy == pytest.approx(sum(expected.values()) / 2)
    low, high = summary.intervals["balanced_accuracy"]
    assert low < summary.balanced_accuracy < high
    assert summary.documents_per_minute > 0


def test_the_claims_on_one_document_are_resampled_together():
    rows = [pair(n % 2, n % 3, doc=f"Pool {n} is open.") for n in range(20)]
    assert score(rows * 16).intervals == score(rows).intervals


def test_errors_are_not_scored_and_the_trail_has_every_pair(tmp_path):
    failing = pair(1, True) | {"claim": "The pool is broken."}
    summary = score([pair(1, True), pair(0, False), failing, failing | {"dataset": "b"}], trail=tmp_path / "trail")
    assert (summary.balanced_accuracy, summary.by_dataset, summary.errors) == (100, {"a": 100, "b": None}, 2)
    assert "No pair of b was scored" in summary.notes[0]
    trail = [json.loads(line) for line in (tmp_path / "trail").read_text().splitlines()]
    assert [row["verdict"] for row in trail] == ["supported", "no_evidence", None, None]
    assert trail[0]["evidence"][0]["quote"] == "The harbour pool is open."
    assert score([failing]).balanced_accuracy is None


def test_every_format_gives_the_same_score(tmp_path):
    rows = [pair(1, True), pair(1, False), pair(0, False), pair(0, False, doc="")]
    parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    with (tmp_path / "a.csv").open("w", encoding="utf-16", newline="") as file:
        spelled = [[*row.values()][:3] + [label] for row, label in zip(rows, ["TRUE", " s", "NS", "0.0"], strict=True)]
        csv.writer(file, delimiter=";").writerows([["Dataset", "Document", "Claim", "Label"], *spelled])
    for path in (save(tmp_path / "a.jsonl", rows), tmp_path / "a.parquet", tmp_path / "a.csv"):
        assert score(path).by_dataset == {"a": 75}


def test_synthetic_rows_need_no_data_set(tmp_path):
    examples = [Example("The pool is open.", "It is open.", 1), Example("The pool is open.", "It is warm.", 0)]
    assert score(save(tmp_path / "c2d.jsonl", map(asdict, examples))).by_dataset == {"c2d": 100}


def test_the_limit_holds_for_each_data_set_and_a_single_label_is_noted():
    summary = score([pair(1, True), pair(1, False), pair(0, False, "b")], limit=1)
    assert summary.by_dataset == {"a": 100, "b": 100}
    assert "only one of the two labels" in summary.notes[0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (pair(-1, True), "line 2: the label -1 is not known.*supported, S, true.*NS"),
        (pair(None, True), "line 2: the label is empty"),
        ({"doc": "A.", "claim": "B."}, "line 2 has no column 'label'. It has 'doc', 'claim'"),
        ("text", "line 2: this is not a JSON object"),
    ],
)
def test_a_bad_row_is_named_before_any_work(tmp_path, row, message):
    checker = ByWord()
    with pytest.raises(InputError, match=message):
        evaluate_aggrefact(save(tmp_path / "a.jsonl", [pair(1, True), row]), checker=checker)
    assert not checker.asked


def test_a_damaged_parquet_file_and_a_missing_library_are_explained(tmp_path, monkeypatch):
    (tmp_path / "a.parquet").write_text("not Parquet")
    with pytest.raises(InputError, match="a.parquet cannot be read"):
        score(tmp_path / "a.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        score(tmp_path / "a.parquet")
