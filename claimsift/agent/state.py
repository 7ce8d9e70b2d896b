"""What flows through the graph."""

from typing import Any, TypedDict

from pydantic import BaseModel

from claimsift.documents import Passage
from claimsift.records import Claim, Detail, Report, Row


class Task(BaseModel):
    """One claim on its way to a verdict."""

    row: int  # its answer's place in `rows`
    claim: Claim
    details: list[Detail] = []
    route: list[str] = []  # the sources still to ask, in order; empty once the claim is settled
    query: str = ""
    passages: list[Passage] = []  # what the last search brought that had not been read yet
    seen: list[str] = []  # the texts that earlier searches brought


class Request(TypedDict, total=False):
    """The graph's input: `rows`, or the fields of one row."""

    rows: list[Row]
    answer: str
    question: str | None
    subject: str | None
    context: list[Any] | None


class Result(TypedDict, total=False):
    reports: list[Report]
    report: Report  # the first of them


class State(Request, Result, total=False):
    batch: list[Row]
    tasks: list[Task]
    step: int
