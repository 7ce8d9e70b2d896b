"""One claim on its way through the graph."""

from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel

from claimsift.documents import Passage, Standing
from claimsift.records import Claim, Detail, Finding, Search
from claimsift.retrievers.web.progress import WebProgress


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
    standings: list[Standing] = []  # of their sources, if each is to be judged by itself
    seen: list[str] = []  # the wording of what earlier sources brought
    web: WebProgress = WebProgress()
    usage: dict[str, float] = {}

    @property
    def source(self) -> str | None:
        """The source that it is put to in this step, or None once it is settled."""
        return self.route[0] if self.route else None

    @property
    def topic(self) -> tuple[int, str | None]:
        """Equal for the claims of one answer about one subject."""
        return self.row, self.claim.subject

    def fork(self) -> Self:
        return self.model_copy(update={"claim": self.claim.model_copy()})

    def record(self, finding: Finding) -> None:
        for name in Finding.model_fields:
            setattr(self.claim, name, getattr(finding, name))

    def fail(self, error: str) -> None:
        self.record(Finding(error=error))
        self.route, self.passages, self.standings = [], [], []

    def note(self, *notes: str | None) -> None:
        self.claim.notes = list(dict.fromkeys([*self.claim.notes, *filter(None, notes)]))

    def log(self, *searches: Search) -> None:
        self.claim.searches = [*self.claim.searches, *searches]
        for search in searches:
            self.log_query(search.query)

    def log_query(self, query: str) -> None:
        self.claim.queries = list(dict.fromkeys([*self.claim.queries, query]))

    def spend(self, usage: Mapping[str, float]) -> None:
        self.usage = added(self.usage, usage)


def wording_of(passage: Passage) -> str:
    """A passage's label and text. A row's text alone is only a value, such as "No"."""
    return f"{passage.label}: {passage.text}" if passage.label else passage.text


def added(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    return {name: first.get(name, 0) + second.get(name, 0) for name in {**first, **second}}
