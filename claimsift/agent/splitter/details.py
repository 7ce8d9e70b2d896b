"""The details in one noun phrase: "a removable 3000 mAh battery" says two things about a battery."""

import re
from dataclasses import dataclass

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.tagging import CONTENT, Tag, Token
from claimsift.language.values import COUNT
from claimsift.language.words import term

# Adjectives of these forms say what a thing is like. Others, such as "main" and "front-facing", say which one is meant.
_DESCRIPTIVE = re.compile(r"non-.+|.+(?:[ai]ble|ive|less|ic|ed)|[a-z]+-(?!facing)[a-z-]+")


@dataclass
class Modifier:
    tokens: list[Token]
    is_praise: bool = False


def is_praise(token: Token) -> bool:
    is_word = token.tag in (Tag.ADJECTIVE, Tag.NOUN, Tag.ADVERB, Tag.VERB, Tag.PARTICIPLE)
    return is_word and (token.word in words.PRAISE_COMPOUNDS or term(token.word) in words.PRAISE)


def is_padding(token: Token) -> bool:
    if token.tag not in (Tag.NOUN, Tag.ADJECTIVE, Tag.VERB, Tag.PARTICIPLE) or token.value:
        return token.tag not in CONTENT
    return term(token.word.removesuffix("-in")) in words.PADDING | words.STAND_INS or token.word in words.HAVING


def find_modifiers(body: list[Token]) -> list[Modifier]:
    """The values, names and describing adjectives that can each be true or false of the remaining words."""
    modifiers: list[Modifier] = []
    has_noun = any(token.tag is Tag.NOUN for token in body)
    last_marked = max((n for n, token in enumerate(body) if token.tag in (Tag.VALUE, Tag.NAME)), default=-1)
    for position, token in enumerate(body):
        before = body[position - 1] if position else None
        follows = bool(modifiers) and modifiers[-1].tokens[-1] is before
        if token.tag is Tag.VALUE:
            modifiers.append(Modifier([token]))
        elif token.tag is Tag.NAME:
            if follows and modifiers[-1].tokens[0].tag is Tag.NAME:
                modifiers[-1].tokens.append(token)
            elif not _names_the_measure(body, position):
                modifiers.append(Modifier([token]))
        elif token.word == "of" and follows and before and before.tag is Tag.NAME:
            return [m for m in modifiers if m.tokens[0].tag is Tag.VALUE]  # one name: "Order of the Bath"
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
    "main primary secondary rear front rear-facing front-facing maximum minimum typical native original new".split()
)


def _names_the_measure(body: list[Token], position: int) -> bool:
    """Whether an acronym is what a value measures, as "RAM" in "8 GB of RAM", and so no detail of its own."""
    token = body[position]
    before = [t for t in body[:position] if t.tag in CONTENT]
    is_acronym = token.text.isupper() and token.text.isalpha()
    ends_phrase = all(is_padding(t) for t in body[position + 1 :])
    return is_acronym and ends_phrase and bool(before) and before[-1].tag is Tag.VALUE


def is_bare_count(token: Token) -> bool:
    return token.value is not None and token.value.dimension == COUNT and token.text == token.value.text
