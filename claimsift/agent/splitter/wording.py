"""A clause's phrases worded as claims that stand alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.clauses import Clause
from claimsift.agent.splitter.details import Modifier, find_modifiers, is_bare_count, is_padding, is_praise
from claimsift.agent.splitter.phrases import Phrase
from claimsift.agent.splitter.tagging import CONTENT, Tag, Token
from claimsift.language.words import term
from claimsift.records import Claim, Detail


@dataclass(frozen=True)
class Referent:
    """What a clause is about."""

    wording: str  # "The Aurora X2's battery"
    subject: str | None = None  # "Aurora X2"
    part: str = ""  # "battery"
    whole: str = ""  # "The Aurora X2"
    is_person: bool = False


def word_clause(clause: Clause, referent: Referent) -> Iterator[Claim]:
    writer = _Writer(clause, referent)
    for phrase in clause.subject[:1]:
        yield from writer.subject_claims(phrase)
    for phrase in clause.fronted + clause.predicate:
        yield from writer.claims(phrase)
    yield from writer.condition_claims()


def spell(tokens: Iterable[Token]) -> str:
    return re.sub(r" (?=[,;:)]|'s\b)|(?<=\() ", "", " ".join(token.text for token in tokens))


def _content(tokens: Iterable[Token]) -> str:
    return " ".join(
        token.text
        for token in tokens
        if not is_padding(token)
        and token.tag is not Tag.SUBJECT
        or token.tag in (Tag.VERB, Tag.PARTICIPLE)
        and not is_padding(token)
    )


class _Writer:
    def __init__(self, clause: Clause, referent: Referent) -> None:
        self.clause, self.referent = clause, referent
        self.condition = [token for phrase in clause.conditions for token in phrase.tokens]
        self.condition = (
            self.condition[1:] if self.condition[:1] and self.condition[0].tag is Tag.COMMA else self.condition
        )
        self.setting = [p for p in clause.fronted if self._sets_scene(p)]
        for phrase in clause.fronted:
            if not phrase.parent and clause.predicate and phrase.lead and self._hangs_on_verb(phrase):
                phrase.parent = clause.predicate[0]

    @staticmethod
    def _hangs_on_verb(phrase: Phrase) -> bool:
        is_measure = phrase.first_word == "at" and phrase.holds(Tag.VALUE)
        return phrase.lead[0].tag is Tag.PREPOSITION and phrase.first_word not in ("with", "besides") and not is_measure

    def _sets_scene(self, phrase: Phrase) -> bool:
        """Whether a phrase such as "For photos," only says what the rest is about."""
        is_introduction = phrase.holds(Tag.SUBJECT) and not phrase.holds(Tag.VALUE)
        is_topic = bool(self.clause.predicate) and phrase.first_word in words.PREPOSITIONS - {"with"} | {"regarding"}
        return is_introduction or (
            is_topic and phrase.is_plain and len(_content(phrase.body).split()) < 2 and not phrase.is_verbal
        )

    def subject_claims(self, phrase: Phrase) -> Iterator[Claim]:
        """The values in a subject such as "Its 6,600 mAh battery"."""
        modifiers = subject_modifiers(phrase)
        head = [t for t in _without(phrase.body, modifiers) if t.tag in CONTENT and t.tag is not Tag.SUBJECT]
        for modifier in modifiers:
            article = "" if is_bare_count(modifier.tokens[0]) or head[-1].word.endswith("s") else "a"
            text = f"{self.referent.whole or 'It'} has {article} {spell(modifier.tokens)} {spell(head)}"
            yield self._claim(text, modifier.tokens, Detail(words=spell(modifier.tokens), attribute=_content(head)))

    def condition_claims(self) -> Iterator[Claim]:
        """A value in a condition after the verb is a detail too: "only if it lasts 30 minutes"."""
        if not self.clause.predicate:
            return
        main = self.clause.predicate[0]
        for token in self.condition:
            if token.tag is Tag.VALUE and token.start > main.tokens[0].start:
                attribute = _content(t for t in self.condition if t is not token)
                detail = Detail(words=token.text, attribute=attribute, owner=_content(main.body))
                yield self._claim(self._sentence(main, main.body + main.tail), [token], detail)

    def claims(self, phrase: Phrase) -> Iterator[Claim]:
        if phrase in self.setting:
            return
        body = phrase.body + phrase.shared_head
        modifiers = find_modifiers(body)
        head = _without(body, modifiers)
        facts = [m for m in modifiers if not m.is_praise and m.tokens[0] in phrase.body]
        praise = [token for m in modifiers if m.is_praise for token in m.tokens]
        is_opinion = not phrase.holds(Tag.VALUE, Tag.NAME) and self._is_opinion(phrase, praise)
        if is_opinion:
            spoken = self._own_lead(phrase) + phrase.body + phrase.tail
            if any(map(is_praise, spoken)) or not self._has_children(phrase):
                yield self._claim(self._sentence(phrase, body + phrase.tail), _trim(spoken), None)
            return
        if praise and not all(map(is_padding, head)):
            yield self._claim(self._sentence(phrase, _without(body, facts)), praise, None)
        for modifier in facts:
            others = [m for m in modifiers if m is not modifier]
            if is_bare_count(modifier.tokens[0]):
                others = [m for m in others if m.tokens[0].tag is not Tag.NAME]  # "four USB ports" counts those alone
            kept = _without(body, others)
            attribute = _without(kept, [modifier]) + (phrase.tail if modifier.tokens[0].tag is Tag.VALUE else [])
            detail = self._detail(phrase, modifier.tokens, attribute)
            yield self._claim(self._sentence(phrase, kept + phrase.tail), modifier.tokens, detail)
        if self._head_is_a_detail(phrase, head, facts):
            spoken = _trim([t for t in head if t in phrase.body] if facts else _without(phrase.body, modifiers))
            verbs = [t for t in self._own_lead(phrase) if not is_padding(t)]
            if not facts and (not spoken or all(map(is_padding, spoken)) or not phrase.holds(Tag.NAME, Tag.VALUE)):
                spoken = (verbs if not _content(spoken) else []) + spoken
            if spoken:
                detail = self._detail(phrase, spoken, phrase.shared_head)
                whole = [*(verbs if not facts else []), *spoken, *(phrase.tail if not facts else [])]
                yield self._claim(self._sentence(phrase, head + phrase.tail), whole, detail)

    def _own_lead(self, phrase: Phrase) -> list[Token]:
        return [] if phrase.sibling else [t for t in phrase.lead if t.tag in (Tag.VERB, Tag.PARTICIPLE, Tag.ADJECTIVE)]

    def _has_children(self, phrase: Phrase, *leads: str) -> bool:
        children = [p for p in self.clause.predicate + self.clause.fronted if p.parent is phrase]
        return any(not leads or child.first_word in leads for child in children)

    def _is_opinion(self, phrase: Phrase, praise: list[Token]) -> bool:
        """Praise of the subject as a whole, or of what it is like to use. "A sleek steel case" still has a fact in it."""
        if any(map(is_praise, phrase.lead)) or (phrase.body and is_praise(phrase.body[-1])):
            return True
        nouns = [token for token in phrase.body if token.tag is Tag.NOUN and not is_padding(token)]
        if any(term(token.word) in words.PRAISE_NOUNS for token in nouns) and not self.referent.is_person:
            return True
        is_purpose = phrase.first_word in ("for", "to") or self._is_classifying(phrase)
        if (
            phrase.parent
            and phrase.parent.is_plain
            and not phrase.is_finite
            and phrase.first_word in ("for", "to", "in")
        ):
            return bool(praise) or any(map(is_praise, phrase.parent.tokens)) and not self.referent.is_person
        return bool(praise) and (is_purpose or len(nouns) < 2 or phrase.leads_with(Tag.PARTICIPLE))

    def _head_is_a_detail(self, phrase: Phrase, head: list[Token], facts: list[Modifier]) -> bool:
        nouns = [token for token in head if not is_padding(token)]
        if facts:
            return facts[-1].tokens[0].tag is Tag.ADJECTIVE and sum(token.tag is Tag.NOUN for token in nouns) > 1
        if self._has_children(phrase, "of", "including", "like") and phrase.is_plain:
            return False
        if self._is_classifying(phrase) and not self.referent.is_person and self._has_children(phrase):
            return len(nouns) > 2  # "is a phone with…" only leads up to its details
        return bool(nouns) or (not self._has_children(phrase) and bool(phrase.body or self._own_lead(phrase)))

    def _is_classifying(self, phrase: Phrase) -> bool:
        """Whether a phrase says what the subject is: "is a compact phone"."""
        verbs = [token.word for token in phrase.lead if token.tag is not Tag.ADVERB]
        is_apposition = not phrase.lead and not phrase.in_brackets and (bool(self.clause.subject) or bool(self.setting))
        is_apposition = is_apposition and (not phrase.parent or phrase.parent in self.setting)
        return phrase.holds(Tag.DETERMINER) and (
            is_apposition or not phrase.parent and bool(verbs) and set(verbs) <= words.BE
        )

    def _detail(self, phrase: Phrase, tokens: list[Token], attribute: list[Token]) -> Detail:
        own = [t for t in phrase.lead if t not in tokens] + attribute
        owners: list[str] = []
        negated = _is_negated(phrase)
        ancestor, is_measure = phrase.parent, phrase.first_word == "of" or phrase.in_brackets and not phrase.lead
        while ancestor:
            negated = negated or (_is_negated(ancestor) and ancestor.is_plain and not phrase.leads_with(Tag.RELATIVE))
            described = ancestor.lead + _short(ancestor) + ancestor.tail
            if is_measure:
                own, is_measure = own + described, False
            elif not self._is_classifying(ancestor) or self.referent.part:
                owners.append(_content(described))
            ancestor = ancestor.parent
        owners += [self.referent.part, *(_content(p.body) for p in self.setting), _content(self.condition)]
        owners = [owner for owner in owners if owner]
        described_as = _content(own) or (owners.pop(0) if owners and tokens[0].tag is not Tag.NOUN else "")
        return Detail(words=spell(tokens), attribute=described_as, owner=" ".join(owners), negated=negated)

    def _sentence(self, phrase: Phrase, body: list[Token]) -> str:
        return f"{self.referent.wording} {self._predicate(phrase, body)} {spell(self.condition)}"

    def _predicate(self, phrase: Phrase, body: list[Token]) -> str:
        lead = [token for token in phrase.lead if token.word not in words.FILLER_ADVERBS]
        parent, noun_phrase = phrase.parent, spell(body)
        if any(token.word == "nor" for token in phrase.joint) and not _is_negated(phrase.sibling or phrase):
            noun_phrase = f"no {noun_phrase}"
        if parent and parent not in self.setting and not self._skips_to_subject(phrase, parent):
            if phrase.in_brackets and not lead:
                return f"{self._predicate(parent, parent.body)} ({noun_phrase})"
            if phrase.first_word in ("including", "like") and all(map(is_padding, parent.body)):
                return self._predicate(parent, body)
            stem = self._predicate(parent, _short(parent) + parent.tail)
            if (
                all(token.tag is Tag.VALUE for token in parent.body)
                and parent.lead[-1:]
                and parent.lead[-1].word in ("on", "in")
            ):
                stem = self._predicate(parent, []).removesuffix(f" {parent.lead[-1].text} ")  # "born on…" + "in Oslo"
            return f"{stem} {_lowered(lead)} {noun_phrase}"
        return f"{self._as_main_verb(phrase, lead)} {noun_phrase}"

    def _skips_to_subject(self, phrase: Phrase, parent: Phrase) -> bool:
        """ "is a phone with a camera" is said more simply as "has a camera"."""
        describes = phrase.leads_with(Tag.RELATIVE) or phrase.first_word in words.HAVING - {"including"} | {"with"}
        return self._is_classifying(parent) and (
            describes or phrase.is_verbal and phrase.lead[0].tag is not Tag.PREPOSITION
        )

    def _as_main_verb(self, phrase: Phrase, lead: list[Token]) -> str:
        lead = [token for token in lead if token.tag is not Tag.RELATIVE]
        first = lead[0] if lead else None
        if first is None and phrase.in_brackets:
            return ""
        if first is None or first.tag is Tag.NOT and len(lead) == 1:
            is_noun = phrase.body[-1:] and phrase.body[-1].tag is not Tag.ADJECTIVE and not self._is_classifying(phrase)
            is_label = self.referent.part and not self.clause.subject
            return ("has " if is_noun and not is_label else "is ") + _lowered(lead)
        if first.tag in (Tag.VERB, Tag.AUXILIARY) or phrase.is_finite:
            return _lowered(lead)
        if (
            first.word in ("with", "besides")
            or first.word in words.HAVING
            and not first.word.endswith(("red", "led", "en"))
        ):
            return "has " + _lowered([token for token in lead[1:] if token.word not in ("with", "by")])
        if first.word in ("paired", "coupled"):
            return "has"
        if first.word == "weighing":
            return "weighs " + _lowered(lead[1:])
        is_past = self.referent.is_person or any(t.value and t.value.dimension == "date" for t in phrase.body)
        return ("was " if is_past else "is ") + _lowered(lead[1:] if first.word == "at" else lead)

    def _claim(self, text: str, tokens: list[Token], detail: Detail | None) -> Claim:
        text = " ".join(text.split())
        text = re.sub(
            r"\b([Aa])n? (?=(\w+))", lambda m: f"{m[1]}{'n' if _takes_an(m[2]) else ''} " if m[1] == "a" else m[0], text
        )
        return Claim(
            text=text[:1].upper() + text[1:] + "." if text.split()[0].islower() else text + ".",
            span=(min(t.start for t in tokens), max(t.end for t in tokens)),
            subject=self.referent.subject,
            subjective=detail is None,
            detail=detail,
        )


def subject_modifiers(phrase: Phrase) -> list[Modifier]:
    """The details packed into a subject that is a part of something: "its six cores"."""
    if not phrase.body or phrase.body[0].tag is not Tag.DETERMINER or phrase.body[-1].tag is not Tag.NOUN:
        return []
    modifiers = find_modifiers(phrase.body)
    is_owned = phrase.body[0].word in words.POSSESSIVES
    kinds = (Tag.VALUE, Tag.ADJECTIVE) if is_owned else (Tag.VALUE,)
    return [m for m in modifiers if m.tokens[0].tag in kinds and not m.is_praise and not _is_year(m.tokens[0])]


def _is_year(token: Token) -> bool:
    return token.value is not None and token.value.dimension == "date"


def _is_negated(phrase: Phrase) -> bool:
    return any(token.tag is Tag.NOT or token.word in words.LACKING for token in phrase.lead + phrase.joint)


def _without(tokens: list[Token], modifiers: Iterable[Modifier]) -> list[Token]:
    dropped = {id(token) for modifier in modifiers for token in modifier.tokens}
    kept = [token for token in tokens if id(token) not in dropped]
    return kept[1:] if kept[:1] and kept[0].word == "of" else kept


def _short(phrase: Phrase) -> list[Token]:
    """A noun phrase without its details, so that their errors stay out of the claims that hang on it."""
    body = phrase.body + phrase.shared_head
    head = _without(body, find_modifiers(body))
    return head if any(not is_padding(token) for token in head) else [t for t in body if not is_praise(t)]


def _trim(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.tag is not Tag.DETERMINER] or tokens


def _lowered(lead: list[Token]) -> str:
    return " ".join(token.text.lower() for token in lead)


def _takes_an(word: str) -> bool:
    return bool(re.match(r"(?i:[aeio]|u(?!s|ni)|hour|hon)(?<!^one)|8|1[18]$|[FHLMNRSX][A-Z\d]", word))
