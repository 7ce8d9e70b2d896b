"""A whole answer split line by line: headings, tables, labelled values, short answers and sentences."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from claimsift.agent.splitter.claims import claims_of
from claimsift.agent.splitter.clauses import find_clauses
from claimsift.agent.splitter.layout import Layout, Line
from claimsift.agent.splitter.phrases import cut_phrases
from claimsift.agent.splitter.referents import Topic
from claimsift.agent.splitter.tagging import tag_sentence
from claimsift.agent.splitter.talk import (
    INTRODUCTIONS,
    is_other_script,
    preamble_length,
    reason_to_skip,
    restate_question,
)
from claimsift.agent.splitter.tokens import Tag
from claimsift.agent.splitter.wording import Referent
from claimsift.indexing.subjects import opening_name
from claimsift.language.names import looks_proper, name_spans
from claimsift.language.sentences import denied_statement, sentence_spans
from claimsift.protocols import Decomposition
from claimsift.records import Claim, Detail, Row, Skipped

MAX_ANSWER = 100_000  # characters
_LONGEST_SENTENCE = 1500  # characters; anything longer is no English sentence, and is kept whole

SubjectFinder = Callable[[Row, str], list[tuple[int, int]]]

_LABELLED = re.compile(r"([^\W_][^:.!?|]{0,48}?)\s*:\s+(?=\S)")
_YES_OR_NO = re.compile(r"(?:(yes|true|included|supported)|no|none|false|not \w+)\W*", re.IGNORECASE)


class Splitter:
    """The built-in Decomposer. `find_subjects` tells where a text names something that the sources know."""

    def __init__(self, find_subjects: SubjectFinder = lambda row, text: []) -> None:
        self._find_subjects = find_subjects

    def decompose(self, rows: Sequence[Row]) -> list[Decomposition]:
        return [self._split(row) for row in rows]

    def _split(self, row: Row) -> Decomposition:
        if len(row.answer) + sum(map(len, row.claims or [])) > MAX_ANSWER:
            return Decomposition(error=f"The answer is longer than {MAX_ANSWER:,} characters. Verify it in parts.")
        answer = _Answer(row, self._find_subjects)
        found = answer.split()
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
        self.layout = Layout(row.answer)
        self.text = self.layout.text
        self.question = row.question or ""
        self.mentions = find_subjects(row, self.text)
        asked = [self.question[start:end] for start, end in find_subjects(row, self.question)]
        first = [
            self.text[start:end] for start, end in self.mentions[:1] if "\n" not in self.text[:start].strip()[200:]
        ]
        opening = first if self.mentions and self._opens_unnamed(self.mentions[0][0]) else []
        self.topic = Topic(row.subject, f"{self.question} {self.text}")
        for name in [] if row.subject else (opening or asked or self._named_in_question())[:1]:
            self.topic.switch(name)
        self.found = Decomposition()
        self.header: list[tuple[int, int]] = []
        self.lead_in = ""

    def _opens_unnamed(self, mention: int) -> bool:
        """Whether no other name opens the answer before its first known one."""
        start, end = next(name_spans(self.text[:mention]), (0, 0))
        is_first = (
            self.text[:start].strip().lower() in ("", "the") and end and looks_proper(self.text[start:end].split()[-1])
        )
        return not is_first or end + 3 >= mention

    def _named_in_question(self) -> list[str]:
        return [self.question[start:end] for start, end in name_spans(self.question) if start]

    def split(self) -> Decomposition:
        lines = list(self.layout.lines())
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            self._line(line, following)
        claims = {(claim.span, claim.text): claim for claim in self.found.claims}
        self.found.claims = sorted(claims.values(), key=lambda claim: claim.span or (0, 0))
        self.found.abstained = not claims and any(skipped.reason == "refusal" for skipped in self.found.skipped)
        return self.found

    def _line(self, line: Line, following: Line | None) -> None:
        written = self.text[line.start : line.end]
        if line.kind == "row":
            return self._table_row(line, is_last=following is None or following.kind != "row")
        self.header = []
        introduces = following is not None and line.kind != "item" and following.kind in ("item", "row")
        is_title = following is not None and len(written.split()) <= 10 and not re.search(r"[.!?]\W*$|: ", written)
        if line.kind == "code":
            self._skip(line.start, line.end, "code")
        elif line.kind == "heading" or (line.kind == "text" and is_title and (introduces or self._is_name(line))):
            self._heading(line)
        elif written.endswith(":") and following and len(written.split()) <= 12 and not re.search(r"[.!?] ", written):
            self._heading(line)
        else:
            self.lead_in = self.lead_in if line.kind == "item" else ""
            for start, end in sentence_spans(written):
                self._sentence(line.start + start, line.start + end)
        return None

    def _is_name(self, line: Line) -> bool:
        return any(
            end - start > (line.end - line.start) / 2 for start, end in name_spans(self.text[line.start : line.end])
        )

    def _heading(self, line: Line) -> None:
        written = self.text[line.start : line.end]
        known = [self.text[start:end] for start, end in self.mentions if line.start <= start < line.end]
        names = [
            written[start:end]
            for start, end in name_spans(written)
            if any(map(looks_proper, written[start:end].split()))
        ]
        for name in (known or (names if self.topic.subject is None else []))[:1]:
            self.topic.switch(name)
        rest = written.replace((known or [""])[0], "").strip(" :")
        self.lead_in = rest if len(rest.split()) <= 2 and not names or known and rest.islower() else ""
        if (
            any(token.tag is Tag.VALUE for token in tag_sentence(self.text, line.start, line.end, self.mentions))
            and known
        ):
            self._clauses(line.start, line.end)
        else:
            self._skip(line.start, line.end, "heading")

    def _table_row(self, line: Line, is_last: bool) -> None:
        filled = [cell for cell in line.cells if cell[0] < cell[1]]
        opens_table = not self.header
        self.header = self.header or line.cells
        if (
            opens_table
            and not is_last
            and (len(filled) != 2 or not re.search(r"\d", self.text[slice(*filled[1])]) or self._names(filled[1]))
        ):
            return self._skip(line.start, line.end, "heading")
        first = line.cells[0]
        for cell, above in zip(line.cells[1:], [*self.header[1:], *[(0, 0)] * len(line.cells)], strict=False):
            by_row = self._names(first) or (len(line.cells) > 2 and not opens_table and self._is_model(first))
            name, label = (first, above) if by_row else (above, first)
            if not opens_table and (by_row or self._names(name) or len(line.cells) > 2 and self._is_model(name)):
                self.topic.switch(self.text[slice(*name)])
            if any(c.isalnum() for c in self.text[slice(*cell)]):
                self._labelled(self.text[slice(*label)], *cell)
        return None

    def _names(self, cell: tuple[int, int]) -> bool:
        return any(cell[0] <= start < cell[1] for start, _ in self.mentions)

    def _is_model(self, cell: tuple[int, int]) -> bool:
        return bool(re.search(r"^[A-Z].*\d", self.text[slice(*cell)]))

    def _sentence(self, start: int, end: int) -> None:
        opening = self.text[start : start + preamble_length(self.text[start:end])]
        if reason_to_skip(opening, has_question=True) == "refusal":
            self._skip(start, start + len(opening.rstrip()), "refusal")
        start += len(opening)
        sentence = self.text[start:end]
        if (
            opening.lower().startswith(INTRODUCTIONS)
            and not self._names((start, end))
            and (name := opening_name(sentence))
        ):
            self.mentions.append((start + sentence.index(name), start + sentence.index(name) + len(name)))
        label = _LABELLED.match(sentence)
        if reason := reason_to_skip(sentence, has_question=bool(self.question)):
            self._skip(start, end, reason)
        elif is_other_script(sentence):
            self.found.notes = [
                "The built-in splitter and the default models know English only, so verdicts may be wrong."
            ]
            self._add(Claim(text=sentence, span=(start, end), subject=self.topic.subject))
        elif opening.startswith(("I think", "I believe")) and not any(
            c.isdigit() for c in sentence.replace(self.topic.subject or opening_name(sentence), "")
        ):
            self._add(Claim(text=self.topic.fill_pronouns(sentence), span=(start, end), subjective=True))
        elif denied_statement(sentence) or len(sentence) > _LONGEST_SENTENCE:
            self._whole(start, end)
        elif label and len(label[1].split()) <= 5 and not self._has_verb(start, start + len(label[1])):
            if self._names((start, start + label.end())):
                self._heading(Line(start, start + len(label[1]), "heading"))
                self._clauses(start + label.end(), end)
            else:
                self._labelled(label[1], start + label.end(), end)
        elif (
            self.question
            and not self.found.claims
            and not self._has_verb(start, end)
            and (statement := restate_question(self.question, sentence))
        ):
            self._add(
                Claim(text=statement, span=(start, start + len(sentence.rstrip(".!"))), subject=self.topic.subject)
            )
        else:
            self._clauses(start, end)

    def _has_verb(self, start: int, end: int) -> bool:
        return any(
            token.tag in (Tag.VERB, Tag.AUXILIARY) for token in tag_sentence(self.text, start, end, self.mentions)[1:]
        )

    def _labelled(self, label: str, start: int, end: int) -> None:
        label = (
            label.lower()
            if label.istitle()
            and not any(map(looks_proper, label.split()))
            or label[1:].islower()
            and not looks_proper(label.split()[0])
            else label
        )
        if answer := _YES_OR_NO.fullmatch(self.text[start:end]):
            whole = self.topic.whole()
            text = f"{whole.wording} has {'' if answer[1] else 'no '}{label}."
            self._add(
                Claim(
                    text=text,
                    span=(start, end),
                    subject=whole.subject,
                    detail=Detail(words=label, negated=not answer[1]),
                )
            )
        else:
            self._clauses(start, end, replace(self.topic.part(label), is_other=True) if label else None)

    def _clauses(self, start: int, end: int, labelled: Referent | None = None) -> None:
        before = len(self.found.claims)
        clauses = find_clauses(cut_phrases(tag_sentence(self.text, start, end, self.mentions)))
        for clause in clauses:
            referents = [labelled] if labelled and not clause.subject else self.topic.referents(clause)
            for number, referent in enumerate(referents):
                claims = list(claims_of(clause, referent))
                is_shared_out = len(claims) == len(referents) and "respectively" in self.text[start:end]
                for claim in claims[number : number + 1] if is_shared_out else claims:
                    if claim.detail:
                        label = labelled.part if labelled and clause.subject else ""
                        claim.detail.owner = " ".join(filter(None, (claim.detail.owner, label, self.lead_in)))
                    self._add(claim)
        if len(self.found.claims) > before:
            return
        if clauses and all(clause.is_command or clause.setting == clause.phrases for clause in clauses):
            self._skip(start, end, "introduction")
        else:
            self._whole(start, end)

    def _whole(self, start: int, end: int) -> None:
        sentence = self.text[start:end]
        text = sentence if denied_statement(sentence) else self.topic.fill_pronouns(sentence)
        self._add(Claim(text=text, span=(start, end), subject=self.topic.subject))

    def _add(self, claim: Claim) -> None:
        claim.span = self.layout.original(*claim.span) if claim.span else None
        self.found.claims.append(claim)

    def _skip(self, start: int, end: int, reason: str) -> None:
        self.found.skipped.append(
            Skipped(text=self.text[start:end], span=self.layout.original(start, end), reason=reason)
        )
