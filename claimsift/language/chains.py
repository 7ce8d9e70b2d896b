"""Numbers that share their units: "160 x 76 x 9 mm", "5-14 V", "850/900 MHz", "7 and 12 kg"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from claimsift.language.clock import clock_at
from claimsift.language.dates import dates_at
from claimsift.language.measures import Measure, measure_at
from claimsift.language.nearby import is_before_plural, is_name, word_before
from claimsift.language.units import ANGLE, COUNT, LENGTH, TEMPERATURE, Unit, is_money
from claimsift.language.value import DATE, PLAIN, Shape, Value

_JOINT = re.compile(
    r"""(?:\ ?\(?[LWHD]\)?(?=\ ?[x×]))?[ -]?(?P<size>[x×*]|by\b)[ -]?
    |\ ?(?P<range>[-–—~]|\.\.\.|…|-?to\b-?|up\ to\b|through\b)\ ?
    |(?P<list>\ ?(?:/|±|\+/?[-−–])\ ?|,?\ (?:and|or)\ )
    |(?P<comma>,\ )""",
    re.VERBOSE | re.IGNORECASE,
)
_RUNS_ON = re.compile(r":\d|(?![xX]\d|[LWHD]\b)[A-Za-z]")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_BEFORE_YEAR = ("in", "since", "during", "until")
_IN_WORDS = ("words", "share")
_LONGEST_CHAIN = 12
_SIZE_DIMENSIONS = (LENGTH, "pixels", "dots", COUNT)


@dataclass(frozen=True)
class Link:
    joint: str  # to the link before: "size", "range", "list", "comma" or ""
    measure: Measure


def read_chain(text: str, start: int) -> list[Link]:
    """The number that starts here, and those that are joined to it."""
    if not (first := measure_at(text, start)):
        return []
    chain = [Link("", first)]
    while len(chain) < _LONGEST_CHAIN and (link := _next_link(text, chain)):
        chain.append(link)
    lone_commas = (n for n, link in enumerate(chain) if link.joint == "comma" and not _is_in_series(chain, n))
    return chain[: next(lone_commas, len(chain))]


def end_of_first_value(chain: list[Link]) -> int | None:
    return _groups(chain)[0][-1].measure.end if chain else None


def _is_in_series(chain: list[Link], n: int) -> bool:
    """One comma joins nothing: "8, 16 or 32 GB" shares a unit, and "page 8, 16 GB" does not."""
    neighbours = [chain[n - 1], *chain[n + 1 : n + 2]]
    return any(link.joint in ("comma", "list") for link in neighbours)


def _next_link(text: str, chain: list[Link]) -> Link | None:
    match = _JOINT.match(text, chain[-1].measure.end)
    measure = measure_at(text, match.end()) if match else None
    if not match or not measure or _opens_another_value(text, measure):
        return None
    first, last = chain[0].measure, chain[-1].measure
    joint, opener = str(match.lastgroup), word_before(text, first.start)
    if opener.lower() in _BEFORE_YEAR and _is_year(text, last) and not _is_year(text, measure):  # "in 2019 to 40%"
        return None
    if len(chain) == 1 and opener.lower() == "between" and "and" in match[0].lower():
        return Link("range", measure)
    if joint in ("size", "range"):
        return Link(joint, measure)
    has_own_unit = last.unit and not is_money(last.unit.dimension)
    is_part_of_name = len(chain) == 1 and "and" in match[0] and not first.unit and is_name(opener)  # "Android 5 and"
    changes_form = (first.number.form in _IN_WORDS) != (measure.number.form in _IN_WORDS)  # "seats four and 20 kg"
    return (
        None if has_own_unit or is_part_of_name or changes_form or _is_article(text, measure) else Link(joint, measure)
    )


def _opens_another_value(text: str, measure: Measure) -> bool:
    """Whether the number is only the start of a date, a time, a ratio or a code."""
    if measure.unit:
        return False
    runs_on = _RUNS_ON.match(text, measure.end)
    return bool(runs_on or dates_at(text, measure.start) or clock_at(text, measure.start))


def _is_article(text: str, measure: Measure) -> bool:
    return text[measure.start : measure.number.end].lower() in ("a", "an")


def chain_values(text: str, chain: list[Link], default_unit: Unit | None) -> Iterator[Value]:
    """A chain's sizes, ranges and single values. A unit serves the bare numbers before it."""
    for group in _groups(_with_shared_magnitude(chain)):
        measures = [_in_scale_of(default_unit, link.measure) for link in group]
        joint = group[-1].joint if len(group) > 1 else ""
        later_units = (link.measure.unit for link in chain if link.measure.end > measures[-1].end)
        shared = next(filter(None, later_units), None)
        if shared and joint == "size" and shared.dimension not in _SIZE_DIMENSIONS:  # "1440 x 720 and 60 Hz"
            shared = None
        from_label = None if is_before_plural(text, measures[-1].end) else default_unit
        unit = measures[-1].unit or measures[0].unit or shared or from_label or PLAIN
        yield from _group_values(text, measures, joint, unit)


