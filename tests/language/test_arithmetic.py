import pytest

from claimsift.language.arithmetic import compare, in_unit_of, is_rounding
from claimsift.language.values import find_values
from tests.support.noise import noise


def only(text):
    (value,) = find_values(text)
    return value


def cases(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("claimed", "stated", "expected"),
    cases("""
    25.2 kg | 25.20 kg | equal
    0.187 kg | 187 g | equal
    5 p.m. | 17:00 | equal
    $1.204 billion | $1,204 million | equal
    30 x 20 cm | 300 x 200 mm | equal
    at most 2 kg | up to 2 kg | equal
    Bluetooth 5.0 | Bluetooth 5 | equal
    IP68 | IP68 | equal
    $1.2 billion | $1,204 million | fits
    6.6 oz | 187 g | fits
    104 °F | 40.1 °C | fits
    1 TB | 1024 GB | fits
    about 200 g | 187 g | fits
    under 200 g | 187 g | fits
    just under 200 g | 187 g | fits
    at least 187 g | 187 g | fits
    over 20 hours | up to 22 hours | fits
    22 hours | up to 22 hours | fits
    up to 40 °C | 0 to 40 °C | fits
    between 70% and 80% | 74.5% | fits
    20 x 30 cm | 300 x 200 x 9 mm | fits
    9 mm | 300 x 200 x 9 mm | fits
    1931 | 4 May 1931 | fits
    before 1940 | 4 May 1931 | fits
    Android 4.4 | Android 4.4.2 | fits
    230 V | 100-240 V | fits
    down to -20 °C | -20 to 45 °C | fits
    a month | 30 days | fits
    5:30 | 17:30 | fits
    2019 | 2018–19 | fits
    the 1990s | May 1994 | fits
    8/10 | 4 out of 5 | fits
    $5m | rose from $4 million to $5 million | fits
    $4.5m | rose from $4 million to $5 million | differs
    4/10 | 4 out of 5 | differs
    2018–19 | 2019–20 | differs
    5 × 10⁴ | 5 × 10⁶ | differs
    720p | 1080p | differs
    200 g | 187 g | differs
    2 kg | 1.6 kg | differs
    100% | 99.9% | differs
    about 250 g | 187 g | differs
    under 187 g | 187 g | differs
    just under 900 g | 187 g | differs
    under 3 kg | over 2 kg | differs
    2 kg | over 2 kg | differs
    up to 30 hours | 12 hours | differs
    6 days | 3 to 5 days | differs
    0 to 45 °C | 0 to 40 °C | differs
    30 x 30 cm | 300 x 200 mm | differs
    5 a.m. | 17:00 | differs
    5 May 1931 | 4 May 1931 | differs
    4 May 1931 | 1931 | differs
    IP68 | IP54 | differs
    """),
)
def test_a_claimed_value_beside_a_stated_one(claimed, stated, expected):
    assert compare(only(claimed), only(stated)) == expected


@pytest.mark.parametrize(("claimed", "stated"), [("5 kg", "5 m"), ("$5", "€5"), ("IP68", "Bluetooth 5.3")])
def test_values_of_two_kinds_are_not_compared(claimed, stated):
    assert compare(only(claimed), only(stated)) is None
    assert in_unit_of(only(stated), only(claimed)) is None


@pytest.mark.parametrize(
    ("stated", "claimed", "expected"),
    cases("""
    187 g | 0.2 kg | 0.187 kg
    2 kg | 4 lb | 4.41 lb
    0 °C | 30 °F | 32 °F
    up to 90 min | 2 hours | up to 1.5 hours
    0 to 40 °C | 100 °F | 32 to 104 °F
    300 x 205 mm | 30 cm | 30 x 20.5 cm
    $1,204 million | $1.3 billion | $1.204 billion
    2.4 million | 2,500,000 | 2,400,000
    17:00 | 4 p.m. | 5 p.m.
    9:30 pm | 21:00 | 21:30
    """),
)
def test_a_stated_value_is_written_in_the_claims_unit(stated, claimed, expected):
    assert in_unit_of(only(stated), only(claimed)) == expected


@pytest.mark.parametrize(("stated", "claimed"), [("187 g", "190 grams"), ("1931", "1932"), ("IP54", "IP68")])
def test_nothing_is_converted_within_one_unit(stated, claimed):
    assert in_unit_of(only(stated), only(claimed)) is None


@pytest.mark.parametrize(
    ("claimed", "stated", "expected"),
    cases("""
    6.7 kg | 6.67 kg | yes
    $20 | $19.99 | yes
    6.7 kg | 6.70 kg | no
    6.7 kg | 6.61 kg | no
    6.7 kg | 6,670 g | no
    6.7 kg | 6.67 m | no
    under 6.7 kg | 6.67 kg | no
    230 V | 100-240 V | no
    1931 | 4 May 1931 | no
    """),
)
def test_a_rounding_is_the_same_figure_with_fewer_digits(claimed, stated, expected):
    assert is_rounding(only(claimed), only(stated)) == (expected == "yes")


@pytest.mark.parametrize("seed", range(3))
def test_any_value_equals_itself_and_any_two_can_be_compared(seed):
    values = [value for text in noise(seed, 150) for value in find_values(text)]
    assert len(values) > 100
    for claimed in values:
        assert compare(claimed, claimed) == "equal", claimed
        for stated in values:
            if in_unit_of(stated, claimed):
                assert compare(claimed, stated) is not None
