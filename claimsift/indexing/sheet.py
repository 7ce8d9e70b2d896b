"""All the passages about one subject, searched in memory: exactly, however large the index is."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from claimsift.documents import Passage
from claimsift.indexing.passages import search_text
from claimsift.language.labels import label_unit
from claimsift.language.values import CODE, COUNT, find_values
from claimsift.language.words import atoms, findable_terms


def _keywords(text: str, label: str = "") -> frozenset[str]:
    """Terms, and the dimensions of values, so that "0.2 kg" finds "187 g"."""
    dimensions = {value.dimension for value in find_values(text, label_unit(label))} - {CODE, COUNT}
    return findable_terms(text) | dimensions


class Sheet:
    def __init__(self, passages: Sequence[Passage], vectors: np.ndarray | None) -> None:
        self.passages, self._vectors = passages, vectors

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for number, passage in enumerate(self.passages):
            for keyword in _keywords(passage.text, passage.label) | findable_terms(search_text(passage)):
                postings[keyword].append(number)
        return dict(postings)

    @cached_property
    def words(self) -> frozenset[str]:
        texts = {part for p in self.passages for part in (p.text, p.title, p.url or "", *p.headings)}
        return frozenset(word for text in texts for word in (*atoms(text), *atoms(text.lower())))

    def search(self, text: str, vector: np.ndarray | None, limit: int) -> list[Passage]:
        """Merge the share of the query's keywords that a passage holds, rare ones counting more, with its likeness."""
        scores = np.zeros(len(self.passages))
        found = [self._postings[keyword] for keyword in sorted(_keywords(text)) if keyword in self._postings]
        rarities = [math.log(1 + len(self.passages) / len(numbers)) for numbers in found]
        for numbers, rarity in zip(found, rarities, strict=True):
            scores[numbers] += rarity / max(sum(rarities), 6)
        if vector is not None and self._vectors is not None and len(self.passages):
            scores += self._vectors @ vector
        return [self.passages[number] for number in np.argsort(-scores.round(3), kind="stable")[:limit]]
