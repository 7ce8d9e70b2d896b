"""The file round a FAISS index: a header that says what it holds, a checksum, and replacement in one step."""

import hashlib
import struct
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from claimsift.files import draft_of

_MAGIC = b"claimsift faiss 1\n"
_HEADER = struct.Struct(f"<{len(_MAGIC)}s32s32s")  # the magic, the kind of vectors, the state of the index
_CHECKSUM = struct.Struct("<I")  # of all that follows it, which is the header and FAISS's own bytes
_ABANDONED_SECONDS = 3600


def stamp(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def is_current(path: Path, kind: str, state: str) -> bool:
    """Judged by the header alone. Damage further in is found, and mended, when the file is loaded."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(_CHECKSUM.size)
        return file.read(_HEADER.size) == _HEADER.pack(_MAGIC, stamp(kind), stamp(state))
    return False


def read(path: Path, kind: str, parse: Callable[[Callable[[int], bytes]], Any]) -> tuple[Any, bytes] | None:
    """The index and the stamp of its state, or None if the file is missing, damaged or of another kind."""
    with suppress(OSError, struct.error, RuntimeError), path.open("rb") as file:
        (expected,) = _CHECKSUM.unpack(file.read(_CHECKSUM.size))
        if _checksum(file) == expected:
            file.seek(_CHECKSUM.size)
            magic, own_kind, state = _HEADER.unpack(file.read(_HEADER.size))
            if (magic, own_kind) == (_MAGIC, stamp(kind)):
                return parse(file.read), state
    return None


def write(path: Path, kind: str, state: bytes, dump: Callable[[Callable[[bytes], int]], None]) -> None:
    """Save the index if possible. If the folder is read-only or full, the next reader builds it from SQLite."""
    with suppress(OSError, RuntimeError):  # FAISS turns an error in its callback into the latter
        for old in path.parent.glob(f"*{path.name}.*.tmp"):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                old.unlink(missing_ok=True)
        with draft_of(path) as draft, draft.open("w+b") as file:
            file.write(_CHECKSUM.pack(0) + _HEADER.pack(_MAGIC, stamp(kind), state))
            dump(file.write)
            file.seek(_CHECKSUM.size)
            checksum = _checksum(file)
            file.seek(0)
            file.write(_CHECKSUM.pack(checksum))


def _checksum(file: BinaryIO) -> int:
    total = 0
    while block := file.read(1 << 20):
        total = zlib.crc32(block, total)
    return total
