"""One claim on its way through the graph."""

from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel

from claimsift.documents import Passage
from claimsift.records import Claim, Detail, Finding, Search


class PageOffer(BaseModel):
    """What one web page offers a claim."""

    url: str
    passages: list[Passage]
    may_refute: bool = True


class WebProgress(BaseModel, frozen=True):
    queries: list[str] = []  # those sent for this claim
    screened: int = 0  # how many of its answer's pages it has been through
    relevant: list[str] = []  # the best passage of each that bore on it
    own_page_read: bool = False
    has_stalled: bool = False  # its last search brought no new page, or there is no query left to try


class Task(BaseModel):
    """A node works on a copy, and replaces its lists rather than changing them."""

    row: int  # its answer's place in `batch`
    claim: Claim
    details: list[Detail] = []
    route: list[str] = []  # the sources still to ask, in order; empty once the claim is settled
    held: str | None = None  # why the policy keeps it off the web
    is_opinion: bool = False  # a given claim that reads as one: it is judged, but never searched for
    query: str = ""
    passages: list[Passage] = []  # what the last search brought that had not been read yet
    readings: list[PageOffer] = []  # the same from the web, page by page
    seen: list[str] = []  # the texts that earlier searches of local sources brought
    web: WebProgress = WebProgress()
    usage: dict[str, float] = {}

    def fork(self) -> Self:
        return self.model_copy(update={"claim": self.claim.model_copy()})

    def record(self, finding: Finding) -> None:
        for name in Finding.model_fields:
            setattr(self.claim, name, getattr(finding, name))

    def fail(self, error: str) -> None:
        self.record(Finding(error=error))
        self.route, self.passages, self.readings = [], [], []

    def note(self, *notes: str | None) -> None:
        self.claim.notes = list(dict.fromkeys([*self.claim.notes, *filter(None, notes)]))

    def log(self, search: Search) -> None:
        self.claim.queries = list(dict.fromkeys([*self.claim.queries, search.query]))
        self.claim.searches = [*self.claim.searches, search]

    def spend(self, usage: Mapping[str, float]) -> None:
        self.usage = added(self.usage, usage)


def added(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    return {name: first.get(name, 0) + second.get(name, 0) for name in {**first, **second}}
