"""Which decision holds for a claim, and what it does to the report."""

import pytest

from claimsift.decisions.ledger import Ledger, unreviewed
from claimsift.decisions.lessons import Decision
from claimsift.records import Claim, Detail
from tests.report import samples

SENTENCE = "It has 8 GB of memory and 8 GB of storage."


def refuted(sentence=SENTENCE, start=7, subject="Aurora X2", location="page 2 > Memory", quote="6 GB", **fields):
    fields = {"verdict": "refuted", "reason": "value_differs", "decided_by": "values", "correction": quote} | fields
    fields.setdefault("evidence", [samples.quote(quote, location, "refutes")])
    return Claim(text=sentence, subject=subject, detail=Detail(words="8 GB", sentence=sentence, start=start), **fields)


def ruling(claim, verdict, at="2026-03-02T09:00:00Z"):
    signature = {"verdict": verdict, "by": "Ana", "at": at, "why": "The page is out of date."}
    return Decision.model_validate(Decision.accepting(claim).model_dump() | signature)


def reviewed(claim, *decisions):
    report = samples.finish(answer=claim.text, claims=[claim], suggestion="It has 6 GB.")
    Ledger(decisions).apply(report)
    return report


def test_an_overruled_claim_names_its_reviewer_and_keeps_the_models_verdict():
    report = reviewed(refuted(), ruling(refuted(), "supported"))
    (claim,) = report.claims
    assert (claim.verdict, claim.decided_by, claim.support, claim.correction) == ("supported", "reviewer", 1, None)
    assert (claim.review.by, claim.review.at[:10], claim.model_finding.verdict) == ("Ana", "2026-03-02", "refuted")
    assert (report.factual_precision, report.suggestion) == (1, None)
    assert unreviewed(claim) == refuted()


def test_an_accepted_claim_keeps_its_correction():
    report = reviewed(refuted(), ruling(refuted(), "refuted"))
    assert (report.refuted[0].decided_by, report.refuted[0].correction) == ("reviewer", "6 GB") and report.suggestion


@pytest.mark.parametrize(
    ("again", "outcome"),
    [
        (refuted(subject="aurora x2", location="page 3 > Memory"), "holds"),
        (refuted(verdict="no_evidence", reason="source_silent"), "holds"),
        (refuted("Now with 8 GB of memory!", 9), "holds"),
        (refuted(quote="4 GB"), "lapsed"),
        (refuted(location="page 2 > Storage"), "lapsed"),
        (refuted(evidence=[]), "lapsed"),
        (refuted(subject="Aurora X2 Pro"), None),
        (refuted(start=26), None),
        (refuted("It has 8 GB of storage.", location="page 2 > Storage"), None),
        (refuted("It lacks 8 GB of memory.", 9, verdict="supported"), None),
        (refuted(verdict=None, error="The search timed out."), None),
    ],
)
def test_a_decision_holds_for_its_detail_until_the_evidence_changes(again, outcome):
    (claim,) = reviewed(again, ruling(refuted(), "supported")).claims
    assert (claim.review is not None, claim.lapsed_review is not None) == (outcome == "holds", outcome == "lapsed")
    assert claim.verdict == ("supported" if outcome == "holds" else again.verdict)
    assert any("Ana" in note and "“6 GB”" in note for note in claim.notes) == (outcome == "lapsed")


def test_without_evidence_only_the_same_sentence_counts():
    silent = {"verdict": "no_evidence", "reason": "nothing_found", "evidence": []}
    decision = ruling(refuted(**silent), "refuted")
    assert reviewed(refuted(**silent), decision).refuted
    assert not reviewed(refuted("Add 8 GB by card.", 4, **silent), decision).refuted


def test_the_later_of_two_merged_decisions_holds():
    later, earlier = ruling(refuted(), "no_evidence", "2026-03-02T09:00:00-05:00"), ruling(refuted(), "supported")
    assert reviewed(refuted(), later, earlier).no_evidence and reviewed(refuted(), earlier, later).no_evidence
