"""What the commands that write rows share: where the rows go, and the progress line."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

import typer

from claimsift.errors import InputError
from claimsift.plain import one_line

if TYPE_CHECKING:
    from rich.console import Console

    from claimsift.batch.lines import Lines
    from claimsift.indexing.index import Index
    from claimsift.report.terminal import Totals

Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JSON line for each row here.")]

_SECONDS_BETWEEN_LINES = 10


def say(message: str) -> None:
    typer.echo(one_line(message), err=True)


def show(text: str, *, stderr: bool = False) -> None:
    """Print a result unwrapped, whatever the stream can encode."""
    screen = console(stderr=stderr)
    screen.out(text.encode(screen.encoding, "replace").decode(screen.encoding), highlight=False)


def warner() -> Callable[[str], None]:
    """A function that says each warning once, however often its file is read."""
    return cache(lambda message: say(f"Warning: {message}"))


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with 1, which means a failed gate

    return PipeAwareConsole(stderr=stderr)


def is_standard(path: Path | str | None) -> bool:
    return str(path) in ("-", "/dev/stdout")


def protect_inputs(out: Path | None, *inputs: Path | str | None) -> None:
    """Refuse an --out that is an input under any name, or a document in a folder of inputs."""
    if out is None or is_standard(out) or not out.is_file():
        return
    if any(_is_input(out, given) for given in inputs if given):
        raise InputError(f"--out {out} would overwrite an input of this run. Choose another name.")


def _is_input(out: Path, given: Path | str) -> bool:
    try:
        if given == "-":
            return os.path.samestat(os.fstat(sys.stdin.fileno()), out.stat())
        return out.samefile(Path(given).expanduser()) or _is_document_in(out, Path(given).expanduser())
    except (OSError, ValueError):  # a URL, or a standard input that is no file
        return False


def _is_document_in(file: Path, folder: Path) -> bool:
    if not folder.is_dir() or not file.resolve().is_relative_to(folder.resolve()):
        return False
    opening = b'{"schema_version"'  # of an earlier run, which may be replaced
    with file.open("rb") as opened:
        return not opening.startswith(opened.read(len(opening)))


@contextmanager
def new_lines(out: Path | None) -> Iterator["Lines"]:
    """Standard output, or `out` started afresh."""
    from claimsift.batch.lines import OutFile, standard_output
    from claimsift.batch.resume import mend

    if out is None or is_standard(out):
        yield standard_output()
        return
    file = OutFile(out)
    with file.claimed():
        mend(file)
        if aside := file.set_aside():
            say(f"{out} held an unfinished run, which is now in {aside.name}.")
        with file.unfinished(), file.opened() as lines:
            yield lines


def exit_status(totals: "Totals", index: "Index | None") -> int:
    """A document of --docs that could not be read leaves the run incomplete: it may be the one that refutes."""
    from claimsift.indexing.index import DocsIndex

    lacks_documents = isinstance(index, DocsIndex) and bool(index.problems)
    return 3 if totals.has_errors or lacks_documents else 1 if totals.failed else 0


class Progress:
    """A line on standard error: kept up to date in a terminal, and repeated now and then in a log."""

    def __init__(self, verb: str, total: int | None, *, done: int = 0, shares_screen: bool = False) -> None:
        self._verb, self._total, self._done, self._done_before = verb, total, done, done
        self._in_place = sys.stderr.isatty()
        self._is_hidden = self._in_place and shares_screen and sys.stdout.isatty()  # the results show the progress
        self._started = self._shown_at = time.monotonic()
        self._width = 0

    def __enter__(self) -> Self:
        if self._in_place:
            self._show()
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            typer.echo(" " * self._width + "\r", err=True, nl=False)

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() - self._shown_at >= (0.1 if self._in_place else _SECONDS_BETWEEN_LINES):
            self._show()

    def _show(self) -> None:
        if self._is_hidden:
            return
        self._shown_at = time.monotonic()
        line = f"{self._verb}: {self._done:,}" + (f" of {self._total:,} rows" if self._total else " rows")
        if self._total and self._done_before < self._done < self._total and self._shown_at - self._started > 3:
            pace = (self._shown_at - self._started) / (self._done - self._done_before)
            minutes, seconds = divmod(round(pace * (self._total - self._done)), 60)
            line += f", about {minutes}:{seconds:02} left"
        if self._in_place:
            self._width = max(self._width, len(line))
            typer.echo(f"{line:<{self._width}}\r", err=True, nl=False)
        else:
            typer.echo(line, err=True)
