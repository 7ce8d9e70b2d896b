"""DeBERTa-v3 as an ONNX graph, with its large matrices in 8 bits.

transformers projects all 512 relative positions in every layer on every call, and scores each token against all of
them. Here the projections are made once, and a text meets only the distances that occur in it. The graph reads one
text at a time, so there is no padding, and no result depends on its neighbours in a batch.
"""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from claimsift.models.graph_writer import RUNTIME, WEIGHTS, GraphWriter, Weights

_BUCKETS, _LONGEST_DISTANCE, _HEAD_SIZE = 256, 511, 64
_INPUTS = ("ids", "ahead", "behind", "length", "skew_start", "skew_end", "skew_shape")
_FLOAT = 1  # ONNX's number for the type
import os

_MODE = os.environ.get("Q", "")
_STEPS = 127 if "8" in _MODE else 63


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


def write_deberta(weights: Weights, config: Mapping[str, Any], folder: Path) -> None:
    """The graph's output has a row for each token: its last state through "output.weight" and "output.bias"."""
    with (folder / WEIGHTS).open("wb") as file:
        graph = _DebertaWriter(weights, config, file)
        states = graph.embeddings()
        for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
            states = graph.after_attention(graph.attention(states, f"{layer}.attention.self"), states, layer)
        output = GraphWriter.linear(graph, states, "output")
    graph.save({name: [name] for name in _INPUTS}, output, folder)


class _DebertaWriter(GraphWriter):
    def embeddings(self) -> str:
        table = self.constant(self.weights("embeddings.word_embeddings.weight").astype(np.float16))
        return self.norm(self.node("Cast", self.node("Gather", table, "ids"), to=_FLOAT), "embeddings.LayerNorm")

    def linear(self, states: str, name: str, scale: float = 1.0) -> str:
        weight, bias = (self.weights(f"{name}.{part}") * np.float32(scale) for part in ("weight", "bias"))
        if not _MODE or ("x" in _MODE and name.endswith("output.dense") and "attention" not in name):
            return self.node("Gemm", states, self.constant(weight.T), self.constant(bias))
        memo = self.__dict__.setdefault("memo", {})
        from scipy.linalg import hadamard
        B = 128 if "H" in _MODE else 32 if "h" in _MODE else 0
        if B:
            H = (hadamard(B) / B**0.5).astype(np.float32)
            weight = (weight.reshape(-1, B) @ H).reshape(weight.shape)
        if states not in memo:
            x, size = states, None
            if B:
                x = self.node("Reshape", self.node("MatMul", self.node("Reshape", x, self.integers(-1, B)), self.constant(H)), self.integers(-1, weight.shape[1]))
            if "r" in _MODE:
                size = self.node("ReduceMax", self.node("Abs", x), self.integers(1))
                x = self.node("Div", x, size)
            memo[states] = x, size
        x, size = memo[states]
        step = np.abs(weight).max(axis=1) / _STEPS
        steps = np.round(weight.T / step).astype(np.int8)
        if size is None:
            return self.node("DynamicQuantizeMatMul", x, self.constant(steps), self.constant(step), "", self.constant(bias), domain=RUNTIME)
        product = self.node("DynamicQuantizeMatMul", x, self.constant(steps), self.constant(step), domain=RUNTIME)
        return self.node("Add", self.node("Mul", product, size), self.constant(bias))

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
        shifted = self.node("Reshape", self.node("Slice", flat, "skew_start", "skew_end", self.integers(1)), "skew_shape")
        return self.node("Slice", shifted, self.integers(0), "length", self.integers(2))

    def _times_transposed(self, left: str, right: str) -> str:
        return self.node("FusedMatMul", left, right, transB=1, domain=RUNTIME)

    def _by_head(self, states: str) -> str:
        return self.node("Transpose", self.node("Reshape", states, self.integers(0, -1, _HEAD_SIZE)), perm=[1, 0, 2])
