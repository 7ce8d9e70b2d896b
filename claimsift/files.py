"""Output files: written whole or not at all, or marked as unfinished until they are whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from claimsift.errors import InputError


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yield a hidden file beside `path`, which takes its place in one step if the block ends well."""
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """`draft_of` for a file that the user named: its folder is made, and a failure is explained."""
    target = Path(path).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(target) as draft:
            yield draft
    except OSError as error:
        remedy = "Close it if it is open in another program, or choose another place."
        raise InputError(f"{path} cannot be written: {error.strerror}. {remedy}") from error


def companion(path: str | os.PathLike[str], kind: str) -> Path:
    """A hidden file beside `path`, such as its lock."""
    real = Path(path).resolve()
    return real.with_name(f".{real.name[:200]}.{kind}")


def unfinished_marker(run: str | os.PathLike[str]) -> Path:
    """The file that exists from the start of a run until its last row is written."""
    return companion(run, "unfinished")
