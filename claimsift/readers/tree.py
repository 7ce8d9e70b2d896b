"""The layout of a page, whatever its format. Readers build it, and `outline` turns it into blocks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal


@dataclass(eq=False, slots=True)
class Node:
    """A piece of a page. A pair's `text` is the label of its children."""

    kind: Literal["text", "heading", "pair", "list", "box", "table"] = "text"
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    rows: list[list["Node"]] = field(default_factory=list)  # a cell that spans stands in each place that it covers
    level: int = 0  # of a heading; 1 is the outermost
    strong: bool = False  # all in bold
    header: bool = False  # marked as a table's header cell
    column: str = ""  # the header above a pair's value
    lead: str = ""  # the start of `text`, where markup sets it apart from the rest
    style: str = ""  # equal for nodes that look alike
    place: str = ""
    page: int | None = None

    def lines(self) -> Iterator[str]:
        if self.text:
            yield self.text
        for child in self.children:
            yield from child.lines()
        for cell in dict.fromkeys(cell for row in self.rows for cell in row):
            yield from cell.lines()

    def set_place(self, place: str, page: int | None = None) -> None:
        """Say where this node and all within it stand."""
        self.place, self.page = place, page
        for part in (*self.children, *(cell for row in self.rows for cell in row)):
            part.set_place(place, page)

    @property
    def words(self) -> str:
        """All the text within, a line for each piece."""
        return self.text if self.kind == "text" else "\n".join(self.lines())
