"""Phrases grouped into clauses, each with its subject, its predicate and its condition."""

from dataclasses import dataclass, field, replace

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.attachment import attach
from claimsift.agent.splitter.details import is_padding
from claimsift.agent.splitter.phrases import Phrase
from claimsift.agent.splitter.tokens import CONTENT, Tag, Token


@dataclass
class Clause:
    subject: list[Phrase] = field(default_factory=list)
    fronted: list[Phrase] = field(default_factory=list)  # before the subject, or beside it between commas
    predicate: list[Phrase] = field(default_factory=list)
    condition: list[Token] = field(default_factory=list)  # kept whole: "if you cancel within 30 days"
    conditioned: Phrase | None = None  # the verb that the condition follows; None if it opens the clause
    setting: list[Phrase] = field(default_factory=list)  # fronted ones that only name the topic: "For photos,"

    @property
    def phrases(self) -> list[Phrase]:
        return self.fronted + self.predicate

    @property
    def is_command(self) -> bool:
        """ "Boil a litre in a minute", as advertisements put it."""
        verb = self.predicate[0].lead[:1] if self.predicate and not self.subject else []
        return bool(verb) and verb[0].tag is Tag.VERB and not verb[0].word.endswith(("s", "ed"))

    def condition_on(self, phrase: Phrase) -> list[Token]:
        while phrase.parent or phrase.sibling:
            phrase = phrase.parent or phrase.sibling or phrase
        return self.condition if self.conditioned in (None, phrase) else []

    def children(self, phrase: Phrase) -> list[Phrase]:
        return [other for other in self.phrases if other.parent is phrase]

    def classifies(self, phrase: Phrase) -> bool:
        """Whether a phrase says what the subject is: "is a compact phone"."""
        verbs = {token.word for token in phrase.lead if token.tag is not Tag.ADVERB}
        if not phrase.holds(Tag.DETERMINER) or (phrase.parent and phrase.parent not in self.setting):
            return False
        is_described = any(
            child.leads_with(Tag.RELATIVE) for child in self.children(phrase)
        )  # "A tent that sleeps two"
        is_beside = bool(self.subject or self.setting) or (is_described and not self.predicate)
        return verbs <= words.BE if verbs else not phrase.in_brackets and is_beside


def find_clauses(phrases: list[Phrase]) -> list[Clause]:
    clauses = [Clause()]
    in_condition = False
    for phrase in phrases:
        clause = clauses[-1]
        if _opens_condition(phrase):
            in_condition, clause.conditioned = True, next((p for p in clause.predicate[::-1] if p.is_finite), None)
        elif phrase.joined_by(Tag.COMMA, Tag.BREAK) or (
            phrase.joined_by(Tag.AND) and phrase.is_finite and clause.predicate
        ):
            in_condition = False
        if in_condition:
            clause.condition += phrase.tokens if clause.condition else phrase.lead + phrase.body
            continue
        if phrase.joined_by(Tag.BREAK) and clause.predicate and not phrase.is_finite:
            clauses.append(clause := Clause())
        if not phrase.is_finite:
            (clause.predicate or clause.fronted).append(phrase)
        elif not clause.predicate:
            _take_subject(clause, after_comma=phrase.joined_by(Tag.COMMA, Tag.CLOSE))
            clause.predicate.append(phrase)
        elif not phrase.joint and phrase.first_word != "to" and (start := _last_boundary(clause.predicate)):
            clauses.append(Clause(subject=clause.predicate[start:], predicate=[phrase]))
            del clause.predicate[start:]
        else:
            clause.predicate.append(phrase)
    for clause in clauses:
        clause.predicate = attach(clause.predicate)
        clause.fronted = attach(clause.fronted)
        _place_fronted(clause)
    return clauses


def _place_fronted(clause: Clause) -> None:
    """ "In 1960, she…" belongs to the verb. "With a steel case, it…" is a claim of its own."""
    for phrase in clause.fronted:
        is_adverbial = bool(clause.predicate and phrase.lead) and phrase.lead[0].tag is Tag.PREPOSITION
        is_adverbial = is_adverbial and phrase.first_word not in ("with", "besides")
        nouns = [token for token in phrase.body if token.tag in CONTENT and not is_padding(token)]
        is_topic = is_adverbial and phrase.is_plain and len(nouns) < 2 and not phrase.is_verbal
        if (
            is_topic
            or (phrase.first_word == "besides" and phrase.is_plain)
            or (phrase.holds(Tag.SUBJECT) and not phrase.holds(Tag.VALUE))
        ):
            clause.setting.append(phrase)
        elif is_adverbial and phrase.is_date and (figures := [p for p in clause.predicate if p.holds(Tag.VALUE)]):
            clause.setting.append(phrase)  # "In 2022, it had 300 trucks"
            for figure in figures:
                figure.tail += [replace(token, text=token.word or token.text) for token in phrase.lead] + phrase.body
        elif is_adverbial and not phrase.parent and not (phrase.first_word == "at" and phrase.holds(Tag.VALUE)):
            phrase.parent = clause.predicate[0]


def _opens_condition(phrase: Phrase) -> bool:

    return phrase.leads_with(Tag.CONDITION) or (phrase.first_word == "that" and not phrase.is_verbal)


def _take_subject(clause: Clause, after_comma: bool) -> None:
    """Move the subject out of the phrases before the verb."""
    starts = [n for n, phrase in enumerate(clause.fronted) if not phrase.lead and not phrase.in_brackets]
    starts = starts or [n for n, phrase in enumerate(clause.fronted) if phrase.first_word in ("", "no")]
    if not starts:
        return
    start = starts[0] if after_comma else starts[-1]
    while start - 1 in starts and not clause.fronted[start].joined_by(Tag.COMMA):
        start -= 1  # "The X2 and the X3 weigh…"
    end = start + 1
    while end < len(clause.fronted) and not clause.fronted[end].joined_by(Tag.COMMA, Tag.OPEN):
        end += 1
    clause.subject = clause.fronted[start:end]
    del clause.fronted[start:end]


def _last_boundary(phrases: list[Phrase]) -> int:
    """Where the subject of a new clause starts, or 0."""
    for position in range(len(phrases) - 1, 0, -1):
        phrase = phrases[position]
        if phrase.joined_by(Tag.AND, Tag.COMMA) and not phrase.in_brackets:
            return position if not phrase.first_word else 0
        if phrase.is_finite:
            break
    return 0
