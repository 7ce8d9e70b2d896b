"""Queries with no LLM."""

import re

from claimsift.language.words import FUNCTION_WORDS
from claimsift.records import Claim


def first_query(claim: Claim) -> str:
    """The subject's name, then the words of the claim that carry its meaning."""
    subject = claim.subject or ""
    own = {word.lower() for word in _words(subject)}
    words = [word for word in _words(claim.statement) if word.lower() not in FUNCTION_WORDS | own]
    if claim.detail:  # the detail's own words stay, even where the name has them too
        words += [word for word in _words(claim.detail.words) if word not in words and word.lower() in own]
    return " ".join([subject, *words]).strip() or claim.statement


def _words(text: str) -> list[str]:
    return re.findall(r"[$€£]?[^\W_](?:[^\s()\"“”]*[\w+%])?", re.sub(r"['’]s\b", "", text))
