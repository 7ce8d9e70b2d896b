"""What can be told without a model: which of a claim's words, names and numbers the passages hold."""

import re
from collections import Counter
from collections.abc import Iterable

from claimsift.checker.prose.parts import NEGATION
from claimsift.checker.prose.selection import Candidates
from claimsift.checker.prose.wording import answer_of, spaced
from claimsift.language.words import FUNCTION_WORDS, atoms, findable_terms, term, terms

_NUMBER_WORDS = {
    word: float(value)
    for value, word in enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2)
}
_NUMBER = re.compile(rf"\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+(?:\.\d+)?|\b(?:{'|'.join(_NUMBER_WORDS)})\b")
_AFTERNOON = re.compile(r"\b(\d{1,2})(?::\d\d)? ?p\.?m\b")
_NAME = re.compile(r"(?<=[^.!?\s] )[\"'“‘(]?([A-Z]\w+)")
_CLAUSE_END = re.compile(
    r"[.;] |\b(?:but|while|although|though|however|yet|despite)\b|(?:,|\band) (?=(?:it|they|the|there|has|is|does)\b)"
)


def missing_names(claim: str, candidates: Candidates) -> int:
    """How many capitalised words, other than a sentence's first, no passage holds."""
    names = set(terms(" ".join(_NAME.findall(claim))))
    return sum(found in names and not candidates.holds(found) for found in candidates.terms_of(claim))


def missing_numbers(claim: str, texts: Iterable[str]) -> int:
    text = " ".join(texts)
    held = _numbers(text) | {0.0}
    afternoons = {float(hour) for hour in _AFTERNOON.findall(claim.lower()) if float(hour) + 12 in held}
    return len(_numbers(claim) - held - afternoons)


def has_number(claim: str) -> bool:
    return bool(_numbers(claim))


def _numbers(text: str) -> set[float]:
    return {_NUMBER_WORDS.get(found) or float(found.replace(",", "")) for found in _NUMBER.findall(text.lower())}


def answers_named(claim: str, candidates: Candidates) -> Counter[str]:
    """Count the yes/no rows that the claim speaks of: those that agree, disagree, or say that it is unknown."""
    clauses = [(findable_terms(part), bool(NEGATION.search(part))) for part in _CLAUSE_END.split(claim.lower())]
    outcomes: dict[str, set[str]] = {}
    for passage in candidates.passages:
        if not (answer := answer_of(passage)) or not (head := _head(passage.label)):
            continue
        for held, is_negated in clauses:
            if head in held:
                agrees = (answer == "no") == is_negated
                outcome = "unknown" if answer == "unknown" else "agree" if agrees else "disagree"
                outcomes.setdefault(head, set()).add(outcome)
    return Counter(min(found) for found in outcomes.values())  # one row that agrees outweighs its namesakes


def _head(label: str) -> str:
    """The term that a mention of the label must hold: its last word, joined to the one before if it is a particle."""
    words = atoms(spaced(label.partition("(")[0]))
    if len(words) > 1 and (len(words[-1]) <= 2 or words[-1] in FUNCTION_WORDS | {"out", "off"}):
        return term(words[-2] + words[-1])
    return term(words[-1]) if words else ""
