"""Fitting the weights with which a sheet ranks its lines, on the details whose deciding lines are marked."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from claimsift.checker.evidence import identity
from claimsift.indexing.line_ranking import SIGNALS, query_vectors
from training.marked import Group
from training.workshop import Workshop, located, queries_of, row_of

_DECAY = 1e-4


def ranking_examples(workshop: Workshop, groups: Sequence[Group]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each detail: its sheet's signals, and which of the lines decide."""
    choice = random.Random(0)
    for group in groups:
        retriever = workshop.retriever_over(group)
        asked = [
            (queries_of(row_of(answer), claim, [claim.detail])[0], detail)
            for answer in group.answers(choice)
            for claim, detail in workshop.marked_claims(answer, retriever.names)
            if claim.detail and detail.locators
        ]
        vectors = query_vectors([query for query, _ in asked], workshop.encoder)
        for (query, detail), own in zip(asked, vectors, strict=True):
            sheet, deciding = retriever.sheet_for(query.subject), located(detail, retriever.passages)
            decides = np.array([identity(passage) in map(identity, deciding) for passage in sheet.passages])
            if decides.any():
                yield sheet.signals(query, own), decides


def fit_ranking(examples: Sequence[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
    def padded(arrays: list[np.ndarray]) -> torch.Tensor:
        return torch.nn.utils.rnn.pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True)

    signals, decides = padded([own for own, _ in examples]), padded([own for _, own in examples])
    is_line = padded([np.ones(len(own), bool) for _, own in examples])
    weights = torch.zeros(len(SIGNALS), dtype=signals.dtype, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def error() -> torch.Tensor:
        optimiser.zero_grad()
        scores = (signals @ weights).masked_fill(~is_line, -1e4).log_softmax(1)
        total = -scores.masked_fill(~decides, -1e4).logsumexp(1).mean() + _DECAY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(error)
    return {name: round(weight, 3) for name, weight in zip(SIGNALS, weights.tolist(), strict=True)}
