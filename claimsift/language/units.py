"""Units as people spell them. Pint converts them; this module decides which spellings are units at all."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

COUNT, PERCENT, ANGLE = "count", "percent", "angle"
LENGTH, MASS, TIME, TEMPERATURE = "[length]", "[mass]", "[time]", "[temperature]"
CURRENCY_SIGNS = "$€£₹¥₩₽₺₪₦₱฿"


@dataclass(frozen=True)
class Unit:
    dimension: str
    scale: float = 1.0
    offset: float = 0.0
    spelling: str = field(default="", compare=False)

    @property
    def is_physical(self) -> bool:
        return "[" in self.dimension  # as Pint writes its dimensions

    def to_base(self, number: float) -> float:
        return number * self.scale + self.offset

    def written_with(self, number: str) -> str:
        """The number with this unit: "$5", "5%", "5 kg"."""
        if self.spelling.endswith(tuple(CURRENCY_SIGNS)):
            return self.spelling + number
        is_sign = len(self.spelling) == 1 and not self.spelling.isalpha()
        return number + self.spelling if is_sign else f"{number} {self.spelling}".strip()


def _table(text: str) -> dict[str, str]:
    """Read "meaning: spelling, spelling | meaning: …" as {spelling: meaning}."""
    groups = (group.split(": ") for group in re.split(r" \| |\n", text.strip()))
    return {spelling: meaning for meaning, spellings in groups for spelling in spellings.split(", ")}


# Pint alone would read "MP" as megapoise and "as" as a time, so only the spellings below are put to it.
# These are read in any letter case, with a plural s, and with a hyphen for a space.
_EVERYDAY = _table("""
inch: inch, inches, in, ", ”, ″, '' | foot: foot, feet, ft, ', ’, ′ | yard: yard, yd | mile: mile, mi
nautical_mile: nautical mile, nmi | micrometer: micron | millimeter: mm | centimeter: cm | kilometer: km
hectare: hectare, ha | acre: acre | meter ** 2: sqm | foot ** 2: sqft
kilogram: kg, kilo | gram: gm, gramme | milligram: mg | microgram: mcg | pound: pound, lb | ounce: ounce, oz
tonne: tonne, metric ton, metric tonne | ton: ton | carat: carat | gram / meter ** 2: gsm
liter: l, ltr | milliliter: ml, cc | fluid_ounce: fl oz, floz, fluid ounce | gallon: gallon, gal, us gallon, us gal
imperial_gallon: imperial gallon, uk gallon | quart: quart, qt | pint: pint | cup: cup | oil_barrel: bbl
tablespoon: tablespoon, tbsp | teaspoon: teaspoon, tsp
second: sec | millisecond: msec | minute: minute, min | hour: hour, hr, h | day: day | week: week, wk
2 * week: fortnight | month: month, mo | year: year, yr | 10 * year: decade | century: century, centuries
degC: °c, ℃, ° c, degree celsius, degrees celsius, degrees centigrade, degrees c, deg c, celsius, centigrade
degF: °f, ℉, ° f, degree fahrenheit, degrees fahrenheit, degrees f, deg f, fahrenheit | kelvin: kelvin
ampere: amp | milliampere: ma, milliamp | volt: v, vac, vdc, vrms, v ac, v dc | millivolt: mv
kilovolt: kv, kvac, kvdc | watt: w, wp | kilowatt: kw, kwp | kV * A: kva | horsepower: hp, bhp, horsepower
ohm: ω | kiloohm: kohm, kilohm | megaohm: megohm | microfarad: uf
mA * hour: mah, milliamp hour, milliampere hour | A * hour: ah, amp hour, ampere hour
W * hour: wh, whr, watt hour | kW * hour: kwh, kilowatt hour | MW * hour: megawatt hour | GW * hour: gigawatt hour
kilocalorie: kcal, calorie, kilocalorie | kilojoule: kj | Btu: btu
hertz: hz | kilohertz: khz | megahertz: mhz | gigahertz: ghz
kilobyte: kb, kbyte | megabyte: mb, mbyte | gigabyte: gb, gig | terabyte: tb | petabyte: pb
kibibyte: kib | mebibyte: mib | gibibyte: gib | tebibyte: tib | kilobit: kbit | megabit: mbit | gigabit: gbit
bit / second: bps, bit/s, bits per second | kilobit / second: kbps | megabit / second: mbps | gigabit / second: gbps
bar: bar | millibar: mbar, millibar | psi: psi, psig | atmosphere: atm | mmHg: mmhg, mm hg | kilopascal: kpa
force_pound: lbf | force_kilogram: kgf | N * m: n·m, newton metre, newton meter
foot * force_pound: ft lb, lb ft, ft·lb, ft lbf, foot pound | inch * force_pound: in lb, lb in, inch pound
mile / hour: mph | kilometer / hour: kph, kmh, kmph | knot: knot | mile / gallon: mpg
gallon / minute: gpm | gallon / hour: gph | liter / minute: lpm | foot ** 3 / minute: cfm
candela / meter ** 2: nit | candela: cd, candela | lumen: lumen, lm | lux: lux, lx
""")
# These are read only in this letter case.
_EXACT = _table("""
N * m: Nm, N m | tonne: t | kilotonne: kt | megatonne: Mt | day: d | kelvin: K | degC: C | degF: F
kilobit / second: kb/s, Kb/s | megabit / second: Mb/s | gigabit / second: Gb/s | megabyte / second: MBps
""")
_SI_SYMBOL = re.compile(
    r"""[nµumck]?m | [nµumk]?g | [nµum]?s | [µumcdh]?[lL] | [nµumk]?A | [µumkM]?(?:V|VA|N) | [mhkMG]?Pa
    | [µumkMGT]?(?:W|Wh|Hz|J|Ω) | [pnµum]F | [nµum]H | [nµum]?mol | [kMG]?eV | [µum]?(?:Sv|Gy)""",
    re.VERBOSE,
)
_SI_NAME = re.compile(
    r"(?:(?:pico|nano|micro|milli|centi|deci|hecto|kilo|mega|giga|tera|peta) ?)?"
    r"(?:met(?:er|re)|lit(?:er|re)|gram|second|ampere|volt|watt|hertz|pascal|newton|joule|ohm|farad|byte)"
    r"|(?:kilo|mega|giga)bit"
)
# Units that Pint lacks or would take for plain numbers, as "dimension scale".
_OWN = _table("""
count 1: x, ×, times, fold | percent 1: %, percent, per cent, pct | percent 0.1: ‰ | ppm 1: ppm, parts per million
ppm 0.001: ppb, parts per billion | points 1: percentage point | points 0.01: basis point | angle 1: °, degree, deg
workdays 1: business day, working day, workday | workhours 1: business hour, working hour
pixels 1: pixel, px | megapixels 1: mp, megapixel | density 1: ppi, pixels per inch | dots 1: dpi, dots per inch
frames 1: fps, frames per second | turns 1: rpm, revolutions per minute | beats 1: bpm, beats per minute
decibels 1: db, dba, db(a), decibel | power_level 1: dbm | gain 1: dbi | bits 1: bit | doses 1: iu | gauge 1: awg
fuel_use 1: l/100km, l/100 km
USD 1: $, us$, dollar, us dollar | USD 0.01: cent, ¢ | EUR 1: €, euro | EUR 0.01: euro cent | INR 1: ₹, rupee
GBP 1: £, pounds sterling | GBP 0.01: pence, p | JPY 1: ¥, yen | CNY 1: yuan, rmb, cn¥ | CHF 1: swiss franc
CAD 1: c$, ca$, canadian dollar | AUD 1: a$, au$, australian dollar | NZD 1: nz$ | HKD 1: hk$ | SGD 1: s$
BRL 1: r$ | MXN 1: mx$ | KRW 1: ₩ | RUB 1: ₽ | TRY 1: ₺ | ILS 1: ₪ | NGN 1: ₦ | PHP 1: ₱ | THB 1: ฿ | PLN 1: zł
""")
# Codes that are also common words or names, such as TRY and PHP, are left out.
CURRENCY_CODES = (
    "USD EUR GBP INR JPY CNY CHF CAD AUD NZD HKD SGD BRL MXN KRW SEK NOK DKK PLN CZK HUF ZAR AED ILS NGN THB".split()
)
_AREA_OR_VOLUME = re.compile(r"(?P<word>square|sq|cubic|cu) (?P<after>.+)|(?P<before>\w+?)\^?(?P<sign>[²³23])", re.I)
_EXPONENTS = {"²": 2, "2": 2, "³": 3, "3": 3, "square": 2, "sq": 2, "cubic": 3, "cu": 3}
_PER = re.compile(r"/| per | an? (?=hour|minute|second)", re.IGNORECASE)
_LOOKALIKES = str.maketrans({"μ": "µ", "\u2126": "Ω", "º": "°", "˚": "°", "-": " ", ".": None})
_BASE_DIMENSIONS = (MASS, LENGTH, TIME, "[current]", TEMPERATURE, "[substance]", "[luminosity]")
_DAY = 24 * 60 * 60


def is_money(dimension: str) -> bool:
    return len(dimension) == 3 and dimension.isupper()


@lru_cache(maxsize=20_000)
def find_unit(spelling: str) -> Unit | None:
    """The unit that is spelled exactly so, such as "kg", "m³/h" or "litres per minute"."""
    plain = spelling.translate(_LOOKALIKES)
    if expression := _expression(plain):
        unit: Unit | None = _physical(expression)
    else:
        unit = _own_unit(plain) or _quotient(plain)
    return replace(unit, spelling=spelling) if unit else None


def _singular_forms(spelling: str) -> tuple[str, ...]:
    lower = spelling.lower()
    is_plural = len(lower) > 2 and lower.endswith("s") and lower not in ("has", "ins")
    return (lower, lower[:-1]) if is_plural else (lower,)


def _own_unit(spelling: str) -> Unit | None:
    if spelling.upper() in CURRENCY_CODES:
        return Unit(spelling.upper())
    for form in _singular_forms(spelling):
        if form in _OWN:
            dimension, scale = _OWN[form].split()
            return Unit(dimension, float(scale))
    return None


def _quotient(spelling: str) -> Unit | None:
    """One unit per another. A day or more is no part of a unit, so "5 mg per day" is as much as "5 mg daily"."""
    expressions = [_expression(part) for part in _PER.split(spelling)]
    if len(expressions) != 2 or not all(expressions):
        return None
    above, below = (_physical(str(expression)) for expression in expressions)
    if above.offset or below.offset or (below.dimension == TIME and below.scale >= _DAY):
        return None
    if above.dimension == below.dimension:
        return Unit(f"ratio of {above.dimension}", above.scale / below.scale)
    return _physical(f"({expressions[0]}) / ({expressions[1]})")


def _expression(spelling: str) -> str | None:
    """What Pint calls this unit."""
    if spelling in _EXACT:
        return _EXACT[spelling]
    if _SI_SYMBOL.fullmatch(spelling):
        return spelling
    for form in _singular_forms(spelling):
        if form in _EVERYDAY:
            return _EVERYDAY[form]
        if _SI_NAME.fullmatch(form):
            return form.replace(" ", "")
    if not (power := _AREA_OR_VOLUME.fullmatch(spelling)):
        return None
    base = _expression(power["after"] or power["before"])
    exponent = _EXPONENTS.get((power["word"] or power["sign"]).lower())
    can_be_raised = base and (_physical(base).dimension == LENGTH or base == "s")  # as in m/s²
    return f"{base} ** {exponent}" if can_be_raised and exponent else None


@cache
def _physical(expression: str) -> Unit:
    if expression in ("degC", "degF"):
        zero, one = (_registry().Quantity(n, expression).to("kelvin").magnitude for n in (0, 1))
        return Unit(TEMPERATURE, one - zero, zero)
    base = _registry().Quantity(expression).to_base_units()
    # Pint counts information as a plain number, which would make a data rate a frequency.
    information = "[information] " if re.search("byte|bit", expression) else ""
    # Its name for a dimension lists the parts in the order that it met them, so they are put in one order.
    powers = {name: base.dimensionality[name] for name in _BASE_DIMENSIONS if name in base.dimensionality}
    return Unit(information + str(_registry().UnitsContainer(powers)), float(base.magnitude))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
