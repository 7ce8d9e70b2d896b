"""The one decision: code where a row is certain, and one judge for all the rest."""

from collections.abc import Sequence
from typing import Protocol

from claimsift.checker.citations import check_citations
from claimsift.checker.corrections import correction_from
from claimsift.checker.disagreement import Vote, weigh_votes
from claimsift.checker.evidence import claimed_values, lines_for
from claimsift.checker.findings import Case, Opinion
from claimsift.checker.rows import compared
from claimsift.documents import Passage, Standing
from claimsift.indexing.passages import values_in
from claimsift.language.arithmetic import compare
from claimsift.plain import one_line
from claimsift.records import Detail, Evidence, Finding, Stance, StepScore
from claimsift.settings import Settings

_DIGITS = 4
_LEAST_CANDIDATES = 20
_LONGEST_QUOTE = 160  # characters, in an explanation


class Weigher(Protocol):
    """The span judge, or the judge that the user chose."""

    name: str
    reads_words: int  # how much evidence it wants beyond a claim's best lines

    def objection(self, details: Sequence[Detail]) -> str | None:
        """Why it cannot judge such a claim, whatever the evidence."""

    def weigh(self, cases: Sequence[Case]) -> list[Opinion]: ...


class Judge:
    def __init__(self, weigher: Weigher, settings: Settings) -> None:
        self._weigher, self._settings = weigher, settings
        self.objection = weigher.objection
        self.wants_passages = max(_LEAST_CANDIDATES, 3 * settings.passages, weigher.reads_words // 4)

    def decide(self, cases: Sequence[Case]) -> None:
        """Give every case its finding: hear its sources, and settle any disagreement among them."""
        hearings = {case: _hearings(case) for case in cases}
        self._hear([hearing for own in hearings.values() for _, hearing in own])
        retrials = {case: self._at_odds(case) for case in cases}
        self._hear([hearing for own in retrials.values() for _, hearing in own])
        for case, own in retrials.items():
            if {hearing.finding and hearing.finding.verdict for _, hearing in own} == {"supported", "refuted"}:
                hearings[case] = own
        for case in cases:
            case.finding, notes = weigh_votes([Vote(h.finding, by) for by, h in hearings[case] if h.finding])
            case.notes += notes
        check_citations([case for case in cases if case.claim.citations], self._hear)

    def _hear(self, cases: Sequence[Case]) -> None:
        opinions = {case: compared(case) for case in cases}
        open_cases = [case for case in cases if opinions[case] is None]
        opinions.update(zip(open_cases, self._weigher.weigh(open_cases) if open_cases else [], strict=True))
        for case, opinion in opinions.items():
            case.finding = self._finding(opinion) if opinion else None

    def _at_odds(self, case: Case) -> list[tuple[Standing, Case]]:
        """If one source's best line has the claim's value and another's differs, a hearing for each alone."""
        if case.standings or len({passage.source for passage in case.passages}) < 2:
            return []
        claimed = [value for detail in case.details for value in claimed_values(detail)]
        sides: dict[bool, str] = {}
        for line in lines_for(case, self._settings.passages)[:3]:
            if comparisons := {compare(value, stated) for value in claimed for stated in values_in(line)} - {None}:
                sides.setdefault(comparisons == {"differs"}, line.source)
        standings = [Standing(source=source) for source in dict.fromkeys(sides.values())]
        return _apart(case, standings) if len(standings) == 2 else []

    def _finding(self, opinion: Opinion) -> Finding:
        if opinion.error:
            return Finding(error=opinion.error)
        finding = Finding(decided_by=opinion.by)
        finding.support, finding.contradiction = round(opinion.support, _DIGITS), round(opinion.contradiction, _DIGITS)
        finding.scores = [
            StepScore(by=name, support=round(support, _DIGITS), contradiction=round(against, _DIGITS))
            for name, (support, against) in opinion.steps.items()
        ]
        stance: Stance
        if finding.support > self._settings.support_threshold:
            finding.verdict, stance = "supported", "supports"
            finding.reason = "value_matches" if opinion.by == "values" else "entailed"
            finding.explanation = f"The source says {_stated(opinion.lines[0])}"
        elif finding.contradiction > (0 if opinion.by == "values" else self._settings.refute_threshold):
            finding.verdict, stance = "refuted", "refutes"
            _explain_refutation(finding, opinion)
        else:
            finding.verdict, stance, finding.reason = "no_evidence", "neutral", "source_silent"
            finding.explanation = "The closest passages neither confirm nor contradict it."
        finding.evidence = [Evidence.quoting(line, stance) for line in opinion.lines[: self._settings.passages]]
        return finding


def _hearings(case: Case) -> list[tuple[Standing, Case]]:
    """The user's own sources are read together, as one. Sources with a standing, such as web pages, are read apart."""
    return _apart(case, case.standings) if case.standings else [(Standing(source=case.passages[0].source), case)]


def _apart(case: Case, standings: Sequence[Standing]) -> list[tuple[Standing, Case]]:
    parts = [(standing, [p for p in case.passages if p.source == standing.source]) for standing in standings]
    return [
        (standing, Case(case.claim, case.details, passages, usage=case.usage, notes=case.notes))
        for standing, passages in parts
        if passages
    ]


def _explain_refutation(finding: Finding, opinion: Opinion) -> None:
    line = opinion.lines[0]
    if opinion.detail and (change := correction_from(line, opinion.detail)):
        wrong, finding.correction = change
        finding.reason = "value_differs"
        finding.explanation = f"The answer says {wrong}; the source says {finding.correction}."
    else:
        finding.reason, finding.explanation = "contradicted", f"The source says otherwise: {_stated(line)}"


def _stated(line: Passage) -> str:
    shown = one_line(f"{line.label}: {line.text}".removeprefix(": "), _LONGEST_QUOTE)
    return f"“{shown}”" + ("" if shown.endswith(".") else ".")
