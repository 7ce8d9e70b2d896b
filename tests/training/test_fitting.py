import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

from claimsift.models import heads
from claimsift.models.heads import Head
from training.marked import groups_in

ROOT = Path(__file__).parents[2]
MARKED = """=== doc fan.txt
Orla T2
Mass: 3 kg
Cord: 2 m
=== answer
question: Is the {P:T2} heavy?
{O:Hardly}. It weighs {S:3 kg|R:5 kg ^Mass} and has {N:a timer}.
"""


def test_a_drawn_answer_has_the_spans_of_its_marks(tmp_path):
    (tmp_path / "own.txt").write_text(MARKED)
    [group] = groups_in(tmp_path / "own.txt")
    drawn = [answer for seed in range(8) for answer in group.answers(random.Random(seed))]
    marks = {(answer.text[slice(*detail.span)], detail.label) for answer in drawn for detail in answer.details}
    assert marks == {("Hardly", "no_evidence"), ("3 kg", "supported"), ("5 kg", "refuted"), ("a timer", "no_evidence")}
    assert {answer.question[slice(*answer.asked_names[0])] for answer in drawn} == {"T2"}


def test_every_group_of_our_own_data_has_documents_and_answers():
    groups = [group for path in (ROOT / "training" / "data").glob("*.txt") for group in groups_in(path)]
    assert len(groups) > 500 and all(group.documents and group.answers(random.Random(0)) for group in groups)


def test_what_ships_is_small_and_says_what_it_was_fitted_on():
    assert sum(path.stat().st_size for path in heads.FOLDER.iterdir()) <= 10_000_000
    for name in ("tagger", "first", "second"):
        about = Head.load(heads.FOLDER / f"{name}.npz").about
        assert len(about.revision) == 40 and "examples from" in about.fitted_on


def test_one_command_fits_everything_that_ships(tmp_path):
    (tmp_path / "own.txt").write_text(MARKED)
    command = [sys.executable, "-m", "training", "--marked", tmp_path, "--out", tmp_path / "fitted", "--limit", "1"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-2000:]
    fitted, shipped = ({path.name for path in folder.iterdir()} for folder in (tmp_path / "fitted", heads.FOLDER))
    assert shipped - fitted == {"groundedness.json"}  # which needs whole responses
    assert Head.load(tmp_path / "fitted" / "first.npz").arrays["output.weight"].any()
    assert json.loads((tmp_path / "fitted" / "calibration.json").read_text())["format"] == heads.FORMAT


def test_a_further_fit_starts_from_the_head_that_is_there(tmp_path):
    (tmp_path / "own.txt").write_text(MARKED)
    out = shutil.copytree(heads.FOLDER, tmp_path / "fitted")
    flags = ["--marked", tmp_path, "--out", out, "--tokens", "500", "--further", "--steps", "readings", "first"]
    subprocess.run([sys.executable, "-m", "training", *flags], cwd=ROOT, check=True)
    before, after = (Head.load(folder / "first.npz") for folder in (heads.FOLDER, out))
    moved = max(abs(after.arrays[name] - array).max() for name, array in before.arrays.items())
    assert 0 < moved < 0.01 and after.about.fitted_on.endswith(before.about.fitted_on)


def test_a_quick_trial_cannot_replace_the_shipped_heads():
    command = [sys.executable, "-m", "training", "--limit", "1", "--steps", "words"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 2 and "Give --out FOLDER" in result.stderr
