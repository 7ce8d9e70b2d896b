"""Suggest an answer with its wrong values put right, where the whole corrected sentence then verifies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from claimsift.claims.edits import Edit, edit_for, edited
from claimsift.language.arithmetic import compare
from claimsift.language.values import find_values
from claimsift.protocols import Decomposer, Decomposition
from claimsift.records import Claim, ContextItem, Report, Row
from claimsift.retrievers.routing import CONTEXT, INDEX

_SURE = 0.9  # the least contradiction that may change an answer
_EDITED = "claimsift.edited"  # in a trial row's metadata: the (start, end, subject) of each edit


class EditedClaims:
    """A Decomposer for trials: it splits the corrected answer, and keeps only the sentences that an edit touches."""

    def __init__(self, splitter: Decomposer) -> None:
        self._splitter = splitter

    def decompose(self, rows: Sequence[Row]) -> list[Decomposition]:
        return [
            Decomposition(claims=list(self._touched(row, found.claims)))
            for row, found in zip(rows, self._splitter.decompose(rows), strict=True)
        ]

    def _touched(self, row: Row, claims: list[Claim]) -> Iterator[Claim]:
        edits = row.metadata[_EDITED]
        subjects = {_sentence(c): subject for c in claims for start, end, subject in edits if _touches(c, start, end)}
        for claim in (claim for claim in claims if _sentence(claim) in subjects):
            is_edited = any(_touches(claim, start, end) for start, end, _ in edits)
            yield claim.model_copy(update={"subject": (is_edited and subjects[_sentence(claim)]) or claim.subject})


@dataclass
class _Trial:
    """Edits of one answer that are tried against the same source."""

    report: Report
    context: list[ContextItem] | None
    edits: dict[Edit, str | None] = field(default_factory=dict)  # in order, each with its claim's subject

    def places(self) -> list[tuple[int, int, str | None]]:
        places, shift = [], 0
        for edit, subject in self.edits.items():
            places.append((edit.start + shift, edit.start + shift + len(edit.text), subject))
            shift += len(edit.text) - (edit.end - edit.start)
        return places

    def row(self) -> Row:
        report = self.report
        return Row(
            answer=edited(report.answer, self.edits),
            question=report.question,
            history=report.history,
            subject=report.subject,
            context=self.context,
            private=True,
            metadata=report.metadata | {_EDITED: self.places()},
        )


def suggest(reports: Sequence[Report], verify_edits: Callable[[list[Row]], list[Report]]) -> None:
    """Set `suggestion`. `verify_edits` splits with `EditedClaims`, and asks only the first source of each claim."""
    trials = [trial for report in reports for trial in _trials(report)]
    accepted: dict[int, list[Edit]] = {}
    for trial, outcome in zip(trials, verify_edits([t.row() for t in trials]) if trials else [], strict=True):
        report, edits = trial.report, accepted.setdefault(id(trial.report), [])
        for edit, (start, end, _) in zip(trial.edits, trial.places(), strict=True):
            sentences = {_sentence(claim) for claim in outcome.claims if _touches(claim, start, end)}
            facts = [claim for claim in outcome.claims if _sentence(claim) in sentences and not claim.subjective]
            if {claim.verdict for claim in facts} == {"supported"}:
                edits.append(edit)
        report.suggestion = edited(report.answer, edits) if edits else None
        for name, amount in outcome.run.usage.items():
            report.run.usage[name] = report.run.usage.get(name, 0) + amount


def _trials(report: Report) -> list[_Trial]:
    local, remote, reached = _Trial(report, report.context), _Trial(report, _quotes_of(report)), -1
    found = [(edit, claim) for claim in _surely_wrong(report) if (edit := edit_for(report.answer, claim))]
    for edit, claim in sorted(found, key=lambda pair: pair[0]):
        if edit.start <= reached:
            continue
        reached = edit.end
        if [search.retriever for search in claim.searches] in ([CONTEXT], [INDEX]):
            local.edits[edit] = claim.subject
        elif claim.evidence:  # no source is searched again: the passages in hand must support the new sentence
            remote.edits[edit] = claim.subject
    return [trial for trial in (local, remote) if trial.edits]


def _surely_wrong(report: Report) -> list[Claim]:
    """The refuted claims that may be corrected: the judge is sure, and the figure is not one that the user gave."""
    given = [value for text in (report.question or "", *report.history) for value in find_values(text)]
    return [
        claim
        for claim in report.refuted
        if (claim.contradiction or 0) >= _SURE
        and not any(compare(own, other) == "equal" for own in find_values(_words(report, claim)) for other in given)
    ]


def _words(report: Report, claim: Claim) -> str:
    return report.answer[slice(*claim.span)] if claim.span else ""


def _sentence(claim: Claim) -> str:
    return claim.detail.sentence if claim.detail else claim.text


def _quotes_of(report: Report) -> list[ContextItem]:
    """The passages that decided the claims of each sentence that has a refuted one."""
    sentences = set(map(_sentence, report.refuted))
    decided = [claim for claim in (*report.refuted, *report.supported) if _sentence(claim) in sentences]
    quotes = [_quoted(claim) for claim in decided if claim.evidence]
    return list({(quote.title, quote.text): quote for quote in quotes}.values())


def _quoted(claim: Claim) -> ContextItem:
    evidence = claim.evidence[0]
    label = " ".join(evidence.location.split(" > ")[-2:])
    is_row = label and not evidence.quote.endswith((".", "!", "?"))
    return ContextItem(text=f"{label}: {evidence.quote}" if is_row else evidence.quote, title=claim.subject)


def _touches(claim: Claim, start: int, end: int) -> bool:
    if claim.span is None:
        return False
    first, last = claim.span
    return first <= start <= last if start == end else first < end and start < last
