"""What code knows better than the model that reads prose: whether values agree, and what a passage is about."""

from collections.abc import Sequence

from claimsift.checker.values.attributes import VAGUE, Wanted
from claimsift.checker.values.entries import entry_of
from claimsift.checker.values.outcome import undecided
from claimsift.checker.values.relation import Relation, relate
from claimsift.documents import Passage
from claimsift.language.names import name_words
from claimsift.language.values import COUNT, DATE, Value
from claimsift.language.words import findable_terms, terms
from claimsift.records import Claim, Detail, Finding

_ON_TOPIC = 0.6  # the share of a claim's other words that a refuting passage must hold


def for_prose(
    statement: str, details: Sequence[Detail], passages: Sequence[Passage]
) -> tuple[str, Sequence[Passage]] | None:
    """The claim with its values as the source writes them, since the model cannot convert. None if one is not there."""
    for wanted in map(Wanted.of, details):
        if wanted.value is None or wanted.detail.negated:
            continue
        same = next(_agreeing(wanted.value, passages), None)
        if same and wanted.value.dimension not in (COUNT, DATE) and wanted.value.shape == same.shape:
            statement = statement.replace(wanted.value.text, same.text, 1)
        elif not same and wanted.value.dimension != COUNT and not _may_differ(wanted.value, passages):
            return None
    return statement, passages


def _agreeing(claimed: Value, passages: Sequence[Passage]):  # type: ignore[no-untyped-def]
    for passage in passages:
        for reading in entry_of(passage).readings:
            if reading.value.dimension == claimed.dimension and relate(claimed, reading.value) is Relation.SAME:
                yield reading.value


def _may_differ(claimed: Value, passages: Sequence[Passage]) -> bool:
    return any(r.value.dimension in (claimed.dimension, COUNT) for p in passages[:10] for r in entry_of(p).readings)


def earned(finding: Finding, claim: Claim, details: Sequence[Detail]) -> Finding:
    """Withdraw support that the quoted values do not bear out, and a refutation from a passage on something else."""
    quoted = [Passage(text=evidence.quote, label=evidence.location) for evidence in finding.evidence]
    if finding.verdict == "supported":
        for value in (wanted.value for wanted in map(Wanted.of, details) if not wanted.detail.negated):
            rivals = [
                r.value for p in quoted for r in entry_of(p).readings if value and r.value.dimension == value.dimension
            ]
            if value and rivals and all(relate(value, rival) is Relation.DIFFERENT for rival in rivals):
                return _withdrawn(finding, f"The closest passages do not give {value.text}.")
    if finding.verdict == "refuted" and quoted:
        own = {term for detail in details for term in terms(detail.words)} if len(details) == 1 else set()
        topic = set(terms(claim.statement)) - set(terms(" ".join(name_words(claim.subject or "")))) - VAGUE
        held = findable_terms(f"{quoted[0].label} {quoted[0].text}")
        topic = {term for term in topic - own if term.isalpha()} or topic
        if len(topic & held) < _ON_TOPIC * len(topic):
            return _withdrawn(finding, "The closest passages are about something else.")
    return finding


def _withdrawn(finding: Finding, explanation: str) -> Finding:
    silent = undecided("source_silent", explanation)
    silent.evidence = [evidence.model_copy(update={"stance": "neutral"}) for evidence in finding.evidence[:2]]
    return silent
