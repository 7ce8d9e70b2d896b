"""Two runs side by side: which answers newly fail, were fixed or still fail."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from claimsift.gate import apply_gate, gate_is_set
from claimsift.records import Report, Summary
from claimsift.report.text import why
from claimsift.settings import Settings

Change = Literal["newly_failing", "fixed", "still_failing"]


@dataclass(frozen=True)
class RowResult:
    """How one answer did in one run."""

    name: str
    fails: bool | None  # None if sampling left it out
    reasons: list[str]
    summary: Summary
    grounded: bool | None


@dataclass(frozen=True)
class Pair:
    old: RowResult | None  # None for an answer that only the new run has
    new: RowResult

    @property
    def change(self) -> Change | None:
        failed_before = self.old is not None and self.old.fails
        if self.new.fails:
            return "still_failing" if failed_before else "newly_failing"
        return "fixed" if failed_before and self.new.fails is False else None


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]  # one for each row of the new run, in its order
    removed: list[RowResult]  # the answers that only the old run has
    paired_by_order: int  # how many pairs their id or question did not settle

    @property
    def added(self) -> list[RowResult]:
        return [pair.new for pair in self.pairs if pair.old is None]

    def having(self, change: Change) -> list[Pair]:
        return [pair for pair in self.pairs if pair.change == change]


def compare_runs(old: Iterable[Report], new: Iterable[Report], gate: Settings) -> Comparison:
    """Pair answers by id, else by question or subject. Those that share one are paired in order."""
    before, after = dict(_standings(old, gate)), dict(_standings(new, gate))
    repeated = {label for label, occurrence in (*before, *after) if occurrence > 1}
    by_order = sum(label in repeated for label, _ in before.keys() & after.keys())
    pairs = [Pair(before.get(key), standing) for key, standing in after.items()]
    return Comparison(pairs, [standing for key, standing in before.items() if key not in after], by_order)


def _standings(reports: Iterable[Report], gate: Settings) -> Iterator[tuple[tuple[str, int], RowResult]]:
    seen: Counter[str] = Counter()
    for number, report in enumerate(reports, 1):
        label = (report.question or report.subject or "") if report.id is None else str(report.id)
        seen[label] += 1
        yield (label, seen[label]), _standing(report, label or f"row {number}", gate)


def _standing(report: Report, name: str, gate: Settings) -> RowResult:
    """Without a gate of the comparison's own, an answer fails if its run blocked it or a claim is refuted."""
    if gate_is_set(gate):
        report = report.model_copy()
        apply_gate(report, gate)
        fails = report.passed is False
    else:
        fails = report.passed is False or bool(report.refuted)
    reasons = [*report.failures, *(f"{claim.statement} {why(claim)}" for claim in report.refuted)] if fails else []
    return RowResult(
        name, None if report.unchecked else fails, reasons, Summary.of(report.claims), report.summary.grounded
    )
