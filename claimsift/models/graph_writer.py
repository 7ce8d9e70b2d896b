"""Writing an ONNX graph straight from a model's published weights, so that converting needs no PyTorch."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

GRAPH, WEIGHTS = "model.onnx", "model.weights"
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_SMALL = 1024  # bytes; larger weights go into the file that is mapped into memory

Weights = Callable[[str], np.ndarray]  # by their names in transformers, in float32


class GraphWriter:
    """Each method but `save` adds nodes, and returns the name of their result."""

    def __init__(self, weights: Weights, config: Mapping[str, Any], weights_file: BinaryIO) -> None:
        self.weights, self.config, self._file = weights, config, weights_file
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def save(self, inputs: Mapping[str, list[str]], output: str, folder: Path) -> None:
        """`inputs` names the axes of each input. All of them hold integers."""
        from onnx import TensorProto, helper

        given = [helper.make_tensor_value_info(name, TensorProto.INT64, axes) for name, axes in inputs.items()]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        model = helper.make_model(
            helper.make_graph(self._nodes, self.config["model_type"], given, [result], self._constants),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)],
            ir_version=10,
        )
        (folder / GRAPH).write_bytes(model.SerializeToString())

    def linear(self, states: str, name: str) -> str:
        product = self.node("MatMul", states, self.constant(self.weights(f"{name}.weight").T))
        return self.node("Add", product, self.constant(self.weights(f"{name}.bias")))

    def norm(self, states: str, name: str) -> str:
        return self.node("LayerNormalization", states, *self._norm_weights(name), epsilon=self.config["layer_norm_eps"])

    def add_and_norm(self, change: str, states: str, name: str) -> str:
        weights, epsilon = self._norm_weights(name), self.config["layer_norm_eps"]
        return self.node("SkipLayerNormalization", change, states, *weights, epsilon=epsilon, domain=RUNTIME)

    def after_attention(self, attended: str, states: str, layer: str) -> str:
        """The rest of a layer, which BERT and DeBERTa share."""
        change = self.linear(attended, f"{layer}.attention.output.dense")
        states = self.add_and_norm(change, states, f"{layer}.attention.output.LayerNorm")
        inner = self.node("Gelu", self.linear(states, f"{layer}.intermediate.dense"), domain=RUNTIME)
        return self.add_and_norm(self.linear(inner, f"{layer}.output.dense"), states, f"{layer}.output.LayerNorm")

    def _norm_weights(self, name: str) -> list[str]:
        return [self.constant(self.weights(f"{name}.{part}")) for part in ("weight", "bias")]

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        from onnx.helper import make_node

        name = f"{operator}{len(self._nodes)}"
        self._nodes.append(make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, array: np.ndarray) -> str:
        from onnx import external_data_helper, numpy_helper

        tensor = numpy_helper.from_array(np.ascontiguousarray(array), f"constant{len(self._constants)}")
        if array.nbytes > _SMALL:
            self._file.write(bytes(-self._file.tell() % 64))
            external_data_helper.set_external_data(tensor, WEIGHTS, self._file.tell(), array.nbytes)
            self._file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
        self._constants.append(type(tensor).FromString(tensor.SerializeToString()))  # a copy, without the freed bytes
        return str(tensor.name)
