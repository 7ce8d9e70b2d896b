"""The parts put together: a batch of rows in, their reports out."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from claimsift.agent.corrections import EditedClaims, suggest
from claimsift.agent.llm_steps import LlmDecomposer, LlmQueryWriter
from claimsift.agent.nodes import Nodes
from claimsift.agent.sources import Sources
from claimsift.agent.splitter import Splitter
from claimsift.checker.choose import make_checker
from claimsift.checker.judge import Judge
from claimsift.errors import describe
from claimsift.indexing.index import Index
from claimsift.llm import make_llm
from claimsift.models.encoder import load_encoder
from claimsift.protocols import Decomposer, Retriever
from claimsift.records import Report, Row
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
        chosen, chat = make_checker(settings, checker), make_llm(settings, llm)
        self.models = {"checker": getattr(chosen, "name", type(chosen).__name__), "encoder": encoder.name}
        self.models |= {"llm": chat.name} if chat else {}
        splitter, judge = Splitter(self.sources.find_subjects), Judge(chosen, encoder, settings)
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


def _invoke(graph: "Graph", rows: list[Row]) -> list[Report]:
    """A failure that no node foresaw is pinned on its row, so that the rest go on."""
    try:
        return list(graph.invoke({"rows": rows})["reports"])
    except Exception as error:
        if len(rows) == 1:
            return [bare_report(rows[0], error=describe(error))]
        return [_invoke(graph, [row])[0] for row in rows]
