"""SentenceFusion: score every chunk of a document against every sentence of a claim, and combine the scores."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

from claimsift.checker.chunks import Cutter, shrink
from claimsift.protocols import Score, words_wanted_by

_LEAST_ROOM = 16  # tokens that a claim must leave for the document


class ChunkModel(Protocol):
    """A model that reads one chunk and one claim at a time."""

    name: str

    @property
    def chunk_size(self) -> int:
        """The default size of a chunk, in the unit of `measure`."""

    def measure(self, text: str) -> int: ...

    def count_tokens(self, text: str) -> int: ...

    def room(self, claim: str) -> int:
        """How many tokens of a document fit beside the claim."""

    def load(self) -> None:
        """Load the model now, and not at its first pair."""

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]: ...


@dataclass
class ScoreGrid:
    """One pair's scores: a row for each chunk, and a column for each sentence."""

    chunks: list[str]
    sentences: list[str]
    scores: list[list[Score]] = field(default_factory=list)
    error: str | None = None


class SentenceFusion:
    """A Checker for documents and claims of any length."""

    def __init__(self, model: ChunkModel, *, whole_claims: bool = False, cutter: Cutter | None = None) -> None:
        self.model = model
        self.name, self.reads_words = model.name, words_wanted_by(model)
        self.whole_claims = whole_claims
        self._cutter = cutter or Cutter()

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        return [fuse(grid) for grid in self.grids(pairs)]

    def grids(self, pairs: Sequence[tuple[str, str]], chunk_size: int | None = None) -> list[ScoreGrid]:
        # Many claims share a document, which is chunked and counted once.
        chunked = cache(lambda text: self._cutter.chunks(text, chunk_size or self.model.chunk_size, self.model.measure))
        count_tokens = cache(self.model.count_tokens)
        grids = [self._lay_out(chunked(document), claim, count_tokens) for document, claim in pairs]
        cells = [(chunk, sentence) for grid in grids for chunk in grid.chunks for sentence in grid.sentences]
        scores = iter(self.model.check(cells) if cells else [])
        for grid in grids:
            grid.scores = [[next(scores) for _ in grid.sentences] for _ in grid.chunks]
        return grids

    def _lay_out(self, chunks: list[str], claim: str, count_tokens: Callable[[str], int]) -> ScoreGrid:
        sentences = self._cutter.sentences(claim)
        if not (chunks and sentences):
            return ScoreGrid(chunks, sentences)
        if self.whole_claims:
            sentences = [claim]
        room = min(map(self.model.room, sentences))
        if room < _LEAST_ROOM:
            problem = f"The claim leaves {self.name} no room for the document. Split it, or raise max_model_len."
            return ScoreGrid([], sentences, error=problem)
        pieces = [piece for chunk in chunks for piece in shrink(chunk, lambda text: count_tokens(text) <= room)]
        return ScoreGrid(pieces, sentences)


def fuse(grid: ScoreGrid) -> Score:
    """Support is the best chunk's for each sentence, and then the worst sentence's. An empty grid scores 0."""
    cells = [score for row in grid.scores for score in row]
    usage: Counter[str] = Counter()
    for score in cells:
        usage.update(score.usage)
    if error := grid.error or next((score.error for score in cells if score.error), None):
        return Score(error=error, usage=dict(usage))
    if not cells:
        return Score(contradiction=0.0)
    sentences = [best_of(column) for column in zip(*grid.scores, strict=True)]
    contradictions = [score.contradiction for score in sentences if score.contradiction is not None]
    return Score(
        support=min(score.support for score in sentences),
        contradiction=max(contradictions, default=None),
        note=" ".join(dict.fromkeys(score.note for score in cells if score.note)) or None,
        usage=dict(usage),
    )


def best_of(chunks: Sequence[Score]) -> Score:
    """Combine one sentence's scores. What one chunk supports, another cannot refute."""
    support = max(score.support for score in chunks)
    against = [min(score.contradiction, 1 - support) for score in chunks if score.contradiction is not None]
    return Score(support=support, contradiction=max(against, default=None))
