"""The one case that code decides alone: a figure against a row whose label is exactly what the sentence calls it."""

import re

from claimsift.checker.evidence import claimed_values
from claimsift.checker.findings import Case, Opinion
from claimsift.documents import Passage
from claimsift.indexing.passages import values_in
from claimsift.language.arithmetic import compare
from claimsift.language.label_units import name_and_unit
from claimsift.language.names import name_key
from claimsift.language.values import COUNT, Value
from claimsift.language.words import atoms, terms

# The small words that may stand beside a subject, an attribute and a value without changing what is said.
_NEUTRAL = frozenset("a an the it its s is are has have of at with and".split())
_CLAUSE_BREAK = re.compile(r"[,;] | and ")
_CLEARLY_OTHER = 0.1  # a smaller difference may be a rounding, which the model judges


def compared(case: Case) -> Opinion | None:
    """None unless the subject, the attribute and the two values are all beyond doubt."""
    subject = case.claim.subject
    if len(case.details) != 1 or not subject or case.details[0].also_about:
        return None
    [detail] = case.details
    claimed = claimed_values(detail)
    if len(claimed) != 1 or claimed[0].dimension == COUNT or claimed[0].bound:
        return None
    attribute = _attribute(detail.sentence or detail.words, claimed[0], subject)
    rows = [row for row in case.passages if attribute and set(terms(name_and_unit(row.label)[0])) == attribute]
    stated = [_sole_value(row) for row in rows if _is_about(row, subject)]
    if (
        not rows
        or len(stated) < len(rows)
        or None in stated
        or any(_qualifies(part, subject) for part in detail.setting)
    ):
        return None
    comparisons = {compare(claimed[0], value) for value in stated if value}
    if comparisons == {"equal"}:
        return Opinion("values", 1.0, 0.0, rows[:1], detail, steps={"values": (1.0, 0.0)})
    if comparisons == {"differs"} and len(rows) == 1 and stated[0] and _is_far(claimed[0], stated[0]):
        return Opinion("values", 0.0, 1.0, rows, detail, steps={"values": (0.0, 1.0)})
    return None


def _attribute(sentence: str, value: Value, subject: str) -> set[str]:
    """The terms that the value's clause has beside it, or none if the sentence may hold a condition or a denial."""
    opening = _CLAUSE_BREAK.split(sentence[: value.start])
    closing = _CLAUSE_BREAK.split(sentence[value.end :])
    own_name = set(atoms(subject))
    words = [word for word in atoms(f"{opening[-1]} {closing[0]}") if word not in own_name | _NEUTRAL]
    first_words = atoms(sentence)[:2]
    opens_plainly = len(opening) == 1 or not own_name.union(("it", "its")).isdisjoint(first_words)
    others = " ".join([*opening[:-1], *closing[1:]]).lower()
    is_qualified = re.search(
        r"\b(?:not|no|never|if|when|unless|without|only|except|but|or|than|false)\b|n['’]t", others
    )
    found = terms(" ".join(words))
    return set(found) if opens_plainly and not is_qualified and len(found) == len(words) else set()


def _qualifies(setting: str, subject: str) -> bool:
    """A question, a heading or a lead-in that says more than the subject's name may name a part or a condition."""
    return bool(set(terms(setting)) - set(terms(subject)))


def _is_about(row: Passage, subject: str) -> bool:
    is_own_column = not row.column or name_key(row.column) in name_key(subject)
    return bool(row.subject) and name_key(row.subject or "") == name_key(subject) and is_own_column


def _sole_value(row: Passage) -> Value | None:
    """The row's value, if the row says nothing else, or only repeats it in another unit."""
    values = values_in(row)
    if not values or values[0].bound or any(compare(other, values[0]) in (None, "differs") for other in values[1:]):
        return None
    rest = row.text
    for value in values:
        rest = rest.replace(value.text, "")
    return None if any(character.isalnum() for character in rest) else values[0]


def _is_far(claimed: Value, stated: Value) -> bool:
    if claimed.shape != "single" or stated.shape != "single" or not (claimed.steps and stated.steps):
        return False
    is_exact = claimed.unit == stated.unit and claimed.round_step <= claimed.steps[0] <= stated.steps[0]
    return is_exact or abs(claimed.amounts[0] - stated.amounts[0]) > _CLEARLY_OTHER * abs(stated.amounts[0])
