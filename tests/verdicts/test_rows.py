"""Rows as sheets really write them: units in labels, terse negatives, lists and conditions."""

import pytest

from claimsift import Row
from claimsift.claims.splitter import MAX_ANSWER
from tests.verdicts.marked import against, check, each, verify_all


def sheet(rows, *answers):
    return against(f"Brisa K4\n{rows}", *answers)


CASES = [
    *sheet("Width cm: 45", "The Brisa K4 is {+450 mm} wide.", "The Brisa K4 is {-60 cm|45} wide."),
    *sheet("Noise dB(A): 44", "The Brisa K4 runs at {-40 dB|44}."),
    *sheet("chargeTimeMinutes: 120", "The Brisa K4 charges in {+two hours}."),
    *sheet("Timer: N\nRemote control: ✗", "The Brisa K4 has a {-timer} and a {-remote control}."),
    *sheet("Ports: 1x USB 3.0, 3x USB 2.0", "The Brisa K4 has {~three} USB 3.0 ports."),
    *sheet("Run time: Up to 6 h 40 min", "The Brisa K4 has a run time of {+up to 400 minutes}."),
    *sheet("Resolution: 2560 x 1440", "The Brisa K4 has a {+1440p} resolution."),
    *sheet("Memory: 4 GB or 8 GB of RAM", "The Brisa K4 comes with {+4} or {+8 GB} of RAM."),
    *sheet("Announced: 2019, Q1", "The Brisa K4 was announced in the {-third quarter of 2019}."),
    *sheet("Capacity: 1.7 L\nPower: 2200 W", "Boil {-up to 2 litres} at a time with the 2.2 kW Brisa K4."),
    *sheet("Price: $80", "The Brisa K4 is {^cheaper than the Brisa K6}."),
    *sheet("Logic level: 3.3 V (not 5 V tolerant)", "The Brisa K4 is {~5 V} tolerant."),
    *against("The Brisa K4 is a quiet fan. There is no timer.", "The Brisa K4 has a {-sleep timer}."),
]


@pytest.fixture(scope="module")
def reports(verifier):
    return verify_all(verifier, CASES)


@each(CASES, known_misses=[("up to 2 litres", "")])
def test_a_row_is_read_as_its_author_meant_it(case, reports):
    check(case, reports)


def test_an_answer_past_the_limit_is_an_error_in_its_own_row(verifier):
    rows = [Row(answer="x" * (MAX_ANSWER + 1), context=["y"]), Row(answer="It weighs 2 kg.", context=["Weight: 2 kg"])]
    too_long, fine = verifier.verify_many(rows)
    assert "100,000 characters" in too_long.error and not too_long.claims
    assert [claim.verdict for claim in fine.claims] == ["supported"]
