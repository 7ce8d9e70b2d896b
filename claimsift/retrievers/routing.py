"""A verifier's sources, and the order in which a claim is put to them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from claimsift.indexing.index import Index
from claimsift.indexing.naming import Names
from claimsift.models.encoder import Encoder
from claimsift.protocols import Retriever, name_of
from claimsift.records import Claim, ContextItem, Row
from claimsift.retrievers.context import ContextRetriever, read_context
from claimsift.retrievers.langchain import as_retriever
from claimsift.retrievers.local import IndexRetriever
from claimsift.retrievers.policy import Policy
from claimsift.retrievers.web.domains import Domains
from claimsift.retrievers.web.retriever import WebRetriever
from claimsift.settings import Settings

CONTEXT, INDEX, WEB = ContextRetriever.name, IndexRetriever.name, WebRetriever.name


class Sources:
    """A retriever whose `public` is true sends queries elsewhere, and so comes under the policy, as the web does."""

    def __init__(self, index: Index | None, retrievers: Sequence[Any], encoder: Encoder, settings: Settings) -> None:
        self.index = IndexRetriever(index) if index else None
        self.encoder, self._settings = encoder, settings
        self.aliases: Mapping[str, str] = {}  # taught by reviewers: the indexed name, by the key of another
        self.policy, self.domains = Policy(settings), Domains(settings)
        self.web = WebRetriever(settings, self.domains, encoder) if settings.web else None
        adapted = [as_retriever(given, encoder, settings.concurrency) for given in retrievers]
        # Every source but a row's own context, in the order of asking, by the name that the trail gives it.
        self._retrievers: dict[str, Retriever] = {INDEX: self.index} if self.index else {}
        self._retrievers |= {f"{name_of(retriever)} #{n}": retriever for n, retriever in enumerate(adapted, 1)}
        self._retrievers |= {WEB: self.web} if self.web else {}
        self.public = [name for name, retriever in self._retrievers.items() if getattr(retriever, "public", False)]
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
        route += [name for name in self._retrievers if name not in self.public]
        # On the web an opinion can still read the pages that other claims have fetched.
        return route + [name for name in self.public if is_public and (name == WEB or not is_opinion)]

    def retriever(self, source: str, row: Row) -> Retriever:
        return self.context_of(row) if source == CONTEXT else self._retrievers[source]
