"""Cutting a document into the chunks that a model reads."""

import re
from collections.abc import Callable, Iterator

from claimsift.language.sentences import sentence_spans


def pack(document: str, size: int, measure: Callable[[str], int]) -> Iterator[str]:
    """Pack whole sentences greedily, with no overlap. A chunk is a verbatim stretch, so it keeps its line breaks."""
    first = last = used = 0
    for start, end in sentence_spans(document):
        length = measure(document[start:end])
        if last and used + length > size:
            yield document[first:last]
            last = used = 0
        if not last:
            first = start
        last, used = end, used + length
    if last:
        yield document[first:last]


def halves(text: str) -> list[str]:
    """Cut two or more characters near their middle: between sentences if possible, else between words."""
    middle = len(text) // 2
    cuts = [start for start, _ in sentence_spans(text)][1:] or [gap.end() for gap in re.finditer(r"\s+", text)]
    cut = min(cuts, key=lambda position: abs(position - middle), default=middle)
    return [text[:cut].strip(), text[cut:].strip()]


def shrink(chunk: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve a chunk until each piece fits. None of it is lost, and so the claim never has to be cut."""
    if len(chunk) < 2 or fits(chunk):
        return [chunk]
    return [piece for half in halves(chunk) for piece in shrink(half, fits)]
