"""What sources are made of: readers yield documents of blocks, and searches return passages."""

import math
from dataclasses import dataclass, field

from pydantic import BaseModel

Span = tuple[int, int]  # where a stretch of a text starts and ends


@dataclass(frozen=True)
class Block:
    """One paragraph, list item or labelled value, in the source's own words."""

    text: str  # the value alone when there is a label; the lines of one cell are joined by "\n"
    label: str = ""  # the row's label or key, with its unit if the source puts one there
    headings: tuple[str, ...] = ()  # outermost first, without the document's title
    column: str = ""  # in a table with several value columns, the header above this value
    tabular: bool = False  # a value from a table, list or key, even if it has no label of its own
    place: str = ""  # where a person finds it beyond the headings: "page 3", "sheet Pumps, row 4"
    page: int | None = None  # the PDF page, counted from 1


@dataclass
class Document:
    """A page, a file, or one record of a catalogue."""

    title: str
    blocks: list[Block]
    names: list[str] = field(default_factory=list)  # what the source calls its subject, best first
    brand: str = ""
    codes: list[str] = field(default_factory=list)  # SKUs and part numbers
    url: str | None = None  # the canonical link
    is_in_page: bool = False  # it is a row of a table in the document before it


class Passage(BaseModel):
    """A sentence or table row that may serve as evidence. Only `text` is required."""

    text: str  # verbatim, so that it can be quoted
    source: str = ""
    url: str | None = None
    title: str = ""
    subject: str | None = None  # the named thing that it is about
    label: str = ""
    headings: tuple[str, ...] = ()
    column: str = ""
    tabular: bool = False
    place: str = ""
    position: int = 0  # its order in its document, so that neighbours can be joined
    sha256: str | None = None  # of the whole source
    retrieved_at: str | None = None
    published: str | None = None
    relevance: float | None = None  # from 0 to 1: how likely a search holds it to be the one that decides

    @property
    def location(self) -> str:
        """Where a person finds the passage: "page 2 > Body > Weight"."""
        return " > ".join(part for part in (self.place, *self.headings, self.label, self.column) if part)


class Standing(BaseModel, frozen=True):
    """How much a source counts when sources disagree."""

    source: str  # as its passages name it
    publisher: str = ""  # sources of one publisher count once
    rank: float = math.inf  # its place among the preferred domains; the lowest wins
    copies: list[str] = []  # other sources with the same text, which count once with it
    may_refute: bool = True  # false if it may be about a namesake or a sibling
