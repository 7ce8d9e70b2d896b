"""A verifier's sources, and the order in which a claim is put to them."""

from collections.abc import Sequence
from functools import lru_cache

from claimsift.indexing.index import Index
from claimsift.indexing.naming import Names
from claimsift.models.encoder import Encoder
from claimsift.protocols import Retriever
from claimsift.records import Claim, ContextItem, Row
from claimsift.retrievers.budget import Budget
from claimsift.retrievers.context import ContextRetriever
from claimsift.retrievers.local import IndexRetriever
from claimsift.settings import Settings

CONTEXT, INDEX = "context", "index"
GENERAL = "index, general documents"  # those that name no subject, for a claim that its subject's own leave open


class Sources:
    def __init__(
        self, index: Index | None, retrievers: Sequence[Retriever], encoder: Encoder, settings: Settings
    ) -> None:
        self.index = IndexRetriever(index) if index else None
        self.budget = Budget(settings.max_searches)
        self._encoder, self._settings = encoder, settings
        self._others = {f"{getattr(r, 'name', type(r).__name__)} #{n + 1}": r for n, r in enumerate(retrievers)}
        self._contexts = lru_cache(maxsize=2 * settings.batch_size)(self._read_context)

    def _read_context(self, items: tuple[str, ...]) -> ContextRetriever:
        return ContextRetriever([ContextItem.model_validate_json(item) for item in items], self._encoder)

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

    def route(self, row: Row, claim: Claim) -> list[str]:
        if row.context is not None and "context" not in self._settings.widen:
            return [CONTEXT]
        route = [CONTEXT] if row.context is not None else []
        if self.index:
            library = self.index.library
            is_known = claim.subject in library.names.subjects
            route += [INDEX, GENERAL] if is_known and library.has_unnamed else [INDEX]
        return route + list(self._others)

    def retriever(self, source: str, row: Row) -> Retriever:
        if source == CONTEXT:
            return self.context_of(row)
        return self.index if self.index and source in (INDEX, GENERAL) else self._others[source]
