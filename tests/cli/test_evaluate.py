import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from sklearn.metrics import balanced_accuracy_score
from typer.testing import CliRunner

from claimsift.cli.app import app
from claimsift.errors import InputError
from tests.eval.parts import EXAMPLES, save
from tests.scripted_chat import Refusal, chat_server

DOCS = Path(__file__).parents[2] / "docs" / "evaluation.md"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIMSIFT_NO_CACHE", "1")


def command(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def example(name):
    """Run the command that the docs give, and return what it printed and its summary."""
    line = re.search(rf"^claimsift (eval {name} examples/.*)", DOCS.read_text().replace("\\\n", ""), re.MULTILINE)[1]
    result = command(*(word.replace("examples/eval", str(EXAMPLES)) for word in shlex.split(line)))
    assert result.exit_code == 0
    return result, json.loads(Path("summary.json").read_text())


def test_the_factscore_example_compares_two_models():
    result, summary = example("factscore")
    assert re.search("careful-model +careless-model", result.stdout)
    assert "no page on 'Orrin Mill'" in result.stderr
    careful, careless = summary["by_model"].values()
    assert careful["init_score"] > careless["init_score"] > careless["score"] > 0
    assert careful["respond_ratio"] == pytest.approx(2 / 3)
    assert careful["human"]["agreement"] > 0.8


def test_the_safe_example_compares_two_models():
    result, summary = example("safe")
    assert "F1@3" in result.stdout
    careful, careless = summary["by_model"].values()
    assert careful["f1_at_k"] > careless["f1_at_k"] > 0
    assert (careful["irrelevant"], careless["irrelevant"]) == (0, 1)


def test_the_aggrefact_example_scores_as_check_does():
    result, summary = example("aggrefact")
    assert "documents a minute" in result.stdout
    pairs = map(json.loads, (EXAMPLES / "pairs.jsonl").read_text().splitlines())
    checked = map(json.loads, command("check", EXAMPLES / "pairs.jsonl").stdout.splitlines())
    rows = [(p["dataset"], p["label"], int(c["verdict"] == "supported")) for p, c in zip(pairs, checked, strict=True)]
    for name in ("news", "products"):
        labels, found = zip(*(row[1:] for row in rows if row[0] == name), strict=True)
        assert summary["by_dataset"][name] == pytest.approx(100 * balanced_accuracy_score(labels, found))


def test_the_verifier_example_prints_flags_that_verify_accepts():
    result, summary = example("verifier")
    assert summary["claims"] == 20 and summary["accuracy"] > 0.7
    assert all(own["given"] for own in summary["refutations"].values())
    assert Path("trade-off.svg").read_text().startswith("<svg")
    flags = re.search("Flags: (.*)", result.stdout)[1].split()
    save(Path("answers.jsonl"), [{"answer": "It weighs 5 kg.", "context": "Weight: 2 kg"}])
    assert command("verify", "answers.jsonl", "--out", "run.jsonl", *flags).exit_code == 0
    thresholds = json.loads(Path("run.jsonl").read_text())["run"]["thresholds"]
    assert thresholds["refute"] == summary["suggestion"]["settings"]["refute_threshold"]


def test_from_a_run_to_a_sample_to_an_audit():
    row = {"id": "[bold]a", "answer": "It weighs 5 kg.", "context": "Weight: 2 kg"}
    command("verify", save(Path("answers.jsonl"), [row]), "--out", "run.jsonl")
    assert "eval verifier l.csv --run run.jsonl" in command("eval", "sample", "run.jsonl", "--out", "l.csv").stderr
    Path("l.csv").write_text(Path("l.csv").read_text().replace("kg.,,", "kg.,Supported,", 1))
    for source in (["--run", "run.jsonl"], []):  # the sheet holds the context, so it can be verified anew
        printed = command("eval", "verifier", "l.csv", *source).stdout
        assert "l.csv, line 2: labelled supported, judged refuted by model" in printed
        assert "Quote: 2 kg" in printed


def test_errors_exit_with_3_and_names_stay_text():
    row = {"dataset": "[red]\x1b[2J", "doc": "The pool is open.", "claim": "The pool is open.", "label": 1}
    with chat_server(lambda request: Refusal(401)) as server:
        judge = ["--checker", "served:judge", "--checker-url", server.url]
        result = command("eval", "aggrefact", save(Path("a.jsonl"), [row]), "--out", "summary.json", *judge)
    assert result.exit_code == 3
    assert "[red]\\x1b[2J" in result.stdout and "\x1b" not in result.output
    assert "a.jsonl, line 1" in result.stderr
    assert json.loads(Path("summary.json").read_text())["balanced_accuracy"] is None


@pytest.mark.parametrize(
    "outputs", [["--out", "a.jsonl"], ["--trail", "./a.jsonl"], ["--out", "x", "--trail", "x"], ["--out", "a.jsonl/x"]]
)
def test_an_unusable_output_is_refused_before_the_work(outputs):
    Path("a.jsonl").write_text("mine")
    with pytest.raises(InputError, match="would overwrite|cannot be made"):
        command("eval", "aggrefact", "a.jsonl", *outputs)
    assert Path("a.jsonl").read_text() == "mine"


@pytest.mark.parametrize("name", ["factscore", "safe", "verifier"])
def test_a_document_that_cannot_be_read_leaves_the_figures_incomplete(name):
    shutil.copytree(EXAMPLES / "docs", "docs")
    said = "The Tarn S2 weighs 90 kg."
    rows = {
        "factscore": {"topic": "Tarn S2", "output": said},
        "safe": {"prompt": "What does the Tarn S2 weigh?", "response": said},
        "verifier": {"claim": said, "label": "refuted"},
    }
    arguments = ("eval", name, save(Path("rows.jsonl"), [rows[name]]), "--docs", "docs", "--out", "summary.json")
    assert command(*arguments).exit_code == 0
    Path("docs/cut.pdf").write_bytes(b"%PDF-1.7 cut off")
    result = command(*arguments)
    assert result.exit_code == 3 and "cut.pdf" in result.stderr
    assert "could not be read" in json.loads(Path("summary.json").read_text())["notes"][-1]
