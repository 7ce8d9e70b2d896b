"""A claimed quantity, count or date against the values of its dimension in the passages."""

import math
from collections.abc import Iterable, Sequence

from claimsift.checker.values.attributes import ALIKE, Wanted, telling
from claimsift.checker.values.candidates import Candidate, find_candidates
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Lead, Outcome, refuted, supported
from claimsift.checker.values.refuting import casts_doubt, is_same_attribute, is_something_else, is_the_one_left
from claimsift.checker.values.relation import OPEN_BOUNDS, Relation
from claimsift.documents import Passage
from claimsift.language.units import names_its_attribute
from claimsift.language.values import COUNT, Value
from claimsift.records import Evidence, Finding

_MARGIN = 0.3  # an equal value stands unless a different one fits the attribute better by this much
_TIE = 0.1


def compare_quantity(wanted: Wanted, claimed: Value, passages: Sequence[Passage], likeness: Likeness) -> Outcome:
    found = list(find_candidates(wanted, claimed, passages, likeness))
    usable = [c for c in found if claimed.dimension != COUNT or _counts_the_same(c, wanted, likeness)]
    usable = sorted((c for c in usable if not c.fit.is_contrary), key=lambda c: (-c.fit.score, not c.entry.is_row))
    equal = [candidate for candidate in found if candidate.relation is Relation.SAME]
    if not usable:
        return _leads(
            candidate for candidate in equal if candidate.fit.named >= ALIKE or len(candidate.entry.words) < 3
        )
    close = [candidate for candidate in usable if candidate.fit.score >= usable[0].fit.score - _MARGIN]
    if same := next((c for c in close if c.relation is Relation.SAME and _holds_throughout(c, close, claimed)), None):
        if _supports(same, usable, wanted):
            return Outcome(supported(same.passage, "value_matches", f"The source says {_quoted(same)}."))
        is_likely = same.fit.anchored >= 0.7 * ALIKE or not same.fit.unexplained
        is_likely = is_likely or not (wanted.specific or same.fit.lacks_part)
        return _leads([same] if is_likely else [])
    differing = [candidate for candidate in close if candidate.relation is Relation.DIFFERENT]
    if not differing or any(
        c.relation is Relation.UNSURE and c.fit.score >= differing[0].fit.score - _TIE for c in close
    ):
        return Outcome()
    best = _most_comparable(differing, claimed)
    if not wanted.conditions and _adds_up(claimed, [c for c in found if c.passage is best.passage]):
        return Outcome(supported(best.passage, "value_matches", f"The source's parts add up to {claimed.text}."))
    if agreeing := [candidate for candidate in equal if casts_doubt(candidate, best, claimed)]:
        return _leads(candidate for candidate in agreeing if candidate.fit.covered >= best.fit.covered)
    if is_something_else(best, wanted):
        return Outcome()
    if is_same_attribute(best, differing, wanted) or is_the_one_left(best, found, wanted):
        return Outcome(_refutation(best, differing, claimed))
    is_named = best.fit.named >= ALIKE / 2 or (best.fit.anchored >= ALIKE and not wanted.specific)
    is_elsewhere = best.entry.is_row and best.fit.is_ownerless and best.fit.unexplained
    return _leads([best] if is_named and not is_elsewhere else [])


def _leads(candidates: Iterable[Candidate]) -> Outcome:
    """Leave the first of these to the model."""
    first = next(iter(candidates), None)
    return Outcome(leads=[Lead(first.passage, first.value.text, first.relation is Relation.SAME)] if first else [])


def _counts_the_same(candidate: Candidate, wanted: Wanted, likeness: Likeness) -> bool:
    """A bare number is comparable only if it counts the same things."""
    entry, near = candidate.entry, candidate.reading.near
    if candidate.value.shape == "size":
        return True
    counted = [word for word in (*wanted.attribute, *wanted.naming) if word.isalpha()]
    if any(likeness.best(word, near) >= ALIKE for word in counted):
        return True
    title = entry.label or entry.heading
    if candidate.relation is Relation.SAME or len(entry.words) < 4:  # "Shelves: 4"
        is_titled = any(likeness.best(word, title) >= ALIKE for word in counted)
        return is_titled or bool(telling(title)) and all(likeness.holds(word, wanted.said) for word in telling(title))
    return False


