"""A model with a fitted head: marked texts in, a row of numbers for each span out."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from claimsift.errors import ModelError, describe
from claimsift.models import heads
from claimsift.models.devices import cpu_cores, resolve_device
from claimsift.models.heads import Head
from claimsift.models.marked_text import MarkedPair, prepare, tokens_of
from claimsift.models.network import encodable
from claimsift.models.shared import Shared

Forward = Callable[[list[np.ndarray]], list[np.ndarray]]  # each text's token ids to a row for each token

_GRAPH_FORMAT = 1  # part of the folder's name, so that two releases can share one cache
_FILES = ["config.json", "tokenizer.json", "model.safetensors"]
_TEXTS_SIDE_BY_SIDE = 2  # faster than giving all cores to one text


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
            outputs[pair] = Output(*np.split(pooled, [len(pair.first_spans)]), tokens=len(tokens.ids))
        return [outputs[pair] for pair in pairs]


def _encodable(pair: MarkedPair) -> MarkedPair:
    return MarkedPair(encodable(pair.first), encodable(pair.second), pair.first_spans, pair.second_spans)


def _load(path: Path, device: str, cache_dir: Path) -> tuple[Tokenizer, Forward]:
    if device != "cpu":
        from claimsift.models.pytorch import span_forward

        head = Head.load(path)
        source = _download(head)
        return _tokenizer(source), span_forward(source, head, device)
    from claimsift.models.converted import converted_once, damage_reported, open_session
    from claimsift.models.deberta_graph import feed_for

    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    folder = cache_dir / "models" / f"{path.stem}-{digest}-v{_GRAPH_FORMAT}"
    converted_once(folder, lambda scratch: _convert(Head.load(path), scratch))
    workers = min(_TEXTS_SIDE_BY_SIDE, cpu_cores())
    with damage_reported(folder), ThreadPoolExecutor(1) as pool:
        opening = pool.submit(open_session, folder, cpu_cores() // workers)
        tokenizer, session = _tokenizer(folder), opening.result()

    def forward(texts: list[np.ndarray]) -> list[np.ndarray]:
        pool = ThreadPoolExecutor(workers)
        try:
            return list(pool.map(lambda ids: session.run(None, feed_for(ids))[0], texts))
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for the rest

    return tokenizer, forward


def _tokenizer(folder: Path) -> Tokenizer:
    return prepare(Tokenizer.from_file(str(folder / "tokenizer.json")))


def _download(head: Head) -> Path:
    """The folder of the head's model. The hub is asked only for files that are not on this machine."""
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(head.about.model, name, revision=head.about.revision) for name in _FILES]
    except Exception as error:
        raise ModelError(
            f"The model '{head.about.model}' cannot be fetched ({describe(error).splitlines()[0][:200]}). "
            "Check that this machine can reach huggingface.co for the first download."
        ) from error
    return Path(paths[0]).parent


def _convert(head: Head, folder: Path) -> None:
    from safetensors import safe_open

    from claimsift.models.converted import announce
    from claimsift.models.deberta_graph import write_graph

    announce(head.about.model, folder)
    source = _download(head)
    with safe_open(source / "model.safetensors", "numpy") as published:

        def weights(name: str) -> np.ndarray:
            if name in head.arrays:
                return head.arrays[name]
            return head.adapted(name, published.get_tensor(f"deberta.{name}").astype(np.float32))

        write_graph(weights, json.loads((source / "config.json").read_bytes()), folder)
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")


_LOADED = Shared(_load)
