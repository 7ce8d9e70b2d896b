"""An answer's Markdown and HTML reduced to lines of plain text that remember where each character stood."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

_BLOCK_TAGS = "p|div|br|li|ul|ol|tr|table|thead|tbody|dl|section|article|hr|blockquote"
_MARKUP = re.compile(
    rf"""(?P<heading><h[1-6]\b[^<>]*>)|(?P<item><(?:li|dt)\b[^<>]*>)|(?P<cell>\s{{0,40}}<t[dh]\b[^<>]*>)|(?P<colon></dt>\s*)
    |(?P<block></?(?:{_BLOCK_TAGS}|h[1-6])\b[^<>]*>|</dd>|\r\n?)
    |(?P<entity>&(?:\#\d{{1,7}}|\#x[0-9a-f]{{1,6}}|[a-z]{{2,8}}\d?);)
    |<(?P<hidden>script|style|sup)\b[^<>]*>[^<]*</(?P=hidden)>|</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>|<!--[^<>]*-->
    |\ ?\[\^?\d{{1,3}}(?:[,–-]\ ?\d{{1,3}}){{0,9}}\](?:\([^()\s]*\))?|\ ?【[^【】]*】
    |!?\[(?=[^\[\]\n]{{0,300}}\]\()|\]\([^()\s]*\)
    |\*{{2,3}}|~~|`{{1,2}}(?!`)(?<!```)|(?<!\w)[*_]{{1,2}}(?=\w)|(?<=\S)[*_]{{1,2}}(?!\w)
    |[®™\u200b-\u200f\ufe0f\ufeff\u2600-\u27bf\U0001f300-\U0001faff]""",
    re.IGNORECASE | re.VERBOSE,
)
_REPLACEMENTS = {"heading": "\n# ", "item": "\n- ", "cell": " | ", "colon": ": ", "block": "\n\n"}
_MARKER = re.compile(r"[ \t>]*(?:(?P<heading>#{1,6} +)|(?P<item>(?:[-*+•·–]|\d{1,3}[.)]) +))?")


@dataclass
class Line:
    start: int
    end: int
    kind: Literal["text", "heading", "item", "row", "code"]
    cells: list[tuple[int, int]] = field(default_factory=list)


class Layout:
    """`text` is the answer without markup. Offsets elsewhere in the splitter refer to it."""

    def __init__(self, answer: str) -> None:
        pieces: list[str] = []
        self._origins: list[tuple[int, int]] = []
        position = 0
        for match in [*_MARKUP.finditer(answer), None]:
            end = match.start() if match else len(answer)
            pieces.append(answer[position:end])
            self._origins += zip(range(position, end), range(position + 1, end + 1), strict=True)
            if match:
                pieces.append(_replacement(match))
                self._origins += [match.span()] * len(pieces[-1])
                position = match.end()
        # A line break inside a sentence is only wrapping.
        self.text = re.sub(r"(?<=[a-z,])\n(?=[a-z]{2}(?![^\n:]{0,40}:))|[\u00a0\t]", " ", "".join(pieces))

    def original(self, start: int, end: int) -> tuple[int, int]:
        return self._origins[start][0], self._origins[end - 1][1]

    def lines(self) -> Iterator[Line]:
        in_code = False
        for match in re.finditer(r"[^\n]+", self.text):
            marker = _MARKER.match(match[0])
            start, end = match.start() + (marker.end() if marker else 0), match.start() + len(match[0].rstrip())
            if match[0].lstrip().startswith("```"):
                in_code = not in_code
            elif not any(c.isalnum() for c in self.text[start:end]):
                continue
            elif in_code:
                yield Line(start, end, "code")
            elif self.text.count("|", start, end) >= 2:
                yield Line(start, end, "row", list(self._cells(start, end)))
            else:
                kind = marker.lastgroup if marker else None
                yield Line(start, end, "heading" if kind == "heading" else "item" if kind else "text")

    def _cells(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        for cell in re.compile(r"[^|]+").finditer(self.text, start, end):
            first = cell.start() + len(cell[0]) - len(cell[0].lstrip())
            yield first, first + len(cell[0].strip())


def _replacement(match: re.Match[str]) -> str:
    if match["entity"]:
        return html.unescape(match[0])
    return "\n" if match[0][0] == "\r" else _REPLACEMENTS.get(match.lastgroup or "", "")
