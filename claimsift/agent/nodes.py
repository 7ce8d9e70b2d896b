"""The work of each node of the graph. A node takes all the pending claims of a batch at once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from claimsift import __version__
from claimsift.agent.llm_steps import LlmQueryWriter, QueryRequest
from claimsift.agent.queries import first_query
from claimsift.agent.sources import CONTEXT, GENERAL, INDEX, Sources
from claimsift.agent.splitter import Splitter
from claimsift.agent.state import State, Task
from claimsift.agent.subjects import about_subject, settle_subjects
from claimsift.checker.judge import Case, Judge
from claimsift.checker.values.outcome import undecided
from claimsift.documents import Passage
from claimsift.errors import describe
from claimsift.gate import apply_gate
from claimsift.language.values import find_values
from claimsift.language.words import findable_terms, terms
from claimsift.protocols import Decomposer, Decomposition, Query, Retriever
from claimsift.records import Claim, Detail, Finding, Report, Row, Run, Search, Summary
from claimsift.settings import Settings

_Item, _Answer = TypeVar("_Item"), TypeVar("_Answer")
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
        self._settings, self._sources, self._models = settings, sources, models
        self._decomposer, self._query_writer, self._judge = decomposer, query_writer, judge

    def decompose(self, state: State) -> State:
        fields = {name: value for name, value in state.items() if name in Row.model_fields}
        rows = [Row.model_validate(row) for row in state["rows"]] if state.get("rows") else [Row.model_validate(fields)]
        reports = [self._open_report(row) for row in rows]
        readable = [number for number, row in enumerate(rows) if row.error is None]
        tasks: list[Task] = []
        for number, found in zip(readable, _each(self._decomposer.decompose, [rows[n] for n in readable]), strict=True):
            found = Decomposition(error=describe(found)) if isinstance(found, Exception) else found
            report, row = reports[number], rows[number]
            report.skipped, report.abstained, report.notes, report.error = (
                found.skipped,
                found.abstained,
                found.notes,
                found.error,
            )
            _add_usage(report, found.usage)
            claims = [claim.model_copy(deep=True) for claim in found.claims]
            details = [self._details(row, claim) for claim in claims]
            if names := self._sources.names_for(row):
                settle_subjects(row, claims, names)
            tasks += [self._task(number, row, claim, own) for claim, own in zip(claims, details, strict=True)]
        return {"batch": rows, "reports": reports, "tasks": tasks, "step": 0}

    def _open_report(self, row: Row) -> Report:
        thresholds = {"support": self._settings.support_threshold, "refute": self._settings.refute_threshold}
        run = Run(version=__version__, models=self._models, thresholds=thresholds)
        return Report(**{name: value for name, value in row if name != "claims"}, run=run)

    def _details(self, row: Row, claim: Claim) -> list[Detail]:
        """The details of a claim that came from elsewhere, as the built-in splitter finds them. It gains a subject too."""
        if claim.detail or claim.subjective:
            return [claim.detail] if claim.detail else []
        alone = row.model_copy(update={"answer": claim.statement, "claims": None, "question": None})
        alone.subject = claim.subject or row.subject
        parts = Splitter(self._sources.find_subjects).decompose([alone])[0].claims
        claim.subject = claim.subject or next((part.subject for part in parts if part.subject), None)
        return [part.detail for part in parts if part.detail] if all(part.detail for part in parts) else []

    def _task(self, number: int, row: Row, claim: Claim, details: list[Detail]) -> Task:
        task = Task(row=number, claim=claim, details=details)
        stated = claim.detail.words if claim.detail else claim.statement.replace(claim.subject or "\0", "")
        if self._settings.only == "numbers" and not find_values(stated):
            claim.reason, claim.explanation = "unchecked", "It carries no value, and only those were to be checked."
        elif claim.subjective:
            _record(claim, undecided("subjective", "It is an opinion, which no source can settle.", "splitter"))
        else:
            task.route = self._sources.route(row, claim)
            if not task.route:
                claim.error = (
                    "There is nothing to check it against. Give the row a context, or add an index or the web."
                )
        return task

    def write_queries(self, state: State) -> State:
        pending = _pending(state)
        for task in pending:
            task.query = first_query(task.claim)
        if self._query_writer:
            requests = [QueryRequest(t.claim.statement, t.claim.queries, t.seen[:3], t.query) for t in pending]
            for task, written in zip(pending, self._query_writer.write(requests), strict=True):
                task.query = written.text
                task.claim.notes += filter(None, [written.note])
                _add_usage(state["reports"][task.row], written.usage)
                if written.error:
                    _fail(task, written.error)
        return {"tasks": state["tasks"], "reports": state["reports"]}

    def retrieve(self, state: State) -> State:
        groups: dict[tuple[str, int], list[Task]] = defaultdict(list)
        for task in _pending(state):
            groups[task.route[0], task.row if task.route[0] == CONTEXT else 0].append(task)
        for (source, row), tasks in groups.items():
            self._search(source, self._sources.retriever(source, state["batch"][row]), tasks)
        return {"tasks": state["tasks"]}

    def _search(self, source: str, retriever: Retriever, tasks: list[Task]) -> None:
        queries = [Query(text=task.query, subject=None if source == GENERAL else task.claim.subject) for task in tasks]
        for task, found in zip(tasks, _each(retriever.retrieve, queries), strict=True):
            task.claim.queries += [] if task.query in task.claim.queries else [task.query]
            if isinstance(found, Exception):
                _fail(task, f"The search of {source} failed. {describe(found)}")
                continue
            results = list(dict.fromkeys(passage.url or passage.source for passage in found))[:_RESULTS_IN_TRAIL]
            task.claim.searches.append(Search(query=task.query, retriever=source, results=results))
            found = [passage for passage in found[:5] if _is_on_topic(passage, task)] if source == GENERAL else found
            task.passages = [p for p in about_subject(found, task.claim.subject) if p.text not in task.seen]

    def judge(self, state: State) -> State:
        pending = _pending(state)
        cases = {id(task): Case(task.claim, task.details, task.passages) for task in pending if task.passages}
        for case, problem in zip(cases.values(), _each(self._decide, list(cases.values())), strict=True):
            case.finding = Finding(error=describe(problem)) if isinstance(problem, Exception) else case.finding
        for task in pending:
            source, case = task.route.pop(0), cases.get(id(task))
            finding = (
                case.finding if case and case.finding else self._nothing_found(state["batch"][task.row], task, source)
            )
            if case:
                task.claim.notes += [note for note in dict.fromkeys(case.notes) if note not in task.claim.notes]
                _add_usage(state["reports"][task.row], case.usage)
            is_settled = finding.verdict != "no_evidence" or finding.reason == "sources_conflict"
            if is_settled or task.claim.reason != "source_silent" and (case or task.claim.reason is None):
                _record(task.claim, finding)
            task.route = [] if is_settled else task.route
            task.seen += [passage.text for passage in task.passages[:10] if task.route]
            task.passages = []
        return {"tasks": state["tasks"], "reports": state["reports"], "step": state["step"] + 1}

    def _decide(self, cases: Sequence[Case]) -> list[Case]:
        self._judge.decide(cases)
        return list(cases)

    def _nothing_found(self, row: Row, task: Task, source: str) -> Finding:
        names, subject = self._sources.names_for(row), task.claim.subject
        if (
            source not in (INDEX, CONTEXT)
            or not subject
            or names is None
            or subject in names.subjects
            or row.context == []
        ):
            return undecided("nothing_found", "No relevant document came back.", "sources")
        hint = f" The nearest are: {', '.join(nearest)}." if (nearest := names.nearest(subject)) else ""
        return undecided("unknown_subject", f"No document in the {source} is about {subject}.{hint}", "subjects")

    def after_judge(self, state: State) -> str:
        return "write_queries" if _pending(state) and state["step"] < self._settings.max_steps else "report"

    def report(self, state: State) -> State:
        reports = state["reports"]
        for task in state["tasks"]:
            reports[task.row].claims.append(task.claim)
        for report in reports:
            report.summary = Summary.of(report.claims)
            apply_gate(report, self._settings)
        return {"reports": reports, "report": reports[0], "tasks": [], "rows": []}


def _pending(state: State) -> list[Task]:
    return [task for task in state["tasks"] if task.route]


def _each(work: Callable[[Sequence[_Item]], list[_Answer]], items: Sequence[_Item]) -> list[_Answer | Exception]:
    """Do the work as one batch. If that fails, do it item by item, so that one bad item spoils no other."""
    try:
        answers = work(items) if items else []
        if len(answers) != len(items):
            raise ValueError(f"it gave {len(answers)} results for {len(items)} inputs")
        return list(answers)
    except Exception as error:  # a user's own part may raise anything
        return [error] if len(items) == 1 else [_each(work, [item])[0] for item in items]


def _is_on_topic(passage: Passage, task: Task) -> bool:
    wanted = set(terms(task.query)) - set(terms(task.claim.subject or ""))
    return len(wanted & findable_terms(f"{passage.location} {passage.text}")) >= max(2, len(wanted) / 2)


def _record(claim: Claim, finding: Finding) -> None:
    for name in Finding.model_fields:
        setattr(claim, name, getattr(finding, name))


def _fail(task: Task, error: str) -> None:
    _record(task.claim, Finding(error=error))
    task.route = []


def _add_usage(report: Report, usage: Mapping[str, float]) -> None:
    for name, amount in usage.items():
        report.run.usage[name] = report.run.usage.get(name, 0) + amount
