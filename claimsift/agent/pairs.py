"""Judge claims against given documents. Each pair is a row with one given claim, so the decision is `verify`'s."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from claimsift.agent.verifier import Verifier
from claimsift.checker.prose import ProseFinding
from claimsift.records import Finding, Report
from claimsift.settings import Settings

_PAIRS_AT_ONCE = 64
# A pair's claim is always judged, and against its own document alone.
_AS_GIVEN: dict[str, Any] = {
    "web": False,
    "widen": [],
    "only": None,
    "sample": 1.0,
    "llm": None,
    "decisions": None,
    "no_cache": True,
}


class _Identified(BaseModel):
    id: Any = None


class CheckedPair(ProseFinding, _Identified):
    """A row of what the `check` command writes."""


def pair_verifier(settings: Settings, checker: object | None = None) -> Verifier:
    return Verifier(checker=checker, settings=settings.model_copy(update=_AS_GIVEN), batch_size=_PAIRS_AT_ONCE)


def check_pairs(
    pairs: Iterable[tuple[str, str]], settings: Settings, checker: object | None = None
) -> Iterator[ProseFinding]:
    """Yield a finding for each (document, claim), lazily and in order. A pair that fails has an `error`."""
    return findings_of(pair_verifier(settings, checker), pairs)


def findings_of(verifier: Verifier, pairs: Iterable[tuple[str, str]]) -> Iterator[ProseFinding]:
    """As `check_pairs`, for a caller that keeps its `pair_verifier`."""
    rows = ({"answer": "", "claims": [claim], "context": [{"text": doc, "id": "doc"}]} for doc, claim in pairs)
    return map(_finding_of, verifier.verify_many(rows))


def _finding_of(report: Report) -> ProseFinding:
    if report.error:
        return ProseFinding(error=report.error)
    [claim] = report.claims
    found = {name: getattr(claim, name) for name in Finding.model_fields}
    return ProseFinding(**found, usage=report.run.usage, notes=claim.notes)
