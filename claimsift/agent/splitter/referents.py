"""What an answer is about from clause to clause, so that "it" and "the battery" can be named."""

import re
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.clauses import Clause
from claimsift.agent.splitter.details import is_padding, subject_modifiers
from claimsift.agent.splitter.tokens import CONTENT, Tag, Token
from claimsift.agent.splitter.wording import Referent, spell
from claimsift.language.lexicon import is_common, usual_tag
from claimsift.language.names import are_siblings, looks_proper, name_key, name_words
from claimsift.language.words import term

_PERSONAL = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b")
_THIRD_PERSON = ("it", "he", "she", "they", "this", "these", "both", "that", "each")


class Topic:
    """The thing that pronouns stand for. It changes when a clause opens with another name."""

    def __init__(self, subject: str | None, text: str) -> None:
        self.is_person = bool(_PERSONAL.search(text))
        self._text = text
        self._current: Referent | None = self._named(subject) if subject else None
        self._is_fixed = subject is not None
        self._previous: Referent | None = None
        self._category = ""  # "smartphone", after "The X2 is a smartphone"

    @property
    def subject(self) -> str | None:
        return self._current.subject if self._current else None

    def whole(self) -> Referent:
        return self._current or Referent("It")

    def part(self, noun: str) -> Referent:
        """One attribute of the topic, as a label or a table row names it."""
        whole = self._current
        return (
            replace(whole, wording=f"{whole.wording}'s {noun}", part=noun)
            if whole
            else Referent(f"The {noun}", part=noun)
        )

    def switch(self, name: str) -> None:
        if not self.is_short_for(name):
            earlier = self._previous if self._previous and _is_short_for(name, self._previous.subject) else None
            self._previous, self._current, self._category = self._current, earlier or self._named(name), ""

    def is_short_for(self, name: str) -> bool:
        return _is_short_for(name, self.subject)

    def referents(self, clause: Clause) -> list[Referent]:
        """What a clause is about. Several, for "Both weigh 200 g"."""
        details = [
            token for phrase in clause.subject for modifier in subject_modifiers(phrase) for token in modifier.tokens
        ]
        tokens = [t for phrase in clause.subject for t in phrase.tokens if t not in details]
        tokens = [token for token in tokens if token.word not in words.FILLER_ADVERBS]
        tokens = list(dropwhile(lambda token: token.tag in (Tag.COMMA, Tag.AND, Tag.BREAK), tokens))
        is_pair = self._follow_names(clause) == 2 and clause.subject[-1].joined_by(Tag.AND)
        first = tokens[0].word if tokens else "it"
        if self._previous and (is_pair or first == "both" or (first == "they" and not self.is_person)):
            return [self._previous, self.whole()]
        referent = self._referent(tokens, first, has_details=bool(details))
        if referent.part and not self.is_person:
            referent = replace(referent, is_other=self._is_other(tokens, referent))
        elif clause.predicate and clause.predicate[0].first_word in words.BE:
            self._category = self._category or clause.predicate[0].last_noun
        return [referent]

    def _follow_names(self, clause: Clause) -> int:
        """Switch to the subjects that a clause names before its verb, and count those in its own subject."""
        named = [t.text for phrase in clause.subject for t in phrase.body if t.tag is Tag.SUBJECT]
        unknown = [_as_name(phrase.body) for phrase in clause.subject if phrase.body and not phrase.lead]
        named = named or (unknown if len(unknown) == 2 and all(unknown) else [])
        fronted = [t.text for phrase in clause.fronted for t in phrase.body if t.tag is Tag.SUBJECT]
        if self.subject is None:  # "At Corvane, staff…"
            fronted += [_as_name(p.body) for p in clause.fronted[:1] if p.body and p.first_word in ("at", "under")]
            fronted += [_owner(phrase.body) for phrase in clause.subject[:1]]
        for name in filter(None, named or fronted[:1]):
            self.switch(name)
        self._demote_other_names(clause)
        return len(named)

    def _is_other(self, tokens: list[Token], referent: Referent) -> bool:
        """ "Its remote" is not the subject itself, nor is "the remote" once the answer has spoken of "a remote"."""
        is_possessed = any(token.word == "'s" and after.tag is not Tag.SUBJECT for token, after in pairwise(tokens))
        if referent.subject is None or is_possessed or any(token.word in ("its", "each", "for") for token in tokens):
            return True
        before = self._text[: max(self._text.find(spell(tokens)), 0)][-1000:]
        return bool(
            re.search(rf"\b(?:with|has|includes|and) an? (?:[\w-]+ ){{0,3}}{re.escape(tokens[-1].text)}\b", before)
        )

    def _demote_other_names(self, clause: Clause) -> None:
        """A known name after the verb is a detail like any other: "works with the X3"."""
        for token in (token for phrase in clause.predicate for token in phrase.body if token.tag is Tag.SUBJECT):
            if self.subject is None:
                self.switch(token.text)
            elif not self.is_short_for(token.text):
                token.tag, token.is_rival = Tag.NAME, True

    def _referent(self, tokens: list[Token], first: str, has_details: bool) -> Referent:
        whole, written = self._current, spell(tokens)
        part = " ".join(token.text for token in tokens if not is_padding(token) and token.tag is not Tag.SUBJECT)
        if len(tokens) <= 1 and first in _THIRD_PERSON:
            return whole or Referent(written or "It")
        if whole and any(token.tag is Tag.SUBJECT for token in tokens):
            return replace(whole, wording=written, part=part) if part and not self._is_category(tokens[-1]) else whole
        if first in words.PRONOUNS | {"our", "my", "your"}:
            return replace(whole or Referent(""), wording=written, part=part)
        if named := self._named_referent(tokens, part):
            return named
        if whole is None or (whole.subject is None and first == "the"):
            self._current = whole or Referent(written, whole=written)
            return Referent(written, part=part, whole=written)
        return self._part_referent(whole, tokens, part, has_details)

    def _named_referent(self, tokens: list[Token], part: str) -> Referent | None:
        """For a subject that is a name which the sources do not know as it stands."""
        whole, written, name = self.whole(), spell(tokens), _as_name(tokens)
        is_short = len(tokens) == 2 and tokens[1].tag is Tag.NAME  # "The XS", after the full name
        if is_short and any(r and _is_short_for(tokens[1].text, r.subject) for r in (whole, self._previous)):
            self.switch(tokens[1].text)
            return self.whole()
        if not name or (whole.subject and name.isupper() and name.isalpha()):
            return None
        if whole.subject and not self.is_short_for(name) and not are_siblings(name, whole.subject):
            if not (self._is_fixed or self.is_person):
                return Referent(written, name, whole=written)  # another party, or a part with a name of its own
            is_own_name = set(name_words(name)) & set(name_words(whole.subject))
            return replace(whole, wording=written, part="" if is_own_name else part)
        self.switch(name)
        return self.whole() if self.is_person else replace(self.whole(), wording=written)

    def _part_referent(self, whole: Referent, tokens: list[Token], part: str, has_details: bool) -> Referent:
        """For a subject such as "its battery", "the device" or "side effects"."""
        first, written = tokens[0], spell(tokens)
        rest = spell(tokens[1:]) if first.tag is Tag.DETERMINER else written
        rest = rest[:1].lower() + rest[1:] if first.tag in (Tag.NOUN, Tag.ADJECTIVE) else rest
        if first.word in words.POSSESSIVES:
            return replace(self.part(rest), part=part)
        is_this = first.word == "this" and len(tokens) == 2 and not self.is_person
        if is_this or (first.tag is Tag.DETERMINER and len(tokens) <= 3 and self._is_category(tokens[-1])):
            return whole
        if whole.subject and name_key(whole.subject) in name_key(written):
            others = [word for word in part.split() if name_key(word) not in name_key(whole.subject)]
            return replace(whole, wording=written, part=" ".join(others))
        if whole.subject and has_details and first.word in ("a", "an"):  # "A 250 W motor gives…"
            return replace(self.part(rest), part="")
        if whole.subject is None or self.is_person or (first.tag in (Tag.DETERMINER, Tag.NOT) and first.word != "the"):
            return replace(whole, wording=self.fill_pronouns(written), part=part)
        # "The X2 battery" and "The X2 phone" both read well, so it need not be known which of them is a part.
        return replace(whole, wording=whole.wording + (" " if len(tokens) == 2 else "'s ") + rest, part=part)

    def _is_category(self, token: Token) -> bool:
        """Whether a noun stands for the subject itself: "device", or "phone" after "is a smartphone"."""
        noun = token.word.removesuffix("s")
        return bool(noun) and (self._category.endswith(noun) or term(noun) in words.STAND_INS)

    def fill_pronouns(self, text: str) -> str:
        """Name the topic at the first pronoun that stands for it."""
        if not self._current or set(name_words(text)) & set(name_words(self.subject or "")) - {"the", "of"}:
            return text
        pattern = (
            r"\b(?:he|she|him|his|her)\b|^(?:its?|they|their)\b"
            if self.is_person
            else r"\b(?:its?|he|she|his|her)\b|^the(?:y|ir)\b"
        )
        if not (match := re.search(pattern, text, re.IGNORECASE)):
            return text
        word, following = match[0].lower(), text[match.end() :].split()[:1]
        is_possessive = word in words.POSSESSIVES and not (
            word == "her" and (not following or following[0] in words.DETERMINERS | words.PREPOSITIONS | {"."})
        )
        name = self._current.wording if match.start() == 0 else re.sub("^The ", "the ", self._current.wording)
        return text[: match.start()] + name + ("'s" if is_possessive else "") + text[match.end() :]

    def _named(self, name: str) -> Referent:
        shown = re.sub(r" \([a-z][^()]*\)$", "", name)  # "Ada Voss (painter)"
        before = re.search(r"(\b[Tt]he )?" + re.escape(shown), self._text)
        wording = f"The {shown}" if before and before[1] else shown
        return Referent(wording, name, whole=wording, is_person=self.is_person)


