"""How alike two words are: the same term, an abbreviation, or close in the encoder's space."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from claimsift.language.lexicon import is_common, split_compound
from claimsift.language.words import term
from claimsift.models.encoder import Encoder

_UNRELATED, _SYNONYMOUS = 0.35, 0.85  # cosines
_CLIPPED = 0.6  # "gyro" is this close to "gyroscope", and "blue" is not to "Bluetooth"
_MOST_WORDS = 30_000


class Likeness:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, np.ndarray] = {}
        self.best = lru_cache(maxsize=100_000)(self._best)

    def learn(self, words: Iterable[str]) -> dict[str, np.ndarray]:
        """Encode new words in one batch, and return all the vectors that are known."""
        if len(self._vectors) > _MOST_WORDS:
            self._vectors = {}
        vectors = self._vectors
        if new := sorted({word for word in words if word.isalpha() and word not in vectors}):
            vectors.update(zip(new, self._encoder.encode(new), strict=True))
        return vectors

    def _cosine(self, word: str, others: Sequence[str]) -> float:
        vectors = self.learn([word, *others])
        return max((float(vectors[word] @ vectors[other]) for other in others if other.isalpha()), default=0.0)

    def _best(self, word: str, others: tuple[str, ...]) -> float:
        """From 0 to 1, where only the same word, spelled or abbreviated in any way, reaches 1."""
        if self.holds(word, others):
            return 1.0
        if not others or not word.isalpha():
            return 0.0
        return round(max(0.0, min(0.9, (self._cosine(word, others) - _UNRELATED) / (_SYNONYMOUS - _UNRELATED))), 2)

    def holds(self, word: str, others: tuple[str, ...]) -> bool:
        """Whether the others hold a word: as it is, in pieces, as a piece, cut short, or by initials."""
        if term(word) in _spellings(others) or any(piece in others for piece in _initials(word)):
            return True
        if not word.isalpha() or len(word) < 3:
            return False
        if any(other.endswith(word) and len(other) - len(word) < 3 and not is_common(other) for other in others):
            return True  # an acronym of one kind: "SDRAM"
        clipped = [o for o in others if o.isalpha() and len(o) > 2 and is_clipped(word, o)]
        return bool(clipped) and self._cosine(word, clipped) >= _CLIPPED


@lru_cache(maxsize=20_000)
def _spellings(words: tuple[str, ...]) -> frozenset[str]:
    joined = [first + second for first, second in pairwise(words)]
    pieces = [piece for word in words for piece in split_compound(word)]
    initials = "".join(word[0] if word.isalpha() else " " for word in words)
    acronyms = [initials[start : start + size] for size in (3, 4) for start in range(len(words) - size + 1)]
    return frozenset(map(term, (*words, *joined, *pieces, *acronyms, *(i for w in words for i in _initials(w)))))


def _initials(word: str) -> list[str]:
    pieces = split_compound(word)
    return [pieces[0][0] + pieces[1][0]] if pieces else []


def is_clipped(first: str, second: str) -> bool:
    """Whether one word is the other cut short. "wire" is not "wireless"."""
    short, long = sorted((first, second), key=len)
    return long.startswith(short) and long[len(short) :] != "less"
