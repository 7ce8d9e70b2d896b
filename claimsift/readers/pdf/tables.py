"""Tables on a PDF's page: those ruled into cells, and those that only line their text up."""

import re
from bisect import bisect
from collections import defaultdict
from itertools import groupby, pairwise
from typing import NamedTuple

from claimsift.readers.pdf.glyphs import Page, Phrase, lines_of
from claimsift.readers.pdf.rules import Rule
from claimsift.readers.tree import Node
from claimsift.readers.wording import BULLET, is_figure, is_label, split_label

Line = list[Phrase]
_SLACK = 3  # points by which rules may miss each other
_MAX_CELLS = 5000
_UNFINISHED = re.compile(r"(?:\b(?:and|or|of|the|for|with|to|in|at|a|an|per|by|on|from)|[,/&(+-])$")


class Ruled(NamedTuple):
    table: Node
    frame: Phrase  # stands for the table among the page's phrases
    phrases: list[Phrase]


def runs_on(before: Phrase, after: Phrase, right: float, *, ruled: bool = False) -> bool:
    """Whether a line was broken only because the next word would have passed `right`, a guess unless `ruled`."""
    if BULLET.match(after.text) or re.match(r"\d{1,2}[.)] |\[\d", after.text) or before.text.endswith(":"):
        return False
    first = after.text.split()[0]
    if _UNFINISHED.search(before.text) and len(before.text) > 1 or is_figure(f"{before.text} {after.text}"):
        return True
    full = before.right + (after.right - after.left) * (len(first) + 1) / len(after.text) > right - after.size
    if first.strip("(,.").islower() and not any(map(str.isdigit, first)) or first[0] == "(":
        return full or not split_label(after.text) and not split_label(before.text)
    return full and (ruled or len(before.text.split()) > 5) and not split_label(after.text)


def join(text: str, more: str) -> str:
    """Put a wrapped line back. A hyphen stays, since it cannot be told from one that belongs to the word."""
    return text + more if re.search(r"\w[-‐]$", text[-2:]) else f"{text} {more}"


def _merged(line: Line) -> Phrase:
    text = " ".join(phrase.text for phrase in line)
    return Phrase(text, line[0].left, line[-1].right, line[0].base, line[0].size, all(phrase.bold for phrase in line))


def _cell(phrases: list[Phrase], right: float, *, is_name: bool = False, ruled: bool = False) -> Node:
    lines = [_merged(line) for line in lines_of(phrases)]
    text = lines[0].text if lines else ""
    for before, line in pairwise(lines):
        text = join(text, line.text) if is_name or runs_on(before, line, right, ruled=ruled) else f"{text}\n{line.text}"
    return Node(text=text, strong=bool(lines) and all(line.bold for line in lines))


def ruled_tables(page: Page) -> list[Ruled]:
    tables = []
    free = set(page.phrases)
    for across, down in _meshes(page):
        ys = _positions([rule.at for rule in across], min(r.start for r in down), max(r.end for r in down))
        xs = _positions([rule.at for rule in down], min(r.start for r in across), max(r.end for r in across))
        inside = [p for p in page.phrases if p in free and xs[0] - 1 < p.left < xs[-1] and ys[0] < p.middle < ys[-1]]
        if (
            len(xs) > 2
            and len(ys) > 2
            and len(xs) * len(ys) < _MAX_CELLS
            and (table := _grid(inside, across, down, xs, ys))
        ):
            free.difference_update(inside)
            tables.append(Ruled(table, Phrase("", xs[0], xs[-1], ys[0] + 2, 2, False), inside))
    return tables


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
        held[owner[bisect(ys, phrase.middle) - 1, max(0, bisect(xs, phrase.left + 1, hi=len(xs) - 1) - 1)]].append(
            phrase
        )
    lines = [lines_of(cell) for cell in held.values()]
    split = sum(len(line) > 1 for cell in lines for line in cell)
    labels = [len(lines_of(cell)) for (_, column), cell in held.items() if column == 0]
    if (
        len(held) < 4
        or len({row for row, _ in held}) < 2
        or split * 5 > sum(map(len, lines))
        or sum(labels) > 4 * len(labels)
    ):
        return None  # a frame round a page's parts, or rules between only some of the rows or columns
    cells = {
        place: _cell(held.get(place, []), right - 2, is_name=0 in place, ruled=True) for place, right in rights.items()
    }
    rows = [[cells[owner[row, column]] for column in range(len(xs) - 1)] for row in range(len(ys) - 1)]
    if len(xs) == 3:  # the first row may hold a value like any other
        rows[0][1].text = _cell(held.get(owner[0, 1], []), xs[-1] - 2).text
    return Node("table", rows=rows)


def table_end(lines: list[Line], start: int) -> int:
    """Where the unruled table that starts at this line ends."""
    first = lines[start]
    label_end, value_start = first[0].right, first[1].left
    end = start + 1
    for index in range(start + 1, len(lines)):
        line, before = lines[index], lines[index - 1]
        size = max(phrase.size for phrase in line)
        if not all(phrase.text for phrase in line) or line[0].base - before[0].base > 4.5 * size:
            break
        if index == start + 1 and 1 < len(line) <= len(first) and line[0].right < first[0].left:
            break  # captions above a table, not its header
        if index == start + 1 and line[0].right < first[0].left and len(line) > 1:  # a header with an empty corner
            label_end, value_start = line[0].right, min(first[0].left, line[1].left)
        elif len(line) > 1 and line[0].left < value_start - 1:
            if line[0].right > value_start + size and line[1].left > first[1].right or line[1].left < label_end - size:
                if len(first) < 3 or end > start + 1:
                    break
            else:
                label_end, value_start = max(label_end, line[0].right), min(value_start, line[1].left)
        elif len(line) == 1 and (
            size > first[0].size * 1.12 or line[0].left < label_end and line[0].right > value_start
        ):
            break
        elif len(line) == 1 and line[0].left < label_end and not _continues(before, line):
            if index > end or not is_label(line[0].text) or line[0].bold and len(first) == 2 == len(lines[end - 1]):
                break
            continue  # a section's name, if more rows follow
        end = index + 1
    return end


