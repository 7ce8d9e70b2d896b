"""The publication gate: whether a report passes, and why not."""

from collections.abc import Collection, Iterator
from typing import get_args

from claimsift.errors import InputError
from claimsift.groundedness import rate_groundedness
from claimsift.plain import one_line
from claimsift.records import Claim, Report, Summary
from claimsift.settings import FailOn, Settings

_FAIL_ON = get_args(FailOn)
_CAUSES_NAMED = 3
_USUAL_THRESHOLD = Settings.model_fields["grounded_threshold"].default


def gate_is_set(settings: Settings) -> bool:
    """Whether the user asked for a gate."""
    return bool(settings.fail_on) or settings.min_precision is not None or settings.min_coverage is not None


def apply_gate(report: Report, settings: Settings) -> None:
    """Set groundedness, `passed` and `failures`. With no gate asked for, a report passes unless it has errors."""
    rate_groundedness(report, settings.grounded_threshold)
    if report.unchecked and not report.has_errors:
        report.passed, report.failures = None, []
        return
    report.failures = list(_failures(report, settings.fail_on, settings.min_precision, settings.min_coverage))
    report.passed = not report.failures


def assert_verified(
    report: Report,
    *,
    fail_on: Collection[str] = ("refuted",),
    min_precision: float | None = None,
    min_coverage: float | None = None,
    grounded_threshold: float | None = None,
) -> None:
    """Raise AssertionError, showing the claims at fault and their evidence, unless the report passes this gate.

    A report with errors never passes, nor does one that sampling left out. Without `grounded_threshold`, the report's
    own `grounded` holds. The report is not changed.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    fail_on = [fail_on] if isinstance(fail_on, str) else list(fail_on)
    _check_arguments(
        fail_on, min_precision=min_precision, min_coverage=min_coverage, grounded_threshold=grounded_threshold
    )
    if report.unchecked:
        raise AssertionError("The answer was not verified: sampling left it out.")
    if grounded_threshold is not None or report.summary.grounded is None:  # as in a report of an earlier release
        report = report.model_copy()
        rate_groundedness(report, _USUAL_THRESHOLD if grounded_threshold is None else grounded_threshold)
    failures = list(_failures(report, fail_on, min_precision, min_coverage))
    if not failures:
        return
    name = "The answer" if report.id is None else f"Answer {one_line(report.id)}"
    lines = [f"{name} did not pass: {one_line('; '.join(failures))}", f"Answer: {one_line(report.answer, 500)}"]
    if report.summary.groundedness is not None:
        lines.append(f"Groundedness: {groundedness_text(report.summary)}")
    for claim, citation_faults in _in_doubt(report):
        lines += _claim_lines(claim, citation_faults)
    raise AssertionError("\n".join(lines))


def groundedness_text(summary: Summary) -> str:
    """The score with its verdict. It is cut short, not rounded, so that it never seems to reach a threshold."""
    return f"{_cut_short(summary.groundedness or 0)}, {'grounded' if summary.grounded else 'not grounded'}"


def causes_of(report: Report) -> list[str]:
    """The statements that keep an answer from being grounded. Several details may share one, which is given once."""
    return list(dict.fromkeys(claim.statement for claim in report.ungrounded))


def _cut_short(score: float) -> str:
    return f"{score:.4f}"[:-2]


def _in_doubt(report: Report) -> list[tuple[Claim, list[str]]]:
    """The claims to show, with the faults of their citations: the refuted, then the ungrounded, then the rest."""
    causes = report.summary.ungrounded_claims
    ranked = []
    for number, (claim, faults) in enumerate(zip(report.claims, report.citation_faults(), strict=True)):
        lacks_support = claim.verdict != "supported" and claim.reason != "unchecked"
        if lacks_support or faults or number in causes:
            rank = causes.index(number) if number in causes else len(causes)
            ranked.append(((claim.verdict != "refuted", rank, number), claim, faults))
    return [(claim, faults) for _, claim, faults in sorted(ranked)]


def _check_arguments(fail_on: list[str], **minimums: float | None) -> None:
    for name in fail_on:
        if name not in _FAIL_ON:
            raise InputError(f"fail_on has {name!r}. Use {' or '.join(map(repr, _FAIL_ON))}.")
    for name, minimum in minimums.items():
        if minimum is not None and not 0 <= minimum <= 1:
            raise InputError(f"{name} is {minimum!r}. Give a share from 0 to 1, such as 0.9.")


def _failures(
    report: Report, fail_on: Collection[str], min_precision: float | None, min_coverage: float | None
) -> Iterator[str]:
    if report.error is not None:
        yield f"could not be verified: {report.error}"
        return
    summary = Summary.of(report.claims)
    if summary.errors:
        yield f"{_claims(summary.errors)} could not be checked"
    if "refuted" in fail_on and summary.refuted:
        yield f"{_claims(summary.refuted)} refuted"
    unknown = [claim.subject or report.subject for claim in report.claims if claim.reason == "unknown_subject"]
    if "unknown_subject" in fail_on and unknown:
        yield f"no source for {', '.join(dict.fromkeys(name for name in unknown if name)) or 'the subject'}"
    if "ungrounded" in fail_on and report.summary.grounded is False:
        causes = [f"“{one_line(cause, 120)}”" for cause in causes_of(report)]
        yield f"not grounded ({_cut_short(report.summary.groundedness or 0)}): {_first_few(causes)}"
    if "bad_citation" in fail_on and (faults := report.bad_citations):
        yield f"bad citation: {_first_few([fault.removesuffix('.') for fault in faults])}"
    yield from _shortfall("factual precision", summary.factual_precision, min_precision)
    yield from _shortfall("coverage", summary.coverage, min_coverage)


def _first_few(causes: list[str]) -> str:
    more = f" and {len(causes) - _CAUSES_NAMED} more" if len(causes) > _CAUSES_NAMED else ""
    return "; ".join(causes[:_CAUSES_NAMED]) + more


def _shortfall(name: str, score: float | None, minimum: float | None) -> Iterator[str]:
    if minimum is None:
        return
    if score is None:
        yield f"no claim was decided, so there is no {name} to meet the minimum of {minimum:g}"
    elif score < minimum:
        shown = round(score, 2) if round(score, 2) < minimum else score  # never "0.9 is below 0.9"
        yield f"{name} {shown:g} is below the minimum of {minimum:g}"


def _claims(number: int) -> str:
    return f"{number} claim{'' if number == 1 else 's'}"


def _claim_lines(claim: Claim, citation_faults: list[str]) -> list[str]:
    details = [claim.error or claim.explanation or claim.reason, claim.correction and f"Correction: {claim.correction}"]
    details += [f"Bad citation: {fault}" for fault in citation_faults]
    for evidence in claim.evidence[:2]:
        place = f" ({evidence.location})" if evidence.location else ""
        details.append(f'"{one_line(evidence.quote, 300)}"{place} {evidence.url or evidence.source}')
    heading = f"  {(claim.verdict or 'error').replace('_', ' ')}: {one_line(claim.statement)}"
    return [heading, *(f"      {one_line(detail)}" for detail in details if detail)]
