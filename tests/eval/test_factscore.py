import math

import pytest

from claimsift import load_reports
from claimsift.errors import InputError
from claimsift.eval import evaluate_factscore
from claimsift.indexing.index import Index
from claimsift.settings import load_settings
from tests.eval.parts import BROKEN, EXAMPLES, YES, ByWord, save

KNOWLEDGE = EXAMPLES / "knowledge.jsonl"
HALF_RIGHT = {"topic": "Skerry Light", "output": "Skerry Light is a lighthouse. Skerry Light is a prison."}
RIGHT = {"topic": "Varde Bridge", "output": "Varde Bridge carries a railway."}
UNKNOWN = {"topic": "Orrin Mill", "output": "Orrin Mill is a windmill."}


def score(rows, **options):
    options = {"knowledge": KNOWLEDGE, "checker": ByWord(lighthouse=YES, railway=YES, museum=BROKEN)} | options
    return evaluate_factscore(rows, **options)


def labelled(row, *facts):
    found = [{"text": text, "label": label} for text, label in facts]
    return row | {"annotations": [{"human-atomic-facts": None}, {"human-atomic-facts": found}]}


def test_a_worked_case_with_the_penalty_and_abstentions():
    refusal = "I'm sorry, but I have no information on it. Varde Bridge may be a private structure."
    summary = score([HALF_RIGHT, RIGHT, RIGHT | {"output": refusal}, RIGHT | {"output": ""}], gamma=2)
    assert summary.init_score == 0.75
    assert summary.score == pytest.approx((0.5 + 1 / math.e) / 2)
    assert (summary.respond_ratio, summary.num_facts_per_response) == (0.5, 1.5)
    assert (summary.responses, summary.scored, summary.abstained, summary.human) == (4, 2, 2, None)
    assert summary.intervals["init_score"] == (0.5, 1)
    assert score([HALF_RIGHT, RIGHT], gamma=0).score == 0.75


def test_a_run_of_refusals_has_no_score():
    summary = score([RIGHT | {"output": "I don't have information about that."}])
    assert (summary.score, summary.init_score, summary.respond_ratio) == (None, None, 0)


def test_errors_are_counted_apart():
    failing = "Skerry Light is a lighthouse. Skerry Light is a museum."
    summary = score([HALF_RIGHT | {"output": failing}, HALF_RIGHT | {"output": "Skerry Light is a museum."}])
    assert (summary.init_score, summary.scored, summary.errors, summary.respond_ratio) == (1, 1, 2, 1)
    assert summary.problems[0] == "Row 1: The judge is down."


def test_an_index_and_a_knowledge_file_agree_and_both_report_an_unknown_topic(tmp_path):
    rows = [{"topic": "Varde Bridge", "output": "Varde Bridge opened in 1931. It has a toll booth."}, UNKNOWN]
    with Index(tmp_path / "index", settings=load_settings()) as index:
        index.add(KNOWLEDGE)
        from_index = evaluate_factscore(rows, index=index, no_cache=True)
    for summary in (from_index, evaluate_factscore(rows, knowledge=KNOWLEDGE, no_cache=True)):
        assert (summary.init_score, summary.unknown_topics, summary.respond_ratio) == (0.5, ["Orrin Mill"], 1)


def test_human_labels_give_agreement_and_the_error_of_the_estimate(tmp_path):
    facts = [("It is a lighthouse.", "s"), ("It is a prison.", True), ("It is haunted.", "NS"), ("Ships sink.", "IR")]
    rows = [labelled(HALF_RIGHT, *facts), labelled(RIGHT, ("It carries a railway.", "S"), ("It is old.", 0))]
    human = score([*rows, RIGHT | {"annotations": None}], trail=tmp_path / "trail.jsonl").human
    assert (human.responses, human.facts, human.agreement) == (2, 5, 0.8)
    assert (human.human_score, human.estimate, human.error) == (0.5, 0.75, 0.25)
    assert [report.metadata.get("labels") for report in load_reports(tmp_path / "trail.jsonl")][2:] == [
        None,
        ["S", "S", "NS", "IR"],
        ["S", "NS"],
    ]
    given = score([*rows, RIGHT | {"annotations": None}], use_atomic_facts=True)
    assert (given.init_score, given.num_facts_per_response, given.abstained) == (0.375, 3, 1)


def test_the_models_own_facts_can_be_scored_as_factscore_does():
    row = labelled(RIGHT, ("It carries a railway.", "S"))
    facts = [{"text": "It carries a railway."}, {"text": "It is haunted."}]
    row["annotations"] = [sentence | {"model-atomic-facts": facts} for sentence in row["annotations"]]
    summary = score([row, RIGHT | {"annotations": None}], use_model_facts=True)
    assert (summary.init_score, summary.num_facts_per_response, summary.abstained) == (0.5, 4, 1)
    assert (summary.human.human_score, summary.human.error) == (1, -0.5)


def test_models_come_from_files_or_a_column(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
    files = [save(tmp_path / "a" / "out.jsonl", [RIGHT, HALF_RIGHT]), save(tmp_path / "b" / "out.jsonl", [HALF_RIGHT])]
    assert [own.init_score for own in score(files, limit=1).by_model.values()] == [1, 0.5]
    by_model = score([RIGHT | {"Model": "x"}, HALF_RIGHT | {"Model": "y"}]).by_model
    assert {name: own.init_score for name, own in by_model.items()} == {"x": 1, "y": 0.5}


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([RIGHT, {"topic": "A", "blurb": "B"}], {}, "Row 2 has no column 'output'.*output, answer, response"),
        ([RIGHT | {"topic": " "}], {}, "Row 1: the topic is empty"),
        ([labelled(RIGHT, ("A.", "maybe"))], {}, "Row 1, fact 1: the label 'maybe' is not known.*NS.*IR"),
        ([RIGHT | {"annotations": ["S"]}], {}, "Row 1: its annotations cannot be read"),
        ([RIGHT], {"use_atomic_facts": True}, "No row has annotations"),
        ([RIGHT], {"use_model_facts": True}, "No row has annotations with model-atomic-facts"),
        ([RIGHT], {"use_model_facts": True, "use_atomic_facts": True}, "Give one of them"),
        ([RIGHT], {"knowledge": None}, "Give --knowledge, --index or --docs"),
        ([RIGHT], {"gamma": -1}, "gamma is -1"),
        ([], {}, "no rows"),
    ],
)
def test_bad_input(rows, options, message):
    with pytest.raises(InputError, match=message):
        score(rows, **options)
