import re

import pytest

from claimsift.claims.wording import with_subject, without_others


def texts(marked):
    """The text for each detail of a sentence whose details stand in braces."""
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer(r"\{.*?\}", marked))]
    return [without_others(re.sub("[{}]", "", marked), span, spans) for span in spans]


@pytest.mark.parametrize(
    "marked",
    [
        "The advice is {not to use it}, since {frost can crack the tank}.",
        "Each team gets {ten seats}, a limit {support will raise on request}.",
        "Topping up {needs no tools} and {is something you can do yourself}.",
        "It was announced in {2012} and {discontinued in 2013}.",
        "They're {insured} and {drive marked vans}.",
    ],
)
def test_a_part_that_cannot_stand_alone_keeps_its_sentence(marked):
    assert texts(marked)[1] == re.sub("[{}]", "", marked)


def test_an_opening_phrase_keeps_its_clause():
    assert texts("By {June 2021}, the fund had {40 members}.")[0] == "By June 2021, the fund had 40 members."


def test_a_noun_before_an_auxiliary_is_no_verb():
    assert texts("Team names {may hold spaces} and can run to {64 letters}.")[1] == "Team names can run to 64 letters."


def test_they_is_not_replaced_by_one_thing():
    assert with_subject("They must keep receipts.", "Brightway", "Brightway") == "Brightway: They must keep receipts."
    assert with_subject("They weigh 5 g.", "Orla Buds", "The Orla Buds") == "The Orla Buds weigh 5 g."
