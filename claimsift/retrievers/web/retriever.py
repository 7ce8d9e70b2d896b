"""The web as a Retriever: send the searches, keep the pages that may be evidence, and choose their best passages."""

from collections.abc import Sequence
from functools import lru_cache

from claimsift.documents import Passage, Standing
from claimsift.errors import describe
from claimsift.indexing.line_ranking import query_vectors
from claimsift.language.words import findable_terms, terms
from claimsift.models.encoder import Encoder
from claimsift.protocols import Query
from claimsift.records import Search
from claimsift.retrievers.claim_subjects import about_subject
from claimsift.retrievers.web.budget import Budget
from claimsift.retrievers.web.domains import Domains, page_key, site_of
from claimsift.retrievers.web.namesakes import Identity
from claimsift.retrievers.web.pages import Excerpt, ParsedPage, are_copies, shingles_of
from claimsift.retrievers.web.progress import WebQuery, WebRetrieval
from claimsift.retrievers.web.search_cache import WebPage
from claimsift.retrievers.web.tavily import Searched, TavilySearch
from claimsift.settings import Settings

_PAGES_JUDGED = 5  # for one claim in one step
_SECOND_OPINION = 3  # sentences that the model may read of each page after the best
_PAGES_KEPT = 128
_LONG_ANSWER = 25  # words; a page that repeats so long an answer has copied it

_Offer = tuple[ParsedPage, Excerpt, list[Passage]]  # a page, its part on the subject, and the passages to judge


