"""The audit, put together."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from claimsift.errors import InputError
from claimsift.eval.audit import scores
from claimsift.eval.audit.labels import Labelled, decided_in, latest_decisions, read_labelled, reports_from, set_weights
from claimsift.eval.audit.plot import check_plot_name, write_plot
from claimsift.eval.audit.sweep import (
    Sweep,
    only_claim,
    remembering,
    support_sweep,
    sweep_by_verifying,
    sweep_from_scores,
)
from claimsift.eval.audit.thresholds import Point, Suggestion, suggest, trade_off, unite
from claimsift.eval.inputs import File, Rows
from claimsift.eval.runs import (
    Evaluation,
    Figures,
    Progress,
    failures,
    make_verifier,
    recording,
    run_of,
    settings_of,
    verify_all,
)
from claimsift.records import Report


class VerifierSummary(Figures, Evaluation):
    evaluation: str = "verifier"
    claims: int = Field(description="The labelled claims that got a verdict.")
    weighted: bool = Field(description="The shares are estimates for the whole run that the sample was drawn from.")
    accuracy: float | None
    by_verdict: dict[str, scores.VerdictScores]
    refutations: dict[str, scores.VerdictScores]
    confusion: dict[str, dict[str, int]] = Field(description="[label][verdict], in labelled claims.")
    weighted_confusion: dict[str, dict[str, float]]
    no_evidence: scores.Causes
    suggestion: Suggestion
    support_suggestion: Suggestion
    trade_off: list[Point]
    worst_mistakes: list[scores.Mistake]


def evaluate_verifier(
    labels: Rows,
    *,
    run: File | None = None,
    precision: float = 0.95,
    mistakes: int = 10,
    plot: File | None = None,
    seed: int = 0,
    trail: File | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> VerifierSummary:
    """Compare rows of `claim` and `label`, or decisions, with the verdicts in `run` or of `Verifier(**options)`.

    `precision` is what the suggested thresholds should reach, and `plot` an SVG file for the trade-off.
    """
    if not 0 < precision <= 1:
        raise InputError(f"precision is {precision}. Give a share above 0 and up to 1, such as 0.95.")
    if plot:
        check_plot_name(plot)
    labelled, notes = read_labelled(labels)
    are_decisions = labelled[0].decision is not None
    if run:
        given = len(labelled)
        labelled, reports = decided_in(run, labelled) if are_decisions else (labelled, reports_from(run, labelled))
        if left_out := given - len(labelled):
            notes.append(f"Decisions left out, because they have lapsed or their claim is not in the run: {left_out}.")
        sweep = _from_run(run, reports, trail, progress)
    else:
        labelled = latest_decisions(labelled) if are_decisions else labelled
        reports, sweep = _by_verifying(options, labelled, trail, progress)
    found = [only_claim(report) for report in reports]
    failed = failures((own.place, claim.error) for own, claim in zip(labelled, found, strict=True))

    judged = [position for position, claim in enumerate(found) if claim.verdict]
    if unchecked := len(found) - len(judged) - failed["errors"]:
        notes.append(f"Claims that the setting `only` or `sample` left unchecked: {unchecked}.")
    if lost := sum(any(verdicts[n] is None for verdicts in sweep.values()) for n in judged):
        notes.append(f"Claims that failed at some other threshold, and are not counted at that one: {lost}.")
    labelled, claims = [labelled[n] for n in judged], [found[n] for n in judged]
    sweep = {threshold: [verdicts[n] for n in judged] for threshold, verdicts in sweep.items()}
    set_weights(labelled)
    now = reports[0].run.thresholds
    summary = VerifierSummary(
        **scores.verdict_scores(labelled, [claim.verdict for claim in claims], seed),
        **failed,
        claims=len(claims),
        weighted=any(own.key for own in labelled),
        refutations=scores.refutations(labelled, claims, seed),
        no_evidence=scores.causes(labelled, claims, seed),
        suggestion=suggest(labelled, sweep, now, precision, seed),
        support_suggestion=suggest(labelled, support_sweep(claims, now["support"]), now, precision, seed, "supported"),
        trade_off=trade_off(labelled, sweep),
        worst_mistakes=scores.worst_mistakes(labelled, claims, max(mistakes, 0)),
        notes=notes,
        run=reports[0].run.model_copy(update={"usage": {}}) if run else run_of(reports),
    )
    unite(summary.suggestion, summary.support_suggestion)
    if (refuted := summary.by_verdict["refuted"]).precision == 1:
        lowest = 0.05 ** (1 / refuted.given)  # the exact one-sided 95% bound for independent claims
        summary.notes.append(
            f"No refutation was wrong, so resampling shows no spread. With {refuted.given} of them, "
            f"the true precision could still be as low as {lowest:.0%}."
        )
    if plot:
        write_plot(summary.trade_off, summary.suggestion, now["refute"], plot)
    return summary


def _from_run(run: File, reports: Sequence[Report], trail: File | None, progress: Progress | None) -> Sweep:
    thresholds = reports[0].run.thresholds
    if not {"support", "refute"} <= thresholds.keys() or any(report.run.thresholds != thresholds for report in reports):
        raise InputError(f"{run} was not made with one pair of thresholds. Give the trail of a single run.")
    with recording(trail, progress, len(reports)) as record:
        for report in reports:
            record(report)
    return sweep_from_scores([only_claim(report) for report in reports], thresholds["refute"])


def _by_verifying(
    options: Mapping[str, Any], labelled: Sequence[Labelled], trail: File | None, progress: Progress | None
) -> tuple[list[Report], Sweep]:
    rows = [claim.row for claim in labelled]
    options = {**options, "checker": remembering(settings_of(options), options.get("checker"))}
    verifier = make_verifier(options, rows, "the --run that they came from, or --index, --docs or --web")
    reports = verify_all(verifier, rows, trail, progress)
    claims, current = [only_claim(report) for report in reports], verifier.settings.refute_threshold
    return reports, sweep_by_verifying({**options, "index": verifier.index}, rows, claims, current)
