"""A claimed quantity, count or date against the values of its dimension in the passages."""

import math
from collections.abc import Sequence

from claimsift.checker.values.attributes import ALIKE, Wanted, telling
from claimsift.checker.values.candidates import Candidate, find_candidates
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Lead, Outcome, refuted, supported
from claimsift.checker.values.relation import OPEN_BOUNDS, Relation
from claimsift.documents import Passage
from claimsift.language.kinds import EXCEPTIONS, SPECIAL_CASES
from claimsift.language.lexicon import usual_tag
from claimsift.language.units import LENGTH, MASS, names_its_attribute
from claimsift.language.values import COUNT, DATE, Value
from claimsift.language.words import findable_terms, term
from claimsift.records import Evidence, Finding

_MARGIN = 0.3  # an equal value stands unless a different one fits the attribute better by this much
_TIE = 0.1


def compare_quantity(wanted: Wanted, claimed: Value, passages: Sequence[Passage], likeness: Likeness) -> Outcome:
    found = list(find_candidates(wanted, claimed, passages, likeness))
    candidates = [c for c in found if claimed.dimension != COUNT or _counts_the_same(c, wanted, likeness)]
    candidates.sort(key=lambda candidate: (-candidate.fit.score, not candidate.entry.is_row))
    usable = [candidate for candidate in candidates if not candidate.fit.is_contrary]
    equal = [c for c in found if c.relation is Relation.SAME and not c.fit.is_contrary]
    if not usable:
        hints = [c for c in found if c.relation is Relation.SAME and (c.fit.named >= ALIKE or len(c.entry.words) < 3)]
        return Outcome(leads=[_lead(candidate) for candidate in hints[:1]])
    close = [candidate for candidate in usable if candidate.fit.score >= usable[0].fit.score - _MARGIN]
    same = next((c for c in close if c.relation is Relation.SAME and _holds_throughout(c, close, claimed)), None)
    if same and _supports(same, usable, wanted):
        return Outcome(supported(same.passage, "value_matches", f"The source says {_quoted(same)}."))
    if same or any(candidate.relation is Relation.UNSURE for candidate in close):
        is_likely = same and (same.fit.anchored >= ALIKE * 0.7 or not same.fit.unexplained or not telling(wanted.said))
        return Outcome(leads=[_lead(same)] if same and is_likely else [])
    differing = [candidate for candidate in close if candidate.relation is Relation.DIFFERENT]
    if not differing:
        return Outcome()
    best = _most_comparable(differing, claimed)
    if not wanted.conditions and _adds_up(
        claimed, [candidate for candidate in found if candidate.passage is best.passage]
    ):
        return Outcome(supported(best.passage, "value_matches", f"The source's parts add up to {claimed.text}."))
    agreeing = [candidate for candidate in equal if _casts_doubt(candidate, best)]
    if not agreeing and _refutes(best, differing, wanted) and _is_same_scale(best, claimed):
        return Outcome(_refutation(best, differing, claimed))
    is_likely = best.fit.anchored >= ALIKE / 2 and _is_same_scale(best, claimed) and not agreeing
    is_likely = is_likely and bool(wanted.naming) and not (best.fit.is_ownerless and best.fit.unexplained)
    is_likely = is_likely and not best.fit.lacks_part and not set(map(term, wanted.said)) & SPECIAL_CASES
    return Outcome(leads=[_lead(candidate) for candidate in (agreeing[:1] or [best] * is_likely)])


def _casts_doubt(equal: Candidate, best: Candidate) -> bool:
    """Whether an equal value elsewhere may after all be the one that the claim means."""
    if equal.value.dimension == COUNT:
        return equal.fit.anchored >= ALIKE and (equal.passage is best.passage or equal.fit.covered >= best.fit.covered)
    if (
        equal.value.shape != "single"
        and equal.value.shape == best.value.shape
        or (equal.entry.is_row and not best.entry.is_row)
    ):
        return True
    is_close = equal.fit.score >= best.fit.score - 1.5 * _MARGIN and equal.fit.anchored >= ALIKE
    return is_close and equal.passage is not best.passage


def _is_same_scale(best: Candidate, claimed: Value) -> bool:
    """Values that are orders of magnitude apart measure different things, unless the label leaves no doubt."""
    low, high = sorted(abs(value.amounts[0]) for value in (best.value, claimed))
    is_named = best.fit.covered >= 0.9 and not best.fit.unexplained
    is_named = is_named and bool(telling((*best.entry.label, *best.reading.near)))
    return high <= 60 * low or not low or is_named or claimed.dimension == DATE


def _lead(candidate: Candidate) -> Lead:
    return Lead(candidate.passage, candidate.value.text, agrees=candidate.relation is Relation.SAME)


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
        return fit.covered >= 0.9 and not same.entry.denied and not fit.lacks_part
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
    return names_its_attribute(same.value.dimension) or (is_alone and not telling(wanted.naming))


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


def _refutes(best: Candidate, differing: list[Candidate], wanted: Wanted) -> bool:
    """Whether the attribute is surely the same: one side's words for it must all be among the other's."""
    fit, theirs = best.fit, (*best.entry.label, *best.entry.heading, *best.entry.words)
    special = {*map(term, wanted.attribute)} & EXCEPTIONS | {*map(term, wanted.said)} & SPECIAL_CASES
    if not wanted.naming or fit.lacks_part or special - findable_terms(" ".join(theirs)):
        return False
    if not best.entry.is_row:
        return fit.covered >= 0.8 and fit.unexplained <= 1
    if fit.covered >= ALIKE:
        is_passing = len(best.entry.words) > 8 and best.value.dimension == COUNT and fit.unexplained > 1
        is_of_a_part = best.value.dimension in (LENGTH, MASS) and any(
            usual_tag(word) == "NN" for word in _qualifiers(best, wanted)
        )
        return (
            not is_passing
            and not is_of_a_part
            and (not fit.unexplained or not fit.is_ownerless or (fit.covered == 1 and fit.unexplained < 2))
        )
    if fit.anchored >= ALIKE and not fit.unexplained:
        return True
    rows = {id(candidate.passage) for candidate in differing if candidate.fit.named >= 0.9}
    is_enumerated = len(rows) > 1  # the sheet gives every such value, and none is the claim's
    if not names_its_attribute(best.value.dimension):
        return is_enumerated and fit.unexplained < 2
    is_only_one = len(differing) == 1 and (not fit.named or not fit.unexplained or not telling(wanted.attribute))
    return is_enumerated or is_only_one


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


def _qualifiers(best: Candidate, wanted: Wanted) -> list[str]:
    """The words that open a label and that the claim lacks: "seat" in "Seat height"."""
    said = {*map(term, wanted.said), *wanted.dimension_names}
    return [word for word in telling(best.entry.label[:-1][:1]) if term(word) not in said and best.fit.unexplained]
