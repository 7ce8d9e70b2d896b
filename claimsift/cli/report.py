"""The `report` and `schema` commands."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimsift.errors import InputError
from claimsift.plain import one_line

if TYPE_CHECKING:
    from claimsift.records import Report

_OUTCOMES = ("refuted", "no_evidence", "supported", "error", "unchecked")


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
) -> None:
    """Show a finished run as a review page, as a spreadsheet or in the terminal."""
    from claimsift.report.html import write_review
    from claimsift.report.load import load_reports
    from claimsift.report.sheet import write_claims
    from claimsift.report.text import count

    kept = _outcomes(only or [])
    if out is None:
        _print_run(load_reports(run), kept)
    elif out.exists() and run.exists() and out.samefile(run):
        raise InputError(f"--out {out} would overwrite the run. Choose another name.")
    elif out.suffix.lower() in (".csv", ".xlsx"):
        rows = write_claims(load_reports(run), out, kept)
        typer.echo(f"Wrote {count(rows, 'row')} to {one_line(out)}", err=True)
    elif out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out} names no format. End it in .html for a review page, or in .csv or .xlsx.")
    elif kept:
        raise InputError("--only narrows a spreadsheet or the terminal view. Leave it out: the page has filters.")
    else:
        write_review(load_reports(run), out, title=title)
        typer.echo(f"Wrote {one_line(out)}. Open it in a browser.", err=True)


def schema() -> None:
    """Print the JSON Schema of a report."""
    from claimsift.report.load import report_schema

    typer.echo(json.dumps(report_schema(), indent=2))


def _outcomes(given: list[str]) -> list[str]:
    names = [name.strip().lower().replace("-", "_") for value in given for name in value.split(",")]
    for name in names:
        if name not in _OUTCOMES:
            raise InputError(f"--only {name} is not a verdict. Choose from {', '.join(_OUTCOMES)}.")
    return names


def _print_run(reports: Iterable["Report"], only: list[str]) -> None:
    from rich.console import Console

    from claimsift.report.terminal import Totals, print_report

    console, totals = Console(), Totals()
    for each in reports:
        totals.add(each)
        print_report(each, console, only=only)
    if totals.rows != 1:
        totals.print(console)
