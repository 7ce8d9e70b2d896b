"""One phrase worded as a sentence that stands alone, with the phrases that it hangs on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.clauses import Clause
from claimsift.agent.splitter.details import is_padding, measured_body, short_body
from claimsift.agent.splitter.phrases import Phrase
from claimsift.agent.splitter.tokens import Tag, Token
from claimsift.language.values import DATE

_TAKES_AN = re.compile(r"(?i:[aei]|o(?!ne)|u(?!s|ni)|hour|hon)|8|1[18](?!\d)|(?!SIM|LAN|RAM)[FHLMNRSX][A-Z\d]")


@dataclass(frozen=True)
class Referent:
    """What a clause is about."""

    wording: str  # "The Aurora X2's battery"
    subject: str | None = None  # "Aurora X2"
    part: str = ""  # "battery"
    whole: str = ""  # "The Aurora X2"
    is_person: bool = False
    is_other: bool = False  # whether `part` is surely not the whole. In "The phone weighs…" it may well be.


def spell(tokens: Iterable[Token]) -> str:
    return re.sub(r" (?=[,;:)]|'s\b)|(?<=\() ", "", " ".join(token.text for token in tokens))


def polished(text: str) -> str:
    """Mend the articles and the capital that cutting words out has upset."""
    text = re.sub(r"\ban? (?=(\w+))", lambda m: "an " if _TAKES_AN.match(m[1]) else "a ", " ".join(text.split()))
    return (text[:1].upper() + text[1:] if text.split()[0].islower() else text) + "."


class Wording:
    def __init__(self, clause: Clause, referent: Referent) -> None:
        self._clause, self._referent = clause, referent

    def sentence(self, phrase: Phrase, body: list[Token]) -> str:
        """The claim that a phrase makes, with `body` for its noun phrase."""
        predicate = f"{self._predicate(phrase, body)} {spell(self._clause.condition_on(phrase))}"
        if self._clause.is_command and predicate.split()[0] not in ("has", "is", "was"):
            name = re.sub("^The ", "the ", self._referent.wording) if self._referent.subject else "it"
            return polished(re.sub(r"\bit\b", lambda _: name, predicate, count=1))
        return polished(f"{self._referent.wording} {predicate}")

    def _predicate(self, phrase: Phrase, body: list[Token]) -> str:
        lead = [token for token in phrase.lead if token.word not in words.FILLER_ADVERBS]
        parent, nouns = phrase.parent, noun_phrase(body, is_had=phrase.first_word in ("", "with"))
        if any(token.word == "nor" for token in phrase.joint) and not (phrase.sibling or phrase).denies(in_lead=True):
            nouns = f"no {nouns}"
        if parent is None or parent in self._clause.setting or self._skips_to_subject(phrase, parent):
            return f"{self._as_main_verb(phrase, lead)} {nouns}"
        if phrase.in_brackets and not lead:
            return f"{self._predicate(parent, parent.body)} ({nouns})"
        if phrase.first_word in ("including", "like") and not phrase.lead[1:]:
            while parent.parent and parent.first_word == "in" and not parent.is_plain:
                parent = parent.parent  # "newspapers in Kenya, including…"
            if self._referent.is_person or all(map(is_padding, parent.body)):
                return self._predicate(parent, body)  # "starred in films such as X" is "starred in X"
        place = parent.lead[-1].text if parent.lead else ""
        if place in ("on", "in") and all(token.tag is Tag.VALUE for token in parent.body) and not phrase.is_verbal:
            stem = self._predicate(parent, []).removesuffix(f" {place} ")  # "born on 4 May" + "in Oslo"
        else:
            kept = measured_body(parent) if phrase.first_word == "of" else short_body(parent)
            stem = self._predicate(parent, kept + parent.tail)
        return f"{stem} {_lowered(lead)} {nouns}"

    def _skips_to_subject(self, phrase: Phrase, parent: Phrase) -> bool:
        """ "is a phone with a camera" is said more simply as "has a camera"."""
        describes = phrase.leads_with(Tag.RELATIVE) or phrase.first_word in words.HAVING - {"including"} | {"with"}
        is_participle = phrase.is_verbal and phrase.lead[0].tag is not Tag.PREPOSITION
        return self._clause.classifies(parent) and (describes or is_participle)

    def _as_main_verb(self, phrase: Phrase, lead: list[Token]) -> str:
        lead = [token for token in lead if token.tag is not Tag.RELATIVE]
        first = lead[0].word if lead else ""
        if not lead and phrase.in_brackets:
            is_life = self._referent.is_person and phrase.is_date
            return ("died in" if phrase.sibling else "was born in") if is_life else ""

        if all(token.tag is Tag.NOT for token in lead):
            is_thing = bool(phrase.body) and phrase.body[-1].tag is not Tag.ADJECTIVE
            is_labelled = self._referent.part and not self._clause.subject
            is_thing = is_thing and not (self._referent.is_person and self._clause.subject)
            return f"{'has' if is_thing and not is_labelled and not self._clause.classifies(phrase) else 'is'} {first}"
        if any(token.tag in (Tag.VERB, Tag.AUXILIARY) for token in lead[:2]) and first != "to":
            return _lowered(lead)
        if first in ("with", "besides", "paired", "coupled") or (first in words.HAVING and first.endswith("ing")):
            return "has " + _lowered([token for token in lead[1:] if token.word != "with"])
        if first in ("weighing", "measuring", "costing", "running", "lasting"):
            return {"measuring": "measures", "running": "runs"}.get(first, first[:-3] + "s") + " " + _lowered(lead[1:])
        is_past = self._referent.is_person or phrase.is_date
        return ("was " if is_past else "is ") + _lowered(lead[1:] if first == "at" else lead)


def _lowered(lead: list[Token]) -> str:
    return " ".join(token.text.lower() for token in lead)


def noun_phrase(body: list[Token], is_had: bool = False) -> str:
    """ "With its steel case" turns into "has a steel case", and a word that opened the sentence loses its capital."""
    if not body or body[0].tag in (Tag.NAME, Tag.SUBJECT):
        return spell(body)
    first = body[0]
    if first.value and (first.value.dimension == DATE or not first.text.split()[0][1:].islower()):
        return spell(body)
    is_owned = is_had and first.word in ("its", "their", "this")
    word = ("" if body[-1].word.endswith("s") else "a") if is_owned else first.text[0].lower() + first.text[1:]
    return spell([replace(first, text=word), *body[1:]])
