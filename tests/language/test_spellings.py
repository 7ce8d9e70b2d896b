"""Figures as people write them, each beside a plain spelling of the same value."""

import random

import pytest

from claimsift.language.arithmetic import compare
from claimsift.language.dates import days_spanned
from claimsift.language.label_units import label_unit
from claimsift.language.values import find_values


def cases(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


def assert_same_values(found, plain):
    expected = [value for part in plain.split("; ") for value in find_values(part)]
    assert len(expected) == len(plain.split("; "))
    assert len(found) == len(expected), [value.text for value in found]
    for ours, theirs in zip(found, expected, strict=True):
        assert compare(ours, theirs) == "equal", ours


GROUPS = """
    1 299 € | €1299
    1\u202f299,50\u00a0€ | €1299.5
    10\u00a0000 mAh | 10 Ah
    produced 640 000 t | 640000 tonnes
    worth $12 400 million | $12.4 billion
    ₹1,45,500 | 145500 rupees
    Rs. 1.5 lakh | ₹150000
    CHF 1'299.50 | 1299.5 CHF
    1.299,50 € | €1299.5
    1.299 € | €1299
    1.234.567 people | 1234567
    1,5 kg | 1500 g
    0,187 kg | 187 g
    12,5 x 3,2 cm | 125 x 32 mm
    .5 mm | 0.5 mm
    Nova 8 128 GB | Nova 8; 128 GB
    100 200 300 | 100; 200; 300
    2 100-watt bulbs | 2; 100 W
    as in [1,2] | 1; 2
"""
FRACTIONS = """
    1/8000 s | 0.125 ms
    7-1/4" | 7.25 inches
    ½ hp | 0.5 hp
    6½-inch | 6.5 inches
    2 ⅜ in | 2.375 inches
    1 3⁄4 cups | 1.75 cups
    ¹⁄₂ mile | 0.5 miles
    12 3/4 x 6 1/2 in | 12.75 x 6.5 inches
    a 1/2 in pipe | 0.5 inches
    1/2 to 3/4 inch | 0.5 to 0.75 inches
    12/24 V | 12 V; 24 V
    3/4 GB | 3 GB; 4 GB
    10/100 Mbps | 10 Mbit/s; 100 Mbit/s
"""
POWERS = """
    10⁷ operations | 10 million
    5 × 10⁴ cycles | 50000
    5 x 10^6 cycles | 5000000
    2.5×10^(-3) g | 2.5 mg
    2 × 10⁻⁶ mbar | 0.000002 mbar
    1e9 ohm | 1 GΩ
    1.5E-3 A | 1.5 mA
    2⁸ | 256
    $349¹ | $349
    30 hours² | 30 hours
    9.8 m/s² | 980 cm/s2
"""
WORDS = """
    a fortnight's notice | 14 days
    give a week's notice | 7 days
    it lasts a decade | 10 years
    200 emails a day | 200
    24 days of leave a year | 24 days
    $5 a month | $5
    5 mg per day | 5 mg
    60 miles an hour | 60 mph
    half a kilo | 500 g
    a quarter of an amp | 250 mA
    three quarters of a cup | 0.75 cups
    a cup and a quarter | 1.25 cups
    two and a half years | 30 months
    half a dozen | 6
    half a billion dollars | $500m
    one million two hundred thousand | 1200000
    three thousand and five | 3005
    two point five metres | 2.5 m
    twenty-six-week | 26 weeks
    two three-year terms | 2; 3 years
    a fifth off | 20%
    two thirds | 2 in 3
    more than half of them | over 50%
    nine in ten customers | 90%
    up to one person in 100 | up to 1%
    3 stores in 5 cities | 3; 5
    minus 20 °C | -20 °C
"""
MONEY = """
    $1.2T | $1200 billion
    €5 bn | 5 billion euros
    5m euros | €5,000,000
    $5 CAD | C$5
    US$ 20 | 20 USD
    -$5 | $-5
    50p | £0.50
    18 cents a share | $0.18
    $2 to $3 million | $2m-$3m
    between 5 and 10 million | 5000000 to 10000000
    500 to 3 million | 500 to 3000000
    up 7.1% to $993.6 million | 7.1%; $993.6m
    10k users | 10000
"""
UNITS = """
    THE LAMP WEIGHS 250 G | 250 g
    2 kJ/s | 2 kW
    3600 J | 1 Wh
    750uA | 0.75 mA
    244 milliohm | 0.244 Ω
    1 kilo-ohm | 1 kΩ
    220uf | 220 µF
    2 ampere-hours | 2000 mAh
    1.7 fl. oz. | 1.7 fluid ounces
    350 sq. ft. | 350 ft²
    625 cd/m2 | 625 nits
    16 Gbps | 16000 Mb/s
    2700K | 2700 kelvin
    5'3" | 63 inches
    1h 30m | 90 minutes
    6h40min | 400 minutes
    2 lb 3 oz | 35 oz
    30 calendar days | 30 days
    3-5 business days | 3 to 5 working days
    25 basis points | 0.25 percentage points
    71"L x 24"W x 1"H | 71 x 24 x 1 in
    30mmx20mm | 3 x 2 cm
    -20~45°C | -20 to 45 °C
    32° to 95° F | 0 to 35 °C
    7 and 12 kg | 7 kg; 12 kg
    8, 16 or 32 GB | 8 GB; 16 GB; 32 GB
    1762±2 mm | 1762 mm; 2 mm
    1440x720, 60 Hz | 1440 x 720; 60 Hz
    Bluetooth 5 and 12 hours | Bluetooth 5; 12 hours
    5 in stock | 5
"""
TIMES = """
    5 p.m. | 17:00
    5PM | 17:00
    9.30am | 09:30
    at noon | 12 PM
    midnight | 12 a.m.
    at 16:10 | 4:10 pm
    9-5 pm | 09:00; 17:00
    9 to 11 a.m. | 09:00; 11:00
    09:00–17:30 | 9 am; 5:30 pm
    a 16:10 ratio | 8:5
    2018–19 | 2018/2019
    1999-00 | 1999–2000
    2010–15 | 2010; 2015
    (1931–2004) | 1931; 2004
    1900-1901 mm | 1.9 to 1.901 m
    rose in 2019 to 40% | 2019; 40%
    03/31/2026 | 31 March 2026
    31.3.2026 | MARCH 31, 2026
    09/2021 | Sept. 2021
    2021-09 | September 2021
    Q1 2023 | first quarter of 2023
    2019¹ | 2019
"""
NOT_TWO_VALUES = """
    24/7 support | 24x7
    4.2 out of 5 | 4.2/5
    call 1-800-555-0199 | 1-800-555-0199
    a 3-in-1 tool | 3-in-1
    1,000,000:1 | 1000000:1
"""


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        case
        for table in (GROUPS, FRACTIONS, POWERS, WORDS, MONEY, UNITS, TIMES, NOT_TWO_VALUES)
        for case in cases(table)
    ],
)
def test_a_figure_is_read_as_it_is_meant(written, plain):
    assert_same_values(find_values(written), plain)


