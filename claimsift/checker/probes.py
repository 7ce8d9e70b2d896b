"""Short questions to the model about one table row, where the comparison in code is unsure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.checker.values.attributes import ALIKE, Wanted, fit, telling
from claimsift.checker.values.entries import Entry, entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Lead, Outcome, sole_value, stated
from claimsift.checker.values.presence import codes_of, own_words
from claimsift.documents import Passage
from claimsift.language.kinds import contrasts, rivals
from claimsift.language.lexicon import usual_tag
from claimsift.language.words import term, term_set
from claimsift.protocols import Score
from claimsift.records import Detail, Evidence, Finding
from claimsift.settings import Settings

# The model's scores that count as 0.5 against a claim. It is quicker to see a contradiction than to see support.
_SURE, _SURE_OF_SUPPORT = 0.85, 0.7
_RANKS = 12  # how far down the search's ranking a row may stand
_KIND_LABELS = term_set("type kind material technology style")


@dataclass(frozen=True)
class Probe:
    passage: Passage
    question: str  # the detail alone and never negated, perhaps with the source's value in place of its own
    correction: str | None = None  # if set, the row's agreeing with `question` refutes the claim
    is_closed: bool = False  # whether the row says all there is to say of the attribute

    @property
    def pair(self) -> tuple[str, str]:
        return _word_row(self.passage), self.question


def _word_row(passage: Passage) -> str:
    entry = entry_of(passage)
    text = "; ".join(passage.text[:300].splitlines()).rstrip(".")
    heading, label = " ".join(passage.headings[-1:]), " ".join(filter(None, (passage.label, passage.column)))
    if not entry.is_row:
        return f"{passage.subject or passage.title}: {text}.".removeprefix(": ")
    if entry.says_no:
        return f"It has no {label or heading}."
    if entry.says_yes:
        return f"It has {label or heading}{text[3:] if text.lower().startswith('yes') else ''}."
    name = label if heading.lower() in label.lower() else f"{heading} {label}".strip()
    return f"Its {name.lower() if name.istitle() else name} is {text}." if name else f"It has {text}."


def _question(words: str, detail: Detail) -> str:
    """The detail as a sentence of its own. The model doubts a claim over any extra word, so it gets none."""
    attribute = detail.attribute
    if usual_tag(attribute.split(" ")[0]) in ("VBZ", "VBD", "VBN"):
        return f"It {'is ' if attribute.split()[0].endswith('ed') else ''}{attribute} {words}."
    return f"It has {words} {attribute}".rstrip() + "."


def probes_for(
    statement: str, detail: Detail, outcome: Outcome, passages: Sequence[Passage], likeness: Likeness
) -> list[Probe]:
    wanted = Wanted.of(detail)
    if wanted.value:
        return [_value_probe(statement, detail, wanted.value.text, lead) for lead in outcome.leads]
    question = _question(detail.words, detail)
    ranked = []
    for rank, passage in enumerate(passages):
        entry = entry_of(passage)
        usual = _usual_share(wanted, passage)
        if passage.text == passage.title:
            continue  # the document's own title says nothing of a film's or a person's
        if entry.is_row and (entry.words or entry.says_no or entry.says_yes) and (rank < _RANKS or usual):
            worth, is_closed = _worth(wanted, passage, entry, usual, likeness)
            is_closed = is_closed and not outcome.is_mentioned and not detail.incidental
            ranked.append((worth - 0.04 * min(rank, _RANKS), Probe(passage, question, is_closed=is_closed)))
    least = 0.6 if detail.negated else 0.1
    best = [probe for worth, probe in sorted(ranked, key=lambda pair: -pair[0])[:1] if worth > least]
    return [Probe(lead.passage, question) for lead in outcome.leads] or best


def _value_probe(statement: str, detail: Detail, claimed: str, lead: Lead) -> Probe:
    """The claim with the source's value in it. If that follows, the two are about the same attribute."""
    question = _question(detail.words, detail) if entry_of(lead.passage).is_row else statement
    return Probe(lead.passage, question.replace(claimed, lead.value, 1), None if lead.agrees else lead.value)


def _usual_share(wanted: Wanted, passage: Passage) -> float:
    """The share of other sheets on which this row holds the detail's words."""
    words = [term(word) for word in own_words(wanted) if word.isalpha()]
    return min((passage.usual_terms.get(word, 0) for word in words), default=0)


