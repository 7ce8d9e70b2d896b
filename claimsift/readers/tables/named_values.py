"""The values of a table, each with the group, label and column that name it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from claimsift.readers.catalogue import CODE_KEYS, NAME_KEYS, key_of
from claimsift.readers.line_kinds import as_label, is_dash, is_figure, is_label, one_line, word_count
from claimsift.readers.tables.column_roles import ColumnRoles, find_columns
from claimsift.readers.tables.directions import column_path, has_attribute_columns, is_bound, is_condition, is_uniform
from claimsift.readers.tables.grids import LABEL_HEADERS, SAMPLE, VALUE_HEADERS, Grid, Header, distinct, split_header
from claimsift.readers.tree import Node

_MOST_KEY_COLUMNS = 3
_LONGEST_OPTION = 5  # words
_NO_ATTRIBUTES = {*LABEL_HEADERS, *NAME_KEYS, *CODE_KEYS, "id", "year"}


class NamedValue(NamedTuple):
    """A value cell, with all that names it."""

    headings: tuple[str, ...]
    label: str
    column: str
    cell: Node


def entries(rows: Grid) -> Iterator[NamedValue]:
    """Every value of a table about one subject, or with a subject or condition in each column."""
    titles, header, body = split_header(rows)
    for row in titles:
        yield NamedValue((), "", "", row[0])
    title = tuple(as_label(row[0].words) for row in titles[-1:] if is_label(row[0].words))
    for entry in _untitled_entries(rows[len(titles)], header, body):
        yield entry._replace(headings=title + entry.headings)


def _untitled_entries(top: list[Node], header: Header, body: Grid) -> Iterator[NamedValue]:
    keys = [key_of(names[-1]) if names else "" for names in header]
    columns = find_columns(keys, body)
    has_steps = _is_row_of_steps(top, header, body, columns)
    if not has_steps and not columns.groups and columns.unit is None and has_attribute_columns(header, body):
        yield from _entries_across(header, body)
        return
    names = _column_names(header, columns)
    if has_steps:
        label = _label(as_label(top[columns.label].words), top, columns)
        names = {at: f"{label} {one_line(top[at].words)}" for at in columns.values}
        yield from (NamedValue((), label, "", top[at]) for at in columns.values)
        body = body if header else body[1:]
    elif len(top) == 2 and header and not is_uniform([row[1].words for row in body[:SAMPLE]]):
        names = {}
        if keys[0] not in LABEL_HEADERS and keys[1] not in VALUE_HEADERS:  # Markdown makes any first row a header
            yield NamedValue((), " ".join(header[0]), "", top[1])
    yield from _entries_down(top if header else [], body, columns, names)


def _is_row_of_steps(top: list[Node], header: Header, body: Grid, columns: ColumnRoles) -> bool:
    """Whether the first row is an attribute whose values tell the columns apart: "Power (W) | 430 | 440 | 455"."""
    corner, steps = top[columns.label].words, [top[at].words for at in columns.values]
    names_attribute = is_label(corner) and key_of(corner) not in _NO_ATTRIBUTES
    if not names_attribute or len(body) < 2 - bool(header) or any(len(names) > 1 for names in header):
        return False
    are_amounts = all(re.match(r"[^\w\s]?\d[\d.,]*(?: ?[^\d\s]+)?$", step) and not is_condition(step) for step in steps)
    return are_amounts and len(set(steps)) == len(steps) >= (2 if header else 3)


def _entries_down(top: list[Node], body: Grid, columns: ColumnRoles, names: dict[int, str]) -> Iterator[NamedValue]:
    """A table with a label in each row. `top` is its header's first row, and `names` heads its value columns."""
    section: tuple[str, ...] = ()
    groups = [""] * len(columns.groups)
    label = ""
    opens_with_section = bool(body) and _has_only_first_cell(body[0])
    for row in body:
        if _has_only_first_cell(row):
            label = ""
            if len(row) == 1 or not is_label(row[0].words):
                yield NamedValue(section, "", "", row[0])
            elif opens_with_section or _opens_section(row):
                section = (as_label(row[0].words),)
        elif _is_list_in_columns(row):
            yield from (NamedValue(section, "", "", cell) for cell in distinct(row))
        elif _repeats_header(row, top):
            section = tuple(as_label(cell.words) for cell in distinct(row[:1]) if cell.words != top[0].words)
        else:
            groups = [as_label(row[at].words) or above for at, above in zip(columns.groups, groups, strict=True)]
            label = as_label(_label_cell(row, columns).words) or (label if _restates_row_above(row, columns) else "")
            headings = section + tuple(group for group in groups if group and group != label)
            yield from _row_entries(row, headings, label, columns, names)


def _row_entries(
    row: list[Node], headings: tuple[str, ...], label: str, columns: ColumnRoles, names: dict[int, str]
) -> Iterator[NamedValue]:
    for column, cell in _values(row, columns, names):
        if cell is not _label_cell(row, columns):
            for unit_row, value in _by_unit(row, cell, columns):
                yield NamedValue(headings, _label(label, unit_row, columns), column, value)


def _has_only_first_cell(row: list[Node]) -> bool:
    return distinct(row) == row[:1]


def _is_list_in_columns(row: list[Node]) -> bool:
    cells = distinct(row)
    return len(cells) > 1 and all(re.match(r"\d{1,2}\. \w", cell.words) for cell in cells)


def _repeats_header(row: list[Node], top: list[Node]) -> bool:
    return len(top) > 2 and [cell.words for cell in row[1:]] == [cell.words for cell in top[1:]]


