"""DeBERTa-v3 as an ONNX graph, written straight from its weights, so that converting needs no PyTorch.

transformers projects all 512 relative positions in every layer on every call, and scores each token against all of
them. Here the projections are made once, and a text meets only the distances that occur in it. The graph reads one
text at a time, so there is no padding, and no result depends on its neighbours in a batch.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

GRAPH, WEIGHTS = "model.onnx", "model.weights"
_BUCKETS, _LONGEST_DISTANCE, _HEAD_SIZE = 256, 511, 64
_INPUTS = ("ids", "ahead", "behind", "length", "skew_start", "skew_end", "skew_shape")
_SMALL = 1024  # bytes; larger weights go into the file that is mapped into memory

Weights = Callable[[str], np.ndarray]  # by their names in transformers, in float32


def feed_for(ids: np.ndarray) -> dict[str, np.ndarray]:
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


def write_graph(weights: Weights, config: Mapping[str, Any], folder: Path) -> None:
    """The graph's output has a row for each token: its last state through "output.weight" and "output.bias"."""
    import onnx

    with (folder / WEIGHTS).open("wb") as file:
        graph = _Graph(weights, config, file)
        states = graph.embeddings()
        for number in range(config["num_hidden_layers"]):
            states = graph.layer(states, f"encoder.layer.{number}")
        output = graph.linear(states, "output")
    inputs = [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.INT64, [name]) for name in _INPUTS]
    outputs = [onnx.helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)]
    model = onnx.helper.make_model(
        onnx.helper.make_graph(graph.nodes, "deberta", inputs, outputs, graph.constants),
        opset_imports=[onnx.helper.make_opsetid("", 20), onnx.helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
    (folder / GRAPH).write_bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Weights, config: Mapping[str, Any], file: BinaryIO) -> None:
        self._weights, self._file, self._epsilon = weights, file, config["layer_norm_eps"]
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        table = weights("encoder.rel_embeddings.weight")
        table = (table - table.mean(-1, keepdims=True)) / np.sqrt(table.var(-1, keepdims=True) + self._epsilon)
        self._positions = table * weights("encoder.LayerNorm.weight") + weights("encoder.LayerNorm.bias")

    def embeddings(self) -> str:
        table = self._constant(self._weights("embeddings.word_embeddings.weight").astype(np.float16))
        words = self._node("Cast", self._node("Gather", table, "ids"), to=1)
        return self._node("LayerNormalization", words, *self._norm("embeddings.LayerNorm"), epsilon=self._epsilon)

    def layer(self, states: str, name: str) -> str:
        attended = self.linear(self._attention(states, f"{name}.attention.self"), f"{name}.attention.output.dense")
        states = self._add_and_norm(attended, states, f"{name}.attention.output.LayerNorm")
        inner = self._node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain="com.microsoft")
        return self._add_and_norm(self.linear(inner, f"{name}.output.dense"), states, f"{name}.output.LayerNorm")

    def linear(self, states: str, name: str, scale: float = 1.0) -> str:
        weight, bias = (self._weights(f"{name}.{part}") * np.float32(scale) for part in ("weight", "bias"))
        return self._node("Gemm", states, self._constant(weight.T), self._constant(bias))

    def _attention(self, states: str, name: str) -> str:
        scale = (3 * _HEAD_SIZE) ** -0.5
        query = self._by_head(self.linear(states, f"{name}.query_proj", scale))
        key, value = (self._by_head(self.linear(states, f"{name}.{part}_proj")) for part in ("key", "value"))
        to_position = self._by_distance(query, self._projected_positions(f"{name}.key_proj", 1), "behind")
        from_position = self._by_distance(key, self._projected_positions(f"{name}.query_proj", scale), "ahead")
        from_position = self._node("Transpose", from_position, perm=[0, 2, 1])
        scores = self._node("Add", self._node("Add", self._times_transposed(query, key), to_position), from_position)
        mixed = self._node("Transpose", self._node("MatMul", self._node("Softmax", scores), value), perm=[1, 0, 2])
        return self._node("Reshape", mixed, self._integers(0, -1))

    def _projected_positions(self, name: str, scale: float) -> str:
        rows = (self._positions @ self._weights(f"{name}.weight").T + self._weights(f"{name}.bias")) * scale
        return self._constant(rows.reshape(len(rows), -1, _HEAD_SIZE).transpose(1, 0, 2).astype(np.float32))

    def _by_distance(self, states: str, table: str, rows: str) -> str:
        """result[i, j] = states[i] · table[j - i]. Rereading the rows one element narrower shifts each by one."""
        scores = self._times_transposed(states, self._node("Gather", table, rows, axis=1))
        flat = self._node("Reshape", scores, self._integers(0, -1))
        shifted = self._node(
            "Reshape", self._node("Slice", flat, "skew_start", "skew_end", self._integers(1)), "skew_shape"
        )
        return self._node("Slice", shifted, self._integers(0), "length", self._integers(2))

    def _times_transposed(self, left: str, right: str) -> str:
        return self._node("FusedMatMul", left, right, transB=1, domain="com.microsoft")

    def _by_head(self, states: str) -> str:
        return self._node("Transpose", self._node("Reshape", states, self._integers(0, -1, _HEAD_SIZE)), perm=[1, 0, 2])

    def _add_and_norm(self, change: str, states: str, name: str) -> str:
        return self._node(
            "SkipLayerNormalization", change, states, *self._norm(name), epsilon=self._epsilon, domain="com.microsoft"
        )

    def _norm(self, name: str) -> list[str]:
        return [self._constant(self._weights(f"{name}.{part}")) for part in ("weight", "bias")]

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        from onnx.helper import make_node

        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(make_node(operator, inputs, [name], **attributes))
        return name

    def _constant(self, array: np.ndarray) -> str:
        from onnx import external_data_helper, numpy_helper

        tensor = numpy_helper.from_array(np.ascontiguousarray(array), f"constant{len(self.constants)}")
        if array.nbytes > _SMALL:
            self._file.write(bytes(-self._file.tell() % 64))
            external_data_helper.set_external_data(tensor, WEIGHTS, self._file.tell(), array.nbytes)
            self._file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
        self.constants.append(type(tensor).FromString(tensor.SerializeToString()))  # a copy, without the freed bytes
        return str(tensor.name)
