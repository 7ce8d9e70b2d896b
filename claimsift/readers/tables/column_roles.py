"""What each column of a table is for: groups, labels, units, conditions or values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from claimsift.readers.line_kinds import is_dash, is_figure, is_label, is_unit
from claimsift.readers.tables.grids import LABEL_HEADERS, SAMPLE, UNIT_HEADERS, Grid, distinct
from claimsift.readers.tree import Node

_GROUP_HEADERS = {"category", "group", "section"}
_SYMBOL_HEADERS = {"symbol", "symbols", "sym"}
_CONDITION_HEADERS = re.compile(r"(?:test|measuring|measurement)?(?:conditions?|cond)(?:notes?|comments?)?")


@dataclass(frozen=True)
class ColumnRoles:
    """The positions of a table's columns, by their use."""

    groups: list[int]
    label: int
    unit: int | None
    symbol: int | None
    conditions: list[int]
    values: list[int]


def find_columns(keys: list[str], body: Grid) -> ColumnRoles:
    """`keys` holds `key_of` each column's header, and is empty for a table that has none."""
    unit = _unit_column(keys, body)
    symbol = next((at for at, key in enumerate(keys) if key in _SYMBOL_HEADERS), None)
    conditions = [at for at, key in enumerate(keys) if at and _CONDITION_HEADERS.fullmatch(key)]
    rest = [at for at in range(len(body[0])) if at not in (unit, symbol, *conditions)]
    if len(rest) < 2:  # then the symbols or conditions are what the table states
        symbol, conditions = None, []
        rest = [at for at in range(len(body[0])) if at != unit]
    sample = [[row[at] for at in rest] for row in body[: SAMPLE * 4]]
    groups = int(_opens_with_groups([keys[at] for at in rest if keys], sample))
    return ColumnRoles(rest[:groups], rest[groups], unit, symbol, conditions, rest[groups + 1 :])


def _opens_with_groups(keys: list[str], body: Grid) -> bool:
    """True if the first column holds groups and the second the labels."""
    if len(body[0]) < 3:
        return False
    rows = [row for row in body if len(distinct(row)) > 1]
    if not keys:
        return bool(rows) and _second_holds_labels(rows) and _first_is_shared(rows)
    if keys[0] in _GROUP_HEADERS or (keys[1] in LABEL_HEADERS and keys[0] not in LABEL_HEADERS):
        return True
    if not rows:
        return False
    return keys[1] == keys[0] if keys[1] else _second_holds_labels(rows)  # one header may span both columns


def _second_holds_labels(rows: Grid) -> bool:
    """True if at least two thirds of the second column's cells could be labels."""
    texts = [row[1].words for row in rows if row[1].words]
    return sum(is_label(text) and not is_figure(text) for text in texts) * 3 >= len(texts) * 2


def _first_is_shared(rows: Grid) -> bool:
    """True if rows share their first cell: it spans them, is left blank below its first row, or is repeated."""
    spans = any(above[0] is row[0] for above, row in pairwise(rows))
    is_sparse = sum(not row[0].words for row in rows) * 3 >= len(rows)
    repeats = len({row[0].words for row in rows}) * 3 <= len(rows) * 2
    return spans or is_sparse or repeats or (len(rows) == 1 and rows[0][0].header)


def _unit_column(keys: list[str], body: Grid) -> int | None:
    """The column that is headed "Unit", or that holds units and has no header of its own."""
    width = len(body[0])
    if width < 3:
        return None
    for at in range(1, width):
        if keys and keys[at] in UNIT_HEADERS:
            return at
    for at in range(1, width):
        has_own_header = bool(keys) and keys[at] not in ("", keys[0])
        if not has_own_header and _holds_units(body[:SAMPLE], at):
            return at
    return None


def _holds_units(rows: Grid, at: int) -> bool:
    rows = [row for row in rows if row[at].words and row[at] is not row[at - 1] and not is_dash(row[at].words)]
    units = [row for row in rows if all(map(is_unit, _parts(row[at])))]
    beside_figures = sum(any(char.isdigit() for cell in row[1:] for char in cell.words[:20]) for row in units)
    return bool(units) and len(units) >= len(rows) * 0.8 and beside_figures * 2 >= len(units)


def _parts(cell: Node) -> Iterator[str]:
    """The units in a cell: "kg (lb)" and "kg / lb" have two."""
    return filter(None, re.split(r"\s+/?\s*", cell.words))
