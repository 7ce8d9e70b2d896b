"""Write an output file whole or not at all."""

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
        remedy = "Close it if it is open in another program, or choose another --out."
        raise InputError(f"{path} cannot be written: {error.strerror}. {remedy}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
