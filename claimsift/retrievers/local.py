"""The index as a Retriever. An answer's claims together choose its documents, and each claim its lines in them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from claimsift.documents import Passage
from claimsift.indexing.bearing import Bearing
from claimsift.indexing.index import Index
from claimsift.indexing.line_ranking import best_of, query_vectors
from claimsift.indexing.search import Library, Shelf
from claimsift.language.lexicon import is_common
from claimsift.language.names import name_key, name_words
from claimsift.language.words import findable_terms, terms
from claimsift.protocols import Query

_CANDIDATES = 6  # documents from each kind of search
_ON_TOPIC = 3  # further documents that the question alone finds
_MOST_SHELVES = 4  # read for one claim
# All these are in the unit of a line's score.
_TITLED, _TITLE_WORDS = 1.0, 3.0  # for a title with the name, and for one whose every word the answer has
_TIE = 0.6  # documents so close to the best are read with it
_BETTER_LINE = 5.0  # a general document is read too for a claim if its best line is so much better


class IndexRetriever:
    name = "index"

    def __init__(self, index: Index) -> None:
        self.index = index
        self._library = Library(index.store, index.encoder)

    @property
    def library(self) -> Library:
        """The index as it stands now: another process may have changed it."""
        if self._library.fingerprint != self.index.store.fingerprint():
            self._library = Library(self.index.store, self.index.encoder)
        return self._library

    def retrieve(self, queries: Sequence[Query]) -> list[list[Passage]]:
        library = self.library
        vectors = query_vectors(queries, library.encoder)
        groups = defaultdict(list)
        for number, query in enumerate(queries):
            groups[query.subject, query.answer or query.text].append(number)
        results: dict[int, list[Passage]] = {}
        for (subject, answer), numbers in groups.items():
            ranking = _Ranking(library, subject, answer, [queries[n] for n in numbers], vectors[numbers])
            results.update(zip(numbers, ranking.passages(), strict=True))
        return [results[number] for number in range(len(queries))]


class _Ranking:
    """The documents for the queries of one answer about one subject."""

    def __init__(
        self, library: Library, subject: str | None, answer: str, queries: Sequence[Query], vectors: np.ndarray
    ) -> None:
        self._library, self._subject, self._answer = library, subject, answer
        self._queries, self._vectors = queries, vectors
        self._question, self._reply = answer.split("\n", 1) if "\n" in answer else ("", answer)
        self._known = library.names.resolve(subject) if subject and library.names.surely(subject) else ()
        self._scored: dict[Shelf, list[np.ndarray]] = {}

    def passages(self) -> list[list[Passage]]:
        candidates = self._candidates()
        main = [self._library.shelf(name) for name in self._known] or self._main(candidates)
        general = [shelf for shelf in candidates if isinstance(shelf.key, int) and shelf not in main and main]
        results = []
        for number, query in enumerate(self._queries):
            best = max((self._best_lines(shelf)[number] for shelf in main), default=0)
            better = [shelf for shelf in general if self._best_lines(shelf)[number] > best + self._margin(shelf)]
            shelves = [*main, *better][: max(_MOST_SHELVES, len(main))]
            results.append(best_of([(shelf.sheet, self._scores(shelf)[number]) for shelf in shelves], query.limit))
        return results

    def _candidates(self) -> list[Shelf]:
        library, text = self._library, f"{self._subject or ''} {self._answer}"
        if self._known and not library.has_unnamed:
            return []
        keys = library.keys_near(text, self._vectors[:, 1], _CANDIDATES, unnamed_only=bool(self._known))
        if not self._known:
            keys += library.keys_near(self._subject, self._vectors[:0, 1], _CANDIDATES, False) if self._subject else []
            keys += library.names.sharing_words(text, self._subject or "")[:_CANDIDATES]
            if self._question:  # where many documents have like lines, only the topic tells them apart
                keys += library.keys_near(self._question, library.encoder.encode([self._question]), _ON_TOPIC, False)
        shelves = [library.shelf(key) for key in dict.fromkeys(keys)]
        return [shelf for shelf in shelves if shelf.sheet.passages]

    def _main(self, candidates: Sequence[Shelf]) -> list[Shelf]:
        """The best of the documents that may be about the subject, and those that tie with it."""
        merits = {shelf: self._merit(shelf) for shelf in candidates if self._may_decide(shelf)}
        ranked = sorted(merits, key=lambda shelf: -merits[shelf])
        tied = [shelf for shelf in ranked if merits[shelf] >= merits[ranked[0]] - _TIE][:_MOST_SHELVES]
        named = [shelf for shelf in tied if isinstance(shelf.key, str)]
        is_guess = self._subject is None and len({shelf.sheet.passages[0].title for shelf in named}) > 1
        if is_guess and not any(self._title_share(shelf) > 0.5 for shelf in named):
            return [shelf for shelf in tied if shelf not in named]  # "It weighs 2 kg" is about no product in particular
        return tied

    def _may_decide(self, shelf: Shelf) -> bool:
        if self._subject is None:
            return True
        bearing = shelf.profile.bearing_on(self._subject)
        if isinstance(shelf.key, str):
            return bearing >= Bearing.MENTIONS
        # A firm's own policy says "we". A name that only the question has does not make it another firm's.
        name = name_key(self._subject)
        is_only_asked = name in name_key(self._question) and name not in name_key(self._reply)
        is_possible = bearing == Bearing.UNSURE or is_only_asked
        return bearing >= Bearing.MENTIONS or (is_possible and not self._library.names.is_sibling(self._subject))

    def _merit(self, shelf: Shelf) -> float:
        bearing = shelf.profile.bearing_on(self._subject) if self._subject else Bearing.MENTIONS
        for_name = _TITLED * (bearing - Bearing.MENTIONS)
        return float(self._best_lines(shelf).mean()) + for_name + _TITLE_WORDS * self._title_share(shelf)

    def _title_share(self, shelf: Shelf) -> float:
        """How much of the document's name or title the answer has."""
        said = findable_terms(f"{self._subject or ''} {self._answer}")
        titles = [set(terms(title)) for title in shelf.profile.titles.split("\n")[: 1 if shelf.profile.names else None]]
        return max((len(title & said) / max(len(title), 2) for title in titles), default=0)

    def _margin(self, shelf: Shelf) -> float:
        least = Bearing.TITLED if all(map(is_common, name_words(self._subject or ""))) else Bearing.MENTIONS
        names_subject = self._subject and shelf.profile.bearing_on(self._subject) >= least
        return 0 if names_subject else _BETTER_LINE

    def _best_lines(self, shelf: Shelf) -> np.ndarray:
        return np.array([scores.max(initial=0) for scores in self._scores(shelf)])

    def _scores(self, shelf: Shelf) -> list[np.ndarray]:
        if shelf not in self._scored:
            self._scored[shelf] = [
                shelf.sheet.scores(*asked) for asked in zip(self._queries, self._vectors, strict=True)
            ]
        return self._scored[shelf]
