"""The work of each node of the graph. A node takes all the pending claims of a batch at once."""

from collections.abc import Sequence
from typing import Any

from claimsift.agent.intake import Intake
from claimsift.agent.searcher import Searcher, Step
from claimsift.agent.task import Task, added, wording_of
from claimsift.agent.web_turns import plan_web_searches, reason_to_stop
from claimsift.checker.findings import Case, undecided
from claimsift.checker.judge import Judge
from claimsift.errors import describe
from claimsift.gate import apply_gate
from claimsift.isolation import each
from claimsift.protocols import Decomposer
from claimsift.readers.answers.given_rows import rows_of_state
from claimsift.records import Finding, Row, Summary
from claimsift.retrievers.queries import first_query
from claimsift.retrievers.query_writer import LlmQueryWriter, QueryRequest
from claimsift.retrievers.routing import CONTEXT, INDEX, WEB, Sources
from claimsift.settings import Settings

State = dict[str, Any]  # laid out in state.py, which loads LangGraph

_PASSAGES_REMEMBERED = 10  # of each source, so that a later one's copies of them are not judged again
_SNIPPETS_FOR_A_QUERY = 3
# Why a claim has no evidence. A later source's reason replaces an earlier one only if it tells more.
_HOW_MUCH_IT_TELLS = {None: 0, "nothing_found": 1, "unknown_subject": 1, "source_silent": 2}


