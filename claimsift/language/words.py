"""Words reduced to terms, so that spelling, inflection and plain synonyms do not keep them apart."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import Stemmer

_STEMMER = Stemmer.Stemmer("english", 0)  # without its cache it keeps no state between calls

FUNCTION_WORDS = frozenset(
    """a an the this that these those it its he his him she her they their them we our us you your i my there here
    is are was were be been being am has have had having do does did will would can could may might shall should must
    and or but nor not no yes of in on at by for with to from into onto as via through per than then so such like also
    both either each any all some which who whom whose what when where while if about up over under only just very
    s t ll re ve""".split()
)

# Each group is one term. The first word names it.
_SYNONYMS = """
color colour coloured colored | gray grey | aluminum aluminium | fiber fibre | meter metre | liter litre | center centre
weight weigh weighs weighing weighed mass heavy | price cost costs costing priced sells sell msrp | display screen
main primary principal | rear back | second secondary | max maximum | min minimum
removable swappable replaceable detachable | thick thickness thin slim | wide width | height tall | length long
depth deep | warranty guarantee guaranteed covered | resistant resistance resists resist proof
population residents inhabitants
employee employees employs staff | found founded established | born birth | die died death | revenue turnover
indoor indoors inside | outdoor outdoors outside | year yearly annual annually | day daily | month monthly | week weekly
version v ver | generation gen
typical typ | nominal nom
"""
_CANONICAL = {word: group.split()[0] for group in re.split(r"[|\n]", _SYNONYMS) for word in group.split()}
_WORD = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+")
_CASE_CHANGE = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_NEGATION = re.compile(r"\b(?:no|not|never|none|neither|nor|without|cannot|lack\w*|non)\b|n['’]t\b", re.IGNORECASE)


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def is_yes_or_no(text: str) -> bool:
    """True if the whole text is an answer such as "Yes" or "false"."""
    return text.lower() in ("yes", "no", "true", "false")


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def plain_words(text: str) -> list[str]:
    """The runs of letters and digits, as they are written: "microUSB 2.0" is microUSB, 2 and 0."""
    return re.findall(r"[^\W_]+", text)


def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()


def atoms(text: str) -> list[str]:
    """The smallest words, folded: "microUSB 2.0" is micro, usb and 2.0."""
    return _WORD.findall(fold(_CASE_CHANGE.sub(" ", re.sub("[®™©]", " ", text))))


@lru_cache(maxsize=50_000)
def term(word: str) -> str:
    word = re.sub(r"is(?=(?:ation|e[dr]?|ing)s?$)", "iz", word) if len(word) > 6 else word
    return str(_STEMMER.stemWord(_CANONICAL.get(word) or _CANONICAL.get(word.removesuffix("s"), word)))


def term_set(words: str) -> frozenset[str]:
    """The terms of a list of words that is written in the code."""
    return frozenset(map(term, words.split()))


def content_words(text: str) -> list[str]:
    return [word for word in atoms(text) if word not in FUNCTION_WORDS]


def terms(text: str) -> list[str]:
    return [term(word) for word in content_words(text)]


@lru_cache(maxsize=20_000)
def findable_terms(text: str) -> frozenset[str]:
    """A text's terms, and its neighbouring words joined, so that "standby" finds "stand-by"."""
    words = atoms(text)
    joined = (first + second for first, second in pairwise(words) if first not in FUNCTION_WORDS or len(first) == 1)
    return frozenset(map(term, [*(word for word in words if word not in FUNCTION_WORDS), *joined]))
