"""Finding the documents among the files and folders that a user names."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from claimsift.errors import InputError
from claimsift.indexing.database import DATABASE_NAME
from claimsift.indexing.sources import is_url, locate, printable, require_existing
from claimsift.readers import SUFFIXES
from claimsift.readers.limits import MAX_FILE_BYTES, MEGABYTE

_HIDDEN = (".", "~$")  # the second marks an office program's lock file


@dataclass
class FoundSources:
    files: dict[str, str] = field(default_factory=dict)  # the name as given, by location
    folders: list[str] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    skipped: int = 0
    passed_over: list[str] = field(default_factory=list)  # the skipped files, but for the parts of saved pages
    unreadable: dict[str, str] = field(default_factory=dict)  # the reason, by folder


def find_documents(targets: list[str], index_folder: Path) -> FoundSources:
    require_existing(targets)
    found = FoundSources()
    seen: set[str] = set()
    for target in dict.fromkeys(targets):
        path = Path(target)
        if is_url(target):
            found.urls.append(target)
        elif path.is_dir():
            found.folders.append(locate(path))
            _walk(path, index_folder, found, seen)
        else:
            found.files.setdefault(locate(path), printable(str(path)))
    return found


def _walk(given: Path, index_folder: Path, found: FoundSources, seen: set[str]) -> None:
    root = given.resolve()

    def name_of(path: Path) -> str:
        return printable(str(given / path.relative_to(root)))

    def note_unreadable(error: OSError) -> None:
        found.unreadable[name_of(Path(error.filename))] = f"the folder cannot be listed: {error.strerror}."

    for where, folders, files in os.walk(root, onerror=note_unreadable, followlinks=True):
        folder, real = Path(where), Path(where).resolve()
        is_index = folder != root and (real == index_folder or DATABASE_NAME in files)
        is_loop = real != folder and (real.is_relative_to(root) or root.is_relative_to(real))
        if str(real) in seen or is_index or is_loop:
            folders.clear()
            continue
        seen.add(str(real))
        # A browser saves a page's images, scripts and framed adverts in "NAME_files" beside it.
        extras = {f"{Path(name).stem}_files" for name in files if name.lower().endswith((".html", ".htm"))}
        for name in extras.intersection(folders):
            found.skipped += sum(len(inner) for _, _, inner in os.walk(folder / name))
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN) and name not in extras)
        for path in (folder / name for name in sorted(files) if not name.startswith(_HIDDEN)):
            if path.suffix.lower() in SUFFIXES:
                found.files.setdefault(str(path), name_of(path))
            else:
                found.skipped += 1
                found.passed_over.append(name_of(path))


def read_file(location: str) -> bytes:
    path = Path(location)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("it is not a regular file. Save its content to a file first.")
        if status.st_size > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into smaller files.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}. Check the file and its permissions.") from error