def _continues(before: Line, line: Line) -> bool:
    """Whether a lone phrase in the first column belongs to the row above it."""
    label, last = line[0], before[0]
    if last.left > label.right:  # it stands level with the middle of a value
        return label.base - last.base < 0.9 * label.size or label.text[0].islower()
    close = label.base - last.base < 1.4 * label.size
    return close and (label.bold, label.size) == (last.bold, last.size) and not BULLET.match(label.text)


def unruled_table(lines: list[Line], page: Page) -> Node:
    spans = _column_spans(lines)
    rules = sorted(rule for rule in page.across + page.shades if rule.start < spans[-1][0] - 10 < rule.end)
    rows: list[dict[tuple[int, int], list[Phrase]]] = []
    labelled = [_covered(line[0], spans)[0] == 0 for line in lines]
    parted = [False, *(_is_parted(above, line, rules) for above, line in pairwise(lines))]
    banded = sum(parted) * 2 >= sum(labelled)
    for index, line in enumerate(lines):
        has_label = bool(rows) and any(first == 0 for first, _ in rows[-1])
        if not rows or parted[index] or index == 1 and len(lines[0]) > 1 and labelled[1] and not has_label:
            rows.append({})
        elif labelled[index] and has_label:
            wraps = (
                line[0].text.split()[0].islower()
                or line[0].text[0] == "("
                or _UNFINISHED.search(rows[-1][min(rows[-1])][-1].text)
            )
            close = line[0].base - lines[index - 1][0].base < 1.4 * line[0].size
            lone = len(line) == 1 and _continues(lines[index - 1], line)
            if not (lone or wraps and close and (banded or rows[-1][min(rows[-1])][0].text[0].isupper())):
                rows.append({})
        elif not labelled[index] and has_label and not banded and _opens_row(lines, index, labelled):
            rows.append({})
        for phrase in line:
            rows[-1].setdefault(_covered(phrase, spans), []).append(phrase)
    table = Node("table", rows=[_row(row, spans) for row in rows])
    if len(spans) > 2 and banded:
        _spread_groups(table.rows, [min(p.middle for cell in row.values() for p in cell) for row in rows], spans, rules)
    return table


def _spread_groups(rows: list[list[Node]], tops: list[float], spans: list[list[float]], rules: list[Rule]) -> None:
    """Where the rules between some rows stop short of the first column, its one cell spans those rows."""
    edges = [rule.at for rule in rules if rule.start < spans[0][1] - 2]
    for _, band in groupby(zip(tops, rows, strict=True), lambda entry: bisect(edges, entry[0])):
        members = [row for _, row in band if row[0] is not row[1]]
        named = [row[0] for row in members if row[0].text]
        for row in members if len(named) == 1 and len(members) < len(rows) - 1 else []:
            row[0] = named[0]


def _row(held: dict[tuple[int, int], list[Phrase]], spans: list[list[float]]) -> list[Node]:
    starts: dict[int, list[Phrase]] = defaultdict(list)
    for (first, _), phrases in held.items():
        starts[first] += phrases
    row = [Node() for _ in spans]
    for first, last in sorted(held):
        row[first : last + 1] = [_cell(starts[first], spans[last][1], is_name=first == 0)] * (last + 1 - first)
    if list(starts) == [0]:  # a section's name
        return [row[0]] * len(spans)
    return row


def _opens_row(lines: list[Line], index: int, labelled: list[bool]) -> bool:
    """Whether a value starts above its label, which is centred beside it."""
    following = next((at for at in range(index + 1, min(index + 4, len(lines))) if labelled[at]), None)
    if following is None:
        return False
    gaps = [below[0].base - above[0].base for above, below in pairwise(lines[index - 1 : following + 1])]
    return gaps[0] > max(gaps[1:]) * 1.2 and gaps[0] > 1.3 * lines[index][0].size


def _is_parted(above: Line, line: Line, rules: list[Rule]) -> bool:
    between = rules[bisect(rules, (max(phrase.middle for phrase in above),)) : bisect(rules, (line[0].middle,))]
    return bool(between)


def _column_spans(lines: list[Line]) -> list[list[float]]:
    """The columns' extents. The fullest lines set them, and the others may widen them but not join them."""
    spans: list[list[float]] = []
    for line in sorted(lines, key=len, reverse=True):
        for phrase in line:
            hit = [span for span in spans if span[0] < phrase.right and phrase.left < span[1]]
            if len(hit) == 1:
                hit[0][:] = min(hit[0][0], phrase.left), max(hit[0][1], phrase.right)
            elif not hit and (len(line) > len(spans) or not spans or phrase.right < min(spans)[0]):
                spans.append([phrase.left, phrase.right])
    return sorted(spans)


def _covered(phrase: Phrase, spans: list[list[float]]) -> tuple[int, int]:
    """The first and last column that a phrase stands in. One between two columns is centred over both."""
    hit = [index for index, (left, right) in enumerate(spans) if left < phrase.right and phrase.left < right]
    if hit:
        return hit[0], hit[-1]
    after = min(bisect(spans, [phrase.left]), len(spans) - 1)
    return (after - 1, after) if after > 1 and phrase.right <= spans[after][0] else (after, after)
