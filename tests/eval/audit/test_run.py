import csv
import random
from xml.etree import ElementTree

import pytest
from sklearn.metrics import precision_score, recall_score

from claimsift import Verifier
from claimsift.errors import InputError
from claimsift.eval import evaluate_verifier
from claimsift.eval.audit.labels import VERDICTS, read_labelled
from claimsift.eval.audit.thresholds import _halves, suggest
from claimsift.indexing.index import Index
from claimsift.protocols import Score
from claimsift.records import Claim, Report, Run, Search
from claimsift.settings import load_settings
from tests.eval.parts import BROKEN, EXAMPLES, ByWord, save

NOW = {"support": 0.5, "refute": 0.5}
CONTEXT = "The garden gate is painted white."
# The judge doubts every colour, and is wrong about the pale ones.
DOUBTS = {"cream": 0.58, "ivory": 0.72, "green": 0.88, "black": 0.96, "yellow": 0.3}
LABELS = [
    {"claim": f"The garden gate is painted {colour}.", "context": CONTEXT, "id": f"{colour} {n}", "label": label}
    for colour, label in zip(DOUBTS, ["supported", "supported", "refuted", "refuted", "refuted"], strict=True)
    for n in range(2)
]


def doubter():
    return ByWord(**{colour: Score(contradiction=doubt) for colour, doubt in DOUBTS.items()}, pink=BROKEN)


def verified(labels, **options):
    rows = [{"answer": row["claim"], "claims": [row["claim"]], **row} for row in labels]
    return list(Verifier(no_cache=True, **options).verify_many(rows))


def refuted_scores(labels, reports):
    wrong, refuted = [row["label"] == "refuted" for row in labels], [bool(report.refuted) for report in reports]
    return precision_score(wrong, refuted), recall_score(wrong, refuted)


def audit(tmp_path, cases, **options):
    """`cases` are (a label's row, its claim's fields in the run)."""
    reports = [Report(claims=[Claim(text=f"C{n}", **own)], run=Run(thresholds=NOW)) for n, (_, own) in enumerate(cases)]
    run = save(tmp_path / "run.jsonl", [report.model_dump() for report in reports])
    return evaluate_verifier([{"claim": f"C{n}", **row} for n, (row, _) in enumerate(cases)], run=run, **options)


@pytest.mark.parametrize("from_run", [False, True])
def test_the_suggested_settings_give_the_predicted_verdicts(tmp_path, from_run):
    options = {"checker": doubter(), "refute_threshold": NOW["refute"]}
    run = save(tmp_path / "run.jsonl", [report.model_dump() for report in verified(LABELS, **options)])
    summary = evaluate_verifier(LABELS, **{"run": run} if from_run else options)
    suggestion = summary.suggestion
    assert suggestion.settings == {"refute_threshold": 0.75, "support_threshold": 0.5}
    assert summary.by_verdict["refuted"].precision == 0.5

    reports = verified(LABELS, checker=doubter(), **suggestion.settings)
    [point] = [point for point in summary.trade_off if point.refute_threshold == 0.75]
    assert refuted_scores(LABELS, reports) == pytest.approx((point.precision, point.recall))
    assert (point.precision, point.recall) == pytest.approx((1, 2 / 3))
    _, held_out = _halves(read_labelled(LABELS)[0], seed=0)
    scores = refuted_scores([LABELS[n] for n in held_out], [reports[n] for n in held_out])
    assert scores == pytest.approx((suggestion.held_out.precision, suggestion.held_out.recall))


def test_verifying_anew_tries_lower_thresholds_and_scores_no_pair_twice():
    checker = doubter()
    points = evaluate_verifier(LABELS[4:], checker=checker).trade_off
    assert [point.recall for point in points if point.refute_threshold in (0.2, 0.5)] == pytest.approx([1, 2 / 3])
    assert len(checker.asked) == len(set(checker.asked))


def test_the_curve_is_what_the_default_model_gives_at_each_threshold(tmp_path):
    with (EXAMPLES / "labels.csv").open() as file:
        labels = list(csv.DictReader(file))[:10]
    with Index(tmp_path / "index", settings=load_settings()) as index:
        index.add(EXAMPLES / "docs")
        points = {point.refute_threshold: point for point in evaluate_verifier(labels, index=index).trade_off}
        assert points[1.0].recall < points[0.1].recall
        for threshold in (0.1, 0.95, 1.0):
            found = refuted_scores(labels, verified(labels, index=index, refute_threshold=threshold))
            assert found == pytest.approx((points[threshold].precision, points[threshold].recall))