@pytest.mark.parametrize(
    "text",
    [
        "a third-party seller",
        "a third camera",
        "the second half of it",
        "No one came.",
        "a second try",
        "Midnight Blue",
    ],
)
def test_words_that_only_look_like_figures(text):
    assert find_values(text) == ()


@pytest.mark.parametrize(
    ("label", "cell", "plain"),
    cases("""
    Weight (kg) | 1,5 | 1500 g
    Weight (kg), packed | 2 | 2 kg
    Weight (kg) | 2 boxes | 2
    Width cm | 20-30 | 200 to 300 mm
    current_limit_a | 3 | 3 A
    operating_temperature_c | -40 ~ +85 | -40 to 85 °C
    Noise dB(A) | 44 | 44 dB
    chargeMinutes | 90 | 1.5 hours
    Iron (% DV) | 8 | 8%
    Revenue (€m) | 1,204 | €1.204 billion
    Revenue (£'000) | 250 | £250,000
    Revenue (in millions) | $1,204 | $1.204 billion
    Revenue, $ in millions | 1,204 | $1.204 billion
    Revenue ($ millions) | $1.2 billion | $1200m
    Visitors (thousands) | 12.5 | 12500
    release_year | 2019 | 2019
    """),
)
def test_a_bare_number_takes_its_labels_unit(label, cell, plain):
    assert_same_values(find_values(cell, label_unit(label)), plain)


