"""A web page cut into passages, and the part of it that speaks of a given subject."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from claimsift.documents import Passage
from claimsift.indexing.line_ranking import Sheet
from claimsift.indexing.naming import Names
from claimsift.indexing.passages import search_text, split_documents
from claimsift.indexing.subjects import Subject
from claimsift.language.names import are_siblings, name_key, name_spans, name_words
from claimsift.language.words import atoms, findable_terms, has_digit, term
from claimsift.models.encoder import Encoder
from claimsift.protocols import Query
from claimsift.readers import read_text
from claimsift.retrievers.web.namesakes import Identity, split_name
from claimsift.retrievers.web.search_cache import WebPage

_TITLE_SEPARATOR = re.compile(r"\s+[-–—|·•]\s+|:\s+")
_REFERS_BACK = re.compile(r"(?:It|Its|He|His|She|Her)\b")
_LEAD = 6  # passages that say what a page's subject is
_MOST_EMBEDDED = 400  # in a longer page, keywords choose the passages that get vectors
_SHORTLIST = 120
_SHINGLE = 5  # words
_COPIED = 0.8  # the share of the shorter text that a copy repeats


@dataclass(frozen=True)
class Excerpt:
    """The passages of one page that may serve as evidence about one subject."""

    sheet: Sheet
    is_own: bool = False  # the page is about the subject
    may_refute: bool = True


class ParsedPage:
    def __init__(self, page: WebPage, encoder: Encoder) -> None:
        self.page, self._encoder = page, encoder
        self.sha256 = hashlib.sha256(page.text.encode()).hexdigest()
        origin = page.model_dump(exclude={"text"}) | {"source": page.url, "sha256": self.sha256}
        self._passages: list[Passage] = []
        subjects: list[Subject] = []
        for own_subjects, passages in split_documents(read_text(_as_markdown(page), page.title), ""):
            subjects += own_subjects
            for passage in passages:
                self._passages.append(passage.model_copy(update=origin | {"position": len(self._passages)}))
        self._names = Names(subjects, lambda _, word: word in self._words or not self._has_brand(subjects))
        self._vectors: dict[int, np.ndarray] = {}
        self._excerpts: dict[tuple[str | None, frozenset[str]], Excerpt] = {}

    @staticmethod
    def _has_brand(subjects: Sequence[Subject]) -> bool:
        """A page about the "X2" need not name its maker."""
        return not all(any(c.isdigit() for c in "".join(name_words(s.name)[:1])) for s in subjects)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(name_words(f"{self.page.url} {self.page.title} {self.page.text}"))

    @cached_property
    def shingles(self) -> frozenset[int]:
        return shingles_of(" ".join(f"{passage.label} {passage.text}" for passage in self._passages))

    def about(self, subject: str | None, identity: Identity) -> Excerpt | None:
        """The page's passages on the subject, or None if it is about a namesake or a sibling, or never names it."""
        key = subject, identity.kinds & findable_terms(self.page.title)
        if key not in self._excerpts:
            self._excerpts[key] = self._excerpt(*key)
        excerpt = self._excerpts[key]
        passages = excerpt.sheet.passages
        if not passages:
            return None
        if subject is None or any(c.isdigit() for c in split_name(subject)[0]):
            return excerpt  # a model number has no namesakes
        title = _TITLE_SEPARATOR.split(self.page.title)[0]
        if excerpt.is_own and split_name(subject)[1] and name_key(title) == name_key(subject):
            return excerpt
        is_same = identity.matches(self._terms(passages[:_LEAD]), self._terms(passages))
        if is_same is False and excerpt.is_own:
            return None
        # A title such as "Ada Voss (painter)" shows that others bear the name.
        if is_same is False or (is_same is None and excerpt.is_own and split_name(title)[1]):
            return Excerpt(excerpt.sheet, may_refute=False)
        return excerpt

    def _terms(self, passages: Sequence[Passage]) -> frozenset[str]:
        return findable_terms(self.page.title).union(*(findable_terms(f"{p.label} {p.text}") for p in passages))

    def _excerpt(self, subject: str | None, kinds: frozenset[str]) -> Excerpt:
        if subject is None:
            return Excerpt(Sheet([p for p in self._passages if not (p.subject and p.tabular)], None))
        bare = split_name(subject)[0]
        resolved = self._names.resolve(subject) or self._names.resolve(bare)
        if known := [name for name in resolved if _is_one(bare, name, kinds)]:
            wholes: list[Sequence[str | None]] = [self._names.wholes_of(name) or [None] for name in known]
            allowed = set[str | None](known).union(*wholes)
            return Excerpt(Sheet([p for p in self._passages if p.subject in allowed], None), is_own=True)
        title = self.page.title
        has_sibling = any(are_siblings(name, bare) for name in [*_names_in(title), *self._names.subjects])
        is_titled = name_key(bare) == name_key(split_name(_TITLE_SEPARATOR.split(title)[0])[0])
        if not has_sibling and (is_titled or (not self._names.subjects and _is_named(bare, title))):
            passages = [passage.model_copy(update={"subject": subject}) for passage in self._passages]
            return Excerpt(Sheet(passages, None), is_own=is_titled)
        return Excerpt(Sheet(self._sentences_naming(bare), None), may_refute=not has_sibling)

    def _sentences_naming(self, name: str) -> list[Passage]:
        """With the sentences that follow them and open with a pronoun."""
        chosen: list[Passage] = []
        for passage in self._passages:
            follows = chosen and chosen[-1].position == passage.position - 1 and _REFERS_BACK.match(passage.text)
            if not passage.tabular and (follows or _is_named(name, passage.text)):
                chosen.append(passage.model_copy(update={"subject": name}))
        return chosen

    def best(self, excerpt: Excerpt, query: Query, vectors: np.ndarray) -> list[Passage]:
        """The excerpt's passages for a query, best first."""
        passages = excerpt.sheet.passages
        if len(passages) > _MOST_EMBEDDED:
            passages = excerpt.sheet.search(query.model_copy(update={"limit": _SHORTLIST}), None)
        if new := [passage for passage in passages if passage.position not in self._vectors]:
            encoded = self._encoder.encode([search_text(self._passages[passage.position]) for passage in new])
            self._vectors.update(zip((passage.position for passage in new), encoded, strict=True))
        return Sheet(passages, np.stack([self._vectors[p.position] for p in passages])).search(query, vectors)


