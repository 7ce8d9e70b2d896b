"""What the commands that write rows share: where the rows go, and the progress line."""

import os
import sys
import threading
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

_SECONDS_BETWEEN_LINES = 10  # in a log
_SECONDS_BETWEEN_REDRAWS = 0.1  # in a terminal
_SECONDS_BEFORE_AN_ESTIMATE = 3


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
    return 3 if totals.has_errors or lacks_documents(index) else 1 if totals.failed else 0


def lacks_documents(index: "Index | None") -> bool:
    """A document of --docs that could not be read leaves the run incomplete: it may be the one that refutes."""
    from claimsift.indexing.index import DocsIndex

    return isinstance(index, DocsIndex) and bool(index.problems)


class StatusLine:
    """A line on standard error: kept up to date in a terminal, and repeated now and then in a log.

    A thread draws it, because work ends in bursts, and it is the count after a burst that should stay on show.
    """

    def __init__(self, text: str = "", *, shares_screen: bool = False) -> None:
        self.text = text
        self._in_terminal = sys.stderr.isatty()
        self._is_hidden = self._in_terminal and shares_screen and sys.stdout.isatty()  # the results show the progress
        self._drawn, self._width = "", 0
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._drawer = threading.Thread(target=self._keep_drawing, daemon=True)

    def __enter__(self) -> Self:
        self._drawer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._drawer.join()
        if self._width:
            typer.echo(" " * self._width + "\r", err=True, nl=False)

    def draw(self) -> None:
        """Show the text now, if it has changed."""
        with self._lock:
            text = self.text
            if self._is_hidden or text == self._drawn:
                return
            self._drawn = text
            if self._in_terminal:
                self._width = max(self._width, len(text))
                # The cursor is left at the start of the line, so that a model's download bar can take its place.
                typer.echo(f"{text:<{self._width}}\r", err=True, nl=False)
            else:
                typer.echo(text, err=True)

    def _keep_drawing(self) -> None:
        while not self._ended.wait(_SECONDS_BETWEEN_REDRAWS if self._in_terminal else _SECONDS_BETWEEN_LINES):
            self.draw()


class Progress(StatusLine):
    """How many rows are done, and how long the rest will take at the pace so far."""

    def __init__(self, verb: str, total: int | None, *, done: int = 0, shares_screen: bool = False) -> None:
        self._verb, self._total, self._done, self._done_before = verb, total, done, done
        self._started = time.monotonic()
        super().__init__(self._count(), shares_screen=shares_screen)

    def advance(self) -> None:
        self._done += 1
        self.text = self._count() + self._time_left()

    def _count(self) -> str:
        return f"{self._verb}: {self._done:,}" + (f" of {self._total:,} rows" if self._total else " rows")

    def _time_left(self) -> str:
        elapsed, rows_left = time.monotonic() - self._started, (self._total or 0) - self._done
        if rows_left <= 0 or elapsed < _SECONDS_BEFORE_AN_ESTIMATE:
            return ""
        minutes, seconds = divmod(round(elapsed / (self._done - self._done_before) * rows_left), 60)
        return f", about {minutes}:{seconds:02} left"
