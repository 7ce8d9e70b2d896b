"""What a web search brings, and its cache on disk: one JSON file a search."""

import hashlib
import json
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel


class Page(BaseModel, frozen=True):
    url: str
    title: str = ""
    text: str = ""  # the page's own words, or empty if they could not be fetched
    published: str | None = None
    retrieved_at: str | None = None


class _Entry(BaseModel):
    version: Literal[1] = 1
    saved: AwareDatetime
    request: dict[str, Any]
    pages: list[Page]


class SearchCache:
    """A damaged entry, or one from another release, is a miss. A folder that cannot be written to caches nothing."""

    def __init__(self, folder: Path, fresh_days: float) -> None:
        self._folder, self._fresh_seconds = folder, fresh_days * 86_400

    def get(self, request: dict[str, Any]) -> list[Page] | None:
        try:
            entry = _Entry.model_validate_json(self._path(request).read_bytes())
        except (OSError, ValueError):
            return None
        return entry.pages if (datetime.now(UTC) - entry.saved).total_seconds() < self._fresh_seconds else None

    def put(self, request: dict[str, Any], pages: list[Page]) -> None:
        draft = self._folder / f"{uuid.uuid4().hex}.tmp"
        with suppress(OSError):
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft.write_text(
                    _Entry(saved=datetime.now(UTC), request=request, pages=pages).model_dump_json(), "utf-8"
                )
                draft.replace(self._path(request))
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, request: dict[str, Any]) -> Path:
        return self._folder / f"{hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()}.json"