def _groups(chain: list[Link]) -> list[list[Link]]:
    """The links of each size or range together, and the others alone."""
    groups: list[list[Link]] = []
    for link in chain:
        is_open = bool(groups) and groups[-1][-1].joint in ("", "list", "comma", link.joint)
        if is_open and link.joint in ("size", "range"):
            groups[-1].append(link)
        else:
            groups.append([link])
    return groups


def _with_shared_magnitude(chain: list[Link]) -> list[Link]:
    """Lend the second number's magnitude to the first where it fits: "2 to 3 million", not "500 to 3 million"."""
    if len(chain) != 2 or chain[1].joint not in ("range", "list"):
        return chain
    first, last = (link.measure.number for link in chain)
    measures_alike = chain[0].measure.unit in (None, chain[1].measure.unit)
    if not measures_alike or first.magnitude != 1 or not 0 < first.amount * last.magnitude <= last.amount:
        return chain
    return [Link("", replace(chain[0].measure, number=first.times(last.magnitude))), chain[1]]


def _in_scale_of(default_unit: Unit | None, measure: Measure) -> Measure:
    """Under a label such as "Revenue (in millions)", "$1,204" is in millions."""
    unit = measure.unit
    if not (default_unit and unit and is_money(unit.dimension)) or measure.number.magnitude != 1 or unit.scale != 1:
        return measure
    is_scaled = default_unit.dimension in (COUNT, unit.dimension) and default_unit.scale > 1
    return replace(measure, number=measure.number.times(default_unit.scale)) if is_scaled else measure


def _without_degree_sign(measure: Measure) -> Measure:
    return replace(measure, unit=None) if measure.unit and measure.unit.dimension == ANGLE else measure


def _group_values(text: str, measures: list[Measure], joint: str, unit: Unit) -> list[Value]:
    """Numbers that share a unit, as one size or range if their joint allows it, or else as a value each."""
    if unit.dimension == TEMPERATURE:  # "32° to 95° F"
        measures = list(map(_without_degree_sign, measures))
    is_uniform = all((measure.unit or unit).dimension == unit.dimension for measure in measures)
    if joint == "size" and is_uniform and unit.dimension in _SIZE_DIMENSIONS:
        return [quantity(measures, unit, "size")]
    if unit is PLAIN and all(_is_year(text, measure) for measure in measures):
        return [Value(m.start, m.end, DATE, (m.number.amount, 0, 0, 0)) for m in measures]
    if joint == "range" and is_uniform and len(measures) == 2:
        ranged = quantity(measures, unit, "range")
        if ranged.amounts[0] < ranged.amounts[1]:
            return [ranged]
    shared_unit = PLAIN if joint == "size" else unit  # "4 x 1.8 GHz" is a count and a quantity
    return [quantity([measure], measure.unit or shared_unit) for measure in measures]


def _is_year(text: str, measure: Measure) -> bool:
    if not _YEAR.fullmatch(text, measure.start, measure.end):
        return False
    if word_before(text, measure.start).lower() in _BEFORE_YEAR:
        return True
    is_in_list = "/" in text[max(0, measure.start - 2) : measure.end + 2]
    return not is_in_list and not is_before_plural(text, measure.end)


def quantity(measures: list[Measure], unit: Unit, shape: Shape = "single") -> Value:
    """One value from its numbers. Each takes the first unit at or after it: "105 x 45 mm by 1.2 cm"."""
    units = [next((later.unit for later in measures[n:] if later.unit), unit) for n in range(len(measures))]
    numbers = [measure.number for measure in measures]
    return Value(
        start=measures[0].start,
        end=measures[-1].end,
        dimension=unit.dimension,
        amounts=tuple(own.to_base(number.amount) for number, own in zip(numbers, units, strict=True)),
        shape=shape,
        steps=tuple(number.step * own.scale for number, own in zip(numbers, units, strict=True)),
        round_step=numbers[0].round_step * units[0].scale,
        unit=units[0],
        magnitude=numbers[-1].magnitude,
    )
