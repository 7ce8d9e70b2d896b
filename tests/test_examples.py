"""The demo, the programs in examples/, and the Python in the docs."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda

from claimsift import Verifier
from tests.cli.commands import cli
from tests.code_blocks import ROOT, code_blocks

PROMISE = "We also offer a 30-day money-back guarantee."


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_demo_shows_all_three_verdicts():
    recipe = subprocess.check_output(["make", "--dry-run", "demo", "BIN=bin"], cwd=ROOT, text=True)
    results = [cli(*shlex.split(line)[1:]) for line in recipe.splitlines() if line.startswith("bin/claimsift")]
    assert [result.status for result in results] == [0, 0]
    shown = " ".join(results[1].out.split())
    assert re.search(r'supported The Aurora X2 weighs (just )?187 g\. Body > Weight: "187 g"', shown)
    assert re.search(r'refuted The Aurora X2 is rated IP68\.[^✓?]*"IP54" \[1\] https://aurora\.example/x2 ', shown)
    assert "no evidence The Aurora X2 is perfect for gaming." in shown


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/rag.md"])
def test_python_in_the_docs_prints_what_the_page_says(page, capsys):
    blocks, names = code_blocks(page, "python"), {}
    assert blocks
    for code, output in blocks:
        exec(code, names)
        assert capsys.readouterr().out == output


def test_the_guard_stops_an_invented_promise(capsys):
    result = runpy.run_path("examples/langgraph_guard.py", run_name="__main__")["result"]
    assert re.search("- “.*money-back guarantee.*” is not in the sources", result["feedback"])
    assert capsys.readouterr().out.endswith("Draft 2: You can cancel your plan at any time.\n")


@pytest.mark.parametrize(("draft", "told"), [("The Aurora X2 is rated IP68.", "says: “IP54”"), (PROMISE, "not in the")])
def test_the_guard_gives_no_answer_if_the_model_insists(draft, told):
    prompts = []

    def insist(prompt):
        prompts.append(prompt)
        return AIMessage(draft)

    build_graph = runpy.run_path("examples/langgraph_guard.py")["build_graph"]
    graph = build_graph(RunnableLambda(insist), Verifier(fail_on=["ungrounded"]))
    request = {"question": "How waterproof is the Aurora X2?", "context": ["Aurora X2\nWater resistance: IP54"]}
    assert graph.invoke(request)["answer"] is None
    assert [told in prompt for prompt in prompts] == [False, True, True]


def test_the_rag_check_passes_and_catches_a_wrong_answer():
    example = Path("examples/test_rag_app.py").read_text(encoding="utf-8")
    Path("test_wrong.py").write_text(example.replace("two-year", "five-year"), encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "examples/test_rag_app.py", "test_wrong.py"]
    shown = subprocess.run(command, capture_output=True, text=True).stdout
    assert "1 failed, 3 passed" in shown and "FAILED test_wrong.py" in shown
    assert re.search(r"refuted: .*five-year warranty", shown) and "covered by a 24-month warranty" in shown
