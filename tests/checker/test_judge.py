"""The one decision: who gets a say, and what the trail keeps of it."""

import pytest

import claimsift
from claimsift import Claim, Decomposition, Score
from claimsift.agent.pairs import check_pairs
from claimsift.models.span_model import SpanModel
from claimsift.settings import Settings

PROSE = "The Orla T2 failed the IP68 test. Its lid is made of glass. It was launched in 2019."
CLAIMS = ["The Orla T2 is rated IP68.", "Its lid is glass.", "It came out in 2021.", "It has a timer."]


class Scripted:
    def __init__(self, support, contradiction):
        self.score, self.claims = Score(support=support, contradiction=contradiction), []

    def check(self, pairs):
        self.claims += [claim for _, claim in pairs]
        return [self.score] * len(pairs)


def verify(answer, context=PROSE, **options):
    return claimsift.verify(answer, context=[context], no_cache=True, **options)


@pytest.mark.parametrize(
    ("support", "contradiction", "verdict"),
    [(0.9, 0.05, "supported"), (0.02, 0.95, "refuted"), (0.1, 0.1, "no_evidence")],
)
def test_a_chosen_checker_prevails_on_prose(support, contradiction, verdict):
    claims = verify(" ".join(CLAIMS), checker=Scripted(support, contradiction)).claims
    assert [(c.verdict, c.support, c.contradiction) for c in claims] == [(verdict, support, contradiction)] * 4
    assert {(step.by, step.support) for claim in claims for step in claim.scores} == {("Scripted", support)}


def test_only_a_certain_row_is_decided_without_the_chosen_checker():
    checker = Scripted(0.9, 0.0)
    report = verify("The Orla T2 weighs 5 kg. Its lid weighs 1 kg.", "Orla T2\nWeight: 3 kg", checker=checker)
    assert [(claim.verdict, claim.decided_by) for claim in report.claims] == [
        ("refuted", "values"),
        ("supported", "model"),
    ]
    assert len(checker.claims) == 1


def test_a_decomposers_claims_reach_the_checker_unchanged():
    text = "Launched in 2019, it has a glass lid and no timer"

    class Whole:
        def decompose(self, rows):
            return [Decomposition(claims=[Claim(text=row.answer)]) for row in rows]

    checker = Scripted(0.9, 0.0)
    assert (
        [claim.text for claim in verify(text, checker=checker, decomposer=Whole()).claims] == checker.claims == [text]
    )


def test_check_and_verify_agree():
    checked = list(check_pairs([(PROSE, claim) for claim in CLAIMS], Settings()))
    verified = [verify("", claims=[claim]).claims[0] for claim in CLAIMS]
    assert [(c.verdict, c.support, c.contradiction) for c in checked] == [
        (claim.verdict, claim.support, claim.contradiction) for claim in verified
    ]
    assert [claim.verdict for claim in verified] == ["refuted", "supported", "refuted", "no_evidence"]


def test_a_refutation_is_read_twice_and_the_trail_keeps_both_scores():
    [claim] = verify("The Orla T2 came out in 2021.").claims
    assert (claim.verdict, claim.correction, claim.evidence[0].quote) == ("refuted", "2019", "It was launched in 2019.")
    assert [step.by for step in claim.scores] == ["first", "second"]


def test_the_second_model_is_loaded_only_when_needed(monkeypatch):
    loaded, load = set(), SpanModel.load
    monkeypatch.setattr(SpanModel, "load", lambda model: loaded.add(model.head) or load(model))
    assert verify("The Orla T2 came out in 2021.", effort="fast").refuted
    assert verify("The Orla T2 weighs 3 kg.", "Orla T2\nWeight: 3 kg").supported
    assert loaded == {"tagger", "first"}


@pytest.mark.parametrize(
    ("answer", "context"),
    [
        ("Der Deckel ist aus Stahl und wiegt 2 kg.", PROSE),
        ("The lid is made of steel.", "Le couvercle est en verre et il pèse deux kilos."),
    ],
)
def test_text_that_is_not_english_is_an_error_and_never_refuted(answer, context):
    claims = verify(answer, context).claims
    assert claims and all(claim.verdict is None and "not in English" in claim.error for claim in claims)


def test_pytorch_gives_the_verdicts_of_onnx_runtime():
    converted, original = (verify(" ".join(CLAIMS), device=device, effort="fast").claims for device in ("cpu", "cpu:0"))
    assert [(claim.span, claim.verdict) for claim in original] == [(claim.span, claim.verdict) for claim in converted]
    assert [claim.support for claim in original] == pytest.approx([claim.support for claim in converted], abs=0.1)
