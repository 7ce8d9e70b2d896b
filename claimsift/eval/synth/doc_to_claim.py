"""D2C: from a document, write claims, and find the variants of it that no longer support them."""

from collections.abc import Iterator

from claimsift.errors import InputError
from claimsift.eval.synth.steps import Example, Steps, Unusable
from claimsift.language.sentence_breaks import sentence_spans

CHUNKS = 3
SHORTEST = 500  # characters in a row's document
_USUAL_FACTS = 3
_USUAL_VOTES = 2


def examples(steps: Steps, document: str) -> Iterator[Example]:
    chunks = [chunk for chunk in thirds(document) if len(chunk) >= SHORTEST]
    if not chunks:
        raise InputError(f"No third of the document has {SHORTEST} characters. Give one of about 500 words.")
    failures = []
    for chunk in chunks:
        try:
            yield from _for_chunk(steps, chunk, [other for other in chunks if other != chunk])
        except Unusable as error:  # the other chunks may fare better
            failures.append(error)
    if failures:
        raise Unusable(f"{len(failures)} of {len(chunks)} chunks were left unfinished. {failures[0]}")


def expected_calls(document: str) -> int:
    """For three facts in each summary, with every vote settled by its first two ballots."""
    chunks = [chunk for chunk in thirds(document) if len(chunk) >= SHORTEST]
    texts = sum(len(list(_without_a_sentence(chunk))) + len(chunks) - 1 for chunk in chunks)
    return 2 * len(chunks) + texts * _USUAL_FACTS * _USUAL_VOTES


def thirds(document: str) -> list[str]:
    """Three chunks of whole sentences and about equal length; fewer if there are too few sentences."""
    starts = [start for start, _ in sentence_spans(document)]
    ideal = [len(document) * part / CHUNKS for part in range(CHUNKS)]
    cuts = sorted({min(starts, key=lambda start: abs(start - place), default=0) for place in ideal})
    return [document[start:end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def _for_chunk(steps: Steps, chunk: str, others: list[str]) -> Iterator[Example]:
    summary = steps.summary(chunk)
    yield Example(chunk, summary, 1)
    facts = steps.facts(summary)
    yield from _rows(chunk, summary, dict.fromkeys(facts, True))
    for variant in _without_a_sentence(chunk):
        holds = {fact: steps.follows(variant, fact) for fact in facts}
        if not all(holds.values()):
            yield from _rows(variant, summary, holds)
    for other in others:
        yield from _rows(other, summary, {fact: steps.follows(other, fact) for fact in facts})


def _without_a_sentence(chunk: str) -> Iterator[str]:
    """The variants that are long enough to keep, so that no call is spent on the rest."""
    for start, end in sentence_spans(chunk):
        if len(variant := (chunk[:start] + chunk[end:].lstrip()).strip()) >= SHORTEST:
            yield variant


def _rows(text: str, summary: str, holds: dict[str, bool]) -> Iterator[Example]:
    yield from (Example(text, fact, int(follows)) for fact, follows in holds.items())
    yield Example(text, summary, int(all(holds.values())))
