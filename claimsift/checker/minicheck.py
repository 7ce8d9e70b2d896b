"""A drop-in for the MiniCheck class of github.com/Liyan06/MiniCheck."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import numpy as np

from claimsift.checker.chunks import Cutter, punkt_cutter
from claimsift.checker.families import recipe_for
from claimsift.checker.fusion import ChunkModel, ScoreGrid, SentenceFusion, fuse
from claimsift.checker.in_process import VllmJudge
from claimsift.checker.small_models import SMALL_MODELS
from claimsift.errors import InputError, ModelError
from claimsift.protocols import Score, words_wanted_by
from claimsift.settings import load_settings


class Scores(NamedTuple):
    """One entry for each pair in every list."""

    labels: list[int]  # 1 supported, 0 unsupported
    probabilities: list[float]
    chunks: list[list[str]]
    chunk_probabilities: list[np.ndarray]  # (chunks,) for MiniCheck's three small models, else (chunks, sentences)


class MiniCheck:
    """Scores how far documents support claims. It is also a Checker, for `Verifier(checker=...)`.

    `model_name` is flan-t5-large, roberta-large, deberta-v3-large, Bespoke-MiniCheck-7B, Granite-Guardian-3.3-8B, or
    any hub name or folder. `family` says how to feed a model whose config does not: nli, seq2seq, classifier, llm, or
    one of those five names. With NLTK's punkt_tab data installed, chunks and sentences equal the original's.
    """

    def __init__(
        self,
        model_name: str | Path = "Bespoke-MiniCheck-7B",
        max_model_len: int | None = None,
        batch_size: int = 16,
        cache_dir: str | Path | None = None,
        tensor_parallel_size: int = 1,
        max_tokens: int = 1,
        enable_prefix_caching: bool = False,
        *,
        family: str | None = None,
        system_prompt: str | None = None,
        gpu_memory_utilization: float | None = None,
        trust_remote_code: bool | None = None,
    ) -> None:
        _require_positive(max_model_len=max_model_len, batch_size=batch_size, max_tokens=max_tokens)
        settings = load_settings(
            max_model_len=max_model_len,
            cache_dir=cache_dir,
            tensor_parallel_size=tensor_parallel_size,
            enable_prefix_caching=enable_prefix_caching,
            checker_labels="two",
            system_prompt=system_prompt,
            gpu_memory_utilization=gpu_memory_utilization,
            trust_remote_code=trust_remote_code,
        )
        recipe = recipe_for(str(model_name), family, cache_dir)
        model: ChunkModel
        if recipe.family == "llm":
            model = VllmJudge(recipe, settings, max_tokens=max_tokens)
        else:
            model = SMALL_MODELS[recipe.family](
                recipe, max_model_len=max_model_len, batch_size=batch_size, cache_dir=cache_dir, device=settings.device
            )
        model.load()
        self.name, self.reads_words = model.name, words_wanted_by(model)
        self._fusion = SentenceFusion(model, whole_claims=recipe.whole_claims, cutter=punkt_cutter() or Cutter())

    def score(self, docs: Iterable[str], claims: Iterable[str], chunk_size: int | None = None) -> Scores:
        """Return the labels, their probabilities, each document's chunks, and the probabilities for each chunk."""
        _require_positive(chunk_size=chunk_size)
        docs, claims = _texts(docs, "docs"), _texts(claims, "claims")
        if len(docs) != len(claims):
            raise InputError(f"There are {len(docs)} docs and {len(claims)} claims. Give one document for each claim.")
        scores = Scores([], [], [], [])
        for position, grid in enumerate(self._fusion.grids(list(zip(docs, claims, strict=True)), chunk_size)):
            fused = fuse(grid)
            if fused.error:
                raise ModelError(f"claims[{position}]: {fused.error} check(pairs) scores the others all the same.")
            scores.labels.append(int(fused.support > 0.5))
            scores.probabilities.append(fused.support)
            scores.chunks.append(grid.chunks or [""])
            scores.chunk_probabilities.append(self._table(grid))
        return scores

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """Score each (document, claim) pair. A pair that fails has an `error`, and the rest stand."""
        return self._fusion.check(pairs)

    def _table(self, grid: ScoreGrid) -> np.ndarray:
        table = np.array([[score.support for score in row] for row in grid.scores])
        if not table.size:
            table = np.zeros((len(grid.chunks) or 1, len(grid.sentences) or 1))
        return table[:, 0] if self._fusion.whole_claims else table


def _texts(given: Iterable[str], name: str) -> list[str]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"{name} is a {type(given).__name__}. Give a list of strings, even for one pair.")
    texts = list(given)
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"{name}[{position}] is {text!r:.40}, not a string. Remove the pair or fill it in.")
    return [str(text) for text in texts]


def _require_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and not (isinstance(number, Integral) and number > 0):
            raise InputError(f"{name} is {number!r}. Give a whole number above 0.")
