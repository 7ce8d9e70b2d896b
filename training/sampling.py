"""Choosing the examples that a judge reads, since a CPU has time for only some."""

import random
from collections.abc import Sequence

import numpy as np

# Each kind's share of the tokens.
_SHARES = {"own": 0.47, "details": 0.275, "responses": 0.145, "pairs": 0.11}
_CHARACTERS_A_TOKEN = 3.7
_WRONG_RESPONSE = 2.5  # most sentences of most responses are right, so the others are drawn more often


def sampled(examples: Sequence[dict], tokens: int, choice: random.Random) -> list[dict]:
    """Examples of about so many tokens. Those with many details for their length are likelier to be drawn."""
    chosen: list[dict] = []
    kinds = {example["kind"] for example in examples}
    for kind in sorted(kinds):
        own = sorted((e for e in examples if e["kind"] == kind), key=lambda e: choice.expovariate(_worth(e)))
        budget = tokens * _SHARES[kind] / sum(_SHARES[present] for present in kinds)
        chosen += own[: np.searchsorted(np.cumsum([_tokens(example) for example in own]), budget)]
    return chosen


def _tokens(example: dict) -> float:
    return len(example["pair"]["first"] + example["pair"]["second"]) / _CHARACTERS_A_TOKEN


def _worth(example: dict) -> float:
    is_wrong_response = example["kind"] == "responses" and not all(goal["allowed"][0] for goal in example["goals"])
    return (len(example["goals"]) / _tokens(example)) ** 0.8 * (_WRONG_RESPONSE if is_wrong_response else 1)
