"""What the review page knows about a run. Empty fields are left out and each quote is stored once."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

from claimsift.decisions.lessons import FORMAT_VERSION, Decision
from claimsift.gate import groundedness_text
from claimsift.records import Claim, Evidence, Report, Summary, passage_name
from claimsift.report.changes import changes
from claimsift.report.comparison import Comparison
from claimsift.report.text import as_text, briefly, citation_notes, is_safe_link, outcome, percent, review_note, why

_STATUS_ORDER = ("blocked", "to_correct", "unverified", "passed", "unchecked")
_UNNAMED = "(not named)"


def page_data(reports: Iterable[Report], comparison: Comparison | None = None) -> dict[str, Any]:
    answers = []
    quotes: dict[tuple[Any, ...], int] = {}
    summary = Summary()
    made_by: dict[str, None] = {}
    gated = False
    nearest: dict[str, list[str]] = {}
    digest = hashlib.sha256()  # names the run in the browser's storage, however its page was made
    for number, report in enumerate(reports, start=1):
        answers.append(_answer(report, number, quotes))
        nearest |= {_unknown_name(claim, report): claim.nearest for claim in report.claims if claim.nearest}
        digest.update(ascii((report.id, report.answer, report.run.index, report.run.decisions)).encode())
        summary += Summary.of(report.claims)
        gated |= report.passed is False and not report.has_errors
        made_by |= dict.fromkeys([f"claimsift {report.run.version}".strip(), *report.run.models.values()])
    _give_keys(answers)
    if comparison:
        for answer, pair in zip(answers, comparison.pairs, strict=False):  # an unfinished run may have grown
            answer |= _filled(change=pair.change)
    answers.sort(key=lambda answer: (answer.get("change") != "newly_failing", *_urgency(answer, gated)))
    unknown = Counter(name for answer in answers for name in answer.get("unknown", ()))
    grounded = [answer["isGrounded"] for answer in answers if "isGrounded" in answer]
    return {
        "id": digest.hexdigest()[:16],
        "decisionsVersion": FORMAT_VERSION,
        "answers": answers,
        "quotes": [_filled(**dict(quote)) for quote in quotes],
        "summary": summary.model_dump(),
        "precision": percent(summary.factual_precision),
        "coverage": percent(summary.coverage),
        "grounded": grounded and [percent(sum(grounded) / len(grounded)), sum(grounded), len(grounded)],
        "unknown": [[name, total, nearest.get(name, [])] for name, total in unknown.most_common()],
        "unnamed": _UNNAMED,
        "madeBy": list(made_by),
        "earlier": comparison and {"added": len(comparison.added), "removed": len(comparison.removed)},
    }


def _give_keys(answers: list[dict[str, Any]]) -> None:
    """The address names an answer by its id, and by a number too if the id comes again."""
    seen: Counter[str] = Counter()
    for answer in answers:
        seen[name := answer["name"]] += 1
        answer["key"] = name if seen[name] == 1 else f"{name} ({seen[name]})"


def _urgency(answer: dict[str, Any], gated: bool) -> tuple[int, ...]:
    """Blocked answers come first. With no gate only errors block, and wrong answers matter more than those."""
    rank = _STATUS_ORDER.index(answer["status"])
    none_refuted = all(claim["outcome"] != "refuted" for claim in answer["claims"])
    return (rank, none_refuted) if gated else (none_refuted, rank)


def _status(report: Report) -> str:
    if report.passed is False or report.has_errors:
        return "blocked"
    if report.unchecked:
        return "unchecked"
    if report.refuted:
        return "to_correct"
    return "passed" if report.supported else "unverified"


def _unknown_name(claim: Claim, report: Report) -> str:
    return claim.subject or report.subject or _UNNAMED


def _answer(report: Report, number: int, quotes: dict[tuple[Any, ...], int]) -> dict[str, Any]:
    unknown = [claim for claim in report.claims if claim.reason == "unknown_subject"]
    suggested = changes(report)
    sentences: dict[str, int] = {}
    claims = [
        _claim(claim, len(report.answer), quotes, sentences) | _filled(badCitations=faults)
        for claim, faults in zip(report.claims, report.citation_faults(), strict=True)
    ]
    return {
        "name": f"Answer {number}" if report.id is None else str(report.id),
        "status": _status(report),
        "text": report.answer,
        "claims": claims,
        "sentences": list(sentences),
        **_groundedness(report.summary),
        **_filled(
            subject=report.subject,
            question=report.question,
            history=report.history,
            link=report.url if is_safe_link(report.url) else None,
            error=report.error,
            abstained=report.abstained or None,
            failures=list(map(briefly, report.failures)) if report.error is None else None,
            notes=report.notes,
            suggestion=suggested.pieces,
            unfixed=[claim.statement for claim in suggested.unfixed] if report.suggestion else None,
            skipped=[[skipped.text, skipped.reason] for skipped in report.skipped],
            unknown=list(dict.fromkeys(_unknown_name(claim, report) for claim in unknown)),
            metadata=[[name, as_text(value)] for name, value in report.metadata.items() if value not in (None, "")],
        ),
    }


def _groundedness(summary: Summary) -> dict[str, Any]:
    if summary.grounded is None:
        return {}
    rated = {"isGrounded": summary.grounded, "groundedness": groundedness_text(summary)}
    return rated | _filled(causes=summary.ungrounded_claims)


def _claim(
    claim: Claim, answer_length: int, quotes: dict[tuple[Any, ...], int], sentences: dict[str, int]
) -> dict[str, Any]:
    return _filled(
        text=claim.statement,
        subject=claim.subject,
        span=claim.span if claim.span and 0 <= claim.span[0] < claim.span[1] <= answer_length else None,
        outcome="opinion" if claim.reason == "subjective" else outcome(claim),
        reason=claim.reason,
        why=why(claim),
        correction=claim.correction,
        decidedBy=claim.decided_by,
        support=None if claim.support is None else f"{claim.support:.2f}",
        queries=claim.queries,
        notes=claim.notes,
        citations=citation_notes(claim),
        review=review_note(claim),
        hasLapsed=claim.lapsed_review is not None,
        point=_point(claim, sentences),
        quotes=[quotes.setdefault(_quote(evidence), len(quotes)) for evidence in claim.evidence],
    )


def _point(claim: Claim, sentences: dict[str, int]) -> dict[str, Any] | None:
    """What the page needs, beyond what it shows, to write a decision on the claim."""
    if (decision := Decision.accepting(claim)) is None:
        return None
    places = _filled(sentence=sentences.setdefault(decision.sentence, len(sentences)), start=decision.start)
    return {
        "detail": decision.detail,
        "modelVerdict": decision.model_verdict,
        "quotes": len(decision.evidence),
        **places,
    }


def _quote(evidence: Evidence) -> tuple[Any, ...]:
    fields = evidence.model_dump(include={"quote", "source", "title", "location", "stance", "published"})
    name = passage_name(evidence.source)
    link = evidence.url if is_safe_link(evidence.url) else None
    return (*fields.items(), ("link", link), ("name", None if name == evidence.source else name))


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
