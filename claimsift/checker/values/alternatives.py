"""Rows that give the claim's attribute another version or another kind."""

from collections.abc import Sequence

from claimsift.checker.values.attributes import ALIKE, Wanted, fit, telling
from claimsift.checker.values.entries import Entry, entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import refuted, sole_value, stated
from claimsift.checker.values.presence import FILLERS
from claimsift.documents import Passage
from claimsift.language.codes import Code
from claimsift.language.kinds import COLOURS, MATERIALS, kind_words, rivals
from claimsift.language.lexicon import usual_tag
from claimsift.language.values import find_values
from claimsift.language.words import term, term_set
from claimsift.records import Finding

_MARGIN = 0.7  # an equal code stands unless another fits the attribute better by this much
_IMPLIED = ((COLOURS, term_set("color finish")), (MATERIALS, term_set("material build construction")))


def other_code(wanted: Wanted, passages: Sequence[Passage], likeness: Likeness) -> Finding | None:
    """Another version of the same family: IP54 for IP68."""
    found = [(p, r.value.text, r.value.code) for p in passages for r in entry_of(p).readings if r.value.code]
    values = [value for value in find_values(wanted.detail.words) if value.code]
    for value in values:
        assert value.code
        code = value.code if value.code.names or value.code.prefix else _named_by_attribute(value.code, wanted)
        family = [(passage, text, other) for passage, text, other in found if code.shares_family(other)]
        fits = {id(passage): fit(wanted, entry_of(passage), None, likeness) for passage, _, _ in family}
        family = [member for member in family if not fits[id(member[0])].is_contrary]
        top = max((fits[id(passage)].score for passage, _, _ in family), default=0)
        family = [member for member in family if fits[id(member[0])].score >= top - _MARGIN]
        if not family or any(code.is_same(other) or other.is_same(code) for _, _, other in family):
            continue
        passage, text, other = max(
            family, key=lambda m: (m[0].tabular, len(set(code.names) & set(m[2].names)), fits[id(m[0])].score)
        )
        is_whole = len(values) == 1 and set(value.code.names) <= {*other.names, *entry_of(passage).terms}
        correction = wanted.detail.words.replace(value.text, text) if is_whole else None
        return refuted(passage, "value_differs", wanted.detail.words, correction or stated(passage), correction)
    return None


def _named_by_attribute(code: Code, wanted: Wanted) -> Code:
    """In "HDMI is version 2.1" the name stands apart. "5G" and "4K" are names in themselves."""
    is_version = "." in code.version
    return Code(tuple(map(term, telling(wanted.attribute or wanted.owner))), "", code.version) if is_version else code


def other_kind(wanted: Wanted, passages: Sequence[Passage], likeness: Likeness) -> Finding | None:
    """A row that gives this attribute another kind: aluminium for steel, or only other colours."""
    rows = [(p, entry) for p in passages if not (entry := entry_of(p)).says_no]
    phrase = kind_words(wanted.detail.words)
    for word in filter(rivals, phrase):
        is_elsewhere = any(likeness.holds(word, entry.words) for _, entry in rows)
        rest = tuple(
            other for other in phrase if other != word and other in wanted.words and term(other) not in FILLERS
        )
        for passage, entry in rows:
            held = kind_words(passage.text)
            theirs = list(dict.fromkeys(other for other in held if term(other) in rivals(word)))
            if not theirs or any(term(word) == term(other) or _is_typo(word, other) for other in held):
                continue
            if _is_its_row(word, rest, wanted, entry, is_elsewhere, likeness):
                is_plain = len(theirs) == 1 and word in wanted.detail.words.split()
                correction = wanted.detail.words.replace(word, theirs[0]) if is_plain else None
                correction = (
                    sole_value(passage, wanted.detail.words)
                    if term(word) in MATERIALS and len(phrase) < 3 and term(phrase[-1]) in MATERIALS
                    else None
                ) or correction
                return refuted(passage, "kind_differs", wanted.detail.words, stated(passage), correction)
    return None


def _is_its_row(
    word: str, rest: tuple[str, ...], wanted: Wanted, entry: Entry, is_elsewhere: bool, likeness: Likeness
) -> bool:
    titles = (*entry.label, *entry.heading)
    part = (*rest, *(w for w in telling(wanted.attribute) if term(w) not in FILLERS))
    nouns = (*rest[:1], *part[len(rest) :][:1])
    is_named = any(likeness.best(noun, (*titles, *entry.words)) >= 0.8 for noun in nouns)
    if not entry.is_row:  # a sentence settles only what a thing is made of, and only if it says so outright
        return is_named and term(word) in MATERIALS and not is_elsewhere and len(entry.words) < 12 and not entry.denied
    if is_named and not fit(wanted, entry, None, likeness).is_contrary:
        return True
    implied = next((names for kind, names in _IMPLIED if term(word) in kind), frozenset())
    is_implied = bool(implied & set(map(term, entry.label or entry.heading))) and not is_elsewhere
    # "Material: steel" is the whole product's, and says nothing of the strap's.
    nouns = tuple(w for w in wanted.attribute if usual_tag(w) != "VBN" and term(w) not in implied)
    is_of_a_part = any(likeness.best(w, titles) < ALIKE for w in nouns) and term(word) in MATERIALS
    return is_implied and not (is_of_a_part and set(map(term, wanted.attribute)).isdisjoint(term_set("made body")))


def _is_typo(word: str, other: str) -> bool:
    return len(word) > 3 and len(other) == len(word) + 1 and set(word) == set(other) and other[0] == word[0]
