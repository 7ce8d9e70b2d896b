"""The index as a Retriever."""

from collections.abc import Sequence

from claimsift.documents import Passage
from claimsift.indexing.index import Index
from claimsift.indexing.search import Library
from claimsift.language.names import name_spans
from claimsift.protocols import Query

CANDIDATES = 60  # for each query. Code compares values with all of them, and the model reads only a few.


class IndexRetriever:
    """Answers a query from its subject's passages or, if that is unknown, from the documents that name none."""

    name = "index"

    def __init__(self, index: Index) -> None:
        self.index = index
        self._library = Library(index)

    @property
    def library(self) -> Library:
        """The index as it stands now: another process may have changed it."""
        if self._library.fingerprint != self.index.store.fingerprint():
            self._library = Library(self.index)
        return self._library

    def retrieve(self, queries: Sequence[Query]) -> list[list[Passage]]:
        library = self.library
        subjects = [library.names.resolve(query.subject) if query.subject else () for query in queries]
        texts = [
            without_name(q.text, q.subject) if known else q.text for q, known in zip(queries, subjects, strict=True)
        ]
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = library.encoder.encode(list(distinct))[[distinct[text] for text in texts]]
        results = [
            library.sheet(known).search(text, vector, CANDIDATES) if known else []
            for known, text, vector in zip(subjects, texts, vectors, strict=True)
        ]
        general = [n for n, known in enumerate(subjects) if not known] if library.has_unnamed else []
        found = library.search([texts[n] for n in general], vectors[general], CANDIDATES, True) if general else []
        for number, passages in zip(general, found, strict=True):
            results[number] = _open_to(queries[number].subject, passages, library)
        return results


def without_name(text: str, name: str | None) -> str:
    return (text.replace(name, "").strip() if name else text) or text


def _open_to(party: str | None, passages: list[Passage], library: Library) -> list[Passage]:
    """A document that names no subject says nothing of a named party that it never mentions."""
    if party is None:
        return passages
    if library.names.is_sibling(party):
        return []
    # "Acme's Starter plan" is in Acme's policy if either name is.
    names = [party, *(part for start, end in name_spans(party) for part in party[start:end].split("'s "))]
    documents = frozenset().union(*map(library.documents_naming, names))
    return [passage for passage in passages if (passage.source, passage.title) in documents]
