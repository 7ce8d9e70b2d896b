"""Texts to vectors, with any sentence-transformers model."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from claimsift.errors import ModelError, describe
from claimsift.models.devices import resolve_device
from claimsift.models.network import Network, encodable
from claimsift.models.shared import Shared
from claimsift.settings import Settings

_TEXTS_AT_ONCE = 4096  # bounds the memory that tokenised texts take


@dataclass(frozen=True)
class Encoder:
    """Cheap to make and safe to share between threads. The model loads on first use."""

    name: str
    device: str
    cache_dir: Path

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return one float32 vector of length 1 for each text."""
        encode = _MODELS.get(self.name, resolve_device(self.device), self.cache_dir)
        clean = [encodable(text) for text in texts] or [""]  # an empty result still has the model's width
        try:
            parts = [encode(clean[start : start + _TEXTS_AT_ONCE]) for start in range(0, len(clean), _TEXTS_AT_ONCE)]
        except Exception as error:
            raise ModelError(f"The encoder '{self.name}' failed ({describe(error)}).") from error
        return np.concatenate(parts, dtype=np.float32)[: len(texts)]


def load_encoder(settings: Settings) -> Encoder:
    return _encoder(settings.encoder, settings.device, settings.cache_dir)


def embed(network: Network, texts: Sequence[str]) -> np.ndarray:
    return network.run(network.tokenizer.encode_batch([network.card.prompt + text for text in texts]))


def _load(name: str, device: str, cache_dir: Path) -> Callable[[list[str]], np.ndarray]:
    from claimsift.models.converted import load_converted

    if device == "cpu" and (network := load_converted(name, "encoder", cache_dir)):
        return partial(embed, network)
    from claimsift.models.pytorch import load_sentence_transformer

    model, running = load_sentence_transformer(name, device), threading.Lock()

    def encode(texts: list[str]) -> np.ndarray:
        with running:  # its tokenizer changes its own settings on each call
            return model.encode(texts, normalize_embeddings=True, show_progress_bar=False)

    return encode


_encoder = cache(Encoder)
_MODELS = Shared(_load)
