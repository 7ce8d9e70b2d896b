"""Claims and their candidate passages in, findings out."""

from collections import Counter
from collections.abc import Sequence

from claimsift.checker.prose.calibration import default_calibration
from claimsift.checker.prose.readings import Inquiry, Reading, inquiries_for
from claimsift.checker.prose.selection import Candidates
from claimsift.checker.prose.signals import signals_of
from claimsift.documents import Passage
from claimsift.errors import ModelError, describe
from claimsift.protocols import Checker, Score
from claimsift.records import Evidence, Finding, Stance, Verdict
from claimsift.settings import DEFAULT_JUDGE, Settings

_FAILURES_FOR_OUTAGE = 6  # after this many failed calls in a row, the rest are not tried
_OUTCOMES: dict[Verdict, tuple[str, Stance, str]] = {
    "supported": ("entailed", "supports", "The evidence says so."),
    "refuted": ("contradicted", "refutes", "The evidence says otherwise."),
    "no_evidence": ("source_silent", "neutral", "The closest passages neither confirm nor contradict it."),
}


class ProseFinding(Finding):
    """A finding, with what the checker used and remarked on the way to it."""

    usage: dict[str, float] = {}
    notes: list[str] = []


class ProseJudge:
    """Judges claims with any checker. The default model's scores are calibrated; any other's are used as they come."""

    def __init__(self, checker: Checker, settings: Settings) -> None:
        self._checker, self._settings = checker, settings
        self._is_default = getattr(checker, "name", None) == DEFAULT_JUDGE

    def judge(self, cases: Sequence[tuple[str, Sequence[Passage]]]) -> list[ProseFinding]:
        """Return a finding for each (claim, passages). A failure of the checker is an error in the finding."""
        return [self._finding(inquiries) for inquiries in self.inquire(cases)]

    def inquire(self, cases: Sequence[tuple[str, Sequence[Passage]]]) -> list[list[Inquiry]]:
        """Plan each case's readings and have the checker score them, in one call unless it fails."""
        reads_words = getattr(self._checker, "reads_words", None)
        distinct = {id(passages): passages for _, passages in cases}  # claims often share one document
        candidates = {key: Candidates(passages) for key, passages in distinct.items()}
        planned = [
            inquiries_for(
                claim, candidates[id(passages)], self._settings.passages, reads_words, closely=self._is_default
            )
            for claim, passages in cases
        ]
        readings = [[reading for inquiry in inquiries for reading in inquiry.readings] for inquiries in planned]
        self._score([own for own in readings if own])
        return planned

    def _score(self, cases: list[list[Reading]]) -> None:
        """Halve a batch that fails, until the failure is pinned on one claim or shows itself to be an outage."""
        pending, failures = [cases] if cases else [], 0
        patience = _FAILURES_FOR_OUTAGE + len(cases).bit_length()
        problem = ""
        while pending:
            batch = pending.pop()
            readings = [reading for own in batch for reading in own]
            if failures < patience:
                try:
                    self._ask(readings)
                    failures = 0
                    continue
                except Exception as error:  # a user's own checker may raise anything
                    failures, problem = failures + 1, describe(error)
                if len(batch) > 1:
                    pending += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
                    continue
            for reading in readings:
                reading.score = Score(error=problem)

    def _ask(self, readings: list[Reading]) -> None:
        pairs = list(dict.fromkeys(reading.pair for reading in readings))
        answers = self._checker.check(pairs)
        if len(answers) != len(pairs):
            raise ModelError(f"The checker gave {len(answers)} scores for {len(pairs)} pairs. It must give one each.")
        scores = dict(zip(pairs, answers, strict=True))
        for reading in readings:
            reading.score = score = scores[reading.pair]
            if not score.error and not (0 <= score.support <= 1 and 0 <= (score.contradiction or 0) <= 1):
                reading.score = Score(error="The checker gave a score that is not between 0 and 1.")
            scores[reading.pair] = score.model_copy(update={"usage": {}})  # a pair that is asked twice is paid once

    def _finding(self, inquiries: list[Inquiry]) -> ProseFinding:
        scores = [reading.score for inquiry in inquiries for reading in inquiry.readings]
        usage: Counter[str] = Counter()
        for score in scores:
            usage.update(score.usage)
        finding = ProseFinding(usage=dict(usage), notes=list(dict.fromkeys(s.note for s in scores if s.note)))
        finding.error = next((score.error for score in scores if score.error), None)
        if finding.error:
            return finding

        weighed = [self._weigh(inquiry) for inquiry in inquiries]
        finding.support = min((support for support, _ in weighed), default=0.0)
        finding.contradiction = max((against for _, against in weighed if against is not None), default=None)
        if finding.support > self._settings.support_threshold:
            finding.verdict = "supported"
        elif (finding.contradiction or 0) > self._settings.refute_threshold:
            finding.verdict = "refuted"
            inquiries = [next(i for i, w in zip(inquiries, weighed, strict=True) if w[1] == finding.contradiction)]
        else:
            finding.verdict = "no_evidence"
        finding.reason, stance, finding.explanation = _OUTCOMES[finding.verdict]
        finding.decided_by = "model"
        finding.evidence = [Evidence.quoting(p, stance) for p in _cited(inquiries, stance)[: self._settings.passages]]
        if not inquiries:
            finding.explanation = "There was no claim to check, or no text to check it against."
        return finding

    def _weigh(self, inquiry: Inquiry) -> tuple[float, float | None]:
        """Return the support and the contradiction."""
        if not self._is_default or inquiry.wide.score.contradiction is None:
            return inquiry.wide.score.support, inquiry.wide.score.contradiction
        return default_calibration().weigh(signals_of(inquiry))


def _cited(inquiries: list[Inquiry], stance: Stance) -> list[Passage]:
    """The passages behind a verdict, each once, the deciding one first."""
    ranked = [
        (rank, inquiry.candidates.passages[i]) for inquiry in inquiries for rank, i in enumerate(inquiry.cited(stance))
    ]
    ranked.sort(key=lambda entry: (entry[1].text == entry[1].title, entry[0]))  # a title alone proves little
    return list({(passage.source, passage.location, passage.text): passage for _, passage in ranked}.values())
