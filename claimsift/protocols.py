"""The three parts that users can replace. Each has one method, which takes a batch."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from pydantic import BaseModel

from claimsift.documents import Passage, Standing
from claimsift.records import Claim, Row, Search, Skipped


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


class Retrieval(BaseModel):
    """One query's passages, best first, from a retriever that has more to tell than a plain list can."""

    passages: list[Passage] = []
    standings: list[Standing] = []  # if given, one for each source of the passages: each is then judged by itself
    searches: list[Search] | None = None  # for the claim's trail; by default, the query with the passages' links
    notes: list[str] = []
    error: str | None = None  # this query failed, while the rest of the batch may stand
    usage: dict[str, float] = {}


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

    def retrieve(self, queries: Sequence[Query]) -> Sequence[list[Passage] | Retrieval]:
        """Return each query's passages, best first. Raise if the search fails."""


@runtime_checkable
class Checker(Protocol):
    """Judges how a passage bears on a claim."""

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """Score each (passage, claim) pair."""


# A checker needs only `check`. These two Protocols are all else that claimsift reads from one.


@runtime_checkable
class Named(Protocol):
    """A checker or retriever with a name for the trail. Any other goes by the name of its class."""

    name: str


@runtime_checkable
class LongReader(Protocol):
    """A checker with a long context, which wants more evidence than a claim's best lines."""

    reads_words: int


def name_of(part: object) -> str:
    return str(part.name) if isinstance(part, Named) and part.name else type(part).__name__


def words_wanted_by(checker: object) -> int:
    return (checker.reads_words or 0) if isinstance(checker, LongReader) else 0
