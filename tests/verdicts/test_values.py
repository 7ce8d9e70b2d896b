"""Values are compared by what they mean, in a "Label: value" row and in prose alike."""

import pytest

from tests.verdicts.marked import against, check, each, verify_all


def both(row, prose, *answers):
    return against(f"Brisa K4\n{row}", *answers) + against(prose, *answers)


CONVERSION = [
    *both(
        "Weight: 187 g",
        "The Brisa K4 weighs 187 g.",
        "The Brisa K4 weighs {+0.187 kg}.",
        "The Brisa K4 weighs {+about 6.6 oz}.",
        "The Brisa K4 weighs {+187 grams}.",
        "The Brisa K4 weighs {+roughly 200 g}.",
        "The Brisa K4 weighs {-200 g|187}.",
        "The Brisa K4 weighs {-about 250 g|187}.",
        "The Brisa K4 weighs {-1.87 kg|187}.",
    ),
    *both(
        "Battery capacity: 4,500 mAh",
        "The Brisa K4 has a battery capacity of 4,500 mAh.",
        "The Brisa K4 has a {-5000 mAh|4,500} battery.",
        "The Brisa K4 has a {+4500mAh} battery.",
        "The Brisa K4 has a {+4.5 Ah} battery.",
    ),
    *both(
        "Screen size: 6.67 inches",
        "The Brisa K4's screen measures 6.67 inches.",
        "The Brisa K4 has a {+6.7-inch} screen.",
        "The Brisa K4 has a {-6.1-inch|6.67} screen.",
    ),
    *both(
        "Motor output: 3.24 kW",
        "The motor of the Brisa K4 has an output of 3.24 kW.",
        "The Brisa K4 has a {+3.2 kW} motor.",
        "The Brisa K4 has a {-3.4 kW|3.24} motor.",
    ),
    *both(
        "Height: 58.17 cm",
        "The Brisa K4 stands 58.17 cm tall.",
        "The Brisa K4 stands {+58.2 cm} tall.",
        "The Brisa K4 stands {-58.3 cm|58.17} tall.",
    ),
    *both(
        "Tank volume: 1.4 L",
        "The tank of the Brisa K4 holds 1.4 L.",
        "The Brisa K4 has a {+1400 ml} tank.",
        "The Brisa K4 has a {~1-litre} tank.",
    ),
    *both(
        "Maximum temperature: 100 °C",
        "The Brisa K4 reaches a maximum temperature of 100 °C.",
        "The Brisa K4 has a maximum temperature of {+212 °F}.",
        "The Brisa K4 has a maximum temperature of {-100 °F}.",
    ),
]

NUMBERS = [
    *both(
        "Warranty: 24 months",
        "The Brisa K4 comes with a warranty of 24 months.",
        "The Brisa K4 has a {-three-year|24 months} warranty.",
        "The Brisa K4 has a {+two-year} warranty.",
    ),
    *both(
        "Speeds: 12",
        "The Brisa K4 has 12 speeds.",
        "The Brisa K4 has {+twelve} speeds.",
        "The Brisa K4 has {-twenty-one|12} speeds.",
    ),
    *both(
        "Units sold: 2,400,000",
        "The Brisa K4 has sold 2,400,000 units.",
        "The Brisa K4 has sold {+2.4 million} units.",
        "The Brisa K4 has sold {-2.4 billion} units.",
    ),
    *both(
        "Price: $1,299",
        "The Brisa K4 costs $1,299.",
        "The Brisa K4 costs {+1299 US dollars}.",
        "The Brisa K4 costs {-$999|1,299}.",
        "The Brisa K4 costs {~€1,299}.",
    ),
    *both(
        "Efficiency: 92%",
        "The Brisa K4 has an efficiency of 92%.",
        "The Brisa K4 has an efficiency of {+92 percent}.",
        "The Brisa K4 has an efficiency of {-97 per cent|92}.",
    ),
    *both(
        "Charging time: 90 minutes",
        "The Brisa K4 charges in 90 minutes.",
        "The Brisa K4 charges in {+1.5 hours}.",
        "The Brisa K4 charges in {+an hour and a half}.",
        "The Brisa K4 charges in {-half an hour|90}.",
    ),
    *both(
        "Release date: 2023-03-14",
        "The Brisa K4 was released on 14 March 2023.",
        "The Brisa K4 was released on {+March 14, 2023}.",
        "The Brisa K4 was released in {+March 2023}.",
        "The Brisa K4 was released in {+2023}.",
        "The Brisa K4 was released in {-June 2023}.",
    ),
]

BOUNDS = [
    *both(
        "Noise level: 42 dB",
        "The Brisa K4 has a noise level of 42 dB.",
        "The Brisa K4 has a noise level {+under 45 dB}.",
        "The Brisa K4 has a noise level {-under 40 dB}.",
        "The Brisa K4 has a noise level of {+at least 40 dB}.",
        "The Brisa K4 has a noise level of {+no more than 45 dB}.",
        "The Brisa K4 has a noise level {+between 40 and 45 dB}.",
        "The Brisa K4 has a noise level {-between 30 and 35 dB}.",
    ),
    *both(
        "Battery life: up to 20 hours",
        "The battery of the Brisa K4 lasts up to 20 hours.",
        "The Brisa K4's battery lasts {-up to 30 hours|20 hours}.",
        "The Brisa K4's battery lasts {+up to 20 hours}.",
    ),
    *both(
        "Operating temperature: -10 to 40 °C",
        "The Brisa K4 operates at temperatures from -10 to 40 °C.",
        "The Brisa K4 operates {+between -10 °C and 40 °C}.",
        "The Brisa K4 operates at temperatures {-from -20 to 60 °C}.",
    ),
    *against(
        "The three kilns lost 11%, 14.5% and 18% of their heat.",
        "All kilns lost {+between 10% and 20%} of their heat.",
        "All kilns lost {~between 10% and 15%} of their heat.",
    ),
]

