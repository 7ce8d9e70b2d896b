"""Two texts with marked spans, as the span models read them."""

import re
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from claimsift.documents import Span

MOST_TOKENS = 768
_CAPITALS = re.compile(r"(?<!\w)[A-Z][A-Z\d '.,%$-]{10,}(?![a-z])")


@dataclass(frozen=True)
class MarkedPair:
    first: str
    second: str
    first_spans: tuple[Span, ...]
    second_spans: tuple[Span, ...]


@dataclass(frozen=True)
class Tokens:
    ids: np.ndarray
    pooling: np.ndarray  # a row for each span, which averages its tokens; all zero if they were cut off


def prepare(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
    return tokenizer


def _calmed(text: str) -> str:
    """The models hardly know words in capitals, so a stretch of them is read in lower case."""
    return _CAPITALS.sub(lambda run: run[0].lower() if len(re.findall(r"[A-Z]{3,}", run[0])) > 2 else run[0], text)


def tokens_of(pair: MarkedPair, tokenizer: Tokenizer) -> Tokens:
    encoding = tokenizer.encode(_calmed(pair.first), _calmed(pair.second))
    offsets = np.array(encoding.offsets)
    sides = np.array([-1 if side is None else side for side in encoding.sequence_ids])
    spans = [(0, *span) for span in pair.first_spans] + [(1, *span) for span in pair.second_spans]
    side, start, end = np.array(spans, np.int64).reshape(-1, 3).T[..., None]
    is_inside = (sides == side) & (offsets[:, 0] < end) & (start < offsets[:, 1])
    pooling = is_inside / np.maximum(is_inside.sum(axis=1, keepdims=True), 1)
    return Tokens(np.array(encoding.ids, np.int64), pooling.astype(np.float32))
