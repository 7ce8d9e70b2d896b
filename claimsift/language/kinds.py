"""Words that exclude each other in any field: colours, materials, positions and opposites."""

import re
from collections.abc import Iterable

from claimsift.language.words import atoms, term, term_set

COLOURS = term_set("black white gray silver gold red blue green yellow orange purple violet pink brown")
MATERIALS = term_set(
    "steel aluminum plastic titanium glass ceramic wood leather rubber silicone copper brass bronze iron cotton wool "
    "polyester nylon silk linen magnesium polycarbonate"
)
_KINDS = (
    COLOURS,
    MATERIALS,
    term_set("front rear side top bottom under"),
    term_set("front rear all"),
    term_set("oak walnut pine beech birch maple teak bamboo"),
    term_set("petrol diesel electric"),
    term_set("nano micro mini full typea typeb typec"),
    term_set("mono stereo"),
    term_set("monday tuesday wednesday thursday friday saturday sunday"),
    term_set("indoor outdoor"),
    term_set("glossy matte"),
    term_set("manual automatic"),
    term_set("analog digital"),
    term_set("monochrome color"),
    term_set("dedicated shared hybrid"),
    term_set("internal external"),
    term_set("wired wireless"),
    term_set("open closed"),
    term_set("public private"),
    term_set("left right"),
)
# Qualifiers that make two attributes of one name differ: a front brake is not a rear brake.
_OPPOSITES = [
    term_set(words)
    for words in (
        "front rear|main secondary|input output|inlet outlet|wired wireless|"
        "min max nominal typical|net gross|internal external|"
        "indoor outdoor|adult child|left right|upper lower|height width depth|upload download|read write|idle active|"
        "day week month year"
    ).split("|")
]


# Qualifiers that set a thing apart from the ordinary one: "shipping weight" is not "weight".
EXCEPTIONS = term_set(
    "secondary external package packaged packaging shipping boxed reverse spare virtual gross without"
)


# Words that make a claim's figure one for a special case, which a passage must name too.
SPECIAL_CASES = term_set("standby idle sleep optional extended replacement")


_RATE = re.compile(r"\b(?:per|a|each|every) (day|week|month|year)\b|\b(daily|weekly|monthly|yearly|annually)\b")


def kind_words(text: str) -> list[str]:
    """A text's words, with a lettered type as one word: "Type C" and "USB-C" both have "typec"."""
    return atoms(
        re.sub(r"\b[Tt]ype[- ]([A-C])\b|(?<=[A-Z]{2})-([A-C])\b", lambda m: f" type{m[1] or m[2]}".lower(), text)
    )


def rivals(word: str) -> frozenset[str]:
    """The terms that a thing cannot be if it is `word`."""
    own = term(word)
    return frozenset().union(*(kind for kind in _KINDS if own in kind)) - {own}


def contrasts(first: Iterable[str], second: Iterable[str]) -> bool:
    ours, theirs = set(map(term, first)), set(map(term, second))
    return any(ours & pair and theirs & pair and not ours & theirs & pair for pair in _OPPOSITES)


def periods_differ(first: str, second: str) -> bool:
    """Whether two rates are over different periods: "a month" and "per year"."""
    ours, theirs = ({term(a or b) for a, b in _RATE.findall(text.lower())} for text in (first, second))
    return bool(ours and theirs and not ours & theirs)
