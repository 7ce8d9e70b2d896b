import math
import random

import pytest

from claimsift.language import units
from claimsift.language.label_units import label_unit
from claimsift.language.values import find_values
from tests.support.noise import noise


def only(text):
    (value,) = find_values(text)
    return value


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("187 g", "0.187 kg"),
        ("1 lb", "16 ounces"),
        ("2.54 cm", "1 inch"),
        ("5 ft 6 in", "66 inches"),
        ("100 °C", "212 °F"),
        ("-40 °C", "\u221240 °F"),
        ("120 L/min", "7.2 m³/h"),
        ("120 litres per minute", "2 L/s"),
        ("500 mcg", "0.5 mg"),
        ("3 bar", "300 kPa"),
        ("1.5 kW", "1,500 watts"),
        ("2 m²", "2 square metres"),
        ("24 months", "two years"),
        ("90 minutes", "an hour and a half"),
        ("1 h 30 min", "1.5 hours"),
        ("half an hour", "30 min"),
        ("1½ inches", "1.5 inches"),
        ("twenty-one", "21"),
        ("two hundred and fifty", "250"),
        ("2.4 million", "2,400,000"),
        ("$1.2bn", "1,200 million dollars"),
        ("£250k", "GBP 250,000"),
        ("$1,299", "1299 US dollars"),
        ("92%", "92 percent"),
        ("92%", "92 per cent"),
        ("4 May 1931", "May 4th, 1931"),
        ("1931-05-04", "4 May 1931"),
        ("5\u201310 kg", "between 5 and 10 kg"),
        ("30 x 20 cm", "300 mm × 200 mm"),
    ],
)
def test_two_ways_to_write_one_value(one, other):
    first, second = only(one), only(other)
    assert (first.dimension, first.shape) == (second.dimension, second.shape)
    assert first.amounts and first.amounts == pytest.approx(second.amounts)


@pytest.mark.parametrize(
    ("one", "other"),
    [("5 kg", "5 m"), ("$5", "€5"), ("5 W", "5 Wh"), ("5 L", "5 L/min"), ("5%", "5"), ("5 mg", "5 mg/ml")],
)
def test_unlike_things_have_unlike_dimensions(one, other):
    assert only(one).dimension != only(other).dimension


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("2 kg", ""),
        ("roughly 2 kg", "about"),
        ("~2 kg", "about"),
        ("up to 2 kg", "up to"),
        ("no more than 2 kg", "at most"),
        ("less than 2 kg", "under"),
        ("at least 2 kg", "at least"),
        ("2 kg or more", "at least"),
        ("more than 2 kg", "over"),
        ("just under 2 kg", "under"),
        ("a little over 2 kg", "over"),
        ("less than an inch", "under"),
        ("no wider than 16 inches", "at most"),
        ("not to exceed 0.1%", "at most"),
        ("30 days at most", "at most"),
        ("down to -40 °C", "at least"),
        ("ages 3 and up", "at least"),
        ("10+ years", "at least"),
        ("500+", "at least"),
        ("20 seconds or so", "about"),
        ("after October 2019", "over"),
        ("no later than 5 pm", "at most"),
        ("carry over 5 days", ""),
        ("spread over 12 months", ""),
        ("Nova Max 256 GB", ""),
    ],
)
def test_bounds(text, bound):
    assert only(text).bound == bound


@pytest.mark.parametrize("code", ["IP68", "IPX4"])
def test_a_code_is_not_a_quantity(code):
    assert only(f"rated {code}").code


@pytest.mark.parametrize("text", ["", "no figures here", "It may march on."])
def test_plain_words_hold_no_value(text):
    assert find_values(text) == ()


FIGURE_PIECES = (
    "0 1 2 3 5 10 12 24 59 007 000 500 1999 2018 19 . . , , / / ⁄ : - - – + ± ^ ** e E x × ' \" ( ) ² ⁷ ⁻ ⁰ ₀ ₂ ½ ⅞ "
    "٣ ５ $ € Rs % ° k K m M bn g h s in ft per p.m. a an half of and to out one hundred million third point dozen May "
    "① Ⅳ Q1 noon ſix fİve ſecond K"
).split() + [" ", " ", " ", "\u00a0", "\u202f"]


def figure_noise(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        yield "".join(rng.choice(FIGURE_PIECES) + rng.choice(["", " "]) for _ in range(rng.randint(1, 12)))


@pytest.mark.parametrize("seed", range(3))
def test_the_values_of_any_text_are_finite_in_order_and_apart(seed):
    for text in [*noise(seed, 300), *figure_noise(seed, 1500)]:
        end = 0
        for value in find_values(text, label_unit(text)):
            assert end <= value.start <= value.figure_start < value.end <= len(text), repr(text)
            assert value.text == text[value.start : value.end], repr(text)
            assert all(map(math.isfinite, value.amounts)), repr(text)
            end = value.end


def test_every_spelling_in_the_tables_is_a_unit():
    for spelling in [*units._EVERYDAY, *units._EXACT, *units._OWN]:
        assert units.find_unit(spelling).dimension != "dimensionless", spelling
