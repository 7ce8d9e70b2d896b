"""Which passages of its context an answer's citation marks point to."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from claimsift.records import Citation, ContextItem

_NUMBERS = re.compile(r"(\d{1,3})(?: ?[–-] ?(\d{1,3}))?")
_NUMBERED = re.compile(
    r"(?i)\W*(?:(?:see|from) )?(?:(?:passage|source|doc|document|context|ref|reference|chunk)s?\W{0,2}_?)?\d"
)
_AUTHOR_AND_YEAR = re.compile(r"\([A-Z][^()]*(?:19|20)\d\d[^()]*\)")
_LONGEST_RANGE = 10


def names_of(item: ContextItem) -> list[str]:
    """What an answer may call a passage."""
    file_names = [PurePosixPath(name.replace("\\", "/")).name for name in (item.id, item.url) if name]
    return [name for name in (item.id, item.url, item.title, *(n for n in file_names if "." in n)) if name]


def citations_of(marks: Sequence[str], context: Sequence[ContextItem], listed: Sequence[str]) -> list[Citation]:
    """`listed` holds the lines of the answer's own list of sources, which may say what a number stands for."""
    found = {(citation.mark, citation.source): citation for mark in marks for citation in _cited(mark, context, listed)}
    return list(found.values())


def _cited(mark: str, context: Sequence[ContextItem], listed: Sequence[str]) -> Iterator[Citation]:
    is_number = bool(re.fullmatch(r"\[[\^\d ,–-]+\]", mark))
    if not is_number and (named := _named_in(mark, context)):
        yield from (Citation(mark=mark, source=source) for source in named)
    elif _NUMBERED.match(mark):
        for first, last in _NUMBERS.findall(re.split(r"†|, pp?\.|:(?=\d)", mark)[0]):
            for number in range(int(first), min(int(last or first), int(first) + _LONGEST_RANGE) + 1):
                yield Citation(mark=f"[{number}]" if is_number else mark, source=_numbered(number, context, listed))
    elif _claims_to_cite_context(mark, context):
        yield Citation(mark=mark)


def _named_in(text: str, context: Sequence[ContextItem]) -> list[str]:
    def is_named(name: str) -> bool:
        return not name.isdigit() and bool(
            re.search(rf"(?i)(?<![\w-]){re.escape(name.rstrip('/'))}(?![\w-]|/\w)", text)
        )

    return [item.source(number) for number, item in enumerate(context) if any(map(is_named, names_of(item)))]


def _numbered(number: int, context: Sequence[ContextItem], listed: Sequence[str]) -> str | None:
    """By the answer's list of sources, else by a passage's id, else by its place, counted from 1."""
    entries = (line for line in listed if re.match(rf"\W*{number}\b", line))
    if named := [source for line in entries for source in _named_in(line, context)]:
        return named[0]
    if any(item.id and item.id.isdigit() for item in context):
        return next((item.id for item in context if item.id == str(number)), None)
    return context[number - 1].source(number - 1) if 1 <= number <= len(context) else None


def _claims_to_cite_context(mark: str, context: Sequence[ContextItem]) -> bool:
    """A work of literature is no passage, and a link can be missing only if the passages have links."""
    if _AUTHOR_AND_YEAR.fullmatch(mark):
        return False
    is_link = "://" in mark or not mark.startswith(("[", "(", "【"))
    return any("://" in (item.url or item.id or "") for item in context) if is_link else True
