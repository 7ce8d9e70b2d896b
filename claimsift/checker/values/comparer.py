"""The comparison of one detail with its passages, source by source."""

from collections.abc import Sequence

from claimsift.checker.values.attributes import Wanted
from claimsift.checker.values.entries import entry_of
from claimsift.checker.values.features import absence_finding, compare_feature, marked_absent
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Outcome, conflict
from claimsift.checker.values.quantities import compare_quantity
from claimsift.documents import Passage
from claimsift.models.encoder import Encoder
from claimsift.records import Detail


class Comparer:
    def __init__(self, encoder: Encoder) -> None:
        self.likeness = Likeness(encoder)

    def compare(self, cases: Sequence[tuple[Detail, Sequence[Passage]]]) -> list[Outcome]:
        wanted = [Wanted.of(detail) for detail, _ in cases]
        rows = {id(passage): passage for _, passages in cases for passage in passages if passage.tabular}
        entries = [entry_of(passage) for passage in rows.values()]
        self.likeness.learn(
            [word for own in wanted for word in (*own.words, *own.attribute, *own.owner)]
            + [word for entry in entries for word in (*entry.label, *entry.heading, *entry.outer)]
        )
        return [self._across_sources(own, passages) for own, (_, passages) in zip(wanted, cases, strict=True)]

    def _across_sources(self, wanted: Wanted, passages: Sequence[Passage]) -> Outcome:
        outcome = self._compare(wanted, passages)
        finding = outcome.finding
        if finding is None or finding.verdict != "supported":
            return outcome
        others = [passage for passage in passages if passage.source != finding.evidence[0].source]
        against = self._compare(wanted, others).finding if others else None
        if against and against.verdict == "refuted" and against.reason != "kind_differs":
            return Outcome(conflict(finding.evidence[0], against.evidence[0]))
        return outcome

    def _compare(self, wanted: Wanted, passages: Sequence[Passage]) -> Outcome:
        if wanted.value is None:
            return compare_feature(wanted, passages, self.likeness)
        outcome = compare_quantity(wanted, passages, self.likeness)
        if outcome.finding is None and (absent := marked_absent(wanted, passages, self.likeness)):
            return Outcome(absence_finding(wanted, absent[0]))
        if outcome.finding is None or wanted.detail.negated:  # "3.5 mm jack: Yes" has its value in the label
            named = compare_feature(Wanted.of_words(wanted.detail), passages, self.likeness)
            return named if named.finding or wanted.detail.negated else outcome
        return outcome
