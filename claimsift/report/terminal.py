"""The terminal view: one answer's claims, and the totals of a run.

Users' text only ever goes into `Text` objects, which Rich does not read as markup.
"""

from collections.abc import Collection, Iterator

from rich.console import Console
from rich.style import Style
from rich.text import Text

from claimsift.gate import causes_of, groundedness_text
from claimsift.records import Claim, Evidence, Report, Skipped, Summary, passage_name, telling_detail
from claimsift.report.changes import changes
from claimsift.report.text import (
    briefly,
    citation_notes,
    count,
    is_safe_link,
    one_line,
    outcome,
    percent,
    plain,
    review_note,
    why,
)

_MARKS = {  # outcome: symbol, the symbol where only ASCII prints, style
    "supported": ("✓", "+", "green"),
    "refuted": ("✗", "x", "bold red"),
    "no_evidence": ("?", "?", "yellow"),
    "error": ("!", "!", "bold magenta"),
    "unchecked": ("-", "-", "dim"),
}
_LABEL_WIDTH = 15
_LONGEST_QUOTE = 240
_NAMED_ROWS = 25
_NAMED_CAUSES = 5


def print_report(report: Report, console: Console, *, only: Collection[str] = ()) -> None:
    """Show an answer's claims with their verdicts, quotes and links, or `only` those with the given verdicts."""
    shown = [number for number, claim in enumerate(report.claims) if not only or outcome(claim) in only]
    if only and not (shown or (report.error is not None and "error" in only)):
        return
    if report.id is not None or report.subject:
        names = dict.fromkeys(one_line(name) for name in (report.id, report.subject) if name is not None)
        _print(console, Text(" | ".join(names), style="bold underline"))
    if report.question:
        _row(console, "Question", Text(one_line(report.question, 400)))
    if report.answer.strip():
        _row(console, "Answer", Text(one_line(report.answer, 1200)))
    if report.error is not None:
        _row(console, "! error", Text(one_line(report.error)), style=_MARKS["error"][2])
    elif report.unchecked:
        _row(console, "- unchecked", Text("Left out by sampling."), style="dim")
    else:
        console.print()
        _print_claims(report, shown, [] if only else report.skipped, console)
        _print_outcome(report, console, with_causes=not only)
    for note in report.notes:
        _row(console, "Note", Text(one_line(note)))
    console.print()


class _Sources:
    """Many claims quote one page, so its address is listed once, under a number.

    In an answer with citations, such a number would be taken for one of those. There the passage is named instead.
    """

    def __init__(self, report: Report) -> None:
        self._are_named = any(claim.citations for claim in report.claims)
        self.labels: dict[str, str] = {}  # by address

    def mark(self, evidence: Evidence) -> str:
        if not self._are_named:
            label = self.labels.setdefault(_address(evidence), f"Source [{len(self.labels) + 1}]")
            return label.removeprefix("Source ")
        if evidence.url:
            self.labels[evidence.url] = "Source"
        return f"({one_line(passage_name(evidence.source))})"


def _print_claims(report: Report, shown: list[int], skipped: list[Skipped], console: Console) -> None:
    sources = _Sources(report)
    for claim in (report.claims[number] for number in shown):
        name = outcome(claim)
        symbol, ascii_symbol, style = _MARKS[name]
        label = f"{ascii_symbol if console.options.ascii_only else symbol} {name.replace('_', ' ')}"
        _row(console, label, Text(one_line(claim.statement), style="bold" if name == "refuted" else ""), style=style)
        if detail := telling_detail(claim, report.claims):
            _row(console, "", Text(f"Checked for: {one_line(detail)}"))
        for line in _grounds(claim, sources):
            _row(console, "", line)
        if name == "refuted" and claim.evidence:
            _print_link(console, "", _address(claim.evidence[0]))
    for stretch in skipped:
        _row(console, "- skipped", Text(f"{one_line(stretch.text, 160)} ({one_line(stretch.reason)})", "dim"), "dim")
    if shown or skipped:
        console.print()
    for address, label in sources.labels.items():
        _print_link(console, label, address)


def _grounds(claim: Claim, sources: _Sources) -> Iterator[Text]:
    is_told_by_quote = claim.verdict == "supported" and claim.evidence and claim.reason != "overruled"
    if why(claim) and not is_told_by_quote:
        yield Text(one_line(why(claim)), style="" if claim.verdict == "refuted" or claim.error else "dim")
    if note := review_note(claim):
        yield Text(one_line(note))
    if claim.correction:
        yield Text.assemble("Correction: ", (one_line(claim.correction), "bold"))
    decided = claim.verdict in ("supported", "refuted")
    for evidence in claim.evidence[: 1 if decided else 2 if claim.reason == "sources_conflict" else 0]:
        place = f"{one_line(evidence.location, 80)}: " if evidence.location else ""
        quote = f'"{one_line(evidence.quote, _LONGEST_QUOTE)}"'
        yield Text.assemble((place, "dim"), (quote, "cyan"), f" {sources.mark(evidence)}")
    for note in citation_notes(claim):
        yield Text(one_line(note), style="dim")


