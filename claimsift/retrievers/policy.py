"""The source policy: which claims stay off the web, and why."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from claimsift.documents import Passage
from claimsift.indexing.passages import search_text
from claimsift.indexing.search import Library
from claimsift.language.names import looks_proper, name_key, name_spans, name_words
from claimsift.language.sentence_breaks import sentence_spans, split_sentences
from claimsift.language.words import atoms, findable_terms, term, term_set, terms
from claimsift.records import Claim, Row
from claimsift.settings import Settings

_FIRST_PERSON = re.compile(r"(?<![^\W_])(?:(?i:we|ours?|ourselves|my|myself)|us|me|I(?=['’][a-z]| [a-z]))(?![^\W_])")
_COMPANY_VOICE = re.compile(r"\b(?:we|ours?|my)\b", re.IGNORECASE)
_PERSON = re.compile(r"\W*(?:he|his|she|her)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(rf"{_PERSON.pattern}|\W*(?:its?|the|they|their|this|these|that|those|both)\b", re.IGNORECASE)
_HEADING = re.compile(r"^(?:(#{1,6}) .*|.*:\**|\*\*.*\*\*|<h\d.*|[^\W\d][^.!?:\n]{0,60})[ \r]?$", re.MULTILINE)
_POLICY_WORDS = term_set("policy terms conditions agreement handbook faq overview general introduction")
# The likeness of a claim and a policy's passage that makes them one topic: alone, and with a heading's word shared.
_ALIKE, _ALIKE_UNDER_HEADING = 0.5, 0.25


@dataclass(frozen=True)
class _PrivateText:
    """The part of one row that stays local."""

    sentences: set[str]
    terms: set[str]
    public_terms: set[str]  # those that the answer also uses in its other sentences
    includes_question: bool

    def shapes(self, claim: Claim, sentence: str, follows_private: bool) -> bool:
        """True if the claim, though not private itself, takes its subject or its words from the private text."""
        own = set(terms(f"{claim.statement} {claim.subject or ''}"))
        names = set(terms(claim.subject or " ".join(_names_in(claim.statement))))
        written, only_private = set(terms(sentence)), self.terms - self.public_terms
        if sentence in self.sentences:
            names_its_own_subject = bool(names) and names <= written
            return not names_its_own_subject or bool(names & only_private)
        if follows_private and _REFERS_BACK.match(sentence) and not names & written:
            is_named_person = bool(names and _PERSON.match(sentence))
            return not is_named_person or bool(names & self.terms)
        if not names & written:  # the splitter may have lent it the answer's subject, which proves nothing
            is_whole_sentence = sentence[:1].isupper() and sentence.endswith((".", "!"))
            is_next_item = follows_private and not is_whole_sentence
            if is_next_item or self.includes_question or (own - names) & self.terms:
                return True
        return bool(own & only_private)


class Policy:
    def __init__(self, settings: Settings) -> None:
        self._widened = set(settings.widen)
        self._terms = [] if "terms" in self._widened else [entry for entry in settings.private_terms if atoms(entry)]

    def reasons(self, row: Row, claims: Sequence[Claim], library: Library | None) -> list[str | None]:
        """For each of a row's claims, why it stays local, or None if it may be searched for."""
        if row.private:
            return ["the row is marked private"] * len(claims)
        if row.context is not None and "context" not in self._widened:
            return ["the row brings its own context"] * len(claims)
        library = None if "indexed" in self._widened else library
        reasons = [self._own_reason(row, claim, library) for claim in claims]
        if library and library.has_unnamed:
            open_ones = [number for number, reason in enumerate(reasons) if reason is None]
            for number, source in zip(open_ones, _policies_on([claims[n] for n in open_ones], library), strict=True):
                reasons[number] = source and f"the indexed document {source} covers its topic"
        return self._with_dependents(row, claims, reasons)

    def holds_private_term(self, text: str) -> bool:
        """True if the text has one of the private terms, whatever its case, spacing and inflection."""
        words = atoms(text.lower())
        stems = f" {' '.join(map(term, words))} "
        runs = {"".join(words[start : start + length]) for start in range(len(words)) for length in range(1, 7)}
        return any(
            "".join(own) in runs or f" {' '.join(map(term, own))} " in stems
            for own in (atoms(entry.lower()) for entry in self._terms)
        )

    def _own_reason(self, row: Row, claim: Claim, library: Library | None) -> str | None:
        wordings = [claim.text, claim.statement, claim.subject or ""]
        if self._terms and any(map(self.holds_private_term, wordings)):
            return "it holds a private term"
        if "first_person" not in self._widened and (any(map(_is_first_person, wordings)) or _is_ours(row, claim)):
            return "it is in the first person"
        if library and (claim.subject in library.names.subjects or any(map(library.names.find, wordings))):
            return "it is about an indexed subject"
        return None

    def _with_dependents(self, row: Row, claims: Sequence[Claim], reasons: list[str | None]) -> list[str | None]:
        """Also hold a claim that would carry a private one's words, or that only makes sense beside it."""
        sentences = [_sentence_of(row, claim) for claim in claims]
        private = self._private_text(row, claims, sentences, reasons)
        sections = list(self._private_sections(row.answer))
        final: list[str | None] = []
        for claim, sentence, reason in zip(claims, sentences, reasons, strict=True):
            follows_private = bool(claim.span and final and final[-1])
            is_in_section = claim.span and any(start <= claim.span[0] < end for start, end in sections)
            is_dependent = reason is None and (is_in_section or private.shapes(claim, sentence, follows_private))
            final.append("it draws on text that stays local" if is_dependent else reason)
        return final

    def _private_text(
        self, row: Row, claims: Sequence[Claim], sentences: Sequence[str], reasons: Sequence[str | None]
    ) -> _PrivateText:
        held = [number for number, reason in enumerate(reasons) if reason]
        # The question, and the answer behind given claims, may say whose facts they are.
        around = [row.question or "", *(split_sentences(row.answer) if row.claims else [])]
        framing = list(filter(self._is_private_text, around))
        private_sentences = {sentences[number] for number in held} | set(filter(self._is_private_text, sentences))
        return _PrivateText(
            sentences=private_sentences,
            terms=_terms_of([*(claims[number].statement for number in held), *framing]),
            public_terms=_terms_of(text for text in sentences if text not in private_sentences),
            includes_question=(row.question or "") in framing,
        )

    def _private_sections(self, answer: str) -> Iterator[tuple[int, int]]:
        """What stands under a heading such as "Our plans", up to the next heading of its rank or the list's end."""
        for heading in _HEADING.finditer(answer):
            is_ours = "first_person" not in self._widened and re.search(r"\b(?:our|my)\b", heading[0], re.IGNORECASE)
            if is_ours or (self._terms and self.holds_private_term(heading[0])):
                ending = rf"\n#{{1,{len(heading[1])}}} " if heading[1] else r"(?<=\S)[ \t]*\n\s*\n(?=[^\W\d])"
                end = re.compile(ending).search(answer, heading.end() + 2)
                yield heading.start(), end.start() if end else len(answer)

    def _is_private_text(self, text: str) -> bool:
        speaks_for_us = "first_person" not in self._widened and _COMPANY_VOICE.search(text) and _is_first_person(text)
        return bool(speaks_for_us or (self._terms and self.holds_private_term(text)))


