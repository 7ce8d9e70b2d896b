"""Turning the judge's scores into probabilities, on examples that its heads were not fitted on."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import torch

from claimsift.groundedness import chance_all_hold
from claimsift.models.outputs import SUPPORTED, shares
from training.losses import verdict_loss

# The first model decides alone from these probabilities. It is never alone in a refutation.
SURE = (0.85, 1.01, 0.92)
_MOST_FALSE_ALARMS = 0.25


def fit_calibration(examples: Sequence[dict]) -> dict:
    """Each example holds both models' scores for its spans, as "first" and "second"."""
    scores = [
        torch.nn.utils.rnn.pad_sequence([torch.tensor(example[model]) for example in examples], True)
        for model in ("first", "second")
    ]
    weights, bias = torch.tensor([1.0, 0.3, 0.7], requires_grad=True), torch.zeros(3, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=50, line_search_fn="strong_wolfe")

    def error() -> torch.Tensor:
        optimiser.zero_grad()
        alone, both = weights[0] * scores[0], weights[1] * scores[0] + weights[2] * scores[1]
        total = sum((verdict_loss(examples, (own + bias).softmax(-1)) for own in (alone, both)), torch.zeros(()))
        total.backward()
        return total

    optimiser.step(error)
    fitted = dict(zip(("alone", "first", "second"), (round(weight, 3) for weight in weights.tolist()), strict=True))
    return fitted | {"bias": [round(number, 3) for number in bias.tolist()], "sure": SURE}


def fit_groundedness(examples: Sequence[dict], calibration: dict) -> dict:
    """The two numbers with which whole responses are best told apart, the wrong and the right counting alike."""
    supports: dict[tuple[str, bool], list[float]] = {}
    for example in examples:
        if "response" in example:
            lines = len(example["pair"]["first_spans"])
            ours, theirs = (np.array(example[model][lines:]) for model in ("first", "second"))
            scores = calibration["first"] * ours + calibration["second"] * theirs + calibration["bias"]
            supports.setdefault((example["response"], example["is_wrong"]), []).extend(shares(scores)[:, SUPPORTED])
    is_wrong = np.array([wrong for _, wrong in supports])

    def error(numbers: tuple[float, float]) -> float:
        is_flagged = np.array([chance_all_hold(own, *numbers) < 0.5 for own in supports.values()])
        missed, false_alarms = 1 - is_flagged[is_wrong].mean(), is_flagged[~is_wrong].mean()
        return float(missed + false_alarms + (false_alarms > _MOST_FALSE_ALARMS))

    sharpness, weight = min(product(np.arange(1, 8.1, 0.5), np.arange(0.2, 2.01, 0.05)), key=error)
    return {"sharpness": float(sharpness), "weight": round(float(weight), 2)}