def test_held_out_labels_play_no_part_in_the_choice_and_answers_stay_whole():
    claims, _ = read_labelled({"claim": "A.", "label": "refuted", "id": n // 2} for n in range(40))
    fit, held_out = _halves(claims, seed=0)
    assert {claims[n].answer for n in fit}.isdisjoint(claims[n].answer for n in held_out)
    sweep = {
        0.5: ["refuted" if n in held_out or n in fit[:4] else "no_evidence" for n in range(40)],
        0.7: ["refuted" if n in fit[:6] + held_out[:1] else "no_evidence" for n in range(40)],
    }
    suggestion = suggest(claims, sweep, NOW, 0.95, seed=0)
    assert suggestion.settings["refute_threshold"] == 0.7
    assert (suggestion.held_out.recall, suggestion.held_out_now.recall) == (0.05, 1)
    assert "Too few" in suggestion.caution


def test_no_threshold_is_suggested_where_values_make_the_mistakes(tmp_path):
    summary = audit(tmp_path, [({"label": "S"}, {"verdict": "refuted", "decided_by": "values"})] * 4)
    assert summary.suggestion.settings is None
    assert "No threshold reaches" in summary.suggestion.caution


@pytest.mark.parametrize(("doubtful", "suggested"), [("refuted", 0.65), ("supported", 0.3)])
def test_the_support_threshold_rises_past_wrong_claims_and_falls_to_right_ones(tmp_path, doubtful, suggested):
    def case(label, support):
        verdict, reason = ("supported", "entailed") if support > 0.5 else ("no_evidence", "source_silent")
        return {"label": label}, {"verdict": verdict, "reason": reason, "support": support}

    wrong = {"label": "refuted"}, {"verdict": "refuted", "support": 0.1, "contradiction": 0.9}
    cases = [case("supported", 0.9), case(doubtful, 0.62), case(doubtful, 0.35), case("no_evidence", 0.25), wrong]
    summary = audit(tmp_path, cases * 20)
    both = {"refute_threshold": 0.5, "support_threshold": suggested}
    assert summary.support_suggestion.settings == summary.suggestion.settings == both
    assert (summary.support_suggestion.held_out.precision, summary.support_suggestion.held_out.recall) == (1, 1)


def test_the_scores_match_scikit_learn(tmp_path):
    generator = random.Random(0)
    labels, verdicts = generator.choices(VERDICTS, k=80), generator.choices(VERDICTS, k=80)
    cases = [({"label": label}, {"verdict": verdict}) for label, verdict in zip(labels, verdicts, strict=True)]
    summary = audit(tmp_path, cases)
    assert list(summary.by_verdict) == ["refuted", "supported", "no_evidence"]
    for name, reference in (("precision", precision_score), ("recall", recall_score)):
        expected = reference(labels, verdicts, labels=VERDICTS, average=None)
        assert [getattr(own, name) for own in summary.by_verdict.values()] == pytest.approx(expected)
    assert summary.confusion["refuted"]["supported"] == cases.count(({"label": "refuted"}, {"verdict": "supported"}))


def test_no_evidence_is_put_down_to_the_search_the_judge_or_the_source(tmp_path):
    searched = [Search(query="q", retriever="index", results=["file:///docs/Tarn%20S2.pdf#page=2"])]
    read = {"verdict": "no_evidence", "reason": "source_silent", "searches": searched}
    cases = [
        ({"label": "supported"}, read | {"reason": "nothing_found"}),
        ({"label": "refuted"}, read | {"reason": "unknown_subject"}),
        ({"label": "supported", "found_in": "manual.pdf"}, read),
        ({"label": "supported", "found_in": "docs\\tarn s2.pdf"}, read),
        ({"label": "refuted"}, read),
        ({"label": "No evidence"}, read | {"reason": "nothing_found"}),
        ({"label": "supported"}, {"verdict": "supported"}),
    ]
    causes = audit(tmp_path, cases).no_evidence
    assert (causes.counts, causes.search) == ({"search": 3, "judge": 2, "silent": 1}, 0.5)


def test_confident_false_refutations_are_the_worst_mistakes(tmp_path):
    cases = [
        ({"label": "supported"}, {"verdict": "no_evidence"}),
        ({"label": "refuted"}, {"verdict": "supported", "support": 1}),
        ({"label": "supported"}, {"verdict": "refuted", "contradiction": 0.6}),
        ({"label": "supported"}, {"verdict": "refuted", "contradiction": 0.9, "queries": ["gate colour"]}),
    ]
    worst = audit(tmp_path, cases, mistakes=3).worst_mistakes
    assert [mistake.place for mistake in worst] == ["Row 4", "Row 3", "Row 2"]
    assert worst[0].claim.queries == ["gate colour"]


def test_errors_are_not_scored_and_a_perfect_precision_comes_with_its_bound():
    failing = LABELS[0] | {"claim": "The garden gate is painted pink."}
    summary = evaluate_verifier([*LABELS[4:8], failing], checker=doubter())
    assert (summary.claims, summary.errors, summary.accuracy) == (4, 1, 1)
    assert "as low as 47%" in summary.notes[0]
    assert evaluate_verifier([failing], checker=doubter()).accuracy is None


def test_the_plot_has_a_point_for_each_figure(tmp_path):
    summary = evaluate_verifier(LABELS, checker=doubter(), plot=tmp_path / "plot.svg")
    plot = ElementTree.parse(tmp_path / "plot.svg").getroot()
    figures = [value for point in summary.trade_off for value in (point.precision, point.recall) if value is not None]
    assert len(plot.findall("{*}circle")) == len(figures)
    assert {"suggested 0.75", "precision 100.0% at 0.75"} <= set(plot.itertext())


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        (LABELS[0] | {"label": "NS"}, {}, "Row 1: the label 'NS' does not say whether.*refuted.*no_evidence"),
        (LABELS[0] | {"label": 0}, {}, "does not say whether"),
        (LABELS[0] | {"label": "meh"}, {}, "Row 1: the label 'meh' is not known"),
        (LABELS[0] | {"label": ""}, {}, "no row has a label"),
        ({"claim": "A.", "verdict": "refuted"}, {}, "Row 1 has no column 'label'"),
        ({"claim": "A.", "label": "S"}, {}, "Give the --run"),
        (LABELS[0], {"precision": 95}, "such as 0.95"),
        (LABELS[0], {"plot": "plot.png"}, "End its name in .svg"),
    ],
)
def test_bad_input(row, options, message):
    with pytest.raises(InputError, match=message):
        evaluate_verifier([row], **options)
