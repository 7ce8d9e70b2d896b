"""Whether a claim and a passage speak of the same attribute."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from claimsift.checker.values.entries import Entry, Reading, Words
from claimsift.checker.values.likeness import Likeness
from claimsift.language.kinds import EXCEPTIONS, contrasts
from claimsift.language.lexicon import split_compound
from claimsift.language.units import is_money, names_of_dimension
from claimsift.language.values import CODE, COUNT, Value, find_values
from claimsift.language.words import content_words, term, term_set
from claimsift.records import Detail

# Words that fit any attribute, so that neither their presence nor their absence tells much.
VAGUE = term_set(
    """run operate work come take hold store give get make reach go stand measure rate rated feature use provide offer
    start list built reaching save deliver result type size value amount number time mode level unit total main need
    maximum typical nominal approx capacity general spec specification technical detail data other misc info product
    support technology option available equipped connect connectivity port single dual triple quad standard
    pick handle accept allow ship carry depend model actual original peak top out"""
)
_ZONES = {"near": 1.0, "label": 1.0, "heading": 0.9, "line": 0.7, "outer": 0.6}
_OWNER, _VAGUE = 0.5, 0.45  # what such a word counts for, beside a word of the attribute
_MOST_FOR_OWNER = 1.6
ALIKE = 0.55


def telling(words: Words) -> Words:
    return tuple(dict.fromkeys(word for word in words if term(word) not in VAGUE and word.isalpha() and len(word) > 1))


@dataclass(frozen=True)
class Wanted:
    """A claim's detail, taken apart like an Entry."""

    detail: Detail
    value: Value | None  # if the detail is a quantity, a count or a date
    words: Words  # the detail's own, without that value
    attribute: Words
    owner: Words
    conditions: tuple[Value, ...]  # the other values that it is stated with

    @classmethod
    def of(cls, detail: Detail) -> "Wanted":
        if free := re.fullmatch(r"(.+)[- ]free", detail.words):
            detail = detail.model_copy(update={"words": free[1], "negated": not detail.negated})
        # Its noun tells "2000 employees" from a year.
        in_context = find_values(f"{detail.words} {detail.attribute}") if detail.attribute.endswith("s") else ()
        values = [v for v in in_context if v.dimension == COUNT and v.text == detail.words] or find_values(detail.words)
        value = next((value for value in values if value.dimension != CODE), None)
        rest = f"{detail.words[: value.start]} {detail.words[value.end :]}" if value else detail.words
        words, attribute = tuple(content_words(rest)), tuple(content_words(detail.attribute))
        if value and is_money(value.dimension) and not telling(attribute) and not detail.part:
            attribute = ("price", *attribute)
        conditions = (*find_values(detail.attribute), *find_values(detail.owner))
        owner = tuple(word for word in content_words(detail.owner) if word not in attribute)[:12]
        return cls(detail, value, words, (*(words if value else ()), *attribute)[:12], owner, conditions)

    @cached_property
    def naming(self) -> Words:
        """The words that name its attribute: its own, or else the nearest of its owner's."""
        return telling(self.attribute) or ((telling(self.owner)[:2] or self.attribute) if self.value else ())

    @cached_property
    def dimension_names(self) -> frozenset[str]:
        return names_of_dimension(self.value.dimension) if self.value else frozenset()

    @cached_property
    def specific(self) -> Words:
        """The words of its attribute that say more than its unit does."""
        return tuple(word for word in telling(self.attribute) if term(word) not in self.dimension_names)

    @cached_property
    def said(self) -> Words:
        return (*self.words, *self.attribute, *self.owner)


@dataclass(frozen=True)
class Fit:
    score: float  # for ranking the passages of one claim
    named: float  # how surely any word of the attribute is there
    covered: float  # the same for the word that is least surely there
    anchored: float  # how surely any word of the attribute or its owner is there
    unexplained: int  # the words of the label, and beside the value, that the claim lacks
    is_ownerless: bool  # the claim says whose attribute it is, and the passage has no word of that
    lacks_part: bool  # the same, where that is surely another thing than the subject
    is_contrary: bool  # "front" against "rear", or "spare" on one side alone


