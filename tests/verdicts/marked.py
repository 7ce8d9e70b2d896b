"""Answers whose details are marked with the verdict that they should get.

{+187 g}            supported
{-IP68}             refuted;  {-IP68|IP54} also wants "IP54" in the correction
{?waterproof}       no_evidence;  {?great|subjective} also wants that reason
{~128 GB}           anything but supported
{^128 GB}           anything but refuted
"""

import re
from dataclasses import dataclass

import pytest

from claimsift import Row

MARK = re.compile(r"\{([-+?~^])([^{}|]+)(?:\|([^{}]+))?\}")
VERDICTS = {
    "+": {"supported"},
    "-": {"refuted"},
    "?": {"no_evidence"},
    "~": {"refuted", "no_evidence"},
    "^": {"supported", "no_evidence"},
}


@dataclass(frozen=True)
class Case:
    evidence: str | tuple[str, ...] | None  # None: judged against the verifier's index
    marked: str
    sign: str
    start: int
    end: int
    extra: str | None

    @property
    def answer(self):
        return unmarked(self.marked)

    @property
    def detail(self):
        return self.answer[self.start : self.end]


def unmarked(text):
    return MARK.sub(r"\2", text)


def against(evidence, *answers):
    """One case for each marked detail of each answer."""
    cases = []
    for marked in answers:
        for mark in MARK.finditer(marked):
            start = len(unmarked(marked[: mark.start()]))
            cases.append(Case(evidence, marked, mark[1], start, start + len(mark[2]), mark[3]))
    return cases


def each(*groups, known_misses=()):
    """Parametrise a test with the cases of these groups. `known_misses` holds (detail, part of the evidence) pairs."""
    cases = [case for group in groups for case in group]
    # Not strict: 8-bit arithmetic differs a little between processors, and some of these lie near a threshold.
    known_miss = pytest.mark.xfail(reason="the judge gets this wrong, or is unsure")

    def is_known(case):
        return any(case.detail == detail and part in str(case.evidence) for detail, part in known_misses)

    params = [pytest.param(case, marks=[known_miss] if is_known(case) else []) for case in cases]
    return pytest.mark.parametrize("case", params, ids=[f"{case.sign}{case.detail}" for case in cases])


def verify_all(verifier, *groups):
    """Verify each distinct row once, in one batch."""
    keys = list(dict.fromkeys((case.evidence, case.answer) for group in groups for case in group))
    rows = [Row(answer=answer, context=evidence) for evidence, answer in keys]
    return dict(zip(keys, verifier.verify_many(rows), strict=True))


def claim_at(claims, start, end):
    """The claim whose span fits this stretch best, or None if none touches it."""

    def fit(claim):
        shared = min(end, claim.span[1]) - max(start, claim.span[0])
        return shared, claim.span[0] - claim.span[1]

    best = max(claims, key=fit, default=None)
    return best if best and fit(best)[0] > 0 else None


def check(case, reports):
    report = reports[case.evidence, case.answer]
    claim = claim_at(report.claims, case.start, case.end)
    assert claim, f"no claim covers {case.detail!r}: {[claim.text for claim in report.claims]}"
    quote = claim.evidence[0].quote if claim.evidence else None
    story = f"{claim.text!r} is {claim.verdict} ({claim.reason}, {claim.scores}), quoting {quote!r}"
    assert claim.verdict in VERDICTS[case.sign], story
    if case.extra and case.sign == "-":
        assert case.extra.lower() in (claim.correction or "").lower(), f"{story}, correction {claim.correction!r}"
    elif case.extra:
        assert claim.reason == case.extra, story
