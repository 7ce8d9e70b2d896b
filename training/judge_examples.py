"""Examples for the judge: the very texts that it will read, with what it should make of them."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from claimsift.checker.evidence import identity, lines_for
from claimsift.checker.findings import Case
from claimsift.checker.readings import grouped, reading_of
from claimsift.checker.span_judge import MORE_LINES
from claimsift.claims.markup import overlap
from claimsift.documents import Passage
from claimsift.indexing.index import Index
from claimsift.language.words import findable_terms, terms
from claimsift.records import Claim, ContextItem, Detail, Row
from claimsift.retrievers.claim_subjects import settle_subjects
from claimsift.retrievers.context import ContextRetriever, read_context
from claimsift.retrievers.local import IndexRetriever
from training.marked import ALLOWED, NO_EVIDENCE, SUPPORTED, Group, MarkedAnswer, group_of, outside_answers, read_lines
from training.workshop import Workshop, cases_of, located, row_of

_SILENCED = 0.09  # the share of details whose deciding lines are taken away, which leaves a near miss
_ESTRANGED = 0.05  # the share of answers that are also read against another subject's documents
_REREAD = 0.35  # the share of answers of which only some details are read, with more lines, as in a second reading
_UNMARKED_WEIGHT = 0.35  # where only errors were marked, the rest is less surely right, and far more common


@dataclass(frozen=True)
class Target:
    label: str | None
    lines: Sequence[Passage] = ()  # those that decide, if known
    weight: float = 1.0
    mark: Hashable = None  # the cases under one mark have its label together, as a claim's details do


def own_examples(workshop: Workshop, groups: Sequence[Group], draws: int, choice: random.Random) -> Iterator[dict]:
    stranger = None
    for group in groups:
        retriever = workshop.retriever_over(group)
        for answer in (answer for _ in range(draws) for answer in group.answers(choice)):
            marked = workshop.marked_claims(answer, retriever.names)
            claims = [(claim, [claim.detail]) for claim, _ in marked if claim.detail]
            targets = {
                case: Target(detail.label, located(detail, retriever.passages))
                for case, (_, detail) in zip(cases_of(row_of(answer), claims, retriever), marked, strict=True)
            }
            yield from _examples(workshop, _with_near_misses(targets, workshop, choice), "own", group.name, choice)
            if stranger and choice.random() < _ESTRANGED and all(claim.subject for claim, _ in claims):
                yield from _examples(workshop, _against(stranger, answer, claims), "own", group.name, choice)
        stranger = retriever


def _with_near_misses(targets: dict[Case, Target], workshop: Workshop, choice: random.Random) -> dict[Case, Target]:
    """Take some deciding lines away from the whole answer, and see that each other one is read."""
    silenced = {
        identity(line)
        for case, target in targets.items()
        if choice.random() < _SILENCED and not _is_said_elsewhere(case, target)
        for line in target.lines
    }
    changed = {}
    for case, target in targets.items():
        case.passages = [passage for passage in case.passages if identity(passage) not in silenced]
        left = [line for line in target.lines if identity(line) not in silenced]
        if len(left) < len(target.lines):
            changed[case] = Target(None if left or _is_said_elsewhere(case, target) else NO_EVIDENCE)
            continue
        read = set(map(identity, lines_for(case, workshop.settings.passages)))
        missing = [line.model_copy(update={"relevance": 0.1}) for line in left if identity(line) not in read]
        case.passages, changed[case] = [*case.passages[:1], *missing, *case.passages[1:]], target
    return changed


def _is_said_elsewhere(case: Case, target: Target) -> bool:
    words, deciding = set(terms(case.details[0].words)), set(map(identity, target.lines))
    others = (f"{p.title} {p.label} {p.text}" for p in case.passages[:6] if identity(p) not in deciding)
    return target.label == SUPPORTED and any(len(words & findable_terms(text)) > 0.6 * len(words) for text in others)


def _against(stranger: ContextRetriever, answer: MarkedAnswer, claims: list[tuple[Claim, list[Detail]]]) -> dict:
    """Documents on another named subject are no evidence, however alike their rows."""
    if not all(passage.subject for passage in stranger.passages):
        return {}
    unnamed = [(claim.model_copy(update={"subject": None}), details) for claim, details in claims]
    cases = cases_of(row_of(answer), unnamed, stranger)
    return {replace(case, claim=claim): Target(NO_EVIDENCE) for case, (claim, _) in zip(cases, claims, strict=True)}


def detail_examples(workshop: Workshop, suite: Path, index: Index, draws: int, choice: random.Random) -> Iterator[dict]:
    """From answers with labelled details, about the documents in the index."""
    retriever = IndexRetriever(index)
    for answer, sources in outside_answers(suite):
        marked = workshop.marked_claims(answer, retriever.library.names)
        claims = [(claim, [claim.detail]) for claim, _ in marked if claim.detail]
        targets = {}
        for case, (_, detail) in zip(cases_of(row_of(answer), claims, retriever), marked, strict=True):
            has_its_document = any(name in passage.source for passage in case.passages[:3] for name in sources)
            targets[case] = Target(detail.label if has_its_document else None)
        for _ in range(draws):
            yield from _examples(workshop, targets, suite.parent.name, answer.group, choice)


def response_examples(workshop: Workshop, path: Path, choice: random.Random) -> Iterator[dict]:
    """From whole responses in which the wrong stretches are marked."""
    for response in read_lines(path):
        row = Row(answer=response["answer"], question=response.get("question"), context=response["context"])
        retriever = ContextRetriever(*read_context(row.context or []), workshop.encoder)
        claims = [claim for claim in workshop.splitter.decompose([row])[0].claims if not claim.subjective]
        settle_subjects(row, claims, retriever.names)
        targets = {}
        for case in cases_of(row, [(claim, [claim.detail]) for claim in claims if claim.detail], retriever):
            wrong = next((wrong for wrong in response["wrong"] if overlap(wrong["span"], case.claim.span)), None)
            is_right = Target(SUPPORTED, weight=_UNMARKED_WEIGHT)
            targets[case] = Target(wrong["label"], mark=tuple(wrong["span"])) if wrong else is_right
        group = group_of(" ".join(response["context"]))
        yield from _examples(workshop, targets, "responses", group, None)
        if response["wrong"]:
            yield from _examples(workshop, targets, "responses", group, choice)


def pair_examples(workshop: Workshop, path: Path, choice: random.Random) -> Iterator[dict]:
    """From claims that are labelled as a whole, each against its own document."""
    for pair in read_lines(path):
        row, claim = Row(answer=pair["claim"]), Claim(text=pair["claim"])
        retriever = ContextRetriever(*read_context([ContextItem(text=pair["doc"])]), workshop.encoder)
        [parts] = workshop.splitter.details_of([claim], row)
        claim.subject = next((part.subject for part in parts if part.subject), None)
        settle_subjects(row, [claim], retriever.names)
        details = [part.detail for part in [part for part in parts if not part.subjective] or parts if part.detail]
        [case] = cases_of(row, [(claim, details or [Detail(words=claim.text)])], retriever)
        yield from _examples(workshop, {case: Target(pair["label"])}, pair["set"], group_of(pair["doc"]), choice)


def _examples(
    workshop: Workshop, targets: dict[Case, Target], source: str, group: str, choice: random.Random | None
) -> Iterator[dict]:
    """With `choice`, the details are put together in one of the ways in which the judge may meet them."""
    cases = [case for case in targets if case.passages]
    most_lines = workshop.settings.passages
    if choice and choice.random() < _REREAD:
        cases = [case for case in cases if choice.random() < 0.6] or cases[:1]
        most_lines += MORE_LINES
    for together in grouped(cases, choice.choice((1, 4, 6, 10)) if choice else 6):
        reading = reading_of(together, most_lines)
        numbers = {identity(line): number for number, line in enumerate(reading.lines)}
        marks: dict[Hashable, list[int]] = defaultdict(list)
        wanted, pointers, position = {}, [], len(reading.lines)
        for case in together:
            target, own = targets[case], list(range(position, position + len(case.details)))
            position += len(case.details)
            read = [numbers[identity(line)] for line in target.lines if identity(line) in numbers]
            if target.label and (read or not target.lines):
                marks[target.mark or case] += own
                wanted[target.mark or case] = {"allowed": ALLOWED[target.label], "weight": target.weight}
                pointers += [(own[0], read)] if read else []
        if marks:
            goals = [{"spans": spans, **wanted[mark]} for mark, spans in marks.items()]
            yield {"source": source, "group": group, "pair": asdict(reading.pair), "goals": goals, "pointers": pointers}
