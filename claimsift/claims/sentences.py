"""An answer's sentences, each with its setting: the heading, the lead-in and the table headers that it stands under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from claimsift.claims.markup import Line, Plain, parse_markup
from claimsift.documents import Span
from claimsift.language.sentence_breaks import sentence_spans

_FILE_NAME = r"[\w./-]+\.(?:pdf|md|html?|txt|docx|csv|xlsx|json|pptx)"
_NUMBERED = r"(?:passage|source|doc(?:ument)?|context|ref(?:erence)?|chunk)s?[ _-]?\#?\d{1,3}"
_CITATION = rf"""\ ?(?:\[\^?\d{{1,3}}(?:(?:[,–-]|\ and)\ ?\d{{1,3}}){{0,9}}\]
    |【\d[^【】]*†[^【】]*】
    |[(\[](?i:(?:see\ |from\ )?(?:{_NUMBERED}|{_FILE_NAME})|(?:sources?|cite|ref):)[^()\[\]]{{0,80}}[)\]]
    |\([A-Z][a-z'’-]+(?:\ et\ al\.,?|(?:\ (?:and|&)\ [A-Z][a-z'’-]+)?,)\ (?:19|20)\d\d[a-z]?(?:,\ pp?\.\ ?[\d–-]+)?\)
    |\(?https?://[^\s()]*[^\s().,;]\)?)"""
_SOURCES = re.compile(r"(?:sources?|references?|citations?|bibliography|works cited)(?: used)?\s*(?::|$)", re.I)
_SOURCE_ENTRY = re.compile(r"\[\^?\d{1,3}\]:? ")
_LONGEST_SENTENCE = 80  # words; text without full stops is cut into stretches of this length
_STRETCH = re.compile(rf"\S{{1,200}}(?:\s+\S{{1,200}}){{0,{_LONGEST_SENTENCE - 1}}}")
_LONGEST_TITLE = 10  # words


@dataclass
class Sentence:
    plain: Plain
    label: str = ""  # a cell's row and column
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    is_title: bool = False  # it is itself a heading, a lead-in or a table's header
    is_cell: bool = False
    citations: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The sentence as the models read it."""
        return self.prefix + self.plain.text

    @property
    def prefix(self) -> str:
        return f"{self.label}: " if self.label else ""


@dataclass
class Outline:
    sentences: list[Sentence] = field(default_factory=list)
    asides: list[tuple[Span, str]] = field(default_factory=list)  # what asserts nothing by its form, and why


def outline_of(answer: str, passages: Sequence[str] = ()) -> Outline:
    """`passages` holds the names by which the answer may cite its context."""
    markup = parse_markup(answer)
    reader = _Reader(Outline(asides=markup.asides), markup.links, passages)
    for line, following in zip(markup.lines, [*markup.lines[1:], None], strict=False):
        reader.read(line, following)
    return reader.outline


class _Reader:
    def __init__(self, outline: Outline, links: list[tuple[Span, str]], passages: Sequence[str]) -> None:
        self.outline, self._links = outline, links
        by_name = (rf"\ ?[(\[【]{re.escape(name)}[)\]】]" for name in passages)
        self._citation = re.compile("|".join([_CITATION, *by_name]), re.VERBOSE)
        self._headings: dict[int, str] = {}  # by level
        self._lead_ins: dict[int, str] = {}  # by the depth of the line that leads in
        self._header: list[str] = []
        self._is_in_sources = self._follows_lead_in = False

    def read(self, line: Line, following: Line | None) -> None:
        if line.kind == "row":
            self._row(line, is_last=following is None or following.kind != "row")
            return
        self._header, plain = [], line.cells[0]
        if self._lists_a_source(line):
            self.outline.asides.append((plain.span(), "sources"))
        elif line.kind == "heading" or _acts_as_heading(line, following):
            level = line.depth or 7
            self._headings = {above: text for above, text in self._headings.items() if above < level}
            self._lead_ins = {}
            self._add(plain, is_title=True)
            self._headings[level] = plain.text
        else:
            self._paragraph(line, following)

    def _lists_a_source(self, line: Line) -> bool:
        text = line.cells[0].text
        opens_list = bool(_SOURCES.match(text)) and line.kind != "item"
        is_entry = bool(_SOURCE_ENTRY.match(text)) and bool(self.outline.sentences)
        is_sentence = line.kind == "text" and text.endswith((".", "!", "?")) and not is_entry
        self._is_in_sources = opens_list or (self._is_in_sources and line.kind != "heading" and not is_sentence)
        return self._is_in_sources or (
            is_entry and any(text.split()[0].rstrip(":") in s.citations for s in self.outline.sentences)
        )

    def _paragraph(self, line: Line, following: Line | None) -> None:
        continues_list = self._follows_lead_in or (": " in line.cells[0].text[:40] and line.kind == "text")
        if not continues_list:
            self._lead_ins = {depth: text for depth, text in self._lead_ins.items() if depth < line.depth}
        self._add(line.cells[0])
        opens_list = following is not None and (following.depth > line.depth or following.kind == "row")
        self._follows_lead_in = line.cells[0].text.endswith(":") and line.kind == "text"
        if self.outline.sentences and (self._follows_lead_in or (opens_list and line.kind == "item")):
            self.outline.sentences[-1].is_title = True
            self._lead_ins[line.depth] = self.outline.sentences[-1].text

    def _row(self, line: Line, is_last: bool) -> None:
        texts = [cell.text for cell in line.cells]
        is_first = not self._header
        self._header = self._header or (texts if line.is_header or len(texts) > 2 else [""])
        if is_first and self._header == texts and not is_last:
            for cell in line.cells:
                self._add(cell, is_title=True, is_cell=True)
            return
        self._add(line.cells[0], is_title=len(texts) > 1, is_cell=True)
        for number, cell in enumerate(line.cells[1:], 1):
            column = self._header[number] if number < len(self._header) and not is_first else ""
            self._add(cell, label=f"{texts[0]} ({column})" if texts[0] and column else texts[0] or column, is_cell=True)

    def _add(self, plain: Plain, label: str = "", *, is_title: bool = False, is_cell: bool = False) -> None:
        marks = [(plain.span(*mark.span()), mark[0].strip()) for mark in self._citation.finditer(plain.text)]
        self.outline.asides += [(span, "citation") for span, _ in marks]
        plain = plain.replaced(self._citation, "").replaced("【", "").replaced("】", ":")
        headings, lead_in = tuple(self._headings.values())[-2:], " ".join(list(self._lead_ins.values())[-2:])
        sentences = [
            Sentence(plain[start + part.start() : start + part.end()], label, headings, lead_in, is_title, is_cell)
            for start, end in sentence_spans(plain.text)
            for part in _STRETCH.finditer(plain.text[start:end])
            if any(character.isalnum() for character in part[0])
        ]
        links = [(span, link) for span, link in self._links if plain.text and _is_within(span, plain.span())]
        for (start, _), mark in marks + links if sentences else []:
            cites = next((s for s in reversed(sentences) if s.plain.span()[0] <= start), sentences[0])
            cites.citations += [mark] if mark not in cites.citations else []
        self.outline.sentences += sentences


def _is_within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] < outer[1]


def _acts_as_heading(line: Line, following: Line | None) -> bool:
    """True of a short line with no heading's marks, no value after a colon and no full stop, above other text."""
    text = line.cells[0].text
    is_short = len(text.split()) <= _LONGEST_TITLE and not re.search(r"[.!?:]\W*$|: ", text)
    if line.kind != "text" or following is None or not is_short:
        return False
    has_figure = any(word[0].isdigit() for word in text.split()[:1])
    return following.kind in ("item", "row") or not has_figure
