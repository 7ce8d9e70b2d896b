"""Codes and versions: "IP68", "Bluetooth 5.3", "type 2". They are equal or not, and never rounded."""

import re
from dataclasses import dataclass

from claimsift.language.nearby import is_name
from claimsift.language.words import atoms, term

DESIGNATORS = frozenset("version type class grade category level series model size phase stage tier part gen".split())

_CODE = re.compile(
    r"(?P<prefix>(?:[^\W\d_]{1,20}[-/]?){0,3}?)(?P<version>\d[^\W_]{0,20}(?:[.-]\d[^\W_]{0,20}){0,4}\+?)"
)
_ROMAN = re.compile(r"(?:I{1,3}|IV)\b")
_ROMAN_VALUES = {"I": "1", "II": "2", "III": "3", "IV": "4"}
_WORDS_BEFORE = re.compile(r"(?:[^\W_][\w.+®™-]{0,24} ){1,4}\Z")
_ALL_HOURS = re.compile(r"24 ?[/x×] ?(?P<days>[57])(?:[/x×]365)?(?![\w/]|[.,]\d| ?[x×])")
# Figures that only identify: telephone and registry numbers, and dates whose day and month could be either way round.
_IDENTIFIER = re.compile(
    r"\d\d?-in-\d|\+\d{1,3}(?:[ .-]\d{2,5}){2,5}|\d{1,6}(?:-\d{1,7}){2,4}(?!/)|\d\d?/\d\d?/(?:19|20)\d\d"
)
_OF_AN_AMOUNT = re.compile(r"\d[, '\u2009\u202f]\d|[x×^⁄¼-¾⅐-⅞⁰¹²³⁴-⁹]|by|to|(?i:illion|thousand)")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_LONGEST_PREFIX = 3  # more letters than this before the digits are a name


@dataclass(frozen=True)
class Code:
    names: tuple[str, ...]  # the terms of the name before it, nearest last
    prefix: str  # the letters that touch its digits: "ip" in "IP68"
    version: str

    @property
    def _ending(self) -> str:
        ending = self.version.lstrip("0123456789.")
        return "th" if ending in _ORDINAL_ENDINGS else ending

    def is_parallel(self, other: "Code") -> bool:
        """Whether the two are alternatives for one condition, as "2G" and "3G" are."""
        return self.shares_family(other) or (bool(self._ending) and self._ending == other._ending)

    def shares_family(self, other: "Code") -> bool:
        """Whether the two are versions of one thing."""
        names = {name for name in self.names if len(name) > 1} - DESIGNATORS
        if names & {*other.names, other.prefix} or self.prefix in other.names:
            are_numbered_alike = ("." in self.version) == ("." in other.version)
            return are_numbered_alike or self.names[-1:] == other.names[-1:]
        if self.prefix and self.prefix == other.prefix:
            return len(self.prefix) > 1 or not (self.names or other.names)
        return bool(self.names) and self.names == other.names

    def is_same(self, other: "Code") -> bool:
        """Whether `other` is this version or a more exact one: "4.4" is "4.4.2", and "5.0" is "5"."""
        if self.prefix and other.prefix and self.prefix != other.prefix:
            return False
        ours, theirs = (re.sub(r"(\.0)+$", "", code.version) for code in (self, other))
        is_more_exact = re.fullmatch(re.escape(self.version) + r"(?:\..+|-\w+|[a-z]{2,}\d+|\+)", other.version)
        return ours == theirs or bool(is_more_exact)


def identifier_at(text: str, start: int) -> tuple[int, Code] | None:
    """Figures that are neither an amount nor several values, such as "24/7", and where they end."""
    if match := _ALL_HOURS.match(text, start):
        return match.end(), Code(("24 hours",), "", match["days"])
    match = _IDENTIFIER.match(text, start)
    if not match or text[match.end() : match.end() + 1].isalnum():
        return None
    return match.end(), Code(_names_before(text, start, 0), "", re.sub(r"\D+", "-", match[0]).strip("-"))


def code_at(text: str, start: int, number_end: int | None, earliest: int) -> tuple[int, Code] | None:
    """The code at `start`, and where it ends.

    `number_end` is where a plain number there would end, and `earliest` where its name may begin.
    """
    if roman := _ROMAN.match(text, start):
        names = _names_before(text, start, earliest)
        if names and names[-1] in DESIGNATORS:
            return roman.end(), Code(names, "", _ROMAN_VALUES[roman[0]])
    if not (match := _CODE.match(text, start)):
        return None
    names = _names_before(text, start, earliest)
    if number_end is not None and _is_plain_number(match, number_end, is_named=bool(names)):
        return None
    letters = atoms(match["prefix"].replace("ƒ", "f"))
    prefix = letters.pop() if letters and not match["prefix"].endswith("-") else ""
    names += tuple(map(term, letters))
    if prefix in ("v", "ver"):
        prefix = ""
    elif len(prefix) > _LONGEST_PREFIX:
        names, prefix = (*names, term(prefix)), ""
    return match.end(), Code(names, prefix, match["version"].lower())


def _is_plain_number(code: re.Match[str], number_end: int, is_named: bool) -> bool:
    """Whether digits that could be a code are an amount. After a name, as in "Android 13", they mostly are not."""
    text = code.string
    rest = text[number_end : code.end()]
    is_only_marked = rest == "+" or not any(c.isascii() for c in rest)  # "500+", or a footnote's raised digit
    if code["prefix"] or not is_only_marked:
        return False
    is_year = re.fullmatch(r"(?:19|20)\d\d(?:-\d+)?", code["version"])
    is_written_as_amount = _OF_AN_AMOUNT.search(text, code.start(), number_end)
    describes_noun = text.startswith("-", code.end())  # "52-week"
    return not is_named or bool(is_year or is_written_as_amount or describes_noun)


def _names_before(text: str, start: int, earliest: int) -> tuple[str, ...]:
    match = _WORDS_BEFORE.search(text[max(earliest, start - 70) : start])
    names: list[str] = []
    for word in reversed(match[0].split() if match else []):
        is_designator = word in DESIGNATORS and not names
        if not (is_designator or (is_name(word) and not word.endswith("."))):
            break
        names[:0] = [atom if atom in DESIGNATORS else term(atom) for atom in atoms(word) if atom.isalpha()]
    return tuple(names)
