"""The judge of claims: values in code first, then the model on a row or on prose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from claimsift.checker.probes import Probe, probes_for, weigh
from claimsift.checker.prose import ProseJudge
from claimsift.checker.prose_guard import earned, for_own_event, for_prose
from claimsift.checker.values.comparer import Comparer
from claimsift.checker.values.entries import entry_of
from claimsift.checker.values.outcome import Outcome, opposite, undecided
from claimsift.documents import Passage
from claimsift.errors import describe
from claimsift.language.sentences import denied_statement
from claimsift.models.encoder import Encoder
from claimsift.protocols import Checker, Score
from claimsift.records import Claim, Detail, Evidence, Finding
from claimsift.settings import Settings

_BEST = 3  # if there is prose among this many best passages, the model reads prose


@dataclass
class Case:
    """A claim before the judge. A claim that the built-in splitter did not write may have several details, or none."""

    claim: Claim
    details: list[Detail]
    passages: Sequence[Passage]
    finding: Finding | None = None
    usage: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


class Judge:
    def __init__(self, checker: Checker, encoder: Encoder, settings: Settings) -> None:
        self._checker, self._settings = checker, settings
        self._comparer = Comparer(encoder)
        self._prose = ProseJudge(checker, settings)

    def decide(self, cases: Sequence[Case]) -> None:
        """Give every case its finding."""
        compared = iter(self._comparer.compare([(detail, case.passages) for case in cases for detail in case.details]))
        probing: list[tuple[Case, list[Probe]]] = []
        for case in cases:
            outcomes = [next(compared) for _ in case.details]
            case.finding = _fuse(outcomes)
            if case.finding is None and len(outcomes) == 1:
                probing.append(
                    (
                        case,
                        probes_for(
                            case.claim.statement, case.details[0], outcomes[0], case.passages, self._comparer.likeness
                        ),
                    )
                )
        self._probe([(case, probes) for case, probes in probing if probes])
        self._read([c for c in cases if c.finding is None and (_has_prose(c) or len(c.details) != 1)])
        for case in cases:
            if case.finding is None:
                case.finding = undecided("source_silent", "The closest passages neither confirm nor contradict it.")
                case.finding.evidence = [Evidence.quoting(passage, "neutral") for passage in case.passages[:1]]
            case.finding = for_own_event(case.finding, case.claim.statement, case.details, self._comparer.likeness)

    def _probe(self, probing: list[tuple[Case, list[Probe]]]) -> None:
        pairs = list(dict.fromkeys(probe.pair for _, probes in probing for probe in probes))
        scores = dict(zip(pairs, self._ask(pairs), strict=True))
        for case, probes in probing:
            own = [scores[probe.pair] for probe in probes]
            case.finding = weigh(probes, own, case.details[0], self._settings)
            for probe, score in zip(probes, own, strict=True):
                case.usage.update(score.usage)
                case.notes += filter(None, [score.note])
                scores[probe.pair] = score.model_copy(update={"usage": {}})  # asked twice, paid once

    def _ask(self, pairs: list[tuple[str, str]]) -> list[Score]:
        """A batch that fails is asked pair by pair, so that one bad claim spoils no other."""
        try:
            return self._checker.check(pairs) if pairs else []
        except Exception as error:
            return [Score(error=describe(error))] if len(pairs) == 1 else [self._ask([pair])[0] for pair in pairs]

    def _read(self, cases: list[Case]) -> None:
        """The model is poor at "It is not true that…", so it reads what is denied, and its finding is turned round."""
        denied = [denied_statement(case.claim.statement) for case in cases]
        statements = [own or case.claim.statement for own, case in zip(denied, cases, strict=True)]
        asked = [for_prose(text, case.details, case.passages) for text, case in zip(statements, cases, strict=True)]
        readable = [number for number, text in enumerate(asked) if text]
        findings = self._prose.judge([(asked[number] or "", cases[number].passages) for number in readable])
        for number, finding in zip(readable, findings, strict=True):
            case = cases[number]
            case.usage.update(finding.usage)
            case.notes += finding.notes
            found = earned(finding, statements[number], case.claim.subject, case.details, self._comparer.likeness)
            case.finding = opposite(found) if denied[number] else found


def _has_prose(case: Case) -> bool:
    return any(not entry_of(passage).is_row or len(passage.text) > 200 for passage in case.passages[:_BEST])


def _fuse(outcomes: list[Outcome]) -> Finding | None:
    """One wrong detail refutes a claim, and only all of them together support it."""
    findings = [outcome.finding for outcome in outcomes if outcome.finding]
    for verdict in ("refuted", "no_evidence"):
        if found := next((finding for finding in findings if finding.verdict == verdict), None):
            return found
    if not findings or len(findings) < len(outcomes):
        return None
    evidence = {(e.source, e.location, e.quote): e for finding in findings for e in finding.evidence}
    return findings[0].model_copy(update={"evidence": list(evidence.values())})
