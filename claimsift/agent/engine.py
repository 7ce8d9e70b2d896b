"""The parts put together: a batch of rows in, their reports out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from claimsift.agent.nodes import Nodes
from claimsift.agent.suggestions import EditedClaims, suggest
from claimsift.checker.choose import make_weigher
from claimsift.checker.judge import Judge
from claimsift.checker.span_judge import SpanJudge
from claimsift.claims.llm_decomposer import LlmDecomposer
from claimsift.claims.splitter import Splitter
from claimsift.errors import describe
from claimsift.indexing.index import Index
from claimsift.isolation import each
from claimsift.llm import make_llm
from claimsift.models.encoder import load_encoder
from claimsift.protocols import Decomposer, Retriever
from claimsift.records import Report, Row
from claimsift.retrievers.query_writer import LlmQueryWriter
from claimsift.retrievers.routing import Sources
from claimsift.settings import Settings

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph

    Graph = CompiledStateGraph[Any, Any, Any, Any]


class Engine:
    """Making one checks the settings, and loads neither a model nor LangGraph."""

    def __init__(
        self,
        index: Index | None,
        settings: Settings,
        *,
        llm: Any = None,
        checker: Any = None,
        decomposer: Decomposer | None = None,
        retrievers: Sequence[Retriever] = (),
    ) -> None:
        encoder = index.encoder if index else load_encoder(settings)
        self.sources = Sources(index, retrievers, encoder, settings)
        chosen, chat = make_weigher(settings, checker), make_llm(settings, llm)
        self.weigher = chosen
        self.models = {"checker": chosen.name, "encoder": encoder.name}
        self.models |= {"llm": chat.name} if chat else {}
        splitter, judge = Splitter(self.sources.find_subjects, settings), Judge(chosen, settings)
        decomposer = decomposer or (LlmDecomposer(chat, splitter) if chat else splitter)
        query_writer = LlmQueryWriter(chat) if chat else None
        self._nodes = Nodes(settings, self.sources, decomposer, query_writer, judge, self.models)
        one_step = settings.model_copy(update={"max_steps": 1, "only": None})
        self._trial_nodes = Nodes(one_step, self.sources, EditedClaims(splitter), None, judge, self.models)

    @cached_property
    def graph(self) -> "Graph":
        return _compiled(self._nodes)

    @cached_property
    def _trial_graph(self) -> "Graph":
        return _compiled(self._trial_nodes)

    def load(self) -> None:
        """Do now what the first answer would wait for. A chosen judge loads when it is first asked."""
        self.sources.encoder.encode([])
        if self.sources.index:
            _ = self.sources.index.library.names
        if isinstance(self.weigher, SpanJudge):
            for model in filter(None, (self.weigher.first, self.weigher.second)):
                model.load()
        _ = self.graph, self._trial_graph

    def run(self, rows: list[Row]) -> list[Report]:
        reports = _invoke(self.graph, rows) if rows else []
        try:
            suggest(reports, lambda trials: _invoke(self._trial_graph, trials))
        except Exception as error:  # the verdicts stand without
            for report in reports:
                report.notes += [f"No suggestion could be made ({describe(error)})."] if report.refuted else []
        return reports


def bare_report(row: Row, **outcome: Any) -> Report:
    """The report of a row that was not judged."""
    return Report(**{name: value for name, value in row if name != "claims"} | outcome)


def _compiled(nodes: Nodes) -> "Graph":
    from claimsift.agent.graph import build_graph

    return build_graph(nodes)


@contextmanager
def _apart_from_caller() -> Iterator[None]:
    """Hide the config of any graph that is calling us. Ours would inherit its checkpoints and replay an old answer."""
    from langchain_core.runnables.config import var_child_runnable_config

    token = var_child_runnable_config.set(None)
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


def _invoke(graph: "Graph", rows: list[Row]) -> list[Report]:
    """Run the graph on the rows. If the batch raises, run each row alone, so that only the bad one gets the error."""
    with _apart_from_caller():
        reports = each(lambda some: graph.invoke({"rows": some})["reports"], rows)
    return [
        bare_report(row, error=describe(report)) if isinstance(report, Exception) else report
        for row, report in zip(rows, reports, strict=True)
    ]
