"""The `recheck` command."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimsift.cli import output
from claimsift.cli.options import Docs, IndexFolder, open_verifier, with_settings
from claimsift.cli.output import Out, Progress, console, exit_status, is_standard, new_lines, protect_inputs, say
from claimsift.errors import InputError
from claimsift.plain import one_line
from claimsift.settings import Settings, load_settings

if TYPE_CHECKING:
    from claimsift.agent.verifier import Verifier
    from claimsift.batch.moved_evidence import Cited, Move
    from claimsift.records import Report

# Taken from the run unless they are given. A file never switches on the web, a server or another model.
_INHERITED = ("only", "effort", "support_threshold", "refute_threshold", "passages", "max_steps")


@with_settings()
def recheck(
    run: Annotated[Path, typer.Argument(metavar="RUN.jsonl", help="The file that `claimsift verify --out` wrote.")],
    index: IndexFolder = None,
    docs: Docs = None,
    out: Out = None,
    *,
    settings: Settings,
) -> None:
    """Tell which cited sources have changed or gone, verify again, and show which verdicts moved."""
    from claimsift.batch.lines import as_line
    from claimsift.batch.moved_evidence import cited_sources, moves, row_of
    from claimsift.gate import apply_gate
    from claimsift.report.load import load_reports
    from claimsift.report.terminal import Totals

    protect_inputs(out, run, index, settings.decisions, *(docs or []))
    total = sum(1 for _ in load_reports(run))
    if not total:
        raise InputError(f"{run} holds no reports. Give the file that `claimsift verify --out` wrote.")
    first = next(load_reports(run))
    if first.run.index and not (index or docs):
        raise InputError(f"{run} was checked against an index. Name it with --index DIR, or give --docs PATH.")
    settings = _settings_for(first, settings)
    screen, totals, moved = console(stderr=is_standard(out)), Totals(), 0
    show = partial(output.show, stderr=is_standard(out))

    with ExitStack() as stack:
        verifier = stack.enter_context(open_verifier(index, docs, settings))
        _warn_of_settings(first, verifier)
        if verifier.index:
            _show_sources(cited_sources(load_reports(run), verifier.index), show)
        lines = stack.enter_context(new_lines(out)) if out else None
        again = verifier.verify_many(filter(None, map(row_of, load_reports(run))))
        progress = stack.enter_context(Progress("Verified again", total, shares_screen=True))
        for number, before in enumerate(load_reports(run), 1):
            after = next(again) if row_of(before) else before
            apply_gate(after, settings)
            totals.add(after)
            progress.advance()
            if lines:
                lines.write(as_line(after))
            for move in moves(before, after):
                moved += 1
                for line in _move_lines(f"row {number}" if before.id is None else one_line(before.id), move):
                    show(line)
    show(f"Verdicts that moved: {moved:,}." if moved else "No verdict moved.")
    totals.print(screen)
    raise typer.Exit(exit_status(totals, verifier.index))


def _settings_for(first: "Report", given: Settings) -> Settings:
    inherited = {name: first.run.settings.get(name) for name in _INHERITED}
    return load_settings(**inherited | given.model_dump(exclude_unset=True) | {"sample": 1})


def _warn_of_settings(first: "Report", verifier: "Verifier") -> None:
    from claimsift.agent.provenance import verdict_settings
    from claimsift.batch.resume import changed_settings

    if first.run.decisions and not verifier.settings.decisions:
        say("Warning: the run followed reviewers' decisions. Give --decisions FILE, or their verdicts will move.")
    then = {name: value for name, value in first.run.settings.items() if name not in ("sample", "seed")}
    if changed := changed_settings(then, verdict_settings(verifier.settings)):
        say(f"Warning: the run had other settings, which may move verdicts too: {changed}.")


def _show_sources(cited: list["Cited"], show: Callable[[str], None]) -> None:
    from claimsift.report.text import count

    altered = [source for source in cited if source.state != "unchanged"]
    show(f"Cited sources: {len(cited):,}. Changed or gone: {len(altered):,}.")
    for source in altered:
        show(f"  {source.state}: {one_line(source.source)} (cited by {count(source.claims, 'claim')})")
    if any(source.state.endswith("indexed") for source in altered):
        say("Warning: the index is behind its files. Run `claimsift index` again, then recheck, to judge by them.")


def _move_lines(name: str, move: "Move") -> Iterator[str]:
    from claimsift.report.text import outcome, why

    was, now = (outcome(claim) if claim else "no claim" for claim in move)
    claim = next(claim for claim in reversed(move) if claim)
    yield f"{name}: {was} -> {now}: {one_line(claim.statement)}"
    if move.after and why(move.after):
        yield f"  {one_line(why(move.after))}"
    if move.after and move.after.verdict in ("supported", "refuted") and move.after.evidence:
        evidence = move.after.evidence[0]
        yield f'  "{one_line(evidence.quote, 240)}" {one_line(evidence.url or evidence.source)}'
