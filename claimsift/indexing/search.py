"""Searching an index: first for the documents that a query is about, then within them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from claimsift.documents import Passage
from claimsift.errors import InputError
from claimsift.indexing.bearing import Profile
from claimsift.indexing.line_ranking import Sheet, best_of, query_vectors
from claimsift.indexing.naming import Names
from claimsift.indexing.store import Store
from claimsift.language.words import atoms
from claimsift.models.encoder import Encoder
from claimsift.protocols import Query

_SHELVES_KEPT = 128
_RANK_OFFSET = 10  # reciprocal rank fusion

# A subject's name or, for a document that names none, the id of its first passage.
Key = str | int


@dataclass(frozen=True, eq=False)
class Shelf:
    """One subject's passages, or those of one document that names no subject."""

    key: Key
    sheet: Sheet
    profile: Profile

    @cached_property
    def words(self) -> frozenset[str]:
        texts = {part for p in self.sheet.passages for part in (p.text, p.title, p.url or "", *p.headings)}
        return frozenset(word for text in texts for word in (*atoms(text), *atoms(text.lower())))


class Library:
    """One state of an index, with what searches have learned of it."""

    def __init__(self, store: Store, encoder: Encoder) -> None:
        self._store, self.encoder = store, encoder
        self.fingerprint = store.fingerprint()
        self.shelf = lru_cache(_SHELVES_KEPT)(self._shelf)
        self._frequency = lru_cache(20_000)(store.frequency)

    @cached_property
    def names(self) -> Names:
        return Names(self._store.subjects(), lambda name, word: set(atoms(word)) <= self.shelf(name).words)

    @cached_property
    def has_unnamed(self) -> bool:
        return self._store.has_passages(unnamed_only=True)

    def _shelf(self, key: Key) -> Shelf:
        """A model has the rows that its family shares, and a family has those of all its models."""
        if isinstance(key, int):
            passages, vectors = self._store.document_from(key)
            return Shelf(key, Sheet(passages, vectors), Profile([], passages))
        subject = self.names.subjects[key]
        related = [*self.names.wholes_of(key), *self.names.parts_of(key)]
        found = [self._store.about(name) for name in dict.fromkeys([key, *related])]
        passages = self.names.as_about(key, (passage for own, _ in found for passage in own))
        sheet = Sheet(passages, np.concatenate([own for _, own in found]))
        return Shelf(key, sheet, Profile([key, *subject.aliases], passages))

    def keys_near(self, text: str, vectors: np.ndarray, limit: int, unnamed_only: bool) -> list[Key]:
        """The shelves whose passages best match a text's rarest words and some vectors. No search reads them all."""
        with self._store.snapshot():
            rankings = self._store.by_vectors(vectors, limit, unnamed_only=unnamed_only)
            by_keywords = self._store.by_keywords(self._rarest(text), 4 * limit, unnamed_only=unnamed_only)
            votes = _fused([*rankings, *[by_keywords] * max(len(rankings), 1)])
            totals: dict[Key, float] = {}
            for number, key in zip(votes, self._store.shelf_keys(list(votes)), strict=True):
                totals[key] = totals.get(key, 0) + votes[number]
        return sorted(totals, key=lambda key: -totals[key])[:limit]

    def _rarest(self, text: str) -> str:
        """Ranking by a word costs time for each passage that has it, and a common word tells little."""
        words = dict.fromkeys(self._store.keywords_in(text))
        rare = sorted((count, word) for word in words if 0 < (count := self._frequency(word)) < Store.COMMON)
        return " ".join(word for _, word in rare[:16])

    def search(self, texts: Sequence[str], vectors: np.ndarray, limit: int, unnamed_only: bool) -> list[list[Passage]]:
        """Merge each text's best passages by keywords with its best by vectors."""
        results = []
        with self._store.snapshot():
            nearest = self._store.by_vectors(vectors, limit, unnamed_only=unnamed_only)
            for text, by_vector in zip(texts, nearest, strict=True):
                scores = _fused([self._store.by_keywords(text, limit, unnamed_only=unnamed_only), by_vector])
                results.append(self._store.get(sorted(scores, key=lambda number: -scores[number])[:limit]))
        return results

    def find(self, text: str, subject: str | None, limit: int) -> list[Passage]:
        """What `claimsift search` shows."""
        if subject is None:
            named = [text[start:end] for start, end in self.names.find(text)]
            subject = next((name for name in named if self.names.resolve(name, text)), None)
        if subject is None:
            return self.search([text], self.encoder.encode([text]), limit, unnamed_only=False)[0]
        if subjects := self.names.resolve(subject, text):
            query = Query(text=text, subject=subject)
            [vectors], sheets = query_vectors([query], self.encoder), [self.shelf(name).sheet for name in subjects]
            return best_of([(sheet, sheet.scores(query, vectors)) for sheet in sheets], limit)
        nearest = ", ".join(self.names.nearest(subject))
        raise InputError(
            f"No indexed document is about '{subject}'." + (f" The nearest are: {nearest}." if nearest else "")
        )


def _fused(rankings: Sequence[Sequence[int]]) -> dict[int, float]:
    scores: dict[int, float] = {}
    for ranking in rankings:
        for rank, number in enumerate(ranking):
            scores[number] = scores.get(number, 0) + 1 / (_RANK_OFFSET + rank)
    return scores
