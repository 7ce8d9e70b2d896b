"""Whether the rows hold a claimed feature, or say "No" to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from claimsift.checker.values.attributes import ALIKE, VAGUE, Fit, Wanted, fit, telling
from claimsift.checker.values.entries import Entry, Words, entry_of
from claimsift.checker.values.likeness import Likeness, is_clipped
from claimsift.documents import Passage
from claimsift.language.codes import Code
from claimsift.language.kinds import kind_words, rivals
from claimsift.language.values import find_values
from claimsift.language.words import atoms, content_words, findable_terms, term, term_set

# Nouns and participles that only round off a feature's name: "a card slot", "GSM-enabled".
FILLERS = VAGUE - term_set("single dual triple quad") | term_set(
    "capability functionality function system network card slot sensor record capture service file in application "
    "enabled mounted compliant certified based variant scheme construction panel finish design style lens"
)
_VERBS_IN_LABELS = term_set("contains includes required")
_USUAL = 0.25  # the share of sheets on which a row must hold a word to be known by it


@dataclass(frozen=True)
class Match:
    passage: Passage
    entry: Entry
    fit: Fit


def codes_of(wanted: Wanted) -> list[Code]:
    return [value.code for value in find_values(wanted.detail.words) if value.code]


def own_words(wanted: Wanted) -> Words:
    """The words that a row must hold to have the detail, beside its codes."""
    codes = codes_of(wanted)
    in_codes = {piece for code in codes for piece in (code.prefix, *content_words(code.version))}
    in_codes |= {value.text.lower() for value in find_values(wanted.detail.words) if value.code}
    words = tuple(word for word in wanted.words if word not in in_codes and word != "non")
    return tuple(word for word in words if term(word) not in FILLERS) or (() if codes else words)


def rows_holding(wanted: Wanted, passages: Sequence[Passage], likeness: Likeness) -> list[Match]:
    """The passages that have every word and code of the detail: rows first, then by fit."""
    codes, needed = codes_of(wanted), own_words(wanted)
    found = []
    for passage in passages if codes or needed else []:
        entry = entry_of(passage)
        is_filled = (entry.words or entry.says_yes or entry.readings) and not entry.says_no
        if is_filled and all(_holds_code(code, passage, entry) for code in codes):
            missing = _missing(needed, wanted.words, entry, likeness)
            is_affirmed = (
                entry.says_yes and needed[:1] == entry.label and len(missing) == 1
            )  # "ECC: Yes" for "ECC memory"
            if not missing or is_affirmed or (codes and _is_makers_name(missing, wanted, codes)):
                found.append(Match(passage, entry, fit(wanted, entry, None, likeness)))
    return sorted(found, key=lambda match: (match.fit.is_contrary, not match.entry.is_row, -match.fit.score))


def _missing(needed: Words, phrase: Words, entry: Entry, likeness: Likeness) -> list[str]:
    held = (*entry.words, *entry.label, *(entry.heading if entry.is_row else ()))
    missing = [word for word in needed if term(word) not in entry.terms and not likeness.holds(word, held)]
    if entry.has_label and needed and not any(likeness.holds(word, (*entry.words, *entry.label)) for word in phrase):
        missing = missing or list(needed) * (len(needed) < len(phrase))  # a heading "Memory" is no memory card
    if missing and len(needed) > 2 and "".join(word[0] for word in needed) in held:
        return []  # the row has its initials
    for first, second in pairwise(phrase) if missing else []:
        is_joined = first + second in held or term(first + second) in entry.terms
        # Two words may be cut short together: "Li-Po" for "lithium-polymer", "microSD" for "microSDXC".
        pairs = (pair for pair in pairwise(held) if min(map(len, (first, second, *pair))) > 1)
        if is_joined or any(is_clipped(first, a) and is_clipped(second, b) and a.isalpha() for a, b in pairs):
            missing = [word for word in missing if word not in (first, second)]
    return missing


def _is_makers_name(missing: list[str], wanted: Wanted, codes: list[Code]) -> bool:
    """Whether all that a row lacks is the word before a model's name, which a sheet may leave out."""
    is_first = missing == list(wanted.words[:1]) and len(missing[0]) > 2 and not rivals(missing[0])
    return is_first and (len(wanted.words) > 3 or len(codes[0].version) > 3)