def _as_markdown(page: WebPage) -> str:
    """The page's text with each line as a paragraph, so that none runs on, and with its title as a heading."""
    text = re.sub(r"(?m)^([^|\t\n]+)\n(?!\n|[-=]{3})", r"\1\n\n", page.text)
    is_marked = not page.title or text.startswith(("<", "---", "{")) or re.search(r"(?m)^# ", text)
    return text if is_marked else f"# {page.title}\n\n{text}"


def _is_one(ours: str, theirs: str, kinds: frozenset[str]) -> bool:
    """True if two names mean one thing. "X2 Kettle" may be the X2, but a bridge's museum is not the bridge."""
    first, second = name_words(ours), name_words(split_name(theirs)[0])
    adds_category = has_digit(ours) or (set(first) < set(second) and term(second[-1]) in kinds)
    return first[-1:] == second[-1:] or name_key(ours) == name_key(theirs) or adds_category


def _names_in(text: str) -> list[str]:
    return [text[start:end] for start, end in name_spans(text)]


def _is_named(name: str, text: str) -> bool:
    """Whether the text has the name, other than as the start of a longer one."""
    wanted = name_words(name)
    if f" {' '.join(wanted)} " not in f" {' '.join(name_words(text))} ":
        return False
    holding = [words for words in map(name_words, _names_in(text)) if set(wanted) <= set(words)]
    is_headline = text.istitle() and not any(are_siblings(name, other) for other in _names_in(text))
    return not holding or is_headline or any(words[-len(wanted) :] == wanted for words in holding)


def shingles_of(text: str) -> frozenset[int]:
    words = atoms(text)
    return frozenset(hash(tuple(words[n : n + _SHINGLE])) for n in range(max(1, len(words) - _SHINGLE + 1)))


def are_copies(first: frozenset[int], second: frozenset[int]) -> bool:
    return len(first & second) >= _COPIED * min(len(first), len(second))
