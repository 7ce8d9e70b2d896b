"""The `verify` command."""

from pathlib import Path
from typing import Annotated

import typer

from claimsift.cli.options import Docs, IndexFolder, open_verifier, with_settings
from claimsift.settings import Settings


@with_settings()
def verify(
    file: Annotated[str, typer.Argument(help="Answers to verify, or - for standard input.")],
    index: IndexFolder = None,
    docs: Docs = None,
    out: Annotated[Path | None, typer.Option(help="Write a JSON line for each row here.")] = None,
    *,
    settings: Settings,
) -> None:
    """Split answers into claims and check each against the sources."""
    from rich.console import Console

    from claimsift.indexing.inputs import read_rows
    from claimsift.report.terminal import print_report

    rows = read_rows(file)
    with open_verifier(index, docs, settings) as verifier:
        if out is None:
            for report in verifier.verify_many(rows):
                print_report(report, Console())
        else:
            with out.open("w", encoding="utf-8") as lines:
                lines.writelines(report.model_dump_json() + "\n" for report in verifier.verify_many(rows))
