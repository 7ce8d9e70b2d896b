"""One row of a file, as it is written."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

LOOK_AHEAD = 20  # rows that may be broken or lack a column before the file as a whole is refused
Warn = Callable[[str], None]  # is told of what a file holds and is not read as it stands


@dataclass(frozen=True)
class Record:
    """If the row cannot be read, `error` names the file, the place and the reason."""

    place: str  # "answers.csv, line 3"
    fields: dict[str, Any]
    error: str | None = None


def warn_in_python(message: str) -> None:
    warnings.warn(message, stacklevel=2)
