"""Fact-check LLM answers against trusted documents or the web. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from claimsift import hooks

if TYPE_CHECKING:
    from claimsift.agent.verifier import Verifier, verify
    from claimsift.documents import Passage
    from claimsift.errors import ClaimsiftError
    from claimsift.gate import assert_verified
    from claimsift.indexing.index import Index
    from claimsift.protocols import Checker, Decomposer, Decomposition, Query, Retriever, Score
    from claimsift.records import Claim, Evidence, Report, Row
    from claimsift.report.load import load_reports

__version__ = "0.1.0"

__all__ = [
    "Checker",
    "Claim",
    "ClaimsiftError",
    "Decomposer",
    "Decomposition",
    "Evidence",
    "Index",
    "Passage",
    "Query",
    "Report",
    "Retriever",
    "Row",
    "Score",
    "Verifier",
    "assert_verified",
    "load_reports",
    "verify",
]

_HOMES = {
    "agent.verifier": ("Verifier", "verify"),
    "documents": ("Passage",),
    "errors": ("ClaimsiftError",),
    "gate": ("assert_verified",),
    "indexing.index": ("Index",),
    "protocols": ("Checker", "Decomposer", "Decomposition", "Query", "Retriever", "Score"),
    "records": ("Claim", "Evidence", "Report", "Row"),
    "report.load": ("load_reports",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"claimsift.{module}"), name)
    raise AttributeError(f"module 'claimsift' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def _notebook_view(report: "Report") -> str:
    from claimsift.report.html import notebook_view

    return notebook_view(report)


hooks.notebook_view = _notebook_view
