"""What code knows better than the model that reads prose: whether values agree, and what a passage is about."""

import re
from collections.abc import Iterator, Sequence

from claimsift.checker.values.attributes import ALIKE, VAGUE, Wanted
from claimsift.checker.values.entries import entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import undecided
from claimsift.checker.values.presence import codes_of, own_words
from claimsift.checker.values.relation import Relation, relate
from claimsift.documents import Passage
from claimsift.language.kinds import contrasts, kind_words, periods_differ, rivals
from claimsift.language.values import COUNT, DATE, Value, find_values
from claimsift.language.words import content_words, findable_terms, term, terms
from claimsift.records import Detail, Finding

_ON_TOPIC = 0.6  # the share of a claim's other words that a refuting passage must hold


def for_prose(statement: str, details: Sequence[Detail], passages: Sequence[Passage]) -> str | None:
    """The claim with its values as the source writes them, since the model cannot convert. None if one is not there."""
    for claimed in _values(details):
        same = next((v for v in _comparable(claimed, passages) if relate(claimed, v) is Relation.SAME), None)
        if (
            same
            and claimed.dimension not in (COUNT, DATE)
            and (claimed.shape, claimed.bound) == (same.shape, same.bound)
        ):
            statement = statement.replace(claimed.text, same.text, 1)
        elif not same and claimed.dimension != COUNT and not any(_comparable(claimed, passages)):
            return None
    return statement


def _values(details: Sequence[Detail]) -> list[Value]:
    return [wanted.value for wanted in map(Wanted.of, details) if wanted.value and not wanted.detail.negated]


def _comparable(claimed: Value, passages: Sequence[Passage]) -> Iterator[Value]:
    values = (reading.value for passage in passages for reading in entry_of(passage).readings)
    return (value for value in values if value.dimension == claimed.dimension)


def earned(
    finding: Finding, statement: str, subject: str | None, details: Sequence[Detail], likeness: Likeness
) -> Finding:
    """Withdraw support that the quotes do not bear out, and a refutation from a passage on something else."""
    quoted = [Passage(text=f"{evidence.location}: {evidence.quote}") for evidence in finding.evidence]
    if finding.verdict == "supported" and (missing := _unconfirmed(details, quoted, likeness)):
        return _withdrawn(finding, f"The closest passages do not say {missing}.")
    if finding.verdict == "refuted" and quoted and not _rules_out(statement, subject, details, quoted[0], likeness):
        return _withdrawn(finding, "The closest passages are about something else.")
    return finding


def _unconfirmed(details: Sequence[Detail], quoted: list[Passage], likeness: Likeness) -> str | None:
    """A value, code or kind of the claim that the quotes lack. The model often overlooks these."""
    for claimed in _values(details):
        relations = {relate(claimed, value) for value in _comparable(claimed, quoted)}
        if Relation.SAME not in relations and (Relation.DIFFERENT in relations or claimed.dimension != COUNT):
            if not (claimed.dimension == DATE and Relation.UNSURE in relations or _is_in_span(claimed, quoted)):
                return claimed.text
    text = " ".join(passage.text for passage in quoted)
    held, codes = set(map(term, kind_words(text))), [value.code for value in find_values(text) if value.code]
    for wanted in map(Wanted.of, details):
        if wanted.value or wanted.detail.negated:
            continue
        if any(rivals(word) & held and term(word) not in held for word in kind_words(wanted.detail.words)):
            return wanted.detail.words
        if any(not any(map(code.is_same, codes)) and code.version not in text.lower() for code in codes_of(wanted)):
            return wanted.detail.words
        words = tuple(content_words(text))
        is_name = wanted.detail.words[:1].isupper() and own_words(wanted)
        if is_name and not any(likeness.best(word, words) >= 0.2 for word in own_words(wanted)):
            return wanted.detail.words
    return None


def _is_in_span(claimed: Value, quoted: list[Passage]) -> bool:
    """Whether a year lies between two that a passage gives, as in "from 1992 to 2003"."""
    spans = ([value.amounts[0] for value in _comparable(claimed, [passage])] for passage in quoted)
    return claimed.dimension == DATE and any(
        len(years) == 2 and years[0] < claimed.amounts[0] < years[1] for years in spans
    )


def _withdrawn(finding: Finding, explanation: str) -> Finding:
    silent = undecided("source_silent", explanation)
    silent.evidence = [evidence.model_copy(update={"stance": "neutral"}) for evidence in finding.evidence[:2]]
    return silent


def _rules_out(
    statement: str, subject: str | None, details: Sequence[Detail], passage: Passage, likeness: Likeness
) -> bool:
    """Whether a passage is about the claim's attribute, and says all there is to say of it."""
    said, held = content_words(statement), tuple(content_words(passage.text))
    values = _values(details)
    if values and len(details) == 1:
        relations = {relate(values[0], value) for value in _comparable(values[0], [passage])}
        if relations != {Relation.DIFFERENT} or contrasts(said, held) or periods_differ(statement, passage.text):
            return False
    is_denial = bool(re.search(r"\b(?:not|no|never|only)\b", f"{statement} {passage.text}"))
    if not values and not is_denial and re.search(r"\b(?:includ(?:es?|ing)|such as|among)\b", passage.text):
        return False  # an open list
    own = set(terms(details[0].words)) if len(details) == 1 else set()
    others = [word for word in said if word.isalpha() and term(word) not in terms(subject or "")]
    topic = [word for word in others if term(word) not in own | VAGUE] or others
    if is_denial and own and own <= findable_terms(passage.text):
        return True
    found = [w for w in topic if likeness.best(w, held) >= ALIKE or rivals(w) & findable_terms(passage.text)]
    is_of_part = all(likeness.holds(word, held) for detail in details for word in content_words(detail.part))
    return is_of_part and len(found) >= _ON_TOPIC * len(topic)
