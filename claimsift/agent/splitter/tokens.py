"""A sentence cut into tokens. Values, quoted titles and subjects' names are one token each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from claimsift.agent.splitter import vocabulary as words
from claimsift.language.codes import DESIGNATORS
from claimsift.language.values import CODE, COUNT, Value, find_values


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
    EDGE = auto()  # beyond either end of the sentence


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
    is_rival: bool = False  # a name of another known subject than the clause's


_TOKEN = re.compile(
    rf"""(?P<compound>(?i:{"|".join(words.COMPOUNDS).replace(" ", "[ ]")})\b)
    |(?P<quoted>["“](?=[A-Z0-9])[^"“”]{{1,120}}["”])
    |(?P<word>[A-Z][a-z]+\ &\ [A-Z][a-z]+|(?:[A-Z]\.){{2,}}|[A-Z]\.(?=\ [A-Z])
       |[^\W_]+?(?=n['’]t\b)|n['’]t\b|(?<=[a-z])['’](?:re|ve|ll)\b
       |(?:[Ii]t|[Tt]here|[Tt]hat|S?[Hh]e)(?=['’]s\b)|['’]s\b
       |[^\W_]+(?:(?:[-‑/.@&+]|['’](?!(?:s|re|ve|ll)\b)|(?<=\d):(?=\d))[^\W_]+)*\+*)
    |[,;:()&—–]|(?<=\ )[-/+](?=\ )""",
    re.VERBOSE,
)
_VALUE_TAIL = re.compile(r"(?:[-@/]?[^\W_]++)+")  # "quad-core", "1080p@30fps"
_CLITICS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "ca": "can", "wo": "will"}
_MARKS = {",": Tag.COMMA, "(": Tag.OPEN, ")": Tag.CLOSE, ";": Tag.BREAK, "/": Tag.AND, "+": Tag.AND}


def tokenize(text: str, start: int, end: int, mentions: Sequence[tuple[int, int]]) -> list[Token]:
    """Words come out as nouns, for `tagging` to sort."""
    fixed = {a: Token(text[a:b], a, b, Tag.SUBJECT) for a, b in mentions if start <= a < end}
    for value in find_values(text[start:end]):
        first, last = start + value.start, start + value.end
        tag = Tag.NAME if value.dimension == CODE else Tag.VALUE
        fixed.setdefault(first, Token(text[first:last], first, last, tag, value=value))
    tokens: list[Token] = []
    position = start
    while position < end:
        if not (token := fixed.get(position) or _plain_token(text, position, end)):
            position += 1
            continue
        is_listed = text[token.end : token.end + 1] in ("/", "-") and token.end + 1 in fixed  # "3.6/0.4 Mbps"
        if token.value and not is_listed and (tail := _VALUE_TAIL.match(text, token.end, end)):
            token.end = tail.end()
        if token.tag is Tag.NAME and token.value and tokens and tokens[-1].text in DESIGNATORS:
            token.start = tokens.pop().start  # "type 2"
        token.text = text[token.start : token.end] if token.value else token.text
        token.text += _shared_unit(token, fixed)
        tokens.append(token)
        position = token.end
        if (token.value and is_listed) or text[position - 2 : position] in (',"', ",”"):
            tokens.append(Token(",", position - 1, position, Tag.COMMA, ","))
    return tokens


def _plain_token(text: str, position: int, end: int) -> Token | None:
    if not (match := _TOKEN.match(text, position, end)):
        return None
    written, word = match[0], match[0].lower().replace("’", "'")
    if match["quoted"]:
        return Token(written[0] + written[1:-1].rstrip(",.") + written[-1], *match.span(), Tag.NAME, word)
    is_negated = text[match.end() : match.end() + 3] in ("n't", "n’t")
    if word in _CLITICS and (is_negated or not word.isalpha()):
        written = word = _CLITICS[word]
    tag = Tag.NOUN if match["word"] or match["compound"] or written == "&" else _MARKS.get(written, Tag.COMMA)
    return Token(written, *match.span(), tag, words.COMPOUNDS.get(word, word))


def _shared_unit(token: Token, fixed: dict[int, Token]) -> str:
    """The unit that a later number states for this one: " GB" for the 4 in "4 or 6 GB"."""
    if not token.value or token.value.unit.dimension == COUNT or not re.fullmatch(r"(?:[a-z]+ )*[\d.,]+", token.text):
        return ""
    later = (fixed[at] for at in range(token.end, token.end + 60) if at in fixed)
    units = (re.search(r"(?<=\d)[^\d.,]\D*$", t.text) for t in later if t.value and t.value.unit == token.value.unit)
    return next((unit[0] for unit in units if unit), "")