class Nodes:
    def __init__(
        self,
        settings: Settings,
        sources: Sources,
        decomposer: Decomposer,
        query_writer: LlmQueryWriter | None,
        judge: Judge,
        models: dict[str, str],
    ) -> None:
        self._settings, self._sources, self._query_writer, self._judge = settings, sources, query_writer, judge
        self._intake = Intake(settings, sources, decomposer, models)
        self._searcher = Searcher(sources, judge.wants_passages, has_written_queries=query_writer is not None)

    def decompose(self, state: State) -> State:
        rows = rows_of_state(state)
        rows = [row.model_copy(update={"private": True}) for row in rows] if state.get("private") else rows
        reports, tasks = self._intake.take(rows)
        return {"batch": rows, "reports": reports, "report": None, "tasks": tasks, "pages": [[] for _ in rows]}

    def write_queries(self, state: State) -> State:
        tasks = _forked(state)
        planned = [(task, self._plan_query(task)) for task in tasks if task.source not in (None, WEB)]
        planned += plan_web_searches(tasks, state["pages"])
        if self._query_writer:
            self._rewrite(self._query_writer, planned)
        return {"tasks": tasks}

    def _plan_query(self, task: Task) -> QueryRequest:
        task.query = first_query(task.claim)
        if task.source in self._sources.public:  # what local sources returned must not shape a query that goes out
            return QueryRequest(task.claim.statement, [], [], task.query)
        return QueryRequest(task.claim.statement, task.claim.queries, task.seen[:_SNIPPETS_FOR_A_QUERY], task.query)

    def _rewrite(self, writer: LlmQueryWriter, planned: list[tuple[Task, QueryRequest]]) -> None:
        for (task, _), written in zip(planned, each(writer.write, [request for _, request in planned]), strict=True):
            if isinstance(written, Exception):
                task.fail(describe(written))
                continue
            task.note(written.note)
            task.spend(written.usage)
            if written.error:
                task.fail(written.error)
            elif task.source in self._sources.public and self._sources.policy.holds_private_term(written.text):
                task.note("The LLM's query held a private term, so the built-in query was used.")
            else:
                task.query = written.text

    def retrieve(self, state: State) -> State:
        step = Step(state["batch"], _forked(state), list(state["pages"]))
        self._searcher.search(step)
        return {"tasks": step.tasks} | ({"pages": step.pages} if any(step.pages) else {})

    def judge(self, state: State) -> State:
        tasks = _forked(state)
        pending = [task for task in tasks if task.source]
        with_passages = [task for task in pending if task.passages]
        without_passages = [task for task in pending if not task.passages]
        for task, case in zip(with_passages, each(self._decide, with_passages), strict=True):
            if isinstance(case, Exception):
                task.fail(describe(case))
                continue
            task.note(*case.notes)
            task.spend(case.usage)
            self._advance(task, case.finding)
        for task in without_passages:
            try:
                self._advance(task, self._nothing_found(state["batch"][task.row], task))
            except Exception as error:  # the index could not be read
                task.fail(describe(error))
        return {"tasks": tasks}

    def _decide(self, tasks: Sequence[Task]) -> list[Case]:
        cases = [Case(t.claim, t.details, t.passages, answer=t.row, standings=t.standings) for t in tasks]
        self._judge.decide(cases)
        return cases

    def _advance(self, task: Task, finding: Finding | None) -> None:
        """Record what this step found, and settle the claim or move it on."""
        assert finding is not None
        is_settled = finding.verdict != "no_evidence" or finding.reason == "sources_conflict"
        if is_settled or _HOW_MUCH_IT_TELLS[finding.reason] > _HOW_MUCH_IT_TELLS.get(task.claim.reason, 0):
            task.record(finding)
        if is_settled:
            task.route = []
        elif task.source != WEB:
            self._go_to_next_source(task)
        elif reason := reason_to_stop(task, self._settings.max_steps):
            task.route = []
            task.note(f"The web search stopped: {reason}.")
        task.passages, task.standings = [], []

    def _go_to_next_source(self, task: Task) -> None:
        """`max_steps` limits the searches of all other sources together, and those of the web apart."""
        task.route = task.route[1:]
        task.seen = task.seen + [wording_of(passage) for passage in task.passages[:_PASSAGES_REMEMBERED]]
        unasked = [name for name in task.route if name != WEB]
        if unasked and len(task.claim.searches) >= self._settings.max_steps:
            task.route = task.route[len(unasked) :]
            task.note(f"It had all its steps before these were asked: {'; '.join(unasked)}.")

    def _nothing_found(self, row: Row, task: Task) -> Finding:
        if objection := self._judge.objection(task.details):
            return Finding(error=objection)
        source, subject = task.source, task.claim.subject
        has_documents = source in (INDEX, CONTEXT) and row.context != []
        names = self._sources.names_for(row) if has_documents else None
        if not subject or names is None or subject in names.subjects:
            return undecided("nothing_found", "No relevant document came back.", "sources")
        hint = f" The nearest are: {', '.join(nearest)}." if (nearest := names.nearest(subject)) else ""
        finding = undecided("unknown_subject", f"No document in the {source} is about {subject}.{hint}", "subjects")
        return finding.model_copy(update={"nearest": nearest})

    def after_judge(self, state: State) -> str:
        """Each step uses up a source, a query or the pages in hand, so the loop ends."""
        return "write_queries" if any(task.route for task in state["tasks"]) else "report"

    def report(self, state: State) -> State:
        reports = [r.model_copy(update={"claims": [], "run": r.run.model_copy()}) for r in state["reports"]]
        for task in map(Task.fork, state["tasks"]):
            if task.held and task.claim.reason in ("nothing_found", "source_silent", "unknown_subject"):
                task.note(f"It was kept off the web: {task.held}.")
            report = reports[task.row]
            report.claims.append(task.claim)
            report.run.usage = added(report.run.usage, task.usage)
        for report in reports:
            report.summary = Summary.of(report.claims)
            report.run.usage = added({"searches": 0, "credits": 0} if self._sources.web else {}, report.run.usage)
            apply_gate(report, self._settings)
        return {"reports": reports, "report": reports[0] if reports else None, "batch": [], "tasks": [], "pages": []}


def _forked(state: State) -> list[Task]:
    """Copies of the pending tasks, to change freely: a stream or a checkpointer may still hold the originals."""
    return [task.fork() if task.route else task for task in state["tasks"]]
