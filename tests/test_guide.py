"""The guide's commands, run by a shell as they stand on the page."""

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


def test_the_guide_leads_to_a_gate_a_review_page_and_corrections(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    steps = code_blocks("docs/guide.md", "sh")
    results = [shell(commands) for commands, _ in steps]
    assert [result.returncode for result in results] == [0, 1, 0, 0, 0, 1], [result.stderr for result in results]
    index, verify, _, _, recheck, _ = results

    assert "60 Nm" in index.stdout and "Torvik D18" in index.stdout
    assert [line for line in steps[1][1].splitlines() if line not in verify.stderr] == []
    for page in ("review.html", "review/index.html"):
        assert "https://aurora.example/x2" in Path(page).read_text(encoding="utf-8")

    header, *rows = openpyxl.load_workbook("sellers.xlsx").active.values
    claims = [dict(zip(header, row, strict=True)) for row in rows]
    assert all(claim["verdict"] == "refuted" and claim["link"] and claim["seller"] for claim in claims)
    first = " | ".join(claims[0][name] for name in ("id", "answer_says", "correction", "link", "seller"))
    assert f"| {first} |" in (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    assert "No verdict moved." in recheck.stdout
    assert {report.id for report in load_reports("run.jsonl") if report.passed} >= TRUE_DESCRIPTIONS
