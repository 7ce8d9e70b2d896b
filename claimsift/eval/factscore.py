"""FActScore: the share of a response's facts that a knowledge source supports."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from claimsift.errors import InputError
from claimsift.eval import inputs
from claimsift.eval.inputs import Entry, File, Rows, grouped, read_entries, read_label
from claimsift.eval.knowledge import read_pages
from claimsift.eval.metrics import figures, length_penalty, resampled_mean, resampled_totals, share
from claimsift.eval.runs import Evaluation, Figures, Progress, errors_in, failures, make_verifier, run_of, verify_all
from claimsift.readers.answers import roles as usual
from claimsift.readers.answers.roles import Roles
from claimsift.records import ContextItem, Report, Row

_COLUMNS = Roles(
    {
        "model": "model; model_name",
        "topic": f"topic; entity; {usual.SUBJECT}",
        "output": f"output; {usual.ANSWER}",
        "annotations": "annotations",
        "id": usual.ID,
    },
    main=("output",),
)
_LABELS = {
    "S": inputs.SUPPORTED,
    "NS": f"{inputs.UNSUPPORTED}, {inputs.REFUTED}, {inputs.NO_EVIDENCE}",
    "IR": "irrelevant, IR",
}


class HumanComparison(Figures):
    """Against the labels, on the responses that both sides scored. No length penalty applies."""

    responses: int
    facts: int = Field(description="The facts labelled S or NS that got a verdict.")
    agreement: float | None
    human_score: float | None
    estimate: float | None
    error: float | None = Field(description="estimate - human_score")


class FactScores(Figures):
    score: float | None
    init_score: float | None
    respond_ratio: float | None
    num_facts_per_response: float | None
    responses: int
    scored: int
    abstained: int
    unknown_topics: list[str]
    human: HumanComparison | None


class FactScoreSummary(FactScores, Evaluation):
    """The figures over all responses, and for each model."""

    evaluation: str = "factscore"
    gamma: float
    by_model: dict[str, FactScores]


@dataclass
class _Response:
    model: str
    place: str
    row: Row
    facts: list[tuple[str, str]]  # those that people labelled: (text, label)
    report: Report | None = None
    facts_report: Report | None = None


def evaluate_factscore(
    responses: Rows,
    *,
    knowledge: File | None = None,
    gamma: float = 10,
    use_atomic_facts: bool = False,
    use_model_facts: bool = False,
    limit: int | None = None,
    seed: int = 0,
    trail: File | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> FactScoreSummary:
    """Score rows of `topic` and `output` against FActScore's `knowledge` file, or the sources in `options`.

    `options` are those of a Verifier. Instead of splitting the output, `use_atomic_facts` scores the facts that people
    labelled, and `use_model_facts` the `model-atomic-facts`, as FActScore's own `--use_atomic_facts` does.
    """
    if not gamma >= 0:
        raise InputError(f"gamma is {gamma}. Give 0 for no length penalty, or a number of facts.")
    if knowledge and options.get("index"):
        raise InputError("There are two knowledge sources. Give either --knowledge or an index.")
    if use_atomic_facts and use_model_facts:
        raise InputError("--use-atomic-facts and --use-model-facts choose different facts. Give one of them.")
    entries = grouped(read_entries(responses, _COLUMNS), "model", limit)
    given = [_response(model, entry, use_model_facts) for model, entry in entries]
    if use_model_facts and not any(response.row.claims for response in given):
        raise InputError("No row has annotations with model-atomic-facts. Leave out --use-model-facts.")
    if use_atomic_facts and not any(response.facts for response in given):
        raise InputError("No row has annotations with human-atomic-facts. Leave out --use-atomic-facts.")
    if knowledge:
        _add_pages(given, knowledge)
    verifier = make_verifier(options, (response.row for response in given), "--knowledge, --index or --docs")

    to_score = [] if use_atomic_facts else given
    labelled = [response for response in given if response.facts or use_atomic_facts]
    rows = [response.row for response in to_score] + [_with_facts(response) for response in labelled]
    reports = verify_all(verifier, rows, trail, progress)
    for response, report in zip(to_score, reports, strict=False):
        response.report = report
    for response, report in zip(labelled, reports[len(to_score) :], strict=True):
        response.facts_report, response.report = report, response.report or report

    models = dict.fromkeys(response.model for response in given)
    return FactScoreSummary(
        **dict(_scores(given, gamma, seed)),
        **failures(errors_in((response.place for response in to_score + labelled), reports)),
        gamma=gamma,
        by_model={name: _scores([r for r in given if r.model == name], gamma, seed) for name in models},
        run=run_of(reports),
    )


def _response(model: str, entry: Entry, use_model_facts: bool) -> _Response:
    row = entry.row(
        subject=entry.filled("topic"), answer=entry.text("output", required=True), metadata={"model": model}
    )
    if use_model_facts:
        row.claims = [text for text, _ in _annotated_facts(entry, "model-atomic-facts")]
    human_facts = _annotated_facts(entry, "human-atomic-facts", is_optional=use_model_facts)
    labelled = [
        (text, read_label(label, _LABELS, f"{entry.place}, fact {number}"))
        for number, (text, label) in enumerate(human_facts, 1)
    ]
    return _Response(model, entry.place, row, labelled)


def _annotated_facts(entry: Entry, kind: str, *, is_optional: bool = False) -> list[tuple[str, Any]]:
    """The text and the label, if any, of each fact of one kind in the row's annotations."""
    annotations = entry.get("annotations") or []
    try:
        sentences = (json.loads(annotations) if isinstance(annotations, str) else annotations) or []
        lists = [sentence.get(kind) if is_optional else sentence[kind] for sentence in sentences]
        return [(fact["text"].strip(), fact.get("label")) for facts in lists for fact in facts or []]
    except (ValueError, TypeError, KeyError, AttributeError):
        shape = json.dumps([{kind: [{"text": "...", "label": "S"}]}])
        raise InputError(f"{entry.place}: its annotations cannot be read. Write them as {shape}.") from None


