"""DeBERTa-v3 as an ONNX graph, with its large matrices in 8 bits.

transformers projects all 512 relative positions in every layer on every call, and scores each token against all of
them. Here the projections are made once, and a text meets only the distances that occur in it. The graph reads one
text at a time, so there is no padding, and no result depends on its neighbours in a batch.
"""

from collections.abc import Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np

from claimsift.models.graph_writer import RUNTIME, WEIGHTS, GraphWriter, Weights

_BUCKETS, _LONGEST_DISTANCE, _HEAD_SIZE = 256, 511, 64
_INPUTS = ("ids", "ahead", "behind", "length", "skew_start", "skew_end", "skew_shape")
_FLOAT = 1  # ONNX's number for the type
_STEPS = 63  # of a weight. With 127, processors that lack VNNI would overflow in their sums
_MIXED = 32  # channels; see `_evened`
# Hadamard's rotation
_MIXER = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 5) / np.float32(_MIXED**0.5)


def feed_for(ids: np.ndarray | range) -> dict[str, np.ndarray]:
    length = len(ids)
    distances = np.arange(1 - length, length + 1)
    feed = {
        "ids": ids,
        "ahead": _position_rows(distances),
        "behind": _position_rows(-distances),
        "length": [length],
        "skew_start": [length - 1],
        "skew_end": [length - 1 + length * (2 * length - 1)],
        "skew_shape": [-1, length, 2 * length - 1],
    }
    return {name: np.asarray(value, np.int64) for name, value in feed.items()}


def _position_rows(distances: np.ndarray) -> np.ndarray:
    """Near distances have a row each in the table of positions, and far ones share rows on a logarithmic scale."""
    near, size = _BUCKETS // 2, np.abs(distances)
    far = np.ceil(np.log(np.maximum(size, near) / near) / np.log(_LONGEST_DISTANCE / near) * (near - 1)) + near
    return np.clip(_BUCKETS + np.where(size <= near, distances, far * np.sign(distances)), 0, 2 * _BUCKETS - 1)


def write_deberta(weights: Weights, config: Mapping[str, Any], folder: Path, layers: int | None = None) -> None:
    """The graph's output has a row for each token: its last state through "output.weight" and "output.bias".

    With `layers`, it is the bare state after so many layers.
    """
    with (folder / WEIGHTS).open("wb") as file:
        graph = _DebertaWriter(weights, config, file)
        states = graph.embeddings()
        for layer in (f"encoder.layer.{number}" for number in range(layers or config["num_hidden_layers"])):
            states = graph.after_attention(graph.attention(states, f"{layer}.attention.self"), states, layer)
        output = states if layers else GraphWriter.linear(graph, states, "output")
    graph.save({name: [name] for name in _INPUTS}, output, folder)


class _DebertaWriter(GraphWriter):
    def embeddings(self) -> str:
        table = self.constant(self.weights("embeddings.word_embeddings.weight").astype(np.float16))
        return self.norm(self.node("Cast", self.node("Gather", table, "ids"), to=_FLOAT), "embeddings.LayerNorm")

    def linear(self, states: str, name: str, scale: float = 1.0) -> str:
        weight, bias = (self.weights(f"{name}.{part}") * np.float32(scale) for part in ("weight", "bias"))
        width = weight.shape[-1]
        weight = (weight.reshape(-1, _MIXED) @ _MIXER).reshape(weight.shape)
        step = (np.abs(weight).max(axis=1) / _STEPS).astype(np.float32)
        steps = self.constant(np.round(weight.T / step).astype(np.int8))
        evened, sizes = self._evened(states, width)
        product = self.node("DynamicQuantizeMatMul", evened, steps, self.constant(step), domain=RUNTIME)
        return self.node("Add", self.node("Mul", product, sizes), self.constant(bias))

    def _evened(self, states: str, width: int) -> tuple[str, str]:
        """The states made fit for 8 bits, and the size by which each token's row was divided.

        A few channels and tokens are far larger than the rest, which would all round to zero. So neighbouring channels
        are mixed, as the weights are too, and each row is scaled by itself.
        """
        if states not in self._evened_states:
            mixed = self.node("MatMul", self.node("Reshape", states, self.integers(-1, _MIXED)), self.constant(_MIXER))
            mixed = self.node("Reshape", mixed, self.integers(-1, width))
            sizes = self.node("ReduceMax", self.node("Abs", mixed), self.integers(1))
            self._evened_states[states] = self.node("Div", mixed, sizes), sizes
        return self._evened_states[states]

    @cached_property
    def _evened_states(self) -> dict[str, tuple[str, str]]:
        return {}

    def attention(self, states: str, name: str) -> str:
        scale = (3 * _HEAD_SIZE) ** -0.5
        query = self._by_head(self.linear(states, f"{name}.query_proj", scale))
        key, value = (self._by_head(self.linear(states, f"{name}.{part}_proj")) for part in ("key", "value"))
        to_position = self._by_distance(query, self._projected_positions(f"{name}.key_proj", 1), "behind")
        from_position = self._by_distance(key, self._projected_positions(f"{name}.query_proj", scale), "ahead")
        from_position = self.node("Transpose", from_position, perm=[0, 2, 1])
        scores = self.node("Add", self.node("Add", self._times_transposed(query, key), to_position), from_position)
        mixed = self.node("Transpose", self.node("MatMul", self.node("Softmax", scores), value), perm=[1, 0, 2])
        return self.node("Reshape", mixed, self.integers(0, -1))

    @cached_property
    def _positions(self) -> np.ndarray:
        table = self.weights("encoder.rel_embeddings.weight")
        spread = np.sqrt(table.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        table = (table - table.mean(-1, keepdims=True)) / spread
        return table * self.weights("encoder.LayerNorm.weight") + self.weights("encoder.LayerNorm.bias")

    def _projected_positions(self, name: str, scale: float) -> str:
        rows = (self._positions @ self.weights(f"{name}.weight").T + self.weights(f"{name}.bias")) * scale
        return self.constant(rows.reshape(len(rows), -1, _HEAD_SIZE).transpose(1, 0, 2).astype(np.float32))

    def _by_distance(self, states: str, table: str, rows: str) -> str:
        """result[i, j] = states[i] · table[j - i]. Rereading the rows one element narrower shifts each by one."""
        scores = self._times_transposed(states, self.node("Gather", table, rows, axis=1))
        flat = self.node("Reshape", scores, self.integers(0, -1))
        shifted = self.node(
            "Reshape", self.node("Slice", flat, "skew_start", "skew_end", self.integers(1)), "skew_shape"
        )
        return self.node("Slice", shifted, self.integers(0), "length", self.integers(2))

    def _times_transposed(self, left: str, right: str) -> str:
        return self.node("FusedMatMul", left, right, transB=1, domain=RUNTIME)

    def _by_head(self, states: str) -> str:
        return self.node("Transpose", self.node("Reshape", states, self.integers(0, -1, _HEAD_SIZE)), perm=[1, 0, 2])
