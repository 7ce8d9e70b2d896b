"""Kinds of failure that users of other verifiers report, and those of an entailment model asked directly."""

import pytest

import claimsift
from tests.verdicts.marked import against, check, each, verify_all

TOWN = "Eskdal has 3.4 million residents."
UNRELATED = tuple(
    f"The {place} in {town} {fact}."
    for town in ("Varn", "Oldmoor", "Tressel", "Quenby", "Harlock", "Sele")
    for place, fact in (
        ("library", "holds 2 million books"),
        ("stadium", "seats 27,000 people"),
        ("market", "opens on Fridays"),
        ("harbour", "has 61 berths"),
        ("tower", "was built in 1740"),
    )
)

REPORTED = [
    *against("The four trials scored 62%, 64.5%, 66% and 69%.", "All trials scored {+between 60% and 70%}."),
    *against(TOWN, "Eskdal has **{-27 million|3.4 million}** residents.", "Eskdal has `**{-27 million}**` residents."),
    *against(
        (*UNRELATED[:17], TOWN, *UNRELATED[17:]),
        "Eskdal has **{-27 million|3.4 million}** residents.",
        "Eskdal has {+3.4 million} residents.",
    ),
    *against("The tunnel opened on 9 June 1962.", "The tunnel opened on {+June 9, 1962}"),
    *against("The locker code is 80926.", "The locker code is {+80926}.", "The locker code is {-80927}."),
    *against(
        "The bakery is closed on Sundays.",
        "It is not true that the bakery {+opens on Sundays}.",
        "The bakery {-opens on Sundays}.",
    ),
    *against("The canoe seats three, weighs 24 kg and is red.", "The canoe is {+red}."),
    *against("Burners: 5", "The cooker has {?2} ovens."),
    *against(
        "The canoe seats three, weighs 24 kg and is red.",
        "1. The canoe weighs {+24 kg}.\n2. It seats {-five}.\n3. It has {?two} paddles.",
    ),
]

ENTAILMENT_ALONE = [
    *against("Weight: 342 g", "The Lumo T3 weighs {+0.342 kg}."),
    *against("Warranty: 12 months", "The Lumo T3 has a {-two-year|12 months} warranty."),
    *against("Memory: 256GB 12GB RAM", "The Lumo T3 has {-256 GB|12} of RAM."),
    *against("Lumo T3 Pro\nBattery: 7000 mAh", "The Lumo T3 has a {?7000 mAh} battery."),
    *against("Fenwick Slate 9\nBattery: 7000 mAh", "The Lumo T3 has a {?6000 mAh} battery."),
    *against("GPS: No", "The Lumo T3 supports {-GPS}."),
]


@pytest.fixture(scope="module")
def reports(verifier):
    return verify_all(verifier, REPORTED, ENTAILMENT_ALONE)


@each(REPORTED, known_misses=[("80927", "locker")])
def test_reported_failures(case, reports):
    check(case, reports)


@each(ENTAILMENT_ALONE)
def test_where_entailment_alone_is_wrong(case, reports):
    check(case, reports)


def test_the_span_holds_a_number_inside_markup(reports):
    answer = "Eskdal has **27 million** residents."
    (claim,) = reports[TOWN, answer].claims
    assert "27 million" in answer[slice(*claim.span)]


def test_a_date_with_no_final_full_stop_is_one_claim(reports):
    assert len(reports["The tunnel opened on 9 June 1962.", "The tunnel opened on June 9, 1962"].claims) == 1


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("What is the pan's handle made of?", "Beech", "supported"),
        ("What is the pan's handle made of?", "Plastic.", "refuted"),
        ("How much does the pan weigh?", "1200 g", "supported"),
        ("How much does the pan weigh?", "About 2 kg.", "refuted"),
        ("Is the pan oven safe?", "No.", "supported"),
        ("Is the pan oven safe?", "Yes", "refuted"),
        ("Does the pan have a lid?", "Yes.", "no_evidence"),
    ],
)
def test_a_short_answer_is_judged_as_a_full_sentence(verifier, question, answer, verdict):
    context = ["The pan's handle is made of beech. The pan weighs 1.2 kg. It is not oven safe."]
    (claim,) = verifier.verify(answer, question=question, context=context).claims
    assert "pan" in claim.text
    assert claim.verdict == verdict, claim.text


@pytest.mark.parametrize(
    ("answer", "abstained"),
    [("Of course, glad to assist!", False), ("Sorry, I have no information on that topic.", True)],
)
def test_an_answer_that_asserts_nothing_has_null_scores(answer, abstained):
    report = claimsift.verify(answer, context=[TOWN])
    assert (report.claims, report.abstained) == ([], abstained)
    assert report.skipped
    assert report.factual_precision is report.summary.supported_share is report.summary.coverage is None


def test_an_opinion_has_no_evidence_and_stays_out_of_coverage():
    report = claimsift.verify("Eskdal has 3.4 million residents and is absolutely wonderful.", context=[TOWN])
    assert [claim.verdict for claim in report.claims] == ["supported", "no_evidence"]
    assert report.claims[1].reason == "subjective"
    assert report.summary.coverage == 1


def test_another_script_yields_claims_with_an_error():
    report = claimsift.verify("这座桥于1962年通车。它长三百米。", context=[TOWN])
    assert len(report.claims) == 2
    assert not report.refuted
    assert all("not in English" in claim.error for claim in report.claims)
