"""The lower layers of a model, which a head leaves alone. They run in 8 bits, as they will in use."""

import json
import tempfile
from pathlib import Path

import numpy as np
from safetensors import safe_open

from claimsift.models.converted import open_session
from claimsift.models.deberta_graph import feed_for, write_deberta


class FrozenLayers:
    def __init__(self, folder: str, layers: int) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        config = json.loads(Path(folder, "config.json").read_bytes())
        with safe_open(f"{folder}/model.safetensors", "numpy") as published:

            def weights(name: str) -> np.ndarray:
                return published.get_tensor(f"deberta.{name}").astype(np.float32)

            write_deberta(weights, config, Path(self._scratch.name), layers)
        self._session = open_session(Path(self._scratch.name), threads=1)

    def states(self, ids: np.ndarray) -> np.ndarray:
        return self._session.run(None, feed_for(ids))[0]
