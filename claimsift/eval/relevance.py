"""SAFE's relevance step: claims that do not bear on the prompt are set aside before anything is searched."""

import re
from collections import Counter
from collections.abc import Sequence

from claimsift.errors import ModelError
from claimsift.language.names import name_spans
from claimsift.language.sentence_breaks import sentence_spans
from claimsift.language.words import term_set, terms
from claimsift.llm import Llm, Shape
from claimsift.models.encoder import Encoder
from claimsift.protocols import Decomposer, Decomposition
from claimsift.records import Claim, Row, Skipped

IRRELEVANT = "irrelevant"

_RELEVANT = """A response to a prompt was split into claims. Say of each claim whether it bears on the prompt: it is \
about the prompt's subject, or about something that the response connects with that subject. Whether it is true does \
not matter. Reply {"relevant": [true, false, ...]}, one for each claim, in order."""
_CLAIMS_AT_ONCE = 10
_LONGEST_RESPONSE = 8000  # characters shown to the LLM

_REQUEST_WORDS = term_set(
    "tell give write explain describe provide list please know many much how why detail specific example fact answer"
)
_PRONOUN = re.compile(r"\b(?:he|his|him|she|her|it|its|they|their|them|this|these)\b", re.IGNORECASE)
_ALIKE = 0.25  # cosine similarity


class _Relevance(Shape):
    relevant: list[bool]


class RelevantOnly:
    """A Decomposer that moves another's irrelevant claims to `skipped`. A row's `question` is its prompt."""

    def __init__(self, decomposer: Decomposer, encoder: Encoder, llm: Llm | None) -> None:
        self._decomposer, self._encoder, self._llm = decomposer, encoder, llm

    def decompose(self, rows: Sequence[Row]) -> list[Decomposition]:
        splits = [split.model_copy(deep=True) for split in self._decomposer.decompose(rows)]
        work = list(zip(rows, splits, strict=True))
        answers = self._llm.each(self._ask, work) if self._llm else [self._guess(*pair) for pair in work]
        for split, relevant in zip(splits, answers, strict=True):
            if isinstance(relevant, ModelError):
                split.claims, split.error = [], f"The relevance of its claims could not be judged. {relevant}"
                continue
            marked = list(zip(split.claims, relevant, strict=True))
            split.claims = [claim for claim, keep in marked if keep]
            split.skipped += [Skipped(text=c.text, span=c.span, reason=IRRELEVANT) for c, keep in marked if not keep]
        return splits

    def _guess(self, row: Row, split: Decomposition) -> list[bool]:
        return linked_to_prompt(row, split.claims, self._encoder)

    def _ask(self, work: tuple[Row, Decomposition]) -> list[bool]:
        row, split = work
        relevant: list[bool] = []
        for start in range(0, len(split.claims), _CLAIMS_AT_ONCE):
            end = start + _CLAIMS_AT_ONCE
            asked = self._ask_about(row, split, split.claims[start:end])
            relevant += asked or self._guess(row, split)[start:end]
        return relevant

    def _ask_about(self, row: Row, split: Decomposition, claims: Sequence[Claim]) -> list[bool] | None:
        def one_for_each(value: _Relevance) -> None:
            if len(value.relevant) != len(claims):
                raise ValueError(f"it had {len(value.relevant)} answers, not {len(claims)}")

        assert self._llm
        data = {"prompt": row.question, "response": row.answer[:_LONGEST_RESPONSE], "claims": [c.text for c in claims]}
        reply = self._llm.ask(_RELEVANT, data, _Relevance, max_tokens=120, validate=one_for_each)
        split.usage = dict(Counter(split.usage) + reply.usage)
        if reply.value is None:
            split.notes.append(
                f"The LLM's output was unusable ({reply.problem}), so the built-in relevance rule was used."
            )
        return reply.value.relevant if reply.value else None


def linked_to_prompt(row: Row, claims: Sequence[Claim], encoder: Encoder) -> list[bool]:
    """With no LLM: whether a chain of sentences leads from the prompt to each claim. In doubt, it is relevant."""
    spans = list(sentence_spans(row.answer))
    # The response's own sentences are read, since a claim may have been given the subject's name.
    linked = _linked(f"{row.question or ''} {row.subject or ''}", [row.answer[a:b] for a, b in spans], encoder)
    apart = [span for number, span in enumerate(spans) if number not in linked]
    return [not (claim.span and any(start <= claim.span[0] < end for start, end in apart)) for claim in claims]


def _linked(prompt: str, sentences: Sequence[str], encoder: Encoder) -> set[int]:
    """A sentence is linked to the prompt by a word or likeness, and to another by a name, a pronoun or likeness."""
    vectors = encoder.encode([*sentences, prompt])
    is_alike = vectors @ vectors.T >= _ALIKE
    asked = set(terms(prompt)) - _REQUEST_WORDS
    names = [{term for start, end in name_spans(text) for term in terms(text[start:end])} for text in sentences]
    # The opening answers the prompt even if it shares nothing with it: "Who wrote it?", "Ibsen."
    pending = [n for n, text in enumerate(sentences) if n == 0 or is_alike[-1, n] or asked.intersection(terms(text))]
    linked = set(pending)
    while pending:
        known = pending.pop()
        for other in set(range(len(sentences))) - linked:
            points_back = other == known + 1 and _PRONOUN.search(sentences[other])
            if points_back or is_alike[known, other] or names[known] & names[other]:
                linked.add(other)
                pending.append(other)
    return linked
