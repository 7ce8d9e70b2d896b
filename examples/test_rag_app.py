"""A pytest check of a RAG application: its answers must agree with the passages that it retrieved."""

import pytest

import claimsift


def ask(question):
    """A stand-in. Call your application here, and return its answer and its passages."""
    passages = ["The Brewell K17 holds 1.7 L of water.", "The Brewell K17 is covered by a 24-month warranty."]
    if "warranty" in question:
        return "The Brewell K17 has a two-year warranty.", passages
    return "It holds 1.7 litres.", passages


@pytest.fixture(scope="session")
def verifier():
    return claimsift.Verifier()


@pytest.mark.parametrize(
    "question", ["How much does the Brewell K17 hold?", "What warranty does the Brewell K17 have?"]
)
def test_the_answer_is_grounded(verifier, question):
    answer, passages = ask(question)
    report = verifier.verify(answer, question, context=passages)
    claimsift.assert_verified(report, fail_on=["ungrounded", "bad_citation"])
