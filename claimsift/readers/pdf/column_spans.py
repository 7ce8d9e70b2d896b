"""The columns of a table that has no rules round its cells, and which of them each phrase covers."""

from bisect import bisect
from collections.abc import Iterable
from typing import NamedTuple

from claimsift.readers.pdf.geometry import Line, Page, Phrase


class ColumnRange(NamedTuple):
    """The first and the last column that a cell covers."""

    first: int
    last: int


def _is_stacked_on(phrase: Phrase, other: Phrase, others: Iterable[Phrase]) -> bool:
    """Whether two phrases are lines of one header."""
    is_flush = (
        min(abs(phrase.left - other.left), abs(phrase.right - other.right), abs(phrase.centre - other.centre)) < 2
    )
    is_over_one = sum(phrase.overlaps(each.left, each.right) for each in others) == 1
    return is_flush and is_over_one and other.base - phrase.base < 1.35 * phrase.size


class ColumnSpans:
    def __init__(self, lines: list[Line], page: Page) -> None:
        """The fullest lines set the columns, and the others may widen them or add to them but not join them."""
        self.page = page
        extents: list[list[float]] = []
        for line in sorted(lines, key=lambda line: (len(line), line[0].base), reverse=True):
            hits = [[extent for extent in extents if phrase.overlaps(*extent)] for phrase in line]
            for phrase, hit in zip(line, hits, strict=True):
                if len(hit) == 1:
                    hit[0][:] = min(hit[0][0], phrase.left), max(hit[0][1], phrase.right)
                elif not hit and ((len(line) > 1 and self._is_own_column(phrase, line, extents)) or not extents):
                    extents.append([phrase.left, phrase.right])
        self.extents = sorted(extents)

    @staticmethod
    def _is_own_column(phrase: Phrase, line: Line, extents: list[list[float]]) -> bool:
        """A phrase between two columns is centred over both, unless its row fills one of them too."""
        before = [extent for extent in extents if extent[1] <= phrase.left]
        after = [extent for extent in extents if extent[0] >= phrase.right]
        if len(before) < 2 or not after:
            return True
        return any(other.overlaps(*extent) for other in line for extent in (max(before), min(after)))

    def __len__(self) -> int:
        return len(self.extents)

    def right(self, column: int) -> float:
        return self.extents[column][1]

    def hit(self, phrase: Phrase) -> ColumnRange:
        """The columns that a phrase stands in. One between two columns is centred over both."""
        hit = [index for index, extent in enumerate(self.extents) if phrase.overlaps(*extent)]
        if hit:
            return ColumnRange(hit[0], hit[-1])
        after = min(bisect(self.extents, [phrase.left]), len(self) - 1)
        is_between = after > 1 and phrase.right <= self.extents[after][0]
        return ColumnRange(after - is_between, after)

    def of_values(self, line: Line) -> list[ColumnRange]:
        """What each phrase of a row covers. Rules tell, and without them a wide value takes the empty cells by it."""
        hits = [self.hit(phrase) for phrase in line]
        walls = self._walls(line)
        spans = []
        for index, (phrase, hit) in enumerate(zip(line, hits, strict=True)):
            walled = self._between_walls(phrase, line, walls)
            if hit.first == 0 or len(self) < 3:
                spans.append(hit)
            elif walled and walled.first > 0 and self._is_centred(phrase, walled):
                spans.append(walled)
            else:
                spans.append(self._room(index, line, hits) if hit.last > hit.first else hit)
        return spans

    def of_headers(self, line: Line, below: dict[Phrase, ColumnRange]) -> list[ColumnRange]:
        """What each phrase of a header covers: its walls or underline, or else the columns that it is centred over."""
        hits = [self.hit(phrase) for phrase in line]
        walls = self._walls(line)
        return [
            hit
            if hit.first == 0
            else self._between_walls(phrase, line, walls)
            or self._underlined(phrase, line)
            or next((span for other, span in below.items() if _is_stacked_on(phrase, other, below)), None)
            or self._centred(phrase, hit, self._room(index, line, hits))
            for index, (phrase, hit) in enumerate(zip(line, hits, strict=True))
        ]

    def _walls(self, line: Line) -> list[float]:
        """The rules that stand between columns at this line's height."""
        return [
            at for at in self.page.walls_at(line[0].middle) if self.extents[0][1] - 2 < at < self.extents[-1][0] + 2
        ]

    def _between_walls(self, phrase: Phrase, line: Line, walls: list[float]) -> ColumnRange | None:
        if not walls:
            return None
        left = max((at for at in walls if at < phrase.centre), default=self.extents[0][0])
        right = min((at for at in walls if at > phrase.centre), default=self.extents[-1][1])
        return self._alone_within(phrase, line, left, right)

    def _underlined(self, phrase: Phrase, line: Line) -> ColumnRange | None:
        edges = self.page.edges_between(phrase.middle, phrase.base + 0.8 * phrase.size)
        edge = next((edge for edge in edges if edge.start < phrase.centre < edge.end), None)
        return self._alone_within(phrase, line, edge.start, edge.end) if edge else None

    def _alone_within(self, phrase: Phrase, line: Line, left: float, right: float) -> ColumnRange | None:
        """The columns of values between two places, if this is the line's only phrase there."""
        within = [index for index, extent in enumerate(self.extents) if left < sum(extent) / 2 < right]
        is_alone = not any(other is not phrase and left < other.centre < right for other in line)
        return ColumnRange(within[0], within[-1]) if within and within[0] > 0 and is_alone else None

    def _room(self, index: int, line: Line, hits: list[ColumnRange]) -> ColumnRange:
        """A phrase's columns and the empty ones beside them, which it shares with a neighbour that is wide too."""
        hit = hits[index]

        def is_nearer(column: int, neighbour: int) -> bool:
            if not 0 <= neighbour < len(line):
                return True
            other, centre = hits[neighbour], sum(self.extents[column]) / 2
            if other.first <= column <= other.last:
                return False
            is_wide = other.last > other.first > 0
            return not is_wide or abs(line[index].centre - centre) < abs(line[neighbour].centre - centre)

        first, last = hit
        while first > 1 and is_nearer(first - 1, index - 1):
            first -= 1
        while last < len(self) - 1 and is_nearer(last + 1, index + 1):
            last += 1
        return ColumnRange(first, last)

    def _offset(self, phrase: Phrase, span: ColumnRange) -> float:
        return abs((self.extents[span.first][0] + self.extents[span.last][1]) / 2 - phrase.centre)

    def _is_centred(self, phrase: Phrase, span: ColumnRange) -> bool:
        return self._offset(phrase, span) < 2 * phrase.size or abs(phrase.left - self.extents[span.first][0]) < 2

    def _centred(self, phrase: Phrase, hit: ColumnRange, room: ColumnRange) -> ColumnRange:
        left, right = self.extents[hit.first]
        is_aligned = (
            min(abs(phrase.left - left), abs(phrase.right - right), self._offset(phrase, hit)) < phrase.size / 2
        )
        if hit.first == hit.last and is_aligned:
            return hit
        spans = [ColumnRange(a, b) for a in range(room.first, hit.first + 1) for b in range(hit.last, room.last + 1)]
        least = min(self._offset(phrase, span) for span in spans)
        centred = (span for span in spans if self._offset(phrase, span) < least + 1.5 * phrase.size)
        return max(centred, key=lambda span: span.last - span.first)