def _print_outcome(report: Report, console: Console, *, with_causes: bool) -> None:
    if report.suggestion:
        _row(console, "Suggestion", Text(plain(report.suggestion).strip()))
        _rows(console, "Still wrong", [claim.statement for claim in changes(report).unfixed])
    if report.claims:
        _print_summary(report.summary, console)
    else:
        _row(console, "Claims", Text("None: the answer declines to answer." if report.abstained else "None to check."))
    if report.summary.groundedness is not None:
        _row(console, "Groundedness", Text(groundedness_text(report.summary)))
    if with_causes:
        causes = causes_of(report)
        more = [f"and {len(causes) - _NAMED_CAUSES:,} more"] if len(causes) > _NAMED_CAUSES else []
        _rows(console, "Because of", [*causes[:_NAMED_CAUSES], *more])
        _rows(console, "Bad citations", report.bad_citations)
    if report.passed is False:
        _row(console, "Failed", Text(one_line("; ".join(map(briefly, report.failures)))), style="bold red")


class Totals:
    """The running totals of a batch. It keeps no reports, so a batch may be of any length."""

    def __init__(self) -> None:
        self.summary = Summary()
        self.rows = 0
        self.failed = 0  # rows that did not pass, those with errors among them
        self.with_errors = 0
        self.left_out = 0
        self.reviewed = self.lapsed = 0  # claims
        self.rated = self.grounded = 0  # rows
        self.citing = self.citing_badly = 0
        self._named: list[tuple[str, str]] = []

    @property
    def has_errors(self) -> bool:
        return self.with_errors > 0

    def add(self, report: Report) -> None:
        self.rows += 1
        self.summary += report.summary
        self.with_errors += report.has_errors
        self.left_out += report.unchecked
        self.reviewed += sum(claim.review is not None for claim in report.claims)
        self.lapsed += sum(claim.lapsed_review is not None for claim in report.claims)
        self.rated += report.summary.grounded is not None
        self.grounded += report.summary.grounded is True
        self.citing += any(claim.citations for claim in report.claims)
        self.citing_badly += bool(report.bad_citations)
        if report.passed is False:
            self.failed += 1
            if len(self._named) < _NAMED_ROWS:
                name = f"row {self.rows}" if report.id is None else one_line(report.id, 80)
                self._named.append((name, one_line("; ".join(report.failures), 300)))

    def print(self, console: Console) -> None:
        apart = {"failed": self.failed, "with errors": self.with_errors, "left out by sampling": self.left_out}
        parts = [count(self.rows, "answer"), *(f"{number:,} {name}" for name, number in apart.items() if number)]
        _row(console, "Total", Text(", ".join(parts)))
        _print_summary(self.summary, console)
        if self.rated:
            _row(console, "Grounded", Text(f"{self.grounded:,} of {count(self.rated, 'answer')} with a checked claim"))
        if self.citing:
            _row(
                console, "Bad citations", Text(f"in {self.citing_badly:,} of {count(self.citing, 'answer')} citing any")
            )
        if self.reviewed or self.lapsed:
            _row(console, "Decisions", Text(f"{self.reviewed:,} applied, {self.lapsed:,} lapsed"))
        for position, (name, reasons) in enumerate(self._named):
            _row(console, "" if position else "Failed", Text.assemble((name, "bold"), ": ", reasons), "bold red")
        if self.failed > len(self._named):
            _row(console, "", Text(f"and {self.failed - len(self._named):,} more; `claimsift report` shows them all"))


def _print_summary(summary: Summary, console: Console) -> None:
    counts = f"{summary.supported:,} supported, {summary.refuted:,} refuted, {summary.no_evidence:,} with no evidence"
    if summary.opinions:
        counts += f" ({count(summary.opinions, 'opinion')})"
    if summary.errors:
        counts += f", {count(summary.errors, 'error')}"
    if summary.unchecked:
        counts += f", {summary.unchecked:,} unchecked"
    _row(console, "Claims", Text(counts))
    decided = summary.supported + summary.refuted
    basis = f"{summary.supported:,} of {count(decided, 'decided claim')}" if decided else "no claim was decided"
    scores = f" factual precision ({basis}), {percent(summary.coverage)} coverage"
    _row(console, "Scores", Text.assemble((percent(summary.factual_precision), "bold"), scores))


def _address(evidence: Evidence) -> str:
    return evidence.url or evidence.source


def _print_link(console: Console, label: str, address: str) -> None:
    """Print an address unwrapped, so that it can be clicked or copied."""
    style = Style(color="blue", link=address if is_safe_link(address) else None)
    _print(console, Text.assemble((label.ljust(_LABEL_WIDTH), "bold"), (one_line(address), style)))


def _row(console: Console, label: str, body: Text, style: str = "bold") -> None:
    """Print a label with the body wrapped beside it."""
    for position, line in enumerate(body.wrap(console, max(console.width - _LABEL_WIDTH, 20))):
        line.rstrip()
        _print(console, Text.assemble((("" if position else label).ljust(_LABEL_WIDTH), style), line))


def _rows(console: Console, label: str, lines: list[str]) -> None:
    for position, line in enumerate(lines):
        _row(console, "" if position else label, Text(one_line(line)))


def _print(console: Console, line: Text) -> None:
    line.plain = line.plain.encode(console.encoding, "replace").decode(console.encoding)  # a pipe may not be UTF-8
    console.print(line, soft_wrap=True)
