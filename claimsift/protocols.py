"""The three parts that users can replace. Each has one method, which takes a batch."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from pydantic import BaseModel

from claimsift.documents import Passage
from claimsift.records import Claim, Row, Skipped


class Decomposition(BaseModel):
    """An answer taken apart."""

    claims: list[Claim] = []
    skipped: list[Skipped] = []
    abstained: bool = False
    notes: list[str] = []
    error: str | None = None  # this answer failed, while the rest of the batch may stand
    usage: dict[str, float] = {}


class Query(BaseModel):
    """What to search for, and the named thing that it is about, if any. The other fields only help to rank."""

    text: str
    subject: str | None = None
    detail: str = ""  # the words that are to be checked
    setting: str = ""  # their sentence, after its question and headings
    answer: str = ""  # the question on one line, then the whole answer: together they choose the documents
    limit: int = 20  # more passages than this will not be read


class Score(BaseModel):
    """How far a passage supports a claim and, if the checker can tell, contradicts it. Both run from 0 to 1."""

    support: float = 0.0
    contradiction: float | None = None
    note: str | None = None  # goes into the claim's trail
    error: str | None = None  # this pair failed, while the rest of the batch may stand
    usage: dict[str, float] = {}


@runtime_checkable
class Decomposer(Protocol):
    """Turns answers into claims."""

    def decompose(self, rows: Sequence[Row]) -> list[Decomposition]:
        """Split each row's answer into claims."""


@runtime_checkable
class Retriever(Protocol):
    """Finds the passages for queries."""

    def retrieve(self, queries: Sequence[Query]) -> list[list[Passage]]:
        """Return each query's passages, best first. Raise if the search fails."""


@runtime_checkable
class Checker(Protocol):
    """Judges how a passage bears on a claim."""

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """Score each (passage, claim) pair."""
