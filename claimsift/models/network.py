"""A loaded model: token ids in, one row of numbers for each text out."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel
from tokenizers import Encoding, Tokenizer

from claimsift.models.devices import side_by_side

Task = Literal["classifier", "encoder"]
Feed = dict[str, np.ndarray]

CPU_BATCH_TOKENS = 768  # larger batches fall out of the processor's cache and run no faster
GPU_BATCH_TOKENS = 16_384
_PADDING_ALLOWANCE = 16  # one more pass over the weights costs about as much as this many tokens


class Card(BaseModel):
    """What is needed to feed a model and to read its output."""

    inputs: list[str]
    max_tokens: int
    pad_id: int
    labels: list[str] = []  # a classifier's, in the order of its logits
    dimension: int = 0  # of an encoder's vectors
    prompt: str = ""  # what an encoder puts before each text


@dataclass
class Network:
    card: Card
    tokenizer: Tokenizer
    forward: Callable[[Feed], np.ndarray]
    batch_tokens: int = CPU_BATCH_TOKENS
    lanes: int = 1

    def __post_init__(self) -> None:
        self._free_lane = threading.Semaphore(self.lanes)  # they take every core, so more would only add memory

    def run(self, encodings: Sequence[Encoding]) -> np.ndarray:
        """Return the output for each of one or more encodings, in the order given."""

        def read(batch: list[int]) -> np.ndarray:
            feed = self.feed([encodings[i] for i in batch])
            with self._free_lane:
                return self.forward(feed)

        planned = list(batches([len(encoding) for encoding in encodings], self.batch_tokens))
        return np.concatenate(side_by_side(read, planned, self.lanes))[np.argsort(np.concatenate(planned))]

    def feed(self, encodings: Sequence[Encoding]) -> Feed:
        shape = (len(encodings), max(map(len, encodings)))
        ids = np.full(shape, self.card.pad_id, dtype=np.int64)
        mask, types = np.zeros_like(ids), np.zeros_like(ids)
        for row, encoding in enumerate(encodings):
            length = len(encoding)
            ids[row, :length], mask[row, :length], types[row, :length] = encoding.ids, 1, encoding.type_ids
        arrays = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
        return {name: arrays[name] for name in self.card.inputs}


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group positions by length, longest first, so that a batch holds at most `budget` tokens and little padding."""
    allowance = _PADDING_ALLOWANCE * max(1, budget // CPU_BATCH_TOKENS) ** 2
    batch: list[int] = []
    padding = 0
    for position in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        if batch:
            width = lengths[batch[0]]
            padding += width - lengths[position]
            if width * (len(batch) + 1) > budget or padding > allowance:
                yield batch
                batch, padding = [], 0
        batch.append(position)
    if batch:
        yield batch


def encodable(text: str) -> str:
    """Replace lone surrogates, which JSON can carry and tokenizers reject."""
    return text.encode("utf-8", "replace").decode("utf-8")
