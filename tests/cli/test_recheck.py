from pathlib import Path

import pytest

from tests.cli.commands import RIGHT, WRONG, cli, read, verdicts, workplace, write
from tests.indexing.sheets import sheet


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)
    given = {"id": "given", "answer": RIGHT, "claims": ["It weighs 187 g."]}
    own = {"id": "own", "answer": "It weighs 5 g.", "context": ["Weight: 5 g"]}
    write("rows.jsonl", [{"id": "x2", "answer": RIGHT, "shop": "north"}, {"id": "z9", "answer": WRONG}, given, own])
    cli("verify", "rows.jsonl", "--index", "specs", "--out", "run.jsonl")


def recheck(*arguments):
    return cli("recheck", "run.jsonl", "--index", "specs", *arguments)


def test_nothing_has_changed():
    status, out, _ = recheck("--out", "again.jsonl")
    assert status == 0 and "Cited sources: 2. Changed or gone: 0." in out and "No verdict moved." in out
    assert [report["claims"] for report in read("again.jsonl")] == [report["claims"] for report in read("run.jsonl")]


def test_changed_and_gone_sources_move_verdicts():
    Path("docs/x2.md").write_text(sheet("Aurora X2", "150 g"))
    Path("docs/z9.md").unlink()
    _, out, err = recheck()
    assert "changed since it was indexed: docs/x2.md" in out and "deleted since it was indexed: docs/z9.md" in out
    assert "claimsift index" in err

    cli("index", "docs", "--index", "specs")
    status, out, _ = recheck("--out", "again.jsonl", "--fail-on", "refuted")
    assert status == 1
    assert "changed: docs/x2.md (cited by 2 claims)" in out and "gone: docs/z9.md" in out
    assert "x2: supported -> refuted" in out and "given: supported -> refuted" in out
    assert "z9: refuted -> no_evidence" in out and "Verdicts that moved: 4." in out
    again = read("again.jsonl")
    assert again[0]["metadata"] == {"shop": "north"} and verdicts(again[3]) == ["supported"]


def test_a_run_lends_its_thresholds_but_never_the_web():
    reports = read("run.jsonl")
    reports[0]["run"]["settings"] = {"web": True, "support_threshold": 0.7}
    write("run.jsonl", reports)
    assert "--web was True" in recheck("--out", "again.jsonl").err
    assert read("again.jsonl")[0]["run"]["settings"] == {"support_threshold": 0.7}


def test_bad_usage():
    assert "overwrite" in recheck("--out", "run.jsonl").err
    assert "--index" in cli("recheck", "run.jsonl").err
    assert "not a report" in cli("recheck", "rows.jsonl", "--index", "specs").err
