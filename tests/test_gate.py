import re

import pytest

from claimsift.errors import InputError
from claimsift.gate import apply_gate, assert_verified, gate_is_set
from claimsift.records import Claim, Report, Summary
from claimsift.settings import Settings
from tests.report import samples


def gated(report, **gate):
    apply_gate(report, Settings(**gate))
    return report.passed, report.failures


def test_a_minimum_of_zero_is_still_a_gate():
    assert not gate_is_set(Settings())
    assert all(gate_is_set(Settings(**g)) for g in [{"fail_on": "refuted"}, {"min_precision": 0}, {"min_coverage": 0}])


@pytest.mark.parametrize(
    ("make", "gate", "failures"),
    [
        (samples.wrong, {}, []),
        (samples.wrong, {"fail_on": "refuted"}, ["1 claim refuted"]),
        (samples.wrong, {"fail_on": "unknown_subject"}, []),
        (samples.unknown, {"fail_on": "refuted"}, []),
        (samples.unknown, {"fail_on": "unknown_subject"}, ["no source for Borealis Z9"]),
        (samples.wrong, {"min_precision": 0.5}, []),
        (samples.wrong, {"min_precision": 0.9}, ["factual precision 0.5 is below the minimum of 0.9"]),
        (samples.wrong, {"min_coverage": 0.66}, []),
        (samples.wrong, {"min_coverage": 0.67}, ["coverage 0.666667 is below the minimum of 0.67"]),
        (samples.right, {"fail_on": "refuted,unknown_subject", "min_precision": 1, "min_coverage": 1}, []),
        (samples.broken, {}, ["1 claim could not be checked"]),
        (samples.unreadable, {}, ["could not be verified: Line 7 has no answer."]),
    ],
)
def test_a_report_says_why_it_did_not_pass(make, gate, failures):
    assert gated(make(), **gate) == (not failures, failures)


@pytest.mark.parametrize("minimum", ["min_precision", "min_coverage"])
def test_a_null_score_meets_no_minimum(minimum):
    passed, failures = gated(Report(answer=""), **{minimum: 0})
    assert passed is False
    assert "no claim was decided" in failures[0]


def test_a_row_left_out_by_sampling_neither_passes_nor_fails():
    assert gated(samples.left_out(), min_precision=0.9) == (None, [])


def test_claims_left_out_on_request_do_not_fail_a_row():
    report = samples.right()
    report.claims.append(Claim(text="It is blue.", reason="unchecked"))
    assert gated(report, min_coverage=1) == (True, [])


def test_the_assertion_shows_the_claim_and_its_evidence():
    report = samples.wrong(gate=())
    with pytest.raises(AssertionError) as failure:
        assert_verified(report)
    for part in ["00123", "refuted: The Aurora X2 is rated IP68.", '"IP54"', "Water resistance", samples.LINK]:
        assert part in str(failure.value)
    assert report.passed is True


def test_the_assertion_takes_its_gate_from_its_arguments_alone(monkeypatch):
    monkeypatch.setenv("CLAIMSIFT_MIN_COVERAGE", "1")
    assert_verified(samples.unknown())
    assert_verified(samples.wrong(), fail_on=())
    with pytest.raises(AssertionError, match="no source for Borealis Z9"):
        assert_verified(samples.unknown(), fail_on="unknown_subject")


@pytest.mark.parametrize("make", [samples.broken, samples.unreadable, samples.left_out])
def test_the_assertion_fails_what_was_not_verified(make):
    with pytest.raises(AssertionError):
        assert_verified(make(), fail_on=())


@pytest.mark.parametrize("gate", [{"fail_on": ["refutd"]}, {"min_precision": 90}])
def test_a_mistyped_gate_does_not_pass_quietly(gate):
    with pytest.raises(InputError, match=next(iter(gate))):
        assert_verified(samples.right(), **gate)


def test_the_assertion_prints_no_control_codes():
    with pytest.raises(AssertionError) as failure:
        assert_verified(samples.hostile())
    assert str(failure.value).replace("\n", "").isprintable()


def test_an_ungrounded_answer_fails_with_its_worst_claim_first():
    passed, [failure] = gated(samples.invented(), fail_on="ungrounded")
    assert not passed
    assert re.fullmatch(r"not grounded \(0\.\d\d\): “We offer a money-back guarantee.”; “It may take a day.”", failure)
    assert gated(samples.invented(), fail_on="refuted") == (True, [])
    assert gated(samples.invented(), fail_on="ungrounded", grounded_threshold=0) == (True, [])


def test_an_answer_with_nothing_to_check_is_not_ungrounded():
    assert gated(Report(answer="I do not know.", abstained=True), fail_on="ungrounded") == (True, [])


def test_the_assertion_shows_groundedness_and_its_causes_in_order():
    with pytest.raises(AssertionError, match=r"(?s)Groundedness: 0\.\d\d, not grounded\n.*money-back.*take a day"):
        assert_verified(samples.invented(gate=()), fail_on="ungrounded")


def test_the_assertion_takes_a_threshold_and_rates_a_report_that_has_no_score():
    report = samples.invented()
    assert_verified(report, fail_on="ungrounded", grounded_threshold=0)
    assert report.summary.grounded is False
    report.summary = Summary.of(report.claims)
    with pytest.raises(AssertionError, match="not grounded"):
        assert_verified(report, fail_on="ungrounded")


def test_a_bad_citation_fails_and_the_supporting_passage_is_named():
    fault = "[1] does not support “Team has daily backups.” The support is in passage 2"
    assert gated(samples.miscited(), fail_on="bad_citation") == (False, [f"bad citation: {fault}"])
    assert gated(samples.miscited(), fail_on="ungrounded") == (True, [])
    with pytest.raises(
        AssertionError, match=rf"supported: Team has daily backups.\n.*\n +Bad citation: {re.escape(fault)}"
    ):
        assert_verified(samples.miscited(), fail_on="bad_citation")
