"""The web is the one source that a claim may ask again. This decides who searches in a step, and when to stop."""

from collections.abc import Sequence

from claimsift.agent.task import Task
from claimsift.retrievers.queries import next_query
from claimsift.retrievers.query_writer import QueryRequest
from claimsift.retrievers.routing import WEB
from claimsift.retrievers.web.namesakes import kind_words
from claimsift.retrievers.web.search_cache import WebPage


def plan_web_searches(tasks: Sequence[Task], pages: Sequence[Sequence[WebPage]]) -> list[tuple[Task, QueryRequest]]:
    """Give a query to each claim that is to search in this step, and an empty one to those that only read.

    An answer's first search on a subject goes alone, since its pages may settle the other claims.
    """
    begun = {task.topic for task in tasks if task.web.queries}
    beginning = set()
    planned = []
    for task in (task for task in tasks if task.source == WEB):
        task.query = ""
        has_unread_pages = task.web.screened < len(pages[task.row])
        if task.is_opinion or has_unread_pages or task.topic in beginning:
            continue
        if query := _untried_query(task, tasks):
            task.query = query
            seen = task.web.relevant or [page.title for page in pages[task.row]]
            planned.append((task, QueryRequest(task.claim.statement, task.web.queries, seen, query)))
            beginning |= {task.topic} - begun
        else:
            task.web = task.web.stalled()
    return planned


def _untried_query(task: Task, tasks: Sequence[Task]) -> str | None:
    """A query that no claim on this subject has sent. It borrows words only from claims that may be searched."""
    peers = [other for other in tasks if other.topic == task.topic and other.held is None and not other.is_opinion]
    tried = [query for other in peers for query in other.web.queries]
    kinds = list(dict.fromkeys(word for other in peers for word in kind_words(other.claim.statement)))
    return next_query(task.claim, tried, bool(task.web.relevant), kinds)


def reason_to_stop(task: Task, max_steps: int) -> str | None:
    """Why an undecided claim searches the web no further, or None if it goes on."""
    if task.web.own_page_read:
        return "the subject's own page was read and is silent"
    if task.is_opinion:
        return "an opinion is never searched for"
    if task.web.has_stalled:
        return "the last step brought no new page"
    return "it had all its steps" if len(task.web.queries) >= max_steps else None
