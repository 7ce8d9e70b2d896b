"""The work of each node of the graph. A node takes all the pending claims of a batch at once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from claimsift.agent.intake import Intake
from claimsift.agent.task import Task, added
from claimsift.agent.web import WebSteps, on_web
from claimsift.checker.evidence import merged
from claimsift.checker.findings import Case, undecided
from claimsift.checker.judge import Judge
from claimsift.documents import Passage
from claimsift.errors import describe
from claimsift.gate import apply_gate
from claimsift.indexing.sheet import ranked
from claimsift.isolation import each, each_unless_down
from claimsift.protocols import Decomposer, Query
from claimsift.readers.answers.given_rows import rows_of_state
from claimsift.records import Finding, Row, Search, Summary
from claimsift.retrievers.claim_subjects import about_subject
from claimsift.retrievers.queries import first_query, local_queries
from claimsift.retrievers.query_writer import LlmQueryWriter, QueryRequest
from claimsift.retrievers.routing import CONTEXT, INDEX, WEB, Sources
from claimsift.settings import Settings

State = dict[str, Any]  # laid out in state.py, which loads LangGraph

_RESULTS_IN_TRAIL = 5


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
        self._intake, self._web = Intake(settings, sources, decomposer, models), WebSteps(settings, sources)

    def decompose(self, state: State) -> State:
        rows = rows_of_state(state)
        rows = [row.model_copy(update={"private": True}) for row in rows] if state.get("private") else rows
        reports, tasks = self._intake.take(rows)
        return {"batch": rows, "reports": reports, "report": None, "tasks": tasks, "pages": [[] for _ in rows]}

    def write_queries(self, state: State) -> State:
        tasks = _forked(state)
        planned = []
        for task in _not_on_web(tasks):
            task.query = first_query(task.claim)
            # What local sources returned must not shape a query that leaves the machine.
            tried, seen = ([], []) if task.route[0] in self._sources.public else (task.claim.queries, task.seen[:3])
            planned.append((task, QueryRequest(task.claim.statement, tried, seen, task.query)))
        planned += self._web.plan(tasks, state["pages"])
        if self._query_writer:
            self._rewrite(self._query_writer, planned)
        return {"tasks": tasks}

    def _rewrite(self, writer: LlmQueryWriter, planned: list[tuple[Task, QueryRequest]]) -> None:
        for (task, _), written in zip(planned, each(writer.write, [request for _, request in planned]), strict=True):
            if isinstance(written, Exception):
                task.fail(describe(written))
                continue
            task.note(written.note)
            task.spend(written.usage)
            if written.error:
                task.fail(written.error)
            elif task.route[0] in self._sources.public and self._sources.policy.holds_private_term(written.text):
                task.note("The LLM's query held a private term, so the built-in query was used.")
            else:
                task.query = written.text

    def retrieve(self, state: State) -> State:
        tasks, rows = _forked(state), state["batch"]
        groups: dict[tuple[str, int], list[Task]] = defaultdict(list)
        for task in _not_on_web(tasks):
            groups[task.route[0], task.row if task.route[0] == CONTEXT else 0].append(task)
        for (source, _), group in groups.items():
            self._search(source, group, rows)
        if on_web(tasks):
            return {"pages": self._web.fetch(tasks, rows, state["pages"]), "tasks": tasks}
        return {"tasks": tasks}

    def _search(self, source: str, tasks: list[Task], rows: list[Row]) -> None:
        def search(own: Sequence[Task]) -> list[list[Passage]]:
            queries = [self._queries(source, task, rows[task.row]) for task in own]
            asked = [query for several in queries for query in several]
            found = self._sources.retriever(source, rows[own[0].row]).retrieve(asked)
            if len(found) != len(asked):
                raise ValueError(f"it gave {len(found)} results for {len(asked)} inputs")
            answers = iter(map(self._ranked, found, asked))
            return [merged([next(answers) for _ in several]) for several in queries]

        for task, found in zip(tasks, each_unless_down(search, tasks, [t.row for t in tasks]), strict=True):
            if isinstance(found, Exception):
                task.claim.queries = list(dict.fromkeys([*task.claim.queries, task.query]))
                task.fail(f"The search of {source} failed. {describe(found)}")
                continue
            results = list(dict.fromkeys(passage.url or passage.source for passage in found))[:_RESULTS_IN_TRAIL]
            task.log(Search(query=task.query, retriever=source, results=results))
            if source in self._sources.public:
                found = [p for p in found if not self._sources.domains.objection(p.url or "", rows[task.row].url)]
            is_compared = any(detail.also_about for detail in task.details)
            found = found if is_compared else about_subject(found, task.claim.subject)
            task.passages = [passage for passage in found if passage.text not in task.seen]

    def _queries(self, source: str, task: Task, row: Row) -> list[Query]:
        """Only our own retrievers see more of the answer than one query."""
        limit = self._judge.wants_passages
        if source not in (CONTEXT, INDEX):
            return [Query(text=task.query, subject=task.claim.subject, limit=limit)]
        answer = " ".join((row.question or "").split()) + "\n" + (row.answer or " ".join(row.claims or []))
        queries = local_queries(task.claim, task.details, answer)
        if self._query_writer:
            queries.append(Query(text=task.query, subject=task.claim.subject, answer=answer))
        return [query.model_copy(update={"limit": limit}) for query in queries]

    def _ranked(self, found: Sequence[Passage], query: Query) -> list[Passage]:
        passages = [Passage.model_validate(passage) for passage in found]
        is_ranked = all(passage.relevance is not None for passage in passages)
        return passages if is_ranked else ranked(passages, query, self._sources.encoder)

    def judge(self, state: State) -> State:
        tasks = _forked(state)
        pending = [(task, _cases(task)) for task in tasks if task.route]
        cases = [case for _, own in pending for case in own]
        for case, problem in zip(cases, each(self._decide, cases), strict=True):
            case.finding = Finding(error=describe(problem)) if isinstance(problem, Exception) else case.finding
        for task, own in pending:
            for case in own:
                task.note(*case.notes)
                task.spend(case.usage)
            try:
                self._advance(task, [case.finding for case in own if case.finding], state)
            except Exception as error:
                task.fail(describe(error))
        return {"tasks": tasks}

    def _decide(self, cases: Sequence[Case]) -> list[Case]:
        self._judge.decide(cases)
        return list(cases)

    def _advance(self, task: Task, findings: list[Finding], state: State) -> None:
        """Record what this step found, and settle the claim or move it on."""
        source = task.route[0]
        if not findings:
            finding = self._nothing_found(state["batch"][task.row], task, source)
        else:
            finding = self._web.conclude(task, findings, state["pages"][task.row]) if source == WEB else findings[0]
        is_settled = finding.verdict != "no_evidence" or finding.reason == "sources_conflict"
        if is_settled or task.claim.reason != "source_silent" and (findings or task.claim.reason is None):
            task.record(finding)
        if is_settled:
            task.route = []
        elif source != WEB:
            task.route, task.seen = task.route[1:], task.seen + [passage.text for passage in task.passages[:10]]
            unasked = [name for name in task.route if name != WEB]
            if unasked and len(task.claim.searches) >= self._settings.max_steps:
                task.route = task.route[len(unasked) :]
                task.note(f"It had all its steps before these were asked: {'; '.join(unasked)}.")
        elif reason := self._web.reason_to_stop(task):
            task.route = []
            task.note(f"The web search stopped: {reason}.")
        task.passages, task.readings = [], []

    def _nothing_found(self, row: Row, task: Task, source: str) -> Finding:
        names, subject = self._sources.names_for(row) if source in (INDEX, CONTEXT) else None, task.claim.subject
        if not subject or names is None or subject in names.subjects or row.context == []:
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
    """A stream or a checkpointer may still hold the last step's tasks."""
    return [task.fork() if task.route else task for task in state["tasks"]]


def _not_on_web(tasks: Sequence[Task]) -> list[Task]:
    return [task for task in tasks if task.route and task.route[0] != WEB]


def _cases(task: Task) -> list[Case]:
    """Each web page is judged by itself, so that pages which disagree show."""
    local = [Case(task.claim, task.details, task.passages, answer=task.row)] if task.passages else []
    return local + [Case(task.claim, task.details, reading.passages) for reading in task.readings if reading.passages]
