"""Whether a claim and a passage speak of the same attribute."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.checker.values.entries import Entry, Reading, Words
from claimsift.checker.values.likeness import Likeness
from claimsift.language.kinds import contrasts
from claimsift.language.units import is_money
from claimsift.language.values import CODE, Value, find_values
from claimsift.language.words import content_words, term, term_set
from claimsift.records import Detail

# Words that fit any attribute, so that neither their presence nor their absence tells.
VAGUE = term_set(
    """run operate work come take hold store give get make reach go stand measure rate rated feature use provide offer
    start list built reaching save deliver result mobile type size value amount number time mode level unit total
    maximum typical nominal approx capacity general spec specification technical detail data other misc info product
    support technology option available include equipped connect connectivity port"""
)
_OWNER_WEIGHT = 0.5
_ZONE_WEIGHTS = {"near": 1.0, "label": 1.0, "heading": 0.9, "line": 0.7, "outer": 0.6}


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
        value = next((value for value in find_values(detail.words) if value.dimension != CODE), None)
        rest = f"{detail.words[: value.start]} {detail.words[value.end :]}" if value else detail.words
        words, attribute = tuple(content_words(rest)), tuple(content_words(detail.attribute))
        if value:
            attribute = (*words, *attribute, *(["price"] if is_money(value.dimension) and not attribute else []))
        conditions = (*find_values(detail.attribute), *find_values(detail.owner))
        return cls(detail, value, words, attribute, tuple(content_words(detail.owner)), conditions)

    @classmethod
    def of_words(cls, detail: Detail) -> "Wanted":
        """The detail as the name of a feature, as a "3.5 mm jack" is, rather than as a measure."""
        words, attribute = (tuple(content_words(text)) for text in (detail.words, detail.attribute))
        return cls(detail, None, words + attribute[-1:], attribute, tuple(content_words(detail.owner)), ())

    @property
    def telling(self) -> Words:
        """The words that name its attribute."""
        return _telling(self.attribute) or _telling(self.owner)


def _telling(words: Words) -> Words:
    return tuple(word for word in words if term(word) not in VAGUE and word.isalpha())


@dataclass(frozen=True)
class Fit:
    score: float  # for ranking the passages of one claim
    named: float  # how surely any word of the attribute is there
    covered: float  # the same for the word that is least surely there
    unexplained: int  # the words of the label, and beside the value, that the claim lacks
    is_contrary: bool  # "front" against "rear"


def fit(wanted: Wanted, entry: Entry, reading: Reading | None, likeness: Likeness) -> Fit:
    zones: dict[str, Sequence[str]] = {"label": entry.label, "heading": entry.heading, "outer": entry.outer}
    zones |= {"near": reading.near, "line": reading.line} if reading else {"line": entry.words}

    def presence(word: str) -> tuple[float, float]:
        found = [(likeness.best(word, words[:40]), _ZONE_WEIGHTS[zone]) for zone, words in zones.items()]
        return max(like for like, _ in found), max(like * weight for like, weight in found)

    present = {word: presence(word) for word in (*wanted.attribute, *wanted.owner)}
    score = sum(present[word][1] * (0.3 if term(word) in VAGUE else 1) for word in set(wanted.attribute))
    score += _OWNER_WEIGHT * sum(present[word][1] for word in set(_telling(wanted.owner)) - set(wanted.attribute))
    said = (*wanted.words, *wanted.attribute, *wanted.owner)
    own = _telling((*entry.label, *(reading.near if reading else ()), *(() if entry.has_label else entry.heading)))
    unexplained = sum(likeness.best(word, said) < 0.4 for word in set(own))
    is_contrary = contrasts((*wanted.attribute, *wanted.owner), (*own, *entry.heading))
    sureness = [present[word][0] for word in wanted.telling] or [0.0]
    penalty = 0.12 * min(unexplained, 3) + (1 if is_contrary else 0)
    return Fit(round(score - penalty, 3), max(sureness), min(sureness), unexplained, is_contrary)
