"""Two logistic models that turn the default judge's readings into support and contradiction."""

import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

_LEAST_SEEN = 0.05
_OFF_TOPIC = 2.2  # the logit of 0.9
_MOST_MISSING = 0.7  # passages that lack more of a claim's words than this are about something else,
_SURE = 0.9  # unless the model is this sure


class Logistic(BaseModel):
    bias: float
    weights: dict[str, float]

    def __call__(self, signals: Mapping[str, float]) -> float:
        total = self.bias + sum(weight * signals[name] for name, weight in self.weights.items())
        return (1 + math.tanh(total / 2)) / 2


class Calibration(BaseModel):
    """Written by benchmarks/fit_prose.py."""

    format: Literal[1] = 1
    model: str
    pairs: int  # how many it was fitted on
    supported: Logistic
    refuted: Logistic  # given that the claim is not supported

    def weigh(self, signals: Mapping[str, float]) -> tuple[float, float]:
        """Return the support and the contradiction."""
        support = self.supported(signals)
        # Missing words never refute: the model must see a contradiction, or arithmetic a broken bound on the topic.
        seen = max(signals["most_contradiction"], signals["bound_broken"] and signals["wide_neutral"] < _OFF_TOPIC)
        is_elsewhere = signals["missing_share"] > _MOST_MISSING and seen < _SURE
        if (signals["row_unknown"] or is_elsewhere) and not signals["row_disagrees"]:
            seen = 0.0
        # It was fitted on documents. Search results are more often about something else, so there the model caps it.
        limit = seen if signals["ranked"] or seen <= _LEAST_SEEN else 1.0
        contradiction = min(limit, self.refuted(signals)) * min(1, 2 * (1 - support))
        return round(support, 4), round(contradiction, 4)


@cache
def default_calibration() -> Calibration:
    return Calibration.model_validate_json(files(__package__).joinpath("calibration.json").read_bytes())
