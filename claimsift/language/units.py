"""Units as people spell them. Pint converts them; this module decides which words are units at all."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from claimsift.language.words import term_set


@dataclass(frozen=True)
class Unit:
    dimension: str
    scale: float = 1.0
    offset: float = 0.0
    spelling: str = field(default="", compare=False)

    def written_with(self, number: str) -> str:
        """The number with this unit: "$5", "5%", "5 kg"."""
        if self.spelling.endswith(tuple("$€£₹¥")):
            return self.spelling + number
        is_sign = len(self.spelling) == 1 and not self.spelling.isalpha()
        return number + self.spelling if is_sign else f"{number} {self.spelling}".strip()

    def to_base(self, number: float) -> float:
        return number * self.scale + self.offset


def _table(text: str) -> dict[str, str]:
    """Read "meaning: spelling, spelling | meaning: …" as {spelling: meaning}."""
    groups = (group.split(": ") for group in re.split(r" \| |\n", text.strip()))
    return {spelling: meaning for meaning, spellings in groups for spelling in spellings.split(", ")}


# Spellings in any letter case, with an optional plural s. Pint alone would read "MP" as megapoise and "as" as time.
_EVERYDAY = _table("""
inch: inch, inches, in, ", ”, ″, '' | foot: foot, feet, ft | yard: yard, yd | mile: mile, mi | micrometer: micron, um
millimeter: mm | centimeter: cm | kilometer: km | kilogram: kg, kilo | milligram: mg | microgram: mcg, ug | gram: gm
pound: pound, lb | ounce: ounce, oz | tonne: tonne, metric ton | ton: ton | fluid_ounce: fl oz, fluid ounce
gallon: gallon, gal | liter: l | milliliter: ml, cc | quart: quart | pint: pint | hectare: hectare, ha | acre: acre
second: sec | minute: minute, min | hour: hour, hr, h | day: day | week: week, wk | month: month | year: year, yr
2 * week: fortnight | decade: decade | degC: °c, ºc, ℃, ° c, degrees celsius, degrees c, deg c, celsius, centigrade
degF: °f, ºf, ℉, ° f, degrees fahrenheit, degrees f, deg f, fahrenheit | kelvin: kelvin
mA * hour: mah, milliamp-hour, milliamp hour, milliampere-hour, milliampere hour | A * hour: ah, amp-hour, amp hour
W * hour: wh, whr, watt-hour, watt hour, ampere-hour | kW * hour: kwh, kilowatt-hour, kilowatt hour | ampere: amp
volt: vac, vdc, v ac, v dc | hertz: hz | kilohertz: khz | megahertz: mhz | gigahertz: ghz | ohm: ω | kilowatt: kw
kilobyte: kb, kbyte | megabyte: mb, mbyte | gigabyte: gb, gig | terabyte: tb | gibibyte: gib | mebibyte: mib
kilobit / second: kbps, kbit/s | megabit / second: mbps, mbit/s | gigabit / second: gbps, gbit/s
bar: bar | millibar: mbar | psi: psi | atmosphere: atm | horsepower: hp, horsepower | N * m: n·m, newton-metre
mile / hour: mph | kilometer / hour: kph, kmh | gallon / minute: gpm | liter / minute: lpm | foot ** 3 / minute: cfm
kilocalorie: kcal, calorie | candela / meter ** 2: nit | lumen: lumen, lm | lux: lux | Btu: btu
""")

# Units outside physics, each with its dimension and scale.
_OWN = _table("""
percent 1: %, percent, per cent | pixels 1: pixel, px | megapixels 1: mp, megapixel, mpx, mpix
density 1: ppi, pixels per inch | dots 1: dpi, dots per inch | frames 1: fps, frames per second | lines 1: p
pages 1: ppm, pages per minute | turns 1: rpm, revolutions per minute | decibels 1: db, dba, db(a), decibel
power_level 1: dbm | angle 1: °, ˚, degree | factor 1: x, ×, times, fold | bits 1: bit | doses 1: iu
USD 1: $, us$, usd, dollar, us dollar | EUR 1: €, eur, euro | GBP 1: £, gbp | INR 1: ₹, inr, rupee, rs
JPY 1: ¥, jpy, yen | CNY 1: cny, yuan, rmb | CHF 1: chf | CAD 1: cad, c$ | AUD 1: aud, a$ | USD 0.01: cent
""")
_SI_SYMBOL = re.compile(r"[nµμmckMG]?(?:m|g|s|A|V|W|VA|Hz|Pa|N|J|Ω)|Nm|[µμ][lLF]|[np]F|mol|mmol")
_SI_NAME = re.compile(
    r"(?:nano|micro|milli|centi|kilo|mega|giga|tera)?"
    r"(?:met(?:er|re)|lit(?:er|re)|gram|second|ampere|volt|watt|hertz|pascal|newton|joule|ohm|byte)|(?:kilo|mega|giga)bit"
)
_POWERS = {"²": 2, "2": 2, "³": 3, "3": 3, "square": 2, "sq": 2, "cubic": 3, "cu": 3}

LENGTH, MASS, TIME = "[length]", "[mass]", "[time]"


def is_money(dimension: str) -> bool:
    return len(dimension) == 3 and dimension.isupper()


@lru_cache(maxsize=20_000)
def find_unit(spelling: str) -> Unit | None:
    """The unit that is spelled exactly so, such as "kg", "m³/h" or "litres per minute"."""
    unit = _meaning(spelling)
    return replace(unit, spelling=spelling) if unit else None


def _meaning(spelling: str) -> Unit | None:
    lower = spelling.lower()
    if own := _OWN.get(lower) or _OWN.get(lower.removesuffix("s")):
        dimension, scale = own.split()
        return Unit(dimension, float(scale)) if spelling != "P" else None
    if expression := _expression(spelling):
        return _physical(expression)
    above, *below = re.split(r"/| per ", spelling)
    parts = [_expression(part) for part in (above, *below)]
    if len(below) != 1 or not all(parts) or "deg" in str(parts):
        return None
    unit = _physical(f"({parts[0]}) / ({parts[1]})")
    return (
        unit
        if unit.dimension != "dimensionless"
        else Unit(f"ratio of {_physical(str(parts[0])).dimension}", unit.scale)
    )


def _expression(spelling: str) -> str | None:
    lower = spelling.lower()
    if _SI_SYMBOL.fullmatch(spelling):
        return "N * m" if spelling == "Nm" else spelling
    for form in (lower, lower.removesuffix("s")):
        if form in _EVERYDAY:
            return _EVERYDAY[form]
        if _SI_NAME.fullmatch(form):
            return form
    power = re.fullmatch(r"(square|sq|cubic|cu)\.? (.+)|(.+?)([²³23])", spelling)
    if power and (base := _expression(power[2] or power[3])) and _physical(base).dimension == LENGTH:
        return f"{base} ** {_POWERS[power[1] or power[4]]}"
    return None


@cache
def _physical(expression: str) -> Unit:
    if expression in ("degC", "degF"):
        zero, one = (_registry().Quantity(n, expression).to("kelvin").magnitude for n in (0, 1))
        return Unit("[temperature]", one - zero, zero)
    base = _registry().Quantity(expression).to_base_units()
    # Pint counts information as a plain number, which would make a data rate a frequency.
    information = "[information] " if re.search("byte|bit", expression) else ""
    return Unit(information + str(base.dimensionality), float(base.magnitude))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


# Words for a dimension itself. Any of them may name a value of it, as "weight" may name any mass.
_DIMENSION_NAMES = {
    MASS: term_set("weight"),
    LENGTH: term_set("size dimensions measures diagonal long"),
    TIME: term_set("life duration runtime lasts"),
    "1 / [time]": term_set("speed clock clocked frequency"),
    "[temperature]": term_set("temperature"),
    "[information] dimensionless": term_set("storage memory capacity space"),
    "pixels": term_set("resolution"),
    "lines": term_set("resolution"),
    "[length] ** 3": term_set("volume capacity holds"),
    "[length] ** 3 / [time]": term_set("flow delivers"),
    "[mass] * [length] ** 2 / [time] ** 3": term_set("power wattage produces draws consumes"),
    "[current]": term_set("current draw"),
    "decibels": term_set("noise loud sound"),
    "[luminosity] / [length] ** 2": term_set("brightness"),
    "[mass] * [length] ** 2 / [time] ** 3 / [current]": term_set("voltage supply"),
}


def names_of_dimension(dimension: str) -> frozenset[str]:
    return term_set("price") if is_money(dimension) else _DIMENSION_NAMES.get(dimension, frozenset())


def names_its_attribute(dimension: str) -> bool:
    """Whether a unit measures one thing only, as pixels per inch do, and unlike metres."""
    return dimension in (
        "pixels",
        "megapixels",
        "density",
        "dots",
        "frames",
        "lines",
        "pages",
        "turns",
        "ratio",
        "decibels",
    )
