"""The guides' commands, run by a shell as they stand on their pages."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl

from claimsift import load_reports
from tests.code_blocks import ROOT, code_blocks

TRUE_DESCRIPTIONS = {"00102", "00214", "00412"}


def shell(commands):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(["sh", "-ec", commands], capture_output=True, text=True, env=os.environ | {"PATH": path})


def assert_printed(steps, results):
    """Each line that the page shows is in the output, in that order."""
    for (_, shown), result in zip(steps, results, strict=True):
        printed = iter((result.stdout + result.stderr).splitlines())
        assert all(any(line in own for own in printed) for line in shown.splitlines()), result


def rows_of(book):
    header, *rows = book.active.rows
    return [dict(zip([cell.value for cell in header], row, strict=True)) for row in rows]


def step(commands):
    """Before `decide`, do in the spreadsheet what the guide asks of its reader."""
    if "claimsift decide" in commands:
        book = openpyxl.load_workbook("claims.xlsx")
        (row,) = [row for row in rows_of(book) if row["id"].value == "00330"]
        row["decision"].value, row["decision_reason"].value = "supported", "Torvik confirms it."
        book.save("claims.xlsx")
    return shell(commands)


def test_the_guide_leads_to_a_gate_corrections_and_a_second_week(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    steps = code_blocks("docs/guide.md", "sh")
    results = [step(commands) for commands, _ in steps]
    statuses = [result.returncode for result in results]
    assert statuses == [0, 1, 0, 0, 0, 0, 1, 1, 0, 1], [result.stderr for result in results]
    index, *_, recheck, _ = results

    assert "60 Nm" in index.stdout and "Torvik D18" in index.stdout
    assert_printed(steps, results)
    for page in ("review.html", "review/index.html"):
        assert "https://aurora.example/x2" in Path(page).read_text(encoding="utf-8")

    assert not Path("sellers/Toolshed-Direct.xlsx").exists()
    claims = rows_of(openpyxl.load_workbook("sellers/Phone-Harbour.xlsx"))
    assert all(claim["verdict"].value == "refuted" and claim["link"].value for claim in claims)
    first = " | ".join(claims[0][name].value for name in ("id", "answer_says", "correction", "link"))
    assert f"| {first} |" in (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    assert "No verdict moved." in recheck.stdout
    assert {report.id for report in load_reports("run.jsonl") if report.passed} >= TRUE_DESCRIPTIONS


def test_the_rag_guide_leads_to_a_gate_a_guard_and_a_sample(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    steps = code_blocks("docs/rag.md", "sh")
    results = [shell(commands) for commands, _ in steps]
    assert [result.returncode for result in results] == [1, 0, 0, 0, 0], [result.stderr for result in results]
    assert_printed(steps, results)
    assert {report.id for report in load_reports("run.jsonl") if not report.passed} == {"invented", "wrong", "miscited"}
    assert {report.unchecked for report in load_reports("sample.jsonl")} == {True, False}
