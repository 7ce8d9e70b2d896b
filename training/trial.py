"""The `scores` step: `verify` itself reads the labelled answers that the judges were not fitted on.

The judges' own examples would not do for this, since their added near misses make errors seem commoner than they are.
"""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from claimsift import Index, Verifier
from claimsift.claims.markup import overlap
from claimsift.models.chances import Calibration
from claimsift.records import Claim, Row
from claimsift.settings import load_settings
from training.job import Job
from training.marked import (
    REFUTED,
    SUPPORTED,
    MarkedAnswer,
    MarkedDetail,
    group_of,
    groups_in,
    is_held_out,
    kind_of,
    outside_answers,
    read_lines,
)
from training.workshop import Workshop, row_of

_ALWAYS_IN_DOUBT = Calibration(1, (0, 0, 0), 0.5, 0.5, (0, 0, 0), sure=(2, 2, 2))  # so both models read every claim


def scores(job: Job) -> None:
    """Our own answers serve only where there are no others: they too are made of near misses."""
    job.write_numbers("calibration", asdict(_ALWAYS_IN_DOUBT))
    trials = {"own": _own, "details": _details, "responses": _responses, "pairs": _pairs}
    for path in [*job.unmarked_files(), *job.suites()] or job.own_files():
        kind = kind_of(path)
        job.keep("scores", path, (answer | {"kind": kind} for answer in trials[kind](path)))


def _own(path: Path) -> Iterator[dict]:
    groups, workshop = groups_in(path), Workshop(load_settings())
    for group in [group for group in groups if is_held_out(group.name, "own")] or groups[:1]:
        verifier = Verifier(retrievers=[workshop.retriever_over(group)])
        yield from _scored_answers(verifier, group.answers(random.Random(0)))


def _details(suite: Path) -> Iterator[dict]:
    answers = [answer for answer, _ in outside_answers(suite) if is_held_out(answer.group, suite.parent.name)]
    with tempfile.TemporaryDirectory() as folder, Index(folder) as index:
        if answers:
            index.add(suite.parent / "docs")
            yield from _scored_answers(Verifier(index, no_cache=True), answers)


def _scored_answers(verifier: Verifier, answers: Sequence[MarkedAnswer]) -> Iterator[dict]:
    for answer, report in zip(answers, verifier.verify_many(map(row_of, answers)), strict=True):
        claims = [_scored(claim, _label_of(claim, answer.details)) for claim in report.claims]
        yield {"group": answer.group, "claims": claims}


def _label_of(claim: Claim, details: Sequence[MarkedDetail]) -> str | None:
    """One wrong detail makes a claim wrong. Other mixtures have no label."""
    labels = {detail.label for detail in details if overlap(detail.span, claim.span)}
    if REFUTED in labels:
        return REFUTED
    return labels.pop() if len(labels) == 1 else None


def _responses(path: Path) -> Iterator[dict]:
    grouped = [(group_of(" ".join(response["context"])), response) for response in read_lines(path)]
    held_out = [(group, response) for group, response in grouped if is_held_out(group, "responses")]
    rows = (Row(answer=r["answer"], question=r.get("question"), context=r["context"]) for _, r in held_out)
    for (group, response), report in zip(held_out, Verifier(no_cache=True).verify_many(rows), strict=True):
        claims = []
        for claim in (claim for claim in report.claims if claim.reason != "subjective"):
            marks = (wrong["label"] for wrong in response["wrong"] if overlap(wrong["span"], claim.span))
            claims.append(_scored(claim, next(marks, SUPPORTED)))
        yield {"group": group, "claims": claims, "is_wrong": bool(response["wrong"])}


def _pairs(path: Path) -> Iterator[dict]:
    pairs = [pair for pair in read_lines(path) if is_held_out(group_of(pair["doc"]), pair["set"])]
    rows = (Row(answer=pair["claim"], claims=[pair["claim"]], context=[pair["doc"]]) for pair in pairs)
    for pair, report in zip(pairs, Verifier(no_cache=True).verify_many(rows), strict=True):
        yield {"group": group_of(pair["doc"]), "claims": [_scored(claim, pair["label"]) for claim in report.claims]}


def _scored(claim: Claim, label: str | None) -> dict:
    """`support` is for a claim that no model read."""
    read = {step.by: (step.support, step.contradiction) for step in claim.scores}
    return {"label": label, "support": claim.support or 0.0, **read}
