"""Numbers that share their units: "160 x 76 x 9 mm", "5-14 V", "850/900 MHz"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from claimsift.language.lexicon import usual_tag
from claimsift.language.numbers import NUMBER, Number, read_number
from claimsift.language.units import LENGTH, Unit, find_unit
from claimsift.language.value import COUNT, DATE, PLAIN, Shape, Value
from claimsift.language.words import FUNCTION_WORDS

_UNIT_PIECE = re.compile(
    r"""[ -]?(?:[°º˚] ?[CF]\b|[^\W\d_]+[²³23]?(?![^\W_])|[^\W\d_]+(?=[x×]\d)|''|[%"”″°˚$€£×℃℉])|[/·]"""
)
_JOIN = re.compile(
    r"[ -]?(?P<size>[x×*]|by\b)[ -]?|\s?(?P<range>[-–—~]|\.\.\.|…|to\b|up to\b)\s?|(?P<list>\s?/\s?|,? (?:and|or) )"
)
_PRONOUN_ONE = re.compile(r"one(?:$|\W$|\W\W| (?:of|day|another|that|can|is)\b)", re.IGNORECASE)
_YEAR_AND_AGENT = re.compile(r"in [12]\d{3} by ", re.IGNORECASE)  # "founded in 1951 by two sisters" is no size
_LONGEST_CHAIN = 12


@dataclass(frozen=True)
class Link:
    join: str  # to the link before: "size", "range", "list" or ""
    start: int
    end: int
    number: Number
    unit: Unit | None


def read_chain(text: str, position: int, currency: Unit | None) -> Iterator[Link]:
    join = ""
    is_between = text[max(0, position - 10) : position].lower().rstrip(" $€£").endswith("between")
    for _ in range(_LONGEST_CHAIN):
        match = NUMBER.match(text, position)
        if not match or (join and not match["digits"] and not match["words"]):
            return
        if not (link := _link(match, join, currency)):
            return
        yield link
        if match["multiple"] or not (joint := _JOIN.match(text, link.end)):
            return
        join = "range" if is_between and "and" in joint[0] else str(joint.lastgroup)
        if join == "list" and link.unit:
            return
        if _YEAR_AND_AGENT.fullmatch(text, max(0, link.start - 3), joint.end()):
            return
        position = joint.end() + bool(currency and text[joint.end() : joint.end() + 1] in "$€£₹¥")


def _link(match: re.Match[str], join: str, currency: Unit | None) -> Link | None:
    number = read_number(match, is_money=bool(currency))
    if currency or match["multiple"]:
        return Link(join, match.start(), number.end, number, currency)
    if (found := unit_at(match.string, number.end)) and found[0].dimension == "lines" and number.amount < 100:
        found = Unit("GBP", 0.01), found[1]  # pence
    if found:
        return Link(join, match.start(), found[1], number, found[0])
    if match["share"] and "half" not in match["share"] and match["share"] != "quarter":  # "two thirds"
        return Link(join, match.start(), number.end, Number(number.amount * 100, 5, 5, number.end), find_unit("%"))
    is_word = match["share"] or _PRONOUN_ONE.match(match.string, match.start())
    return None if is_word else Link(join, match.start(), number.end, number, None)


def unit_at(text: str, position: int) -> tuple[Unit, int] | None:
    """The longest unit that starts here, and where it ends."""
    ends = [position]
    while len(ends) < 6 and (piece := _UNIT_PIECE.match(text, ends[-1])):
        ends.append(piece.end())
    for end in reversed(ends[1:]):
        spelling = text[position:end].lstrip(" -")
        if not _only_looks_like_unit(spelling, text, position, end) and (unit := find_unit(spelling)):
            return (PLAIN if unit.dimension == "factor" else unit), end
    return None


def _only_looks_like_unit(spelling: str, text: str, start: int, end: int) -> bool:
    after, is_spaced = text[end : end + 12], text[start] == " "
    if spelling in ("x", "X", "×"):
        return bool(re.match(r"\s?\d", after))  # the "by" of a size
    if spelling == "in":
        return is_spaced and bool(re.match(r" (?!x\b|wide|tall|long|deep|high|thick|diag)\w", after))
    if spelling in ('"', "”"):
        return bool(re.search(r"""(?:^|\W)["“][A-Z][^"”]*$""", text[max(0, start - 80) : start]))  # it closes a title
    if spelling == "A":
        return is_spaced and bool(re.match(r"-|\s[A-Z][a-z]", after))  # "2 A-levels"
    is_decade, is_page = spelling == "s" and not is_spaced, spelling == "p" and is_spaced
    return spelling == "has" or ((is_decade or is_page) and after[:1] != "/")


def chain_values(text: str, start: int, chain: list[Link], default_unit: Unit | None) -> Iterator[Value]:
    """Group a chain's numbers into sizes, ranges and single values. A unit serves the bare numbers before it."""
    groups: list[list[Link]] = []
    for link in chain:
        if groups and link.join in ("size", "range") and groups[-1][-1].join in ("", "list", link.join):
            groups[-1].append(link)
        else:
            groups.append([link if groups else replace(link, start=start)])
    for group in groups:
        later = next((link.unit for link in chain if link.unit and link.end >= group[-1].end), None)
        yield from _group_values(text, group, later or group[0].unit or default_unit or PLAIN)


def _group_values(text: str, group: list[Link], unit: Unit) -> Iterator[Value]:
    if unit.dimension == "[temperature]":  # "32° to 95° F"
        group = [replace(link, unit=None) if link.unit == find_unit("°") else link for link in group]
    join = group[-1].join if len(group) > 1 else ""
    is_uniform = all((link.unit or unit).dimension == unit.dimension for link in group)
    if join == "size" and is_uniform and unit.dimension in (LENGTH, "pixels", "dots", COUNT):
        yield quantity(group, unit, "size")
    elif unit is PLAIN and all(_is_year(text, link) for link in group):
        yield from (Value(link.start, link.end, DATE, (link.number.amount, 0, 0, 0)) for link in group)
    elif join == "range" and is_uniform and len(group) == 2 and _rises(ranged := quantity(group, unit, "range")):
        yield ranged
    else:  # "4 x 1.8 GHz" is a count and a quantity
        yield from (quantity([link], link.unit or (PLAIN if join == "size" else unit)) for link in group)


def _rises(value: Value) -> bool:
    return value.amounts[0] < value.amounts[1]


def _is_year(text: str, link: Link) -> bool:
    following = re.match(r" ([a-z]+s)\b", text[link.end : link.end + 30])
    counts_things = following and following[1] not in FUNCTION_WORDS and usual_tag(following[1]) in ("NNS", "")
    is_in_list = "/" in text[max(0, link.start - 2) : link.end + 2]
    is_plausible = re.fullmatch(r"1[0-9]{3}|20\d\d", text[link.start : link.end])
    return bool(is_plausible) and not counts_things and not is_in_list


def quantity(links: list[Link], unit: Unit, shape: Shape = "single") -> Value:
    """One value from its numbers. Each takes the first unit at or after it: "105 x 45 mm by 1.2 cm"."""
    units = [next((later.unit for later in links[n:] if later.unit), unit) for n in range(len(links))]
    amounts = tuple(own.to_base(link.number.amount) for link, own in zip(links, units, strict=True))
    steps = tuple(link.number.step * own.scale for link, own in zip(links, units, strict=True))
    round_step = links[0].number.round_step * units[0].scale
    value = Value(links[0].start, links[-1].end, unit.dimension, amounts, shape, steps, round_step, units[0])
    return replace(value, magnitude=links[-1].number.magnitude)
