"""A sentence as tagged tokens. Values, quoted titles and subjects' names are one token each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from claimsift.agent.splitter import vocabulary as words
from claimsift.language.lexicon import can_be_verb, is_common, usual_tag
from claimsift.language.names import looks_proper
from claimsift.language.values import CODE, Value, find_values


class Tag(Enum):
    SUBJECT = auto()  # the name of what the answer is about
    VALUE = auto()
    NAME = auto()
    NOUN = auto()
    ADJECTIVE = auto()
    DETERMINER = auto()
    PRONOUN = auto()
    ADVERB = auto()
    NOT = auto()
    AUXILIARY = auto()
    VERB = auto()  # finite, or following an auxiliary or "to"
    PARTICIPLE = auto()
    PREPOSITION = auto()
    AND = auto()
    COMMA = auto()
    RELATIVE = auto()
    CONDITION = auto()
    BREAK = auto()  # a new clause must follow
    OPEN = auto()
    CLOSE = auto()


CONTENT = (Tag.SUBJECT, Tag.VALUE, Tag.NAME, Tag.NOUN, Tag.ADJECTIVE)
NOMINAL = (*CONTENT, Tag.DETERMINER, Tag.PRONOUN)


@dataclass
class Token:
    text: str
    start: int
    end: int
    tag: Tag = Tag.NOUN
    word: str = ""  # in lower case; for a compound, the word that it amounts to
    value: Value | None = None


_TOKEN = re.compile(
    rf"""(?P<compound>(?i:{"|".join(words.COMPOUNDS).replace(" ", "[ ]")})\b)
    |(?P<quoted>["“](?=[A-Z0-9])[^"“”]{{1,120}}["”])
    |(?P<word>(?:[A-Z]\.){{2,}}|[A-Z]\.(?=\ [A-Z])|[^\W_]+?(?=n['’]t\b)|n['’]t\b|(?<=[a-z])['’](?:re|ve|ll)\b
       |(?:[Ii]t|[Tt]here|[Tt]hat|S?[Hh]e)(?=['’]s\b)|['’]s\b
       |[^\W_]+(?:(?:[-/.@&+]|['’](?!(?:re|ve|ll)\b)|(?<=\d):(?=\d))[^\W_]+)*\+*)
    |[,;:()&—–]|(?<=\ )[-/+](?=\ )""",
    re.VERBOSE,
)
_CLITICS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "ca": "can", "wo": "will"}
_MARKS = {",": Tag.COMMA, "(": Tag.OPEN, ")": Tag.CLOSE, ";": Tag.BREAK, "/": Tag.AND, "+": Tag.AND}
_CLOSED = (
    (words.NEGATIONS, Tag.NOT),
    (words.AUXILIARIES, Tag.AUXILIARY),
    (words.DETERMINERS | words.POSSESSIVES, Tag.DETERMINER),
    (words.PRONOUNS, Tag.PRONOUN),
    (words.CONJUNCTIONS, Tag.AND),
    (words.RELATIVES, Tag.RELATIVE),
    (words.CONDITIONS, Tag.CONDITION),
    (words.CONTRASTS - {"however"}, Tag.BREAK),
    (words.PREPOSITIONS | {"regarding"}, Tag.PREPOSITION),
    (words.FILLER_ADVERBS, Tag.ADVERB),
)


def tag_sentence(text: str, start: int, end: int, mentions: Sequence[tuple[int, int]]) -> list[Token]:
    tokens = _tokenize(text, start, end, mentions)
    for position, token in enumerate(tokens):
        if token.tag is Tag.NOUN:
            token.tag = _usual(token, is_first=position == 0)
    has_verb = False
    for position, token in enumerate(tokens):
        before = next((t for t in reversed(tokens[max(0, position - 4) : position]) if t.tag is not Tag.ADVERB), None)
        after = tokens[position + 1 : position + 3]
        token.tag = _in_context(token, before, after, has_verb)
        has_verb = token.tag in (Tag.VERB, Tag.AUXILIARY) or (has_verb and token.tag not in (Tag.BREAK, Tag.CONDITION))
        if token.tag in (Tag.PRONOUN, Tag.DETERMINER, Tag.SUBJECT) and before and before.tag in (Tag.AND, Tag.COMMA):
            has_verb = has_verb and token.word in ("a", "an")  # a new clause may be starting
    return tokens


def _tokenize(text: str, start: int, end: int, mentions: Sequence[tuple[int, int]]) -> list[Token]:
    fixed = {
        first: Token(text[first:last], first, last, Tag.SUBJECT) for first, last in mentions if start <= first < end
    }
    for value in find_values(text[start:end]):
        first, last = start + value.start, start + value.end
        if value.dimension != CODE or text[first].isdigit() and not text[first - 1 : first].isalnum():
            tag = Tag.NAME if value.dimension == CODE else Tag.VALUE
            fixed.setdefault(first, Token(text[first:last], first, last, tag, value=value))
    tokens: list[Token] = []
    position = start
    while position < end:
        token = fixed.get(position)
        match = None if token else _TOKEN.match(text, position, end)
        if match:
            token = _plain_token(match)
        if not token:
            position += 1
            continue
        if token.tag is Tag.VALUE and (tail := re.compile(r"(?:[-@/]?[^\W_]+)+").match(text, token.end, end)):
            token.text, token.end = text[token.start : tail.end()], tail.end()  # "quad-core", "1080p@30fps"
        tokens.append(token)
        position = token.end
    return tokens


def _plain_token(match: re.Match[str]) -> Token:
    text, word = match[0], match[0].lower().replace("’", "'")
    if match["quoted"]:
        return Token(text[0] + text[1:-1].rstrip(",.") + text[-1], match.start(), match.end(), Tag.NAME, word)
    is_negated = match.string[match.end() : match.end() + 3] in ("n't", "n’t")
    if word in _CLITICS and (is_negated or not word.isalpha()):
        text = word = _CLITICS[word]
    tag = Tag.NOUN if match["word"] or match["compound"] or text == "&" else _MARKS.get(text, Tag.COMMA)
    return Token(text, match.start(), match.end(), tag, words.COMPOUNDS.get(word, word))


def _usual(token: Token, is_first: bool) -> Tag:
    is_capital = token.text[0].isupper() and token.text != "I"
    if not is_capital or (is_first and not (len(token.text) > 1 and token.text.isupper())):
        for closed_class, tag in _CLOSED:
            if token.word in closed_class:
                return tag
    tag = usual_tag(token.word)
    if looks_proper(token.text) and not (
        is_first and token.word.endswith(("ing", "ed")) and can_be_verb(token.word[:-3])
    ):
        return Tag.NAME
    if is_capital and not (is_first and (tag or is_common(token.word.split("-")[0]))):
        return Tag.NAME
    if "-" in token.word:
        return Tag.ADJECTIVE if usual_tag(token.word.rsplit("-", 1)[1]) != "NNS" else Tag.NOUN
    if tag in ("VBN", "VBD", "VBG") or (not tag and token.word.endswith(("ed", "ing"))):
        return Tag.PARTICIPLE
    if tag.startswith("JJ") or token.word.endswith(("able", "ible", "less")) and tag[:2] != "NN":
        return Tag.ADJECTIVE
    return Tag.ADVERB if tag in ("RB", "RP") and token.word not in ("back", "front") else Tag.NOUN


def _in_context(token: Token, before: Token | None, after: list[Token], has_verb: bool) -> Tag:
    previous = before.tag if before else None
    following = after[0] if after else None
    if token.word == "'s":
        is_verb = previous in (Tag.PRONOUN, Tag.RELATIVE) or (before and before.word == "that")
        token.text = "is" if is_verb else "'s"
        return Tag.AUXILIARY if is_verb else Tag.DETERMINER
    if token.word == "that" and previous in (None, Tag.PREPOSITION, Tag.AND, Tag.COMMA):
        return Tag.DETERMINER if following and following.tag in (Tag.NOUN, Tag.ADJECTIVE) else Tag.PRONOUN
    if token.tag is Tag.DETERMINER and token.word in ("this", "these", "both", "her", "each"):
        stands_alone = not following or following.tag not in (*CONTENT, Tag.PARTICIPLE, Tag.DETERMINER)
        return Tag.PRONOUN if stands_alone or (token.word == "both" and not before) else token.tag
    if token.tag is Tag.PREPOSITION and token.word in ("until", "after", "before", "since", "as"):
        return Tag.CONDITION if following and following.tag is Tag.PRONOUN else token.tag
    if token.tag is Tag.PARTICIPLE:
        return _participle(token, before, following, has_verb)
    if token.tag in (Tag.NOUN, Tag.ADJECTIVE) and before and _is_verb(token, before, after, has_verb):
        return Tag.VERB
    if token.tag is Tag.NOUN and not before and token.word in words.HAVING | words.OTHER_VERBS:
        return (
            Tag.VERB
            if following and following.tag in (*NOMINAL, Tag.PREPOSITION) and following.word != "include"
            else token.tag
        )
    return token.tag


def _participle(token: Token, before: Token | None, after: Token | None, has_verb: bool) -> Tag:
    """A word in -ed or -ing is a verb, a participle that opens a phrase, or part of a noun phrase."""
    previous, following = (t.tag if t else None for t in (before, after))
    is_ing = token.word.endswith("ing")
    if (
        token.word in words.HAVING | words.LACKING
        and following in NOMINAL
        and previous is not Tag.DETERMINER
        and is_ing
    ):
        return Tag.PARTICIPLE
    if previous in (Tag.AUXILIARY, Tag.NOT) and before:
        is_owned = before.word in ("has", "have", "no") and following is Tag.NOUN and usual_tag(token.word) != "VBD"
        return Tag.ADJECTIVE if is_owned else Tag.VERB
    if previous in (Tag.DETERMINER, Tag.ADJECTIVE) and not (
        previous is Tag.ADJECTIVE and following is Tag.PREPOSITION and not is_ing
    ):
        return Tag.NOUN if is_ing else Tag.ADJECTIVE
    if is_ing:
        takes_object = following in (Tag.DETERMINER, Tag.VALUE, Tag.NAME, Tag.PRONOUN, Tag.SUBJECT)
        if previous in (None, Tag.PREPOSITION, Tag.COMMA, Tag.AND, Tag.BREAK):
            opens = (
                takes_object or following in (Tag.PREPOSITION, Tag.ADJECTIVE) or (after and after.word.endswith("s"))
            )
            return Tag.PARTICIPLE if opens and (previous is not Tag.AND or following is not Tag.NOUN) else Tag.NOUN
        return (
            Tag.PARTICIPLE
            if takes_object or (after and after.word == "at" and previous is Tag.NOUN and token.word != "recording")
            else Tag.NOUN
        )
    if previous in (Tag.PRONOUN, Tag.RELATIVE):
        return Tag.VERB
    is_past = usual_tag(token.word) == "VBD"
    if previous in (*CONTENT, Tag.CLOSE) and not has_verb:
        is_modifier = previous is Tag.VALUE and following is Tag.NOUN or (not is_past and after and after.word == "by")
        return Tag.PARTICIPLE if is_modifier else Tag.VERB
    if (
        following in (Tag.NOUN, Tag.ADJECTIVE)
        and not is_past
        or (following is Tag.NOUN and previous in (Tag.VALUE, Tag.VERB, Tag.PREPOSITION))
    ):
        return Tag.ADJECTIVE
    if previous is Tag.AND and has_verb or previous is Tag.COMMA and (is_past or not has_verb and following in NOMINAL):
        return Tag.VERB
    return Tag.PARTICIPLE


def _is_verb(token: Token, before: Token, after: list[Token], has_verb: bool) -> bool:
    """Whether a word that might be a noun is a verb in the present tense or the infinitive."""
    word, tag = token.word, usual_tag(token.word)
    following = after[0].tag if after else None
    is_listed = word in words.HAVING | words.OTHER_VERBS | words.LACKING
    if not (is_listed or can_be_verb(word)):
        return False
    if before.tag is Tag.AUXILIARY or before.word in ("not", "cannot", "never"):
        return before.word not in words.BE | {"has", "have", "had"} and not (before.word == "not" and tag == "JJ")
    if before.word == "to":
        return (
            tag in ("VB", "VBP")
            or following in (Tag.DETERMINER, Tag.VALUE, Tag.NAME)
            or (following is Tag.NOUN and tag == "NN")
        )
    if before.tag in (Tag.PRONOUN, Tag.RELATIVE):
        return before.word not in ("him", "them", "us", "whose")
    is_sure = tag in ("VBZ", "VBP", "VB")
    takes_object = following in (Tag.DETERMINER, Tag.VALUE, Tag.NAME, Tag.NOT, Tag.SUBJECT)
    if before.tag in (Tag.AND, Tag.COMMA):
        is_plural_noun = following in (None, Tag.COMMA, Tag.AND, Tag.AUXILIARY) or after[0].word in (
            "of",
            "including",
            "like",
            "include",
        )
        return (
            (word.endswith("s") or not has_verb and is_sure)
            and (is_sure or takes_object or is_listed)
            and not is_plural_noun
        )
    if (
        before.tag not in (*CONTENT, Tag.CLOSE)
        or following in (Tag.AUXILIARY,)
        or (after and after[0].word in ("include", "of"))
    ):
        return False
    if has_verb:
        return tag == "VBZ" and is_listed and takes_object
    agrees = word.endswith("s") or before.word.endswith("s") or before.tag is Tag.SUBJECT and is_sure
    next_is_verb = bool(after) and (
        usual_tag(after[0].word) in ("VBZ", "VBP") or after[0].word in words.HAVING and after[0].word.endswith("s")
    )
    return (
        agrees
        and not next_is_verb
        and (
            is_sure
            or is_listed
            or takes_object
            or before.tag is Tag.SUBJECT
            or following is Tag.PREPOSITION
            and before.tag is not Tag.ADJECTIVE
            and word.endswith("s")
            and not before.value
        )
    )
