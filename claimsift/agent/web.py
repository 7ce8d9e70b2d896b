"""A claim's steps on the web: read what its answer has fetched, search if that is not enough, and stop early."""

from collections.abc import Sequence
from functools import lru_cache

from claimsift.agent.task import PageOffer, Task
from claimsift.agent.votes import Vote, weigh_votes
from claimsift.checker.findings import undecided
from claimsift.documents import Passage
from claimsift.errors import describe
from claimsift.indexing.sheet import query_vectors
from claimsift.records import Finding, Row, Search
from claimsift.retrievers.claim_subjects import about_subject
from claimsift.retrievers.queries import first_query, is_on_topic, local_queries, next_query
from claimsift.retrievers.query_writer import QueryRequest
from claimsift.retrievers.routing import WEB, Sources
from claimsift.retrievers.web.domains import page_key
from claimsift.retrievers.web.namesakes import Identity, kind_words
from claimsift.retrievers.web.pages import Excerpt, ParsedPage, are_copies, shingles_of
from claimsift.retrievers.web.search_cache import WebPage
from claimsift.retrievers.web.tavily import Searched
from claimsift.settings import Settings

FETCHED = "web, pages already fetched"
_PAGES_JUDGED = 5  # for one claim in one step
_SECOND_OPINION = 3  # sentences that the model may read of each page after the best
_PAGES_KEPT = 128
_LONG_ANSWER = 25  # words; a page that repeats so long an answer has copied it


