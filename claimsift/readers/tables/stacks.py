"""Tables that stand one below the other, or side by side."""

from collections.abc import Iterator
from itertools import pairwise

from claimsift.readers.catalogue import CODE_KEYS, NAME_KEYS, key_of
from claimsift.readers.line_kinds import is_amount, is_label
from claimsift.readers.tables.directions import has_attribute_columns
from claimsift.readers.tables.grids import LABEL_HEADERS, SAMPLE, Grid, distinct, split_header, trimmed
from claimsift.readers.tree import Node

_CORNERS = {*NAME_KEYS, *CODE_KEYS}


def adjacent_tables(rows: Grid) -> Iterator[Grid]:
    """Cut at each empty column that has a catalogue on either side, each with a column of names."""
    filled = {at for row in rows for at, cell in enumerate(row) if cell.words}
    top = next((row for row in rows[:SAMPLE] if len(distinct(row)) > 3), [])
    names = [at for at, cell in enumerate(top) if key_of(cell.words[:80]) in NAME_KEYS]
    cuts = [at for before, at in pairwise(names) if at - 1 not in filled and at - before > 2]
    for left, right in pairwise([0, *cuts, None]):
        yield [row[left:right] for row in rows] if cuts else rows


def stacked_tables(rows: Grid) -> Iterator[Grid]:
    """Cut where a new header starts. Titles between an empty row and that header go with it."""
    start = 0
    gap: int | None = None  # where the empty rows and titles since the last full row began
    full: Grid = []  # the first rows of the current table
    for at, row in enumerate(rows):
        filled = len(distinct(row))
        if filled == 0 and gap is None:
            gap = at
        if filled < 2:
            continue
        if len(full) > 1 and _is_new_header(row, full, rows[at + 1 : at + 2], after_gap=gap is not None):
            cut = at if gap is None else gap
            yield rows[start:cut]
            start, full = cut, []
        if len(full) < SAMPLE:
            full.append(row)
        gap = None
    yield rows[start:]


def _is_new_header(row: list[Node], above: Grid, below: Grid, *, after_gap: bool) -> bool:
    texts = [cell.words for cell in distinct(row)]
    corner = key_of(texts[0][:80])
    top = next((other for other in above[:5] if key_of(distinct(other)[0].words[:80]) == corner), None)
    is_repeat = top is not None and texts == [cell.words for cell in distinct(top)]
    if is_repeat or not below or not distinct(below[0]):
        return False
    if top is not None and corner in _CORNERS | LABEL_HEADERS:
        return after_gap or len(texts) > 2
    is_marked = all(cell.header for cell in distinct(row)) and not all(cell.header for cell in distinct(above[-1]))
    are_names = len(texts) > 2 - (corner in _CORNERS) and all(is_label(text) and not is_amount(text) for text in texts)
    if not (after_gap or is_marked) or not are_names or not any(is_amount(cell.words) for cell in below[0]):
        return False
    _, header, body = split_header(trimmed(above))
    if not has_attribute_columns(header, body):
        return False
    # Words that stand where the table above has only amounts are no row of it.
    return any(cell.words and _holds_amounts(above[-len(body) :], at) for at, cell in enumerate(row))


def _holds_amounts(rows: Grid, at: int) -> bool:
    texts = [row[at].words for row in rows if at < len(row) and row[at].words]
    return bool(texts) and all(map(is_amount, texts))
