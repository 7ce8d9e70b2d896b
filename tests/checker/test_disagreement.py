import random

import pytest

from claimsift import Passage, Verifier
from claimsift.checker.disagreement import Vote, weigh_votes
from claimsift.documents import Standing
from claimsift.protocols import Retrieval
from claimsift.records import Evidence, Finding

CLAIM = "The Aurora X2 has a weight of 187 g."


def votes_of(pages):
    """Each page is (verdict, site, text). Pages with the same text are copies."""
    return [
        Vote(
            Finding(verdict=verdict, evidence=[Evidence(source=site, quote="1931")]),
            Standing(source=str(number), publisher=site, copies=[str(n) for n, p in enumerate(pages) if p[2] == text]),
        )
        for number, (verdict, site, text) in enumerate(pages)
    ]


def test_neither_the_order_of_sources_nor_another_copy_changes_the_verdict():
    chance, verdicts = random.Random(0), set()
    for _ in range(300):
        drawn = [
            (chance.choice(["supported", "refuted"]), chance.choice("abcde"), chance.randrange(5)) for _ in range(6)
        ]
        verdict, _, text = chance.choice(drawn)
        others = chance.sample([*drawn, (verdict, "mirror", text)], 7)
        first, second = (weigh_votes(votes_of(pages))[0] for pages in (drawn, others))
        assert first.verdict == second.verdict
        verdicts.add(first.verdict)
    assert verdicts == {"supported", "refuted", "no_evidence"}


def test_a_source_that_could_not_be_judged_leaves_no_verdict():
    failed = Vote(Finding(error="The model failed."), Standing(source="b"))
    finding, _ = weigh_votes([*votes_of([("supported", "a", 1)]), failed])
    assert (finding.verdict, finding.error) == (None, "The model failed.")


class Shops:
    """A user's retriever whose sources, one for each weight, are to be judged apart."""

    def __init__(self, *weights):
        self.passages = [
            Passage(text=weight, label="Weight", subject="Aurora X2", tabular=True, source=f"shop {number}")
            for number, weight in enumerate(weights)
        ]

    def retrieve(self, queries):
        standings = [Standing(source=passage.source, publisher=passage.source) for passage in self.passages]
        return [Retrieval(passages=self.passages, standings=standings) for _ in queries]


@pytest.mark.parametrize(
    ("weights", "reason"),
    [
        (["187 g", "250 g"], "sources_conflict"),
        (["187 g", "250 g", "187 g"], "value_matches"),
        (["187 g", "250 g", "250 g"], "value_differs"),
        (["187 g", "250 g", "300 g"], "sources_conflict"),
    ],
)
def test_the_rule_holds_for_any_retriever(weights, reason):
    [claim] = Verifier(retrievers=[Shops(*weights)]).verify("", claims=[CLAIM], subject="Aurora X2").claims
    assert claim.reason == reason
    assert {evidence.stance for evidence in claim.evidence} == {"supports", "refutes"}


@pytest.mark.parametrize("text", [CLAIM, "The Aurora X2 weighs 187 g."])
def test_two_of_the_users_own_documents_conflict_in_the_same_way(text):
    context = [f"Aurora X2\nWeight: {weight}" for weight in ("187 g", "250 g")]
    [claim] = Verifier().verify("", claims=[text], context=context).claims
    assert claim.reason == "sources_conflict"
    assert [(e.source, e.stance) for e in claim.evidence] == [("context[0]", "supports"), ("context[1]", "refutes")]
