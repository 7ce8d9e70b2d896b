"""Holding an LLM's claims against the answer: where each one stands, and whether it says what the answer says."""

import re
from collections.abc import Sequence

from claimsift.documents import Span
from claimsift.language.digits import digits_at
from claimsift.language.number_words import words_at
from claimsift.language.numbers import MAGNITUDES
from claimsift.language.words import is_negated, plain_words, terms
from claimsift.records import Claim, Row

_NUMBER_START = re.compile(r"\d+|[^\W\d_]+")
_NOT_A_VALUE = re.compile(r"\[\d{1,3}\]|^[ \t]*\d{1,2}[.)]\s|</?[a-z][^<>]*>", re.MULTILINE)  # citations, bullets, tags
_NAME_WITH_NUMBER = re.compile(r"\b[A-Z][A-Za-z]*[ -]?\d+(?:\.\d+)?")
_WORD = re.compile(r"\w+(?:[.,]\d\w*)*")
_BETWEEN_WORDS = r"(?:</?[a-z][^<>]{0,80}>|[\W_]){0,8}"
_MARKUP = "*_`"


def numbers(text: str) -> set[str]:
    """The numbers in a text, those inside names too, spelled one way: "1,200" is 1200, and "two" is 2."""
    text, found, position = _NOT_A_VALUE.sub(" ", text), set(), 0
    while word := _NUMBER_START.search(text, position):
        number = digits_at(text, word.start()) or words_at(text, word.start())
        position = number.end if number else word.end()
        if number is None:  # a part of a version such as 5.3.1, or a word such as "million"
            amount = float(word[0]) if word[0].isdecimal() else MAGNITUDES.get(word[0].lower())
        else:
            is_mostly_a_noun = number.form == "share" or text[word.start() : number.end].lower() == "one"
            amount = None if is_mostly_a_noun else number.amount
        if amount is not None:
            found.add(f"{amount:.15g}")
    return found


class Wording:
    """All that a claim may be made of: the answer, and the names that the subject and the question add."""

    def __init__(self, row: Row) -> None:
        said = "\n".join([row.answer, row.subject or "", *(row.claims or [])])
        # A number in the question counts only as part of a name. The answer may well deny any other.
        names = _NAME_WITH_NUMBER.findall((row.question or "")[1:])
        self._numbers = numbers(said) | numbers(" ".join(names))
        self._terms = set(terms(f"{said} {row.question or ''}"))

    def objection(self, claim: str) -> str | None:
        """Say why the claim is not the answer's, if it is not."""
        if invented := numbers(claim) - self._numbers:
            return f"the answer does not have the number {min(invented)}"
        words = set(terms(claim))
        if 2 * len(words & self._terms) < len(words) or not words:
            return "most of its words are not the answer's"
        return None


def carries(claims: Sequence[str], detail: str) -> bool:
    """Whether the claims, between them, keep all of the detail's numbers and most of its words."""
    said, words = " ".join(claims), set(terms(detail))
    return bool(claims) and numbers(detail) <= numbers(said) and 2 * len(words.intersection(terms(said))) >= len(words)


def flips(claim: Claim, built_in: Sequence[Claim]) -> bool:
    """Whether the claim affirms a detail that the built-in splitter reads as denied, or the reverse."""
    start, end = claim.span or (0, 0)
    same = [other for other in built_in if other.span and other.span[0] < end and start < other.span[1]]
    return bool(same) and all(is_negated(other.text) != is_negated(claim.text) for other in same)


def find_quote(answer: str, sentence: Span, quote: str) -> Span | None:
    """Find the quoted words in a sentence, whatever their letter case and the markup between them."""
    quote = quote.strip().strip(_MARKUP).removesuffix(".")
    if not (words := plain_words(quote)):
        return None
    for pattern in (re.escape(quote), _BETWEEN_WORDS.join(words)):
        whole_words = rf"(?<![A-Za-z0-9])(?<!\d[.,]){pattern}(?![A-Za-z0-9])(?![.,]\d)"
        if found := re.compile(whole_words, re.IGNORECASE).search(answer, *sentence):
            return found.span()
    return None


def span_of_words(answer: str, within: Span, claim: str, siblings: Sequence[str]) -> Span | None:
    """From the first to the last of the claim's words, leaving out those that its sibling claims have too."""
    own = set(terms(claim))
    for wanted in (own.difference(*map(terms, siblings)), own):
        if found := [word for word in _WORD.finditer(answer, *within) if wanted.intersection(terms(word[0]))]:
            return found[0].start(), found[-1].end()
    return None
