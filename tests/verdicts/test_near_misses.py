"""A refutation is earned: what is true in other words, or simply not stated, is never refuted."""

import pytest

from tests.verdicts.marked import against, check, each, verify_all


def sheet(rows, *answers):
    return against(f"Brisa K4\n{rows}", *answers)


ANOTHER_THING = [
    *sheet("Weight: 2 kg", "The Brisa K4's remote weighs {?40 g}.", "The Brisa K4 has a shipping weight of {?3 kg}."),
    *sheet("Weight: 2 kg", "The Brisa K4 is {?300 g} lighter than its predecessor."),
    *sheet("Battery life: 9 hours", "The Brisa K4's battery charges in {?2 hours}."),
    *sheet("Warranty: 2 years", "The Brisa K4 offers an optional extended warranty of {?5 years}."),
    *sheet("Maximum speed: 1400 rpm", "The Brisa K4 has a minimum speed of {?400 rpm}."),
    *sheet("Input voltage: 230 V", "The Brisa K4 has an output voltage of {?12 V}."),
    *sheet("Front brake: Disc", "The Brisa K4 has a {?drum} rear brake."),
    *sheet("Seat height: 45 cm", "The Brisa K4 has an overall height of {?90 cm}."),
    *sheet("Power: 45 W", "The Brisa K4 uses {?0.5 W} of power in standby."),
    *sheet("Wireless charging: No", "The Brisa K4 supports {?fast charging}."),
    *sheet("Price: $80", "Replacement filters for the Brisa K4 cost {?$12}."),
    *sheet("Adult dose: 20 mg", "The dose of Brisa K4 for children is {?5 mg}."),
    *against("Halden Freight has 2,240 employees.", "Halden Freight has {?300} employees in Sweden."),
    *against("Halden Freight's operating profit was €40 million.", "Halden Freight's net profit was {?€31 million}."),
    *against("In Q1 2023 revenue was €120 million.", "In Q2 2023 revenue was {?€135 million}."),
    *against("The tenant must give 30 days' notice.", "The landlord must give {?60 days'} notice."),
    *against("Mara Quill\nHer son was born in 1985.", "Mara Quill was born in {?1960}."),
    *against("Mara Quill\nShe moved to Leeds after her father died in 1951.", "Mara Quill died in {?1990}."),
    *against("Halden\nIt acquired Brisa, which was founded in 1951.", "Halden was founded in {?1960}."),
]

SAME_THING = [
    *against("Mara Quill\nHer first single came out in 2009.", "Mara Quill released her debut single in {+2009}."),
    *sheet("Weight: 2 kg (2.4 kg with stand)", "With its stand, the Brisa K4 weighs {+2.4 kg}."),
    *sheet("Voltage: 100-240 V", "The Brisa K4 runs on {+230 V}."),
    *sheet("Height: 70-120 cm", "The Brisa K4 has a height of {+up to 120 cm}."),
    *sheet("Capacity: 5 L / 8 L / 12 L", "The Brisa K4 is available with a capacity of {+8 L}."),
    *sheet("Weight (kg): 2,5", "The Brisa K4 weighs {+2.5 kg}."),
    *sheet("Price: $79.99", "The Brisa K4 costs {+under $80}.", "The Brisa K4 costs {+around $80}."),
    *sheet("Ports: 2 x USB-C, 1 x HDMI", "The Brisa K4 has {+two} USB-C ports.", "The Brisa K4 has {^three} ports."),
    *sheet("Material: Oak", "The Brisa K4 is made of {^wood}."),
    *sheet("Material: Stainless steel", "The Brisa K4 is made of {+steel}."),
    *sheet("Colour: Navy", "The Brisa K4 is {^dark blue}."),
    *sheet("Fuel: Petrol", "The Brisa K4 runs on {^gasoline}."),
    *sheet("Country of origin: UK", "The Brisa K4 is made in {^Britain}."),
    *sheet("Contains gluten: No", "The Brisa K4 is {+gluten-free}."),
    *sheet("BPA free: Yes", "The Brisa K4 contains {+no BPA}."),
    *sheet("Tools required: None", "The Brisa K4 can be assembled {+without tools}."),
    *sheet("Sunroof: Optional", "The Brisa K4 is available with an {+optional sunroof}."),
    *against("Take 10 mg twice a day.", "The daily dose is {^20 mg}.", "Take 10 mg {^every 12 hours}."),
    *against("Revenue rose from €455 million to €520 million.", "Revenue rose by {^€65 million}."),
    *against("Revenue (€ millions): 520", "Revenue was {+€520 million}."),
    *against("The licence costs $20 per month.", "The licence costs {^$240 per year}."),
    *against("Employees earn 2 days of leave per month.", "Employees earn {^24 days} of leave a year."),
    *against("Applicants must be at least 18 years old.", "Applicants under 18 are {^not accepted}."),
    *against("The office opens at 14:00.", "The office opens at {+2 pm}."),
]

NOT_THE_SAME = [
    *against("Halden\nIt was founded in 1951 by two sisters.", "Halden was founded in {-1960}."),
    *against("Halden\nIts first depot opened in 1951.", "Halden opened its first depot in {-1960}."),
    *sheet("Sunroof: Optional", "The Brisa K4 has a {~sunroof} as standard."),
    *sheet("Batteries: Not included", "The Brisa K4 comes with {-batteries}."),
    *sheet("Contains gluten: Yes", "The Brisa K4 is {-gluten-free}."),
    *against("The licence costs $20 per month.", "The licence costs {~$20 per year}."),
    *against("Revenue fell by 8% in 2023.", "Revenue rose by {~8%} in 2023."),
    *against("The tenant must give 30 days' notice.", "The landlord must give {~30 days'} notice."),
    *against("Each tablet contains 500 mcg of folate.", "Each tablet contains {-500 mg} of folate."),
    *against("The Brisa K4 has a timer, but the remote is sold separately.", "The Brisa K4 includes a {~remote}."),
    *against("Applicants must be at least 18 years old.", "Applicants must be {~under 18} years old."),
]


@pytest.fixture(scope="module")
def reports(verifier):
    return verify_all(verifier, ANOTHER_THING, SAME_THING, NOT_THE_SAME)


@each(ANOTHER_THING)
def test_a_value_of_another_part_party_or_condition_is_no_evidence(case, reports):
    check(case, reports)


@each(SAME_THING, known_misses=[("€520 million", "(€ millions)")])
def test_the_same_fact_in_other_words_is_not_refuted(case, reports):
    check(case, reports)


@each(NOT_THE_SAME)
def test_the_same_words_for_another_fact_are_not_support(case, reports):
    check(case, reports)
