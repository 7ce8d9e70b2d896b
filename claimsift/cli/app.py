"""The commands, put together."""

import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from claimsift import __version__
from claimsift.cli import check, decide, diff, evaluate, index_commands, recheck, report, serve, synth, verify
from claimsift.plain import one_line


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """End quietly with the statuses that shells use. Left alone, a closed pipe would look like a failed gate."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it once more at exit
            raise typer.Exit(141) from None
        except KeyboardInterrupt as stop:
            typer.echo(one_line(" ".join(["Interrupted.", *getattr(stop, "__notes__", [])])), err=True)
            raise typer.Exit(130) from None


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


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


def _add_commands(panel: str | None, *commands: Callable[..., Any]) -> None:
    for command in commands:
        app.command(rich_help_panel=panel)(command)


_add_commands(None, verify.verify, check.check, recheck.recheck, diff.diff, report.report, report.schema)
_add_commands("Reviewers", decide.decide, decide.alias)
_add_commands(
    "The index",
    index_commands.index,
    index_commands.sources,
    index_commands.remove,
    index_commands.search,
    index_commands.show,
)
_add_commands("Serving", serve.serve, serve.mcp)
app.add_typer(evaluate.app, name="eval")
app.add_typer(synth.app, name="synth")