@pytest.mark.parametrize("label", ["Rubber feet", "Two Years", "7.5 mg", "Load (min.)", "Size (WxDxH)", "Vitamin C"])
def test_a_label_without_a_unit(label):
    assert label_unit(label) is None


def spellings(cents):
    whole, decimals = divmod(cents, 100)
    english = f"{whole:,}.{decimals:02}"
    digits = str(cents)
    mantissa, exponent = f"{digits[0]}.{digits[1:]}", len(digits) - 3
    raised = str(exponent).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    yield english
    yield english.replace(",", "")
    yield english.translate(str.maketrans(",.", ".,"))
    yield from (english.replace(",", mark) for mark in ("'", "\u00a0", "\u2009", "\u202f"))
    yield english.replace(",", "\u202f").replace(".", ",")
    yield from (f"{mantissa}e{exponent}", f"{mantissa} × 10{raised}", f"{mantissa} x 10^{exponent}")


@pytest.mark.parametrize("seed", range(3))
def test_a_number_keeps_its_value_in_each_spelling(seed):
    rng = random.Random(seed)
    for _ in range(60):
        cents = rng.randrange(100, 10 ** rng.randint(3, 10))
        before, after = rng.choice([("It weighs ", " kg."), ("It costs €", "."), ("(", " €)"), ("", "")])
        for spelling in spellings(cents):
            (value,) = find_values(before + spelling + after)
            assert value.amounts == pytest.approx((cents / 100,)), spelling


@pytest.mark.parametrize("seed", range(3))
def test_a_fraction_keeps_its_value_in_each_spelling(seed):
    rng = random.Random(seed)
    for _ in range(40):
        whole, (sign, above, below) = rng.randint(1, 99), rng.choice([("½", 1, 2), ("¾", 3, 4), ("⅝", 5, 8)])
        for fraction in (sign, f" {sign}", f" {above}/{below}", f"-{above}/{below}", f" {above}⁄{below}"):
            text = f"{whole}{fraction}" + rng.choice(['"', " in", "-inch", " inches"])
            assert_same_values(find_values(text), f"{whole + above / below} inches")


def test_every_time_of_day_is_the_same_on_both_clocks():
    for hour in range(24):
        for minute in (0, 7, 30, 59):
            twelve_hour = f"{hour % 12 or 12}:{minute:02} {'p.m.' if hour >= 12 else 'a.m.'}"
            assert_same_values(find_values(f"at {hour:02}:{minute:02}"), twelve_hour)


def test_unpadded_hours_are_times_and_a_score_is_not():
    assert_same_values(find_values("Monday: 9:0-17:30"), "9 a.m.; 5:30 p.m.")
    assert [value.dimension for value in find_values("They won 3:0")] == ["count", "count"]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("open Tuesday through Thursday", "Tuesday Wednesday Thursday"),
        ("Sat–Mon", "Saturday Sunday Monday"),
        ("closed at weekends", "Saturday Sunday"),
        ("on Monday and Friday", ""),
    ],
)
def test_a_span_of_days_means_each_day_in_it(text, days):
    assert days_spanned(text) == days.split()
