"""Limits on what is read, far above real documents. docs/documents.md lists them."""

import io
import zipfile
from typing import IO

from claimsift.errors import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_NESTING = 200
MAX_CELLS = 10_000_000  # in one table once its spans are filled in
MAX_PAGES = 5000
MAX_PAGE_BYTES = 25 * MEGABYTE  # of a PDF's page or font, unpacked
MAX_PAGE_CHARACTERS = 100_000
MAX_SCANNED_PAGES = 100
MAX_LINE = 10_000_000  # characters in one line or row of a CSV file, or of input in JSON Lines
MAX_ROW_LINES = 10_000  # lines in one row of a CSV file

TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep. Save it with a flatter structure."
TOO_MANY_CELLS = f"a table has more than {MAX_CELLS:,} cells. Split it into smaller files."
TOO_LONG = f"the line is longer than {MAX_LINE:,} characters. Shorten it, or split it into several rows."
OLD_SIGNATURE, ZIP_SIGNATURE = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"  # how the two kinds of Office file start


def check_archive(file: IO[bytes], kind: str) -> None:
    """Refuse an Office file that is encrypted, damaged, or larger unpacked than the limit."""
    if file.read(4) == OLD_SIGNATURE:
        raise InputError(f"it is encrypted or in the old Office format. Save it as {kind} without a password.")
    try:
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())  # zipfile reads no more than this
    except zipfile.BadZipFile:
        raise InputError(f"it is damaged, or is no {kind} file. Open it and save it again.") from None
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB. Split it into smaller files.")
    file.seek(0, io.SEEK_SET)