def _holds_throughout(same: Candidate, close: list[Candidate], claimed: Value) -> bool:
    """A bound or a range must hold for the whole list of values that a passage gives."""
    if claimed.shape != "range" and claimed.bound not in OPEN_BOUNDS:
        return True
    peers = [c for c in close if c.passage is same.passage and c.fit.score >= same.fit.score - _TIE]
    return all(peer.relation is not Relation.DIFFERENT for peer in peers)


def _supports(same: Candidate, usable: list[Candidate], wanted: Wanted) -> bool:
    fit = same.fit
    if not same.entry.is_row:
        is_slight = same.value.dimension == COUNT and same.value.amounts[0] < 3  # "a single day", "one way"
        return fit.covered >= 0.9 and not (same.entry.denied or fit.lacks_part or is_slight)
    is_alone = all(other.relation is Relation.SAME or other.passage is same.passage for other in usable)
    if (
        fit.is_ownerless
        and fit.unexplained > 1
        and fit.covered < 1
        or (same.value.shape == "range" and fit.unexplained > 1)
    ):
        return False

    if fit.named >= ALIKE or same.value.dimension == COUNT:
        return True
    if not fit.unexplained and (fit.anchored >= ALIKE or (is_alone and same.entry.has_label and not fit.lacks_part)):
        return True
    is_unnamed = not telling(wanted.naming) or not (wanted.specific or same.entry.has_label or fit.lacks_part)
    if is_alone and not same.reading.near and len(same.entry.readings) > 2 and not fit.lacks_part:
        return True  # one item in a row of many, whose label is not its name
    if not telling((*wanted.naming, *same.entry.label)) and same.entry.has_label:
        return True  # neither side says more than the unit
    return names_its_attribute(same.value.dimension) or (is_alone and is_unnamed)


def _adds_up(claimed: Value, parts: list[Candidate]) -> bool:
    """Whether a count is the sum of one passage's: six for "2x large and 4x small"."""
    times = [part.value.amounts[0] for part in parts if part.value.text.endswith(("x", "×"))]
    return claimed.dimension == COUNT and len(times) > 1 and math.isclose(sum(times), claimed.amounts[0])


def _most_comparable(differing: list[Candidate], claimed: Value) -> Candidate:
    """Of the ways in which the best passage gives the value, the one that a reader can compare at a glance."""
    own = [c for c in differing if c.passage is differing[0].passage and c.fit.score >= differing[0].fit.score - _TIE]
    if claimed.bound == "up to":
        own.sort(key=lambda candidate: -candidate.value.amounts[-1])
    return next((candidate for candidate in own if candidate.value.unit == claimed.unit), own[0])


def _refutation(best: Candidate, differing: list[Candidate], claimed: Value) -> Finding:
    """If several rows fit equally well, all are quoted, and none is offered as the correction."""
    tied = {id(c.passage): c for c in differing if c.fit.score >= best.fit.score - 2 * _TIE and c.entry.is_row}
    others = [c for c in tied.values() if c.passage is not best.passage and c.value.amounts != best.value.amounts][:2]
    others = others if best.fit.covered < 1 or best.fit.unexplained else []
    actual = " or ".join(map(_quoted, (best, *others)))
    finding = refuted(best.passage, "value_differs", claimed.text, actual, None if others else best.value.text)
    finding.evidence += [Evidence.quoting(other.passage, "refutes") for other in others]
    return finding


def _quoted(candidate: Candidate) -> str:
    """A value whose unit stands in the label is shown with that label."""
    text, label = candidate.value.text, candidate.passage.label
    is_bare = candidate.value.dimension != COUNT and not any(c.isalpha() or c in '%$€£₹°"' for c in text)
    return f"{text} ({label})" if is_bare and label else text
