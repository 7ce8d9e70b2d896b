"""A model with a fitted head: marked texts in, a row of numbers for each span out."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from claimsift.errors import ModelError, describe
from claimsift.models import heads
from claimsift.models.devices import cpu_cores, cpu_lanes, resolve_device, side_by_side
from claimsift.models.heads import Head
from claimsift.models.marked_text import MarkedPair, prepare, tokens_of
from claimsift.models.network import encodable
from claimsift.models.published import Published
from claimsift.models.shared import Shared

Forward = Callable[[list[np.ndarray]], list[np.ndarray]]  # each text's token ids to a row for each token

_GRAPH_FORMAT = 2  # part of the folder's name, so that two releases can share one cache


@dataclass(frozen=True)
class Output:
    first: np.ndarray  # a row for each span of the first text; not a number if the span was cut off
    second: np.ndarray
    tokens: int


@dataclass(frozen=True)
class SpanModel:
    """Cheap to make and safe to share between threads. The model is fetched and loaded on first use."""

    head: str  # the name of a file in models/fitted
    device: str
    cache_dir: Path

    def load(self) -> tuple[Tokenizer, Forward]:
        return _LOADED.get(heads.FOLDER / f"{self.head}.npz", resolve_device(self.device), self.cache_dir.expanduser())

    def read(self, pairs: Sequence[MarkedPair]) -> list[Output]:
        if not pairs:
            return []
        tokenizer, forward = self.load()
        distinct = {pair: tokens_of(_encodable(pair), tokenizer) for pair in dict.fromkeys(pairs)}
        try:
            rows = forward([tokens.ids for tokens in distinct.values()])
        except Exception as error:
            raise ModelError(f"The {self.head} model failed ({describe(error)}).") from error
        outputs = {}
        for (pair, tokens), own in zip(distinct.items(), rows, strict=True):
            pooled = np.where(tokens.pooling.any(axis=1, keepdims=True), tokens.pooling @ own, np.nan)
            first, second = np.split(pooled, [len(pair.first_spans)])
            outputs[pair] = Output(first, second, len(tokens.ids))
        return [outputs[pair] for pair in pairs]


def _encodable(pair: MarkedPair) -> MarkedPair:
    return MarkedPair(encodable(pair.first), encodable(pair.second), pair.first_spans, pair.second_spans)


def _load(path: Path, device: str, cache_dir: Path) -> tuple[Tokenizer, Forward]:
    if device != "cpu":
        from claimsift.models.pytorch import span_forward

        head = Head.load(path)
        source = Published(head.about.model, head.about.revision).folder
        return _tokenizer(source), span_forward(source, head, device)
    from claimsift.models.converted import converted_once, damage_reported, open_session
    from claimsift.models.deberta_graph import feed_for

    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    folder = cache_dir / "models" / f"{path.stem}-{digest}-v{_GRAPH_FORMAT}"
    converted_once(folder, lambda scratch: _convert(Head.load(path), scratch))
    lanes = cpu_lanes()
    with damage_reported(folder), ThreadPoolExecutor(1) as pool:
        opening = pool.submit(open_session, folder, cpu_cores() // lanes)
        tokenizer, session = _tokenizer(folder), opening.result()

    def forward(texts: list[np.ndarray]) -> list[np.ndarray]:
        return side_by_side(lambda ids: session.run(None, feed_for(ids))[0], texts, lanes)

    return tokenizer, forward


def _tokenizer(folder: Path) -> Tokenizer:
    """Loading one is slow, and two heads of one model have the same."""
    return _TOKENIZERS.get((folder / "tokenizer.json").read_bytes())


def _convert(head: Head, folder: Path) -> None:
    from claimsift.models.converted import announce
    from claimsift.models.deberta_graph import write_deberta

    announce(head.about.model, folder)
    published = Published(head.about.model, head.about.revision)

    def weights(name: str) -> np.ndarray:
        return head.arrays[name] if name in head.arrays else head.adapted(name, published.weight(f"deberta.{name}"))

    write_deberta(weights, published.config() | {"num_hidden_layers": head.about.layers}, folder)
    shutil.copyfile(published.folder / "tokenizer.json", folder / "tokenizer.json")


_LOADED = Shared(_load)
_TOKENIZERS = Shared(lambda written: prepare(Tokenizer.from_buffer(written)))
