"""Readers, one module a format. Each turns a file's bytes into documents of labelled blocks."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import PurePosixPath

from claimsift.documents import Block, Document
from claimsift.errors import InputError, describe
from claimsift.readers.doubts import warning_of_doubts
from claimsift.readers.limits import MAX_FILE_BYTES, MEGABYTE, TOO_DEEP
from claimsift.readers.repeated_names import tell_apart

__all__ = ["READER_VERSION", "SUFFIXES", "read_documents", "read_text"]

READER_VERSION = 3  # raise it when a reader's output changes, so that indexes read their files again

_FORMATS = {
    "html.page": ".html .htm .xhtml",
    "html.archive": ".mhtml .mht",
    "markdown": ".md .markdown .mdx",
    "plain_text": ".txt .text",
    "json": ".json .jsonl .ndjson",
    "yaml": ".yaml .yml",
    "csv": ".csv .tsv",
    "xlsx": ".xlsx .xlsm",
    "xls": ".xls",
    "ods": ".ods",
    "xml": ".xml .rss .atom",
    "pptx": ".pptx",
    "docx": ".docx",
    "pdf": ".pdf",
}
_READERS = {suffix: module for module, suffixes in _FORMATS.items() for suffix in suffixes.split()}
SUFFIXES = frozenset(_READERS)

_HTML = re.compile(r"<!doctype html|</(?:html|body|p|div|table|ul|ol|dl|h[1-6])>", re.IGNORECASE)
_MARKDOWN = re.compile(r"^#{1,6} \S|^[ |:]{0,4}-{3,}[ :]{0,2}\||\*\*\w|\]\(\S|\A---\n|^ {2,8}[-*] ", re.MULTILINE)


def read_documents(data: bytes, name: str) -> Iterator[Document]:
    """The documents in a file. `name` gives the format, the fallback title and the name in messages."""
    path = PurePosixPath(name.replace("\\", "/"))
    try:
        with warning_of_doubts(name):
            documents = [document for document in _read(data, path.suffix.lower()) if document.blocks]
        if not documents:
            remedy = (
                "If a script fills the page, save it from a browser" if "htm" in path.suffix.lower() else "Fill it in"
            )
            raise InputError(f"it holds no text or values to index. {remedy}, or remove it.")
        tell_apart(documents)
        for document in documents:
            document.title = document.title or path.stem
        yield from documents
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: {TOO_DEEP}") from None
    except Exception as error:  # each format's library has its own ways to fail on a damaged file
        raise InputError(f"{name}: it is damaged ({describe(error)[:200]}). Open it and save it again.") from error


def _read(data: bytes, suffix: str) -> Iterable[Document]:
    if suffix not in _READERS:
        raise InputError(f"this kind of file is not read. Save it as one of {', '.join(sorted(SUFFIXES))}.")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"it is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into smaller files.")
    if not data or data.isspace():
        raise InputError("it is empty. Save it again, or remove it.")
    return import_module(f"{__name__}.{_READERS[suffix]}").read(data)


def read_text(text: str, title: str = "") -> list[Document]:
    """The documents in a string of unknown kind: plain text, `Label: value` lines, Markdown, HTML or JSON."""
    from claimsift.readers import plain_text

    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    documents: list[Document] = []
    with suppress(InputError, RecursionError):  # then it only looked like markup
        documents = [document for document in _read_markup(text) if document.blocks]
    documents = documents or [document for document in plain_text.read_string(text, title) if document.blocks]
    if not documents and text.strip():
        documents = [Document("", [Block(" ".join(text.split()))])]
    if title and len(documents) == 1:
        documents[0].title = title
        documents[0].names = list(dict.fromkeys([*documents[0].names, title]))
    for document in documents:
        document.title = document.title or title
    tell_apart(documents)
    return documents


def _read_markup(text: str) -> Iterable[Document]:
    from claimsift.readers import json, markdown
    from claimsift.readers.html import page

    start = text.lstrip()[:1]
    if start in ("{", "["):
        with suppress(InputError):
            return list(json.read_string(text))
        with suppress(ValueError, SyntaxError, TypeError, MemoryError), warnings.catch_warnings(action="ignore"):
            return list(json.value_documents(ast.literal_eval(text.strip())))  # as Python prints a dict
    if start == "<" and _HTML.search(text):
        return page.read_string(text)
    return markdown.read_string(text) if _MARKDOWN.search(text) or _HTML.search(text) else []
