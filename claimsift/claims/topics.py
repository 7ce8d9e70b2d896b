"""Which named thing each detail of an answer is about."""

import re
from collections.abc import Sequence

from claimsift.claims.sentences import Sentence
from claimsift.documents import Span
from claimsift.language.names import name_key
from claimsift.language.words import has_digit

# What may stand between the start of a clause and the name that it is about.
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,;:(—–]|\b(?:and|but|while|whereas|that|though|although))\s*"
    r"(?:(?:on|with|for|in|at|meet|the|an?|our|your|both|only|new|\w+er)\s+)*$",
    re.IGNORECASE,
)
_JOINS_NAMES = re.compile(r",? (?:(?:and|or|&|vs\.?|versus) )?(?:the )?")


class Topics:
    """Follows the subject through an answer. A name that is only met on the way does not change it."""

    def __init__(self, opening: Sequence[str]) -> None:
        self._current = list(opening)
        self._in_cells: list[str] = []  # the names among a table's headers

    def of_details(self, sentence: Sentence, names: Sequence[Span], details: Sequence[Span]) -> list[list[str]]:
        """For each detail, the names of what it is about. There are several where they are listed together."""
        text = sentence.plain.text
        if sentence.is_cell and sentence.is_title:
            self._in_cells += [text[start:end] for start, end in names]
        elif labelled := [name for name in self._in_cells if name in sentence.label]:
            self._current = [max(labelled, key=lambda name: (has_digit(name), len(name)))]
        groups = [group for group in _listed(text, names) if self._is_topic(sentence, group[0], details)]
        topics = []
        for number, (_, end) in enumerate(details):
            before = [group for group in groups if group[0][0] < end]
            is_fronted = not before and groups and not sentence.is_title  # "At 187 g, the X2 is light."
            group = before[-1] if before else groups[0] if is_fronted else []
            if "respectively" in text and len(group) == len(details):
                group = [group[number]]
            topics.append([text[slice(*span)] for span in group] or self._current)
        if groups:
            self._current = [text[slice(*span)] for span in groups[-1]]
        return topics

    def _is_topic(self, sentence: Sentence, name: Span, details: Sequence[Span]) -> bool:
        if any(start <= name[0] and name[1] <= end for start, end in details) and not sentence.is_title:
            is_clause = any(start == name[0] and end > name[1] for start, end in details)
            if not is_clause:
                return False
        return sentence.is_title or bool(_OPENS_CLAUSE.search(sentence.plain.text[: name[0]][-60:]))


def _listed(text: str, names: Sequence[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    for name in names:
        gap = text[groups[-1][-1][1] : name[0]] if groups else ""
        is_contrast = gap.startswith(",") and bool(re.match(r"Unlike|Compared|Like", text))
        if _JOINS_NAMES.fullmatch(gap) and not is_contrast:
            groups[-1].append(name)
        else:
            groups.append([name])
    return groups


def wording_of(subject: str, text: str) -> str:
    """A name as a sentence would open with it: with its article, if the text gives it one."""
    shown = re.sub(r" \([a-z][^()]*\)$", "", subject)  # "Ada Voss (painter)"
    return f"The {shown}" if re.search(rf"\b[Tt]he {re.escape(shown)}", text) else shown


def is_named(subject: str, text: str) -> bool:
    return name_key(subject) in name_key(text)
