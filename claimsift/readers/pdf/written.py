"""Rows whose cells are wrapped, told by the way that the file writes them: down one cell, then up to the next."""

from itertools import pairwise

from claimsift.readers.line_kinds import is_prose
from claimsift.readers.pdf.geometry import Phrase, box_of
from claimsift.readers.pdf.ties import is_caption
from claimsift.readers.pdf.wrapping import is_unfinished, starts_midway

Cell = list[Phrase]
Row = list[Cell]
_MAX_CELL_LINES = 25


def wrapped_rows(phrases: list[Phrase]) -> list[list[Phrase]]:
    """The phrases of each such row. Two columns of text are written so too, but have no like row above or below."""
    rows = _rows(_cells(sorted(phrases, key=lambda phrase: phrase.order)))
    alike = {id(row) for pair in pairwise(rows) if _are_of_one_table(*pair) for row in pair}
    found = (row for row in rows if id(row) in alike and _steps_back_up(row) and not _stand_alone(row))
    return [[phrase for cell in row for phrase in cell] for row in found]


def _cells(phrases: list[Phrase]) -> list[Cell]:
    cells: list[Cell] = []
    for phrase in phrases:
        if not cells or not _is_next_line(cells[-1][-1], phrase):
            cells.append([])
        cells[-1].append(phrase)
    return cells


def _is_next_line(last: Phrase, line: Phrase) -> bool:
    is_below = 0.7 * line.size < line.base - last.base < 1.55 * line.size
    reads_on = line.bold == last.bold or starts_midway(line.text) or is_unfinished(last.text)
    return is_below and line.overlaps(last.left, last.right) and line.is_as_large_as(last) and reads_on


def _rows(cells: list[Cell]) -> list[Row]:
    """The runs of two or more cells that go from left to right, level with each other."""
    rows: list[Row] = []
    for cell in cells:
        last = rows[-1][-1] if rows else []
        if not last or box_of(cell).left < box_of(last).right or not _are_level(last, cell):
            rows.append([])
        rows[-1].append(cell)
    return [row for row in rows if len(row) > 1 and max(map(len, row)) <= _MAX_CELL_LINES]


def _are_level(left: Cell, right: Cell) -> bool:
    """Whether two cells share their top or their middle."""
    tops, bottoms = left[0].base - right[0].base, left[-1].base - right[-1].base
    return min(abs(tops), abs(tops + bottoms) / 2) < 0.3 * left[0].size


def _steps_back_up(row: Row) -> bool:
    return any(cell[0].base < before[-1].base - 0.3 * cell[0].size for before, cell in pairwise(row))


def _stand_alone(row: Row) -> bool:
    """Whether the cells are all paragraphs, or all the captions of a form."""
    texts = [" ".join(line.text for line in cell) for cell in row]
    return all(map(is_prose, texts)) or all(is_caption(cell[0].text) for cell in row)


def _are_of_one_table(above: Row, below: Row) -> bool:
    gap = min(cell[0].base for cell in below) - max(cell[-1].base for cell in above)
    boxes = [(box_of(upper), box_of(lower)) for upper, lower in zip(above, below, strict=False)]
    share_columns = all(
        max(upper.right, lower.right) < min(next_upper.left, next_lower.left)
        for (upper, lower), (next_upper, next_lower) in pairwise(boxes)
    )
    return len(above) == len(below) and share_columns and 0 < gap < 4 * below[0][0].size
