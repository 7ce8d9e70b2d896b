"""The wording that the terminal, the review page and the spreadsheet share."""

import json

from claimsift.plain import one_line, plain
from claimsift.records import Claim, passage_name

__all__ = [
    "as_text",
    "briefly",
    "citation_notes",
    "count",
    "is_safe_link",
    "one_line",
    "outcome",
    "percent",
    "plain",
    "review_note",
    "why",
]

_CITED = {True: "supports it", False: "does not support it", None: "was not checked"}
_REASONS = {
    "value_matches": "The source gives the same value.",
    "terms_match": "The source says the same.",
    "entailed": "It follows from the source.",
    "value_differs": "The source gives another value.",
    "kind_differs": "The source names another kind.",
    "marked_absent": "The source marks it as absent.",
    "marked_present": "The source marks it as present.",
    "contradicted": "The source contradicts it.",
    "unknown_subject": "No source is about this subject.",
    "nothing_found": "No relevant document was found.",
    "source_silent": "The source does not say.",
    "sources_conflict": "The sources disagree.",
    "subjective": "This is an opinion.",
    "unchecked": "Left out on request.",
}


def outcome(claim: Claim) -> str:
    """The verdict or, for a claim that has none, `error` or `unchecked`."""
    return claim.verdict or ("error" if claim.error else "unchecked")


def why(claim: Claim) -> str:
    """The outcome's reason as a sentence."""
    return claim.error or claim.explanation or _REASONS.get(claim.reason or "", claim.reason or "")


def review_note(claim: Claim) -> str | None:
    """What a reviewer has had to do with the verdict."""
    if claim.lapsed_review:
        return f"{claim.lapsed_review.heading} That has lapsed, because the evidence has changed."
    if not claim.review or not claim.model_finding:
        return None
    if claim.model_finding.verdict == claim.verdict:
        return f"{claim.review.heading} The model agreed. {claim.review.why}".strip()
    return f"{claim.review.heading} The model said {str(claim.model_finding.verdict).replace('_', ' ')}."


def citation_notes(claim: Claim) -> list[str]:
    """What each of its citations points to, and whether that supports it."""
    return [
        f"Cites {citation.mark}: {passage_name(citation.source)} {_CITED[citation.supports]}."
        if citation.source
        else f"Cites {citation.mark}: there is no such passage."
        for citation in claim.citations
    ]


def briefly(failure: str) -> str:
    """A failure of the gate without the claims that it names, for a view that lists those apart."""
    return failure.partition(":")[0] if failure.startswith(("not grounded", "bad citation")) else failure


def is_safe_link(url: str | None) -> bool:
    """Only http, https and file addresses may be opened by a click."""
    return url is not None and url.lower().startswith(("http://", "https://", "file:/")) and url.isprintable()


def percent(score: float | None) -> str:
    """A score that never rounds to a perfect one."""
    if score is None:
        return "n/a"
    return f"{min(max(score, 0.001), 0.999):.1%}".replace(".0%", "%") if 0 < score < 1 else f"{score:.0%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_text(value: object) -> str:
    """A metadata value as it is shown: strings as they are, the rest as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
