"""Choosing the few passages that bear on a claim."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from claimsift.checker.prose.document import short_sentences
from claimsift.checker.prose.wording import answer_of, sentence_of, spaced, topic_of, window_of
from claimsift.documents import Passage
from claimsift.language.words import atoms, findable_terms, term, terms

_LONGEST_PASSAGE = 90  # words; a retriever's longer chunks are read as sentences
_REPEAT_WORTH = 0.3  # of a term that an earlier pick, or the topic, already holds
_SCRAP_WORTH = 0.3  # of a word or two on their own, which are a heading or a link and assert nothing
_LEAST_GAIN = 0.2  # a later pick must add this share of what the first did


class Candidates:
    """The passages that may serve as evidence. Their positions in `passages` stand for them."""

    def __init__(self, given: Sequence[Passage]) -> None:
        self.passages = [piece for passage in given for piece in _pieces(passage)]
        sentences = [sentence_of(passage) for passage in self.passages]
        self.sizes = [len(re.findall(r"\w{1,12}", sentence)) for sentence in sentences]
        self.terms = [
            findable_terms(sentence) | findable_terms(spaced(" ".join(passage.headings[-1:])))
            for passage, sentence in zip(self.passages, sentences, strict=True)
        ]
        self._frequency = Counter(found for held in self.terms for found in held)
        self.topic_terms = findable_terms(". ".join(dict.fromkeys(map(topic_of, self.passages))))

        documents: dict[tuple[str, str], int] = {}
        self._places = [(documents.setdefault((p.source, p.title), len(documents)), p.position) for p in self.passages]
        self.is_ranked = self._places != sorted(self._places) or len(documents) > 1
        self._before: dict[int, int] = {}
        for first, second in pairwise(self.in_order(range(len(self.passages)))):
            (document, position), (next_document, next_position) = self._places[first], self._places[second]
            same_section = self.passages[first].headings == self.passages[second].headings
            if document == next_document and next_position - position <= 1 and same_section:
                self._before[second] = first
        self._after = {first: second for second, first in self._before.items()}

    def holds(self, found: str) -> bool:
        return found in self._frequency or found in self.topic_terms

    def terms_of(self, claim: str) -> list[str]:
        """The claim's terms, with two words made one where the passages write them so: "stand-by" as "standby"."""
        found = terms(claim)
        for first, second in pairwise(atoms(claim)):
            if self.holds(joined := term(first + second)) and not (first + second).isdigit():
                found = [joined if t in (term(first), term(second)) and not self.holds(t) else t for t in found]
        return list(dict.fromkeys(found))

    def weights(self, claim: str) -> dict[str, float]:
        """How much each of the claim's terms tells one passage from another."""
        return {
            found: math.log(1 + (len(self.passages) + 1) / (self._frequency[found] + 1))
            * (_REPEAT_WORTH if found in self.topic_terms else 1)
            for found in self.terms_of(claim)
        }

    def pick(self, weights: Mapping[str, float], most: int, words: int) -> list[int]:
        """Pick greedily, best first: each passage should add the most to what the earlier ones cover."""
        worth = dict(weights)
        shared = {i: sorted(held & worth.keys()) for i, held in enumerate(self.terms)}
        # A search's order says more than a document's, since it also knows synonyms.
        lead = (0.25 if self.is_ranked else 0.02) * sum(worth.values()) + 1e-6
        picks: list[int] = []
        least = 0.0

        def gain(i: int) -> float:
            relevance = sum(worth[found] for found in shared[i]) / (1 + self.sizes[i] / 100) + lead / (1 + i)
            is_scrap = self.sizes[i] <= 2 and not (self.passages[i].label or self.passages[i].tabular)
            return relevance * _SCRAP_WORTH if is_scrap else relevance

        while shared and len(picks) < most:
            best = max(shared, key=gain)
            if gain(best) < least:
                break
            least = least or _LEAST_GAIN * gain(best)
            picks.append(best)
            for found in shared.pop(best):
                worth[found] *= _REPEAT_WORTH
            words -= self.sizes[best]
            shared = {
                i: held for i, held in shared.items() if self.sizes[i] <= words and self.terms[i] != self.terms[best]
            }
        return picks

    def with_neighbours(self, picks: Sequence[int], words: int) -> list[int]:
        """Add the passages round the picks, nearest first, while the total stays within `words`."""
        chosen = list(picks)
        room = words - sum(self.sizes[i] for i in picks)
        for i in chosen:  # it grows as we go
            for neighbour in (self._before.get(i), self._after.get(i)):
                if neighbour is None or neighbour in chosen or self.sizes[neighbour] > room:
                    continue
                if not answer_of(self.passages[neighbour]):  # a stray "no" reads as a contradiction
                    chosen.append(neighbour)
                    room -= self.sizes[neighbour]
        return chosen

    def in_order(self, chosen: Sequence[int]) -> list[int]:
        return sorted(chosen, key=lambda i: (self._places[i], i))

    def text(self, chosen: Sequence[int]) -> str:
        return window_of([self.passages[i] for i in self.in_order(chosen)])


def _pieces(passage: Passage) -> list[Passage]:
    if len(passage.text.split()) <= _LONGEST_PASSAGE:
        return [passage] if passage.text.strip() else []
    return [passage.model_copy(update={"text": sentence}) for sentence in short_sentences(passage.text)]