class WebRetriever:
    """Queries of one answer share their pages. A failed search is its own query's `error`, and the others stand."""

    name = "web"
    public = True

    def __init__(self, settings: Settings, domains: Domains, encoder: Encoder) -> None:
        self.budget = Budget(settings.max_searches)
        self._service, self._domains, self._encoder = TavilySearch(settings, domains), domains, encoder
        self._parsed = lru_cache(_PAGES_KEPT)(lambda page: ParsedPage(page, encoder))

    def retrieve(self, queries: Sequence[Query]) -> list[WebRetrieval]:
        asked = [WebQuery.of(query) for query in queries]
        outcomes = iter(self._service.search([query.search for query in asked if query.search], self.budget))
        fetched = {query.row: {page_key(page.url): page for page in query.pages} for query in asked}
        retrievals = [WebRetrieval(progress=query.progress, searches=[]) for query in asked]
        for query, retrieval in zip(asked, retrievals, strict=True):
            if query.search:
                for key, page in self._usable_pages(query, next(outcomes), retrieval).items():
                    fetched[query.row].setdefault(key, page)
        for query, retrieval in zip(asked, retrievals, strict=True):
            retrieval.pages = list(fetched[query.row].values())
            try:
                if not retrieval.error:
                    self._read_new_pages(query, retrieval)
            except Exception as error:  # the encoder, or a page that no reader foresaw
                retrieval.error = f"The web pages could not be read. {describe(error)}"
        return retrievals

    def _usable_pages(self, query: WebQuery, searched: Searched, retrieval: WebRetrieval) -> dict[str, WebPage]:
        """Enter a search in the retrieval's trail, and return the pages that may serve as evidence, by their keys."""
        retrieval.usage, retrieval.error = dict(searched.usage), searched.error
        if searched.error:
            return {}
        retrieval.searches = [Search(query=query.search, retriever=self.name, results=[p.url for p in searched.pages])]
        own_texts, usable = _own_texts(query, searched.pages), {}
        for page in searched.pages:
            if objection := self._objection(page, query.published_at, own_texts):
                retrieval.notes.append(f"{page.url} was left out: {objection}.")
            else:
                usable[page_key(page.url)] = page
        has_new_page = not usable.keys() <= {page_key(page.url) for page in query.pages}
        retrieval.progress = query.progress.after_search(query.search, has_new_page)
        return usable

    def _objection(self, page: WebPage, published_at: str | None, own_texts: Sequence[str]) -> str | None:
        if objection := self._domains.objection(page.url, published_at):
            return objection
        if not page.text:
            return "its text could not be fetched"
        is_copy = any(are_copies(shingles_of(text), shingles_of(page.text)) for text in own_texts)
        return "it copies the answer or its page" if is_copy else None

    def _read_new_pages(self, query: WebQuery, retrieval: WebRetrieval) -> None:
        """Fill in the passages of the pages that this claim has not been through yet."""
        offers = self._offers(query, retrieval.pages[query.progress.screened :])
        retrieval.passages = [passage for _, _, passages in offers for passage in passages]
        retrieval.standings = [self._standing(page, excerpt, offers) for page, excerpt, _ in offers]
        if offers and not query.search:
            links = [standing.source for standing in retrieval.standings]
            retriever = f"{self.name}, pages already fetched"
            retrieval.searches = [Search(query=query.keywords, retriever=retriever, results=links)]
        retrieval.progress = retrieval.progress.after_reading(
            screened=len(retrieval.pages),
            relevant=[passages[0].text for _, _, passages in offers],
            has_own_page=any(excerpt.is_own for _, excerpt, _ in offers),
        )

    def _offers(self, query: WebQuery, pages: Sequence[WebPage]) -> list[_Offer]:
        """The pages worth judging: preferred domains first, and then the pages that are about the subject itself."""
        subject, identity = query.subject, Identity.of(query.subject or "", query.said_of_subject)
        excerpts = [(page, excerpt) for page in map(self._parsed, pages) if (excerpt := page.about(subject, identity))]
        excerpts.sort(key=lambda pair: (self._domains.rank(pair[0].page.url), not pair[1].is_own))
        [vectors] = query_vectors([query], self._encoder)
        offers: dict[str, _Offer] = {}  # by the digest of the page's text
        for page, excerpt in excerpts:
            if len(offers) == _PAGES_JUDGED or page.sha256 in offers:
                continue
            passages = about_subject(page.best(excerpt, query, vectors), subject)
            if not excerpt.is_own:
                passages = [passage for passage in passages if _is_on_topic(passage, query)]
            is_main = excerpt.is_own and not any(other.is_own for _, other, _ in offers.values())
            if passages:
                offers[page.sha256] = page, excerpt, passages if is_main else _second_opinion(passages)
        return list(offers.values())

    def _standing(self, page: ParsedPage, excerpt: Excerpt, offers: Sequence[_Offer]) -> Standing:
        url, others = page.page.url, [other for other, _, _ in offers if other is not page]
        return Standing(
            source=url,
            publisher=site_of(url),
            rank=self._domains.rank(url),
            copies=[other.page.url for other in others if are_copies(page.shingles, other.shingles)],
            may_refute=excerpt.may_refute,
        )


def _own_texts(query: WebQuery, pages: Sequence[WebPage]) -> list[str]:
    """A published answer and its page. A page that repeats either of them proves nothing."""
    if not query.published_at:
        return []
    texts = [page.text for page in pages if page.text and page_key(page.url) == page_key(query.published_at)]
    return [*texts, query.answer] if len(query.answer.split()) >= _LONG_ANSWER else texts


def _is_on_topic(passage: Passage, query: WebQuery) -> bool:
    """True if the passage holds half of the claim's keywords beyond the subject's name."""
    wanted = set(terms(query.keywords)) - set(terms(query.subject or ""))
    fewest = 1 if query.subject else 2
    return len(wanted & findable_terms(f"{passage.location} {passage.text}")) >= max(fewest, len(wanted) / 2)


def _second_opinion(passages: Sequence[Passage]) -> list[Passage]:
    """What is read of a page other than the best: all its rows, and its best few sentences."""
    prose = [passage for passage in passages if not passage.tabular][:_SECOND_OPINION]
    return [passage for passage in passages if passage.tabular or passage in prose]
