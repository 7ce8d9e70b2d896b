"""Claims in the author's words, with the real tagger."""

import re

import pytest

from claimsift import Row
from claimsift.claims.splitter import Splitter


def split(answer, **fields):
    [found] = Splitter().decompose([Row(answer=answer, **fields)])
    return found


@pytest.mark.parametrize(
    "answer",
    [
        "Sorry for the wait, the ferry takes 45 minutes.",
        "## A crossing of 45 minutes\nEnjoy the trip!",
        "Since the crossing takes 45 minutes, bring:\n- a coat",
        "Did you know that the ferry takes 45 minutes?",
        "See [the 45 minutes crossing](https://ferry.example/times).",
        "Take the ferry (it takes 45 minutes).",
        "THE FERRY TAKES 45 MINUTES.",
        "```text\nThe ferry takes 45 minutes.\n```",
        "I can't book it for you, but the ferry takes 45 minutes. Anything else?",
    ],
)
def test_a_fact_is_a_claim_wherever_it_stands(answer):
    assert any("45" in answer[slice(*claim.span)] for claim in split(answer).claims)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("Happy to help!", "pleasantry"),
        ("Would you like to hear more?", "question"),
        ("The documents don't say how long the crossing takes.", "refusal"),
    ],
)
def test_a_sentence_that_asserts_nothing_is_listed_as_skipped(answer, reason):
    found = split(answer)
    assert (found.claims, [(skipped.text, skipped.reason) for skipped in found.skipped]) == ([], [(answer, reason)])


def test_each_detail_gets_a_claim_without_the_others():
    found = split("The Orla T2 weighs 3 kg and costs $40. It has a 2 m cord.")
    assert [claim.text for claim in found.claims] == [
        "The Orla T2 weighs 3 kg.",
        "The Orla T2 costs $40.",
        "The Orla T2 has a 2 m cord.",
    ]


def test_an_item_is_worded_after_its_lead_in():
    found = split("You may not:\n- resell the fonts\n- embed them in apps")
    assert [claim.text for claim in found.claims] == [
        "You may not: resell the fonts",
        "You may not: embed them in apps",
    ]


@pytest.mark.parametrize(
    "answer",
    [
        "You get 25 days a year, which already counts bank holidays, and can carry five over.",
        "Built in 1931, the mill, now a museum, has two wheels and opens on Sundays.",
        "**Range:** up to 80 km in eco mode; about half that with a trailer.",
    ],
)
def test_a_claim_holds_only_the_authors_words_in_their_order(answer):
    claims = split(answer).claims
    assert len(claims) > 1
    for claim in claims:
        remaining = iter(re.findall(r"\w+", answer.lower()))
        assert all(word in remaining for word in re.findall(r"\w+", claim.text.lower())), claim.text
