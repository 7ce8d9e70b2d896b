"""Bytes to text: UTF-16 if the file says so, else UTF-8, with stray bytes read as Windows-1252."""

import codecs
import io
from typing import Any

from claimsift.errors import InputError


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("claimsift.windows-1252", _as_windows_1252)


def open_text(file: Any) -> io.TextIOWrapper:
    """Wrap a buffered binary file. Every kind of line ending is read as a line feed."""
    start = file.peek(1024)[:1024]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return io.TextIOWrapper(file, "utf-16", "replace")
    if start.count(b"\0") > 1 + len(start) // 500:
        raise InputError("it is not text, or is UTF-16 with no byte order mark. Save it as UTF-8.")
    return io.TextIOWrapper(file, "utf-8-sig", "claimsift.windows-1252")


def decode(data: bytes) -> str:
    return open_text(io.BufferedReader(io.BytesIO(data))).read()
