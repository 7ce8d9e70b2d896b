"""When a different value has earned a refutation."""

import re

from claimsift.checker.values.attributes import ALIKE, Wanted, telling
from claimsift.checker.values.candidates import Candidate
from claimsift.checker.values.relation import Relation, relate
from claimsift.language.kinds import EXCEPTIONS, SPECIAL_CASES
from claimsift.language.lexicon import usual_tag
from claimsift.language.units import LENGTH, MASS, names_its_attribute
from claimsift.language.values import COUNT, DATE, Value
from claimsift.language.words import findable_terms, term

_CLOSE_FIT = 0.45
_MOST_APART = 60  # times; values further apart measure different things


def casts_doubt(equal: Candidate, best: Candidate, claimed: Value) -> bool:
    """Whether an equal value elsewhere may after all be the one that the claim means."""
    if equal.fit.is_contrary:
        return False
    if equal.value.dimension == COUNT:
        return equal.fit.anchored >= ALIKE and (equal.passage is best.passage or equal.fit.covered >= best.fit.covered)
    is_no_accident = equal.value.shape == claimed.shape == "range"
    is_weak = not best.entry.has_label and best.fit.covered < 1
    if is_no_accident or is_weak or (equal.entry.is_row and not best.entry.is_row):
        return True
    is_close = equal.fit.score >= best.fit.score - _CLOSE_FIT and equal.fit.anchored >= ALIKE
    return is_close and equal.passage is not best.passage


def is_something_else(best: Candidate, wanted: Wanted) -> bool:
    """Whether the source's figure is plainly for another part, another case or another kind of thing."""
    entry = best.entry
    theirs = findable_terms(" ".join((*entry.label, *entry.heading, *entry.words)))
    special = {*map(term, wanted.attribute)} & EXCEPTIONS | {*map(term, wanted.said)} & SPECIAL_CASES
    is_repeated = bool(re.search(r"\b(?:twice|times)\b", best.passage.text)) and best.value.dimension != COUNT
    if is_repeated and not entry.is_row and not {"twice", "times"} & {*wanted.said}:
        return True  # "10 mg twice a day" is not the day's total
    if not wanted.naming or (best.fit.lacks_part and entry.is_row) or special - theirs:
        return True
    return _measures_a_part(best, wanted) or _is_out_of_scale(best, wanted)


def _measures_a_part(best: Candidate, wanted: Wanted) -> bool:
    """ "Seat height" is not the height."""
    said = {*map(term, wanted.said), *wanted.dimension_names}
    qualifiers = [word for word in telling(best.entry.label[:-1][:1]) if term(word) not in said]
    is_extent = best.value.dimension in (LENGTH, MASS) and bool(best.fit.unexplained)
    return is_extent and any(usual_tag(word) == "NN" for word in qualifiers)


def _is_out_of_scale(best: Candidate, wanted: Wanted) -> bool:
    if wanted.value is None or best.value.dimension == DATE:
        return False
    low, high = sorted(abs(value.amounts[0]) for value in (best.value, wanted.value))
    words = (*best.entry.label, *(best.reading.near if low >= 100 else ()))
    is_named = best.fit.covered >= 0.9 and not best.fit.unexplained and telling(words)
    return 0 < low * _MOST_APART < high and not is_named


def is_same_attribute(best: Candidate, differing: list[Candidate], wanted: Wanted) -> bool:
    """One side's words for the attribute must all be among the other's."""
    fit = best.fit
    if fit.lacks_part:
        return False
    if not best.entry.is_row:
        return fit.covered >= 0.8 and fit.unexplained <= 1
    is_count = best.value.dimension == COUNT and best.value.shape != "size"
    if fit.covered >= ALIKE:
        is_in_passing = is_count and len(best.entry.words) > 8 and fit.unexplained > 1
        return not is_in_passing and (fit.covered == 1 or not fit.unexplained or not fit.is_ownerless)
    is_only_one = all(relate(best.value, other.value) is not Relation.DIFFERENT for other in differing) and not is_count
    if fit.anchored >= ALIKE and (
        not fit.unexplained or (is_only_one and (not wanted.specific or best.value.shape == "size"))
    ):
        return True
    # The sheet gives every such value, and none is the claim's.
    is_enumerated = len({id(candidate.passage) for candidate in differing if candidate.fit.named >= 0.9}) > 1
    if not names_its_attribute(best.value.dimension):
        return is_enumerated and fit.unexplained < 2
    return is_enumerated or (is_only_one and (fit.named < ALIKE or not fit.unexplained))


def is_the_one_left(best: Candidate, found: list[Candidate], wanted: Wanted) -> bool:
    """Whether a row is the claim's because no other can be: the "Camera" beside a "Front camera" is the rear one."""
    if not best.entry.is_row or best.fit.lacks_part or wanted.value is None:
        return False
    rivals = [other for other in found if other.passage is not best.passage and not _is_out_of_scale(other, wanted)]
    if best.fit.named >= 0.9 and any(other.fit.is_contrary and other.fit.named >= 0.9 for other in rivals):
        return best.value.dimension != COUNT
    is_only_limit = best.value.bound == wanted.value.bound == "up to" and not rivals and not best.reading.near
    return is_only_limit and bool(telling(wanted.attribute)) and not wanted.specific
