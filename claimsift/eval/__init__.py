"""Evaluation runs: FActScore, SAFE, LLM-AggreFact and the verifier's own audit. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from claimsift.eval.aggrefact import evaluate_aggrefact
    from claimsift.eval.audit.sample import write_sample
    from claimsift.eval.audit.summary import evaluate_verifier
    from claimsift.eval.factscore import evaluate_factscore
    from claimsift.eval.safe import evaluate_safe

__all__ = ["evaluate_aggrefact", "evaluate_factscore", "evaluate_safe", "evaluate_verifier", "write_sample"]

_HOMES = {
    "evaluate_aggrefact": "aggrefact",
    "evaluate_factscore": "factscore",
    "evaluate_safe": "safe",
    "evaluate_verifier": "audit.summary",
    "write_sample": "audit.sample",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'claimsift.eval' has no attribute {name!r}")
    return getattr(import_module(f"claimsift.eval.{_HOMES[name]}"), name)
