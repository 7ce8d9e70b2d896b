"""How alike two words are: the same term, an abbreviation, or close in the encoder's space."""

from collections.abc import Iterable, Sequence

import numpy as np

from claimsift.language.words import term
from claimsift.models.encoder import Encoder

_UNRELATED = 0.42  # the cosine of two words that have nothing in common
_MOST_WORDS = 30_000


class Likeness:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, np.ndarray] = {}

    def learn(self, words: Iterable[str]) -> None:
        """Encode new words in one batch."""
        if len(self._vectors) > _MOST_WORDS:
            self._vectors = {}
        if new := sorted({word for word in words if word.isalpha() and word not in self._vectors}):
            self._vectors.update(zip(new, self._encoder.encode(new), strict=True))

    def best(self, word: str, others: Sequence[str]) -> float:
        """From 0 to 1, where only the same term, spelled or abbreviated in any way, reaches 1."""
        if not others:
            return 0.0
        own = term(word)
        if any(own == term(other) for other in others) or is_spelled_in(word, others):
            return 1.0
        if not word.isalpha() or not (known := [other for other in others if other.isalpha()]):
            return 0.0
        vectors = self._vectors
        if word not in vectors or any(other not in vectors for other in known):
            self.learn([word, *known])
            return self.best(word, others)
        cosine = max(float(vectors[word] @ vectors[other]) for other in known)
        return round(max(0.0, min(0.9, (cosine - _UNRELATED) / 0.45)), 2)


def is_spelled_in(word: str, others: Sequence[str]) -> bool:
    """Whether the others hold a word in two pieces ("stand by"), as a piece ("touchscreen") or by its initials."""
    if any(word == first + second for first, second in zip(others, others[1:], strict=False)):
        return True
    if len(word) >= 4 and any(len(other) >= 4 and is_clipped(word, other) for other in others):
        return True
    return 3 <= len(word) <= 5 and word in "".join(other[0] for other in others)


def is_clipped(first: str, second: str) -> bool:
    """Whether one word is the other cut short, as "gyro" is. A word with a mere ending is not: "wire", "wireless"."""
    short, long = sorted((first, second), key=len)
    return long.startswith(short) and long[len(short) :] not in ("less", "book", "light", "proof") and short.isalpha()
