"""The passages that a row brings with it, as a Retriever."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from claimsift.documents import Passage
from claimsift.indexing.naming import Names
from claimsift.indexing.passages import search_text, split_document
from claimsift.indexing.sheet import Sheet
from claimsift.indexing.subjects import Subject, is_policy
from claimsift.language.names import name_spans, name_words
from claimsift.models.encoder import Encoder
from claimsift.protocols import Query
from claimsift.readers import read_text
from claimsift.records import ContextItem
from claimsift.retrievers.local import CANDIDATES, without_name


class ContextRetriever:
    name = "context"

    def __init__(self, context: Sequence[ContextItem], encoder: Encoder) -> None:
        self._encoder = encoder
        self.passages: list[Passage] = []
        subjects: list[Subject] = []
        for number, item in enumerate(context):
            origin = {
                "source": item.id or item.url or f"context[{number}]",
                "url": item.url,
                "sha256": hashlib.sha256(item.text.encode(errors="replace")).hexdigest(),
            }
            for document in read_text(item.text, item.title or ""):
                own_subjects, passages = split_document(document, "")
                subjects += own_subjects
                self.passages += [passage.model_copy(update=origin) for passage in passages]
        self.names = Names(subjects, self._mentions)

    def _mentions(self, subject: str, word: str) -> bool:
        """A context need not repeat a brand, unless it gives another."""
        own = " ".join(f"{p.title} {p.text}" for p in self.passages if p.subject == subject)
        return word in name_words(own) or any(c.isdigit() for c in name_words(subject)[0])

    @cached_property
    def _vectors(self) -> np.ndarray:
        return self._encoder.encode([search_text(passage) for passage in self.passages])

    def retrieve(self, queries: Sequence[Query]) -> list[list[Passage]]:
        if len(self.passages) < 2:
            return [[self.passages[n] for n in self._open_to(query.subject)] for query in queries]
        sheets = {}
        for subject in dict.fromkeys(query.subject for query in queries):
            numbers = self._open_to(subject)
            sheets[subject] = Sheet([self.passages[n] for n in numbers], self._vectors[numbers])
        texts = [without_name(query.text, query.subject) for query in queries]
        return [
            sheets[query.subject].search(text, vector, CANDIDATES)
            for query, text, vector in zip(queries, texts, self._encoder.encode(texts), strict=True)
        ]

    def _open_to(self, subject: str | None) -> list[int]:
        """The subject's own passages, those about no one, and sentences elsewhere that name it."""
        if subject is None:
            is_clear = len(self.names.subjects) <= 1
            return [n for n, p in enumerate(self.passages) if is_clear or not (p.subject and p.tabular)]
        known = self.names.resolve(subject)
        allowed: set[str | None] = {*known, *(self.names.subjects[name].part_of for name in known)}
        # A passage that names no one is taken to be about the answer's subject, unless that is a stranger to it.
        is_stranger = not known and not any(_names(f"{p.title}. {p.text}", subject) for p in self.passages)
        is_closed = is_stranger and (bool(self.names.subjects) or any(is_policy(p.title) for p in self.passages))
        allowed = allowed - {None} if is_closed else allowed | {None}
        is_sibling = not known and self.names.is_sibling(subject)
        return [
            n
            for n, p in enumerate(self.passages)
            if p.subject in allowed or (not is_sibling and _names(p.text, subject))
        ]


def _names(text: str, subject: str) -> bool:
    wanted = name_words(subject)
    return any(name_words(text[start:end])[-len(wanted) :] == wanted for start, end in name_spans(text))
