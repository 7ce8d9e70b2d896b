"""The values in a text: quantities, counts, ranges, sizes, dates, ratios, codes and versions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest
from typing import Literal

from claimsift.language.codes import Code, read_code
from claimsift.language.dates import find_dates
from claimsift.language.lexicon import usual_tag
from claimsift.language.numbers import NUMBER, Number, magnitude, read_number
from claimsift.language.units import LENGTH, TIME, Unit, find_unit, is_money
from claimsift.language.words import FUNCTION_WORDS

COUNT, DATE, RATIO, CODE = "count", "date", "ratio", "code"
Bound = Literal["", "about", "up to", "at most", "at least", "under", "over"]  # "up to" states a limit, as a value


@dataclass(frozen=True)
class Value:
    start: int  # of its bound or hedge, if it has one
    end: int
    text: str
    dimension: str
    amounts: tuple[float, ...] = ()  # in base units; year, quarter, month and day for a date
    shape: Literal["single", "range", "size"] = "single"
    bound: Bound = ""
    steps: tuple[float, ...] = ()  # the precision of each amount
    round_step: float = 0
    unit: Unit = Unit(COUNT)
    code: Code | None = None
    figure_start: int = 0  # where it starts without its bound


_BOUNDS: dict[Bound, str] = {
    "up to": r"up\s?to(?: an? \w+ of)?|as (?:much|many|high) as|a maximum of|max\.?|within|≤|<=",
    "at most": r"at most|(?:no|not) more than",
    "at least": r"at least|(?:no|not) (?:less|fewer) than|as (?:little|few|low) as|a minimum of|≥|>=",
    "under": r"(?:just |well )?(?:under|below|(?:less|fewer|lower|lighter|shorter) than)|before|<",
    "over": r"(?:just |well )?(?:over|above|(?:more|greater|higher|longer) than)|in excess of|exceed(?:s|ing)|>",
    "about": r"about|(?<!built )around|approx(?:imately|\.)?|roughly|nearly|almost|circa|ca\.|close to|an estimated|~|≈",
}
_BOUND = re.compile(
    "(?<![^\\W\\d])(?:"
    + "|".join(f"({pattern})" for pattern in _BOUNDS.values())
    + r")(?: (?:an?|just|only|about|around|approximately|roughly))?\s?$",
    re.I,
)
_BOUND_AFTER = re.compile(r" or (?:(more|higher|above|older|later|greater)|less|fewer|lower|below)\b")
_START = re.compile(r"(?:US|C|A)?[$€£₹¥] ?|\b(?:USD|EUR|GBP|INR|CHF|Rs\.?) ?(?=\d)|[-−–+.](?=\d)|[^\W_]+")
_UNIT_PIECE = re.compile(
    r"""[ \u00a0-]?(?:[°º˚] ?[CF]\b|[^\W\d_]+[²³23]?(?![^\W_])|[^\W\d_]+(?=[x×]\d)|''|[%"”″°˚$€£×℃℉])|[/·]"""
)
_JOIN = re.compile(
    r"[ -]?(?P<size>[x×*]|by\b)[ -]?|\s?(?P<range>[-–—~]|\.\.\.|…|to\b|up to\b)\s?|(?P<list>\s?/\s?|,? (?:and|or) )"
)
_CLOCK = re.compile(
    r"(?P<hour>[01]?\d|2[0-3])(?=:(?:00|15|30|45)\b|(?::\d\d)? ?[ap]\.?m\b)(?::(?P<minute>\d\d))?(?: ?(?P<half>[ap])\.?m\b)?",
    re.IGNORECASE,
)
_VIDEO_FORMAT = re.compile(r"[48]K\b")  # 2160p and 4320p
_RATIO = re.compile(r"(\d{1,7}(?:\.\d)?):([1-9]\d?)(?![\d:])")
_ONE_PERIOD = re.compile(
    r"(?:(?<=after )|(?<=within )|(?<=for )|(?<=lasts )|(?<=than )|(?<=about )|(?<=to )|(?<=in )|(?<=of )|(?<=takes )|(?<=under )|(?<=over )|^)an? "
)
_LABEL_UNIT = re.compile(r"[(\[]\s*(?:in )?([^()\[\]]{1,20}?)\s*[)\]]\W*$|(?:_|, | in )([^\s_]{1,12})$")
_PLAIN = Unit(COUNT)
_PLAIN_MARKS = str.maketrans("\u2010\u2011\u00a0", "-- ")


def label_unit(label: str) -> Unit | None:
    """The unit that stands in a label or header: "Weight (kg)", "weight_g", "Revenue (€ millions)"."""
    if not (match := _LABEL_UNIT.search(label[-40:])):
        return None
    spelling = match[1] or match[2]
    return find_unit(spelling) or find_unit(spelling.upper()) or find_unit("°" + spelling) or _scaled_money(spelling)


def _scaled_money(spelling: str) -> Unit | None:
    words = re.findall(r"[$€£₹¥]|[A-Za-z]+", spelling)
    scale = next(filter(None, (magnitude(word) for word in words)), None)
    currency = next((unit for word in words if (unit := find_unit(word)) and is_money(unit.dimension)), None)
    return Unit(currency.dimension, scale) if currency and scale else None


@lru_cache(maxsize=50_000)
def find_values(text: str, default_unit: Unit | None = None) -> tuple[Value, ...]:
    """Every value in the text, in order. Bare numbers take `default_unit`."""
    written, text = text, text.translate(_PLAIN_MARKS)
    dates = {start: (end, date) for start, end, date in find_dates(text)}
    values: list[Value] = []
    position = 0
    while opening := _START.search(text, position):
        start = opening.start()
        if start in dates:
            found = [Value(start, dates[start][0], "", DATE, dates[start][1])]
        elif opening[0] in "-−–+." and text[max(0, start - 1) : start].strip(" (~/"):
            found = []  # a hyphen or a full stop, not a sign
        else:
            found = _read(text, opening, default_unit, values[-1].end if values else 0)
        for value in found:
            values.append(_with_bound(text, value, values[-1].end if values else 0))
        position = max(values[-1].end if found else 0, opening.end())
    return tuple(replace(value, text=written[value.start : value.end]) for value in _joined(text, values))


def _joined(text: str, values: list[Value]) -> Iterator[Value]:
    """Add up a measure in two units: "6 h 40 min", "5 ft 3 in"."""
    skip = None
    for value, following in zip_longest(values, values[1:]):
        if value is skip:
            continue
        is_pair = following and value.shape == following.shape == "single" and value.dimension == following.dimension
        is_smaller = is_pair and value.unit.scale and round(value.unit.scale / following.unit.scale) in (12, 16, 24, 60)
        if is_smaller and text[value.end : following.start] in ("", " ", " and ") and not following.bound:
            if following.amounts[0] < value.unit.scale:
                amount, skip = value.amounts[0] + following.amounts[0], following
                value = replace(value, end=following.end, amounts=(amount,), steps=following.steps)
        yield value


def _read(text: str, opening: re.Match[str], default_unit: Unit | None, earliest: int) -> list[Value]:
    start = opening.start()
    currency = find_unit(opening[0].strip(" .")) if text[opening.end() : opening.end() + 1].isdigit() else None
    currency = currency if currency and is_money(currency.dimension) else None
    if clock := _CLOCK.match(text, start):
        hour = int(clock["hour"]) % 12 + 12 * (clock["half"].lower() == "p") if clock["half"] else int(clock["hour"])
        return [Value(start, clock.end(), "", "time of day", (60.0 * hour + int(clock["minute"] or 0),), steps=(1,))]
    if video := _VIDEO_FORMAT.match(text, start):
        return [Value(start, video.end(), "", "lines", (540.0 * int(video[0][0]),), steps=(1,), unit=Unit("lines"))]
    if ratio := _RATIO.match(text, start):
        return [Value(start, ratio.end(), "", RATIO, (float(ratio[1]) / float(ratio[2]),))]
    if (
        (one := _ONE_PERIOD.match(text, start))
        and (period := _unit_at(text, one.end()))
        and period[0].dimension == TIME
    ):
        half = text.startswith(" and a half", period[1])
        number = Number(1.5, 0.1, 0.1, one.end()) if half else Number(1, 1, 1, one.end())
        return [_quantity(start, period[1] + half * len(" and a half"), [number], period[0], "single")]
    chain = list(_chain(text, opening.end() if currency else start, currency))
    has_unit = any(link.unit for link in chain)
    if not has_unit and (code := read_code(text, start, chain[-1].end if chain else None, earliest)):
        first, end, parsed = code
        return [Value(first, end, "", CODE, code=parsed)]
    return list(_chain_values(text, start, chain, default_unit))


@dataclass(frozen=True)
class _Link:
    """One number in a chain such as "160 x 76 x 9 mm", "5-14 V" or "850/900 MHz"."""

    join: str
    start: int
    end: int
    number: Number
    unit: Unit | None


def _chain(text: str, position: int, currency: Unit | None) -> Iterator[_Link]:
    join, has_unit = "", False
    is_between = text[max(0, position - 10) : position].lower().rstrip(" $€£").endswith("between")
    for _ in range(12):
        if not (match := NUMBER.match(text, position)) or (join and not match["digits"] and not match["words"]):
            return
        number = read_number(match, is_money=bool(currency))
        unit, end = (currency, number.end) if currency else _unit_at(text, number.end) or (None, number.end)
        if match["multiple"]:
            unit, end = None, number.end
        elif match["share"] and not unit:
            if "half" in match["share"] or match["share"] == "quarter":
                return
            number, unit = Number(number.amount * 100, 5, 5, number.end), find_unit("%")
        elif not unit and re.match(r"one(?:$|\W$|\W\W| (?:of|day|another|that|can|is)\b)", text[position:][:12], re.I):
            return
        if join == "list" and has_unit:
            return
        yield _Link(join, position, end, number, unit)
        if not (joint := _JOIN.match(text, end)) or match["multiple"]:
            return
        join = "range" if is_between and "and" in joint[0] else str(joint.lastgroup)
        has_unit = unit is not None
        position = joint.end() + (1 if currency and text[joint.end() : joint.end() + 1] in "$€£₹¥" else 0)


def _unit_at(text: str, position: int) -> tuple[Unit, int] | None:
    ends, end = [], position
    while len(ends) < 5 and (piece := _UNIT_PIECE.match(text, end)):
        ends.append(end := piece.end())
    for end in reversed(ends):
        spelling, after = text[position:end].lstrip(" \u00a0-").replace("\u00a0", " "), text[end : end + 12]
        if spelling in ("x", "X", "×") and re.match(r"\s?\d", after):
            continue  # the "by" of a size
        if (
            spelling == "in"
            and text[position] == " "
            and re.match(r" (?!x\b|wide|tall|long|deep|high|thick|diag)\w", after)
        ):
            continue  # the preposition
        if spelling in ("s", "p", "A", "N") and (text[position] != " ") == (spelling in "sN") and after[:1] != "/":
            if spelling != "A" or re.match(r"[ -][A-Z]", after):
                continue  # "the 1990s", "p. 4", "2 A-levels"
        if spelling in '"”' and text.count('"', max(0, position - 80), position) % 2 and "inch" not in text[:200]:
            if re.search(r"""["“][A-Z]""", text[max(0, position - 80) : position]):
                continue  # a closing quotation mark
        if spelling not in ("has", "as") and (unit := find_unit(spelling)):
            return (_PLAIN if unit.dimension == "factor" else unit), end
    return None


def _chain_values(text: str, start: int, chain: list[_Link], default_unit: Unit | None) -> Iterator[Value]:
    """Group a chain's numbers into sizes, ranges and single values. A unit serves the bare numbers before it."""
    groups: list[list[_Link]] = []
    for link in chain:
        if groups and link.join in ("size", "range") and groups[-1][-1].join in ("", "list", link.join):
            groups[-1].append(link)
        else:
            groups.append([link])
    for group in groups:
        later = next((link.unit for link in chain if link.unit and link.end >= group[-1].end), None)
        unit = later or group[0].unit or default_unit or _PLAIN
        first, last = (start if group is groups[0] else group[0].start), group[-1]
        if unit.dimension == "[temperature]":  # "32° to 95° F"
            group = [replace(link, unit=None) if link.unit == find_unit("°") else link for link in group]
        is_size = last.join == "size" and len(group) > 1 and unit.dimension in (LENGTH, "pixels", "dots", COUNT)
        is_range = last.join == "range" and len(group) == 2 and group[0].number.amount < last.number.amount
        if unit is _PLAIN and all(_is_year(text, link) for link in group) and not is_size:
            yield from (Value(link.start, link.end, "", DATE, (link.number.amount, 0, 0, 0)) for link in group)
        elif (is_size or is_range) and all(link.unit in (None, unit) for link in group):
            yield _quantity(first, last.end, [link.number for link in group], unit, "size" if is_size else "range")
        elif is_size and all((link.unit or unit).dimension == LENGTH for link in group):  # "105 x 45 mm by 1.2 cm"
            units = [
                next(later.unit or unit for later in group[n:] if later.unit or later is last)
                for n in range(len(group))
            ]
            sides = [
                _quantity(first, last.end, [link.number], own, "size") for link, own in zip(group, units, strict=True)
            ]
            yield replace(
                sides[0], amounts=sum((s.amounts for s in sides), ()), steps=sum((s.steps for s in sides), ())
            )
        else:
            for link in group:  # "4 x 1.8 GHz" is a count and a quantity
                own = link.unit or (_PLAIN if last.join == "size" and len(group) > 1 else unit)
                yield _quantity(first if link is group[0] else link.start, link.end, [link.number], own, "single")


def _is_year(text: str, link: _Link) -> bool:
    following = re.match(r" ([a-z]+s)\b", text[link.end : link.end + 30])
    counts_things = following and following[1] not in FUNCTION_WORDS and usual_tag(following[1]) in ("NNS", "")
    is_in_list = "/" in text[max(0, link.start - 2) : link.end + 2]
    return bool(re.fullmatch(r"1[0-9]{3}|20\d\d", text[link.start : link.end])) and not counts_things and not is_in_list


def _quantity(
    start: int, end: int, numbers: list[Number], unit: Unit, shape: Literal["single", "range", "size"]
) -> Value:
    return Value(
        start,
        end,
        "",
        unit.dimension,
        tuple(unit.to_base(number.amount) for number in numbers),
        shape,
        steps=tuple(number.step * unit.scale for number in numbers),
        round_step=numbers[0].round_step * unit.scale,
        unit=unit,
    )


def _with_bound(text: str, value: Value, earliest: int) -> Value:
    start, end = value.start, value.end
    bound: Bound = ""
    window = max(earliest, start - 30)
    if value.dimension != CODE and (before := _BOUND.search(text, window, start)):
        if (value.dimension == DATE) == (before[0].lower().startswith("before")) or before.lastindex == len(_BOUNDS):
            start, bound = before.start(), list(_BOUNDS)[(before.lastindex or 1) - 1]
    elif value.shape == "range" and (opener := re.search(r"\b(?:between|from) $", text[window:start], re.I)):
        start = window + opener.start()
    elif value.dimension != CODE and (after := _BOUND_AFTER.match(text, end)):
        end, bound = after.end(), "at least" if after[1] else "at most"
    return replace(value, start=start, end=end, bound=bound, figure_start=value.start)
