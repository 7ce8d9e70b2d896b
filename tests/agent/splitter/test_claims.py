"""An answer becomes claims that stand alone, each with the narrow span of its own detail."""

import pytest

from claimsift import Row
from claimsift.agent.splitter import Splitter


def split(answer, **fields):
    (result,) = Splitter().decompose([Row(answer=answer, **fields)])
    assert result.error is None
    return result


def covering(answer, words, claims):
    """The claim with the narrowest span that holds these words."""
    holding = [claim for claim in claims if words in answer[slice(*claim.span)]]
    assert holding, f"no span holds {words!r}: {[(claim.text, answer[slice(*claim.span)]) for claim in claims]}"
    return min(holding, key=lambda claim: claim.span[1] - claim.span[0])


def test_a_sentence_of_several_details_is_several_claims():
    answer = "The K4 weighs 950 g, is rated IPX4 and looks lovely. It has no timer."
    claims = split(answer).claims
    assert [claim.text for claim in claims] == [
        "The K4 weighs 950 g.",
        "The K4 is rated IPX4.",
        "The K4 looks lovely.",
        "The K4 has no timer.",
    ]
    assert [claim.subjective for claim in claims] == [False, False, True, False]
    assert [answer[slice(*claim.span)] for claim in claims[:2]] == ["950 g", "IPX4"]


@pytest.mark.parametrize(
    ("answer", "details"),
    [
        ("The Brisa K4 has a timer, a child lock and a night mode.", ["timer", "child lock", "night mode"]),
        ("The Brisa K4 supports Wi-Fi 6, Bluetooth 5.3, and NFC.", ["Wi-Fi 6", "Bluetooth 5.3", "NFC"]),
        ("The Brisa K4 is a fan. It weighs 2 kg. Its cord is 3 m long.", ["2 kg", "3 m"]),
        ("Weighing 2 kg, the Brisa K4 draws 45 W; it costs $80.", ["2 kg", "45 W", "$80"]),
        ("The Brisa K4, which weighs 2 kg, comes with a 3 m cord.", ["2 kg", "3 m"]),
        ("The Brisa K4 offers 12 speeds \u2014 plus a 3 m cord \u2014 for $80.", ["12", "3 m", "$80"]),
        ("The Brisa K4 not only weighs 2 kg but also draws 45 W.", ["2 kg", "45 W"]),
        ("# Brisa K4\n\n- 45 W motor\n- 3 m cord\n* Child lock", ["45 W", "3 m", "Child lock"]),
        ("## Brisa K4\n\n### Key features\n\n1. **Weight:** 2 kg\n2. **Power**: 45 W", ["2 kg", "45 W"]),
        ("The Brisa K4 includes:\n\u2022 a 3 m cord\n\u2022 a wall mount", ["3 m", "wall mount"]),
        ("**Brisa K4**\n\n| Spec | Value |\n|---|---|\n| Weight | 2 kg |\n| Power | 45 W |", ["2 kg", "45 W"]),
        ("<h2>Brisa K4</h2><ul><li>Weighs <b>2 kg</b></li><li>45 W motor</li></ul>", ["2 kg", "45 W"]),
        (
            "<h1>Brisa K4</h1><table><tr><td>Weight</td><td>2 kg</td></tr><tr><td>Power</td><td>45 W</td></tr></table>",
            ["2 kg", "45 W"],
        ),
        ('<p class="a5">The Brisa K4 weighs 2&nbsp;kg.<br>It draws <em>45 W</em>.</p>', ["2&nbsp;kg", "45 W"]),
        ("\U0001f525 The **Brisa K4** weighs *2 kg* \u2705 and draws `45 W`! \u2728", ["2 kg", "45 W"]),
        ("The [Brisa K4](https://brisa.example/k9) weighs 2 kg [1] and draws 45 W.[2][3]", ["2 kg", "45 W"]),
    ],
)
def test_each_detail_has_its_own_clean_claim_that_names_the_subject(answer, details):
    claims = split(answer).claims
    for words in details:
        claim = covering(answer, words, claims)
        assert "Brisa K4" in claim.text
        assert not [other for other in details if other != words and other in answer[slice(*claim.span)]], claim.text
    for claim in claims:
        assert not set(claim.text) & set("*#|<>`[]&\u2022\u2705\u2728\U0001f525"), claim.text


