"""The passages that a row brings with it, as a Retriever."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from claimsift.documents import Passage
from claimsift.indexing.bearing import Bearing, Profile
from claimsift.indexing.line_ranking import Sheet, query_vectors
from claimsift.indexing.naming import Names
from claimsift.indexing.passages import search_text, split_documents
from claimsift.indexing.subjects import Subject
from claimsift.language.names import are_siblings, name_words
from claimsift.models.encoder import Encoder
from claimsift.protocols import Query
from claimsift.readers import read_text
from claimsift.records import ContextItem


def read_context(context: Sequence[ContextItem]) -> tuple[list[Subject], list[Passage]]:
    subjects: list[Subject] = []
    passages: list[Passage] = []
    for number, item in enumerate(context):
        origin = {
            "source": item.source(number),
            "url": item.url,
            "sha256": hashlib.sha256(item.text.encode(errors="replace")).hexdigest(),
        }
        for own_subjects, own in split_documents(read_text(item.text, item.title or ""), ""):
            subjects += own_subjects
            passages += [passage.model_copy(update=origin) for passage in own]
    return subjects, passages


class ContextRetriever:
    """All of a context bears on its answer, except what is about a sibling or another product."""

    name = "context"

    def __init__(self, subjects: Sequence[Subject], passages: Sequence[Passage], encoder: Encoder) -> None:
        self._encoder, self.passages = encoder, passages
        self.names = Names(subjects, self._mentions)
        self.sheet_for = lru_cache(32)(self._sheet_for)

    def retrieve(self, queries: Sequence[Query]) -> list[list[Passage]]:
        vectors = query_vectors(queries, self._encoder)
        return [self.sheet_for(query.subject).search(query, own) for query, own in zip(queries, vectors, strict=True)]

    def _mentions(self, subject: str, word: str) -> bool:
        """A context need not repeat a brand, unless it gives another."""
        own = " ".join(f"{p.title} {p.text}" for p in self.passages if p.subject == subject)
        return word in name_words(own) or any(c.isdigit() for c in name_words(subject)[0])

    @cached_property
    def _vectors(self) -> np.ndarray:
        return self._encoder.encode([search_text(passage) for passage in self.passages])

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        about = defaultdict(list)
        for passage in self.passages:
            about[passage.subject].append(passage)
        return {
            name: Profile([name, *subject.aliases], about[name] + (about[subject.part_of] if subject.part_of else []))
            for name, subject in self.names.subjects.items()
        }

    def _sheet_for(self, subject: str | None) -> Sheet:
        numbers = self._open_to(subject) if subject else list(range(len(self.passages)))
        passages = self.names.as_about(subject or "", (self.passages[number] for number in numbers))
        return Sheet(passages, self._vectors[numbers])

    def _open_to(self, subject: str) -> list[int]:
        bearings = {name: profile.bearing_on(subject) for name, profile in self._profiles.items()}
        best = max(bearings.values(), default=Bearing.STRANGER)
        own = {*self.names.resolve(subject)} or {name for name in bearings if bearings[name] == best >= Bearing.UNSURE}
        wholes = {whole for name in own for whole in self.names.wholes_of(name)}
        parts = {part for name in own for part in self.names.parts_of(name)}
        allowed = own | wholes | parts | {None}

        def is_open(passage: Passage) -> bool:
            if passage.subject in allowed:
                return True
            if any(are_siblings(passage.subject or "", name) for name in own):
                return False
            bearing = bearings.get(passage.subject or "", Bearing.UNSURE)
            return not passage.tabular and (bearing >= Bearing.UNSURE or (bool(own) and bearing == Bearing.STRANGER))

        return [number for number, passage in enumerate(self.passages) if is_open(passage)]
