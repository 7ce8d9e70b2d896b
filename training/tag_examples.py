"""Examples for the tagger: for each word, whether it is in a detail, in an opinion or in the subject's name."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from claimsift.claims.markup import overlap
from claimsift.claims.sentences import outline_of
from claimsift.claims.tagger import stretches_of
from claimsift.documents import Span
from claimsift.models.outputs import CONTINUES, OPENS, OUTSIDE
from training.losses import UNKNOWN
from training.marked import MarkedAnswer


def tag_examples(answer: MarkedAnswer, is_complete: bool = True) -> Iterator[dict]:
    """If the marking is not complete, a sentence with no mark may still hold a detail."""
    sentences = outline_of(answer.text).sentences
    remaining, details = iter(sentences), [detail.span for detail in answer.details]
    for stretch in stretches_of(answer.question, sentences):
        asked = stretch.pair.first_spans
        names = _tags(asked, None if answer.names is None else answer.asked_names)
        tags, opinions = [UNKNOWN] * len(asked), [UNKNOWN] * len(asked)
        for own, sentence in zip(stretch.words, remaining, strict=False):
            words = [sentence.plain.span(*word) for word in own]
            marked = _tags(words, details)
            tags += marked if is_complete or any(marked) else [UNKNOWN] * len(words)
            names += _tags(words, answer.names)
            found = [_holder(word, details) for word in words]
            opinions += [UNKNOWN if number is None else int(answer.details[number].is_opinion) for number in found]
        yield {"group": answer.group, "pair": asdict(stretch.pair), "tags": tags, "names": names, "opinions": opinions}


def _holder(word: Span, spans: Sequence[Span]) -> int | None:
    return next((number for number, span in enumerate(spans) if overlap(span, word)), None)


def _tags(words: Sequence[Span], spans: Sequence[Span] | None) -> list[int]:
    if spans is None:
        return [UNKNOWN] * len(words)
    holders = [_holder(word, spans) for word in words]
    return [
        OUTSIDE if holder is None else CONTINUES if holder == before else OPENS
        for holder, before in zip(holders, [None, *holders], strict=False)
    ]
