"""The `calibration` step: turning the scores that `trial.py` has kept into probabilities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import product

import numpy as np
import torch

from claimsift.groundedness import chance_all_hold
from claimsift.models.chances import Calibration
from claimsift.models.outputs import NO_EVIDENCE, REFUTED, SUPPORTED
from training.job import Job
from training.marked import ALLOWED

_MOST_OVERTURNED = 0.01  # of the verdicts that skip the second reading, the share that it would have changed
_NEVER = 1.01
_MOST_FALSE_ALARMS = 0.25
_LEAST_SHARE = 3e-5  # a report rounds its scores to four places


def calibration(job: Job) -> None:
    answers = job.examples("scores")
    claims = [claim | {"kind": answer["kind"]} for answer in answers for claim in answer["claims"]]
    fitted = fit_calibration([claim for claim in claims if claim["label"] and "second" in claim])
    job.write_numbers("calibration", asdict(fitted))
    if responses := [answer for answer in answers if answer["kind"] == "responses" and answer["claims"]]:
        job.write_numbers("groundedness", fit_groundedness(responses, fitted))


def fit_calibration(claims: Sequence[dict]) -> Calibration:
    """The first model is never alone in a refutation. The two models' weights are fitted on the claims in doubt."""
    [alone], bias = _fit_weights(claims, ["first"])
    fitted = _with_both_models(Calibration(alone, bias, 0, 0, bias, (_NEVER, _NEVER, _NEVER)), claims)
    first, second = (np.vstack([_scores(claim, model) for claim in claims]) for model in ("first", "second"))
    by_first, by_both = fitted.chances(first), fitted.chances(first, second).argmax(1)
    supported, silent = (
        sure_from(by_first[:, verdict], by_both != verdict, _counts_for(claims)) for verdict in (SUPPORTED, NO_EVIDENCE)
    )
    fitted = replace(fitted, sure=(supported, _NEVER, silent))
    doubtful = [claim for claim in claims if fitted.is_doubtful(_scores(claim, "first"))]
    return _with_both_models(fitted, doubtful or claims)


def sure_from(chances: np.ndarray, is_overturned: np.ndarray, counts_for: np.ndarray) -> float:
    """The least chance of a verdict from which the second reading would seldom change it."""
    for least in np.arange(50, 100) / 100:
        is_alone = chances >= least
        if is_alone.any() and np.average(is_overturned[is_alone], weights=counts_for[is_alone]) <= _MOST_OVERTURNED:
            return float(least)
    return _NEVER


def _with_both_models(fitted: Calibration, claims: Sequence[dict]) -> Calibration:
    (first, second), bias = _fit_weights(claims, ["first", "second"])
    return replace(fitted, first=first, second=second, bias=bias)


def _scores(claim: dict, model: str) -> np.ndarray:
    """As the model gave them, for a claim of one detail."""
    support, contradiction = claim[model]
    return np.log(np.maximum([[support, contradiction, 1 - support - contradiction]], _LEAST_SHARE))


def _counts_for(claims: Sequence[dict]) -> np.ndarray:
    """Each kind of data counts alike."""
    kinds = Counter(claim["kind"] for claim in claims)
    return np.array([1 / kinds[claim["kind"]] for claim in claims])


def _fit_weights(claims: Sequence[dict], models: Sequence[str]) -> tuple[list[float], tuple]:
    """A weight for each model's scores, and a bias for each verdict."""
    scores = torch.tensor(np.array([[_scores(claim, model)[0] for model in models] for claim in claims])).float()
    allowed = torch.tensor([ALLOWED[claim["label"]] for claim in claims])
    counts_for = torch.tensor(_counts_for(claims)).float()
    weights, bias = torch.full([len(models)], 0.5, requires_grad=True), torch.zeros(3, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=50, line_search_fn="strong_wolfe")

    def error() -> torch.Tensor:
        optimiser.zero_grad()
        total = -counts_for @ ((weights @ scores + bias).softmax(-1) * allowed).sum(-1).log()
        total.backward()
        return total

    optimiser.step(error)
    return [round(weight, 3) for weight in weights.tolist()], tuple(round(number, 3) for number in bias.tolist())


def fit_groundedness(responses: Sequence[dict], fitted: Calibration) -> dict:
    """The two numbers with which whole responses are best told apart, the wrong and the right counting alike."""
    chances = [np.array([_chances(claim, fitted) for claim in response["claims"]]) for response in responses]
    is_refuted = np.array([own[:, REFUTED].max() > 0.5 for own in chances])
    is_wrong = np.array([response["is_wrong"] for response in responses])

    def error(numbers: tuple[float, float]) -> float:
        is_flagged = is_refuted | [chance_all_hold(own[:, SUPPORTED].tolist(), *numbers) < 0.5 for own in chances]
        missed, false_alarms = 1 - is_flagged[is_wrong].mean(), is_flagged[~is_wrong].mean()
        return float(missed + false_alarms + (false_alarms > _MOST_FALSE_ALARMS))

    sharpness, weight = min(product(np.arange(1, 8.1, 0.5), np.arange(0.2, 2.01, 0.05)), key=error)
    return {"sharpness": float(sharpness), "weight": round(float(weight), 2)}


def _chances(claim: dict, fitted: Calibration) -> np.ndarray:
    if "second" not in claim:
        return np.array([claim["support"], 0, 1 - claim["support"]])
    first = _scores(claim, "first")
    return fitted.chances(first, _scores(claim, "second") if fitted.is_doubtful(first) else None)[0]
