"""FActScore's knowledge sources. Only the pages that are asked for are read into memory."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from claimsift.errors import InputError
from claimsift.eval.inputs import File
from claimsift.indexing.database import sqlite_uri

_SEPARATOR = "####SPECIAL####SEPARATOR####"
_TITLE = re.compile(rb'"title"\s*:\s*("(?:[^"\\]|\\.)*")')
_REMEDY = "Give UTF-8 JSON Lines of `title` and `text`, or SQLite with the table documents(title, text)."


def read_pages(path: File, titles: Collection[str]) -> dict[str, str]:
    """The text under each exact title that the file has."""
    try:
        with Path(path).open("rb") as file:
            if not file.peek(16).startswith(b"SQLite format 3\0"):
                return _from_lines(file, set(titles), path)
        return _from_database(Path(path), titles)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. {_REMEDY}") from error
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be read: {error}. {_REMEDY}") from error


def _from_database(path: Path, titles: Collection[str]) -> dict[str, str]:
    pages = {}
    with closing(sqlite3.connect(f"{sqlite_uri(path.resolve())}?mode=ro", uri=True)) as database:
        for title in titles:
            if found := database.execute("SELECT text FROM documents WHERE title = ?", [title]).fetchone():
                pages[title] = _page(found[0], f"{path}, {title!r}")
    return pages


def _from_lines(lines: Iterable[bytes], wanted: set[str], path: File) -> dict[str, str]:
    """One pass, which parses no more of a line than its title unless the page is wanted."""
    pages: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if len(pages) == len(wanted):
            break
        if not line.strip():
            continue
        place, titles = f"{path}, line {number}", _TITLE.findall(line)  # sections may have titles of their own
        if not titles:
            raise InputError(f"{place}, has no title. {_REMEDY}")
        try:
            if wanted.isdisjoint(json.loads(title, strict=False) for title in titles):
                continue
            page = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            raise InputError(f"{place}, is not valid JSON. {_REMEDY}") from None
        if not isinstance(page, dict):
            raise InputError(f"{place}, is not a JSON object. {_REMEDY}")
        if page.get("title") in wanted:
            pages.setdefault(page["title"], _page(page.get("text"), place))
    return pages


def _page(text: Any, place: str) -> str:
    parts = text if isinstance(text, list) else [text]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(f"{place}, has no text. {_REMEDY}")
    # A separator falls between any two tokens, even inside a number, while <s> and </s> enclose whole sections.
    joined = re.sub("</?s>", "\n", "\n".join(parts).replace(_SEPARATOR, ""))
    return "\n".join(line.strip() for line in joined.split("\n") if line.strip()).encode(errors="replace").decode()
