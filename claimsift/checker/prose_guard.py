"""What code knows better than the model that reads prose: whether values agree, and what a passage is about."""

import re
from collections.abc import Iterator, Sequence

from claimsift.checker.values.attributes import ALIKE, VAGUE, Wanted
from claimsift.checker.values.candidates import find_candidates
from claimsift.checker.values.entries import entry_of
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import undecided
from claimsift.checker.values.presence import codes_of, own_words
from claimsift.checker.values.relation import Relation, relate
from claimsift.documents import Passage
from claimsift.language.kinds import contrasts, kind_words, periods_differ, rivals
from claimsift.language.values import COUNT, DATE, Value, find_values
from claimsift.language.words import atoms, content_words, findable_terms, term, terms
from claimsift.records import Detail, Finding

_ON_TOPIC = 0.6  # the share of a claim's other words that a refuting passage must hold
_CLAUSE_BREAK = re.compile(r"[,;]|\b(?:when|after|before|while|and|but)\b")
_RELATIVE = re.compile(r"\s(?P<actor>[A-Z]\w+), (?:which|who) [^,;]*$")
_OWNED = re.compile(
    r"(?i:his|her|its|their) (?:[a-z]+ ){0,2}?(?P<actor>(?!was |were )[a-z]+) "
    r"(?:[A-Z]\w+ ){0,3}(?:was |were )?(?:born|[a-z]+ed)\b"
)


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
    for detail in details if finding.verdict == "supported" else []:
        if _unconfirmed(Wanted.of(detail), quoted, likeness):
            return _withdrawn(finding, f"The closest passages do not say {detail.words}.")
    if finding.verdict == "refuted" and quoted and not _rules_out(statement, subject, details, quoted[0], likeness):
        return _withdrawn(finding, "The closest passages are about something else.")
    return finding


def for_own_event(finding: Finding, statement: str, details: Sequence[Detail], likeness: Likeness) -> Finding:
    """Withdraw a refutation whose dates are all another party's, as in "her son was born in 1985"."""
    if finding.verdict != "refuted" or not finding.evidence or [v.dimension for v in _values(details)] != [DATE]:
        return finding
    quote, said = finding.evidence[0].quote, tuple(content_words(statement))
    actors = [_actor(quote[: value.start]) for value in find_values(quote) if value.dimension == DATE]
    if actors and all(actor and not likeness.holds(actor, said) for actor in actors):
        return _withdrawn(finding, "The closest passages date something else.")
    return finding


def _actor(opening: str) -> str | None:
    """Who acts in the last clause, if that is a "her son" or a "Brisa, which"."""
    found = _RELATIVE.search(opening) or _OWNED.match(_CLAUSE_BREAK.split(opening)[-1].strip())
    return found["actor"].lower() if found else None


def _unconfirmed(wanted: Wanted, quoted: list[Passage], likeness: Likeness) -> bool:
    """Whether the quotes lack a detail's value, code, kind or name. The model often overlooks these."""
    if wanted.detail.negated:
        return False
    if quoted and contrasts((*wanted.attribute, *wanted.owner), content_words(quoted[0].text)):
        return True  # "annual plans" for "monthly plans"
    if wanted.value:
        return _lacks_value(wanted, wanted.value, quoted, likeness)
    text = " ".join(passage.text for passage in quoted)
    held, codes = set(map(term, kind_words(text))), [value.code for value in find_values(text) if value.code]
    if any(rivals(word) & held and term(word) not in held for word in kind_words(wanted.detail.words)):
        return True
    if any(not any(map(code.is_same, codes)) and code.version not in text.lower() for code in codes_of(wanted)):
        return True
    own = {term(word) for word in own_words(wanted)} | {term(w.removesuffix("able")) for w in own_words(wanted)}
    if any(own & entry.denied and len(entry.words) < 15 for entry in map(entry_of, quoted[:1])):
        return True  # "cannot be returned"
    name = own_words(wanted) if wanted.detail.words[:1].isupper() else ()
    return bool(name) and not any(likeness.best(word, tuple(content_words(text))) >= 0.2 for word in name)


def _lacks_value(wanted: Wanted, claimed: Value, quoted: list[Passage], likeness: Likeness) -> bool:
    candidates = list(find_candidates(wanted, claimed, quoted, likeness))
    relations = {candidate.relation for candidate in candidates}
    if claimed.dimension == DATE:
        return relations <= {Relation.DIFFERENT} and not _is_in_span(claimed, quoted)
    same = [candidate for candidate in candidates if candidate.relation is Relation.SAME]
    best = max((candidate.fit.named for candidate in candidates), default=0)
    if same:  # it must not be another value that stands with the attribute
        return bool(wanted.specific) and all(c.fit.named < min(best, ALIKE) or not c.fit.anchored for c in same)
    if claimed.dimension == COUNT:
        return Relation.DIFFERENT in relations and best >= ALIKE
    number = atoms(claimed.text)[0]  # "six years old" may be written "at the age of six"
    return not (number.isalpha() and not claimed.bound and any(number in atoms(passage.text) for passage in quoted))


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
