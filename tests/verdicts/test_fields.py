"""Answers as an LLM writes them, about pumps, medicines, contracts and more, with an index and with context."""

import pytest

from tests.verdicts.library import ANSWERS, DOCUMENTS
from tests.verdicts.marked import against, check, each, verify_all

INDEXED = [case for answers in ANSWERS.values() for case in against(None, *answers)]
GIVEN = [
    case
    for name, answers in ANSWERS.items()
    if name.endswith((".md", ".txt"))
    for case in against(DOCUMENTS[name], *answers)
]
KNOWN_MISSES = [
    ("glass", ""),
    ("automatic", "None"),
    ("100 mg", ""),
    ("below 30 °C", ""),
    ("blue", ""),
    ("€600 million", ""),
]


@pytest.fixture(scope="module")
def indexed_reports(verifier_over):
    return verify_all(verifier_over(DOCUMENTS), INDEXED)


@pytest.fixture(scope="module")
def reports(verifier, indexed_reports):
    return indexed_reports | verify_all(verifier, GIVEN)


@each(INDEXED, known_misses=KNOWN_MISSES)
def test_against_an_index_of_all_the_documents(case, indexed_reports):
    check(case, indexed_reports)


@each(GIVEN, known_misses=KNOWN_MISSES)
def test_against_the_document_as_context(case, reports):
    check(case, reports)


def test_claims_come_in_order_and_inside_the_answer(reports):
    for report in reports.values():
        spans = [claim.span for claim in report.claims]
        assert all(0 <= start < end <= len(report.answer) for start, end in spans), report.answer
        assert spans == sorted(spans), report.answer


def test_support_is_above_a_half_exactly_when_supported(reports):
    for claim in (claim for report in reports.values() for claim in report.claims):
        assert 0 <= claim.support <= 1 and 0 <= claim.contradiction <= 1, claim.text
        assert (claim.support > 0.5) == (claim.verdict == "supported"), claim.text


def test_a_decided_claim_starts_with_a_verbatim_quote_of_that_stance(reports):
    for (context, _), report in reports.items():
        for claim in report.supported + report.refuted:
            first = claim.evidence[0]
            document = context or DOCUMENTS[first.source.rpartition("/")[2]]
            assert " ".join(first.quote.split()) in " ".join(document.split()), claim.text
            assert first.stance == {"supported": "supports", "refuted": "refutes"}[claim.verdict], claim.text
            assert claim.decided_by and claim.explanation, claim.text
            assert context or first.url.startswith("file:"), claim.text


def test_no_evidence_always_has_a_reason(reports):
    reasons = {claim.reason for report in reports.values() for claim in report.no_evidence}
    assert reasons and reasons <= {
        "unknown_subject",
        "nothing_found",
        "source_silent",
        "sources_conflict",
        "subjective",
    }
