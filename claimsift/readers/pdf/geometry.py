"""What stands on a PDF's page, and where. Positions are in points from the left and from the top."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple


@dataclass(eq=False, slots=True)
class Phrase:
    """Text on one baseline with no wide gap."""

    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool = False
    order: int = 0  # its turn in the file, which mostly writes one column or one row after the other
    row: int = 0  # equal for the lines of a table's row, where the file shows that they are one

    @property
    def middle(self) -> float:
        return self.base - self.size * 0.35

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, left: float, right: float) -> bool:
        return self.left < right and left < self.right

    def is_as_large_as(self, other: "Phrase") -> bool:
        return abs(self.size - other.size) < 0.08 * self.size


Line = list[Phrase]


class Rule(NamedTuple):
    """A straight line: at a height and from left to right, or at a distance from the left and downwards."""

    at: float
    start: float
    end: float


@dataclass
class Page:
    phrases: list[Phrase]
    top: float
    bottom: float
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    edges: list[Rule] = field(default_factory=list)  # the rules across, and the upper and lower edges of shaded bands
    is_scanned: bool = False

    def edges_between(self, top: float, bottom: float) -> list[Rule]:
        return self.edges[bisect(self.edges, (top,)) : bisect(self.edges, (bottom,))]

    def walls_at(self, height: float) -> list[float]:
        return [rule.at for rule in self.down if rule.start < height < rule.end]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def are_bold(phrases: list[Phrase]) -> bool:
    return all(phrase.bold for phrase in phrases)


def box_of(phrases: Sequence[Phrase]) -> Box:
    return Box(
        min(phrase.left for phrase in phrases),
        min(phrase.base - 0.65 * phrase.size for phrase in phrases),
        max(phrase.right for phrase in phrases),
        max(phrase.base for phrase in phrases),
    )


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    """Group phrases that stand side by side, from the top down."""
    lines: list[Line] = []
    anchor = None
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        smaller, larger = sorted((phrase.size, (anchor or phrase).size))
        if anchor is None or phrase.middle - anchor.middle > 0.45 * min(larger, 1.6 * smaller):
            lines.append([])
            anchor = phrase
        elif phrase.size > anchor.size * 1.15:
            anchor = phrase
        lines[-1].append(phrase)
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def merged(line: Line) -> Phrase:
    """Phrases that stand side by side, as one."""
    text = " ".join(phrase.text for phrase in line)
    return replace(line[0], text=text, right=line[-1].right, bold=all(phrase.bold for phrase in line))


class Neighbours:
    """Finds the phrases near one."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = sorted(phrases, key=lambda phrase: phrase.middle)
        self._middles = [phrase.middle for phrase in self.phrases]

    def between(self, top: float, bottom: float) -> list[Phrase]:
        return self.phrases[bisect(self._middles, top) : bisect(self._middles, bottom)]

    def above(self, phrase: Phrase) -> Phrase | None:
        """The phrase on the line before, if it is as close as the lines of a paragraph are."""
        near = self.between(phrase.middle - 3 * phrase.size, phrase.middle - 0.5 * phrase.size)
        other = next((other for other in reversed(near) if other.overlaps(phrase.left, phrase.right)), None)
        return other if other and phrase.base - other.base < 1.8 * max(phrase.size, 0.6 * other.size) else None

    def below(self, phrase: Phrase) -> Phrase | None:
        near = self.between(phrase.middle + 0.5 * phrase.size, phrase.middle + 1.8 * phrase.size)
        return next((other for other in near if other.overlaps(phrase.left, phrase.right)), None)

    def after(self, phrase: Phrase) -> Phrase | None:
        """The next phrase to the right, which may stand half a line higher or lower."""
        near = self.between(phrase.middle - 0.85 * phrase.size, phrase.middle + 0.85 * phrase.size)
        beside = [other for other in near if other.left > phrase.right - 1 and other.left > phrase.left]
        if not beside:
            return None
        first = min(beside, key=lambda other: other.left)
        stacked = (other for other in beside if other.left < first.right)
        return min(stacked, key=lambda other: abs(other.middle - phrase.middle), default=first)
