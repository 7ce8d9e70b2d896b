"""A chat model as the Decomposer: it splits an answer, or makes given claims stand alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from claimsift.claims.llm_claims import Wording, carries, find_quote, flips, span_of_words
from claimsift.documents import Span
from claimsift.errors import ModelError
from claimsift.language.sentence_breaks import sentence_spans
from claimsift.language.words import atoms, is_negated, terms
from claimsift.llm import Llm, Reply, Shape
from claimsift.protocols import Decomposer, Decomposition
from claimsift.records import Claim, Row

_SPLIT = """Split the numbered sentences of an answer into atomic claims. The other fields are only context.
- A claim states one fact in a full sentence, and names what it is about in place of any pronoun.
- Keep numbers, units, negations and qualifiers such as "up to" as written. Add nothing and leave nothing out.
- "quote" copies the fewest words of the sentence that carry the claim's detail.
- "opinion" is true only for a matter of taste, which no source could confirm.
For {"1": "The Tarn stove burns gas and is lovely."}, reply:
{"claims": [{"sentence": 1, "claim": "The Tarn stove burns gas.", "quote": "gas", "opinion": false}, \
{"sentence": 1, "claim": "The Tarn stove is lovely.", "quote": "lovely", "opinion": true}]}"""
_RESOLVE = """Rewrite each claim so that it can be understood alone: replace pronouns and vague references with the \
names that the other fields give. Change nothing else. Reply {"claims": ["...", ...]}, one for each, in order."""

_AT_ONCE = 8  # sentences or given claims in one request
_CONTEXT_CHARACTERS = 1500


class _Drafted(Shape):
    sentence: int
    claim: str
    quote: str
    opinion: bool


class _Split(Shape):
    claims: list[_Drafted]


class _Resolved(Shape):
    claims: list[str]


@dataclass
class _Work:
    """One answer on its way through the model."""

    row: Row
    built_in: Decomposition
    notes: list[str] = field(default_factory=list)
    usage: Counter[str] = field(default_factory=Counter)

    def record(self, reply: Reply) -> None:
        self.usage.update(reply.usage)
        if reply.value is None:
            self.notes.append(f"The LLM's output was unusable ({reply.problem}), so the built-in splitter was used.")

    def context(self, before: int) -> dict[str, str]:
        """The question, the subject and the text above. Of a long text, the opening and the latest part are kept."""
        earlier, half = self.row.answer[:before].strip(), _CONTEXT_CHARACTERS // 2
        if len(earlier) > _CONTEXT_CHARACTERS:
            earlier = f"{earlier[:half]} … {earlier[-half:]}"
        fields = {"question": self.row.question, "subject": self.row.subject, "earlier_text": earlier}
        return {name: text[: _CONTEXT_CHARACTERS + 3] for name, text in fields.items() if text}


class LlmDecomposer:
    """A chat model's claims, checked against the answer. `fallback` supplies whatever it gets wrong or leaves out."""

    def __init__(self, llm: Llm, fallback: Decomposer) -> None:
        self.llm, self.fallback = llm, fallback
        self.name = llm.name

    def decompose(self, rows: Sequence[Row]) -> list[Decomposition]:
        works = [_Work(row, built_in) for row, built_in in zip(rows, self.fallback.decompose(rows), strict=True)]
        results = []
        for work, claims in zip(works, self.llm.each(self._claims, works), strict=True):
            if isinstance(claims, ModelError):
                results.append(Decomposition(error=str(claims), usage=dict(work.usage)))
                continue
            self._add_subjects(work, claims)
            work.usage.update(work.built_in.usage)
            notes = list(dict.fromkeys(work.built_in.notes + work.notes))
            changes = {"claims": claims, "notes": notes, "usage": dict(work.usage)}
            results.append(work.built_in.model_copy(update=changes))
        return results

    def _claims(self, work: _Work) -> list[Claim]:
        built_in = work.built_in.claims
        if work.row.claims is not None:
            return [claim for group in _groups(built_in) for claim in self._resolve(work, group)]
        # Greetings, questions and refusals have no built-in claim, and stay skipped.
        sentences = [span for span in sentence_spans(work.row.answer) if _within(built_in, span)]
        claims = [claim for group in _groups(sentences) for claim in self._split(work, group)]
        return sorted(claims, key=lambda claim: claim.span or (0, 0))

    def _split(self, work: _Work, sentences: Sequence[Span]) -> list[Claim]:
        answer = work.row.answer
        numbered = {str(number): answer[start:end] for number, (start, end) in enumerate(sentences, 1)}
        data = {**work.context(sentences[0][0]), "sentences": numbered}
        longest_reply = 100 + 4 * sum(map(len, numbered.values()))
        reply = self.llm.ask(_SPLIT, data, _Split, max_tokens=min(longest_reply, 4000), validate=_has_claims)
        work.record(reply)
        if reply.value is None:
            return [claim for sentence in sentences for claim in _within(work.built_in.claims, sentence)]
        drafts: dict[Span, dict[str, _Drafted]] = {sentence: {} for sentence in sentences}
        for draft in reply.value.claims:
            drafts[_home_of(draft, answer, sentences)].setdefault(draft.claim, draft)
        return [claim for span, own in drafts.items() for claim in _accept(work, span, list(own.values()))]

    def _resolve(self, work: _Work, given: Sequence[Claim]) -> list[Claim]:
        def one_for_each(value: _Resolved) -> None:
            if len(value.claims) != len(given):
                raise ValueError(f"it had {len(value.claims)} claims, not {len(given)}")

        texts = [claim.text for claim in given]
        data = {**work.context(len(work.row.answer)), "claims": texts}
        longest_reply = 60 * len(texts) + sum(map(len, texts))
        reply = self.llm.ask(_RESOLVE, data, _Resolved, max_tokens=longest_reply, validate=one_for_each)
        work.record(reply)
        if reply.value is None:
            return list(given)
        wording, claims = Wording(work.row), []
        for claim, rewritten in zip(given, reply.value.claims, strict=True):
            same = carries([rewritten], claim.text) and is_negated(rewritten) == is_negated(claim.text)
            if objection := wording.objection(rewritten) or (None if same else "it changes the claim"):
                work.notes.append(f"The LLM's wording {rewritten[:200]!r} was rejected: {objection}.")
                claims.append(claim)
            else:
                claims.append(claim.model_copy(update={"resolved_text": rewritten}))
        return claims

    def _add_subjects(self, work: _Work, claims: list[Claim]) -> None:
        """Have the built-in splitter say what the LLM's wording is about, so that the right documents are searched."""
        fresh = [claim for claim in claims if not any(claim is other for other in work.built_in.claims)]
        if fresh:
            [parsed] = self.fallback.decompose([work.row.model_copy(update={"claims": [c.statement for c in fresh]})])
            for claim, reading in zip(fresh, parsed.claims, strict=False):
                claim.subject = reading.subject