@pytest.mark.parametrize(
    ("answer", "detail", "kept"),
    [
        ("The Brisa K4 runs for up to 9 hours and weighs 2 kg.", "9 hours", "up to 9 hours"),
        ("The Brisa K4 has a timer and an optional wall mount.", "wall mount", "optional"),
        ("The Brisa K4 weighs about 2 kg and costs less than $80.", "$80", "less than $80"),
        ("The Brisa K4 has a noise level of no more than 45 dB.", "45 dB", "no more than 45 dB"),
        ("The Brisa K4 does not have a timer or a remote.", "remote", "not"),
        ("The Brisa K4 has no timer, remote or light.", "light", "no"),
        ("The Brisa K4 lacks a timer and a remote.", "remote", "lacks"),
        ("The Brisa K4 comes without a remote.", "remote", "without"),
        ("The Brisa K4 runs for 9 hours in eco mode.", "9 hours", "eco mode"),
        ("The Brisa K4 charges in an hour and a half.", "hour", "an hour and a half"),
        ("The Brisa K4 works between 5 and 40 °C.", "40 °C", "between 5 and 40"),
        ("The Brisa K4 costs 120 Canadian dollars.", "120", "Canadian dollars"),
        ("The Brisa K4 is sold with a 2 m or 3 m cord.", "3 m", "3 m"),
        ("Halden Freight earned $31 million in 2023.", "$31 million", "2023"),
        ("In 2022, Halden Freight had 1,990 staff and 300 trucks.", "300", "2022"),
        ("Halden Freight earned $22 million in 2022 and $31 million in 2023.", "$31 million", "2023"),
        ("Children under 12 should take 5 mg twice a day.", "5 mg", "under 12"),
        ("If the tenant pays late, the landlord may charge $50.", "$50", "late"),
        ("Velotrin may cause drowsiness and nausea.", "nausea", "may"),
        ("Velotrin must never be taken with alcohol.", "alcohol", "never"),
        ("Notewell Team costs $20 per user per month.", "$20", "per month"),
    ],
)
def test_a_claim_keeps_its_qualifiers_and_negations(answer, detail, kept):
    assert kept in covering(answer, detail, split(answer).claims).text


@pytest.mark.parametrize(
    ("answer", "detail", "wrong"),
    [
        ("The Brisa K4 has no timer but has a remote.", "remote", " no "),
        ("The Brisa K4 does not fold, and it weighs 2 kg.", "2 kg", "not"),
        ("The Brisa K4 not only weighs 2 kg but also draws 45 W.", "2 kg", "not"),
        ("The Brisa K4 runs for up to 9 hours and weighs 2 kg.", "2 kg", "up to"),
        ("The Brisa K4 has an optional stand and a 3 m cord.", "3 m", "optional"),
        ("The Brisa K4 weighs 2 kg, while the Brisa K6 weighs 3 kg.", "3 kg", "K4"),
        ("Halden Freight earned $22 million in 2022 and $31 million in 2023.", "$31 million", "2022"),
    ],
)
def test_a_claim_takes_nothing_from_its_neighbours(answer, detail, wrong):
    assert wrong not in covering(answer, detail, split(answer).claims).text


@pytest.mark.parametrize(
    ("answer", "detail", "subject"),
    [
        ("Maren Voss is an architect. She was born in 1961.", "1961", "Maren Voss"),
        ("Maren Voss is an architect. Her first bridge opened in 1990.", "1990", "Maren Voss"),
        ("Maren Voss founded Halden Freight. She was born in 1961.", "1961", "Maren Voss"),
        ("The Sona Buds are earphones. They weigh 5 g.", "5 g", "Sona Buds"),
        ("The Brisa K4 is quiet. This fan weighs 2 kg.", "2 kg", "Brisa K4"),
        ("The Brisa K4 weighs 2 kg. The Brisa K6 is larger. It weighs 3 kg.", "3 kg", "Brisa K6"),
        ("| Model | Weight |\n|---|---|\n| Brisa K4 | 2 kg |\n| Brisa K6 | 3 kg |", "3 kg", "Brisa K6"),
        ("| | Brisa K4 | Brisa K6 |\n|---|---|---|\n| Weight | 2 kg | 3 kg |", "3 kg", "Brisa K6"),
        ("The Brisa K4 and the Brisa K6 weigh 2 kg and 3 kg respectively.", "3 kg", "Brisa K6"),
    ],
)
def test_a_claim_names_the_right_subject(answer, detail, subject):
    assert subject in covering(answer, detail, split(answer).claims).text


