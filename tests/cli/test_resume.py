import json
from pathlib import Path
from random import Random

import pytest

from claimsift.agent.engine import Engine
from tests.cli.commands import cli, numbered, read, workplace, write
from tests.indexing.sheets import sheet

RUN = Path("run.jsonl")


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)
    write("rows.jsonl", numbered(6))


@pytest.fixture
def worked_on(monkeypatch):
    """The ids of the rows that are verified. A row whose id is in `worked_on.stop_at` meets Ctrl-C."""

    class Ids(list):
        stop_at = ()

    ids, run = Ids(), Engine.run

    def recorded(engine, rows):
        if any(row.id in ids.stop_at for row in rows):
            raise KeyboardInterrupt
        ids.extend(row.id for row in rows)
        return run(engine, rows)

    monkeypatch.setattr(Engine, "run", recorded)
    return ids


def verify(*arguments):
    return cli("verify", "rows.jsonl", "--index", "specs", "--out", RUN, "--batch-size", "1", *arguments)


def with_errors(reports, ids):
    return [report | {"claims": [], "error": "An outage."} if report["id"] in ids else report for report in reports]


@pytest.mark.parametrize("settings", [[], ["--sample", "0.5"]])
def test_a_file_cut_anywhere_resumes_to_the_same_bytes(worked_on, settings):
    verify(*settings)
    whole, ids = RUN.read_bytes(), list(worked_on)
    for size in [0, 5, whole.index(b"\n"), len(whole), *Random(0).sample(range(len(whole)), 4)]:
        RUN.write_bytes(whole[:size])
        worked_on.clear()
        status, _, err = verify("--resume", *settings)
        assert (status, RUN.read_bytes()) == (0, whole) and "6 answers" in err
        assert worked_on == [n for n in ids if n >= whole[:size].count(b"\n")]


def test_with_no_file_it_starts_afresh():
    assert verify("--resume").status == 0 and len(read(RUN)) == 6
    assert "--out" in cli("verify", "rows.jsonl", "--index", "specs", "--resume").err


def test_errors_are_tried_again_and_an_interruption_keeps_what_was_redone(worked_on):
    verify()
    whole = read(RUN)
    write(RUN, with_errors(whole[:5], {1, 3}))
    worked_on.clear()
    worked_on.stop_at = [3]
    status, _, err = verify("--resume")
    assert status == 130 and "--resume" in err
    assert read(RUN) == with_errors(whole[:5], {3})
    worked_on.stop_at = []
    assert verify("--resume").status == 0
    assert (read(RUN), worked_on) == (whole, [1, 3, 5])
    assert not list(Path().glob(".run*"))


def test_a_crash_while_errors_are_tried_again_loses_nothing(worked_on):
    verify()
    whole = read(RUN)
    write(RUN, with_errors(whole, {0, 4}))
    Path(".run.jsonl.resumed").write_text(json.dumps(whole[0]) + "\n" + json.dumps(whole[1])[:50])
    worked_on.clear()
    verify("--resume")
    assert (read(RUN), worked_on) == (whole, [4])


def test_budgets_and_the_gate_may_change(worked_on):
    verify()
    write(RUN, read(RUN)[:3])
    worked_on.clear()
    assert verify("--resume", "--concurrency", "2", "--max-searches", "9", "--fail-on", "refuted").status == 1
    assert ([report["passed"] for report in read(RUN)], worked_on) == ([True, False, False] * 2, [3, 4, 5])


def edit_a_source():
    Path("docs/x2.md").write_text(sheet("Aurora X2", "150 g"))
    cli("index", "docs", "--index", "specs")


@pytest.mark.parametrize(
    ("change", "flags", "said"),
    [
        (lambda: write("rows.jsonl", numbered(6)[::-1]), [], "row 1"),
        (lambda: write("rows.jsonl", numbered(2)), [], "input has changed"),
        (lambda: write("rows.jsonl", [*numbered(5), {"answer": "Other."}]), [], "input has changed"),
        (lambda: None, ["--support-threshold", "0.9"], "--support-threshold"),
        (lambda: None, ["--private-terms", "Nightjar"], "--private-terms"),
        (edit_a_source, [], "index"),
        (lambda: RUN.write_text("my notes"), [], "line 1 is not a report"),
    ],
)
def test_any_other_change_is_refused_with_the_file_untouched(change, flags, said):
    verify()
    RUN.write_bytes(b"".join(RUN.read_bytes().splitlines(keepends=True)[:4])[:-9])
    change()
    before = RUN.read_bytes()
    status, _, err = verify("--resume", *flags)
    assert status == 2 and said in err and RUN.read_bytes() == before
