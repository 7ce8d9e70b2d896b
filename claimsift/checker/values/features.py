"""A claimed feature, kind or code against the rows: present, marked absent, or one of another kind."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.checker.values.attributes import VAGUE, Fit, Wanted, fit
from claimsift.checker.values.entries import Entry, Words, entry_of
from claimsift.checker.values.likeness import Likeness, is_clipped, is_spelled_in
from claimsift.checker.values.outcome import Lead, Outcome, refuted, supported
from claimsift.documents import Passage
from claimsift.language.codes import Code
from claimsift.language.kinds import COLOURS, MATERIALS, rivals
from claimsift.language.values import find_values
from claimsift.language.words import content_words, findable_terms, term, term_set, terms
from claimsift.records import Finding

_GENERIC = VAGUE | term_set(
    "capability functionality system network card slot sensor record capture service file built in"
)
_USUAL = 0.25  # the share of sheets on which a row must hold a word to be known by it


@dataclass(frozen=True)
class _Row:
    passage: Passage
    entry: Entry
    fit: Fit


def compare_feature(wanted: Wanted, passages: Sequence[Passage], likeness: Likeness) -> Outcome:
    codes = [value.code for value in find_values(wanted.detail.words) if value.code]
    entries = [(passage, entry_of(passage)) for passage in passages]
    holding = [
        _Row(p, e, fit(wanted, e, None, likeness)) for p, e in entries if not e.says_no and _holds(wanted, codes, p, e)
    ]
    holding = sorted(
        (row for row in holding if not row.fit.is_contrary), key=lambda row: (-row.entry.is_row, -row.fit.score)
    )
    absent = marked_absent(wanted, passages, likeness)
    if holding and not (absent and absent[1] > holding[0].fit.score + 0.3 and absent[1] > 0.5):
        return _present(wanted, holding, bool(codes))
    if absent:
        return Outcome(absence_finding(wanted, absent[0]))
    if wanted.detail.negated:
        return Outcome()
    return _other_code(wanted, codes, entries, likeness) or _other_kind(wanted, entries, likeness)


def _present(wanted: Wanted, holding: list[_Row], has_code: bool) -> Outcome:
    own = {term(word) for word in wanted.words} - _GENERIC - {"non"}
    is_denied = wanted.detail.negated != ("non" in wanted.words)
    close = [row for row in holding if row.fit.score >= holding[0].fit.score - 0.3]
    agreeing = [row for row in close if bool(own & row.entry.denied) == is_denied]
    row = (agreeing or close)[0]
    is_sure = row.entry.is_row and (
        has_code or row.fit.named >= 0.3 or not wanted.telling or len(own) > 1 or _is_rare(wanted)
    )
    if not is_sure and not (has_code and not row.entry.denied):
        return Outcome(leads=[Lead(row.passage, wanted.detail.words, agrees=True)] if row.entry.is_row else [])
    if agreeing:
        return Outcome(supported(row.passage, "terms_match", f"The source says {_stated(row.passage)}."))
    if not row.entry.is_row or is_denied and wanted.attribute and row.fit.covered < 0.6:
        return Outcome()
    said = f"no {wanted.detail.words}" if wanted.detail.negated else wanted.detail.words
    return Outcome(refuted(row.passage, "marked_present" if is_denied else "marked_absent", said, _stated(row.passage)))


def _is_rare(wanted: Wanted) -> bool:
    return not wanted.detail.words.islower()


def _stated(passage: Passage) -> str:
    name = passage.label or (passage.headings[-1] if passage.headings and len(passage.text) < 6 else "")
    return f"“{name + ': ' if name else ''}{' '.join(passage.text.split())[:160]}”"


def _holds(wanted: Wanted, codes: list[Code], passage: Passage, entry: Entry) -> bool:
    """Whether a passage has every word and code of the detail."""
    if not entry.words and not entry.says_yes:
        return False
    titles = (*entry.label, *entry.heading)
    known = entry.terms | findable_terms(f"{passage.label} {passage.column}") | set(map(term, entry.heading))
    if not all(_holds_code(code, passage, entry, known) for code in codes):
        return False
    in_codes = {piece for code in codes for piece in (code.prefix, *content_words(code.version))}
    words = [word for word in wanted.words if word not in in_codes and word != "non"]
    needed = [word for word in words if term(word) not in _GENERIC] or ([] if codes else words)
    if not needed and not codes:
        return False
    missing = [word for word in needed if not _has_word(word, wanted.words, known, (*entry.words, *titles))]
    if not missing or (len(needed) > 1 and "".join(word[0] for word in needed) in entry.terms):
        return True
    if codes:  # a maker's name may be added to its model's
        return (
            all(len(word) > 2 and not rivals(word) for word in missing)
            and any(len(c.version + c.prefix) > 2 or set(c.names) & known for c in codes)
            and wanted.words.index(missing[-1]) < len(wanted.words) - 2
        )
    return False


def _has_word(word: str, phrase: Words, known: frozenset[str], words: Words) -> bool:
    if term(word) in known or is_spelled_in(word, words):
        return True
    position = phrase.index(word)
    for first, second in zip(
        phrase[max(0, position - 1) : position + 1], phrase[max(1, position) : position + 2], strict=False
    ):
        if term(first + second) in known:
            return True
        # Two words cut short together: "Li-Po" for "lithium-polymer", "microSD" for "microSDXC".
        pairs = zip(words, words[1:], strict=False)
        if any(
            min(len(first), len(second), len(a), len(b)) > 1 and is_clipped(first, a) and is_clipped(second, b)
            for a, b in pairs
        ):
            return True
    return False


def _holds_code(code: Code, passage: Passage, entry: Entry, known: frozenset[str]) -> bool:
    found = [reading.value.code for reading in entry.readings if reading.value.code]
    found += [value.code for value in find_values(passage.label) if value.code]
    found += [Code((), "", reading.value.text) for reading in entry.readings if not reading.value.code]
    is_named = (
        not code.names
        or bool(set(code.names) & known)
        or len(code.prefix + code.version) > 3
        and not code.version.replace(".", "").isdigit()
        or bool(code.prefix)
    )
    has_prefix = not code.prefix or code.prefix in known or len(code.version) > 3
    if is_named and has_prefix and any(code.is_same(other) for other in found):
        return True
    pieces = content_words(code.version)  # "802.11b" in "802.11 b/g/n"
    return len(pieces) > 1 and len(pieces[0]) > 3 and all(term(piece) in known for piece in pieces)


def marked_absent(wanted: Wanted, passages: Sequence[Passage], likeness: Likeness) -> tuple[Passage, float] | None:
    """The row that says "No" to the very thing that is claimed, with how well it fits."""
    said = (*content_words(wanted.detail.words), *wanted.attribute)
    said_terms = findable_terms(f"{wanted.detail.words} {wanted.detail.attribute}")
    found = []
    for passage in passages:
        entry = entry_of(passage)
        if not entry.says_no:
            continue
        name = entry.label if entry.has_label else entry.heading
        needed = [word for word in name if term(word) not in _GENERIC] or list(name)
        is_named = bool(needed) and all(
            term(word) in said_terms or likeness.best(word, said) >= 0.75 for word in needed
        )
        is_usual = any(
            passage.usual_terms.get(own, 0) >= _USUAL for own in findable_terms(wanted.detail.words) - _GENERIC
        )
        if is_named or (is_usual and not wanted.value and _is_distinct(wanted, passage)):
            row_fit = fit(wanted, entry, None, likeness)
            if not row_fit.is_contrary:
                found.append((passage, row_fit.score))
    return max(found, key=lambda pair: pair[1], default=None)


def _is_distinct(wanted: Wanted, passage: Passage) -> bool:
    own = [word for word in terms(wanted.detail.words) if word.isalpha() and word not in _GENERIC]
    return bool(own) and passage.usual_terms.get(own[0], 0) >= _USUAL


def absence_finding(wanted: Wanted, passage: Passage) -> Finding:
    if wanted.detail.negated:
        return supported(passage, "terms_match", f"The source says {_stated(passage)}.")
    return refuted(
        passage, "marked_absent", f"{wanted.detail.words} {wanted.detail.attribute}".strip(), _stated(passage)
    )


def _other_code(
    wanted: Wanted, codes: list[Code], entries: list[tuple[Passage, Entry]], likeness: Likeness
) -> Outcome | None:
    """Another version of the same family: IP54 for IP68."""
    found = [(p, e, r.value, r.value.code) for p, e in entries for r in e.readings if r.value.code]
    for code in codes:
        if any(code.is_same(other) and _is_family(code, other) for *_, other in found):
            continue
        rows = [
            (_Row(p, e, fit(wanted, e, None, likeness)), value, other)
            for p, e, value, other in found
            if _is_family(code, other)
        ]
        rows = [row for row in rows if not row[0].fit.is_contrary and not row[2].is_same(code)]
        if rows:
            row, value, _ = max(
                rows, key=lambda r: (r[0].entry.is_row, len(set(code.names) & set(r[2].names)), r[0].fit.score)
            )
            written = next(v.text for v in find_values(wanted.detail.words) if v.code == code)
            is_whole = len(codes) == 1 and set(code.names) <= set(_.names) | row.entry.terms
            correction = wanted.detail.words.replace(written, value.text) if is_whole else None
            return Outcome(
                refuted(
                    row.passage, "value_differs", wanted.detail.words, correction or _stated(row.passage), correction
                )
            )
    return None


def _is_family(code: Code, other: Code) -> bool:
    names = {name for name in code.names if len(name) > 1} - {"type", "gen", "version"}
    if names & {*other.names, other.prefix} or (code.prefix and code.prefix in other.names):
        return ("." in code.version) == ("." in other.version) or code.names[-1:] == other.names[-1:]
    return (
        bool(code.prefix)
        and code.prefix == other.prefix
        and (len(code.prefix) > 1 or not code.names and not other.names)
        or (bool(code.names) and code.names == other.names)
    )


def _other_kind(wanted: Wanted, entries: list[tuple[Passage, Entry]], likeness: Likeness) -> Outcome:
    """A row that gives this attribute another kind: aluminium for steel, or only other colours."""
    rows = [(p, e) for p, e in entries if e.is_row and not e.says_no]
    anywhere = frozenset().union(*(e.terms for _, e in rows))
    for word in wanted.words:
        others = rivals(word)
        for passage, entry in rows if others else []:
            if term(word) in entry.terms or not (theirs := [w for w in entry.words if term(w) in others]):
                continue
            rest = [w for w in wanted.words if w != word and term(w) not in _GENERIC]
            known = entry.terms | set(map(term, (*entry.label, *entry.heading)))
            row_fit = fit(wanted, entry, None, likeness)
            implied = "color finish" if term(word) in COLOURS else "material build" if term(word) in MATERIALS else ""
            is_implied = (
                bool(term_set(implied) & set(map(term, entry.label or entry.heading))) and term(word) not in anywhere
            )
            is_named = (row_fit.covered >= 0.6 or not wanted.telling and rest) and (
                not rest or term(rest[0]) in known or row_fit.covered >= 0.9
            )
            if is_implied or is_named:
                correction = theirs[0] if len(set(theirs)) == 1 and len(wanted.words) == 1 else None
                return Outcome(refuted(passage, "kind_differs", wanted.detail.words, _stated(passage), correction))
    return Outcome()
