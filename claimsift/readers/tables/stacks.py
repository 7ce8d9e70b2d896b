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
    """True if the row starts another table. The same header again, as on a new page, does not."""
    texts, corner = _texts(row), _corner(row)
    top = next((other for other in above[:5] if _corner(other) == corner), None)
    is_repeat = top is not None and texts == _texts(top)
    if is_repeat or not below or not distinct(below[0]):
        return False
    if top is not None and corner in _CORNERS | LABEL_HEADERS:
        return after_gap or len(texts) > 2
    is_set_apart = after_gap or (_is_marked(row) and not _is_marked(above[-1]))
    return is_set_apart and _names_amounts(row, below[0]) and _breaks_columns(row, above)


def _texts(row: list[Node]) -> list[str]:
    return [cell.words for cell in distinct(row)]


def _corner(row: list[Node]) -> str:
    return key_of(_texts(row)[0][:80])


def _is_marked(row: list[Node]) -> bool:
    return all(cell.header for cell in distinct(row))


def _names_amounts(row: list[Node], below: list[Node]) -> bool:
    texts, fewest = _texts(row), 2 if _corner(row) in _CORNERS else 3
    are_names = len(texts) >= fewest and all(is_label(text) and not is_amount(text) for text in texts)
    return are_names and any(is_amount(cell.words) for cell in below)


def _breaks_columns(row: list[Node], above: Grid) -> bool:
    """True if the row has words where the table above has only amounts, and so is no row of it."""
    _, header, body = split_header(trimmed(above))
    if not has_attribute_columns(header, body):
        return False
    return any(cell.words and _holds_amounts(above[-len(body) :], at) for at, cell in enumerate(row))


def _holds_amounts(rows: Grid, at: int) -> bool:
    texts = [row[at].words for row in rows if at < len(row) and row[at].words]
    return bool(texts) and all(map(is_amount, texts))
