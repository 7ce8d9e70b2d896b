import json

import pytest

from claimsift.checker.nli import NliChecker
from claimsift.checker.prose import ProseJudge, passages_of
from claimsift.documents import Passage
from claimsift.errors import ModelError
from claimsift.protocols import Score
from claimsift.settings import Settings

BORN, PRIZE = "She was born in Conwy in 1931.", "In 1988 she won the Harlech Prize for her last novel."
FILLER = " ".join(f"Ferry number {n} crosses the strait at dawn." for n in range(200))
LIFE = passages_of(f"Mara Quill\n{BORN} {FILLER} {PRIZE} {FILLER}")


class Scripted:
    """Gives one score to every pair, and fails on any claim that says "poison"."""

    def __init__(self, **score):
        self.score, self.calls = Score(**score), []

    def check(self, pairs):
        self.calls.append(pairs)
        if any("poison" in claim for _, claim in pairs):
            raise ModelError("It broke.")
        return [self.score for _ in pairs]


def judge(claims, given=LIFE, checker=None, **settings):
    return ProseJudge(checker or NliChecker(), Settings(**settings)).judge([(claim, given) for claim in claims])


def test_three_verdicts_from_a_long_document():
    claims = ["Mara Quill won the Harlech Prize.", "Mara Quill was born in 1950.", "Mara Quill kept bees."]
    supported, refuted, silent = findings = judge(claims)
    assert [(f.verdict, f.reason, f.support > 0.5) for f in findings] == [
        ("supported", "entailed", True),
        ("refuted", "contradicted", False),
        ("no_evidence", "source_silent", False),
    ]
    assert (supported.evidence[0].quote, supported.evidence[0].stance) == (PRIZE, "supports")
    assert (refuted.evidence[0].quote, refuted.evidence[0].stance) == (BORN, "refutes")
    assert {evidence.stance for evidence in silent.evidence} <= {"neutral"}
    assert all(0 < finding.usage["model_tokens"] < 400 for finding in findings)


def test_evidence_far_apart_is_joined_and_every_part_must_hold():
    true, false = judge([f"Mara Quill was born in Conwy and won the Harlech Prize in {year}." for year in (1988, 1975)])
    assert true.verdict == "supported" and [evidence.quote for evidence in true.evidence[:2]] == [BORN, PRIZE]
    assert false.verdict == "refuted" and false.evidence[0].quote == PRIZE


def test_a_no_refutes_and_a_null_does_not():
    hostel = passages_of(json.dumps({"name": "Mere Hostel", "sauna": False, "library": True, "garden": None}))
    findings = judge([f"Mere Hostel has a {thing}." for thing in ("sauna", "library", "garden")], hostel)
    assert [finding.verdict for finding in findings] == ["refuted", "supported", "no_evidence"]
    assert (findings[0].evidence[0].location, findings[0].evidence[0].quote) == ("sauna", "false")


def test_a_retrieved_chunk_is_quoted_by_the_sentence_with_its_own_link():
    found = [
        Passage(text="The strait is two miles wide.", source="strait.md", title="The strait"),
        Passage(text=f"{FILLER} {PRIZE}", source="quill.md", subject="Mara Quill", url="https://quill.example/"),
    ]
    [finding] = judge(["Mara Quill won the Harlech Prize."], found)
    assert finding.verdict == "supported"
    assert (finding.evidence[0].quote, finding.evidence[0].url) == (PRIZE, "https://quill.example/")


@pytest.mark.parametrize(
    ("score", "settings", "verdict"),
    [
        ({"support": 0.6}, {}, "supported"),
        ({"support": 0.6}, {"support_threshold": 0.6}, "no_evidence"),
        ({"support": 0.0}, {"refute_threshold": 0}, "no_evidence"),
        ({"contradiction": 0.7}, {}, "refuted"),
        ({"contradiction": 0.7}, {"refute_threshold": 0.7}, "no_evidence"),
    ],
)
def test_another_checker_is_used_raw(score, settings, verdict):
    checker = Scripted(**score, note="Noted.", usage={"requests": 1})
    [finding] = judge(["She won a prize. She kept bees."], checker=checker, **settings)
    assert (finding.verdict, finding.usage, finding.notes) == (verdict, {"requests": 2}, ["Noted."])
    assert (finding.support, finding.contradiction) == (checker.score.support, checker.score.contradiction)


def test_fewer_passages_mean_less_reading():
    checker = Scripted(support=1)
    for passages in (1, 5):
        [finding] = judge(["She was born in Conwy and won a prize."], checker=checker, passages=passages)
        assert 1 <= len(finding.evidence) <= passages
    few, more = (len(pairs[0][0].split()) for pairs in checker.calls)
    assert few < 35 < more < 170


def test_a_large_reader_gets_one_text_for_all_claims_in_one_call():
    checker = Scripted(support=1)
    checker.reads_words = 10_000
    findings = judge(["She won a prize.", "She was born."], checker=checker)
    [[(first, _), (second, _)]] = checker.calls
    assert first == second and BORN in first and PRIZE in first
    assert [finding.evidence[0].quote for finding in findings] == [PRIZE, BORN]


def test_a_failure_stays_with_its_claim():
    claims = [f"Claim {n} is {'poison' if n in (0, 1, 9) else 'fine'}." for n in range(16)]
    findings = judge(claims, LIFE[:3], Scripted(support=1))
    assert [(f.verdict, f.error) for f in findings] == [
        (None, "It broke.") if "poison" in claim else ("supported", None) for claim in claims
    ]


def test_an_outage_is_not_retried_for_every_claim():
    checker = Scripted()
    assert {(f.verdict, f.error) for f in judge(["poison"] * 200, LIFE[:3], checker)} == {(None, "It broke.")}
    assert len(checker.calls) < 20


@pytest.mark.parametrize("score", [{"error": "Too long."}, {"support": float("nan")}, {"contradiction": 7}])
def test_a_bad_score_is_no_verdict(score):
    [finding] = judge(["She won."], checker=Scripted(**score))
    assert finding.error and (finding.verdict, finding.support) == (None, None)


@pytest.mark.parametrize(("claim", "doc"), [("She won.", " \n"), (" ", "She won.")])
def test_nothing_to_read_asks_no_model(claim, doc):
    checker = Scripted(support=1)
    [finding] = judge([claim], passages_of(doc), checker)
    assert (finding.verdict, finding.support, finding.evidence, checker.calls) == ("no_evidence", 0, [], [])


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("The Mere Hostel has more than 80 beds.", "supported"),
        ("The Mere Hostel has more than 86 beds.", "refuted"),
        ("The Mere Hostel has won more than 90 awards for its cooking.", "no_evidence"),
    ],
)
def test_a_bound_is_checked_against_the_same_quantity(claim, verdict):
    [finding] = judge([claim], passages_of("The Mere Hostel has 84 beds."))
    assert finding.verdict == verdict