class WebSteps:
    """`tasks` are all those of a batch, and `pages` hold, for each row, what its searches have fetched."""

    def __init__(self, settings: Settings, sources: Sources) -> None:
        self._settings, self._sources = settings, sources
        self._parsed = lru_cache(_PAGES_KEPT)(lambda page: ParsedPage(page, sources.encoder))

    def plan(self, tasks: Sequence[Task], pages: list[list[WebPage]]) -> list[tuple[Task, QueryRequest]]:
        """Give a query to each claim that is to search in this step, and an empty one to those that only read."""
        begun = {(task.row, task.claim.subject) for task in tasks if task.web.queries}
        leading = set()  # an answer's first search on a subject goes alone, since its pages may settle the rest
        planned = []
        for task in on_web(tasks):
            task.query, group = "", (task.row, task.claim.subject)
            if task.is_opinion or task.web.screened < len(pages[task.row]) or group in leading:
                continue
            peers = [other for other in tasks if (other.row, other.claim.subject) == group and other.held is None]
            peers = [other for other in peers if not other.is_opinion]
            tried = [query for other in peers for query in other.web.queries]
            kinds = list(dict.fromkeys(word for other in peers for word in kind_words(other.claim.statement)))
            if query := next_query(task.claim, tried, bool(task.web.relevant), kinds):
                task.query = query
                seen = task.web.relevant or [page.title for page in pages[task.row]]
                planned.append((task, QueryRequest(task.claim.statement, task.web.queries, seen, query)))
                leading |= {group} - begun
            else:
                task.web = task.web.model_copy(update={"has_stalled": True})
        return planned

    def fetch(self, tasks: Sequence[Task], rows: Sequence[Row], pages: list[list[WebPage]]) -> list[list[WebPage]]:
        """Send the queries, hand each claim its readings, and return the pages with the new ones."""
        assert self._sources.web
        searching = [task for task in on_web(tasks) if task.query]
        grown = [list(own) for own in pages]
        found = self._sources.web.search([task.query for task in searching], self._sources.budget)
        for task, searched in zip(searching, found, strict=True):
            usable = self._accept(task, searched, rows[task.row])
            known, before = ({page_key(page.url) for page in own[task.row]} for own in (grown, pages))
            grown[task.row] += [page for key, page in usable.items() if key not in known]
            progress = {"queries": [*task.web.queries, task.query], "has_stalled": usable.keys() <= before}
            task.web = task.web.model_copy(update=progress)
        for task in on_web(tasks):
            try:
                self._screen(task, grown[task.row], _identity(task, tasks, rows[task.row]))
            except Exception as error:  # the encoder, or a page that no reader foresaw
                task.fail(f"The web pages could not be read. {describe(error)}")
        return grown

    def _accept(self, task: Task, searched: Searched, row: Row) -> dict[str, WebPage]:
        """Enter a search in the trail, and return its pages that may serve as evidence."""
        task.spend(searched.usage)
        if searched.error:
            task.claim.queries = list(dict.fromkeys([*task.claim.queries, task.query]))
            task.fail(searched.error)
            return {}
        task.log(Search(query=task.query, retriever=WEB, results=[page.url for page in searched.pages]))
        # Where the answer is published, a page that repeats it or its page proves nothing.
        own_texts = [p.text for p in searched.pages if row.url and p.text and page_key(p.url) == page_key(row.url)]
        own_texts += [row.answer] if row.url and len(row.answer.split()) >= _LONG_ANSWER else []
        usable = {}
        for page in searched.pages:
            objection = self._sources.domains.objection(page.url, row.url)
            objection = objection or (None if page.text else "its text could not be fetched")
            if not objection and any(are_copies(shingles_of(text), shingles_of(page.text)) for text in own_texts):
                objection = "it copies the answer or its page"
            if objection:
                task.note(f"{page.url} was left out: {objection}.")
            else:
                usable[page_key(page.url)] = page
        return usable

    def _screen(self, task: Task, pages: list[WebPage], identity: Identity) -> None:
        """Choose what the judge reads of the pages that are new to a claim."""
        subject, query = task.claim.subject, first_query(task.claim)
        parsed = [self._parsed(page) for page in pages[task.web.screened :]]
        excerpts = [(page, excerpt) for page in parsed if (excerpt := page.about(subject, identity))]
        excerpts.sort(key=lambda pair: (self._sources.domains.rank(pair[0].page.url), not pair[1].is_own))
        [asked, *_] = local_queries(task.claim, task.details if len(task.details) == 1 else [], "")
        [vectors] = query_vectors([asked], self._sources.encoder)
        chosen: dict[str, tuple[ParsedPage, Excerpt]] = {}
        task.readings = []
        for page, excerpt in excerpts:
            if len(chosen) == _PAGES_JUDGED or page.sha256 in chosen:
                continue
            passages = about_subject(page.best(excerpt, asked, vectors), subject)
            is_main = excerpt.is_own and not any(other.is_own for _, other in chosen.values())
            if not excerpt.is_own:
                passages = [p for p in passages if is_on_topic(p, query, subject, 1 if subject else 2)]
            if passages:
                chosen[page.sha256] = page, excerpt
                passages = passages if is_main else _second_opinion(passages)
                task.readings.append(PageOffer(url=page.page.url, passages=passages, may_refute=excerpt.may_refute))
        if task.readings and not task.query:
            task.log(Search(query=query, retriever=FETCHED, results=[reading.url for reading in task.readings]))
        progress = {
            "screened": len(pages),
            "relevant": task.web.relevant + [reading.passages[0].text for reading in task.readings],
            "own_page_read": task.web.own_page_read or any(excerpt.is_own for _, excerpt in chosen.values()),
        }
        task.web = task.web.model_copy(update=progress)

    def conclude(self, task: Task, findings: Sequence[Finding], pages: list[WebPage]) -> Finding:
        """The finding of this step, from one for each of the task's readings."""
        by_url = {page.url: page for page in pages}
        votes = []
        for reading, finding in zip(task.readings, findings, strict=True):
            if finding.verdict == "refuted" and not reading.may_refute:
                task.note(f"{reading.url} says otherwise, but it may be about a namesake or another model.")
                finding = undecided("source_silent", "No page that is surely about this subject settles it.")
            rank, shingles = self._sources.domains.rank(reading.url), self._parsed(by_url[reading.url]).shingles
            votes.append(Vote(finding, reading.url, rank, shingles))
        finding, note = weigh_votes(votes)
        task.note(note)
        return finding

    def reason_to_stop(self, task: Task) -> str | None:
        if task.web.own_page_read:
            return "the subject's own page was read and is silent"
        if task.is_opinion:
            return "an opinion is never searched for"
        if task.web.has_stalled:
            return "the last step brought no new page"
        return "it had all its steps" if len(task.web.queries) >= self._settings.max_steps else None


def on_web(tasks: Sequence[Task]) -> list[Task]:
    return [task for task in tasks if task.route[:1] == [WEB]]


def _identity(task: Task, tasks: Sequence[Task], row: Row) -> Identity:
    subject = task.claim.subject
    said = [other.claim.statement for other in tasks if other.row == task.row and other.claim.subject == subject]
    return Identity.of(subject or "", "\n".join([*said, row.answer if row.claims else ""]))


def _second_opinion(passages: Sequence[Passage]) -> list[Passage]:
    """Every row, since code compares those for nothing, and the best few sentences."""
    prose = [passage for passage in passages if not passage.tabular][:_SECOND_OPINION]
    return [passage for passage in passages if passage.tabular or passage in prose]