def _groups(items: Sequence) -> list[Sequence]:
    return [items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE)]


def _within(claims: Sequence[Claim], sentence: Span) -> list[Claim]:
    return [claim for claim in claims if claim.span and sentence[0] <= claim.span[0] < sentence[1]]


def _has_claims(value: _Split) -> None:
    if not value.claims:
        raise ValueError("it had no claims")


def _home_of(draft: _Drafted, answer: str, sentences: Sequence[Span]) -> Span:
    """The sentence that a draft came from. Models miscount, so its quote counts for more than its number."""

    def likelihood(sentence: Span) -> tuple[bool, bool, int]:
        shared = set(terms(draft.claim)).intersection(terms(answer[slice(*sentence)]))
        return (
            bool(find_quote(answer, sentence, draft.quote)),
            sentences.index(sentence) + 1 == draft.sentence,
            len(shared),
        )

    return max(sentences, key=likelihood)


def _accept(work: _Work, sentence: Span, drafts: list[_Drafted]) -> list[Claim]:
    """The sound drafts of one sentence, and the built-in claims for every detail that they do not carry."""
    answer, wording, built_in = work.row.answer, Wording(work.row), _within(work.built_in.claims, sentence)
    accepted = []
    for draft in drafts:
        claim = Claim(text=draft.claim, span=_span_of(draft, drafts, answer, sentence))
        objection = wording.objection(claim.text)
        if objection is None and (claim.span is None or flips(claim, built_in)):
            objection = "the sentence does not say that"
        if objection:
            work.notes.append(f"The LLM's claim {claim.text[:200]!r} was rejected: {objection}.")
        else:
            # An opinion is never checked, so a figure must not pass as one.
            claim.subjective = draft.opinion and not any(c.isdigit() for c in answer[slice(*claim.span or sentence)])
            accepted.append(claim)
    texts = [claim.text for claim in accepted]
    missed = [claim for claim in built_in if not carries(texts, answer[slice(*claim.span or sentence)])]
    for claim in missed:
        claim.notes = [*claim.notes, "The LLM gave no usable claim for this, so the built-in splitter did."]
    return accepted + missed


def _span_of(draft: _Drafted, drafts: list[_Drafted], answer: str, sentence: Span) -> Span | None:
    quoted = find_quote(answer, sentence, draft.quote) if set(terms(draft.quote)) & set(terms(draft.claim)) else None
    if quoted and len(atoms(draft.quote)) < len(atoms(answer[slice(*sentence)])):
        return quoted
    return span_of_words(answer, sentence, draft.claim, [other.claim for other in drafts if other is not draft])
