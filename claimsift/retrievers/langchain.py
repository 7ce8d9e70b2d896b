"""A LangChain retriever as a Retriever."""

from collections.abc import Sequence
from typing import Any

from claimsift.documents import Passage
from claimsift.errors import InputError
from claimsift.models.encoder import Encoder
from claimsift.protocols import Query, Retriever
from claimsift.records import ContextItem
from claimsift.retrievers.context import ContextRetriever, read_context
from claimsift.retrievers.web.domains import is_link


class LangChainRetriever:
    """The documents for a query are read as a row's context is, so that other subjects' stay out."""

    def __init__(self, retriever: Any, encoder: Encoder, concurrency: int) -> None:
        self._retriever, self._encoder, self._concurrency = retriever, encoder, concurrency
        self.name = getattr(retriever, "name", None) or type(retriever).__name__
        self.public = bool((getattr(retriever, "metadata", None) or {}).get("public"))

    def retrieve(self, queries: Sequence[Query]) -> list[list[Passage]]:
        found = self._retriever.batch([query.text for query in queries], {"max_concurrency": self._concurrency})
        contexts: dict[tuple[str, ...], ContextRetriever] = {}
        results = []
        for query, documents in zip(queries, found, strict=True):
            items = [self._item(document, number) for number, document in enumerate(documents)]
            key = tuple(item.model_dump_json() for item in items)
            contexts[key] = contexts.get(key) or ContextRetriever(*read_context(items), self._encoder)
            results += contexts[key].retrieve([query])
        return results

    def _item(self, document: Any, number: int) -> ContextItem:
        about = {name: str(value) for name, value in document.metadata.items() if value}
        url = next((about[name] for name in ("url", "link", "source") if is_link(about.get(name, ""))), None)
        source = about.get("source") or url or document.id or f"{self.name}[{number}]"
        return ContextItem(text=document.page_content, id=source, url=url, title=about.get("title"))


def as_retriever(given: Any, encoder: Encoder, concurrency: int) -> Retriever:
    if isinstance(given, Retriever):
        return given
    if callable(getattr(given, "batch", None)):
        return LangChainRetriever(given, encoder, concurrency)
    raise InputError(
        f"retrievers holds a {type(given).__name__}. Give an object with retrieve(queries) or a LangChain retriever, "
        "such as a vector store's as_retriever()."
    )
