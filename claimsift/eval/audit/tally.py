"""Weighted counts, kept by answer so that they can be resampled."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from claimsift.eval.audit.labels import VERDICTS, Labelled
from claimsift.records import Verdict


def confusion_by_answer(claims: Sequence[Labelled], verdicts: Sequence[Verdict | None]) -> np.ndarray:
    """[answer, label, verdict], in the order of VERDICTS. A claim without a verdict is not counted."""
    tables: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((3, 3)))
    for claim, verdict in zip(claims, verdicts, strict=True):
        table = tables[claim.answer]
        if verdict:
            table[VERDICTS.index(claim.label), VERDICTS.index(verdict)] += claim.weight
    return np.reshape(list(tables.values()), (-1, 3, 3))
