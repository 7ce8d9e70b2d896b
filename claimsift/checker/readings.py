"""One pass of the span judge: some sentences of an answer after their setting, and the evidence for their details."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from claimsift.checker.evidence import claimed_values, identity, lines_for, taking_turns, worked_sums, written
from claimsift.checker.findings import Case
from claimsift.documents import Passage
from claimsift.language.names import name_key
from claimsift.models.marked_text import MarkedPair
from claimsift.records import Detail

_MOST_DETAILS = 8  # of one sentence in one pass
_MOST_WORDS = 70  # of the sentences that share a pass
_LINES_WITH_NOTES = 4  # for each case
_LONGEST_NAME = 16  # words


@dataclass(frozen=True)
class Reading:
    cases: Sequence[Case]
    lines: Sequence[Passage]
    pair: MarkedPair  # the evidence with a span for each line, and the sentences with a span for each detail


def grouped(cases: Sequence[Case], details_at_once: int) -> Iterator[list[Case]]:
    """A sentence's details are read together. Short sentences on one subject share a pass, as far as they fit."""
    group: list[Case] = []
    for _, in_sentence in groupby(cases, _sentence_key):
        own = list(in_sentence)
        for part in (own[start : start + _MOST_DETAILS] for start in range(0, len(own), _MOST_DETAILS)):
            if group and not _may_join(group, part, details_at_once):
                yield group
                group = []
            group += part
    if group:
        yield group


def _sentence_key(case: Case) -> object:
    detail = case.claim.detail
    if detail is None or case.answer is None:
        return case
    return case.answer, case.claim.subject, detail.sentence, detail.setting


def _may_join(group: Sequence[Case], more: Sequence[Case], details_at_once: int) -> bool:
    cases = [*group, *more]
    if any(case.claim.detail is None or case.answer is None for case in cases):
        return False
    words = sum(len(sentence.split()) for sentence in {case.details[0].sentence for case in cases})
    is_one_topic = len({(case.answer, case.claim.subject) for case in cases}) == 1
    return is_one_topic and len(cases) <= details_at_once and words <= _MOST_WORDS


def reading_of(cases: Sequence[Case], most_lines: int) -> Reading:
    own_lines = [lines_for(case, most_lines) for case in cases]
    own_values = [[value for detail in case.details for value in claimed_values(detail)] for case in cases]
    lines = taking_turns(own_lines)
    claimed: dict[tuple[object, ...], list] = {identity(line): [] for line in lines}
    sums: list[str] = []
    for own, values in zip(own_lines, own_values, strict=True):
        read = [line for line in own if identity(line) in claimed]
        sums += worked_sums(values, read[:_LINES_WITH_NOTES])
        for line in read[:_LINES_WITH_NOTES]:
            claimed[identity(line)] += values
    evidence, line_spans = written([_named(line, cases[0].claim.subject) for line in lines], list(claimed.values()))
    statement, spans = _statement([detail for case in cases for detail in case.details], cases[0].claim.subject)
    return Reading(cases, lines, MarkedPair("\n".join([evidence, *sums]), statement, tuple(line_spans), tuple(spans)))


def _named(line: Passage, subject: str | None) -> Passage:
    """A row that names nothing was fetched as being about the subject, and the model must know that."""
    is_nameless_row = line.label and not (line.subject or line.title)
    return line.model_copy(update={"subject": subject}) if is_nameless_row else line


def _statement(details: Sequence[Detail], subject: str | None) -> tuple[str, list[tuple[int, int]]]:
    """The details' sentences, each after whatever of its setting has not been said, and where each detail stands."""
    said: list[str] = []
    places = []
    for detail in details:
        sentence = detail.sentence or detail.words
        if said[-1:] != [sentence]:
            said += [part for part in detail.setting if part not in said] + [sentence]
        places.append(len(said) - 1)
    is_unnamed = subject and name_key(subject) not in name_key(" ".join(said))
    text = f"# {' '.join(subject.split()[:_LONGEST_NAME])};\n" if subject and is_unnamed else ""
    starts = []
    for part in said:
        starts.append(len(text))
        text += part + ("\n" if part.endswith((".", "!", "?", ":")) else ";\n")
    begins = [starts[place] + detail.start for place, detail in zip(places, details, strict=True)]
    return text.rstrip("\n"), [
        (begin, begin + len(detail.words)) for begin, detail in zip(begins, details, strict=True)
    ]
