"""Judging claims against passages that the caller already holds, with no graph."""

from collections.abc import Sequence

from claimsift.checker.choose import make_weigher
from claimsift.checker.findings import Case, undecided
from claimsift.checker.judge import Judge
from claimsift.documents import Passage
from claimsift.indexing.line_ranking import ranked
from claimsift.indexing.passages import split_document
from claimsift.models.encoder import load_encoder
from claimsift.protocols import Checker, Query
from claimsift.readers import read_text
from claimsift.records import Claim, Detail, Finding
from claimsift.settings import Settings


class ProseFinding(Finding):
    """A finding, with what the checker used and remarked on the way to it."""

    usage: dict[str, float] = {}
    notes: list[str] = []


def passages_of(doc: str, source: str = "doc") -> list[Passage]:
    """A document's sentences and rows."""
    passages = (passage for document in read_text(doc, "") for passage in split_document(document, "")[1])
    return [passage.model_copy(update={"source": source}) for passage in passages]


class ProseJudge:
    def __init__(self, checker: Checker, settings: Settings) -> None:
        self._judge, self._encoder = Judge(make_weigher(settings, checker), settings), load_encoder(settings)

    def judge(self, cases: Sequence[tuple[str, Sequence[Passage]]]) -> list[ProseFinding]:
        """Return a finding for each (claim, passages). A failure of the checker is an error in the finding."""
        heard = [
            Case(Claim(text=claim), [Detail(words=claim)], ranked(passages, Query(text=claim), self._encoder))
            for claim, passages in cases
        ]
        self._judge.decide([case for case in heard if case.passages])
        nothing = undecided("nothing_found", "There was no text to check it against.")
        return [ProseFinding(**dict(case.finding or nothing), usage=case.usage, notes=case.notes) for case in heard]
