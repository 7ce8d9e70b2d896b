"""Whether a document is about the thing that an answer names, when the name is not quite the document's own."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import PurePath

from claimsift.documents import Passage
from claimsift.language.lexicon import is_common
from claimsift.language.names import LEGAL_FORMS, VARIANT_WORDS, are_siblings, name_parts, name_words
from claimsift.language.values import CODE, COUNT, DATE, find_values
from claimsift.language.words import FUNCTION_WORDS, fold

_TITLE_BREAK = re.compile(r"\s[-–—|·/]\s|[,;\[]|\((?!20\d\d\))|\swith\s", re.IGNORECASE)
_YEAR = re.compile(r"20\d\d")
_ACCESSORY = re.compile(r"\s(?:for|fits|compatible with|to fit|replaces)\s", re.IGNORECASE)
# After a product's name, these words name something that is sold for it.
_ADD_ONS = frozenset(
    """accessory adapter adaptor attachment bag battery bracket cable case charger cover dock filter holder mount part
    protector refill remote replacement sleeve spare stand strap""".split()
)
# Words for another model that are plain adjectives before a noun.
_ALSO_DESCRIBES = frozenset("hybrid compact dual active premium advanced slim light extra".split())


class Bearing(IntEnum):
    SIBLING = 0  # another model of the family, or the product that an accessory is for
    STRANGER = 1  # it has none of the words that make the name
    UNSURE = 2  # it has some of them
    MENTIONS = 3  # it has them all
    TITLED = 4  # its title or file name has them all


class Profile:
    """What a document calls itself, and all its words."""

    def __init__(self, names: Sequence[str], passages: Sequence[Passage]) -> None:
        self.names, self._passages = names, passages
        self.bearing_on = lru_cache(64)(self._bearing_on)

    @cached_property
    def titles(self) -> str:
        files = {PurePath(passage.source).stem for passage in self._passages}
        return fold("\n".join([*self.names, *sorted({passage.title for passage in self._passages} | files)]))

    @cached_property
    def _text(self) -> str:
        parts = (part for p in self._passages for part in (*p.headings, p.label, p.column, p.text, p.url or ""))
        return self.titles + "\n" + fold("\n".join(dict.fromkeys(part for part in parts if part[:5] != "file:")))

    @cached_property
    def _headers(self) -> str:
        """Where a sheet for a whole family names its models."""
        parts = (part for p in self._passages for part in (*p.headings, p.label, p.column, p.text if p.tabular else ""))
        return self.titles + "\n" + fold("\n".join(dict.fromkeys(parts)))

    def _bearing_on(self, name: str) -> Bearing:
        head, *purpose = _ACCESSORY.split(name, maxsplit=1)
        # A shop's title adds sizes, colours and offers after the name, and sometimes a seller before it.
        parts = [part for part in _TITLE_BREAK.split(head) if name_words(part)] or [head]
        core = next((part for part in parts if _telling(part)), parts[0])
        bearing = self._bearing_on_core(core)
        is_accessory = purpose and bearing < Bearing.TITLED and self._bearing_on_core(purpose[0]) == Bearing.TITLED
        return Bearing.SIBLING if is_accessory and _holds(self.titles, purpose[0]) else bearing

    def _bearing_on_core(self, name: str) -> Bearing:
        name = _without_quantities(name)
        words = [word for word in name_words(name) if word not in FUNCTION_WORDS | LEGAL_FORMS]
        telling = _telling(name) or words
        if not telling:
            return Bearing.UNSURE
        if self._is_sibling(name):
            return Bearing.SIBLING
        held = [word for word in telling if _holds(self._text, word)]
        if len(held) < len(telling) and not self._lacks_only_maker(words):
            lacks_model = any(not word.isalpha() for word in telling if word not in held)
            return Bearing.STRANGER if not held else Bearing.SIBLING if lacks_model else Bearing.UNSURE
        after = words[max(map(words.index, telling)) + 1 :]
        if any(word.removesuffix("s") in _ADD_ONS and not _holds(self.titles, word) for word in after[-1:]):
            return Bearing.SIBLING
        is_makers_other_product = after and not any(_holds(self._text, word) for word in after)
        if is_makers_other_product and all(map(str.isalpha, telling)):
            return Bearing.UNSURE
        return Bearing.TITLED if all(_holds(self.titles, word) for word in telling) else Bearing.MENTIONS

    def _lacks_only_maker(self, words: Sequence[str]) -> bool:
        """A sheet need not name its maker, if it names no other: "X2" may be the "Aurora X2", "Zenith X2" not."""
        own = name_words(self.names[0]) if self.names else []
        first = next((number for number, word in enumerate(reversed(words)) if word not in own), 0)
        shared = words[len(words) - first :]
        is_named = bool(shared) and all(word.isalpha() for word in words[: len(words) - first])
        return is_named and not any(word.isalpha() and word not in words for word in own[: own.index(shared[0])])

    def _is_sibling(self, name: str) -> bool:
        """True if the name has a model word that the document does not, or the reverse: "X2" and "X2 Pro"."""
        if not any(are_siblings(name, own) for own in self.names[:1]):
            return False
        words = name_words(name)
        if any(self._lacks_model_word(words, number) for number in range(1, len(words))):
            return True
        numbers = [part for part in name_parts(name) if not part.isalpha()]
        following = (after for before, after in pairwise(name_parts(self.names[0])) if before in numbers)
        return any(after not in words and (after in VARIANT_WORDS or _YEAR.fullmatch(after)) for after in following)

    def _lacks_model_word(self, words: Sequence[str], number: int) -> bool:
        word, with_previous = words[number], " ".join(words[number - 1 : number + 1])
        if word.isalpha() and word not in VARIANT_WORDS or any(word in name_words(own) for own in self.names):
            return False
        describes_next = word.isalpha() and _may_be_category(
            "".join(words[number + 1 : number + 2])
        )  # "Hybrid Inverter"
        if describes_next and (word in _ALSO_DESCRIBES or _holds(self._text, " ".join(words[number : number + 2]))):
            return False
        if word.isalpha() and any(
            word in name_words(column) for column in {passage.column for passage in self._passages}
        ):
            return False  # the sheet has a column for that model
        is_telling_alone = not word.isalpha() and len(word) > 2
        return not _holds(self._headers, word if is_telling_alone else with_previous)


def _without_quantities(name: str) -> str:
    for value in reversed(find_values(name)):
        if value.dimension not in (CODE, COUNT, DATE) and value.start > 0:
            name = name[: value.start] + name[value.end :]
    return name


def _telling(name: str) -> list[str]:
    """The words that make it a name: no everyday words, and no category after its model number."""
    words = name_words(_without_quantities(name))
    model = max((number for number, word in enumerate(words) if not word.isalpha()), default=len(words))
    kept = (word for number, word in enumerate(words) if number <= model or not _may_be_category(word))
    return [word for word in kept if not is_common(word) and word not in FUNCTION_WORDS | LEGAL_FORMS]


def _may_be_category(word: str) -> bool:
    """Dictionaries lack many a trade's nouns, and a model's suffix is short."""
    return is_common(word) or (word.isalpha() and len(word) > 5)


def _holds(text: str, phrase: str) -> bool:
    """Whether the folded text has the phrase, however it is spaced: "flexhub21" has "Flex Hub 21"."""
    characters = "".join(name_parts(re.sub(r"(?<=\d)s$", "", phrase)))
    if not characters:
        return False
    body = r"[\W_]{0,2}".join(re.escape(character) for character in characters).replace(
        "p[\\W_]{0,2}l[\\W_]{0,2}u[\\W_]{0,2}s", r"(?:plus|\+)"
    )
    is_long = len(characters) > 4  # a long word may be part of a compound, as in a web address
    before = r"(?<!\d)" if characters[0].isdigit() else "" if is_long else "(?<![a-z])"
    after = r"(?!\d)" if characters[-1].isdigit() else "" if is_long or len(characters) > 2 else "(?![a-z])"
    return bool(re.search(before + body + after, text))
