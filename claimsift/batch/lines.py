"""JSON Lines on their way out: each line is handed to the system whole, as soon as it is known."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from pydantic import BaseModel

from claimsift.errors import ClaimsiftError, InputError
from claimsift.files import companion, unfinished_marker

# JSON allows these as they are, but some readers take them for line breaks, and terminals obey them.
_ESCAPED = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class WriteError(ClaimsiftError):
    """The output took no more."""


def as_line(record: BaseModel) -> bytes:
    try:
        text = record.model_dump_json()
    except ValueError:  # half a surrogate pair from a source, or deeply nested metadata
        text = json.dumps(record.model_dump(), default=str)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode() + b"\n"


class Lines:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name

    def write(self, line: bytes) -> None:
        try:
            while line:
                line = line[self._file.write(line) :]
            self._file.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise WriteError(f"{self._name} cannot be written: {error.strerror}. Make room on its disk.") from error


def standard_output() -> Lines:
    return Lines(sys.stdout.buffer, "Standard output")


class OutFile:
    """The file of one run. A hidden marker stands beside it until the run has finished."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_stream = path.exists() and not path.is_file()  # such as /dev/null or a named pipe
        self._real = path.resolve()
        self._marker = unfinished_marker(path)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other runs off the file."""
        if self.path.is_dir():
            raise InputError(f"--out {self.path} is a folder. Name a file, such as {self.path / 'run.jsonl'}.")
        with ExitStack() as stack:
            if not self.is_stream:
                lock = companion(self.path, "lock")
                with self._explained():
                    self._real.parent.mkdir(parents=True, exist_ok=True)
                    stack.enter_context(FileLock(lock, timeout=0))
                stack.callback(_remove_if_possible, lock)
            yield

    def set_aside(self) -> Path | None:
        """Move an unfinished run out of the way, and return where it went."""
        if not self._real.is_file() or not self._real.stat().st_size or not self._is_unfinished():
            return None
        names = (f"{self._real.stem}.unfinished-{number}{self._real.suffix}" for number in count(1))
        aside = next(path for path in map(self._real.with_name, names) if not path.exists())
        with self._explained():
            return self._real.rename(aside)

    @contextmanager
    def unfinished(self) -> Iterator[None]:
        """The marker stays if the block does not end well."""
        if not self.is_stream:
            with self._explained():
                self._marker.touch()
        yield
        if not self.is_stream:
            self._marker.unlink(missing_ok=True)

    @contextmanager
    def opened(self, path: Path | None = None, *, append: bool = False) -> Iterator[Lines]:
        with self._explained():
            file = (path or self.path).open("ab" if append else "wb", buffering=0)
        with file:
            yield Lines(file, str(self.path))

    def _is_unfinished(self) -> bool:
        with self._real.open("rb") as file:
            file.seek(-1, 2)
            return self._marker.exists() or file.read(1) != b"\n"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise InputError(f"Another run is writing to {self.path}. Wait for it, or choose another --out.") from None
        except OSError as error:
            raise InputError(f"--out {self.path} cannot be written: {error.strerror}. Choose another place.") from error


def _remove_if_possible(path: Path) -> None:
    if sys.platform != "win32":  # where an open file cannot be removed, and filelock removes it
        path.unlink(missing_ok=True)
