"""The details in one noun phrase: "a removable 3000 mAh battery" says two things about a battery."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.phrases import Phrase
from claimsift.agent.splitter.tokens import CONTENT, Tag, Token
from claimsift.language.kinds import COLOURS, MATERIALS
from claimsift.language.units import LENGTH
from claimsift.language.values import COUNT, DATE
from claimsift.language.words import term

# Adjectives of these forms say what a thing is like. Others, such as "main" and "front-facing", say which one is meant.
_DESCRIPTIVE = re.compile(r"non-.+|.+(?:[ai]ble|ive|less|ic|ed)|[a-z]+-(?!facing|by$|to-|in$)[a-z-]+")


@dataclass
class Modifier:
    tokens: list[Token]
    is_praise: bool = False


def is_praise(token: Token) -> bool:
    is_word = token.tag in (Tag.ADJECTIVE, Tag.NOUN, Tag.ADVERB, Tag.VERB, Tag.PARTICIPLE)
    return is_word and (token.word in words.PRAISE or token.word.removesuffix("ly") in words.PRAISE - {"fair", "sharp"})


def is_padding(token: Token) -> bool:
    if token.tag not in (Tag.NOUN, Tag.ADJECTIVE, Tag.VERB, Tag.PARTICIPLE) or token.value:
        return token.tag not in CONTENT
    return term(token.word.removesuffix("-in")) in words.PADDING | words.STAND_INS or (
        token.word in words.HAVING and token.tag is not Tag.NOUN
    )


def find_modifiers(body: list[Token]) -> list[Modifier]:
    """The values, names and describing adjectives that can each be true or false of the remaining words."""
    modifiers: list[Modifier] = []
    has_noun = any(token.tag is Tag.NOUN for token in body)
    last_marked = max((n for n, token in enumerate(body) if token.tag in (Tag.VALUE, Tag.NAME)), default=-1)
    for position, token in enumerate(body):
        before = body[position - 1] if position else None
        follows = bool(modifiers) and modifiers[-1].tokens[-1] is before
        is_qualified = before is not None and before.word.endswith(("stainless", "cast", "solid", "tempered"))
        is_compound = before is not None and before.tag is Tag.NOUN  # "lithium iron phosphate"
        if follows and before and before.tag is Tag.NAME and term(token.word) in COLOURS:
            modifiers[-1].tokens.append(token)  # "Rose gold"
        elif term(token.word) in MATERIALS and (is_qualified or (token is not body[-1] and not is_compound)):
            del modifiers[len(modifiers) - (follows and is_qualified) :]
            modifiers.append(Modifier([before, token] if before and is_qualified else [token]))
        elif token.tag is Tag.VALUE:
            modifiers.append(Modifier([token]))
        elif token.tag is Tag.NAME:
            if _names_the_measure(body, position):
                continue
            if follows and modifiers[-1].tokens[0].tag is Tag.NAME:
                modifiers[-1].tokens.append(token)
            else:
                modifiers.append(Modifier([token]))
        elif token.tag is Tag.AND or (token.word == "of" and follows and before and before.tag is Tag.NAME):
            return [m for m in modifiers if m.tokens[0].tag is Tag.VALUE]  # "Order of the Bath", "between A and B"
        elif is_praise(token) and (token.tag is Tag.ADJECTIVE or position < len(body) - 1):
            modifiers.append(Modifier([token], is_praise=True))
        elif token.tag is Tag.ADJECTIVE and not is_padding(token) and token is not body[-1]:
            precedes_detail = (
                position < last_marked and body[position + 1].tag is not Tag.NOUN and token.word not in _WHICH
            )
            if precedes_detail or (has_noun and _DESCRIPTIVE.fullmatch(token.word)):
                modifiers.append(Modifier([token]))
    return modifiers


_WHICH = frozenset(
    "main primary secondary internal external rear front rear-facing front-facing "
    "maximum minimum typical native original new".split()
)


def _names_the_measure(body: list[Token], position: int) -> bool:
    """Whether a last acronym is what the figures before it describe, as in "8 GB of RAM", and no detail of its own."""
    token = body[position]
    before = next((t for t in reversed(body[:position]) if t.tag in (Tag.VALUE, Tag.NAME, Tag.NOUN)), None)
    is_acronym = token.text.isupper() and token.text.isalpha()
    if not before or not is_acronym or not all(map(is_padding, body[position + 1 :])):
        return False
    is_model = before.tag is Tag.NAME and any(c.isdigit() for c in before.text)
    is_amount = before.tag is Tag.VALUE and before.value is not None and before.value.dimension != LENGTH
    return is_amount or (is_model and (position > 1 or before.text[0].isalpha()))


def is_bare_count(token: Token) -> bool:
    return token.value is not None and token.value.dimension == COUNT and token.text == token.value.text


def without(tokens: list[Token], modifiers: Iterable[Modifier]) -> list[Token]:
    dropped = {id(token) for modifier in modifiers for token in modifier.tokens}
    kept = [token for token in tokens if id(token) not in dropped]
    return kept[1:] if kept[:1] and kept[0].word == "of" else kept


def short_body(phrase: Phrase) -> list[Token]:
    """A noun phrase without its details, so that their errors stay out of the claims that hang on it."""
    body = phrase.body + phrase.shared_head
    modifiers = find_modifiers(body)
    head = without(body, modifiers)
    if not any(token.tag in (Tag.NOUN, Tag.NAME) and not is_padding(token) for token in head):
        return without(body, [modifier for modifier in modifiers if modifier.is_praise])
    ends_in_name = bool(modifiers) and modifiers[-1].tokens[-1] is body[-1] and body[-1].tag is Tag.NAME
    return without(body, modifiers[:-1]) if ends_in_name else head  # 'the film "Tides"' needs its name


def measured_body(phrase: Phrase) -> list[Token]:
    """The noun phrase before "of" and a value. Its qualifiers say which figure is meant: "a continuous DC load of"."""
    body = phrase.body + phrase.shared_head
    modifiers = [m for m in find_modifiers(body) if m.is_praise or any(token.value for token in m.tokens)]
    return without(body, modifiers) if phrase.last_noun else short_body(phrase)


def subject_modifiers(phrase: Phrase) -> list[Modifier]:
    """The details packed into a subject that is a part of something: "its six cores", "an IP68 rating"."""
    body = phrase.body
    if not body or body[-1].tag is not Tag.NOUN or phrase.holds(Tag.SUBJECT) and not _has_owner(body):
        return []
    is_owned = _has_owner(body) or body[0].word in ("a", "an")
    modifiers = [m for m in find_modifiers(body) if not m.is_praise]
    return [
        m
        for m in modifiers
        if _is_measure(m.tokens[0]) or term(m.tokens[-1].word) in MATERIALS or (is_owned and _is_feature(m, body))
    ]


def _has_owner(body: list[Token]) -> bool:
    return any(token.word in ("its", "their", "'s") for token in body)


def _is_measure(token: Token) -> bool:
    return token.tag is Tag.VALUE and token.value is not None and token.value.dimension != DATE


def _is_feature(modifier: Modifier, body: list[Token]) -> bool:
    is_after_owner = not any(token.word == "'s" and token.start > modifier.tokens[0].start for token in body)
    return is_after_owner and (modifier.tokens[0].tag is Tag.ADJECTIVE or any(token.value for token in modifier.tokens))
