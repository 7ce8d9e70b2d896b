"""A whole answer split line by line: headings, tables and running text."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest

from claimsift.agent.splitter.layout import Layout, Line
from claimsift.agent.splitter.referents import Topic
from claimsift.agent.splitter.statements import Statements
from claimsift.agent.splitter.tokens import Tag
from claimsift.language.names import looks_proper, name_spans
from claimsift.language.sentences import sentence_spans
from claimsift.protocols import Decomposition
from claimsift.records import Claim, Row

MAX_ANSWER = 100_000  # characters

Span = tuple[int, int]
SubjectFinder = Callable[[Row, str], list[Span]]


class Splitter:
    """The built-in Decomposer. `find_subjects` tells where a text names something that the sources know."""

    def __init__(self, find_subjects: SubjectFinder = lambda row, text: []) -> None:
        self._find_subjects = find_subjects

    def decompose(self, rows: Sequence[Row]) -> list[Decomposition]:
        return [self._split(row) for row in rows]

    def _split(self, row: Row) -> Decomposition:
        if len(row.answer) + sum(map(len, row.claims or [])) > MAX_ANSWER:
            return Decomposition(error=f"The answer is longer than {MAX_ANSWER:,} characters. Verify it in parts.")
        found = _Answer(row, self._find_subjects).split()
        if row.claims is None:
            return found
        subject = row.subject or next((claim.subject for claim in found.claims if claim.subject), None)
        return Decomposition(claims=[self._given(text, row, subject) for text in row.claims])

    def _given(self, text: str, row: Row, subject: str | None) -> Claim:
        resolved = Topic(subject, f"{row.answer} {text}").fill_pronouns(text)
        parts = _Answer(row.model_copy(update={"answer": resolved, "subject": subject}), self._find_subjects).split()
        return Claim(text=text, resolved_text=resolved, subject=parts.claims[0].subject if parts.claims else subject)


class _Answer:
    def __init__(self, row: Row, find_subjects: SubjectFinder) -> None:
        self._layout = Layout(row.answer)
        self._text, question = self._layout.text, row.question or ""
        mentions = find_subjects(row, self._text)
        self._topic = Topic(row.subject, f"{question} {self._text}")
        if not row.subject:
            opening = [self._text[start:end] for start, end in mentions[:1] if self._is_first_name(start)]
            asked = find_subjects(row, question) or [span for span in name_spans(question) if span[0]]
            for name in [*opening, *(question[start:end] for start, end in asked)][:1]:
                self._topic.switch(name)
        self._statements = Statements(self._layout, self._topic, mentions, question)
        self._header: list[Span] = []

    def _is_first_name(self, mention: int) -> bool:
        """Whether no other name opens the answer before this one."""
        start, end = next(name_spans(self._text[:mention]), (0, 0))
        if not end or end + 3 >= mention or self._text[:start].strip().lower() not in ("", "the"):
            return True
        return not looks_proper(self._text[start:end].split()[-1])

    def split(self) -> Decomposition:
        lines = list(self._layout.lines())
        for line, following in zip_longest(lines, lines[1:]):
            if line.kind == "row":
                self._table_row(line, is_last=following is None or following.kind != "row")
            else:
                self._header = []
                self._line(line, following)
        found = self._statements.found
        distinct = {(claim.span, claim.text): claim for claim in found.claims}
        found.claims = sorted(distinct.values(), key=lambda claim: claim.span or (0, 0))
        found.abstained = not found.claims and any(skipped.reason == "refusal" for skipped in found.skipped)
        return found

    def _line(self, line: Line, following: Line | None) -> None:
        if line.kind == "code":
            self._statements.skip(line.start, line.end, "code")
        elif line.kind == "heading" or (following and self._introduces(line, following)):
            self._heading(line)
        else:
            self._statements.lead_in = self._statements.lead_in if line.kind == "item" else ""
            for start, end in sentence_spans(self._text[line.start : line.end]):
                self._statements.sentence(line.start + start, line.start + end)

    def _introduces(self, line: Line, following: Line) -> bool:
        """Whether a line without a heading's marks acts as one."""
        written = self._text[line.start : line.end]
        if written.endswith(":"):
            return len(written.split()) <= 12 and not re.search(r"[.!?] ", written)
        is_title = line.kind == "text" and len(written.split()) <= 10 and not re.search(r"[.!?]\W*$|: ", written)
        is_name = any(end - start > len(written) / 2 for start, end in name_spans(written[:200]))
        return is_title and (following.kind in ("item", "row") or is_name)

    def _heading(self, line: Line) -> None:
        written, known = self._text[line.start : line.end], self._statements.names_in(line.start, line.end)
        names = [written[start:end] for start, end in name_spans(written)]
        names = [name for name in names if any(map(looks_proper, name.split()))]
        for name in (known or (names if self._topic.subject is None else []))[:1]:
            self._topic.switch(name)
        rest = written.replace((known or names or [""])[0], "").strip(" :")
        self._statements.lead_in = rest if len(rest.split()) <= 2 else ""
        if (known or names) and self._statements.holds(line.start, line.end, Tag.VALUE):
            self._statements.clauses(line.start, line.end)
        else:
            self._statements.skip(line.start, line.end, "heading")

    def _table_row(self, line: Line, is_last: bool) -> None:
        """A table has a subject in each column, in each row, or none but the answer's."""
        opens_table, first, is_wide = not self._header, line.cells[0], len(line.cells) > 2
        self._header = self._header or line.cells
        is_pair = not is_wide and self._has_figure(line.cells[-1]) and not self._statements.names_in(*line.cells[-1])
        if opens_table and not is_last and not is_pair:
            self._statements.skip(line.start, line.end, "heading")
            return
        by_row = not opens_table and self._is_subject(first, may_guess=is_wide)
        for cell, above in zip_longest(line.cells[1:], self._header[1 : len(line.cells)], fillvalue=(0, 0)):
            name, label = (first, above) if by_row else (above, first)
            if not opens_table and self._is_subject(name, may_guess=is_wide):
                self._topic.switch(self._text[slice(*name)])
            if any(c.isalnum() for c in self._text[slice(*cell)]):
                self._statements.labelled(self._text[slice(*label)], *cell)

    def _has_figure(self, cell: Span) -> bool:
        return any(c.isdigit() for c in self._text[slice(*cell)])

    def _is_subject(self, cell: Span, may_guess: bool) -> bool:
        looks_like_model = self._text[slice(*cell)][:1].isupper() and self._has_figure(cell)
        return bool(self._statements.names_in(*cell)) or (may_guess and looks_like_model)
