"""The values of a table, each with the group, label and column that name it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from claimsift.readers.catalogue import key_of
from claimsift.readers.tables.directions import column_path, has_attribute_columns, is_condition, is_uniform
from claimsift.readers.tables.grids import (
    LABEL_HEADERS,
    SAMPLE,
    UNIT_HEADERS,
    VALUE_HEADERS,
    Grid,
    distinct,
    split_header,
)
from claimsift.readers.tree import Node
from claimsift.readers.wording import as_label, is_figure, is_label, is_unit

_GROUP_HEADERS = {"category", "group", "section"}


class Entry(NamedTuple):
    """A value cell, with all that names it."""

    headings: tuple[str, ...]
    label: str
    column: str
    cell: Node


def entries(rows: Grid) -> Iterator[Entry]:
    """Every value of a table about one subject, or with a subject or condition in each column."""
    titles, header, body = split_header(rows)
    keys = [key_of(names[-1]) if names else "" for names in header]
    width = len(rows[0])
    label_at = label_column(keys, body)
    unit_at = _unit_column(keys, body, label_at)
    value_at = [index for index in range(label_at + 1, width) if index != unit_at]
    columns = _column_names(header, value_at)
    for row in titles:
        yield Entry((), "", "", row[0])
    title = tuple(as_label(row[0].words) for row in titles[-1:] if is_label(row[0].words))
    if not label_at and has_attribute_columns(header, body):
        yield from _entries_across(title, header, body)
        return
    if width == 2 and header and not is_uniform([row[1].words for row in body[:SAMPLE]]):
        columns = {}
        if keys[0] not in LABEL_HEADERS and keys[1] not in VALUE_HEADERS:  # Markdown makes any first row a header
            yield Entry(title, " ".join(header[0]), "", rows[len(titles)][1])
    section: tuple[str, ...] = ()
    groups = [""] * label_at
    for row in body:
        cells = distinct(row)
        if len(cells) == 1 and cells[0] is row[0]:
            if width > 1 and is_label(row[0].words) and (_opens_section(row) or distinct(body[0]) == body[0][:1]):
                section = (as_label(row[0].words),)
            elif width == 1 or not is_label(row[0].words):
                yield Entry(title + section, "", "", row[0])
            continue
        if len(cells) > 1 and all(re.match(r"\d{1,2}\. \w", cell.words) for cell in cells):  # a list set in columns
            yield from (Entry(title + section, "", "", cell) for cell in cells)
            continue
        if header and width > 2 and [cell.words for cell in row[1:]] == [cell.words for cell in rows[len(titles)][1:]]:
            section = tuple(as_label(cell.words) for cell in distinct(row[:1]) if cell.words not in header[0])
            continue  # the header again
        groups = [as_label(cell.words) or above for cell, above in zip(row, groups, strict=False)]
        label_cell = row[label_at]
        if label_at and label_cell is row[-1]:
            label_cell = row[label_at - 1]
        label = as_label(label_cell.words)
        headings = title + section + tuple(group for group in dict.fromkeys(groups) if group and group != label)
        if unit_at is not None and row[unit_at] is not row[unit_at - 1] and row[unit_at].words.strip("-–— "):
            label = f"{label} ({row[unit_at].words.strip('()[]')})"
        shared = len(value_at) > 1 and all(row[index] is row[value_at[0]] for index in value_at)
        for index in value_at[:1] if shared else value_at:
            repeats = not columns and index > value_at[0] and row[index] is row[index - 1]
            if row[index] is not label_cell and row[index].words and not repeats:
                yield Entry(headings, label, "" if shared else columns.get(index, ""), row[index])


def _entries_across(title: tuple[str, ...], header: list[tuple[str, ...]], body: Grid) -> Iterator[Entry]:
    """A table of options or periods, one in each row. A row's first cell tells which its values belong to."""
    paths = [column_path(names) for names in header]
    unique = len({row[0].words for row in body}) == len(body)
    section: tuple[str, ...] = ()
    for row in body:
        name = as_label(" ".join(cell.words for cell in row[: 1 if unique else 2]))
        if distinct(row) == row[:1]:
            section = (name,)
            continue
        is_period = is_condition(name)
        for index, (path, cell) in enumerate(zip(paths, row, strict=True)):
            if cell.words and not (index and cell is row[0]):
                option = (name,) if index and len(body) > 1 and not is_period else ()
                yield Entry(
                    (*title, *section, *option, *path[:-1]), path[-1], name if index and is_period else "", cell
                )


def _opens_section(row: list[Node]) -> bool:
    """Tell a section's row from a label whose value is missing."""
    return (
        row[0] is row[1] or row[0].strong or row[0].kind == "heading" or row[0].text.isupper() and len(row[0].text) > 4
    )


def label_column(keys: list[str], body: Grid) -> int:
    """Which column holds the labels. Those before it hold groups."""
    width = len(body[0])
    if width < 3:
        return 0
    if keys and (keys[0] in _GROUP_HEADERS or keys[1] in LABEL_HEADERS and keys[0] not in LABEL_HEADERS):
        return 1
    rows = [row for row in body[: SAMPLE * 4] if len(distinct(row)) > 1]
    if keys and keys[1] and keys[1] != keys[0] or not rows:
        return 0
    spans = any(above[0] is row[0] for above, row in pairwise(rows))
    sparse = sum(not row[0].words for row in rows) * 3 >= len(rows)
    repeats = len({row[0].words for row in rows}) * 3 <= len(rows) * 2
    seconds = [row[1].words for row in rows if row[1].words]
    are_labels = sum(is_label(text) and not is_figure(text) for text in seconds) * 3 >= len(seconds) * 2
    return int(bool(keys) or are_labels and (spans or sparse or repeats or len(rows) == 1 and rows[0][0].header))


def _unit_column(keys: list[str], body: Grid, label_at: int) -> int | None:
    width = len(body[0])
    if width - label_at < 3:
        return None
    for index in range(label_at + 1, width):
        if keys and keys[index]:
            if keys[index] in UNIT_HEADERS:
                return index
            continue
        texts = [row[index].words for row in body[:SAMPLE] if row[index].words and row[index] is not row[index - 1]]
        if texts and all(map(is_unit, texts)):
            return index
    return None


def _column_names(header: list[tuple[str, ...]], value_at: list[int]) -> dict[int, str]:
    names = {index: " ".join(header[index]) for index in value_at} if header else {}
    return {index: name for index, name in names.items() if key_of(name) not in VALUE_HEADERS}
