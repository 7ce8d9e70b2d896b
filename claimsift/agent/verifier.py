"""The verifier: which rows need work, and the ways to have it done."""

import asyncio
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from claimsift import __version__
from claimsift.agent.engine import Engine, bare_report
from claimsift.agent.provenance import cache_scope, verdict_settings
from claimsift.agent.result_cache import ResultCache, key_for
from claimsift.agent.sampling import is_sampled
from claimsift.decisions.ledger import Ledger
from claimsift.errors import InputError
from claimsift.gate import apply_gate
from claimsift.indexing.index import Index
from claimsift.protocols import Decomposer, Retriever
from claimsift.readers.answers.given_rows import ROW_KEYS, Messages, RowLike, as_row, row_of_call
from claimsift.records import Report, Row, Run
from claimsift.retrievers.routing import CONTEXT, INDEX
from claimsift.settings import Settings, load_settings

if TYPE_CHECKING:
    from claimsift.agent.engine import Graph


@dataclass
class _Batch:
    rows: list[Row]
    index: str | None  # the index's fingerprint when the batch began
    keys: list[bytes | None]
    known: list[Report | None]  # what needs no work: left out by sampling, or cached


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
        parts = {"llm": llm, "checker": checker, "decomposer": decomposer, "retrievers": retrievers or None}
        named = {name: os.fspath(part) for name, part in parts.items() if isinstance(part, str | os.PathLike)}
        own: dict[str, Any] = {name: part for name, part in parts.items() if part is not None and name not in named}
        self.settings = load_settings(settings, **overrides | named)
        self.index = index if isinstance(index, Index | None) else Index(index, settings=self.settings, create=False)
        self.ledger = Ledger.read(self.settings.decisions)
        self.engine = Engine(self.index, self.settings, **own)
        self.engine.sources.aliases = self.ledger.aliases
        # Nothing tells when a user's own object has changed, so its results are not cached.
        self._cache = None if own or self.settings.no_cache else ResultCache(self.settings.cache_dir)
        # Names act before the search. Decisions act on finished reports, so the cache keeps the model's own verdicts.
        inputs = self.index and self.index.path.resolve(), sorted(self.ledger.aliases.items())
        self._scope = cache_scope(self.settings, *inputs) if self._cache else ""

    @property
    def graph(self) -> "Graph":
        """The compiled LangGraph. Sampling, the cache of results, suggestions and decisions lie outside it."""
        return self.engine.graph

    def verify(
        self,
        answer: str | Messages | None = None,
        question: str | None = None,
        subject: str | None = None,
        **fields: Any,
    ) -> Report:
        """Verify one answer, or the last of a list of chat messages.

        `fields` are those of an input row: id, context, messages, history, claims, private, url, metadata.
        """
        return self._report(row_of_call({"answer": answer, "question": question, "subject": subject, **fields}))

    async def averify(
        self,
        answer: str | Messages | None = None,
        question: str | None = None,
        subject: str | None = None,
        **fields: Any,
    ) -> Report:
        """Like `verify`, without blocking the event loop."""
        row = row_of_call({"answer": answer, "question": question, "subject": subject, **fields})
        return await asyncio.to_thread(self._report, row)

    def verify_many(self, rows: Iterable[RowLike]) -> Iterator[Report]:
        """Yield one report for each row, lazily and in order. A broken row's report has an `error`."""
        if isinstance(rows, str | bytes | dict | Row):
            raise InputError("verify_many takes a list of rows. For one answer, call verify.")
        return self._reports(map(as_row, rows), self.settings.sample)

    def _report(self, row: Row) -> Report:
        return next(self._reports(iter([row]), share=1))

    def _reports(self, rows: Iterator[Row], share: float) -> Iterator[Report]:
        begun: deque[_Batch] = deque()

        def work() -> Iterator[list[Row]]:
            while some := list(islice(rows, self.settings.batch_size)):
                begun.append(self._begin(some, share))
                yield [row for row, known in zip(some, begun[-1].known, strict=True) if known is None]

        for fresh in self._run(work()):
            yield from self._finish(begun.popleft(), iter(fresh))

    def _run(self, batches: Iterator[list[Row]]) -> Iterator[list[Report]]:
        """Each batch's reports, in order. A subclass may read ahead, and have the work done elsewhere."""
        return map(self.engine.run, batches)

    def _begin(self, rows: list[Row], share: float) -> _Batch:
        index = self._fingerprint()
        chosen = [row.error is not None or is_sampled(row, share, self.settings.seed) for row in rows]
        keys = [
            key_for(row, f"{self._scope} {index}") if self._cache and is_chosen else None
            for row, is_chosen in zip(rows, chosen, strict=True)
        ]
        cached = self._cache.get([key for key in keys if key]) if self._cache else {}
        known = [
            _reused(cached.get(key or b""), row) if is_chosen else bare_report(row, unchecked=True)
            for row, key, is_chosen in zip(rows, keys, chosen, strict=True)
        ]
        return _Batch(rows, index, keys, known)

    def _finish(self, batch: _Batch, fresh: Iterator[Report]) -> list[Report]:
        reports = [known or next(fresh) for known in batch.known]
        if self._cache and self._fingerprint() == batch.index:
            new = zip(batch.keys, batch.known, reports, strict=True)
            self._cache.put({key: report for key, known, report in new if key and not known and _is_lasting(report)})
        origin = {"version": __version__, "models": self.engine.models, "index": batch.index}
        origin |= {"settings": verdict_settings(self.settings), "decisions": self.ledger.fingerprint}
        for report in reports:
            report.run = Run.model_validate(dict(report.run) | origin)
            self.ledger.apply(report)
            apply_gate(report, self.settings)
        return reports

    def _fingerprint(self) -> str | None:
        return self.index.store.fingerprint() if self.index else None


def _reused(cached: Report | None, row: Row) -> Report | None:
    if cached is None:
        return None
    report = cached.model_copy(update={"metadata": dict(row.metadata)})
    report.claims = [claim.model_copy() for claim in cached.claims]  # a row may come twice in one batch
    report.run = cached.run.model_copy(update={"usage": {"cached": 1}})
    return report


def _is_lasting(report: Report) -> bool:
    """True if the report may be cached: it has no errors, and it rests on no source that changes unseen."""
    searches = (search for claim in report.claims for search in claim.searches)
    return not report.has_errors and all(search.retriever.startswith((CONTEXT, INDEX)) for search in searches)


def verify(
    answer: str | Messages | None = None,
    *,
    context: Any = None,
    question: str | None = None,
    subject: str | None = None,
    **options: Any,
) -> Report:
    """Verify one answer, or the last of a list of chat messages, against `context` or the results of its tools.

    `options` are the other fields of a row and those of a Verifier, such as `index` and `web`.
    """
    fields = {name: options.pop(name) for name in ROW_KEYS if name in options}
    return Verifier(**options).verify(answer, question, subject, context=context, **fields)
