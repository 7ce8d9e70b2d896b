"""DeBERTa-v3's forward pass with the shortcuts of claimsift/models/deberta_graph.py, which halve a fit's time."""

from typing import Any

import torch
from torch import Tensor

from claimsift.models.deberta import by_distance, by_head
from claimsift.models.deberta_graph import feed_for


def last_states(model: Any, ids: Tensor, states: Tensor, layers: range) -> Tensor:
    """`ids` holds a text in each row, padded with zeros, and `states` what enters the first of the layers."""
    feed, table = feed_for(range(ids.shape[1])), model.encoder.get_rel_embedding()
    ahead, behind = (table[torch.from_numpy(feed[name]).to(ids.device)][None] for name in ("ahead", "behind"))
    padding = (ids == 0)[:, None, None, :] * torch.tensor(-1e4, dtype=torch.bfloat16)
    for layer in model.encoder.layer[layers.start : layers.stop]:
        attention = layer.attention.self
        heads, scale = attention.num_attention_heads, (3 * attention.attention_head_size) ** -0.5
        query, key = by_head(attention.query_proj(states), heads) * scale, by_head(attention.key_proj(states), heads)
        to_position = by_distance(query, by_head(attention.key_proj(behind), heads).mT)
        from_position = by_distance(key, by_head(attention.query_proj(ahead), heads).mT * scale).mT
        weights = (query @ key.mT + to_position + from_position + padding).softmax(-1, dtype=query.dtype)
        attended = (weights @ by_head(attention.value_proj(states), heads)).transpose(1, 2).flatten(2)
        states = layer.attention.output(attended, states)
        states = layer.output(layer.intermediate(states), states)
    return states
