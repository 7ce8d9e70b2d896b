"""A user's own checker: what it may return, and what is read from it."""

import math

import pytest

from claimsift import Score, Verifier
from claimsift.agent.pairs import check_pairs
from claimsift.checker.prose import ProseJudge, passages_of
from claimsift.settings import load_settings

DOCUMENT, CLAIM = "Refunds are paid to the original card.", "Refunds go back to the card."
SHEET, ON_A_ROW = "Aurora X2\nFrame: aluminium\nWeight: 187 g", "The Aurora X2 has a metal frame."


class Always:
    def __init__(self, **score):
        self.score, self.passages = Score(**score), []

    def check(self, pairs):
        self.passages += [passage for passage, _ in pairs]
        return [self.score] * len(pairs)


def findings_by_every_way(checker):
    settings = load_settings()
    yield from Verifier(checker=checker).verify("", claims=[CLAIM], context=[DOCUMENT]).claims
    yield from Verifier(checker=checker).verify("", claims=[ON_A_ROW], context=[SHEET]).claims
    yield from check_pairs([(DOCUMENT, CLAIM)], settings, checker)
    yield from ProseJudge(checker, settings).judge([(CLAIM, passages_of(DOCUMENT))])


@pytest.mark.parametrize(
    "score",
    [
        {"support": 7},
        {"support": 7, "contradiction": 0},
        {"support": -0.1, "contradiction": 0},
        {"support": math.nan, "contradiction": 0},
        {"support": 0, "contradiction": 7},
        {"support": 0, "contradiction": math.nan},
    ],
    ids=str,
)
def test_a_score_outside_0_to_1_is_an_error_and_no_verdict(score):
    outcomes = [(found.verdict, found.support, found.error) for found in findings_by_every_way(Always(**score))]
    assert outcomes == [(None, None, "The checker gave a score that is not between 0 and 1.")] * 4


def test_a_score_in_range_stands_as_it_came():
    outcomes = [(found.verdict, found.support) for found in findings_by_every_way(Always(support=0.7))]
    assert outcomes == [("supported", 0.7)] * 4


def test_a_checker_may_give_its_name_and_ask_for_more_to_read():
    plain, wide = Always(support=1), Always(support=1)
    wide.name, wide.reads_words = "wide reader", 2000
    context = [" ".join([DOCUMENT, *(f"Shop {number} opens at dawn." for number in range(30))])]
    reports = [Verifier(checker=checker).verify("", claims=[CLAIM], context=context) for checker in (plain, wide)]
    assert [report.run.models["checker"] for report in reports] == ["Always", "wide reader"]
    assert plain.passages[0].count("dawn") < wide.passages[0].count("dawn") == 30
