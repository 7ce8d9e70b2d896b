"""The product's own steps, up to the judge's door, run on marked answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from claimsift.checker.evidence import merged
from claimsift.checker.findings import Case
from claimsift.claims.markup import Plain, overlap
from claimsift.claims.sentences import outline_of
from claimsift.claims.splitter import Splitter, claims_of
from claimsift.claims.tagger import Marks
from claimsift.documents import Passage, Span
from claimsift.indexing.naming import Names
from claimsift.indexing.passages import search_text, split_documents
from claimsift.language.words import atoms
from claimsift.models.encoder import Encoder
from claimsift.protocols import Query, Retriever
from claimsift.readers import read_documents
from claimsift.records import Claim, Detail, Row
from claimsift.retrievers.claim_subjects import settle_subjects
from claimsift.retrievers.context import ContextRetriever
from claimsift.retrievers.queries import local_queries
from claimsift.settings import Settings
from training.marked import Group, MarkedAnswer, MarkedDetail


@dataclass(frozen=True)
class RememberingEncoder(Encoder):
    """Each draw of an answer repeats most of the last one's texts."""

    known: dict[str, np.ndarray] = field(default_factory=dict, compare=False)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in self.known]:
            self.known.update(zip(new, super().encode(new), strict=True))
        return np.stack([self.known[text] for text in texts]) if texts else super().encode([])


class Workshop:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.splitter = settings, Splitter(settings=settings)
        self.encoder = RememberingEncoder(settings.encoder, settings.device, settings.cache_dir)

    def retriever_over(self, group: Group) -> ContextRetriever:
        subjects, passages = [], []
        for name, text in group.documents.items():
            for own_subjects, own in split_documents(read_documents(text.encode(), name), name):
                subjects += own_subjects
                passages += [passage.model_copy(update={"source": name}) for passage in own]
        return ContextRetriever(subjects, passages, self.encoder)

    def marked_claims(self, answer: MarkedAnswer, names: Names) -> list[tuple[Claim, MarkedDetail]]:
        """A claim for each marked detail. Where the answer's names are not marked, the tagger finds them."""
        row, outline = row_of(answer), outline_of(answer.text)
        sentences = outline.sentences
        if answer.names is None:
            [(asked, marks)] = self.splitter.tagger.mark([(answer.question, sentences)])
        else:
            asked, marks = answer.asked_names, [Marks(names=_within(s.plain, answer.names)) for s in sentences]
        for sentence, own in zip(sentences, marks, strict=True):
            own.details, own.opinions = _within(sentence.plain, [detail.span for detail in answer.details]), set()
        claims = claims_of(row, outline, asked, marks).claims
        settle_subjects(row, claims, names)
        return [(claim, next(d for d in answer.details if overlap(d.span, claim.span))) for claim in claims]


def row_of(answer: MarkedAnswer) -> Row:
    return Row(answer=answer.text, question=answer.question or None, subject=answer.subject or None)


def queries_of(row: Row, claim: Claim, details: Sequence[Detail]) -> list[Query]:
    return local_queries(claim, details, f"{row.question or ''}\n{row.answer}")


def cases_of(row: Row, claims: Sequence[tuple[Claim, list[Detail]]], retriever: Retriever) -> list[Case]:
    queries = [queries_of(row, claim, details) for claim, details in claims]
    found = iter(retriever.retrieve([query for own in queries for query in own]))
    return [
        Case(claim, details, merged([next(found) for _ in own]), answer=0)
        for (claim, details), own in zip(claims, queries, strict=True)
    ]


def located(detail: MarkedDetail, passages: Sequence[Passage]) -> list[Passage]:
    """The lines that a detail's locators point to. A locator that fits no line well points to none."""
    lines = []
    for locator in detail.locators:
        words = set(atoms(locator.lower()))
        fits = [
            (
                len(words.intersection(atoms(f"{p.subject} {search_text(p)}".lower()))),
                len(words.intersection(atoms(f"{p.label} {p.text}".lower()))),
                -len(p.text),
            )
            for p in passages
        ]
        if fits and words and max(fits)[0] > 0.6 * len(words):
            lines.append(passages[fits.index(max(fits))])
    return lines


def _within(plain: Plain, spans: Sequence[Span]) -> list[Span]:
    """Spans of the answer as spans of one of its sentences."""
    inside = ([n for n, origin in enumerate(plain.origins) if start <= origin[0] < end] for start, end in spans)
    return [(own[0], own[-1] + 1) for own in inside if any(plain.text[n].isalnum() for n in own)]
