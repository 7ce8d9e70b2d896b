"""The commands, put together."""

from typing import Annotated

import typer

from claimsift import __version__
from claimsift.cli import index, report, synth, verify

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"claimsift {__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Fact-check LLM answers against trusted documents or the web."""


for command in (verify.verify, report.report, report.schema):
    app.command()(command)
for command in (index.index, index.sources, index.remove, index.search, index.show):
    app.command(rich_help_panel="The index")(command)
app.add_typer(synth.app, name="synth")
