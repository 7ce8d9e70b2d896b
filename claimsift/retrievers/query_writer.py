"""Queries that a chat model writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from claimsift.errors import ModelError
from claimsift.language.words import terms
from claimsift.llm import Llm, Shape

_QUERY = """Write one short search query that would find evidence for or against the claim. Name the claim's subject \
and the matter at issue. The queries under "tried" brought the snippets under "seen" and did not settle it, so take \
another angle. Reply {"query": "..."}."""

_LONGEST_QUERY = 380  # characters; web search refuses 400


class _Query(Shape):
    query: str


@dataclass(frozen=True)
class QueryRequest:
    claim: str
    tried: list[str]
    seen: list[str]  # snippets that those queries brought back
    fallback: str  # the built-in query


@dataclass(frozen=True)
class WrittenQuery:
    text: str
    note: str | None = None  # for the claim's trail
    error: str | None = None  # an outage: the claim gets no verdict
    usage: dict[str, float] = field(default_factory=dict)


class LlmQueryWriter:
    """Writes each claim's next query in view of what the earlier ones found."""

    def __init__(self, llm: Llm) -> None:
        self.llm = llm

    def write(self, requests: Sequence[QueryRequest]) -> list[WrittenQuery]:
        return [
            WrittenQuery(request.fallback, error=str(result)) if isinstance(result, ModelError) else result
            for request, result in zip(requests, self.llm.each(self._write, requests), strict=True)
        ]

    def _write(self, request: QueryRequest) -> WrittenQuery:
        def is_new_and_on_topic(value: _Query) -> None:
            words = set(terms(value.query))
            if len(value.query) > _LONGEST_QUERY:
                raise ValueError("the query was too long")
            if not words.intersection(terms(request.claim)):
                raise ValueError("the query had none of the claim's words")
            if any(words == set(terms(query)) for query in request.tried):
                raise ValueError("the query had been tried")

        data = {"claim": request.claim, "tried": request.tried, "seen": [text[:300] for text in request.seen[-6:]]}
        reply = self.llm.ask(_QUERY, data, _Query, max_tokens=80, validate=is_new_and_on_topic)
        if reply.value is None:
            note = f"The LLM's output was unusable ({reply.problem}), so the built-in query was used."
            return WrittenQuery(request.fallback, note=note, usage=dict(reply.usage))
        return WrittenQuery(" ".join(reply.value.query.split()), usage=dict(reply.usage))
