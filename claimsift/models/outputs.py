"""What the numbers that a fitted head gives for a span mean."""

import numpy as np

# The tagger, for a word. DETAIL and NAME each have three scores, and OPINION has one for no and one for yes.
DETAIL, NAME, OPINION = slice(0, 3), slice(3, 6), slice(6, 8)
OUTSIDE, OPENS, CONTINUES = range(3)

# The judge, for a detail or a line of evidence. A detail's QUESTION times a line's KEY says if that line decided.
VERDICT, QUESTION, KEY = slice(0, 3), slice(3, 35), slice(35, 67)
SUPPORTED, REFUTED, NO_EVIDENCE = range(3)


def shares(scores: np.ndarray) -> np.ndarray:
    """The softmax of the last axis."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
