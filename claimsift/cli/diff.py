"""The `diff` command."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimsift.cli.options import with_settings
from claimsift.cli.output import say, show
from claimsift.errors import InputError
from claimsift.plain import one_line
from claimsift.settings import Settings

if TYPE_CHECKING:
    from claimsift.eval.run_differences import ChangedAnswer, Diff, ScoreChange
    from claimsift.report.comparison import Comparison

_NAMED_ANSWERS = 50  # of each kind


@with_settings(only="The gate")
def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD.jsonl", help="The earlier run.")],
    new: Annotated[Path, typer.Argument(metavar="NEW.jsonl", help="The later run.")],
    fail_on_new: Annotated[bool, typer.Option("--fail-on-new", help="Exit with 1 if an answer newly fails.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print it all as JSON.")] = False,
    *,
    settings: Settings,
) -> None:
    """Compare two runs by id: what newly fails, was fixed or still fails, and how the scores moved.

    An answer fails if its run blocked it or a claim is refuted. Give a gate to judge both runs by that instead.
    """
    from claimsift.eval.run_differences import diff_of

    found = diff_of(compare(old, new, settings))
    if as_json:
        typer.echo(json.dumps(found.model_dump(), indent=2))
    else:
        show("\n".join(_lines(found)))
    raise typer.Exit(1 if fail_on_new and found.newly_failing else 0)


def compare(old: Path, new: Path, gate: Settings, *, partial: bool = False) -> "Comparison":
    """Compare two files, and warn where the pairing is in doubt."""
    from claimsift.report.comparison import compare_runs
    from claimsift.report.load import load_reports

    comparison = compare_runs(load_reports(old), load_reports(new, partial=partial), gate)
    if not comparison.pairs:
        raise InputError(f"{new} holds no reports. Give the file that `claimsift verify --out` wrote.")
    if not any(pair.old for pair in comparison.pairs):
        say(f"Warning: {old} and {new} have no id in common, so every failure counts as new.")
    if unsure := comparison.paired_by_order:
        say(f"Warning: answers without an id of their own were paired by their order: {unsure:,}. Add an id column.")
    return comparison


def _lines(found: "Diff") -> Iterator[str]:
    yield from _answer_lines("Newly failing", found.newly_failing, with_reasons=True)
    yield from _answer_lines("Fixed", found.fixed)
    yield from _answer_lines("Still failing", found.still_failing)
    yield ""
    yield f"Checked in both runs: {found.compared:,}. Added: {len(found.added):,}. Removed: {len(found.removed):,}."
    if found.scores:
        yield f"{'':<18}{'old':>7}{'new':>7}  change in points (95% interval)"
        yield from (_score_line(name, score) for name, score in found.scores.items())


def _answer_lines(title: str, answers: list["ChangedAnswer"], *, with_reasons: bool = False) -> Iterator[str]:
    yield f"{title}: {len(answers):,}"
    for answer in answers[:_NAMED_ANSWERS]:
        yield f"  {one_line(answer.id, 100)}{' (added)' if answer.is_added else ''}"
        if with_reasons:
            yield from (f"    {one_line(reason, 300)}" for reason in answer.reasons)
    if len(answers) > _NAMED_ANSWERS:
        yield f"  and {len(answers) - _NAMED_ANSWERS:,} more; --json lists them all"


def _score_line(name: str, score: "ScoreChange") -> str:
    from claimsift.report.text import percent

    change = "n/a" if score.change is None else f"{100 * score.change:+.1f}"
    if score.interval:
        low, high = score.interval
        change += f" ({100 * low:+.1f} to {100 * high:+.1f})"
    return f"{name.replace('_', ' '):<18}{percent(score.old):>7}{percent(score.new):>7}  {change}"
