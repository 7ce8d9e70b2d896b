"""The comparison of one detail with its passages."""

from collections.abc import Sequence

from claimsift.checker.values.alternatives import other_code, other_kind
from claimsift.checker.values.attributes import ALIKE, Wanted
from claimsift.checker.values.entries import entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Lead, Outcome, conflict, opposite, refuted, stated, supported, undecided
from claimsift.checker.values.presence import Match, is_sure, marked_absent, own_words, rows_holding
from claimsift.checker.values.quantities import compare_quantity
from claimsift.documents import Passage
from claimsift.language.words import term, terms
from claimsift.models.encoder import Encoder
from claimsift.records import Detail, Finding

_MARGIN = 0.3


class Comparer:
    def __init__(self, encoder: Encoder) -> None:
        self.likeness = Likeness(encoder)

    def compare(self, cases: Sequence[tuple[Detail, Sequence[Passage]]]) -> list[Outcome]:
        wanted = [Wanted.of(detail) for detail, _ in cases]
        rows = {id(passage): passage for _, passages in cases for passage in passages if passage.tabular}
        titles = [word for entry in map(entry_of, rows.values()) for word in (*entry.label, *entry.heading)]
        self.likeness.learn([*titles, *(word for own in wanted for word in own.said)])
        return [self._across_sources(own, passages) for own, (_, passages) in zip(wanted, cases, strict=True)]

    def _across_sources(self, wanted: Wanted, passages: Sequence[Passage]) -> Outcome:
        outcome = self._compare(wanted, passages)
        finding = outcome.finding
        if finding is None or not finding.evidence:
            return outcome
        if finding.verdict == "refuted" and wanted.detail.incidental:
            is_named = finding.reason == "marked_absent" and set(terms(wanted.detail.words)) <= set(
                terms(finding.evidence[0].location)
            )
            return outcome if is_named else Outcome()
        others = [passage for passage in passages if passage.source != finding.evidence[0].source]
        second = self._compare(wanted, others).finding if others else None
        if second and second.verdict != finding.verdict and "kind_differs" not in (second.reason, finding.reason):
            agreeing, differing = (finding, second) if finding.verdict == "supported" else (second, finding)
            return Outcome(conflict(agreeing.evidence[0], differing.evidence[0]))
        return outcome

    def _compare(self, wanted: Wanted, passages: Sequence[Passage]) -> Outcome:
        if wanted.value is None:
            return self._feature(wanted, passages)
        outcome = compare_quantity(wanted, wanted.value, passages, self.likeness)
        is_present = outcome.finding is not None and outcome.finding.verdict == "supported"
        absent = None if is_present else marked_absent(wanted, passages, self.likeness, by_attribute=True)
        if absent and (outcome.finding is None or absent.fit.covered >= ALIKE):
            return Outcome(_absence(wanted, absent))
        if wanted.detail.negated:  # "no 3.5 mm jack"
            explanation = f"The answer says {_said(wanted)}; the source has it."
            return Outcome(
                opposite(outcome.finding, "marked_present", explanation) if is_present and outcome.finding else None
            )
        return outcome

    def _feature(self, wanted: Wanted, passages: Sequence[Passage]) -> Outcome:
        holding = rows_holding(wanted, passages, self.likeness)
        absent = marked_absent(wanted, passages, self.likeness, by_attribute=False)
        holding = [m for m in holding if m.entry.is_row or not m.entry.absent]  # it may hold them only to deny them
        is_held = bool(holding) and not holding[0].fit.is_contrary
        if absent and not (is_held and holding[0].entry.is_row and holding[0].fit.score >= absent.fit.score - _MARGIN):
            return Outcome(_absence(wanted, absent))
        is_doubtful = not is_held or (holding[0].fit.covered < ALIKE <= holding[0].fit.named)
        if is_doubtful and not wanted.detail.negated and (finding := other_code(wanted, passages, self.likeness)):
            return Outcome(finding)
        if is_held and (outcome := self._held(wanted, holding, passages)).finding:
            return outcome
        if not wanted.detail.negated and (finding := other_kind(wanted, passages, self.likeness)):
            return Outcome(finding)
        if not is_held and (absent := marked_absent(wanted, passages, self.likeness, by_attribute=True)):
            return Outcome(_absence(wanted, absent))
        leads = [Lead(match.passage, wanted.detail.words, agrees=True) for match in holding[:1] if match.entry.is_row]
        return Outcome(leads=leads, is_mentioned=is_held and holding[0].entry.is_row)

    def _held(self, wanted: Wanted, holding: list[Match], passages: Sequence[Passage]) -> Outcome:
        """A row has the detail's words. It remains to see whether one side denies them."""
        own = set(map(term, own_words(wanted)))
        is_denied = wanted.detail.negated != ("non" in wanted.words)
        close = [match for match in holding if match.fit.score >= holding[0].fit.score - _MARGIN]
        agreeing = [match for match in close if bool(own & match.entry.denied) == is_denied]
        match = (agreeing or close)[0]
        is_extra = "optional" in match.entry.words[:1] and "standard" in wanted.said
        if is_extra or ("box" in (*match.entry.label, *match.entry.heading) and "separately" in match.entry.words[:5]):
            return Outcome(undecided("source_silent", f"The source says only {stated(match.passage)}."))
        if not is_sure(match, wanted, passages, self.likeness):
            return Outcome()
        if agreeing:
            return Outcome(supported(match.passage, "terms_match", f"The source says {stated(match.passage)}."))
        if not match.entry.is_row:
            return Outcome()
        reason = "marked_present" if is_denied else "marked_absent"
        return Outcome(refuted(match.passage, reason, _said(wanted), stated(match.passage)))


def _said(wanted: Wanted) -> str:
    detail = wanted.detail
    return " ".join(filter(None, ("no" if detail.negated else "", detail.words, detail.attribute)))


def _absence(wanted: Wanted, absent: Match) -> Finding:
    if wanted.detail.negated:
        return supported(absent.passage, "terms_match", f"The source says {stated(absent.passage)}.")
    return refuted(absent.passage, "marked_absent", _said(wanted), stated(absent.passage))
