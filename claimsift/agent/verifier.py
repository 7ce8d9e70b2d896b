"""The verifier: the parts put together, and the ways to run them."""

import asyncio
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from claimsift.agent.graph import build_graph
from claimsift.agent.llm_steps import LlmDecomposer, LlmQueryWriter
from claimsift.agent.nodes import Nodes
from claimsift.agent.rows import RowLike, as_row
from claimsift.agent.sources import Sources
from claimsift.agent.splitter import Splitter
from claimsift.checker.choose import make_checker
from claimsift.checker.judge import Judge
from claimsift.errors import InputError
from claimsift.indexing.index import Index
from claimsift.llm import make_llm
from claimsift.models.encoder import load_encoder
from claimsift.protocols import Decomposer, Retriever
from claimsift.records import Report, Row
from claimsift.settings import Settings, load_settings


class Verifier:
    """Checks answers against an index, their own context, other retrievers or the web.

    `checker` and `llm` take a name or an object. Any other setting may be given by keyword.
    One Verifier may be shared between threads and async tasks.
    """

    def __init__(
        self,
        index: Index | str | os.PathLike[str] | None = None,
        *,
        llm: Any = None,
        checker: Any = None,
        decomposer: Decomposer | None = None,
        retrievers: Sequence[Retriever] = (),
        settings: Settings | None = None,
        **overrides: Any,
    ) -> None:
        self.settings = load_settings(**(settings.model_dump(exclude_unset=True) if settings else {}) | overrides)
        self.index = index if isinstance(index, Index | None) else Index(index, settings=self.settings, create=False)
        encoder = self.index.encoder if self.index else load_encoder(self.settings)
        sources = Sources(self.index, retrievers, encoder, self.settings)
        judge = make_checker(self.settings, checker)
        chat = make_llm(self.settings, llm)
        splitter = Splitter(sources.find_subjects)
        decomposer = decomposer or (LlmDecomposer(chat, splitter) if chat else splitter)
        models = {"checker": getattr(judge, "name", type(judge).__name__), "encoder": encoder.name}
        models |= {"llm": chat.name} if chat else {}
        query_writer = LlmQueryWriter(chat) if chat else None
        nodes = Nodes(self.settings, sources, decomposer, query_writer, Judge(judge, encoder, self.settings), models)
        self.graph = build_graph(nodes)

    def verify(self, answer: str, question: str | None = None, subject: str | None = None, **fields: Any) -> Report:
        """Verify one answer. `fields` are those of an input row: id, context, claims, private, url."""
        row = as_row({"answer": answer, "question": question, "subject": subject, **fields})
        if row.error:
            raise InputError(row.error)
        return self._run([row])[0]

    async def averify(
        self, answer: str, question: str | None = None, subject: str | None = None, **fields: Any
    ) -> Report:
        """Like `verify`, without blocking the event loop."""
        return await asyncio.to_thread(self.verify, answer, question, subject, **fields)

    def verify_many(self, rows: Iterable[RowLike]) -> Iterator[Report]:
        """Yield one report for each row, lazily and in order. A broken row's report has an `error`."""
        pending = map(as_row, rows)
        while batch := list(islice(pending, self.settings.batch_size)):
            yield from self._run(batch)

    def _run(self, rows: list[Row]) -> list[Report]:
        reports: list[Report] = self.graph.invoke({"rows": rows})["reports"]
        return reports


def verify(
    answer: str, *, context: Any = None, question: str | None = None, subject: str | None = None, **options: Any
) -> Report:
    """Verify one answer against `context`, or against the `index` or `web` among the Verifier's `options`."""
    fields = {name: options.pop(name) for name in ("id", "claims", "private", "url") if name in options}
    return Verifier(**options).verify(answer, question, subject, context=context, **fields)