def _worth(wanted: Wanted, passage: Passage, entry: Entry, usual: float, likeness: Likeness) -> tuple[float, bool]:
    """How likely a row is to settle a detail, and whether it may settle it against the claim."""
    row_fit, words = fit(wanted, entry, None, likeness), own_words(wanted) or wanted.words
    titles = entry.label if entry.has_label else entry.heading
    likenesses = [likeness.best(word, (*entry.words[:40], *titles)) for word in words if word.isalpha()] or [0.0]
    alike = sum(likenesses) / len(likenesses)
    if entry.says_no:
        is_named = all(likeness.best(word, wanted.said) >= ALIKE for word in telling(titles) or titles)
        return row_fit.score + 1.2 * alike + 0.5 * bool(usual), is_named
    nouns = (*(telling(wanted.attribute) or wanted.words)[-1:], *(() if wanted.attribute else wanted.owner[-1:]))
    is_single = bool(titles) and not re.search(r"(?<![su])(?<!ic)s$", titles[-1])
    gives_kind = bool(entry.label) and term(entry.label[-1]) in _KIND_LABELS
    is_of_whole = row_fit.named >= 0.2 or all(usual_tag(word) in ("VBN", "VBD") for word in wanted.attribute)
    signs = [
        is_single and not row_fit.unexplained and any(likeness.best(noun, entry.label) >= 0.8 for noun in nouns),
        is_single and gives_kind and row_fit.named >= 0.8,
        len(wanted.said) > 1 and any(likeness.holds(noun, entry.words[:20]) for noun in nouns),  # "LED flash"
        is_single and usual >= 0.04 and (row_fit.anchored >= ALIKE or _is_of_another_kind(wanted, passage, usual)),
        is_of_whole and any(rivals(word) & entry.terms for word in words) and len(entry.words) < 5,
        is_single and entry.has_label and len(entry.words) < 3 and is_of_whole and _is_peer(words, entry, likeness),
    ]
    worth = row_fit.score + 1.2 * alike + 0.8 * bool(usual) + 0.6 * any(signs)
    return worth, any(signs) and not (row_fit.is_contrary and not contrasts(wanted.words, entry.words))


def _is_of_another_kind(wanted: Wanted, passage: Passage, usual: float) -> bool:
    """Whether a row that often names the claimed maker or family names a different one here."""
    return usual >= 0.1 and bool(codes_of(wanted)) and len(passage.text.split()) <= 6


def weigh(probes: Sequence[Probe], scores: Sequence[Score], detail: Detail, settings: Settings) -> Finding | None:
    if error := next((score.error for score in scores if score.error), None):
        return Finding(error=error)
    findings = []
    for probe, score in zip(probes, scores, strict=True):
        present = 0.0 if probe.correction else score.support**2
        absent = score.support if probe.correction else (score.contradiction or 0) * probe.is_closed
        support, against = (absent, present) if detail.negated else (present, absent)
        doubt = (1 - against) / (2 * (1 - (_SURE_OF_SUPPORT if probe.correction else _SURE)))
        findings.append(_finding(probe, detail, support, max(0.0, 1 - doubt), settings))
    decided = [finding for finding in findings if finding]
    return next((finding for finding in decided if finding.verdict == "supported"), decided[0] if decided else None)


def _finding(probe: Probe, detail: Detail, support: float, against: float, settings: Settings) -> Finding | None:
    finding = Finding(decided_by="model", support=round(support, 3), contradiction=round(against, 3))
    if support > settings.support_threshold:
        finding.verdict, finding.reason = "supported", "entailed"
        finding.explanation = f"The source says {stated(probe.passage)}."
    elif against > settings.refute_threshold:
        finding.verdict, finding.reason = "refuted", "value_differs" if probe.correction else "contradicted"
        said = f"{'no ' if detail.negated else ''}{detail.words}"
        finding.explanation = f"The answer says {said}; the source says {probe.correction or stated(probe.passage)}."
        finding.correction = probe.correction or (None if detail.negated else sole_value(probe.passage, detail.words))
    else:
        return None
    finding.evidence = [Evidence.quoting(probe.passage, "supports" if finding.verdict == "supported" else "refutes")]
    return finding


def _is_peer(words: tuple[str, ...], entry: Entry, likeness: Likeness) -> bool:
    """Whether a row's one short value is a thing like the claimed one, as Denmark is like Italy."""
    return len(words) == 1 and not entry.says_yes and 0.3 <= likeness.best(words[0], entry.words) < 0.8
