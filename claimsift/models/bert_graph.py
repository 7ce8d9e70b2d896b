"""The default encoder as an ONNX graph: a BERT model, the mean of its last states, and that scaled to length 1."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from claimsift.models.graph_writer import RUNTIME, WEIGHTS, GraphWriter, Weights

INPUTS = ["input_ids", "attention_mask"]
_FLOAT, _INT32 = 1, 6  # ONNX's numbers for these types


def write_bert(weights: Weights, config: Mapping[str, Any], folder: Path) -> None:
    with (folder / WEIGHTS).open("wb") as file:
        graph = _BertWriter(weights, config, file)
        states, mask = graph.embeddings(), graph.node("Cast", "attention_mask", to=_INT32)
        lengths = graph.node("ReduceSum", mask, graph.integers(1), keepdims=0)
        for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
            states = graph.after_attention(graph.attention(states, lengths, f"{layer}.attention.self"), states, layer)
        vectors = graph.node("LpNormalization", graph.sum_of_tokens(states))
    graph.save(dict.fromkeys(INPUTS, ["texts", "tokens"]), vectors, folder)


class _BertWriter(GraphWriter):
    def embeddings(self) -> str:
        words, places, kinds = (
            self.weights(f"embeddings.{name}_embeddings.weight") for name in ("word", "position", "token_type")
        )
        length = self.node("Shape", "input_ids", start=1)
        of_places = self.node("Slice", self.constant(places + kinds[0]), self.integers(0), length)
        of_words = self.node("Gather", self.constant(words), "input_ids")
        return self.norm(self.node("Add", of_words, of_places), "embeddings.LayerNorm")

    def attention(self, states: str, lengths: str, name: str) -> str:
        weight, bias = (
            self.constant(
                np.concatenate([self.weights(f"{name}.{role}.{part}") for role in ("query", "key", "value")]).T
            )
            for part in ("weight", "bias")
        )
        heads = self.config["num_attention_heads"]
        return self.node("Attention", states, weight, bias, lengths, num_heads=heads, domain=RUNTIME)

    def sum_of_tokens(self, states: str) -> str:
        is_token = self.node("Unsqueeze", self.node("Cast", "attention_mask", to=_FLOAT), self.integers(1))
        return self.node("Squeeze", self.node("MatMul", is_token, states), self.integers(1))
