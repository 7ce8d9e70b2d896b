"""A verifier's sources, and the order in which a claim is put to them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from claimsift.indexing.index import Index
from claimsift.indexing.naming import Names
from claimsift.models.encoder import Encoder
from claimsift.protocols import Retriever
from claimsift.records import Claim, ContextItem, Row
from claimsift.retrievers.context import ContextRetriever, read_context
from claimsift.retrievers.langchain import as_retriever
from claimsift.retrievers.local import IndexRetriever
from claimsift.retrievers.policy import Policy
from claimsift.retrievers.web.budget import Budget
from claimsift.retrievers.web.domains import Domains
from claimsift.retrievers.web.tavily import TavilySearch
from claimsift.settings import Settings

CONTEXT, INDEX, WEB = "context", "index", "web"


class Sources:
    """A retriever whose `public` is true sends queries elsewhere, and so comes under the policy, as the web does."""

    def __init__(self, index: Index | None, retrievers: Sequence[Any], encoder: Encoder, settings: Settings) -> None:
        self.index = IndexRetriever(index) if index else None
        self.encoder, self._settings = encoder, settings
        self.aliases: Mapping[str, str] = {}  # taught by reviewers: the indexed name, by the key of another
        self.budget = Budget(settings.max_searches)
        self.policy, self.domains = Policy(settings), Domains(settings)
        self.web = TavilySearch(settings, self.domains) if settings.web else None
        adapted = [as_retriever(given, encoder, settings.concurrency) for given in retrievers]
        self._others = {f"{getattr(r, 'name', type(r).__name__)} #{n + 1}": r for n, r in enumerate(adapted)}
        self.public = [name for name, retriever in self._others.items() if getattr(retriever, "public", False)]
        self.public += [WEB] if self.web else []
        self._contexts = lru_cache(maxsize=2 * settings.batch_size)(self._read_context)

    def _read_context(self, items: tuple[str, ...]) -> ContextRetriever:
        return ContextRetriever(*read_context([ContextItem.model_validate_json(item) for item in items]), self.encoder)

    def context_of(self, row: Row) -> ContextRetriever:
        return self._contexts(tuple(item.model_dump_json() for item in row.context or []))

    def names_for(self, row: Row) -> Names | None:
        """The subjects that a row's sources know."""
        if row.context is not None:
            return self.context_of(row).names
        return self.index.library.names if self.index else None

    def find_subjects(self, row: Row, text: str) -> list[tuple[int, int]]:
        names = self.names_for(row)
        return names.find(text) if names and text else []

    def reasons_to_stay_local(self, row: Row, claims: Sequence[Claim]) -> list[str | None]:
        if not self.public:
            return [None] * len(claims)
        return self.policy.reasons(row, claims, self.index.library if self.index else None)

    def route(self, row: Row, *, is_public: bool, is_opinion: bool) -> list[str]:
        if row.context is not None and "context" not in self._settings.widen:
            return [CONTEXT]
        route = [CONTEXT] if row.context is not None else []
        route += [INDEX] if self.index else []
        route += [name for name in self._others if name not in self.public]
        # On the web an opinion can still read the pages that other claims have fetched.
        return route + [name for name in self.public if is_public and (name == WEB or not is_opinion)]

    def retriever(self, source: str, row: Row) -> Retriever:
        if source == CONTEXT:
            return self.context_of(row)
        return self.index if self.index and source == INDEX else self._others[source]
