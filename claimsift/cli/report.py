"""The `report` and `schema` commands."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from claimsift.cli.diff import compare
from claimsift.cli.options import with_settings
from claimsift.cli.output import console, say
from claimsift.errors import InputError
from claimsift.files import unfinished_marker
from claimsift.settings import Settings

if TYPE_CHECKING:
    from claimsift.records import Report
    from claimsift.report.links import LinkBases

_OUTCOMES = ("refuted", "no_evidence", "supported", "error", "unchecked")
_VIEWS = {".html": "page", ".htm": "page", ".csv": "sheet", ".xlsx": "sheet"}


@with_settings(only="The gate")
def report(
    run: Annotated[Path, typer.Argument(metavar="RUN.jsonl", help="The file that `claimsift verify --out` wrote.")],
    out: Annotated[
        Path | None,
        typer.Option(help="A review page (.html), or one row a claim (.csv, .xlsx). Default: the terminal."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="VERDICT", help=f"Keep only these claims: {', '.join(_OUTCOMES)}.")
    ] = None,
    title: Annotated[str, typer.Option(help="The review page's title.")] = "Fact-check review",
    against: Annotated[
        Path | None, typer.Option(metavar="OLD.jsonl", help="Mark on the page what newly fails or was fixed.")
    ] = None,
    split_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Write a sheet for each value, into the folder --out.")
    ] = None,
    sheet_format: Annotated[Literal["xlsx", "csv"], typer.Option("--format", help="Of those sheets.")] = "xlsx",
    columns: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The input's other columns to put in a sheet.")
    ] = None,
    link_base: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Where the working folder is published, or FOLDER=URL. May be repeated."),
    ] = None,
    partial: Annotated[bool, typer.Option("--partial", help="Show the rows of a run that has not finished.")] = False,
    *,
    settings: Settings,
) -> None:
    """Show a finished run as a review page, as spreadsheets or in the terminal."""
    from claimsift.decisions.sheets import keep_copy_if_decided
    from claimsift.report.html import write_review
    from claimsift.report.links import LinkBases
    from claimsift.report.load import load_reports
    from claimsift.report.sheet import write_claims
    from claimsift.report.text import count

    kept, added = _outcomes(only or []), None if columns is None else _listed(columns)
    view = _view(out, split_by, [run, against])
    _check_flags(view, only=kept, against=against, columns=added)
    links = LinkBases(link_base or [])
    reports = map(links.applied, load_reports(run, partial=partial))
    is_unfinished = partial and unfinished_marker(run).exists()
    if out is None:
        _print_run(reports, kept)
    elif split_by is not None:
        _write_split(reports, out, split_by, f".{sheet_format}", kept, added or [])
    elif view == "sheet":
        if out.is_file() and (copy := keep_copy_if_decided(out)):
            say(f"{out} held decisions, so a copy of it is kept as {copy.name}.")
        say(f"Wrote {count(write_claims(reports, out, kept, added), 'row')} to {out}")
    else:
        comparison = compare(against, run, settings, partial=partial) if against else None
        write_review(reports, out, title=title, comparison=comparison, is_unfinished=is_unfinished)
        say(f"Wrote {out}. Open it in a browser.")
    if link_base or split_by:
        _tell_of_links(links)
    if is_unfinished:
        say(f"Warning: {run} is unfinished, so these are only its first rows.")


def schema() -> None:
    """Print the JSON Schema of a report."""
    from claimsift.report.load import report_schema

    typer.echo(json.dumps(report_schema(), indent=2))


def _listed(given: list[str]) -> list[str]:
    return [name.strip() for value in given for name in value.split(",") if name.strip()]


def _outcomes(given: list[str]) -> list[str]:
    names = [name.lower().replace("-", "_") for name in _listed(given)]
    for name in names:
        if name not in _OUTCOMES:
            raise InputError(f"--only {name} is not a verdict. Choose from {', '.join(_OUTCOMES)}.")
    return names


def _view(out: Path | None, split_by: str | None, runs: list[Path | None]) -> str:
    """What is asked for: "terminal", "page" or "sheet"."""
    if split_by is not None:
        if out is None or out.is_file() or (out.suffix.lower() in _VIEWS and not out.is_dir()):
            raise InputError("--split-by writes several files. Give --out a folder, and choose their kind by --format.")
        return "sheet"
    if out is None:
        return "terminal"
    if out.exists() and any(run and run.exists() and out.samefile(run) for run in runs):
        raise InputError(f"--out {out} would overwrite the run. Choose another name.")
    if out.suffix.lower() not in _VIEWS:
        raise InputError(f"--out {out} names no format. End it in .html for a review page, or in .csv or .xlsx.")
    return _VIEWS[out.suffix.lower()]


def _check_flags(view: str, *, only: list[str], against: Path | None, columns: list[str] | None) -> None:
    if only and view == "page":
        raise InputError("--only narrows a spreadsheet or the terminal view. Leave it out: the page has filters.")
    if against and view != "page":
        raise InputError("--against marks a review page. Add --out review.html, or run `claimsift diff`.")
    if columns is not None and view != "sheet":
        raise InputError("--columns chooses a spreadsheet's columns. Leave it out, or end --out in .csv or .xlsx.")


def _write_split(
    reports: Iterable["Report"], folder: Path, column: str, suffix: str, only: list[str], columns: list[str]
) -> None:
    from claimsift.report.split import write_split
    from claimsift.report.text import count, one_line

    written = write_split(reports, folder, column, suffix=suffix, only=only, columns=columns)
    say(f"Wrote {count(len(written), 'sheet')} to {folder}")
    sheets = {path for ending in ("csv", "xlsx") for path in folder.glob(f"*.{ending}")}
    if earlier := sorted(path.name for path in sheets.difference(written)):
        say(f"Warning: {folder} also holds sheets that are not from this run: {one_line(', '.join(earlier), 300)}")


def _tell_of_links(links: "LinkBases") -> None:
    if links.example:
        say(f"Check that a link opens: {links.example}")
    if links.left_local:
        file = min(links.left_local)
        say(
            f"Warning: cited files that others cannot open: {len(links.left_local):,}, such as {file}. "
            f"Say where they are published, with --link-base {Path(file).parent}=URL"
        )


def _print_run(reports: Iterable["Report"], only: list[str]) -> None:
    from claimsift.report.terminal import Totals, print_report

    screen, totals = console(), Totals()
    for each in reports:
        totals.add(each)
        print_report(each, screen, only=only)
    if totals.rows != 1:
        totals.print(screen)
