"""Synthetic (doc, claim, label) rows for training and testing judges, by MiniCheck's two methods."""

from claimsift.eval.synth.batches import Outcome, c2d, d2c, estimate_calls
from claimsift.eval.synth.steps import Example

__all__ = ["Example", "Outcome", "c2d", "d2c", "estimate_calls"]
