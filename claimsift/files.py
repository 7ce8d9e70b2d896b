"""Output files: written whole or not at all, or marked as unfinished until they are whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from claimsift.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft that takes the place of `path` on success, so that a failure leaves an earlier file as it was."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    except OSError as error:
        remedy = "Close it if it is open in another program, or choose another place."
        raise InputError(f"{path} cannot be written: {error.strerror}. {remedy}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def companion(path: str | os.PathLike[str], kind: str) -> Path:
    """A hidden file beside `path`, such as its lock."""
    real = Path(path).resolve()
    return real.with_name(f".{real.name[:200]}.{kind}")


def unfinished_marker(run: str | os.PathLike[str]) -> Path:
    """The file that exists from the start of a run until its last row is written."""
    return companion(run, "unfinished")
