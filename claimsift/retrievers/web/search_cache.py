"""What a web search brings, and its cache on disk: one JSON file a search."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel

from claimsift.files import draft_of


class WebPage(BaseModel, frozen=True):
    url: str
    title: str = ""
    text: str = ""  # the page's own words, or empty if they could not be fetched
    published: str | None = None
    retrieved_at: str | None = None


class _SavedSearch(BaseModel):
    version: Literal[1, 2] = 2
    saved: AwareDatetime
    request: dict[str, Any]
    pages: list[WebPage]


class SearchCache:
    """A damaged entry, or one from another release, is a miss. A folder that cannot be written to caches nothing."""

    def __init__(self, folder: Path, fresh_days: float) -> None:
        self._folder, self._fresh_seconds = folder, fresh_days * 86_400

    def get(self, request: dict[str, Any]) -> list[WebPage] | None:
        try:
            search = _SavedSearch.model_validate_json(self._path(request).read_bytes())
        except (OSError, ValueError):
            return None
        is_fresh = (datetime.now(UTC) - search.saved).total_seconds() < self._fresh_seconds
        may_have_failed = search.version == 1 and not search.pages  # that version saved some errors as empty searches
        return search.pages if is_fresh and not may_have_failed else None

    def put(self, request: dict[str, Any], pages: list[WebPage]) -> None:
        search = _SavedSearch(saved=datetime.now(UTC), request=request, pages=pages)
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with draft_of(self._path(request)) as draft:
                draft.write_text(search.model_dump_json(), "utf-8")

    def _path(self, request: dict[str, Any]) -> Path:
        return self._folder / f"{hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()}.json"
