"""The values in the passages that a claimed value can be compared with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimsift.checker.values.attributes import ALIKE, Fit, Wanted, fit
from claimsift.checker.values.entries import Entry, Reading, entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.relation import Relation, relate
from claimsift.documents import Passage
from claimsift.language.codes import Code
from claimsift.language.units import LENGTH, is_money
from claimsift.language.values import CODE, COUNT, DATE, Value, find_values
from claimsift.language.words import term, term_set

_SIDES = term_set("thick wide tall long deep high")


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    entry: Entry
    reading: Reading
    relation: Relation
    fit: Fit

    @property
    def value(self) -> Value:
        return self.reading.value


def find_candidates(
    wanted: Wanted, claimed: Value, passages: Sequence[Passage], likeness: Likeness
) -> Iterator[Candidate]:
    for passage in passages:
        entry = entry_of(passage)
        for reading in entry.readings:
            written, lacks_unit = reading.value, reading.value.dimension != claimed.dimension
            value = _with_unit(reading.value, claimed) if lacks_unit else reading.value
            if value and value.shape == "size" and claimed.shape == "single":
                value = _side(value, claimed, wanted)
                reading = replace(reading, near=tuple(word for word in wanted.attribute if term(word) in _SIDES))
            if not value or (value.shape == "size") != (claimed.shape == "size"):
                continue
            relation = Relation.UNSURE if reading.is_denied else relate(claimed, value)
            is_inside = value.shape == "range" and claimed.shape == "single" and not claimed.bound
            if is_inside and not wanted.attribute and relation is Relation.SAME:
                relation = Relation.UNSURE  # any figure may happen to lie in some range
            # A number without its unit can agree with a claim, but cannot disagree.
            if lacks_unit and relation is not Relation.SAME and value.shape != "size":
                continue
            if not _has_other_conditions(wanted, passage, reading):
                reading = replace(reading, value=value)
                own_fit = fit(wanted, entry, reading, likeness)
                if not lacks_unit or "size" in (value.shape, written.shape) or own_fit.anchored >= ALIKE:
                    yield Candidate(passage, entry, reading, relation, own_fit)


def _with_unit(value: Value, claimed: Value) -> Value | None:
    """A source's value in the claim's unit, where one of the two states none."""
    if claimed.dimension == COUNT and value.dimension == CODE and value.text.isdigit() and int(value.text) > 99:
        return replace(value, dimension=COUNT, amounts=(float(value.text),), steps=(1,))
    if claimed.dimension == COUNT:
        is_grid = claimed.shape == value.shape == "size"
        amounts = tuple(amount / value.unit.scale for amount in value.amounts)
        steps = tuple(step / value.unit.scale for step in value.steps)
        return replace(value, dimension=COUNT, unit=claimed.unit, amounts=amounts, steps=steps) if is_grid else None
    if claimed.dimension == "lines" and value.shape == "size" and value.dimension in (COUNT, "pixels"):
        return replace(claimed, amounts=(min(value.amounts),), bound="", text=value.text)  # 1440p is 2560 x 1440
    is_bare = value.dimension == COUNT or (value.dimension == CODE and value.text.isdigit())
    if not is_bare or claimed.dimension == DATE or claimed.bound not in ("", "about", "up to"):
        return None
    numbers = value.amounts or (float(value.text),)
    if numbers[0] < (100 if value.dimension == CODE else 10) and not is_money(claimed.dimension):
        return None
    amounts = tuple(map(claimed.unit.to_base, numbers))
    steps = (claimed.unit.scale,) * len(amounts)
    return replace(value, dimension=claimed.dimension, amounts=amounts, steps=steps, unit=claimed.unit)


def _side(size: Value, claimed: Value, wanted: Wanted) -> Value | None:
    """One side of "160 x 76 x 9 mm": the least for thickness, otherwise the nearest, since their order varies."""
    sides = _SIDES & set(map(term, wanted.attribute))
    if not sides or size.dimension != LENGTH:
        return None
    is_thickness = term("thick") in sides and len(size.amounts) == 3
    side = min(range(len(size.amounts)), key=lambda n: abs(size.amounts[n] - (not is_thickness) * claimed.amounts[0]))
    unit = size.text[max((n for n, c in enumerate(size.text) if c.isdigit()), default=0) + 1 :]
    text = f"{size.amounts[side] / size.unit.scale:g}{unit}"
    return replace(size, shape="single", amounts=(size.amounts[side],), steps=(size.steps[side],), text=text)


def _has_other_conditions(wanted: Wanted, passage: Passage, reading: Reading) -> bool:
    """Whether the figure is for another year, variant or condition than the claim's."""
    if not wanted.conditions:
        return False
    start, end = passage.text.rfind("\n", 0, reading.value.start) + 1, passage.text.find("\n", reading.value.end)
    line = passage.text[start : end if end > 0 else None]
    stated = find_values(" ; ".join((*passage.headings[-1:], passage.label, passage.column, line)))
    stated = stated or tuple(value for value in find_values(passage.title) if value.dimension == DATE)
    for condition in wanted.conditions:
        others = [v for v in stated if v.dimension == condition.dimension and v.text != reading.value.text]
        if condition.code:
            beside = find_values(re.split(r"[,;/\n]", passage.text[reading.value.end :])[0])  # "3x USB 2.0, 1x USB 3.0"
            codes = _parallel(condition.code, beside) or _parallel(condition.code, others)
            if codes and not any(map(condition.code.is_same, codes)):
                return True
        elif condition.dimension != COUNT and {relate(condition, other) for other in others} == {Relation.DIFFERENT}:
            return True
    return False


def _parallel(code: Code, values: Sequence[Value]) -> list[Code]:
    return [value.code for value in values if value.code and code.is_parallel(value.code)]
