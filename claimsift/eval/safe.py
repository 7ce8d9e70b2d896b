"""SAFE: the supported, unsupported and irrelevant claims of long responses, and F1@K."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from claimsift.agent.verifier import Verifier
from claimsift.claims.llm_decomposer import LlmDecomposer
from claimsift.claims.splitter import Splitter
from claimsift.errors import InputError
from claimsift.eval.inputs import File, Rows, grouped, read_entries
from claimsift.eval.metrics import f1_at_k, figures, resampled_mean
from claimsift.eval.relevance import IRRELEVANT, RelevantOnly
from claimsift.eval.runs import Evaluation, Figures, Progress, errors_in, failures, make_verifier, run_of, verify_all
from claimsift.llm import make_llm
from claimsift.models.encoder import load_encoder
from claimsift.readers.answers import roles as usual
from claimsift.readers.answers.roles import Roles
from claimsift.records import Report
from claimsift.retrievers.routing import Sources

_COLUMNS = Roles(
    {
        "model": "model; model_name",
        "prompt": f"prompt; {usual.QUESTION}",
        "response": f"response; {usual.ANSWER}",
        "subject": usual.SUBJECT,
        "context": usual.CONTEXT,
        "id": usual.ID,
    },
    main=("response",),
)
_SOURCES = "--web, --index or --docs"


class SafeScores(Figures):
    """Counts are totals, and the other figures are means over the scored responses."""

    f1_at_k: float | None
    supported_share: float | None = Field(description="SAFE's precision, over the responses with a relevant claim.")
    supported: int
    not_supported: int
    irrelevant: int
    supported_per_response: float | None
    not_supported_per_response: float | None
    irrelevant_per_response: float | None
    responses: int
    scored: int


class SafeSummary(SafeScores, Evaluation):
    """The figures over all responses, and for each model."""

    evaluation: str = "safe"
    k: int
    by_model: dict[str, SafeScores]


def evaluate_safe(
    responses: Rows,
    *,
    k: int = 100,
    limit: int | None = None,
    seed: int = 0,
    trail: File | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> SafeSummary:
    """Score rows of `prompt` and `response`. `options` are those of a Verifier, whose `llm` also judges relevance."""
    if k < 1:
        raise InputError(f"k is {k}. Give the number of supported claims that a reader wants, 1 or more.")
    entries = grouped(read_entries(responses, _COLUMNS), "model", limit)
    rows = [
        entry.row(
            question=entry.filled("prompt"), answer=entry.text("response", required=True), metadata={"model": name}
        )
        for name, entry in entries
    ]
    reports = verify_all(_relevant_only(make_verifier(options, rows, _SOURCES), options), rows, trail, progress)

    by_model: dict[str, list[Report]] = {}
    for (name, _), report in zip(entries, reports, strict=True):
        by_model.setdefault(name, []).append(report)
    return SafeSummary(
        **dict(_scores(reports, k, seed)),
        **failures(errors_in((entry.place for _, entry in entries), reports)),
        k=k,
        by_model={name: _scores(own, k, seed) for name, own in by_model.items()},
        run=run_of(reports),
    )


def _relevant_only(plain: Verifier, options: dict[str, Any]) -> Verifier:
    """The same verifier, with the relevance step after its splitting."""
    llm = make_llm(plain.settings, options.get("llm"))
    encoder = plain.index.encoder if plain.index else load_encoder(plain.settings)
    splitter = Splitter(Sources(plain.index, (), encoder, plain.settings).find_subjects, plain.settings)
    decomposer = options.get("decomposer") or (LlmDecomposer(llm, splitter) if llm else splitter)
    parts: dict[str, Any] = {"index": plain.index, "llm": llm, "decomposer": RelevantOnly(decomposer, encoder, llm)}
    return Verifier(**options | parts)


def _scores(reports: Sequence[Report], k: int, seed: int) -> SafeScores:
    # F1@K rewards the number of supported claims, so one failed claim would lower the score of its whole response.
    scored = [report for report in reports if not (report.has_errors or report.unchecked)]
    supported = [report.summary.supported for report in scored]
    not_supported = [report.summary.refuted + report.summary.no_evidence for report in scored]
    irrelevant = [sum(part.reason == IRRELEVANT for part in report.skipped) for report in scored]
    counts = list(zip(supported, not_supported, strict=True))
    return SafeScores(
        **figures(
            f1_at_k=resampled_mean([f1_at_k(yes, no, k) for yes, no in counts], seed),
            supported_share=resampled_mean([yes / (yes + no) for yes, no in counts if yes + no], seed),
            supported_per_response=resampled_mean(supported, seed),
            not_supported_per_response=resampled_mean(not_supported, seed),
            irrelevant_per_response=resampled_mean(irrelevant, seed),
        ),
        supported=sum(supported),
        not_supported=sum(not_supported),
        irrelevant=sum(irrelevant),
        responses=len(reports),
        scored=len(scored),
    )
