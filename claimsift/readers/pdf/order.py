"""Reading order: a page's pieces from the top down, and its columns one after the other."""

from dataclasses import dataclass

from claimsift.readers.pdf.geometry import Box, Phrase
from claimsift.readers.tree import Node

_MAX_DEPTH = 8


@dataclass(eq=False)
class Piece:
    """A table, or lines that stand close together and look alike."""

    nodes: list[Node]
    box: Box
    first: Phrase
    stands_out: bool = False  # short and bold or large, as a heading is
    column: tuple[int, ...] = ()  # a number for each column that it stands in, outermost first


def in_reading_order(pieces: list[Piece], column: tuple[int, ...] = ()) -> list[Piece]:
    bands = _cut(pieces, across=True)
    ordered: list[Piece] = []
    done = 0
    for core, band in enumerate(bands):
        if core < done or len(column) >= _MAX_DEPTH or len(_cut(band, across=False)) < 2:
            continue
        start, end = _columns_round(core, bands, done)
        ordered += _placed(bands[done:start], column)
        for side in _cut([piece for band in bands[start:end] for piece in band], across=False):
            ordered += in_reading_order(side, (*column, side[0].first.order))
        done = end
    return ordered + _placed(bands[done:], column)


def _placed(bands: list[list[Piece]], column: tuple[int, ...]) -> list[Piece]:
    pieces = [piece for band in bands for piece in band]
    for piece in pieces:
        piece.column = column
    return pieces


def _cut(pieces: list[Piece], *, across: bool) -> list[list[Piece]]:
    """Part the pieces at each strip of white that runs all the way across them, or all the way down."""

    def extent(piece: Piece) -> tuple[float, float]:
        return (piece.box.top, piece.box.bottom) if across else (piece.box.left, piece.box.right)

    parts: list[list[Piece]] = []
    reach = 0.0
    for piece in sorted(pieces, key=extent):
        start, end = extent(piece)
        if not parts or start > reach:
            parts.append([])
            reach = end
        parts[-1].append(piece)
        reach = max(reach, end)
    return parts


def _columns_round(core: int, bands: list[list[Piece]], first: int) -> tuple[int, int]:
    """The run of bands that shares the columns of this one."""
    held = list(bands[core])
    start, end = core, core + 1
    while end < len(bands) and _keeps_columns(held, bands[end]) and not _opens_section(bands[end], held):
        held += bands[end]
        end += 1
    if core + 1 < end < len(bands) and len(bands[end - 1]) == 1 and bands[end - 1][0].stands_out:
        end -= 1  # it heads what comes below the columns
    while start > first and _keeps_columns(held, bands[start - 1]) and not _heads_all(bands[start - 1], held):
        start -= 1
        held += bands[start]
    return start, end


def _keeps_columns(held: list[Piece], band: list[Piece]) -> bool:
    """Whether some gutter between the pieces held is still free with this band."""
    sides = _cut(held + band, across=False)
    return sum(any(piece not in band for piece in side) for side in sides) > 1


def _opens_section(band: list[Piece], above: list[Piece]) -> bool:
    """Whether the file comes back to a heading on the left after it has written all the columns above."""
    [heading, *others] = band
    is_on_left = heading.box.left < min(piece.box.left for piece in above) + 20
    last = max(above, key=lambda piece: piece.first.order)
    comes_back = heading.first.order > last.first.order and last.box.left > heading.box.right
    return (
        not others
        and heading.stands_out
        and is_on_left
        and comes_back
        and min(above, key=lambda p: p.first.order).box.left < heading.box.right
    )


def _heads_all(band: list[Piece], below: list[Piece]) -> bool:
    """Whether this is a heading on the left that is larger than those of the columns below it."""
    [heading, *others] = band
    is_on_left = heading.box.left < min(piece.box.left for piece in below) + 20
    return not others and is_on_left and all(heading.first.size > 1.1 * piece.first.size for piece in below)
