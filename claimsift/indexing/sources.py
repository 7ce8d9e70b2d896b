"""What a source is, and how a file is recognised after it, the index or the working directory has moved."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from claimsift.errors import InputError


@dataclass(frozen=True)
class Source:
    """A file or URL in an index."""

    source: str  # the path or URL as it was first given
    url: str  # what a person opens
    sha256: str
    retrieved_at: str
    passages: int


@dataclass(frozen=True)
class SourceEntry:
    """A row of the sources table."""

    id: int | None
    name: str
    location: str
    relative: str | None
    sha256: str
    version: str
    retrieved_at: str
    passages: int = 0
    digest: str = ""
    etag: str | None = None
    last_modified: str | None = None

    def beside(self, index_folder: Path) -> str:
        """Where the file is if it has kept its place relative to the index."""
        return os.path.normpath(index_folder / self.relative) if self.relative else self.location

    def link(self, index_folder: Path) -> str:
        if is_url(self.location):
            return self.location
        moved = self.beside(index_folder)
        path = Path(moved if moved != self.location and not is_gone(moved) else self.location)
        return path.as_uri() if path.is_absolute() else "file:///" + self.location.lstrip("/")  # from another system


def is_url(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))


def public_url(url: str) -> str:
    """One spelling for a page, without the user name and password, which must not reach a report."""
    parts = re.match(r"([^:]*://)(?:[^/?#]*@)?([^/?#]*)/?([^#]*)", url)
    return f"{parts[1].lower()}{parts[2].lower()}/{parts[3]}" if parts else url


def complete_link(stated: str, own: str) -> str:
    """The document's canonical link if it is a web address, else the source's own link with any "#page=N"."""
    if is_url(stated):
        return stated
    _, mark, fragment = stated.partition("#")
    return own + mark + fragment


def is_gone(location: str) -> bool:
    """True only if the file is known to be absent. One that cannot be looked at may still be there."""
    try:
        os.lstat(location)
    except (FileNotFoundError, NotADirectoryError):
        return not is_url(location)
    except OSError:
        pass
    return False


def locate(path: Path) -> str:
    """One spelling for a file or folder, however it was reached. A linked file keeps its own name."""
    return str(path.resolve() if os.path.isdir(path) else path.parent.resolve() / path.name)  # noqa: PTH112 never raises


def relative_to(location: str, index_folder: Path) -> str | None:
    try:
        return None if is_url(location) else Path(os.path.relpath(location, index_folder)).as_posix()
    except ValueError:  # on another drive
        return None


def printable(path: str) -> str:
    """A path whose bytes may not be UTF-8, as text that can be stored and shown."""
    return os.fsencode(path).decode(errors="backslashreplace")


def require_existing(targets: Iterable[str]) -> None:
    for target in targets:
        if not is_url(target) and not os.path.exists(target):  # noqa: PTH110 to Path, "" is the working directory
            raise InputError(
                f"There is no file or folder '{printable(target)}'. Check the path; a URL starts with https://. "
                "Nothing was changed."
            )


class Register:
    """The sources that an index held when a run began. Each can be claimed by one file of the run."""

    def __init__(self, entries: Iterable[SourceEntry], index_folder: Path, wanted: set[str]) -> None:
        self._folder = index_folder
        self._wanted = wanted  # the locations of this run's files
        self._unclaimed = {entry.location: entry for entry in entries}
        self._by_name = {entry.name: entry for entry in self._unclaimed.values()}
        self._by_new_place = {entry.beside(index_folder): entry for entry in self._unclaimed.values()}
        self._by_content: dict[tuple[str, str], list[SourceEntry]] = defaultdict(list)
        for entry in self._unclaimed.values():
            self._by_content[entry.sha256, Path(entry.location).name].append(entry)
        self._names = set(self._by_name)
        self._followed: list[str] = []  # files that turned out to have moved with the index

    def at(self, location: str) -> SourceEntry | None:
        return self._unclaimed.get(location)

    def claim(self, location: str, name: str, sha256: str | None) -> SourceEntry | None:
        """The entry that this file had before: in the same place, moved with the index, or moved by itself."""
        if location in self._unclaimed or is_url(location):
            return self._unclaimed.pop(location, None)
        if (entry := self._by_new_place.get(location)) and self._is_free(entry):
            self._followed.append(location)
            return self._unclaimed.pop(entry.location)
        for entry in (self._by_name.get(name), *self._by_content.get((sha256 or "", Path(location).name), ())):
            if entry and self._is_free(entry) and is_gone(entry.location) and is_gone(entry.beside(self._folder)):
                return self._unclaimed.pop(entry.location)
        return None

    def name_for(self, location: str, name: str, old: SourceEntry | None) -> str:
        """The name to store a file under: the one that it has, or its full path if another file has that name."""
        if old and (old.location == location or old.name == name):
            return old.name
        chosen = next((choice for choice in (name, printable(location)) if choice not in self._names), None)
        while chosen is None or chosen in self._names:
            chosen = f"{chosen or name}'"
        self._names.add(chosen)
        return chosen

    def deleted_from(self, folder: str) -> list[SourceEntry]:
        """Claim the entries of the files that this folder held and holds no longer."""
        inside = folder.rstrip(os.sep) + os.sep
        came_along = any(location.startswith(inside) for location in self._followed)
        deleted = []
        for entry in self._unclaimed.values():
            if entry.location.startswith(inside):
                gone = is_gone(entry.location)
            else:
                moved = entry.beside(self._folder)
                gone = moved.startswith(inside) and is_gone(moved) and (came_along or is_gone(entry.location))
            if gone:
                deleted.append(entry)
        return [self._unclaimed.pop(entry.location) for entry in deleted]

    def _is_free(self, entry: SourceEntry) -> bool:
        return entry.location in self._unclaimed and entry.location not in self._wanted
