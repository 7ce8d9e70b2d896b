"""The verdict that each claim gets at each value of a threshold."""

from collections.abc import Mapping, Sequence
from typing import Any

from claimsift.agent.verifier import Verifier
from claimsift.checker.choose import make_checker, make_weigher
from claimsift.checker.span_judge import SpanJudge
from claimsift.decisions.ledger import unreviewed
from claimsift.protocols import Checker, Score, name_of
from claimsift.records import Claim, Report, Row, Verdict
from claimsift.settings import Settings

Sweep = dict[float, list[Verdict | None]]

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 1.0)
_ROUNDING = 0.001  # of the scores in a trail


class Remembering:
    """A checker that scores no pair twice, so that verifying again at another threshold costs little."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._scores: dict[tuple[str, str], Score] = {}
        self.name = name_of(checker)
        self.reads_words = getattr(checker, "reads_words", None)

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._scores]
        fresh = dict(zip(new, self._checker.check(new) if new else [], strict=True))
        self._scores |= {
            pair: score.model_copy(update={"usage": {}}) for pair, score in fresh.items() if not score.error
        }
        return [fresh.get(pair) or self._scores[pair] for pair in pairs]


def remembering(settings: Settings, checker: object | None) -> object:
    """The judge, made to read nothing twice."""
    if isinstance(make_weigher(settings, checker), SpanJudge):
        return SpanJudge(settings, memory={})
    return Remembering(make_checker(settings, checker))


def only_claim(report: Report) -> Claim:
    return unreviewed(report.claims[0]) if report.claims else Claim(text=report.answer, error=report.error)


def sweep_by_verifying(
    options: Mapping[str, Any], rows: Sequence[Row], claims: Sequence[Claim], current: float
) -> Sweep:
    """Verify again. A score alone would not do: a claim that is no longer refuted goes on to other evidence."""
    sweep: Sweep = {}
    latest = list(claims)
    for threshold in sorted({*_THRESHOLDS, current}):
        if threshold == current:
            latest = list(claims)
        elif pending := [n for n, claim in enumerate(latest) if not sweep or _may_change(claim, threshold)]:
            verifier = Verifier(**{**options, "refute_threshold": threshold})
            for position, report in zip(pending, verifier.verify_many(rows[n] for n in pending), strict=True):
                latest[position] = only_claim(report)
        sweep[threshold] = [claim.verdict for claim in latest]
    return sweep


def _may_change(claim: Claim, higher: float) -> bool:
    return claim.reason == "sources_conflict" or _is_lifted(claim, higher + _ROUNDING)


def _is_lifted(claim: Claim, threshold: float) -> bool:
    return claim.verdict == "refuted" and claim.decided_by != "values" and (claim.contradiction or 0) <= threshold


def sweep_from_scores(claims: Sequence[Claim], current: float) -> Sweep:
    """From a trail, which shows what a higher threshold would lift, but not what a lower one would let through."""
    sweep: Sweep = {current: [claim.verdict for claim in claims]}
    for threshold in _THRESHOLDS:
        if threshold > current:
            sweep[threshold] = ["no_evidence" if _is_lifted(claim, threshold) else claim.verdict for claim in claims]
    return sweep


def support_sweep(claims: Sequence[Claim], current: float) -> Sweep:
    """From the recorded scores: the claims that would move between supported and no_evidence."""
    sweep: Sweep = {}
    for threshold in sorted({*_THRESHOLDS, current}):
        is_current = threshold == current
        sweep[threshold] = [claim.verdict if is_current else _verdict_at(claim, threshold) for claim in claims]
    return sweep


def _verdict_at(claim: Claim, support_threshold: float) -> Verdict | None:
    was_weighed = claim.verdict == "supported" or claim.reason == "source_silent"
    if not was_weighed or claim.support is None:
        return claim.verdict
    return "supported" if claim.support > support_threshold else "no_evidence"