def _add_pages(responses: Sequence[_Response], knowledge: File) -> None:
    pages = read_pages(knowledge, {response.row.subject or "" for response in responses})
    for row in (response.row for response in responses):
        row.context = []
        if page := pages.get(row.subject or ""):
            # As a record, it is cut into the passages that indexing the file would give.
            record = json.dumps({"title": row.subject, "text": page}, ensure_ascii=False)
            row.context = [ContextItem(text=record, title=row.subject, id=f"{knowledge}#{row.subject}")]


def _with_facts(response: _Response) -> Row:
    metadata = response.row.metadata | {"labels": [label for _, label in response.facts]}
    return response.row.model_copy(update={"claims": [text for text, _ in response.facts], "metadata": metadata})


def _abstains(report: Report) -> bool:
    """It has no facts, or opens with a refusal, whatever excuses follow."""
    if not report.claims:
        return True
    first_claim = report.claims[0].span[0] if report.claims[0].span else 0
    return any(part.reason == "refusal" and part.span and part.span[0] < first_claim for part in report.skipped)


def _is_unknown(row: Row, report: Report) -> bool:
    """True if the knowledge source has nothing on the row's topic."""
    if row.context is not None:
        return not row.context
    facts = [claim for claim in report.claims if claim.verdict and not claim.subjective]
    about_topic = [claim for claim in facts if claim.subject == row.subject] or facts
    return bool(facts) and all(claim.reason == "unknown_subject" for claim in about_topic)


def _scores(responses: Sequence[_Response], gamma: float, seed: int) -> FactScores:
    read = [(r, r.report) for r in responses if r.report and not (r.report.error or r.report.unchecked)]
    answered = [(response, report) for response, report in read if not _abstains(report)]
    unknown = dict.fromkeys(r.row.subject or "" for r, report in answered if _is_unknown(r.row, report))
    scored = [
        (response, report.summary.supported_share, len(report.claims))
        for response, report in answered
        if response.row.subject not in unknown and report.summary.supported_share is not None
    ]
    return FactScores(
        **figures(
            score=resampled_mean([own * length_penalty(facts, gamma) for _, own, facts in scored], seed),
            init_score=resampled_mean([own for _, own, _ in scored], seed),
            respond_ratio=resampled_mean([not _abstains(report) for _, report in read], seed),
            num_facts_per_response=resampled_mean([len(report.claims) for _, report in answered], seed),
        ),
        responses=len(responses),
        scored=len(scored),
        abstained=len(read) - len(answered),
        unknown_topics=list(unknown),
        human=_compare([(response, own) for response, own, _ in scored if response.facts], seed),
    )


def _compare(scored: Sequence[tuple[_Response, float]], seed: int) -> HumanComparison | None:
    """An irrelevant fact counts against the human score, as published, but nobody checked it, so it cannot agree."""
    if not scored:
        return None
    table = []
    for response, own in scored:
        labels = [label for _, label in response.facts]
        claims = response.facts_report.claims if response.facts_report else []
        agrees = [
            (claim.verdict == "supported") == (label == "S")
            for claim, label in zip(claims, labels, strict=False)  # a row that failed has no claims
            if claim.verdict and label != "IR"
        ]
        table.append([sum(agrees), len(agrees), labels.count("S") / len(labels), own])
    agreeing, facts, human, estimate = np.transpose(resampled_totals(table, seed))
    human, estimate = human / len(table), estimate / len(table)
    return HumanComparison(
        **figures(agreement=share(agreeing, facts), human_score=human, estimate=estimate, error=estimate - human),
        responses=len(table),
        facts=int(facts[0]),
    )