def _label_cell(row: list[Node], columns: ColumnRoles) -> Node:
    """Where one cell spans the label's column and all the values, it is the value, and the group is its label."""
    spans_to_end = bool(columns.groups) and row[columns.label] is row[-1]
    return row[columns.groups[-1] if spans_to_end else columns.label]


def _restates_row_above(row: list[Node], columns: ColumnRoles) -> bool:
    """True if a row with no label gives the value above it again, in another unit or under another condition."""
    is_qualified = any(row[at].words for at in (columns.unit, *columns.conditions) if at is not None)
    return is_qualified and not any(row[at].words for at in columns.groups)


def _values(row: list[Node], columns: ColumnRoles, names: dict[int, str]) -> Iterator[tuple[str, Node]]:
    """Each value of a row, with its column's name. One that spans several models has none."""
    if len(columns.values) > 1 and all(row[at] is row[columns.values[0]] for at in columns.values):
        named = set(filter(None, names.values()))
        found = [(named.pop() if len(named) == 1 else "", row[columns.values[0]])]
    else:
        found = list(dict.fromkeys((names.get(at, ""), row[at]) for at in columns.values))
    return ((name, cell) for name, cell in found if cell.words and not (is_bound(name) and is_dash(cell.words)))


def _by_unit(row: list[Node], cell: Node, columns: ColumnRoles) -> Iterator[tuple[list[Node], Node]]:
    """Part a row that has a line for each unit: "kg, lb" beside "245, 540"."""
    units = [] if columns.unit is None else row[columns.unit].words.split("\n")
    figures = cell.words.split("\n")
    if len(units) < 2 or len(units) != len(figures):
        yield row, cell
        return
    for unit, figure in zip(units, figures, strict=True):
        one_unit = [Node(text=unit) if at == columns.unit else other for at, other in enumerate(row)]
        yield one_unit, replace(cell, kind="text", text=figure, children=[])


def _label(label: str, row: list[Node], columns: ColumnRoles) -> str:
    """The label with its row's symbol, conditions and unit: "Supply current Iq, no load (mA)"."""

    def stated(at: int | None) -> str:
        is_own = at is not None and row[at] is not row[columns.label] and row[at] not in values
        return one_line(row[at].words) if at is not None and is_own and not is_dash(row[at].words) else ""

    values = [row[at] for at in columns.values]
    name = f"{label} {stated(columns.symbol)}".strip()
    name = ", ".join(filter(None, [name, *map(stated, columns.conditions)]))
    unit = re.sub(r"^[(\[]([^()]*)[)\]]$", r"\1", stated(columns.unit))
    return f"{name} ({unit})".strip() if unit else name


def _entries_across(header: Header, body: Grid) -> Iterator[NamedValue]:
    """A table of options or periods, one in each row. A row's first cells tell which its values belong to."""
    paths = [column_path(names) for names in header]
    key_count = _key_count([row for row in body if not _has_only_first_cell(row)])
    section: tuple[str, ...] = ()
    keys = [""] * key_count
    offered: set[str] = set()
    for row in body:
        first = row[0].words
        if _has_only_first_cell(row):
            section = (as_label(first),)
            continue
        keys = [as_label(cell.words) or above for cell, above in zip(row, keys, strict=False)]
        name = ", ".join(dict.fromkeys(_key_name(path[-1], key) for path, key in zip(paths, keys, strict=False) if key))
        if is_condition(name):  # a period, which names a column rather than an option
            yield from _values_across(row, key_count, paths, section, name)
            continue
        is_new_option = word_count(first) <= _LONGEST_OPTION and first not in offered
        if first and (len(body) == 1 or is_new_option):
            offered.add(first)
            yield NamedValue(paths[0][:-1], paths[0][-1], "", row[0])
        yield from _values_across(row, key_count, paths, (*section, name) if name and len(body) > 1 else section, "")


def _values_across(
    row: list[Node], key_count: int, paths: list[tuple[str, ...]], headings: tuple[str, ...], column: str
) -> Iterator[NamedValue]:
    for at in range(key_count if len(row) > key_count else 1, len(row)):
        if row[at].words and row[at] is not row[0]:
            yield NamedValue((*headings, *paths[at][:-1]), paths[at][-1], column, row[at])


def _key_count(rows: Grid) -> int:
    """How many leading columns it takes to tell the rows apart. Only the first may hold bare numbers."""
    count = 1
    while rows and count < min(_MOST_KEY_COLUMNS, len(rows[0]) - 1):
        are_apart = len({tuple(cell.words for cell in row[:count]) for row in rows}) == len(rows)
        if are_apart or not all(is_label(row[count].words) or is_condition(row[count].words) for row in rows):
            break
        count += 1
    return count


def _key_name(header: str, key: str) -> str:
    """A figure says nothing without its header: "Household size 4"."""
    is_bare = is_figure(key) or not any(map(str.isalpha, key))
    return f"{header} {key}".strip() if is_bare and not is_condition(key) else key


def _opens_section(row: list[Node]) -> bool:
    """Tell a section's row from a label whose value is missing."""
    is_marked = row[0].strong or row[0].kind == "heading" or (row[0].text.endswith(":") and len(row) > 2)
    return row[0] is row[1] or is_marked or (row[0].text.isupper() and len(row[0].text) > 4)


def _column_names(header: Header, columns: ColumnRoles) -> dict[int, str]:
    names = {at: " ".join(header[at]) for at in columns.values} if header else {}
    return {at: name for at, name in names.items() if key_of(name) not in VALUE_HEADERS}