CODES = [
    *both(
        "Dimensions: 30 x 20 x 45 cm",
        "The Brisa K4 measures 30 x 20 x 45 cm.",
        "The Brisa K4 measures {+45 × 30 × 20 cm}.",
        "The Brisa K4 measures {+200 x 300 x 450 mm}.",
        "The Brisa K4 measures {-30 x 25 x 45 cm}.",
    ),
    *both(
        "Water resistance: IP54",
        "The Brisa K4 is rated IP54 for water resistance.",
        "The Brisa K4 is rated {-IP68|IP54}.",
        "The Brisa K4 is {+IP54}-rated.",
    ),
    *both(
        "Bluetooth: 5.3",
        "The Brisa K4 supports Bluetooth 5.3.",
        "The Brisa K4 supports {+Bluetooth 5.3}.",
        "The Brisa K4 supports {-Bluetooth 5.4|5.3}.",
    ),
]

KINDS = [
    *both(
        "Frame material: Aluminium",
        "The frame of the Brisa K4 is made of aluminium.",
        "The Brisa K4 has a {-steel|aluminium} frame.",
        "The Brisa K4 has an {+aluminum} frame.",
        "The Brisa K4 has a {^metal} frame.",
    ),
    *both(
        "Colours: grey, silver",
        "The Brisa K4 comes in two colours, grey and silver.",
        "The Brisa K4 comes in {-gold}.",
        "The Brisa K4 is available in {+gray}.",
    ),
    *both(
        "Features: timer, child lock, night mode",
        "The features of the Brisa K4 include a timer, a child lock and a night mode.",
        "The Brisa K4 features a {+child lock}.",
        "The Brisa K4 features a {?remote control}.",
    ),
    *both(
        "NFC: No",
        "The Brisa K4 does not support NFC.",
        "The Brisa K4 supports {-NFC}.",
        "The Brisa K4 has {+no NFC}.",
        "The Brisa K4 lacks {+NFC}.",
    ),
    *both(
        "Timer: Yes",
        "The Brisa K4 has a timer.",
        "The Brisa K4 comes with a {+timer}.",
        "The Brisa K4 does not have a {-timer}.",
    ),
]

ATTRIBUTES = [
    *both(
        "Memory: 128GB 8GB RAM",
        "The Brisa K4 has 128 GB of storage and 8 GB of RAM.",
        "The Brisa K4 has {-128 GB} of RAM.",
        "The Brisa K4 has {+8 GB} of RAM.",
    ),
    *both(
        "Width: 60 cm\nHeight: 85 cm",
        "The Brisa K4 is 60 cm wide and 85 cm high.",
        "The Brisa K4 is {-85 cm|60} wide.",
        "The Brisa K4 is {+85 cm} tall.",
        "The Brisa K4 is {?60 cm} deep.",
    ),
    *both("Shelves: 4", "The Brisa K4 has 4 shelves.", "The Brisa K4 has {?2} doors and {?4} drawers."),
    *both(
        "Units sold in 2022: 40,000",
        "In 2022 the Brisa K4 sold 40,000 units.",
        "The Brisa K4 sold {?55,000} units in 2023.",
        "The Brisa K4 sold {?40,000} units in 2023.",
        "The Brisa K4 sold {-55,000} units in 2022.",
    ),
    *both(
        "Run time (eco mode): 60 minutes",
        "In eco mode the Brisa K4 runs for 60 minutes.",
        "The Brisa K4 runs for {?15 minutes} in turbo mode.",
        "The Brisa K4 runs for {?60 minutes} in turbo mode.",
    ),
    *against(
        "Brisa K4\nRated input: 750 W\nCable length: 2 m",
        "The Brisa K4 is a {+750 W} model.",
        "The Brisa K4 has a {?5 m} hose.",
        "The Brisa K4 has a {?3 W} lamp.",
    ),
]

ALL = (CONVERSION, NUMBERS, BOUNDS, CODES, KINDS, ATTRIBUTES)


@pytest.fixture(scope="module")
def reports(verifier):
    return verify_all(verifier, *ALL)


@each(CONVERSION)
def test_conversion_and_rounding(case, reports):
    check(case, reports)


@each(NUMBERS)
def test_words_money_percentages_durations_and_dates(case, reports):
    check(case, reports)


@each(BOUNDS, known_misses=[("between 10% and 15%", "kilns")])
def test_bounds_and_ranges(case, reports):
    check(case, reports)


@each(CODES)
def test_dimensions_codes_and_versions(case, reports):
    check(case, reports)


@each(KINDS, known_misses=[("steel", "is made of")])  # refuted, but prose gives no correction in words
def test_kinds_lists_and_yes_or_no(case, reports):
    check(case, reports)


@each(ATTRIBUTES)
def test_a_value_counts_only_for_its_own_attribute_and_condition(case, reports):
    check(case, reports)
