"""Searching an index: within one subject's passages, or by keywords and vectors across those that name none."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from claimsift.documents import Passage
from claimsift.errors import InputError
from claimsift.indexing.naming import Names
from claimsift.indexing.passages import row_key
from claimsift.indexing.sheet import Sheet
from claimsift.language.names import name_words
from claimsift.language.words import atoms, findable_terms

if TYPE_CHECKING:
    from claimsift.indexing.index import Index

_SHEETS_KEPT = 128
_RANK_OFFSET = 10  # reciprocal rank fusion


class Library:
    """One state of an index, with what searches have learned of it."""

    def __init__(self, index: "Index") -> None:
        self._store, self.encoder = index.store, index.encoder
        self.fingerprint = self._store.fingerprint()
        self.sheet = lru_cache(_SHEETS_KEPT)(self._sheet)
        self._usual_terms = lru_cache(2048)(self._count_terms)
        self.documents_naming = lru_cache(1024)(self._documents_naming)

    @cached_property
    def names(self) -> Names:
        return Names(self._store.subjects(), lambda name, word: set(atoms(word)) <= self.sheet((name,)).words)

    def _sheet(self, subjects: tuple[str, ...]) -> Sheet:
        wholes = [self.names.subjects[name].part_of for name in subjects]
        found = [self._store.about(name) for name in dict.fromkeys([*subjects, *filter(None, wholes)])]
        passages = [passage for own, _ in found for passage in own]
        for passage in passages:
            if key := row_key(passage):
                passage.usual_terms = self._usual_terms(key)
        vectors = [own for _, own in found if len(own)]
        return Sheet(passages, np.concatenate(vectors) if vectors else None)

    def _count_terms(self, key: str) -> dict[str, float]:
        values = self._store.row_values(key)
        counts = Counter(term for value in values for term in findable_terms(value))
        return {term: round(n / len(values), 2) for term, n in sorted(counts.items()) if n > 1 and term.isalpha()}

    def search(self, texts: Sequence[str], vectors: np.ndarray, limit: int, unnamed_only: bool) -> list[list[Passage]]:
        """Merge each text's best passages by keywords with its best by vectors."""
        results = []
        with self._store.snapshot():
            nearest = self._store.by_vectors(vectors, limit, unnamed_only=unnamed_only)
            for text, by_vector in zip(texts, nearest, strict=True):
                scores: dict[int, float] = {}
                for ranking in (self._store.by_keywords(text, limit, unnamed_only=unnamed_only), by_vector):
                    for rank, number in enumerate(ranking):
                        scores[number] = scores.get(number, 0) + 1 / (_RANK_OFFSET + rank)
                results.append(self._store.get(sorted(scores, key=lambda number: -scores[number])[:limit]))
        return results

    @cached_property
    def has_unnamed(self) -> bool:
        return self._store.has_passages(unnamed_only=True)

    def _documents_naming(self, name: str) -> frozenset[tuple[str, str]]:
        """The source and title of each document without a subject in which this name occurs."""
        with self._store.snapshot():
            passages = self._store.get(self._store.by_keywords(name, 100, unnamed_only=True))
        words = set(name_words(name))
        return frozenset((p.source, p.title) for p in passages if words <= set(name_words(f"{p.title} {p.text}")))


def search_index(index: "Index", text: str, subject: str | None, limit: int) -> list[Passage]:
    library = Library(index)
    if subject is None:
        named = [text[start:end] for start, end in library.names.find(text)]
        subject = next((name for name in named if library.names.resolve(name, text)), None)
        text = text.replace(subject, " ").strip() or text if subject else text
    vectors = library.encoder.encode([text])
    if subject is None:
        return library.search([text], vectors, limit, unnamed_only=False)[0]
    if subjects := library.names.resolve(subject, text):
        return library.sheet(subjects).search(text, vectors[0], limit)
    nearest = ", ".join(library.names.nearest(subject))
    raise InputError(
        f"No indexed document is about '{subject}'." + (f" The nearest are: {nearest}." if nearest else "")
    )