def fit(wanted: Wanted, entry: Entry, reading: Reading | None, likeness: Likeness) -> Fit:
    present = _presence(wanted, entry, reading, likeness)
    worth = {word: weighted * (_VAGUE if term(word) in VAGUE else 1) for word, (_, weighted) in present.items()}
    sureness = [present[word][0] for word in wanted.naming] or [0.0]
    own = (*entry.label, *(reading.near if reading else ()))
    title = (*own, *(() if entry.has_label else (*entry.heading, *entry.lead)))
    # A word for the dimension itself is no surprise, unless the claim plainly names something else.
    is_plain = (
        max(sureness) >= ALIKE or not wanted.specific or all(present[w][0] < ALIKE for w in telling(wanted.owner))
    )
    expected = wanted.dimension_names if is_plain else frozenset()
    strange = [w for w in telling(title) if likeness.best(w, wanted.said) < ALIKE and term(w) not in expected]
    # A label that the claim matches in full settles the attribute, whatever else stands beside the value.
    is_labelled = bool(telling(entry.label)) and not set(strange) & set(entry.label) and len(entry.readings) < 4
    is_exception = entry.is_row and _has_any((*title, *entry.heading), EXCEPTIONS) > _has_any(wanted.said, EXCEPTIONS)
    is_contrary = is_exception or contrasts((*wanted.attribute, *wanted.owner), (*own, *entry.heading))
    score = sum(worth[word] for word in set(wanted.attribute)) - 0.12 * min(len(strange), 3) - 0.8 * is_contrary
    score += _OWNER * min(sum(worth[word] for word in set(wanted.owner)), _MOST_FOR_OWNER)
    owner, part = telling(wanted.owner), telling(tuple(content_words(wanted.detail.part)))
    part = part[-1:] if entry.is_row else part  # a sheet may qualify the noun in other words
    if entry.is_row and wanted.specific and min(sureness) == 1:
        part = ()  # any part has a weight, but "Torque" is the motor's whether the row says so or not
    return Fit(
        score=round(score, 3),
        named=max(sureness),
        covered=min(sureness),
        anchored=max((present[word][0] for word in telling(tuple(present))), default=0.0),
        unexplained=0 if is_labelled and not _has_rival_values(entry, reading) else len(strange),
        is_ownerless=bool(owner) and all(present[word][0] < ALIKE for word in owner),
        lacks_part=any(present.get(word, (1, 1))[0] < (ALIKE if entry.is_row else 1) for word in part),
        is_contrary=is_contrary,
    )


def _presence(
    wanted: Wanted, entry: Entry, reading: Reading | None, likeness: Likeness
) -> dict[str, tuple[float, float]]:
    """For each word of the attribute and its owner: how surely the passage has it, and what that is worth."""
    zones = {"label": entry.label, "heading": entry.heading, "outer": entry.outer}
    zones |= {"near": reading.near, "line": reading.line[:40]} if reading else {"line": entry.words[:40]}
    # Any word for a dimension, such as "storage" or "capacity", names the same attribute as any other.
    is_generic = _has_any((*entry.label, *entry.heading, *(reading.near if reading else ())), wanted.dimension_names)
    present = {}
    for word in (*wanted.attribute, *wanted.owner):
        forms = (word, *split_compound(word)[-1:], *(["depth"] if term(word) == "thick" else []))
        found = [(max(likeness.best(form, words) for form in forms), _ZONES[zone]) for zone, words in zones.items()]
        found += [(0.8, 0.8)] if is_generic and term(word) in wanted.dimension_names else []
        present[word] = max(like for like, _ in found), max(like**2 * weight for like, weight in found)
    return present


def _has_any(words: Words, wanted: frozenset[str]) -> bool:
    return any(term(word) in wanted for word in words)


def _has_rival_values(entry: Entry, reading: Reading | None) -> bool:
    """Whether a row's words matter after all, since it has other values of this dimension or none but an aside."""
    if reading is None:
        return False
    peers = [other.value for other in entry.readings if other.value.dimension == reading.value.dimension]
    is_restated = all(
        math.isclose(a, b, rel_tol=0.05)
        for peer in peers
        for a, b in zip(peer.amounts, reading.value.amounts, strict=False)
    )
    return not is_restated or peers[0].start > 20 if peers else False
