"""A document given as one string, taken apart into sentences and rows."""

import json
import re
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Block, Passage
from claimsift.language.sentences import sentence_spans

_LONGEST_SENTENCE = 90  # words; text without full stops is cut into stretches of this length
_LONGEST_TITLE = 30
_STRETCH = re.compile(rf"\S{{1,200}}(?:\s+\S{{1,200}}){{0,{_LONGEST_SENTENCE - 1}}}")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{50}[^.!?:\s])\r?\n(?=[a-z](?![^\n:]{0,30}:))")
_ROW = re.compile(r"(?:[-*•] +)?((?:[^\s:.!?\"“]+ ){0,4}[^\s:.!?\"“]+) ?:\s+(\S.*)")
_HEADING = re.compile(r"#{1,6} +(\S.*)")
_TITLE_LABEL = re.compile(r"name|(?:.*\W)?title", re.IGNORECASE)


def passages_of(doc: str, source: str = "doc") -> list[Passage]:
    """Split prose into sentences, `Label: value` lines into rows, and JSON into one row for each value."""
    text = doc.lstrip("\ufeff").strip()
    blocks = _json_blocks(text) or list(_text_blocks(text))
    title = _title(text, blocks)
    return [
        Passage(
            text=block.text,
            source=source,
            title=title,
            label=block.label,
            headings=block.headings,
            tabular=block.tabular,
            place=block.place,
            position=position,
        )
        for position, block in enumerate(blocks)
    ]


def short_sentences(text: str) -> list[str]:
    """Verbatim sentences, none of them very long. A line break in the middle of a sentence does not end it."""
    spans = sentence_spans(_unwrapped(text))
    return [stretch for start, end in spans for stretch in _STRETCH.findall(text[start:end])]


def _unwrapped(text: str) -> str:
    return _WRAPPED_LINE.sub(lambda match: " " * len(match[0]), text)


def _title(text: str, blocks: list[Block]) -> str:
    if not blocks or len(blocks[0].text.split()) > _LONGEST_TITLE:
        return ""
    names = [block for block in blocks if _TITLE_LABEL.fullmatch(block.label) and not block.headings]
    if len(names) == 1:  # several would name several records
        return names[0].text
    first = blocks[0].text
    fills_first_line = "\n" in text and text.partition("\n")[0].strip("# \r") == first
    return first if fills_first_line and (text[0] == "#" or first[-1] not in ".:!?") else ""


def _text_blocks(text: str) -> Iterator[Block]:
    for match in re.finditer(r"\S.*", _unwrapped(text)):
        line = text[match.start() : match.end()].rstrip()
        if heading := _HEADING.fullmatch(line):
            line = heading[1]
        elif (row := _ROW.fullmatch(line)) and _is_value(row[2]):
            yield Block(row[2], label=row[1], tabular=True)
            continue
        yield from map(Block, short_sentences(line))


def _is_value(text: str) -> bool:
    words = len(text.split())
    return words <= 12 or (words <= _LONGEST_SENTENCE and (text[-1] not in ".!?" or len(short_sentences(text)) == 1))


def _json_blocks(text: str) -> list[Block]:
    """The values of a JSON or JSON Lines document, or nothing if it is neither."""
    if not text.startswith(("{", "[")):
        return []
    for candidate in (text, "[" + ",".join(line for line in text.split("\n") if line.strip()) + "]"):
        try:
            return list(_flatten(json.loads(candidate, parse_int=str, parse_float=str, strict=False), (), ""))
        except (ValueError, RecursionError):
            continue
    return []


def _flatten(value: Any, path: tuple[str, ...], place: str) -> Iterator[Block]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, (*path, key), place)
    elif isinstance(value, list):
        for number, inner in enumerate(value, 1):
            is_record = isinstance(inner, dict | list)
            yield from _flatten(inner, path, f"{place}, item {number}".lstrip(", ") if is_record else place)
    elif text := (value.strip() if isinstance(value, str) else json.dumps(value)):
        if path and "\n" not in text and _is_value(text):
            yield Block(text, label=path[-1], headings=path[:-1], tabular=True, place=place)
        else:
            yield from (Block(sentence, headings=path, place=place) for sentence in short_sentences(text))
