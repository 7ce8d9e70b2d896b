"""Marked answers: our own, in the format that README.md describes, and outside ones in JSON Lines."""

import hashlib
import json
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from claimsift.documents import Span

SUPPORTED, REFUTED, NO_EVIDENCE = "supported", "refuted", "no_evidence"
ALLOWED = {SUPPORTED: (1, 0, 0), REFUTED: (0, 1, 0), NO_EVIDENCE: (0, 0, 1), "unsupported": (0, 1, 1)}
_HELD_OUT, _HELD_OUT_RESPONSES = 8, 4  # one group of documents in so many
_LABELS = {"S": SUPPORTED, "R": REFUTED, "N": NO_EVIDENCE, "O": NO_EVIDENCE}
_SLOT = re.compile(r"\{([SRNOP]:[^{}\n]*)\}")


@dataclass
class MarkedDetail:
    span: Span
    label: str | None  # None if it was unclear
    is_opinion: bool = False
    locators: list[str] = field(default_factory=list)  # a few words of each line that decides it


@dataclass
class MarkedAnswer:
    group: str  # the answers of one group share their documents, and so are held out together
    text: str
    details: list[MarkedDetail]
    question: str = ""
    subject: str = ""
    names: list[Span] | None = None  # None if they were not marked
    asked_names: list[Span] = field(default_factory=list)


@dataclass
class Group:
    name: str
    documents: dict[str, str] = field(default_factory=dict)
    templates: list[str] = field(default_factory=list)

    def answers(self, choice: random.Random) -> list[MarkedAnswer]:
        """Each answer once, with one alternative drawn for each slot."""
        answers = []
        for template in self.templates:
            fields = {"question": "", "subject": ""}
            while opening := re.match(r"(question|subject): *(.*)\n", template):
                fields[opening[1]], template = opening[2], template[opening.end() :]
            text, details, names = _drawn(template, choice)
            question, _, asked = _drawn(fields["question"], choice)
            subject = _drawn(fields["subject"], choice)[0]
            answers.append(MarkedAnswer(self.name, text, details, question, subject, names, asked))
        return answers


def groups_in(path: Path) -> list[Group]:
    groups: list[Group] = []
    for part in re.split(r"(?m)^=== ", path.read_text(encoding="utf-8"))[1:]:
        header, _, body = part.partition("\n")
        kind, _, name = header.strip().partition(" ")
        if kind == "answer":
            groups[-1].templates.append(body.strip())
            continue
        if not groups or groups[-1].templates:
            groups.append(Group(f"{path.stem}/{name}"))
        groups[-1].documents[name] = body.strip()
    return groups


def _drawn(template: str, choice: random.Random) -> tuple[str, list[MarkedDetail], list[Span]]:
    text, details, names, position = "", [], [], 0
    for slot in _SLOT.finditer(template):
        alternatives, _, locators = slot[1].partition(" ^")
        mark, _, words = choice.choice(alternatives.split("|")).partition(":")
        text += template[position : slot.start()]
        span, position = (len(text), len(text) + len(words)), slot.end()
        text += words
        if mark == "P":
            names.append(span)
        elif mark in _LABELS:
            lines = locators.split(";") if locators and mark in "SR" else []
            details.append(MarkedDetail(span, _LABELS[mark], mark == "O", lines))
    return text + template[position:], details, names


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def outside_answers(path: Path) -> Iterator[tuple[MarkedAnswer, list[str]]]:
    """The answers in a file whose rows have `details`, each with the names of the documents that it is about."""
    for row in read_lines(path):
        details = [
            MarkedDetail(tuple(detail["span"]), detail["label"], detail["kind"] == "opinion")
            for detail in row["details"]
            if detail["kind"] != "talk"
        ]
        group = f"{path.parent.name}/{(row['sources'] or [row['id']])[0]}"
        question, subject = row.get("question") or "", row.get("subject") or ""
        yield MarkedAnswer(group, row["answer"], details, question, subject), row["sources"]


def kind_of(path: Path) -> str:
    if path.suffix == ".txt":
        return "own"
    fields = read_lines(path)[0]
    if "details" in fields:
        return "details"
    return "responses" if "wrong" in fields else "pairs"


def group_of(document: str) -> str:
    """Equal for one document in two files, however its passages were joined."""
    return hashlib.sha256("".join(filter(str.isalpha, document))[:60].encode()).hexdigest()[:12]


def is_held_out(group: str, source: str) -> bool:
    """Whether the judges do not see these documents, so that the calibration can be fitted on them."""
    is_response = source.startswith(("responses", "ragtruth"))
    return zlib.crc32(group.encode()) % (_HELD_OUT_RESPONSES if is_response else _HELD_OUT) == 0
