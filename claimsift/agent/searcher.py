"""The work of the `retrieve` node: put each pending claim to its next source, and keep what the judge should read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.agent.task import Task, wording_of
from claimsift.checker.evidence import merged
from claimsift.documents import Passage
from claimsift.errors import describe
from claimsift.indexing.line_ranking import ranked
from claimsift.isolation import each_unless_down, one_each
from claimsift.protocols import Query, Retrieval
from claimsift.records import Row, Search
from claimsift.retrievers.claim_subjects import about_subject
from claimsift.retrievers.queries import first_query, local_queries
from claimsift.retrievers.routing import CONTEXT, INDEX, WEB, Sources
from claimsift.retrievers.web.progress import WebQuery, WebRetrieval
from claimsift.retrievers.web.search_cache import WebPage

_RESULTS_IN_TRAIL = 5


@dataclass
class Step:
    """A batch during one round of searches. The searcher updates `tasks` and `pages`."""

    rows: Sequence[Row]
    tasks: Sequence[Task]
    pages: list[list[WebPage]]  # for each row, what its web searches have fetched


@dataclass(frozen=True)
class Searcher:
    sources: Sources
    limit: int  # passages that the judge wants for one query
    has_written_queries: bool  # by an LLM; local sources get those beside the built-in ones

    def search(self, step: Step) -> None:
        """One call to each source. Each row's context is a source of its own."""
        groups: dict[tuple[str, int | None], list[Task]] = defaultdict(list)
        for task in step.tasks:
            if task.source:
                groups[task.source, task.row if task.source == CONTEXT else None].append(task)
        for (source, _), tasks in groups.items():
            self._search_source(source, tasks, step)

    def _search_source(self, source: str, tasks: Sequence[Task], step: Step) -> None:
        outcomes = each_unless_down(lambda some: self._ask(source, some, step), tasks, [task.row for task in tasks])
        for task, found in zip(tasks, outcomes, strict=True):
            if isinstance(found, Exception):
                found = Retrieval(error=f"The search of {source} failed. {describe(found)}")
            _enter_in_trail(task, source, found)
            if isinstance(found, WebRetrieval):
                task.web, step.pages[task.row] = found.progress, found.pages
            if found.error:
                task.fail(found.error)
            else:
                task.passages = self._worth_judging(task, found.passages, step.rows[task.row])
                task.standings = found.standings

    def _ask(self, source: str, tasks: Sequence[Task], step: Step) -> list[Retrieval]:
        """One Retrieval for each task, with the passages of all its queries."""
        queries = [self._queries(task, step) for task in tasks]
        asked = [query for own in queries for query in own]
        retriever = self.sources.retriever(source, step.rows[tasks[0].row])
        results = map(self._ranked, one_each(retriever.retrieve(asked), asked), asked)
        return [_combined([next(results) for _ in own]) for own in queries]

    def _queries(self, task: Task, step: Step) -> list[Query]:
        """The task's queries for its source. A user's retriever gets one, and sees no more of the answer."""
        claim, row = task.claim, step.rows[task.row]
        if task.source == WEB:
            queries: list[Query] = [_web_query(task, step)]
        elif task.source in (CONTEXT, INDEX):
            answer = " ".join((row.question or "").split()) + "\n" + (row.answer or " ".join(row.claims or []))
            queries = local_queries(claim, task.details, answer)
            if self.has_written_queries:
                queries.append(Query(text=task.query, subject=claim.subject, answer=answer))
        else:
            queries = [Query(text=task.query, subject=claim.subject)]
        return [query.model_copy(update={"limit": self.limit}) for query in queries]

    def _ranked(self, found: Sequence[Passage] | Retrieval, query: Query) -> Retrieval:
        """A retriever's answer in its full form. Passages that came without a relevance are ranked here."""
        retrieval = found if isinstance(found, Retrieval) else Retrieval(passages=list(found))
        if all(passage.relevance is not None for passage in retrieval.passages):
            return retrieval
        return retrieval.model_copy(update={"passages": ranked(retrieval.passages, query, self.sources.encoder)})

    def _worth_judging(self, task: Task, passages: list[Passage], row: Row) -> list[Passage]:
        """Without the passages of barred sites, those about a sibling, and those that an earlier source gave."""
        if task.source in self.sources.public:
            passages = [p for p in passages if not self.sources.domains.objection(p.url or "", row.url)]
        compares_subjects = any(detail.also_about for detail in task.details)
        if not compares_subjects:
            passages = about_subject(passages, task.claim.subject)
        return [passage for passage in passages if wording_of(passage) not in task.seen]


def _web_query(task: Task, step: Step) -> WebQuery:
    claim, row = task.claim, step.rows[task.row]
    [for_ranking, *_] = local_queries(claim, task.details if len(task.details) == 1 else [], row.answer)
    said = [other.claim.statement for other in step.tasks if other.topic == task.topic]
    return WebQuery(
        **dict(for_ranking),
        search=task.query,
        keywords=first_query(claim),
        said_of_subject="\n".join([*said, row.answer if row.claims else ""]),
        published_at=row.url,
        row=task.row,
        pages=step.pages[task.row],
        progress=task.web,
    )


def _combined(retrievals: Sequence[Retrieval]) -> Retrieval:
    """Merge the passages of one claim's queries. Only local sources get several, and they add nothing else."""
    return retrievals[0].model_copy(update={"passages": merged([retrieval.passages for retrieval in retrievals])})


def _enter_in_trail(task: Task, source: str, found: Retrieval) -> None:
    task.spend(found.usage)
    task.note(*found.notes)
    if found.searches is not None:
        task.log(*found.searches)
    elif not found.error:
        links = list(dict.fromkeys(passage.url or passage.source for passage in found.passages))
        task.log(Search(query=task.query, retriever=source, results=links[:_RESULTS_IN_TRAIL]))
    if found.error and task.query:
        task.log_query(task.query)
