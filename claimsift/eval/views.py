"""Summaries as tables in the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table
from rich.text import Text

from claimsift.eval.runs import Figures
from claimsift.plain import one_line

if TYPE_CHECKING:
    from claimsift.eval.aggrefact import AggreFactSummary
    from claimsift.eval.audit.scores import Mistake
    from claimsift.eval.audit.summary import VerifierSummary
    from claimsift.eval.audit.thresholds import Suggestion
    from claimsift.eval.factscore import FactScoreSummary
    from claimsift.eval.safe import SafeSummary

View = Iterator[Table | Text]

_INTERVALS = "In brackets: 95% bootstrap intervals."
_CAUSES = {"search": "the search failed", "judge": "the judge missed it", "silent": "the source is silent"}


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Cells are Text, so that a name from a user's file is never read as markup."""
    table = Table(title=Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, min_width=len(title))
    for number, name in enumerate(header):
        table.add_column(Text(one_line(name, 60)), justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(cell, 60)) for cell in row))
    return table


def _figure(scores: Figures | None, name: str, scale: float = 100) -> str:
    if scores is None or (value := getattr(scores, name)) is None:
        return "n/a"
    bounds = scores.intervals.get(name)
    return f"{scale * value:.1f}" + (f" [{scale * bounds[0]:.1f}, {scale * bounds[1]:.1f}]" if bounds else "")


def factscore_view(summary: "FactScoreSummary") -> View:
    models = summary.by_model.values()
    rows: list[Sequence[object]] = [
        *([f"{name} (%)", *(_figure(m, name) for m in models)] for name in ("score", "init_score", "respond_ratio")),
        ["num_facts_per_response", *(_figure(m, "num_facts_per_response", 1) for m in models)],
        *([name, *(getattr(m, name) for m in models)] for name in ("responses", "scored", "abstained")),
        ["unknown topics", *(len(m.unknown_topics) for m in models)],
    ]
    if summary.human:
        names = {"agreement": "agreement (%)", "human_score": "human score (%)", "error": "error (points)"}
        rows += [[shown, *(_figure(m.human, name) for m in models)] for name, shown in names.items()]
    yield _table(f"FActScore, gamma {summary.gamma:g}", ["", *summary.by_model], rows)
    yield Text(_INTERVALS)


def safe_view(summary: "SafeSummary") -> View:
    models = summary.by_model.values()
    kinds = ("supported", "not_supported", "irrelevant")
    rows: list[Sequence[object]] = [
        [f"F1@{summary.k} (%)", *(_figure(m, "f1_at_k") for m in models)],
        ["supported share (%)", *(_figure(m, "supported_share") for m in models)],
        *([kind.replace("_", " "), *(_figure(m, f"{kind}_per_response", 1) for m in models)] for kind in kinds),
        *([name, *(getattr(m, name) for m in models)] for name in ("responses", "scored")),
    ]
    yield _table("SAFE, means per response", ["", *summary.by_model], rows)
    yield Text(_INTERVALS)


def aggrefact_view(summary: "AggreFactSummary") -> View:
    rows = [[name, own.pairs, _figure(own, "balanced_accuracy", 1)] for name, own in summary.datasets.items()]
    table = _table("LLM-AggreFact", ["data set", "pairs", "balanced accuracy"], rows)
    table.add_section()
    table.add_row("mean", str(summary.pairs - summary.errors), Text(_figure(summary, "balanced_accuracy", 1)))
    yield table
    speed = "" if summary.documents_per_minute is None else f", {summary.documents_per_minute:,.0f} documents a minute"
    yield Text(f"{one_line(summary.run.models['checker'])}{speed}. {_INTERVALS}")


def verifier_view(summary: "VerifierSummary") -> View:
    first, *others = summary.by_verdict.items()
    scores = [first, *((f"· by {name}", own) for name, own in summary.refutations.items()), *others]
    yield _table(
        f"{summary.claims:,} labelled claims, accuracy {_figure(summary, 'accuracy')}",
        ["verdict", "given", "precision (%)", "recall (%)"],
        ([name, own.given, _figure(own, "precision"), _figure(own, "recall")] for name, own in scores),
    )
    yield _table(
        "Confusion matrix",
        ["label \\ verdict", *summary.confusion],
        ([label, *row.values()] for label, row in summary.confusion.items()),
    )
    causes = summary.no_evidence
    yield _table(
        "Why no_evidence",
        ["cause", "claims", "share (%)"],
        ([words, causes.counts[cause], _figure(causes, cause)] for cause, words in _CAUSES.items()),
    )
    if summary.worst_mistakes:
        yield Text("Worst mistakes", "bold")
        yield from map(_mistake, summary.worst_mistakes)
    yield from _suggestion(summary.suggestion, "refuted", "refute_threshold", summary.run.thresholds["refute"])
    yield from _suggestion(
        summary.support_suggestion, "supported", "support_threshold", summary.run.thresholds["support"]
    )
    if settings := summary.suggestion.settings or summary.support_suggestion.settings:
        yield Text("Flags: " + " ".join(f"--{name.replace('_', '-')} {value}" for name, value in settings.items()))
        yield Text("Or in claimsift.toml:" + "".join(f"\n  {name} = {value}" for name, value in settings.items()))
    weighted = " Shares are weighted to the whole run; counts are not." if summary.weighted else ""
    yield Text(_INTERVALS + weighted)


def _mistake(mistake: "Mistake") -> Text:
    claim = mistake.claim
    lines = [
        f"{mistake.place}: labelled {mistake.label}, judged {claim.verdict} by {claim.decided_by} ({claim.reason})",
        f"Claim: {claim.statement}",
        *(f"Query: {query}" for query in claim.queries),
        *(f"Quote: {evidence.quote} ({evidence.location or evidence.title})" for evidence in claim.evidence[:1]),
        *(f"Link: {evidence.url or evidence.source}" for evidence in claim.evidence[:1]),
        claim.explanation,
    ]
    return Text("\n  ".join(one_line(line, 400) for line in lines if line) + "\n")


def _suggestion(suggestion: "Suggestion", verdict: str, setting: str, current: float) -> View:
    title = f"For a {verdict} precision of {100 * suggestion.wanted_precision:g}%"
    if suggestion.settings and suggestion.held_out:
        suggested = suggestion.settings[setting]
        both = {f"{suggested:g} (suggested)": suggestion.held_out, f"{current:g} (now)": suggestion.held_out_now}
        yield _table(
            f"{title}, on {suggestion.held_out.claims:,} held-out claims",
            [setting, "precision (%)", "recall (%)"],
            ([name, _figure(own, "precision"), _figure(own, "recall")] for name, own in both.items()),
        )
    else:
        yield Text(title, "bold")
    if suggestion.caution:
        yield Text(suggestion.caution)
