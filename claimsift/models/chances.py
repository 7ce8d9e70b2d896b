"""The judges' scores as probabilities, and which of them are in doubt."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from claimsift.models import heads
from claimsift.models.outputs import REFUTED, SUPPORTED, shares


@dataclass(frozen=True)
class Calibration:
    """What turns the models' scores into probabilities."""

    alone: float  # the first model's weight and bias, where it decides alone
    alone_bias: tuple[float, float, float]
    first: float  # the two models' weights and their bias, where both have read a claim
    second: float
    bias: tuple[float, float, float]
    sure: tuple[float, float, float]  # for each verdict, the probability from which the first model decides alone

    def chances(self, first: np.ndarray, second: np.ndarray | None = None) -> np.ndarray:
        """For each detail, the probability of each verdict."""
        if second is None:
            return shares(self.alone * first + self.alone_bias)
        return shares(self.first * first + self.second * second + self.bias)

    def is_doubtful(self, first: np.ndarray) -> bool:
        support, contradiction = fused(self.chances(first))
        return not (np.array([support, contradiction, 1 - support - contradiction]) >= self.sure).any()


@cache
def calibration() -> Calibration:
    fitted = json.loads((heads.FOLDER / "calibration.json").read_bytes())
    return Calibration(**{name: fitted[name] for name in Calibration.__dataclass_fields__})


def fused(details: np.ndarray) -> tuple[float, float]:
    """A claim's support and contradiction. One wrong detail refutes it, and only all of them together support it."""
    return float(details[:, SUPPORTED].min()), float(details[:, REFUTED].max())


def chance_any_wrong(details: np.ndarray) -> float:
    """Doubts about several details add up, as far as the claim's support leaves room for them."""
    support, _ = fused(details)
    return min(float(1 - np.prod(1 - details[:, REFUTED])), 1 - support)