def _terms_of(texts: Iterable[str]) -> set[str]:
    return {found for text in texts for found in terms(text)}


def _is_first_person(text: str) -> bool:
    """True if the text says "we", "our" or "I", other than in a name such as "World War I" or "My Fair Lady"."""
    for match in _FIRST_PERSON.finditer(text):
        before, after = text[max(0, match.start() - 40) : match.start()], text[match.end() : match.end() + 2]
        words = before.split()
        if match[0] == "I":
            is_name = bool(words) and words[-1].istitle() and words[-1].isalpha()
            is_name = is_name and (len(words) > 1 or looks_proper(words[-1]))
        else:
            is_name = bool(match[0].istitle() and re.search(r"[a-z] [\"“]?$", before) and after[1:].isupper())
        if not is_name:
            return True
    return False


def _is_ours(row: Row, claim: Claim) -> bool:
    """Whether the row calls the claim's subject "our Falcon", or says "we at Acme"."""
    if not claim.subject:
        return False
    text = " ".join(name_words(re.sub(r"[.,;:!?]\s", " stop ", f"{row.question or ''}. {row.answer}")))
    name = re.escape(" ".join(name_words(claim.subject)))
    owned = rf"\b(?:our|my|we at|us at) (?:(?!stop |is |was |and |in |at |of |to |near )\w+ ){{0,3}}{name}\b"
    return bool(re.search(rf"{owned}|\bat {name} (?:stop )?we\b", text))


def _sentence_of(row: Row, claim: Claim) -> str:
    if claim.span is None:
        return claim.text
    start, end = claim.span
    first = row.answer.rfind("\n", 0, start) + 1
    line = row.answer[first:].partition("\n")[0]
    return next((line[a:b] for a, b in sentence_spans(line) if a <= start - first < b), row.answer[start:end])


def _names_in(text: str) -> list[str]:
    names = (text[start:end] for start, end in name_spans(text))
    return [name for name in names if " " in name or (looks_proper(name) and not name.isupper() and name_key(name))]


def _policies_on(claims: Sequence[Claim], library: Library) -> list[str | None]:
    """For each claim, an indexed document without a named subject that treats its topic."""
    if not claims:
        return []
    statements = [claim.statement for claim in claims]
    vectors = library.encoder.encode(statements)
    sources = []
    for statement, vector, passages in zip(
        statements, vectors, library.search(statements, vectors, 5, True), strict=True
    ):
        likeness = library.encoder.encode([search_text(passage) for passage in passages]) @ vector
        on_topic = (p for p, alike in zip(passages, likeness, strict=True) if _shares_topic(statement, p, alike))
        sources.append(next((passage.source for passage in on_topic), None))
    return sources


def _shares_topic(statement: str, passage: Passage, likeness: float) -> bool:
    wanted = {found for found in terms(statement) if found.isalpha()} - _POLICY_WORDS
    headings = findable_terms(f"{passage.title} {passage.location}")
    shared = wanted & (headings | findable_terms(passage.text))
    is_alike = likeness >= (_ALIKE_UNDER_HEADING if wanted & headings or len(shared) > 1 else _ALIKE)
    return is_alike or len(shared) >= max(2, len(wanted) / 2)
