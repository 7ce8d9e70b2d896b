"""Names that reviewers taught: the indexed name takes their place, for the search and for the judge."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from claimsift.indexing.naming import Names
from claimsift.language.names import name_key, name_words
from claimsift.records import Claim, Detail, Row

_WORD = re.compile(r"(?!(?<=['’])s\b)\w+(?:\.\d\w*)*\+*")  # as `name_key` parts them, with no possessive
_LONGEST_NAME = 24  # words, as a shop's title may have


class TaughtNames:
    def __init__(self, aliases: Mapping[str, str], names: Names) -> None:
        """`aliases` holds the indexed name, by the key of the taught one."""
        self._aliases, self._names = aliases, names

    def set_subjects(self, row: Row, claims: Sequence[Claim]) -> Row:
        """Give the claims their indexed subjects, and return the row with its own."""
        main = self._meant(name_key(row.subject or ""))
        for claim in claims:
            is_short_for_main = set(name_words(claim.subject or "")) <= set(name_words(row.subject or ""))
            if known := self._meant(name_key(claim.subject or "")) or (main if is_short_for_main else None):
                claim.subject = known
            elif taught := self._aliases.get(name_key(claim.subject or row.subject or "")):
                claim.notes = [*claim.notes, f"Its subject was taught to mean {taught}, which no source is about."]
        return row.model_copy(update={"subject": main or row.subject})

    def reword(self, claim: Claim, details: Sequence[Detail]) -> list[Detail]:
        """Set the claim's `resolved_text`, and return its details as the judge is to read them.

        Under another name than the evidence has, a judge would take the claim to be about something else.
        """
        if not (self._aliases and claim.subject):
            return list(details)
        if (statement := self._renamed(claim.statement, claim.subject)) != claim.statement:
            claim.resolved_text = statement
        return [self._renamed_detail(detail, claim.subject) for detail in details]

    def _meant(self, key: str) -> str | None:
        taught = self._aliases.get(key)
        return next(iter(self._names.resolve(taught)), None) if taught else None

    def _renamed_detail(self, detail: Detail, subject: str) -> Detail:
        before = self._renamed(detail.sentence[: detail.start], subject)
        words = self._renamed(detail.words, subject)
        after = self._renamed(detail.sentence[detail.start + len(detail.words) :], subject)
        setting = [self._renamed(part, subject) for part in detail.setting]
        sentence = detail.sentence and before + words + after
        return detail.model_copy(
            update={"words": words, "sentence": sentence, "start": len(before), "setting": setting}
        )

    def _renamed(self, text: str, subject: str) -> str:
        """The text with `subject` in place of each name that was taught to mean it. The longest name wins."""
        words = [(word, name_key(word[0])) for word in _WORD.finditer(text)]
        pieces, reached = [], 0
        for number, (first, _) in enumerate(words):
            following = words[number : number + _LONGEST_NAME]
            keys = accumulate(key for _, key in following)
            ends = [last.end() for (last, _), key in zip(following, keys, strict=True) if self._meant(key) == subject]
            if ends and first.start() >= reached:
                pieces += [text[reached : first.start()], subject]
                reached = ends[-1]
        return "".join(pieces) + text[reached:]
