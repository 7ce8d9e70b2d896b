"""One run of indexing: read what has changed, embed what is new, and store each source whole."""

import hashlib
import json
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from claimsift import readers
from claimsift.errors import InputError, describe
from claimsift.indexing import passages
from claimsift.indexing.folders import FoundSources, read_file
from claimsift.indexing.result import IndexResult, Problem, Progress
from claimsift.indexing.sources import Register, SourceEntry, public_url, relative_to
from claimsift.indexing.store import Store
from claimsift.indexing.writer import Content, PassageRow, Writer, key_of
from claimsift.models.encoder import Encoder

_BATCH = 1024  # passages from small files that are embedded and stored together


def read_content(data: bytes, name: str) -> Content:
    content = Content()
    for subjects, found in passages.split_documents(readers.read_documents(data, name), name):
        content.subjects += [(each.name, json.dumps(each.aliases), each.part_of) for each in subjects]
        for passage in found:
            text = passages.search_text(passage)
            content.texts[key := key_of(text)] = text
            details = passage.model_dump_json(
                exclude={"text", "subject", "source", "sha256", "retrieved_at"}, exclude_defaults=True
            )
            content.passages.append(PassageRow(passage.subject, passage.text, details, key))
    if not content.passages:
        raise InputError("it holds no text to index. Check that it was saved whole.")
    return content


class Update:
    def __init__(
        self, store: Store, writer: Writer, encoder: Encoder, found: FoundSources, progress: Progress | None
    ) -> None:
        self._store = store
        self._writer = writer
        self._encoder = encoder
        self._found = found
        self._progress = progress or (lambda step, done, total: None)
        self._version = f"{readers.READER_VERSION}.{passages.PASSAGE_VERSION}"
        self._register = Register(store.entries(), store.database.folder, set(found.files))
        self._result = IndexResult(
            skipped=found.skipped,
            passed_over=found.passed_over,
            problems=[Problem(*each) for each in found.unreadable.items()],
        )
        self._pending: list[tuple[SourceEntry, Content | None]] = []
        self._pending_passages = 0
        self._embedded = 0

    def run(self) -> IndexResult:
        self._store.check_encoder()  # another writer may have had the first word since the index was opened
        self._take_files()
        self._flush()
        if deleted := [entry for folder in self._found.folders for entry in self._register.deleted_from(folder)]:
            self._writer.remove(deleted)
            self._result.removed = len(deleted)
        if self._found.urls:
            self._take_urls()
            self._flush()
        self._writer.tidy()
        self._store.save_vectors()
        return self._result

    def _take_files(self) -> None:
        for done, (location, name) in enumerate(self._found.files.items(), 1):
            try:
                data = read_file(location)
            except InputError as error:
                self._fail(name, str(error), self._register.claim(location, name, None))
            else:
                self._take(location, name, name, data)
            self._progress("files", done, len(self._found.files))

    def _take_urls(self) -> None:
        from claimsift.indexing.fetch import Fetcher, Validators

        def known(url: str) -> Validators | None:
            entry = self._register.at(public_url(url))
            if entry is None or entry.version != self._version:
                return None
            return Validators(etag=entry.etag, last_modified=entry.last_modified)

        seen: set[str] = set()
        with Fetcher() as fetcher:
            for page in (page for url in self._found.urls for page in fetcher.pages(url, known)):
                if (url := public_url(page.url)) in seen:
                    continue
                seen.add(url)
                if page.error:
                    self._fail(url, page.error.replace(page.url, url), self._register.at(url))
                elif page.data is None:
                    self._result.unchanged += 1
                else:
                    self._take(url, url, page.name, page.data, **asdict(page.validators))
                self._progress("pages", len(seen), 0)

    def _take(self, location: str, name: str, file_name: str, data: bytes, **validators: Any) -> None:
        sha256 = hashlib.sha256(data).hexdigest()
        old = self._register.claim(location, name, sha256)
        place: dict[str, Any] = {
            "name": self._register.name_for(location, name, old),
            "location": location,
            "relative": relative_to(location, self._store.database.folder),
            **validators,
        }
        if old and (old.sha256, old.version) == (sha256, self._version):
            self._result.unchanged += 1
            if (moved := replace(old, **place)) != old:
                self._pending.append((moved, None))
            return
        try:
            content = read_content(data, file_name)
        except Exception as error:  # whatever one file does to a parser, the rest are indexed
            self._fail(name, describe(error).removeprefix(f"{file_name}: "), old)
            return
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entry = SourceEntry(id=old.id if old else None, sha256=sha256, version=self._version, retrieved_at=now, **place)
        self._result.updated += old is not None
        self._result.added += old is None
        self._pending.append((entry, content))
        self._pending_passages += len(content.passages)
        if self._pending_passages >= _BATCH:
            self._flush()

    def _fail(self, name: str, reason: str, old: SourceEntry | None) -> None:
        self._result.problems.append(Problem(name, reason.removeprefix(f"{name}: "), kept=old is not None))

    def _flush(self) -> None:
        if not self._pending:
            return
        texts = {key: text for _, content in self._pending if content for key, text in content.texts.items()}
        new = sorted(self._writer.without_vectors(texts).items(), key=lambda item: len(item[1]))  # pads least
        total = self._embedded + len(new)  # so far: later files may add to it
        for start in range(0, len(new), _BATCH):
            self._progress("vectors", self._embedded, total)
            batch = new[start : start + _BATCH]
            vectors = self._encoder.encode([text for _, text in batch])
            self._store.check_encoder(vectors.shape[1])
            self._writer.put_vectors(batch, vectors, self._store.encoder_name)
            self._embedded += len(batch)
            self._progress("vectors", self._embedded, total)
        self._writer.put_sources(self._pending)
        self._pending, self._pending_passages = [], 0
