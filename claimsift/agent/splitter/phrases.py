"""Tokens cut into phrases. A phrase is what joins it to the last, the words that lead into it, and a noun phrase."""

from dataclasses import dataclass, field

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.tokens import CONTENT, NOMINAL, Tag, Token
from claimsift.language.values import DATE

_JOINTS = (Tag.AND, Tag.COMMA, Tag.BREAK, Tag.OPEN, Tag.CLOSE)


@dataclass(eq=False)
class Phrase:
    joint: list[Token] = field(default_factory=list)  # ", and"
    lead: list[Token] = field(default_factory=list)  # "is powered by"
    body: list[Token] = field(default_factory=list)  # "a 5000 mAh battery"
    in_brackets: bool = False
    parent: "Phrase | None" = None  # the phrase that it hangs on; None is the clause's subject
    sibling: "Phrase | None" = None  # the phrase before it in a list
    tail: list[Token] = field(default_factory=list)  # words after it that add no detail of their own
    circumstance: list[Token] = field(default_factory=list)  # under which its figure holds: "with the case"
    shared_head: list[Token] = field(default_factory=list)  # "colours" for "red" in "red or blue colours"

    def joined_by(self, *tags: Tag) -> bool:
        return any(token.tag in tags for token in self.joint)

    def leads_with(self, *tags: Tag) -> bool:
        return any(token.tag in tags for token in self.lead)

    def holds(self, *tags: Tag) -> bool:
        return any(token.tag in tags for token in self.body)

    @property
    def first_word(self) -> str:
        return next((token.word for token in self.lead if token.tag is not Tag.ADVERB), "")

    @property
    def is_finite(self) -> bool:
        """Whether it opens with a verb that needs a subject."""
        first = next((token.tag for token in self.lead if token.tag not in (Tag.ADVERB, Tag.NOT)), None)
        return first in (Tag.VERB, Tag.AUXILIARY) or self.first_word == "cannot"

    @property
    def is_verbal(self) -> bool:
        return self.leads_with(Tag.VERB, Tag.AUXILIARY, Tag.PARTICIPLE, Tag.ADJECTIVE)

    @property
    def is_plain(self) -> bool:
        return not self.holds(Tag.VALUE, Tag.NAME)

    @property
    def is_date(self) -> bool:
        return any(token.value and token.value.dimension == DATE for token in self.body)

    @property
    def only_is(self) -> bool:
        """Whether it has no verb but "to be"."""
        return {token.word for token in self.lead if token.tag not in (Tag.ADVERB, Tag.NOT)} <= words.BE

    @property
    def own_verbs(self) -> list[Token]:
        """The verbs of its lead, unless it only borrows them from the list that it is in."""
        return [] if self.sibling else [t for t in self.lead if t.tag in (Tag.VERB, Tag.PARTICIPLE, Tag.ADJECTIVE)]

    def denies(self, in_lead: bool = False) -> bool:
        tokens = self.lead if in_lead else self.lead + self.joint
        return any(token.tag is Tag.NOT or token.word in words.LACKING for token in tokens)

    @property
    def last_noun(self) -> str:
        return next((token.word.removesuffix("s") for token in reversed(self.body) if token.tag is Tag.NOUN), "")

    @property
    def tokens(self) -> list[Token]:
        return [*self.joint, *self.lead, *self.body]


def cut_phrases(tokens: list[Token]) -> list[Phrase]:
    phrases = [Phrase()]
    in_brackets = False
    for position, token in enumerate(tokens):
        phrase, rest = phrases[-1], tokens[position + 1 : position + 8]
        if token.word == "and" and phrase.lead[-1:] and phrase.lead[-1].word == "between" and not phrase.holds(Tag.AND):
            phrase.body.append(token)
        elif token.tag in _JOINTS:
            in_brackets = token.tag is Tag.OPEN or (in_brackets and token.tag is not Tag.CLOSE)
            if phrase.lead or phrase.body:
                phrases.append(Phrase())
            phrases[-1].joint.append(token)
            phrases[-1].in_brackets = in_brackets
        elif _extends_body(phrase, token, rest):
            phrase.body.append(token)
        elif _body_is_lead(phrase, token):
            phrase.lead += phrase.body
            phrase.body = [token] if token.tag in NOMINAL else []
            phrase.lead += [] if phrase.body else [token]
        else:
            if phrase.body or (token.tag is Tag.CONDITION and phrase.lead):
                phrases.append(Phrase(in_brackets=in_brackets))
            (phrases[-1].body if token.tag in NOMINAL else phrases[-1].lead).append(token)
    return [phrase for phrase in phrases if phrase.lead or phrase.body]


def _extends_body(phrase: Phrase, token: Token, rest: list[Token]) -> bool:
    last = phrase.body[-1] if phrase.body else None
    if last is None:
        return token.tag in NOMINAL
    if last.tag is Tag.PRONOUN:
        return False
    if token.word == "of":
        following = next((n for n, t in enumerate(rest) if t.tag not in NOMINAL), len(rest))
        has_value = any(t.tag is Tag.VALUE for t in rest[:following])
        return following > 0 and not has_value and any(t.tag is not Tag.ADJECTIVE for t in phrase.body)
    if token.tag is Tag.DETERMINER:
        return token.word == "'s" or last.tag not in CONTENT
    if token.tag is Tag.ADVERB:
        return last.tag is Tag.DETERMINER or (
            last.tag in (Tag.VALUE, Tag.ADJECTIVE) and bool(rest) and rest[0].tag is Tag.NOUN
        )
    return token.tag in CONTENT


def _body_is_lead(phrase: Phrase, token: Token) -> bool:
    """ "available" in "available in red" and "you" in "gives you a case" only lead on to the noun phrase."""
    if not phrase.body:
        return False
    if phrase.body[0].tag is Tag.PRONOUN:
        return phrase.is_verbal and token.tag in (*NOMINAL, Tag.PREPOSITION) and token.tag is not Tag.PRONOUN
    only_adjectives = all(t.tag is Tag.ADJECTIVE and not t.value for t in phrase.body)
    is_ability = phrase.body[-1].word in ("ability", "support", "capability") and token.word in ("to", "for")
    if is_ability and all(t.tag is Tag.DETERMINER for t in phrase.body[:-1]):
        return True
    return only_adjectives and token.tag is Tag.PREPOSITION and token.word not in words.LACKING | {"including", "like"}
