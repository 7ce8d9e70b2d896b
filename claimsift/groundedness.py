"""Whether the sources bear out an answer as a whole.

Each claim that lacks support lowers the score: a sure miss by much, and a doubtful one by little.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import mean

from claimsift.records import Claim, Report

_FITTED = Path(__file__).parent / "models" / "fitted" / "groundedness.json"
_NEVER_CERTAIN = 0.99


@cache
def _fitted() -> tuple[float, float]:
    fitted = json.loads(_FITTED.read_bytes())
    return fitted["sharpness"], fitted["weight"]


def chance_all_hold(supports: Sequence[float], sharpness: float, weight: float) -> float:
    """A higher `sharpness` forgives more doubt. A short answer has little to outweigh it, so its mean is a ceiling."""
    chance = math.prod(1 - _NEVER_CERTAIN * (1 - support) ** sharpness for support in supports) ** weight
    return min(chance, mean(supports))


def rate_groundedness(report: Report, threshold: float) -> None:
    """Set the summary's `groundedness`, `grounded` and `ungrounded_claims`. Opinions and failed checks do not count."""
    checked = {n: claim for n, claim in enumerate(report.claims) if claim.verdict and claim.reason != "subjective"}
    if not checked:
        return
    supports = {number: _support(claim) for number, claim in checked.items()}
    refuted = [supports[number] for number, claim in checked.items() if claim.verdict == "refuted"]
    score = round(min([chance_all_hold(list(supports.values()), *_fitted()), *refuted]), 4)
    lacking = [number for number, claim in checked.items() if claim.verdict != "supported"]
    is_grounded = score >= threshold
    causes = (
        [] if is_grounded else sorted(lacking, key=supports.__getitem__) or [min(supports, key=supports.__getitem__)]
    )
    rated = {"groundedness": score, "grounded": is_grounded, "ungrounded_claims": causes}
    report.summary = report.summary.model_copy(update=rated)


def _support(claim: Claim) -> float:
    """A reviewer's word is final, whatever the model's score was."""
    if claim.support is None or claim.decided_by == "reviewer":
        return float(claim.verdict == "supported")
    return claim.support