@pytest.mark.parametrize(
    ("question", "answer", "words"),
    [
        ("What is the pan's handle made of?", "Beech", ["handle", "made of", "beech"]),
        ("When did the tunnel open?", "In 1962.", ["tunnel", "open", "1962"]),
        ("Who founded Halden Freight?", "Ingrid Solheim", ["ingrid solheim", "founded", "halden freight"]),
        ("How many seats does the Marlo Terra have?", "Seven", ["marlo terra", "seven seats"]),
        ("Where is Halden Freight based?", "Bergen.", ["halden freight", "based in bergen"]),
        ("Does the Brisa K4 have a timer?", "No.", ["brisa k4", "timer", " no"]),
        ("How heavy is the Brisa K4?", "It weighs 2 kg.", ["brisa k4", "2 kg"]),
    ],
)
def test_a_short_answer_becomes_a_full_sentence(question, answer, words):
    (claim,) = split(answer, question=question).claims
    assert all(word in claim.text.lower() for word in words), claim.text
    assert "?" not in claim.text


@pytest.mark.parametrize(
    ("answer", "subjective"),
    [
        ("The Brisa K4 is perfect for bedrooms.", True),
        ("The Brisa K4 is a great choice.", True),
        ("The Brisa K4 has a stunning design.", True),
        ("I think the Brisa K4 is overpriced.", True),
        ("The Brisa K4 has an impressive 45 W motor.", False),
        ("The Brisa K4 is waterproof.", False),
        ("The film won Best Picture.", False),
        ("The Great Barrier Reef is in Australia.", False),
    ],
)
def test_opinions_are_claims_and_hide_no_fact(answer, subjective):
    claims = split(answer).claims
    assert claims
    assert all(claim.subjective for claim in claims) == subjective, [claim.text for claim in claims]


@pytest.mark.parametrize(
    "answer",
    [
        "Hello there!",
        "Great question!",
        "Certainly! Here is a product description:",
        "Would you like to know more?",
        "I hope this helps. Let me know if you have any other questions.",
        "Thanks for asking.",
    ],
)
def test_talk_is_skipped_with_a_reason(answer):
    result = split(answer)
    assert (result.claims, result.abstained) == ([], False)
    assert result.skipped and all(item.reason for item in result.skipped)


@pytest.mark.parametrize(
    "answer",
    [
        "I don't know.",
        "I\u2019m sorry, but I can\u2019t help with that.",
        "I couldn't find any information about the Brisa K4.",
        "The provided context does not mention the weight of the Brisa K4.",
        "Unfortunately, there is not enough information to answer this question.",
    ],
)
def test_a_refusal_abstains(answer):
    result = split(answer)
    assert (result.claims, result.abstained) == ([], True)


@pytest.mark.parametrize(
    "answer",
    [
        "Sure, the Brisa K4 weighs 2 kg.",
        "I don't know its price, but the Brisa K4 weighs 2 kg.",
        "According to the provided context, the Brisa K4 weighs 2 kg.",
        "The Brisa K4 weighs 2 kg [12].",
        "The Brisa K4 weighs 2 kg [1, 3].",
        "The Brisa K4 weighs 2 kg.[^4]",
        "The Brisa K4 weighs 2 kg\u30104:0\u2020source\u3011.",
    ],
)
def test_talk_and_citation_marks_leave_the_fact_alone(answer):
    result = split(answer)
    assert [claim.text.lower() for claim in result.claims] == ["the brisa k4 weighs 2 kg."]
    assert not result.abstained


@pytest.mark.parametrize("answer", ["", "  \n\t", "---\n***"])
def test_an_empty_answer_has_no_claims(answer):
    assert split(answer).claims == []
