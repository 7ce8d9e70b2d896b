"""Short questions to the model about one table row, where the comparison in code is unsure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.checker.values.attributes import Wanted, fit
from claimsift.checker.values.entries import entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Lead
from claimsift.documents import Passage
from claimsift.language.names import name_spans, name_words
from claimsift.protocols import Score
from claimsift.records import Claim, Detail, Evidence, Finding
from claimsift.settings import Settings

_SURE = 0.9  # the model is nearly always this sure, so that less counts as doubt


@dataclass(frozen=True)
class Probe:
    passage: Passage
    question: str  # the claim, perhaps with the source's value in place of its own
    correction: str | None = None  # if set, the row's agreeing with `question` refutes the claim
    may_refute: bool = False

    @property
    def pair(self) -> tuple[str, str]:
        return word_row(self.passage), self.question


def word_row(passage: Passage) -> str:
    entry = entry_of(passage)
    text = "; ".join(passage.text[:300].splitlines())
    if not entry.is_row:
        return text
    heading, label = " ".join(passage.headings[-1:]), " ".join(filter(None, (passage.label, passage.column)))
    if entry.says_no:
        return f"The product has no {label or heading}."
    if entry.says_yes and len(text) < 5:
        return f"The product has {label or heading}."
    return f"The product's {' '.join(filter(None, (heading, label)))}: {text}."


def short_claim(claim: Claim) -> str:
    """The claim without its subject's name, which is long and already settled."""
    text, subject = claim.statement, set(name_words(claim.subject or ""))
    for start, end in name_spans(text):
        if subject & set(name_words(text[start:end])) and text[:start].strip() in ("", "The"):
            return "The product" + text[end:]
    return text


def probes_for(
    claim: Claim, detail: Detail, leads: Sequence[Lead], passages: Sequence[Passage], likeness: Likeness
) -> list[Probe]:
    question, wanted = short_claim(claim), Wanted.of(detail)
    if wanted.value and not detail.negated:
        stated = re.escape(wanted.value.text)
        return [
            Probe(
                lead.passage,
                re.sub(stated, lambda _, lead=lead: lead.value, question, count=1),
                None if lead.agrees else lead.value,
            )
            for lead in leads
        ]
    if leads:
        return [Probe(lead.passage, question) for lead in leads]
    ranked = []
    for rank, passage in enumerate(passages[:8]):
        entry = entry_of(passage)
        if entry.is_row and (entry.words or entry.says_no):
            own = fit(wanted, entry, None, likeness)
            held = (*entry.words, *entry.label, *(() if entry.has_label else entry.heading))
            alike = max((likeness.best(word, held[:40]) for word in wanted.words), default=0)
            is_closed = entry.says_no or _is_closed(passage)
            may_refute = is_closed and not own.is_contrary and (own.named >= 0.6 or entry.says_no and alike >= 0.5)
            if alike >= 0.2 or own.named >= 0.6 or rank == 0:
                ranked.append((own.score + alike - 0.1 * rank, Probe(passage, question, may_refute=may_refute)))
    return [probe for _, probe in sorted(ranked, key=lambda pair: -pair[0])[:1]]


def _is_closed(passage: Passage) -> bool:
    """Whether a row gives an attribute's kind, rather than a list of features that may go on."""
    return bool(passage.label) and not re.search(r"[^su]s\W*$", passage.label.lower())


def weigh(probes: Sequence[Probe], scores: Sequence[Score], detail: Detail, settings: Settings) -> Finding | None:
    if error := next((score.error for score in scores if score.error), None):
        return Finding(error=error)
    for probe, score in zip(probes, scores, strict=True):
        if probe.correction is None and score.support > settings.support_threshold:
            return _finding(probe, "supported", score.support, score.contradiction or 0)
    for probe, score in zip(probes, scores, strict=True):
        against = score.support if probe.correction else (score.contradiction or 0) * probe.may_refute
        against = max(0.0, 1 - (1 - against) / (2 * (1 - _SURE)))
        if against > settings.refute_threshold:
            finding = _finding(probe, "refuted", 0, against)
            if probe.correction:
                finding.reason, finding.correction = "value_differs", probe.correction
                finding.explanation = f"The answer says {detail.words}; the source says {probe.correction}."
            return finding
    return None


def _finding(probe: Probe, verdict: str, support: float, contradiction: float) -> Finding:
    is_supported = verdict == "supported"
    return Finding(
        verdict="supported" if is_supported else "refuted",
        reason="entailed" if is_supported else "contradicted",
        decided_by="model",
        support=round(support, 3),
        contradiction=round(contradiction, 3),
        explanation="The evidence says so." if is_supported else "The evidence says otherwise.",
        evidence=[Evidence.quoting(probe.passage, "supports" if is_supported else "refutes")],
    )
