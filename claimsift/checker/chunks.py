"""Cutting a document into the chunks that a model reads, and a claim into its sentences."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from claimsift.language.sentence_breaks import sentence_spans, split_sentences

Sentence = TypeVar("Sentence")
Measure = Callable[[str], int]


class Cutter:
    """Cuts with claimsift's own sentence splitter. A chunk is a verbatim stretch, so it keeps its spacing."""

    def sentences(self, text: str) -> list[str]:
        return split_sentences(text)

    def chunks(self, document: str, size: int, measure: Measure) -> list[str]:
        groups = _packed(list(sentence_spans(document)), size, lambda span: measure(document[span[0] : span[1]]))
        return [document[group[0][0] : group[-1][1]] for group in groups]


class PunktCutter(Cutter):
    """Cuts as MiniCheck does: Punkt reads each line apart, and a line break is measured like a sentence."""

    def __init__(self, tokenize: Callable[[str], list[str]]) -> None:
        self._tokenize = tokenize

    def sentences(self, text: str) -> list[str]:
        return self._tokenize(text)

    def chunks(self, document: str, size: int, measure: Measure) -> list[str]:
        pieces = [piece for line in document.split("\n") for piece in ("\n", *self._tokenize(line))][1:]
        chunks = (" ".join(group).replace(" \n ", "\n").strip() for group in _packed(pieces, size, measure))
        return [chunk for chunk in chunks if chunk]


def punkt_cutter() -> PunktCutter | None:
    """A Cutter that uses Punkt, or None if NLTK's punkt_tab data is not installed. Nothing is downloaded."""
    from nltk.tokenize.punkt import PunktTokenizer

    try:
        return PunktCutter(PunktTokenizer("english").tokenize)
    except LookupError:
        return None


def _packed(sentences: Sequence[Sentence], size: int, measure: Callable[[Sentence], int]) -> Iterator[list[Sentence]]:
    """Fill each group with as many whole sentences as `size` allows, and at least one."""
    group: list[Sentence] = []
    used = 0
    for sentence in sentences:
        length = measure(sentence)
        if group and used + length > size:
            yield group
            group, used = [], 0
        group.append(sentence)
        used += length
    if group:
        yield group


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
