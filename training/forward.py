"""DeBERTa-v3's forward pass with the shortcuts of claimsift/models/deberta_graph.py, which halve a fit's time."""

from typing import Any

import torch
from torch import Tensor

from claimsift.models.deberta_graph import feed_for

_HEAD_SIZE = 64


def last_states(model: Any, ids: Tensor, states: Tensor, layers: range) -> Tensor:
    """`ids` holds a text in each row, padded with zeros, and `states` what enters the first of the layers."""
    feed, table = feed_for(range(ids.shape[1])), model.encoder.get_rel_embedding()
    ahead, behind = (table[torch.from_numpy(feed[name]).to(ids.device)][None] for name in ("ahead", "behind"))
    padding = (ids == 0)[:, None, None, :] * torch.tensor(-1e4, dtype=torch.bfloat16)
    for layer in model.encoder.layer[layers.start : layers.stop]:
        attention = layer.attention.self
        scale = (3 * _HEAD_SIZE) ** -0.5
        query, key = _by_head(attention.query_proj(states)) * scale, _by_head(attention.key_proj(states))
        to_position = _by_distance(query, _by_head(attention.key_proj(behind)))
        from_position = _by_distance(key, _by_head(attention.query_proj(ahead)) * scale).mT
        weights = (query @ key.mT + to_position + from_position + padding).softmax(-1, dtype=query.dtype)
        attended = (weights @ _by_head(attention.value_proj(states))).transpose(1, 2).flatten(2)
        states = layer.attention.output(attended, states)
        states = layer.output(layer.intermediate(states), states)
    return states


def _by_head(states: Tensor) -> Tensor:
    return states.unflatten(-1, (-1, _HEAD_SIZE)).transpose(1, 2)


def _by_distance(states: Tensor, table: Tensor) -> Tensor:
    """result[i, j] = states[i] · table[j - i]. Rereading the rows one element narrower shifts each by one."""
    length = states.shape[2]
    shifted = (states @ table.mT).flatten(2).narrow(2, length - 1, length * (2 * length - 1))
    return shifted.unflatten(2, (length, -1)).narrow(3, 0, length)
