"""The index of trusted documents, as users see it."""

import hashlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from claimsift.documents import Passage
from claimsift.errors import InputError
from claimsift.indexing.database import FORMAT_VERSION, Database
from claimsift.indexing.result import IndexResult, Problem, Progress
from claimsift.indexing.sources import Source, SourceEntry, is_url, locate, printable, public_url, require_existing
from claimsift.indexing.store import Store
from claimsift.indexing.writer import exclusive_writer
from claimsift.models.encoder import load_encoder
from claimsift.settings import Settings, load_settings

Target = str | os.PathLike[str]


class Index:
    """A folder that holds the passages of your documents. Opening it loads no model.

    With `create=False`, a missing index raises StoreError. One Index may be shared between threads.
    """

    def __init__(self, path: Target, *, settings: Settings | None = None, create: bool = True) -> None:
        self.settings = settings or load_settings()
        self.encoder = load_encoder(self.settings)
        self.store = Store(Database(Path(path).expanduser(), create=create), self.encoder.name)
        self.path = self.store.database.folder
        try:
            self.store.check_encoder()
        except BaseException:
            self.close()
            raise

    def add(self, *paths_or_urls: Target, progress: Progress | None = None) -> IndexResult:
        """Index files, folders and URLs, reading only what has changed.

        A file that cannot be read is listed in the result's `problems`; a path that does not exist raises InputError.
        `progress(step, done, total)` hears of "waiting", "files", "pages" and "vectors"; a total of 0 is unknown.
        """
        from claimsift.indexing.folders import find_documents
        from claimsift.indexing.update import Update

        found = find_documents(_spelled(paths_or_urls), self.path)
        with exclusive_writer(self.store.database, progress) as writer:
            return Update(self.store, writer, self.encoder, found, progress).run()

    def sources(self) -> list[Source]:
        """The indexed files and URLs, by name."""
        return [self._source(entry) for entry in self.store.entries()]

    def remove(self, source: Target) -> list[Source]:
        """Forget a file, a URL, or all the files under a folder, and return what went. No document is deleted."""
        with exclusive_writer(self.store.database) as writer:
            entries = self._find(source)
            writer.remove(entries)
            writer.tidy()
            self.store.save_vectors()
        return [self._source(entry) for entry in entries]

    def passages(self, source: Target) -> list[Passage]:
        """What was read from a file, a URL or the files under a folder, in order."""
        with self.store.snapshot():
            return [passage for entry in self._find(source) for passage in self.store.passages_of(entry)]

    def search(self, text: str, subject: str | None = None, limit: int = 10) -> list[Passage]:
        """The passages that the verifier would find for this text, best first."""
        from claimsift.indexing.search import Library

        return Library(self.store, self.encoder).find(text, subject, limit)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r})"

    def _source(self, entry: SourceEntry) -> Source:
        return Source(entry.name, entry.link(self.path), entry.sha256, entry.retrieved_at, entry.passages)

    def _find(self, source: Target) -> list[SourceEntry]:
        """By the name that `sources` lists, else by any path to the file, else by its folder."""
        (given,) = _spelled([source])
        entries = self.store.entries()
        name = printable(public_url(given) if is_url(given) else str(Path(given)))
        under = name.removesuffix("/") + "/" if is_url(given) else name + os.sep
        place = Path(locate(Path(given)))
        found = (
            [entry for entry in entries if entry.name == name]
            or [entry for entry in entries if Path(entry.location).is_relative_to(place)]
            or [entry for entry in entries if Path(entry.beside(self.path)).is_relative_to(place)]
            or [entry for entry in entries if entry.name.startswith(under)]
        )
        if not given or not found:
            raise InputError(
                f"'{name if given else ''}' is not in the index. "
                f"`claimsift sources --index {self.store.database.label}` lists what is."
            )
        return found


def _spelled(targets: Iterable[Target]) -> list[str]:
    return [os.path.expanduser(target) for target in targets]  # noqa: PTH111 Path would mangle a URL


class DocsIndex(Index):
    """An index that the user did not name, with what its latest refresh could not read."""

    problems: list[Problem]
    passed_over: list[str]
    discard: Callable[[], object] | None = None  # deletes a temporary folder

    def close(self) -> None:
        super().close()
        if self.discard:
            self.discard()


def index_for(paths: Iterable[Target], settings: Settings, progress: Progress | None = None) -> DocsIndex:
    """An up-to-date index of these documents, kept in the cache; with `no_cache`, kept until it is closed."""
    targets = _spelled([paths] if isinstance(paths, str | os.PathLike) else paths)
    require_existing(targets)
    if settings.no_cache:
        folder = Path(tempfile.mkdtemp(prefix="claimsift-"))
        index = DocsIndex(folder, settings=settings)
        index.discard = weakref.finalize(index.store, shutil.rmtree, folder, ignore_errors=True)
    else:
        places = sorted({target if is_url(target) else locate(Path(target)) for target in targets})
        key = hashlib.sha256(ascii((FORMAT_VERSION, load_encoder(settings).name, places)).encode()).hexdigest()
        index = DocsIndex(settings.cache_dir / "indexes" / key[:24], settings=settings)
    try:
        result = index.add(*targets, progress=progress)
        index.problems, index.passed_over = result.problems, result.passed_over
        if not index.store.entries():
            raise InputError(nothing_to_index(targets, index.problems))
    except BaseException:
        index.close()
        raise
    return index


def nothing_to_index(targets: list[str], problems: list[Problem]) -> str:
    from claimsift.readers import SUFFIXES

    why = " ".join(map(str, problems[:3])) or f"The kinds that can be read are {', '.join(sorted(SUFFIXES))}."
    named = ", ".join(public_url(target) if is_url(target) else printable(target) for target in targets)
    return f"No document could be read from {named}. {why}"
