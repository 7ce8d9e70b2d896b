"""What flows through the graph."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Self, TypedDict

from langgraph.channels import EphemeralValue, LastValue
from pydantic import TypeAdapter

from claimsift.agent.task import Task
from claimsift.records import Report, Row
from claimsift.retrievers.web.search_cache import WebPage


class Records(LastValue[Any]):
    """A channel whose records are checkpointed as plain data, so that no serialiser need know our types."""

    def checkpoint(self) -> Any:
        return _adapter(self.typ).dump_python(self.value) if self.is_available() else super().checkpoint()

    def from_checkpoint(self, checkpoint: Any) -> Self:
        restored = super().from_checkpoint(checkpoint)
        if restored.is_available():
            restored.value = _adapter(self.typ).validate_python(checkpoint)
        return restored


_adapter = cache(TypeAdapter)


class Request(TypedDict, total=False):
    """The graph's input: `rows`, or the fields of one row. They last one step, so a thread's next run has none."""

    rows: Annotated[Sequence[Any], EphemeralValue]
    answer: Annotated[str, EphemeralValue]
    messages: Annotated[Sequence[Any], EphemeralValue]
    id: Annotated[Any, EphemeralValue]
    question: Annotated[str | None, EphemeralValue]
    history: Annotated[Any, EphemeralValue]
    subject: Annotated[str | None, EphemeralValue]
    context: Annotated[Any, EphemeralValue]
    claims: Annotated[list[str] | None, EphemeralValue]
    private: Annotated[bool, EphemeralValue]
    url: Annotated[str | None, EphemeralValue]


class Result(TypedDict, total=False):
    reports: Annotated[list[Report], Records]
    report: Annotated[Report | None, Records]  # the first of them


class State(Request, Result, total=False):
    batch: Annotated[list[Row], Records]
    tasks: Annotated[list[Task], Records]
    pages: Annotated[list[list[WebPage]], Records]  # for each row, what its searches have fetched
