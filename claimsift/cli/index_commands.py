"""The commands that build an index and look into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from mimetypes import guess_type
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimsift.cli.output import StatusLine
from claimsift.errors import InputError
from claimsift.plain import one_line

if TYPE_CHECKING:
    from claimsift.documents import Passage
    from claimsift.indexing.index import Index
    from claimsift.indexing.result import Problem, Progress

_INDEX_OPTION = typer.Option("--index", metavar="DIR", envvar="CLAIMSIFT_INDEX", help="The index's folder.")
Folder = Annotated[Path, _INDEX_OPTION]
Encoder = Annotated[str | None, typer.Option(metavar="MODEL", help="The sentence-transformers model of the index.")]
Named = Annotated[str, typer.Argument(help="An indexed file or URL, or a folder of them.")]

_STEPS = {
    "files": "Reading files",
    "pages": "Fetching pages",
    "vectors": "Making vectors",
    "waiting": "Waiting for another run that is writing to this index",
}
_MOST_NAMED = 20  # of the files that are passed over


def index(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders, URLs or sitemaps.")],
    folder: Folder,
    encoder: Encoder = None,
) -> None:
    """Build or refresh an index of trusted documents. Only what has changed is read."""
    from claimsift.indexing.index import nothing_to_index
    from claimsift.indexing.sources import require_existing

    require_existing(paths)  # before an empty index is made
    with _open(folder, encoder, create=True) as opened, show_progress() as progress:
        result = opened.add(*paths, progress=progress)
    if not (result.added or result.updated or result.unchanged or result.removed or result.problems):
        raise InputError(nothing_to_index(paths, []))
    warn_of_unread(result.problems, result.passed_over)
    counts = [f"{getattr(result, name):,} {name}" for name in ("added", "updated", "unchanged", "removed")]
    if result.skipped:
        counts.append(f"{result.skipped:,} of other kinds skipped")
    if result.problems:
        counts.append(f"{len(result.problems):,} could not be read")
    typer.echo(f"{one_line(folder)}: {', '.join(counts)}.")
    if result.problems:
        raise typer.Exit(3)


def sources(folder: Folder, encoder: Encoder = None) -> None:
    """List the indexed files and URLs, with their numbers of passages and when they were read."""
    with _open(folder, encoder) as opened:
        listed = opened.sources()
    for source in listed:
        typer.echo(f"{source.passages:>7}  {source.retrieved_at}  {one_line(source.source)}")
    typer.echo(f"Sources: {len(listed):,}. Passages: {sum(source.passages for source in listed):,}.", err=True)


def remove(source: Named, folder: Folder, encoder: Encoder = None) -> None:
    """Take a source out of the index. The document itself is left alone."""
    with _open(folder, encoder) as opened:
        for removed in opened.remove(source):
            typer.echo(f"Removed {one_line(removed.source)}")


def search(
    text: Annotated[str, typer.Argument(help="A claim, or words to look for.")],
    folder: Folder,
    subject: Annotated[str | None, typer.Option(help="What the text is about.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="The most passages to show.")] = 10,
    encoder: Encoder = None,
) -> None:
    """Search the index as the verifier would."""
    with _open(folder, encoder) as opened:
        found = opened.search(text, subject, limit)
    for rank, passage in enumerate(found, 1):
        typer.echo(f"{rank}. {_line(passage)}")
        typer.echo(f"   {one_line(passage.subject or 'No subject')}, in {one_line(passage.source)}")
    if not found:
        typer.echo("Nothing was found. `claimsift show` prints what was read from a file.", err=True)


def show(
    source: Annotated[str, typer.Argument(help="A file or a folder; with --index, any source that it holds.")],
    folder: Annotated[Path | None, _INDEX_OPTION] = None,
    encoder: Encoder = None,
) -> None:
    """Print what is read from a file: each passage with its subject and location. With --index, what it holds."""
    if folder:
        with _open(folder, encoder) as opened:
            _print_passages(opened.passages(source))
        return
    from claimsift.indexing.preview import preview

    result = preview(source, _print_passages)
    warn_of_unread(result.problems, result.passed_over)
    if result.problems:
        raise typer.Exit(3)


def _print_passages(passages: list["Passage"]) -> None:
    heading = None
    for passage in passages:
        if heading != (heading := (passage.source, passage.subject)):
            typer.echo(f"{one_line(passage.source)}: about {one_line(passage.subject or 'no named subject')}")
        typer.echo(f"  {_line(passage)}")


def warn_of_unread(problems: list["Problem"], passed_over: list[str]) -> None:
    for problem in problems:
        typer.echo(f"Warning: {one_line(problem)}", err=True)
    if passed_over:
        # Pictures are rarely sources, so other kinds are named first.
        named = sorted(passed_over, key=lambda name: (guess_type(name)[0] or "").startswith("image/"))[:_MOST_NAMED]
        more = f" and {len(passed_over) - len(named):,} more" if len(passed_over) > len(named) else ""
        typer.echo(f"Passed over, since their kind is not read: {one_line(', '.join(named))}{more}.", err=True)


@contextmanager
def show_progress() -> Iterator["Progress"]:
    with StatusLine() as line:

        def report(step: str, done: int, total: int) -> None:
            line.text = _STEPS[step] + (f": {done:,} of {total:,}" if total else f": {done:,}" if done else "")
            if done == 0:  # a step begins, and the model may now take a while to load
                line.draw()

        yield report


def _open(folder: Path, encoder: str | None, create: bool = False) -> "Index":
    from claimsift.indexing.index import Index
    from claimsift.settings import load_settings

    return Index(folder, settings=load_settings(encoder=encoder), create=create)


def _line(passage: "Passage") -> str:
    text = one_line(passage.text.replace("\n", " | "))
    return f"[{one_line(passage.location)}] {text}" if passage.location else text
