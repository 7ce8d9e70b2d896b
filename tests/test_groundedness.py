"""Groundedness, citations and feedback: their rules on given scores, and then with the default judge."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimsift
from claimsift.decisions.ledger import Ledger
from claimsift.decisions.lessons import Decision
from claimsift.gate import apply_gate
from claimsift.records import Claim, Report, Summary
from claimsift.settings import Settings
from tests.cli.commands import cli, read, write
from tests.report import samples

REFUNDS = "Plans can be cancelled at any time. Refunds are issued at our sole discretion."
PLANS = "The Team plan costs $30 a month. It includes 10 seats."
HONEST = "You can cancel your plan at any time."
PROMISE = "We also offer a 30-day money-back guarantee."
SENTENCE = "Team has ten seats and daily backups."


def scored(support):
    return Claim(text=f"It has {support}.", verdict="supported" if support > 0.5 else "no_evidence", support=support)


def rated(*claims, **gate):
    report = Report(claims=list(claims), summary=Summary.of(claims))
    apply_gate(report, Settings(**gate))
    return report


def test_one_doubtful_aside_does_not_sink_a_long_faithful_answer_but_an_invention_does():
    faithful = [scored(0.97)] * 20
    assert rated(*faithful, scored(0.4)).summary.grounded
    summary = rated(*faithful, scored(0.4), scored(0.005)).summary
    assert (summary.grounded, summary.ungrounded_claims, summary.factual_precision) == (False, [21, 20], 1.0)


def test_one_refuted_claim_sinks_any_answer():
    refuted = Claim(text="It is red.", verdict="refuted", support=0.3)
    assert rated(*[scored(0.99)] * 50, refuted).ungrounded == [refuted]


def test_many_slight_doubts_are_no_invention_but_many_grave_ones_are():
    assert rated(*[scored(0.97)] * 100).summary.grounded
    assert rated(scored(0.99), scored(0.55), *[scored(0.6)] * 5).summary.ungrounded_claims == [1]


@pytest.mark.parametrize(
    "other",
    [
        Claim(text="It is lovely.", verdict="no_evidence", reason="subjective", support=0),
        Claim(text="It is red.", error="The judge is down."),
        Claim(text="It is red.", reason="unchecked"),
    ],
    ids=["opinion", "error", "unchecked"],
)
def test_what_was_not_judged_as_fact_does_not_count(other):
    assert rated(scored(0.9), other).summary.groundedness == rated(scored(0.9)).summary.groundedness
    assert (rated(other).summary.groundedness, rated(other).summary.grounded) == (None, None)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30), st.floats(0, 1))
def test_a_failure_always_names_a_cause_and_gives_feedback(supports, threshold):
    report = rated(*map(scored, supports), grounded_threshold=threshold)
    assert 0 <= report.summary.groundedness <= 1
    assert report.summary.grounded == (report.summary.groundedness >= threshold)
    assert bool(report.ungrounded) == bool(report.feedback) == (not report.summary.grounded)


def test_a_reviewers_word_is_final():
    report = samples.invented()
    Ledger(Decision.accepting(c).model_copy(update={"verdict": "supported"}) for c in report.ungrounded).apply(report)
    apply_gate(report, Settings(fail_on="ungrounded"))
    assert (report.passed, report.feedback) == (True, "")


def test_feedback_names_each_failing_claim_once_with_what_the_source_says():
    assert samples.wrong().feedback.splitlines()[1:] == [
        "- “The Aurora X2 is rated IP68.” is wrong. The source (Body > Water resistance) says: “IP54”",
        "- “The Aurora X2 has a periscope lens.” is not in the sources.",
    ]


def test_feedback_does_not_quote_a_source_against_a_reviewer_who_overruled_it():
    report = samples.right()
    ruling = {"verdict": "refuted", "why": "That page is out of date."}
    Ledger([Decision.accepting(report.claims[0]).model_copy(update=ruling)]).apply(report)
    assert report.feedback.endswith("A reviewer found that it is wrong. That page is out of date.")


def faults_of(*claims):
    return Report(claims=[samples.citing(SENTENCE, *own) for own in claims]).bad_citations


def test_two_passages_may_share_the_support_of_a_sentence():
    seats = ("ten seats", "a", ("[1]", "a", True), ("[2]", "b", False))
    assert faults_of(seats, ("daily backups", "b", ("[1]", "a", False), ("[2]", "b", True))) == []
    assert faults_of(seats) == [f"[2] does not support “{SENTENCE}” The support is in a."]


def test_a_wrong_citation_is_told_once_for_its_sentence():
    cited = ("[1]", "context[0]", False)
    faults = faults_of(("ten seats", "context[2]", cited), ("daily backups", "context[2]", cited))
    assert faults == [f"[1] does not support “{SENTENCE}” The support is in passage 3."]


def test_a_citation_that_was_not_checked_or_stands_by_an_opinion_is_no_fault():
    assert faults_of(("ten seats", None, ("[1]", "a", None))) == []
    opinion = samples.citing(SENTENCE, "ten seats", None, ("[1]", "a", False), reason="subjective")
    assert Report(claims=[opinion]).bad_citations == []


def test_the_gate_stops_inventions_and_contradictions_and_passes_the_rest(tmp_path):
    answers = {
        "faithful": f"Happy to help! {HONEST} I think that is a great deal.",
        "refusal": "I'm sorry, I could not find that in the documents.",
        "invented": f"{HONEST} {PROMISE}",
        "contradicted": "The Team plan costs $45 a month.",
    }
    write(tmp_path / "rows.jsonl", [{"answer": answer, "context": [REFUNDS, PLANS]} for answer in answers.values()])
    result = cli("verify", tmp_path / "rows.jsonl", "--fail-on", "ungrounded", "--out", tmp_path / "run.jsonl")
    reports = dict(zip(answers, read(tmp_path / "run.jsonl"), strict=True))
    assert (result.status, [report["passed"] for report in reports.values()]) == (1, [True, True, False, False])
    assert "money-back guarantee" in reports["invented"]["failures"][0]
    assert reports["invented"]["summary"]["factual_precision"] == 1


@pytest.mark.parametrize(
    ("mark", "source", "fault"),
    [
        ("[2]", "plans.md", None),
        ("[plans.md]", "plans.md", None),
        ("([Plans](https://help.example/plans))", "plans.md", None),
        ("[1]", "refunds.md", "does not support"),
        ("(refunds.md)", "refunds.md", "does not support"),
        ("[7]", None, "points to no passage"),
    ],
)
def test_a_citation_is_held_to_its_passage(mark, source, fault):
    context = [
        {"id": "refunds.md", "text": REFUNDS, "url": "https://help.example/refunds"},
        {"id": "plans.md", "text": PLANS, "url": "https://help.example/plans"},
    ]
    report = claimsift.verify(f"The Team plan costs $30 a month {mark}.", context=context, fail_on=["bad_citation"])
    [claim] = report.claims
    assert [(own.source, own.supports) for own in claim.citations] == [(source, not fault)]
    assert (claim.verdict, report.passed) == ("supported", not fault)
    for told in [*report.failures, report.feedback] if fault else []:
        assert fault in told and "The support is in plans.md" in told


def test_a_second_passage_that_says_the_same_may_be_cited():
    for mark in ("[1]", "[2]"):
        context = [PLANS, "Prices: the Team plan costs $30 a month."]
        [claim] = claimsift.verify(f"The Team plan costs $30 a month {mark}.", context=context).claims
        assert [citation.supports for citation in claim.citations] == [True]


def test_the_command_fails_a_bad_citation():
    arguments = ["--text", "The Team plan costs $30 a month [1].", "--context", REFUNDS, "--context", PLANS]
    result = cli("verify", *arguments, "--fail-on", "bad_citation")
    assert result.status == 1 and "The support is in passage 2." in " ".join(result.out.split())
