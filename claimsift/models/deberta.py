"""DeBERTa-v3's classifier, rearranged for export. It computes the same logits with less work.

transformers projects all 512 relative positions in every layer on every call, and scores each token against all of
them, which for a short pair costs more than the pair itself. Here the projections are made once, a pair meets only the
distances that occur in it, and the last layer computes only the token that the classifier reads.
"""

from typing import Any

import torch
from torch import Tensor


def can_rearrange(model: Any) -> bool:
    config = model.config
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not (config.position_biased_input or config.type_vocab_size or getattr(config, "conv_kernel_size", 0))
        and model.deberta.embeddings.embed_proj is None
    )


class LeanDeberta(torch.nn.Module):
    def __init__(self, model: Any, max_tokens: int) -> None:
        super().__init__()
        encoder = model.deberta.encoder
        self.embeddings, self.pooler, self.classifier = model.deberta.embeddings, model.pooler, model.classifier
        with torch.no_grad():
            buckets = encoder.get_rel_pos(torch.empty(1, max_tokens + 1, 1))[0, :, 0]
            table = encoder.get_rel_embedding()
            rows = torch.cat([-buckets[1:].flip(0), buckets]) + len(table) // 2
            distances = table[rows.clamp(0, len(table) - 1)]  # one row for each of -max_tokens ... max_tokens
            self.layers = torch.nn.ModuleList(_Layer(layer, distances) for layer in encoder.layer)

    def forward(self, feed: dict[str, Tensor]) -> Tensor:
        hidden = self.embeddings.LayerNorm(self.embeddings.word_embeddings(feed["input_ids"]))
        padding = (feed["attention_mask"][:, None, None, :].float() - 1) * 1e9
        for number, layer in enumerate(self.layers, 1):
            hidden = layer(hidden, padding, first_only=number == len(self.layers))
        return self.classifier(self.pooler(hidden))


class _Layer(torch.nn.Module):
    position_keys: Tensor
    position_queries: Tensor

    def __init__(self, layer: Any, distances: Tensor) -> None:
        super().__init__()
        self.layer = layer
        attention = layer.attention.self
        self.heads, self.scale = attention.num_attention_heads, (3 * attention.attention_head_size) ** -0.5
        self.zero = len(distances) // 2
        # Both are (head, feature, distance), counted from the token that does the looking.
        keys = by_head(attention.key_proj(distances.flip(0))[None], self.heads)[0]
        queries = by_head(attention.query_proj(distances)[None], self.heads)[0]
        self.register_buffer("position_keys", keys.mT.contiguous())
        self.register_buffer("position_queries", queries.mT.contiguous())

    def forward(self, hidden: Tensor, padding: Tensor, first_only: bool) -> Tensor:
        attention, length = self.layer.attention.self, hidden.shape[1]
        asking = hidden[:, :1] if first_only else hidden
        query = by_head(attention.query_proj(asking), self.heads)
        key, value = by_head(attention.key_proj(hidden), self.heads), by_head(attention.value_proj(hidden), self.heads)
        occurring = (2, self.zero - length + 1, 2 * length)
        to_position = (
            query @ self.position_keys.narrow(2, self.zero, length)
            if first_only
            else by_distance(query, self.position_keys.narrow(*occurring))
        )
        from_position = by_distance(key, self.position_queries.narrow(*occurring))
        from_position = (from_position[..., :1] if first_only else from_position).transpose(2, 3)
        scores = (query @ key.transpose(2, 3) + to_position + from_position) * self.scale + padding
        attended = self.layer.attention.output((scores.softmax(-1) @ value).transpose(1, 2).flatten(2), asking)
        return self.layer.output(self.layer.intermediate(attended), attended)


def by_head(states: Tensor, heads: int) -> Tensor:
    return states.reshape(states.shape[0], -1, heads, states.shape[2] // heads).transpose(1, 2)


def by_distance(states: Tensor, table: Tensor) -> Tensor:
    """result[i, j] = states[i] · table[j - i]. Rereading the rows one element narrower shifts each by one."""
    batch, heads, length, _ = states.shape
    shifted = (states @ table).flatten(2).narrow(2, length - 1, length * (2 * length - 1))
    return shifted.reshape(batch, heads, length, 2 * length - 1).narrow(3, 0, length)
