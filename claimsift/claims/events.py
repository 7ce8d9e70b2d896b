"""Markdown and HTML as one stream of tags and text, in which each piece of text knows where it stood."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import accumulate
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

# An indented paragraph in an answer is seldom code, and "[1]: ..." is a source that must not vanish.
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "reference", "text_join"])
_LINK_END = re.compile(r"\]\((?:[^()]|\([^()]*\))*\)|>")
_PROSE_LANGUAGES = frozenset(("markdown", "md", "html", "text", "txt", "plaintext", "yaml", "yml"))
_CODE_LINE = re.compile(r"[;{}]\s*$|\w\([^ ]|\w ?[+:]?= ?\S|^\s*\$ |\s--?[a-z]|^[a-z]+(?: [a-z][\w./-]*){1,3}$")
_JSON_VALUE = re.compile(r'(?:"(?P<key>[^"\n]*)"\s*:\s*)?(?:"(?P<text>(?:[^"\\\n]|\\.)*)"(?!\s*:)|(?P<bare>[\w.+-]+))')


class Event(NamedTuple):
    kind: Literal["open", "close", "text", "code"]
    value: str  # a tag's name, or the text
    start: int = 0
    end: int = 0
    link: str = ""  # where an opening <a> leads


def events_of(source: str, offset: int = 0) -> list[Event]:
    """`offset` is where the source stands in the whole answer."""
    reader = _MarkdownReader(source)
    return [event._replace(start=event.start + offset, end=event.end + offset) for event in reader.events()]


class _MarkdownReader:
    """The parser gives lines but no columns, so each piece of text is looked up from where the last one ended."""

    def __init__(self, source: str) -> None:
        self._source = source.replace("\r\n", " \n").replace("\r", "\n").replace("\0", "\ufffd")
        self._line_starts = _line_starts(self._source)
        self._position = 0

    def events(self) -> Iterator[Event]:
        for token in _MARKDOWN.parse(self._source):
            if token.map:
                self._position = max(self._position, self._line_starts[token.map[0]])
            if token.type == "inline":
                for child in token.children or []:
                    yield from self._inline(child)
            elif token.type == "html_block" and token.map:
                end = self._line_starts[token.map[1]]
                yield from _html_events(self._source[self._position : end], self._position)
                yield Event("close", "p")
            elif token.type == "fence" and token.map:
                first = self._line_starts[token.map[0] + 1]
                last = self._line_starts[token.map[0] + 1 + len(_line_starts(token.content.removesuffix("\n"))) - 1 :]
                yield from _fenced(self._source[first : last[0] if last else None], first, token.info.strip().lower())
            else:
                if token.type == "list_item_open":
                    self._find(token.info + token.markup)
                yield Event("open" if token.nesting >= 0 else "close", token.tag)

    def _inline(self, token: Token) -> Iterator[Event]:
        if token.type == "text_special":  # an entity or an escape
            yield Event("text", token.content, *self._find(token.markup))
        elif token.type in ("text", "code_inline", "image"):
            for word in re.findall(r"\s+|\S+", token.content):
                yield Event("text", word, *((self._position,) * 2 if word.isspace() else self._find(word)))
        elif token.type == "html_inline":
            yield from _html_events(token.content, self._find(token.content)[0])
        elif token.type in ("softbreak", "hardbreak"):
            yield Event("text", "\n", self._position, self._position)
        else:
            yield Event("open" if token.nesting > 0 else "close", token.tag, link=str(token.attrs.get("href", "")))
        if token.type in ("link_close", "image") and (ending := _LINK_END.search(self._source, self._position)):
            is_own = not self._source[self._position : ending.start()].strip("*_`~ ")
            self._position = ending.end() if is_own else self._position

    def _find(self, text: str) -> tuple[int, int]:
        start = self._source.find(text, self._position)
        if start < 0:  # the parser has respelled it, as it does an escaped bar in a table
            return self._position, min(self._position + 1, len(self._source))
        self._position = start + len(text)
        return start, self._position


def _line_starts(text: str) -> list[int]:
    return [min(start, len(text)) for start in accumulate((len(line) + 1 for line in text.split("\n")), initial=0)]


def _fenced(body: str, offset: int, language: str) -> Iterator[Event]:
    """Models often put prose or a record in a fence. Only real code is passed over."""
    lines = [line for line in body.split("\n") if line.strip()]
    looks_like_code = 2 * sum(bool(_CODE_LINE.search(line)) for line in lines) >= len(lines)
    if language in ("json", "") and body.lstrip().startswith(("{", '["', "[{")):
        yield from _record_events(body, offset)
    elif language in _PROSE_LANGUAGES or not (language or looks_like_code):
        yield from events_of(body.replace("```", "   ").replace("~~~", "   "), offset)
    elif lines:
        yield Event("code", body, offset, offset + len(body))


def _record_events(body: str, offset: int) -> Iterator[Event]:
    for pair in _JSON_VALUE.finditer(body):
        value = "text" if pair["text"] is not None else "bare"
        yield Event("open", "p")
        if pair["key"]:
            yield Event("text", pair["key"].replace("_", " "), offset + pair.start("key"), offset + pair.end("key"))
            yield Event("text", ": ", offset + pair.end("key"), offset + pair.end("key"))
        yield Event("text", pair[value], offset + pair.start(value), offset + pair.end(value))
        yield Event("close", "p")


def _html_events(source: str, offset: int) -> list[Event]:
    reader = _HtmlReader(source, offset)
    reader.feed(source.replace("<![", "<! "))  # the parser raises on a marked section that it does not know
    reader.close()
    return reader.events


class _HtmlReader(HTMLParser):
    def __init__(self, source: str, offset: int) -> None:
        super().__init__(convert_charrefs=False)
        self.events: list[Event] = []
        self._source, self._offset, self._line_starts = source, offset, _line_starts(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.events.append(Event("open", tag, link=dict(attrs).get("href") or ""))

    def handle_endtag(self, tag: str) -> None:
        self.events.append(Event("close", tag))

    def handle_data(self, data: str) -> None:
        self._add(data, len(data))

    def handle_entityref(self, name: str) -> None:
        self._reference(len(name) + 1)

    def handle_charref(self, name: str) -> None:
        self._reference(len(name) + 2)

    def _reference(self, length: int) -> None:
        start = self._here()
        length += self._source.startswith(";", start + length)
        self._add(html.unescape(self._source[start : start + length]), length)

    def _add(self, text: str, length: int) -> None:
        start = self._offset + self._here()
        self.events.append(Event("text", text, start, start + length))

    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
