"""A fitted head: the few numbers that turn a published DeBERTa-v3 model into one that marks or judges spans.

A head holds a low-rank change to each of the model's matrices, and a linear layer that reads each token's last state.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

FORMAT = 1
FOLDER = Path(__file__).parent / "fitted"
_STEPS = 127  # a matrix is stored as 8-bit steps and a scale for each row


@dataclass(frozen=True)
class About:
    model: str  # its name on huggingface.co
    revision: str  # the head means nothing with other weights
    fitted_on: str
    layers: int = 12  # how many of the model's layers it uses
    format: int = FORMAT


@dataclass(frozen=True)
class Head:
    about: About
    arrays: Mapping[str, np.ndarray]  # "output.weight", "output.bias", and "<matrix>.down" and "<matrix>.up" for each

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            names = [name for name in stored if f"{name}.scale" in stored]
            arrays = {name: stored[name] * stored[f"{name}.scale"] for name in names}
            return cls(About(**json.loads(stored["about"].item())), arrays)

    def save(self, path: Path) -> None:
        stored = {"about": np.array(json.dumps(asdict(self.about)))}
        for name, array in self.arrays.items():
            scale = np.abs(array).max(axis=-1, keepdims=True).astype(np.float32) / _STEPS + np.float32(1e-12)
            stored |= {name: np.round(array / scale).astype(np.int8), f"{name}.scale": scale}
        np.savez_compressed(path, allow_pickle=False, **stored)

    def adapted(self, name: str, weight: np.ndarray) -> np.ndarray:
        """One of the model's weights, such as "encoder.layer.0.output.dense.weight", with this head's change."""
        matrix = name.removesuffix(".weight")
        if f"{matrix}.up" not in self.arrays:
            return weight
        return weight + self.arrays[f"{matrix}.up"].T @ self.arrays[f"{matrix}.down"]
