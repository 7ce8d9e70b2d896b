"""A default model's files on huggingface.co, at the revision that claimsift was fitted with."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from claimsift.errors import ModelError, describe

ENCODER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_FILES = ["config.json", "tokenizer.json", "model.safetensors"]


class Published:
    def __init__(self, model: str, revision: str) -> None:
        """The hub is asked only for files that are not on this machine."""
        from huggingface_hub import hf_hub_download

        try:
            paths = [hf_hub_download(model, name, revision=revision) for name in _FILES]
        except Exception as error:
            raise ModelError(
                f"The model '{model}' cannot be fetched ({describe(error).splitlines()[0][:200]}). "
                "Check that this machine can reach huggingface.co for the first download."
            ) from error
        self.folder = Path(paths[0]).parent

    def config(self) -> dict[str, Any]:
        return json.loads((self.folder / "config.json").read_bytes())

    def weight(self, name: str) -> np.ndarray:
        from safetensors import safe_open

        with safe_open(self.folder / "model.safetensors", "numpy") as weights:
            return weights.get_tensor(name).astype(np.float32)
