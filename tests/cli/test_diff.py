import json
import random
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import bootstrap

from claimsift.eval.run_differences import diff_of
from claimsift.records import Claim
from claimsift.report.comparison import compare_runs
from claimsift.settings import Settings
from tests.cli.commands import cli
from tests.report import samples
from tests.report.samples import left_out, right, unknown, wrong


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def diff(old, new, *options):
    return cli("diff", samples.save(old, Path("old.jsonl")), samples.save(new, Path("new.jsonl")), *options)


def changes(old, new, *options):
    found = json.loads(diff(old, new, "--json", *options).out)
    return [[answer["id"] for answer in found[kind]] for kind in ("newly_failing", "fixed", "still_failing")]


def test_one_fixed_and_one_broken_are_told_apart():
    old = [wrong("a"), right("b"), wrong(3), right("gone")]
    new = [wrong("3"), wrong("b"), right("a"), wrong("added")]
    assert changes(old, new) == [["b", "added"], ["a"], ["3"]]
    status, out, _ = diff(old, new)
    assert status == 0 and "Checked in both runs: 3. Added: 1. Removed: 1." in out
    assert "Newly failing: 2\n  b\n    1 claim refuted\n    The Aurora X2 is rated IP68. The answer says IP68" in out
    assert diff(old, new, "--fail-on-new").status == 1
    assert diff(old, [wrong("a"), right("b")], "--fail-on-new").status == 0


def test_runs_without_a_gate_fail_by_their_refutations_and_a_given_gate_holds_for_both():
    old, new = [right("a"), right("b")], [wrong("a", gate=()), unknown("b", gate=())]
    assert changes(old, new) == [["a"], [], []]
    assert changes(old, new, "--fail-on", "unknown_subject") == [["b"], [], []]


def test_an_answer_that_sampling_left_out_is_not_fixed_and_an_error_is_a_failure():
    old, new = [wrong("a"), left_out("b"), right("c")], [left_out("a"), wrong("b"), samples.broken("c")]
    assert changes(old, new) == [["b", "c"], [], []]


def test_answers_without_ids_are_paired_by_question_then_by_order():
    def asked(question, report):
        return report.model_copy(update={"id": None, "question": question})

    old, new = [asked("A?", wrong()), asked("B?", right())], [asked("B?", right()), asked("A?", right())]
    assert changes(old, new) == [[], ["A?"], []] and not diff(old, new).err
    assert "paired by their order: 2" in diff([wrong("a"), right("a")], [right("a"), right("a")]).err
    assert "no id in common" in diff([wrong("a")], [wrong("b")]).err


def test_an_empty_run_does_not_pass():
    assert diff([wrong()], [], "--fail-on-new").status == 2


def test_users_text_cannot_steer_the_terminal():
    assert "\x1b" not in diff([], [samples.hostile()]).out


def test_the_interval_is_scipys_paired_bootstrap():
    generator = random.Random(0)
    old_counts = [generator.randint(0, 8) for _ in range(200)]
    new_counts = [count + (generator.random() < 0.3) for count in old_counts]

    def run(counts):
        verdicts = [["supported"] * count + ["refuted"] * (10 - count) for count in counts]
        claims = [[Claim(text="", verdict=verdict) for verdict in own] for own in verdicts]
        return [samples.finish(id=number, claims=own) for number, own in enumerate(claims)]

    score = diff_of(compare_runs(run(old_counts), run(new_counts), Settings())).scores["factual_precision"]
    expected = bootstrap(
        (old_counts, new_counts), lambda a, b: (b.mean() - a.mean()) / 10, paired=True, method="percentile", rng=0
    )
    assert (score.old, score.new) == pytest.approx((np.mean(old_counts) / 10, np.mean(new_counts) / 10))
    assert score.interval == pytest.approx(expected.confidence_interval, abs=0.002)
