"""Judge claims against given documents, with no splitting and no search."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from pydantic import BaseModel

from claimsift.agent.rows import well_formed
from claimsift.checker.choose import make_checker
from claimsift.checker.prose import ProseFinding, ProseJudge, passages_of
from claimsift.errors import describe
from claimsift.settings import Settings

PAIRS_AT_ONCE = 64


class _Identified(BaseModel):
    id: Any = None


class CheckedPair(ProseFinding, _Identified):
    """A row of what the `check` command writes."""


def check_pairs(
    pairs: Iterable[tuple[str, str]], settings: Settings, checker: object | None = None
) -> Iterator[ProseFinding]:
    """Yield a finding for each (document, claim), lazily and in order. A pair that fails has an `error`."""
    return _findings(ProseJudge(make_checker(settings, checker), settings), iter(pairs))


def _findings(judge: ProseJudge, pairs: Iterator[tuple[str, str]]) -> Iterator[ProseFinding]:
    while batch := list(islice(pairs, PAIRS_AT_ONCE)):
        yield from _judged(judge, batch)


def _judged(judge: ProseJudge, pairs: list[tuple[str, str]]) -> list[ProseFinding]:
    try:
        passages = {doc: passages_of(well_formed(doc)) for doc in {doc for doc, _ in pairs}}
        return judge.judge([(well_formed(claim), passages[doc]) for doc, claim in pairs])
    except Exception as error:  # one bad pair spoils no other
        if len(pairs) == 1:
            return [ProseFinding(error=describe(error))]
        return [_judged(judge, [pair])[0] for pair in pairs]
