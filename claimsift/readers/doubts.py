"""What a reader left out or could not be sure of. The readers do not know a file's name, so it is added here."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MOST_TOLD = 5  # of one file
_doubts: ContextVar[list[str]] = ContextVar("doubts")


def note_doubt(doubt: str) -> None:
    """Report a doubt to `warning_of_doubts`. Outside that block, as for a row's context, do nothing."""
    _doubts.get([]).append(doubt)


@contextmanager
def warning_of_doubts(name: str) -> Iterator[None]:
    """Warn of what is noted while this file is read, unless reading it fails."""
    noted: list[str] = []
    token = _doubts.set(noted)
    try:
        yield
    finally:
        _doubts.reset(token)
    distinct = list(dict.fromkeys(noted))
    more = [f"{len(distinct) - _MOST_TOLD:,} more such doubts are not listed."] if len(distinct) > _MOST_TOLD else []
    for doubt in [*distinct[:_MOST_TOLD], *more]:
        warnings.warn(f"{name}: {doubt}", stacklevel=1)
