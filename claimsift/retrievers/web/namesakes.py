"""Whether a page with the right name is about the thing that the answer means."""

import re
from collections.abc import Set
from dataclasses import dataclass
from typing import Self

from claimsift.language.names import name_spans
from claimsift.language.words import FUNCTION_WORDS, term_set, terms

_QUALIFIER = re.compile(r"\s*\(([^()]*)\)|, (.*)$")
_DESCRIPTION = re.compile(r"(?:\b(?:is|was|are|were)|,) an? ((?:[\w-]+(?:, | and | |\b)){1,8})")
_NO_KIND = term_set("person man woman one member part type kind former known")


def split_name(name: str) -> tuple[str, str]:
    """A name without and with only its qualifier: "Ada Voss" and "painter" in "Ada Voss (painter)"."""
    return _QUALIFIER.sub("", name), " ".join(a or b for a, b in _QUALIFIER.findall(name))


def kind_words(text: str) -> list[str]:
    """What a text says that something is: "chemist" in "Ada Voss is a Danish chemist from Odense"."""
    kinds = []
    for description in _DESCRIPTION.findall(text):
        for word in re.findall(r"[\w-]+", description):
            if word in FUNCTION_WORDS - {"and"}:
                break
            kinds += [word] if word.islower() and set(terms(word)) - _NO_KIND else []
    return kinds


@dataclass(frozen=True)
class Identity:
    """What an answer tells of its subject beyond the name."""

    kinds: frozenset[str]
    marks: frozenset[str]  # other names, and numbers

    @classmethod
    def of(cls, subject: str, said: str) -> Self:
        bare, qualifier = split_name(subject)
        marks = [*(said[start:end] for start, end in name_spans(said)), *re.findall(r"\d{2,}(?:\.\d+)?", said)]
        own = set(terms(bare))
        kinds = set(terms(" ".join([qualifier, *kind_words(said)]))) - own
        return cls(frozenset(kinds), frozenset(terms(" ".join(marks))) - own)

    def matches(self, lead: Set[str], whole: Set[str]) -> bool | None:
        """Given the terms of a page's opening and of all of it: the same thing, another, or no telling."""
        if self.kinds & lead or len(self.marks & whole) >= max(2, len(self.marks) / 2):
            return True
        return False if self.kinds else None