def _as_name(tokens: list[Token]) -> str:
    """The name that a subject consists of: "Zenith Q5" in "The new Zenith Q5 kettle"."""
    content = [token for token in tokens if token.tag in (*CONTENT, Tag.PREPOSITION)]
    content = list(dropwhile(lambda token: token.tag is Tag.ADJECTIVE, content))
    if not content or content[0].tag is not Tag.NAME or tokens[0].word in words.POSSESSIVES:
        return ""
    run = list(takewhile(lambda token: token.tag is Tag.NAME or token.text[0].isdigit(), content))
    name = " ".join(token.text for token in run)
    is_acronym = name.isupper() and (name.isalpha() or name[0].isdigit())  # "NFC" and "5G", but not "X2"
    is_model = len(run) > 1 or (looks_proper(name) and not is_acronym)
    is_all = len(run) == len(content) and (is_model or not is_acronym or len(tokens) == 1)
    return name if is_all or (is_model and any(c.isdigit() for c in name)) else ""


def _is_short_for(name: str, subject: str | None) -> bool:
    return set(name_words(name)) <= set(name_words(subject or "")) and not are_siblings(name, subject or "")


def _owner(tokens: list[Token]) -> str:
    """The name in "Corvane's policy" or "the Tokyo subway"."""
    tokens = tokens[1:] if tokens[:1] and tokens[0].word == "the" else tokens
    name = list(takewhile(lambda token: token.tag is Tag.NAME, tokens))
    rest = tokens[len(name) :]
    if not name or not rest or rest[-1].tag is not Tag.NOUN or any(token.tag is Tag.NAME for token in rest):
        return ""
    is_proper = name[0].text.istitle() and name[0].text.isalpha() and usual_tag(name[0].text) == "NNP"
    is_proper = is_proper and not is_common(name[0].text) and not name[0].text.endswith(("ish", "ese", "an", "ch"))
    return spell(name) if rest[0].word == "'s" or is_proper else ""  # but "Scottish law" is no one's
