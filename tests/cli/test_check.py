import json
from pathlib import Path

import pytest

from tests.cli.commands import cli, read, workplace, write

DOC = "The ferry leaves Port Ansel at noon. The crossing takes two hours."


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)


def test_a_row_for_each_pair_in_order():
    filler = " ".join(f"Cabin {n} was painted last spring." for n in range(400))
    rows = [
        {"id": "a", "doc": f"{filler} {DOC}", "claim": "The crossing takes two hours."},
        {"id": "b", "doc": DOC, "claim": "The ferry leaves Port Ansel at midnight."},
        {"doc": {"name": "Ferry", "cars": 40}, "claim": "The captain owns a parrot \ud83e."},
    ]
    write("pairs.jsonl", rows)
    assert cli("check", "pairs.jsonl", "--out", "out.jsonl").status == 0
    checked = read("out.jsonl")
    assert [(row["id"], row["verdict"]) for row in checked] == [
        ("a", "supported"),
        ("b", "refuted"),
        (None, "no_evidence"),
    ]
    assert checked[0]["support"] > 0.5 and checked[0]["error"] is None
    assert checked[0]["evidence"][0]["quote"] == "The crossing takes two hours."


def test_broken_rows_give_3_and_the_rest_go_on():
    lines = ['{"id": oops', json.dumps({"id": 2, "doc": DOC}), json.dumps({"id": 3, "doc": DOC, "claim": DOC})]
    status, out, err = cli("check", "-", stdin="\n".join(lines).encode())
    rows = [json.loads(line) for line in out.splitlines()]
    assert status == 3 and "2 with errors" in err
    assert [row["verdict"] for row in rows] == [None, None, "supported"]
    assert "line 2" in rows[1]["error"] and "'claim'" in rows[1]["error"]


def test_unusable_input_gives_2():
    write("pairs.jsonl", [{"text": DOC, "claim": DOC}])
    status, _, err = cli("check", "pairs.jsonl", "--out", "out.jsonl")
    assert status == 2 and "'text'" in err and not Path("out.jsonl").exists()
    assert "overwrite" in cli("check", "pairs.jsonl", "--out", "pairs.jsonl").err


def test_settings_for_whole_answers_do_not_reach_a_pair(monkeypatch):
    monkeypatch.setenv("CLAIMSIFT_ONLY", "numbers")
    monkeypatch.setenv("CLAIMSIFT_DECISIONS", "missing.jsonl")
    pair = {"doc": "The shop closes at dusk.", "claim": "The shop closes at dusk."}
    result = cli("check", "-", stdin=json.dumps(pair).encode())
    assert (result.status, json.loads(result.out)["verdict"]) == (0, "supported")
