"""The passages of one document or subject, ranked in memory: exactly, however large the index is."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from claimsift.documents import Passage
from claimsift.indexing.passages import search_text, values_in
from claimsift.language.arithmetic import compare
from claimsift.language.sentence_breaks import split_sentences
from claimsift.language.values import COUNT, Value, find_values
from claimsift.language.words import findable_terms, terms
from claimsift.models import heads
from claimsift.models.encoder import Encoder
from claimsift.models.outputs import shares
from claimsift.protocols import Query

SIGNALS = (
    *("detail_words", "near_words", "setting_words"),  # the share of these words of the query that a passage has
    *("label_asked", "column_asked", "heading_asked"),  # the share of these words of a passage that the query has
    *("detail_likeness", "near_likeness", "setting_likeness"),
    *("same_dimension", "same_value", "length", "neighbour_words", "neighbour_likeness"),
)
_LONGEST_WHOLE = 60  # words
_LEAST_WEIGHT = 4  # so that one common word is not a perfect match


@cache
def _weights() -> np.ndarray:
    fitted = json.loads((heads.FOLDER / "ranking.json").read_bytes())["weights"]
    return np.array([fitted[name] for name in SIGNALS])


def query_vectors(queries: Sequence[Query], encoder: Encoder) -> np.ndarray:
    """Three for each query: of its detail, of the words near it, and of its setting."""
    texts = [text for query in queries for text in _wordings(query)]
    distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    vectors = encoder.encode(list(distinct))
    return vectors[[distinct[text] for text in texts]].reshape(len(queries), 3, vectors.shape[1])


def _wordings(query: Query) -> tuple[str, str, str]:
    """The subject's name is left out, since it has already chosen the passages."""
    near = (query.text.replace(query.subject, "").strip() if query.subject else "") or query.text
    return query.detail or near, near, query.setting or near


class Sheet:
    def __init__(self, passages: Sequence[Passage], vectors: np.ndarray | None) -> None:
        self.passages, self.vectors = passages, vectors

    def search(self, query: Query, vectors: np.ndarray | None) -> list[Passage]:
        return best_of([(self, self.scores(query, vectors))], query.limit)

    def scores(self, query: Query, vectors: np.ndarray | None) -> np.ndarray:
        """The logarithm of each passage's odds of being the one that decides."""
        return self.signals(query, vectors) @ _weights()

    def signals(self, query: Query, vectors: np.ndarray | None) -> np.ndarray:
        """A row for each passage and a column for each of SIGNALS."""
        detail, near, setting = (findable_terms(text) for text in _wordings(query))
        words = [self._share_held(text) for text in _wordings(query)]
        asked = detail | near | setting | findable_terms(query.subject or "")
        covered = [_share_asked(postings, sizes, asked) for postings, sizes in self._paths]
        likeness = np.zeros((3, len(self.passages)))
        if vectors is not None and self.vectors is not None and len(self.passages):
            likeness = vectors @ self.vectors.T
        values = self._value_signals(find_values(query.detail or query.text))
        neighbours = [_of_neighbours(signal) * self._is_prose for signal in (words[1], likeness[1])]
        return np.stack([*words, *covered, *likeness, *values, self._lengths, *neighbours], axis=1)

    def _share_held(self, text: str) -> np.ndarray:
        """Rare words count more. A word that no passage has counts against all of them."""
        held, total = np.zeros(len(self.passages)), 0.0
        own = set(terms(text))
        for word in sorted(findable_terms(text)):
            numbers = self._postings.get(word, [])
            rarity = math.log(1 + len(self.passages) / max(len(numbers), 1))
            held[numbers] += rarity
            total += rarity if numbers else rarity / 2 * (word in own)
        return held / max(total, _LEAST_WEIGHT)

    def _value_signals(self, claimed: Sequence[Value]) -> np.ndarray:
        signals = np.zeros((2, len(self.passages)))
        for value in claimed:
            worth = 0.5 if value.dimension == COUNT else 1.0
            for number, stated in self._values.get(value.dimension, []):
                comparison = compare(value, stated)
                is_loose = value.bound not in ("", "about", "up to")
                agreement = {"equal": 1.0, "fits": 0.3 if is_loose else 1.0}.get(comparison or "", 0.0)
                signals[:, number] = np.maximum(signals[:, number], (worth * bool(comparison), worth * agreement))
        return signals

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        return _postings(findable_terms(search_text(passage)) for passage in self.passages)

    @cached_property
    def _paths(self) -> list[tuple[dict[str, list[int]], np.ndarray]]:
        """For labels, columns and headings: which passages have each term, and how many terms each passage has."""
        paths = [(p.label, p.column, "".join(p.headings[-1:])) for p in self.passages]
        parts = [[set(terms(path[part])) for path in paths] for part in range(3)]
        return [(_postings(part), np.array([len(own) for own in part])) for part in parts]

    @cached_property
    def _values(self) -> dict[str, list[tuple[int, Value]]]:
        by_dimension = defaultdict(list)
        for number, passage in enumerate(self.passages):
            for value in values_in(passage):
                by_dimension[value.dimension].append((number, value))
        return dict(by_dimension)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.log1p([len(f"{passage.label} {passage.text}".split()) for passage in self.passages])

    @cached_property
    def _is_prose(self) -> np.ndarray:
        return np.array([not passage.tabular for passage in self.passages])


def ranked(passages: Sequence[Passage], query: Query, encoder: Encoder) -> list[Passage]:
    """Passages from elsewhere, cut into sentences where they are long, the best for the query first."""
    pieces = [(passage, text) for passage in passages for text in pieces_of(passage)]
    lines = [passage.model_copy(update={"text": text, "position": n}) for n, (passage, text) in enumerate(pieces)]
    if not lines:
        return []
    sheet = Sheet(lines, encoder.encode([search_text(line) for line in lines]))
    return sheet.search(query, query_vectors([query], encoder)[0])


def pieces_of(passage: Passage) -> list[str]:
    is_long = len(passage.text.split()) > _LONGEST_WHOLE
    return split_sentences(passage.text) if is_long else [passage.text] if passage.text.strip() else []


def best_of(scored: Sequence[tuple[Sheet, np.ndarray]], limit: int) -> list[Passage]:
    """The best passages of some sheets, each once and with its `relevance`."""
    passages = [passage for sheet, _ in scored for passage in sheet.passages]
    if not passages:
        return []
    scores = np.concatenate([own for _, own in scored]).round(3)
    best: dict[tuple[object, ...], int] = {}
    for number in np.argsort(-scores, kind="stable")[: 5 * limit]:
        passage = passages[number]
        best.setdefault(
            (passage.source, passage.subject, passage.label, passage.column, passage.text, *passage.headings[-1:]),
            number,
        )
    numbers = list(best.values())
    relevance = shares(scores[numbers])
    return [
        passages[n].model_copy(update={"relevance": float(r)}) for n, r in zip(numbers[:limit], relevance, strict=False)
    ]


def _postings(term_sets: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    postings = defaultdict(list)
    for number, own in enumerate(term_sets):
        for word in own:
            postings[word].append(number)
    return dict(postings)


def _share_asked(postings: dict[str, list[int]], sizes: np.ndarray, asked: frozenset[str]) -> np.ndarray:
    counts = np.zeros(len(sizes))
    for word in asked & postings.keys():
        counts[postings[word]] += 1
    return counts / np.maximum(sizes, 1)


def _of_neighbours(signal: np.ndarray) -> np.ndarray:
    padded = np.pad(signal, 1)
    return np.maximum(padded[:-2], padded[2:])
