"""A claimed quantity, count or date against the values of its dimension in the passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimsift.checker.values.attributes import Fit, Wanted, fit
from claimsift.checker.values.entries import Entry, Reading, entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Lead, Outcome, refuted, supported
from claimsift.checker.values.relation import Relation, relate
from claimsift.documents import Passage
from claimsift.language.units import LENGTH, is_money
from claimsift.language.values import CODE, COUNT, DATE, Value, find_values
from claimsift.language.words import term, term_set

_MARGIN = 0.3  # an equal value stands unless a different one fits the attribute better by this much
_NAMED, _SURELY_NAMED = 0.3, 0.6
_SIDES = term_set("thick wide tall long deep high")


@dataclass(frozen=True)
class _Candidate:
    passage: Passage
    entry: Entry
    value: Value
    relation: Relation
    fit: Fit


def compare_quantity(wanted: Wanted, passages: Sequence[Passage], likeness: Likeness) -> Outcome:
    claimed = wanted.value
    assert claimed is not None
    candidates = sorted(_candidates(wanted, claimed, passages, likeness), key=lambda c: -c.fit.score)
    if not candidates:
        return Outcome()
    best = candidates[0]
    close = [c for c in candidates if c.fit.score >= best.fit.score - _MARGIN and not c.fit.is_contrary]
    same = next((c for c in close if c.relation is Relation.SAME), None)
    if same and claimed.shape == "range" or same and claimed.bound in ("under", "over", "at least"):
        same = _holds_throughout(same, close, wanted)
    if same:
        is_alone = len({c.value.amounts for c in candidates if c.passage is not same.passage}) == 0
        if _is_sure(same, wanted) or (is_alone and same.entry.is_row and _speaks_for_itself(claimed, wanted)):
            return Outcome(supported(same.passage, "value_matches", f"The source says {_quoted(same)}."))
        return Outcome(leads=[Lead(same.passage, same.value.text, agrees=True)])
    if any(c.relation is Relation.UNSURE for c in close) or not close or best.fit.named < _NAMED:
        agreeing = [c for c in candidates if c.relation is Relation.SAME and not c.fit.is_contrary]
        return Outcome(leads=[Lead(c.passage, c.value.text, agrees=True) for c in agreeing[:1]])
    best = _in_same_unit(close, claimed)
    if best.fit.covered >= _SURELY_NAMED and (best.fit.unexplained <= (1 if best.entry.is_row else 0)):
        return Outcome(refuted(best.passage, "value_differs", claimed.text, _quoted(best), best.value.text))
    agreeing = [c for c in candidates if c.relation is Relation.SAME and c.fit.named >= _NAMED]
    return Outcome(leads=[Lead(c.passage, c.value.text, c.relation is Relation.SAME) for c in (*agreeing[:1], best)])


def _quoted(candidate: _Candidate) -> str:
    """A value whose unit stands in the label is shown with that label."""
    is_bare = candidate.value.dimension != COUNT and not any(
        c.isalpha() or c in '%$€£₹°"' for c in candidate.value.text
    )
    return (
        f"{candidate.value.text} ({candidate.passage.label})"
        if is_bare and candidate.passage.label
        else candidate.value.text
    )


def _in_same_unit(close: list[_Candidate], claimed: Value) -> _Candidate:
    """Of the ways in which the best passage gives the value, the one that a reader can compare at a glance."""
    own = [c for c in close if c.passage is close[0].passage and c.fit.score >= close[0].fit.score - 0.01]
    if claimed.bound == "up to":
        own.sort(key=lambda c: -c.value.amounts[-1])
    return next((c for c in own if c.value.unit == claimed.unit), own[0])


def _is_sure(candidate: _Candidate, wanted: Wanted) -> bool:
    if not candidate.entry.is_row:
        return candidate.fit.covered >= 0.9 and not candidate.entry.denied
    return candidate.fit.named >= (_SURELY_NAMED if candidate.value.dimension == COUNT else _NAMED)


def _speaks_for_itself(claimed: Value, wanted: Wanted) -> bool:
    """Whether a value needs no attribute: the claim names none, or its unit measures only one thing."""
    is_special = not claimed.dimension.startswith("[") and claimed.dimension not in (COUNT, DATE, "percent")
    return is_special or (not wanted.telling and claimed.dimension != COUNT)


def _holds_throughout(same: _Candidate, close: list[_Candidate], wanted: Wanted) -> _Candidate | None:
    """A bound or a range must hold for the whole list of values that a passage gives."""
    peers = [
        c for c in close if c.passage is same.passage and (c.fit.score >= same.fit.score - 0.01 or not c.entry.is_row)
    ]
    return same if all(c.relation is not Relation.DIFFERENT for c in peers) else None


def _candidates(
    wanted: Wanted, claimed: Value, passages: Sequence[Passage], likeness: Likeness
) -> Iterator[_Candidate]:
    for passage in passages:
        entry = entry_of(passage)
        for reading in entry.readings:
            value = _comparable(claimed, reading.value, wanted)
            if value is None or _has_other_conditions(wanted, passage, reading):
                continue
            relation = relate(claimed, value)
            if value.unit is not reading.value.unit and reading.value.dimension != claimed.dimension:
                if relation is not Relation.SAME:
                    continue  # a number without its unit can agree, but cannot disagree
            if reading.value.shape == "size" and value.shape == "single":
                reading = replace(reading, near=tuple(w for w in wanted.attribute if term(w) in _SIDES))
            yield _Candidate(passage, entry, value, relation, fit(wanted, entry, reading, likeness))


def _comparable(claimed: Value, value: Value, wanted: Wanted) -> Value | None:
    """The source's value in a form that can be compared with the claim's, or None."""
    if (
        value.dimension == COUNT
        and claimed.dimension not in (COUNT, DATE)
        or value.dimension == CODE
        and value.text.isdigit()
        and claimed.dimension != DATE
    ):
        numbers = value.amounts or (float(value.text),)
        if claimed.dimension == COUNT:
            return (
                replace(value, dimension=COUNT, amounts=numbers, steps=(1,), unit=claimed.unit)
                if numbers == claimed.amounts
                else None
            )
        if claimed.bound not in ("", "about", "up to") or (numbers[0] < 10 and not is_money(claimed.dimension)):
            return None
        amounts = tuple(map(claimed.unit.to_base, numbers))
        value = replace(
            value,
            dimension=claimed.dimension,
            amounts=amounts,
            steps=(claimed.unit.scale,) * len(amounts),
            unit=claimed.unit,
        )
    elif claimed.dimension == COUNT and claimed.shape == "size" and value.shape == "size" and value.dimension != LENGTH:
        return replace(value, dimension=COUNT, unit=claimed.unit)
    if value.dimension != claimed.dimension:
        return None
    if value.shape == "size" and claimed.shape == "single":
        return _side(value, claimed, wanted)
    return value if (value.shape == "size") == (claimed.shape == "size") else None


def _side(size: Value, claimed: Value, wanted: Wanted) -> Value | None:
    """One side of "160 x 76 x 9 mm": the least for thickness, otherwise the nearest, since their order varies."""
    sides = _SIDES & set(map(term, wanted.attribute))
    if not sides or size.dimension != LENGTH:
        return None
    is_thickness = term("thick") in sides and len(size.amounts) == 3
    side = min(
        range(len(size.amounts)), key=lambda n: abs(size.amounts[n] - (0 if is_thickness else claimed.amounts[0]))
    )
    figure = f"{size.amounts[side] / size.unit.scale:g}"
    unit = size.text[max(n for n, c in enumerate(size.text) if c.isdigit()) + 1 :]
    return replace(size, shape="single", amounts=(size.amounts[side],), steps=(size.steps[side],), text=figure + unit)


def _has_other_conditions(wanted: Wanted, passage: Passage, reading: Reading) -> bool:
    """Whether the figure is for another year, variant or condition than the claim's."""
    if not wanted.conditions:
        return False
    start, end = passage.text.rfind("\n", 0, reading.value.start) + 1, passage.text.find("\n", reading.value.end)
    setting = " ; ".join(
        (*passage.headings[-1:], passage.label, passage.column, passage.text[start : end if end > 0 else None])
    )
    for condition in wanted.conditions:
        others = [
            v for v in find_values(setting) if v.dimension == condition.dimension and v.text != reading.value.text
        ]
        if condition.code:
            family = (condition.code.prefix, condition.code.version.lstrip("0123456789."))
            others = [
                v
                for v in others
                if v.code and (v.code.prefix, v.code.version.lstrip("0123456789.")) == family and any(family)
            ]
            if others and not any(v.code and condition.code.is_same(v.code) for v in others):
                return True
        elif others and all(relate(condition, other) is Relation.DIFFERENT for other in others):
            return True
    return False
