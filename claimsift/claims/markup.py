"""An answer as lines of plain text that remember where each character stood."""

import re
from dataclasses import dataclass, field
from typing import Literal, Self

from claimsift.claims.events import Event, events_of
from claimsift.documents import Span
from claimsift.language.digits import TO_RAISED

_REASONING_TAG = "think|thinking|reasoning|scratchpad"
_REASONING = re.compile(
    rf"<({_REASONING_TAG})>.*?</\1>|\A(?:(?!<(?:{_REASONING_TAG})>).)*?</(?:{_REASONING_TAG})>", re.I | re.DOTALL
)
_BLOCKS = frozenset("p div section article blockquote hr br ul ol dl li dt dd table tr caption answer".split())
_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_UNSEEN = frozenset(("script", "style", "s", "del"))  # struck-out text is withdrawn
_ORNAMENT = re.compile(r"[®™\u200b-\u200f\ufe0f\ufeff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]|\*\*+")
_TICK, _CROSS = "[✅✓✔☑]", "[❌✗✘✖❎🚫]"
_WRAPPING = re.compile(r"(?<=[a-z,])\n(?=[a-z]{2}(?![^\n:]{0,40}:))")
_BULLET = re.compile(r"\s*(?:[•·▪►–]|\[[xX]\])\s+")


@dataclass
class Plain:
    """Text without markup. `origins` holds, for each character, its place in the answer."""

    text: str = ""
    origins: list[Span] = field(default_factory=list)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(self.text[part], self.origins[part])

    def add(self, text: str, start: int, end: int) -> None:
        self.text += text
        is_verbatim = end - start == len(text)
        self.origins += [(start + n, start + n + 1) if is_verbatim else (start, end) for n in range(len(text))]

    def span(self, start: int = 0, end: int | None = None) -> Span:
        return self.origins[start][0], self.origins[(end or len(self.text)) - 1][1]

    def replaced(self, pattern: str | re.Pattern[str], replacement: str) -> "Plain":
        result, position = Plain(), 0
        for match in re.finditer(pattern, self.text):
            result.text += self.text[position : match.start()] + replacement
            result.origins += self.origins[position : match.start()] + [self.span(*match.span())] * len(replacement)
            position = match.end()
        return Plain(result.text + self.text[position:], result.origins + self.origins[position:])

    def stripped(self) -> Self:
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]


@dataclass
class Line:
    kind: Literal["text", "heading", "item", "row"]
    cells: list[Plain]  # one, unless it is a row
    depth: int = 0  # a heading's level, or how many lists an item is in
    is_header: bool = False  # of a table


@dataclass
class Markup:
    lines: list[Line] = field(default_factory=list)
    asides: list[tuple[Span, str]] = field(default_factory=list)  # what is no part of the answer's text, and why
    links: list[tuple[Span, str]] = field(default_factory=list)


def overlap(first: Span | None, second: Span | None) -> bool:
    return bool(first and second and first[0] < second[1] and second[0] < first[1])


def parse_markup(answer: str) -> Markup:
    builder = _Builder()
    for block in _REASONING.finditer(answer):
        builder.markup.asides.append((block.span(), "reasoning"))
    visible = _REASONING.sub(lambda block: "\n" * len(block[0]), answer)
    for event in [*events_of(visible), Event("close", "table")]:
        builder.take(event)
    return builder.markup


class _Builder:
    def __init__(self) -> None:
        self.markup = Markup()
        self._text = Plain()
        self._open: list[str] = []
        self._cells: list[Plain] = []
        self._has_data_cell = False
        self._link = ""

    def take(self, event: Event) -> None:
        if event.kind == "code":
            self.markup.asides.append(((event.start, event.end), "code"))
        elif event.kind == "text":
            self._add_text(event)
        else:
            self._end_at(event)
            if event.kind == "open":
                self._open.append(event.value)
            elif event.value in self._open:
                del self._open[len(self._open) - 1 - self._open[::-1].index(event.value) :]
            self._link = event.link if event.value == "a" else self._link

    def _add_text(self, event: Event) -> None:
        span, text = (event.start, event.end), event.value
        if not _UNSEEN.isdisjoint(self._open):
            self.markup.asides += [(span, "markup")] if text.strip() else []
            return
        if self._link and text.strip():
            self.markup.links.append((span, self._link))
        if "sup" in self._open and re.fullmatch(r"[-−]?\d+", text):
            is_power = self._text.text.endswith(("10", "m", "ft", "in"))
            text = text.translate(TO_RAISED) if is_power else f"[{text}]"
        elif "sup" in self._open and self._text.text.endswith((".", "!")):
            self._text.add(" ", event.start, event.start)
        self._text.add(text, *span)

    def _end_at(self, event: Event) -> None:
        """End the cell, the row or the line that this tag ends."""
        tag, is_in_cell = event.value, "td" in self._open or "th" in self._open
        if tag in ("td", "th", "tr", "table"):
            if is_in_cell:
                self._cells.append(_tidied(self._text).replaced(r"\s*\n\s*", "; "))
                self._has_data_cell |= "td" in self._open
                self._open = [name for name in self._open if name not in ("td", "th")]
                self._text = Plain()
            self._end_line()
            if tag in ("tr", "table") and self._cells:
                self.markup.lines.append(Line("row", self._cells, is_header=not self._has_data_cell))
                self._cells, self._has_data_cell = [], False
        elif tag in _BLOCKS and is_in_cell and self._text.text:
            self._text.add("\n", *self._text.origins[-1])
        elif tag in _BLOCKS or tag in _HEADINGS:
            self._end_line()

    def _end_line(self) -> None:
        text, self._text = self._text.replaced(_WRAPPING, " "), Plain()
        level = next((int(tag[1]) for tag in self._open if tag in _HEADINGS), 6 if "dt" in self._open else 0)
        lists = sum(tag in ("ul", "ol") for tag in self._open)
        for match in re.finditer(r"[^\n]+", text.text):
            bullet = _BULLET.match(match[0])
            line = _tidied(text[match.start() + (bullet.end() if bullet else 0) : match.end()])
            if line.text.count("|") >= 2 and line.text.startswith("|"):  # a table that lacks its rule
                cells = [line[slice(*cell.span())].stripped() for cell in re.finditer(r"[^|]+", line.text)]
                self.markup.lines.append(Line("row", cells))
            elif any(character.isalnum() for character in line.text):
                kind: Literal["text", "heading", "item"] = "heading" if level else "item" if lists or bullet else "text"
                self.markup.lines.append(Line(kind, [line], level or lists + bool(bullet)))


def _tidied(text: Plain) -> Plain:
    """Ticks and crosses become words, since the models know few symbols. Other ornaments go."""
    text = text.replaced("[\ufe0f\u200b]", "").stripped()
    text = text.replaced(rf"(?:^|(?<=[:–-] )){_TICK}(?=\s*(?:$|[,;.(]))", "Yes")
    text = text.replaced(rf"{_CROSS}(?=\s*(?:No\b|Not\b|None\b|Never\b|Does|Can[n'’]|Won['’]))", "")
    text = text.replaced(rf"(?:^{_CROSS}|^\[ \])(?=\s*\w)", "No ").replaced(_CROSS, "No")
    return text.replaced(_ORNAMENT, "").replaced(r"[^\S\n]{2,}|[^\S\n ]", " ").stripped()
