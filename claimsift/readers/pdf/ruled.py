"""Tables that are ruled into cells."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from claimsift.readers.pdf.geometry import Page, Phrase, Rule, lines_of
from claimsift.readers.pdf.wrapping import cell_of
from claimsift.readers.tree import Node

_SLACK = 3  # points by which rules may miss each other
_MAX_CELLS = 5000


def ruled_tables(page: Page) -> Iterator[tuple[Node, list[Phrase]]]:
    """Each table, with the phrases that it holds."""
    free = set(page.phrases)
    for across, down in _meshes(page):
        ys = _positions([rule.at for rule in across], min(r.start for r in down), max(r.end for r in down))
        xs = _positions([rule.at for rule in down], min(r.start for r in across), max(r.end for r in across))
        if min(len(xs), len(ys)) < 3 or len(xs) * len(ys) > _MAX_CELLS:
            continue
        inside = [p for p in page.phrases if p in free and xs[0] - 1 < p.left < xs[-1] and ys[0] < p.middle < ys[-1]]
        if table := _grid(inside, across, down, xs, ys):
            free.difference_update(inside)
            yield table, inside


def _meshes(page: Page) -> list[tuple[list[Rule], list[Rule]]]:
    """Sets of rules that cross each other."""
    meshes: list[tuple[set[Rule], list[Rule]]] = []
    for wall in page.down:
        reach = page.across[bisect(page.across, (wall.start - _SLACK,)) : bisect(page.across, (wall.end + _SLACK,))]
        crossed, walls = {rule for rule in reach if rule.start - _SLACK <= wall.at <= rule.end + _SLACK}, [wall]
        for mesh in [mesh for mesh in meshes if not mesh[0].isdisjoint(crossed)]:
            meshes.remove(mesh)
            crossed, walls = crossed | mesh[0], walls + mesh[1]
        if crossed:
            meshes.append((crossed, walls))
    return [(sorted(across), down) for across, down in meshes]


def _positions(places: list[float], start: float, end: float) -> list[float]:
    """Where the rules stand, with the sides that a table leaves open."""
    kept: list[float] = []
    for place in sorted([*places, start, end]):
        if not kept or place - kept[-1] > _SLACK + 1:
            kept.append(place)
    return kept


def _grid(phrases: list[Phrase], across: list[Rule], down: list[Rule], xs: list[float], ys: list[float]) -> Node | None:
    def is_drawn(rules: list[Rule], at: float, midway: float) -> bool:
        return any(abs(rule.at - at) <= _SLACK + 1 and rule.start <= midway <= rule.end for rule in rules)

    owner: dict[tuple[int, int], tuple[int, int]] = {}  # the top left place of the cell that covers each place
    rights: dict[tuple[int, int], float] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not is_drawn(down, left, (top + bottom) / 2):
                owner[row, column] = owner[row, column - 1]
            elif row and not is_drawn(across, top, (left + right) / 2):
                owner[row, column] = owner[row - 1, column]
            else:
                owner[row, column] = row, column
            rights[owner[row, column]] = right
    held = defaultdict(list)
    for phrase in phrases:
        row, column = bisect(ys, phrase.middle) - 1, max(0, bisect(xs, phrase.left + 1, hi=len(xs) - 1) - 1)
        held[owner[row, column]].append(phrase)
    if not _are_cells(held):
        return None
    is_pairs = len(xs) == 3  # then the first row may hold a value like any other
    cells = {
        (row, column): cell_of(
            held.get((row, column), []),
            right - 2,
            is_name=column == 0 or (row == 0 and not is_pairs),
            is_edge_known=True,
        )
        for (row, column), right in rights.items()
    }
    rows = [[cells[owner[row, column]] for column in range(len(xs) - 1)] for row in range(len(ys) - 1)]
    return Node("table", rows=rows)


def _are_cells(held: dict[tuple[int, int], list[Phrase]]) -> bool:
    """Tell a table from a frame round a page's parts, and from rules between only some of the rows or columns."""
    lines = {place: lines_of(phrases) for place, phrases in held.items()}
    split = sum(len(line) > 1 for cell in lines.values() for line in cell)
    label_heights = [len(cell) for (_, column), cell in lines.items() if column == 0]
    has_rows = len(held) >= 4 and len({row for row, _ in held}) > 1
    has_whole_lines = split * 5 <= sum(map(len, lines.values()))
    return has_rows and has_whole_lines and sum(label_heights) <= 4 * len(label_heights)
