"""What a claim carries from one web step to the next. The retriever keeps none of it, so a checkpoint holds it all."""

from collections.abc import Hashable
from typing import Self

from pydantic import BaseModel, Field

from claimsift.protocols import Query, Retrieval
from claimsift.retrievers.web.search_cache import WebPage


class WebProgress(BaseModel, frozen=True):
    queries: list[str] = []  # those sent for this claim
    screened: int = 0  # how many of its answer's pages it has been through
    relevant: list[str] = []  # the best passage of each that bore on it
    own_page_read: bool = False
    has_stalled: bool = False  # its last search brought no new page, or there is no query left to try

    def after_search(self, query: str, has_new_page: bool) -> Self:
        return self.model_copy(update={"queries": [*self.queries, query], "has_stalled": not has_new_page})

    def after_reading(self, screened: int, relevant: list[str], has_own_page: bool) -> Self:
        own_page_read = self.own_page_read or has_own_page
        changes = {"screened": screened, "relevant": self.relevant + relevant, "own_page_read": own_page_read}
        return self.model_copy(update=changes)

    def stalled(self) -> Self:
        return self.model_copy(update={"has_stalled": True})


class WebQuery(Query):
    """A Query with its claim's earlier steps. Only `search` leaves the machine."""

    search: str  # empty to read only the pages in hand
    keywords: str  # the claim's own words, which a passage of a page on something else must share
    said_of_subject: str = ""  # all that the answer says of the subject, which tells it from its namesakes
    published_at: str | None = None  # the answer's own address
    row: Hashable = Field(default_factory=object)  # queries with the same one share their pages
    pages: list[WebPage] = []  # what that row's searches have fetched so far
    progress: WebProgress = WebProgress()

    @classmethod
    def of(cls, query: Query) -> "WebQuery":
        """The query as a WebQuery. A plain Query is sent as it is, and shares no pages."""
        return query if isinstance(query, WebQuery) else cls(**dict(query), search=query.text, keywords=query.text)


class WebRetrieval(Retrieval):
    """A Retrieval with what the claim's next WebQuery needs."""

    pages: list[WebPage] = []
    progress: WebProgress
