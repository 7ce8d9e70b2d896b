"""Turning the judge's scores into probabilities, on examples that its heads were not fitted on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import torch

from claimsift.groundedness import chance_all_hold
from claimsift.models.chances import Calibration
from claimsift.models.outputs import SUPPORTED
from training.losses import verdict_loss

# The first model decides alone from these probabilities. It is never alone in a refutation.
SURE = (0.85, 1.01, 0.92)
_MOST_FALSE_ALARMS = 0.25


def fit_calibration(examples: Sequence[dict]) -> Calibration:
    """Each example holds both models' scores for its spans, as "first" and "second"."""
    [alone], bias = fit_weights(examples, ["first"])
    fitted = Calibration(alone, bias, 0, 0, bias, SURE)
    (first, second), bias = fit_weights(list(_doubtful(examples, fitted)) or examples, ["first", "second"])
    return replace(fitted, first=first, second=second, bias=bias)


def _doubtful(examples: Sequence[dict], fitted: Calibration) -> Iterator[dict]:
    """The examples with only the goals that would get a second reading."""
    for example in examples:
        scores = np.array(example["first"])
        if goals := [goal for goal in example["goals"] if fitted.is_doubtful(scores[goal["spans"]])]:
            yield example | {"goals": goals}


def fit_weights(examples: Sequence[dict], models: Sequence[str]) -> tuple[list[float], tuple]:
    """A weight for each model's scores, and a bias for each verdict."""
    scores = torch.stack(
        [torch.nn.utils.rnn.pad_sequence([torch.tensor(e[model]) for e in examples], True) for model in models], -1
    )
    weights, bias = torch.full([len(models)], 0.5, requires_grad=True), torch.zeros(3, requires_grad=True)
    examples = _evened(examples)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=50, line_search_fn="strong_wolfe")

    def error() -> torch.Tensor:
        optimiser.zero_grad()
        total = verdict_loss(examples, (scores @ weights + bias).softmax(-1))
        total.backward()
        return total

    optimiser.step(error)
    return [round(weight, 3) for weight in weights.tolist()], tuple(round(number, 3) for number in bias.tolist())


def _evened(examples: Sequence[dict]) -> list[dict]:
    """Each kind of example counts alike, and within it each goal."""
    goals = Counter(example["kind"] for example in examples for _ in example["goals"])
    weights = {kind: goals.total() / count for kind, count in goals.items()}
    return [e | {"goals": [goal | {"weight": weights[e["kind"]]} for goal in e["goals"]]} for e in examples]


def fit_groundedness(examples: Sequence[dict], fitted: Calibration) -> dict:
    """The two numbers with which whole responses are best told apart, the wrong and the right counting alike."""
    supports: dict[tuple[str, bool], list[float]] = {}
    for example in (example for example in examples if "response" in example):
        own = supports.setdefault((example["response"], example["is_wrong"]), [])
        lines = len(example["pair"]["first_spans"])
        for first, second in zip(
            *(np.array(example[model][lines:])[:, None] for model in ("first", "second")), strict=True
        ):
            own.append(fitted.chances(first, second if fitted.is_doubtful(first) else None)[0, SUPPORTED])
    is_wrong = np.array([wrong for _, wrong in supports])

    def error(numbers: tuple[float, float]) -> float:
        is_flagged = np.array([chance_all_hold(own, *numbers) < 0.5 for own in supports.values()])
        missed, false_alarms = 1 - is_flagged[is_wrong].mean(), is_flagged[~is_wrong].mean()
        return float(missed + false_alarms + (false_alarms > _MOST_FALSE_ALARMS))

    sharpness, weight = min(product(np.arange(1, 8.1, 0.5), np.arange(0.2, 2.01, 0.05)), key=error)
    return {"sharpness": float(sharpness), "weight": round(float(weight), 2)}
