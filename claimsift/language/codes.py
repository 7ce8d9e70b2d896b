"""Codes and versions: "IP68", "Bluetooth 5.3", "type 2". They are equal or not, and never rounded."""

import re
from dataclasses import dataclass

from claimsift.language.lexicon import usual_tag
from claimsift.language.words import FUNCTION_WORDS, atoms, term

DESIGNATORS = frozenset("version type class grade category level series model size phase stage tier part gen".split())
_CODE = re.compile(
    r"(?P<prefix>(?:[^\W\d_]{1,20}[-/]?){0,3}?)(?P<version>\d[^\W_]{0,20}(?:[.-]\d[^\W_]{0,20}){0,4}\+?)"
)
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4"}
_WORDS_BEFORE = re.compile(r"(?:[^\W_][\w.+®™-]{0,24}[ \u00a0]){1,4}$")


@dataclass(frozen=True)
class Code:
    names: tuple[str, ...]  # the terms of the name before it, nearest last
    prefix: str  # the letters that touch its digits: "ip" in "IP68"
    version: str

    def is_parallel(self, other: "Code") -> bool:
        """Whether the two are alternatives for one condition, as "2G" and "3G" are."""
        ending = self.version.lstrip("0123456789.")
        return self.shares_family(other) or bool(ending) and ending == other.version.lstrip("0123456789.")

    def shares_family(self, other: "Code") -> bool:
        """Whether the two are versions of one thing."""
        names = {name for name in self.names if len(name) > 1} - DESIGNATORS
        if names & {*other.names, other.prefix} or self.prefix in other.names:
            return ("." in self.version) == ("." in other.version) or self.names[-1:] == other.names[-1:]
        if self.prefix and self.prefix == other.prefix:
            return len(self.prefix) > 1 or not (self.names or other.names)
        return bool(self.names) and self.names == other.names

    def is_same(self, other: "Code") -> bool:
        """Whether `other` is this version or a more exact one: "4.4" is "4.4.2", and "5.0" is "5"."""
        ours, theirs = (re.sub(r"(\.0)+$", "", code.version) for code in (self, other))
        is_version = ours == theirs or other.version.startswith(self.version + ".")
        is_version = is_version or bool(
            re.fullmatch(re.escape(self.version) + r"(?:-\w+|[a-z]{2,}\d+|\+)", other.version)
        )
        return is_version and (self.prefix == other.prefix or not self.prefix or not other.prefix)


def read_code(text: str, start: int, number_end: int | None, earliest: int) -> tuple[int, Code] | None:
    """The code at `start`, and where it ends.

    `number_end` is where a plain number there would end, and `earliest` where its name may begin.
    """
    names = _names_before(text[max(earliest, start - 70) : start])
    if (roman := re.match(r"I{1,3}\b|IV\b", text[start : start + 4])) and names[-1:] and names[-1] in DESIGNATORS:
        return start + roman.end(), Code(names, "", _ROMAN[roman[0]])
    if not (match := _CODE.match(text, start)):
        return None
    version, letters = match["version"].lower(), atoms(match["prefix"].replace("ƒ", "f"))
    if not letters and number_end is not None and number_end >= match.end():
        is_year = re.fullmatch(r"(?:19|20)\d\d(?:-\d+)?", version)
        is_plain = (
            not re.search(r"\d,\d|[x×]|by|to", text[start:number_end]) and text[match.end() : match.end() + 1] != "-"
        )
        if not names or is_year or not is_plain:
            return None
    prefix = letters.pop() if letters and match["prefix"][-1] != "-" else ""
    names += tuple(map(term, letters))
    if prefix in ("v", "ver") or len(prefix) > 3:
        names, prefix = names + (() if prefix in ("v", "ver") else (term(prefix),)), ""
    return match.end(), Code(names, prefix, version)


def _names_before(window: str) -> tuple[str, ...]:
    match = _WORDS_BEFORE.search(window) if window[-1:] in (" ", "\u00a0") else None
    names: list[str] = []
    for word in reversed(match[0].split() if match else []):
        is_name = any(c.isupper() for c in word) and not word.endswith(".")
        is_name = is_name and (word.isupper() or usual_tag(word.lower())[:2] not in ("VB", "IN", "RB") or word == "Go")
        if word.lower() in FUNCTION_WORDS or word[0].isdigit() or not (is_name or word in DESIGNATORS and not names):
            break
        names[:0] = [atom if atom in DESIGNATORS else term(atom) for atom in atoms(word) if atom.isalpha()]
    return tuple(names)