def _holds_code(code: Code, passage: Passage, entry: Entry) -> bool:
    found = [reading.value.code for reading in entry.readings if reading.value.code]
    found += [value.code for value in find_values(passage.label) if value.code]
    if not code.prefix:  # a later member of a list has lost its name: "GSM 850 / 900"
        found += [Code((), "", reading.value.text) for reading in entry.readings if not reading.value.code]
    if any(code.is_same(other) and code.prefix in ("", other.prefix, *other.names) for other in found):
        return True
    pieces = content_words(code.version)  # "802.11b" in "802.11 b/g/n"
    return len(pieces) > 1 and len(pieces[0]) > 3 and all(term(piece) in entry.terms for piece in pieces)


def marked_absent(wanted: Wanted, passages: Sequence[Passage], likeness: Likeness, by_attribute: bool) -> Match | None:
    """The passage that says "No" to the detail itself or, with `by_attribute`, to the thing that it describes."""
    phrase = f"{wanted.detail.words} {wanted.detail.attribute if by_attribute else ''}"
    said = (*content_words(phrase), "".join(word[0] for word in atoms(phrase)))  # "sso" for "single sign-on"
    found = []
    for passage in passages:
        entry = entry_of(passage)
        is_denied = by_attribute and any(name and all(likeness.holds(w, said) for w in name) for name in entry.absent)
        is_marked = entry.says_no and (_is_named(entry, said, likeness) or _is_usual(wanted, passage))
        if (is_denied or is_marked) and not (row_fit := fit(wanted, entry, None, likeness)).is_contrary:
            found.append(Match(passage, entry, row_fit))
    return max(found, key=lambda match: match.fit.score, default=None)


def _is_named(entry: Entry, said: Words, likeness: Likeness) -> bool:
    name = entry.label if entry.has_label else entry.heading
    needed = [word for word in name if term(word) not in FILLERS | _VERBS_IN_LABELS and word.isalpha() and word != "mm"]
    return (all if needed else any)(likeness.best(word, said) >= 0.8 for word in needed or name)


def _is_usual(wanted: Wanted, passage: Passage) -> bool:
    """Whether other sheets show that this is the row for the detail: "WLAN" for Wi-Fi."""
    if wanted.value:
        return False
    words = [word for word in wanted.words if word.isalpha() and term(word) not in FILLERS][:2]
    shares = [passage.usual_terms.get(own, 0) for own in findable_terms(" ".join(words))]
    is_joined = len(words) == 2 and passage.usual_terms.get(term("".join(words)), 0) >= _USUAL
    clipped = len(words) == 2 and any(
        share >= _USUAL and own.startswith("".join(words)) for own, share in passage.usual_terms.items()
    )
    return is_joined or clipped or (len(shares) == 1 and shares[0] >= _USUAL)


def is_sure(match: Match, wanted: Wanted, passages: Sequence[Passage], likeness: Likeness) -> bool:
    """Whether a row that holds the detail's words holds them for the claim's attribute."""
    if not match.entry.is_row:
        return bool(codes_of(wanted)) and not match.entry.denied and not match.fit.is_contrary
    held = set(map(term, kind_words(match.passage.text)))
    if any(rivals(word) & held and term(word) not in held for word in kind_words(wanted.detail.words)):
        return False  # "front-wheel" for "all-wheel"
    attribute = tuple(word for word in telling(wanted.attribute) if term(word) not in FILLERS)
    if len(wanted.detail.words) == 1:
        return match.fit.named >= ALIKE or any(likeness.holds(word, match.entry.label) for word in wanted.owner)
    if match.fit.named >= ALIKE or not attribute:
        return True
    labels = (entry.label for entry in map(entry_of, passages) if entry.is_row and not entry.says_no)
    has_own_row = any(label and all(likeness.holds(word, attribute) for word in label) for label in labels)
    is_in_label = (match.entry.says_yes or not wanted.detail.words.islower()) and any(
        likeness.holds(word, match.entry.label) for word in own_words(wanted)
    )
    is_distinct = not wanted.detail.words.islower() or len(own_words(wanted)) > 1
    return is_in_label or bool(codes_of(wanted)) or (is_distinct and not has_own_row)
