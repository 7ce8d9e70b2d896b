"""The claims of one clause: one for each detail, and one for each opinion."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.clauses import Clause
from claimsift.agent.splitter.details import (
    Modifier,
    find_modifiers,
    is_bare_count,
    is_padding,
    is_praise,
    measured_body,
    subject_modifiers,
    without,
)
from claimsift.agent.splitter.phrases import Phrase
from claimsift.agent.splitter.tokens import CONTENT, Tag, Token
from claimsift.agent.splitter.wording import Referent, Wording, noun_phrase, polished, spell
from claimsift.language.words import term
from claimsift.records import Claim, Detail


def claims_of(clause: Clause, referent: Referent) -> Iterator[Claim]:
    writer = _Writer(clause, referent)
    for phrase in clause.subject:
        yield from writer.in_subject(phrase)
    for phrase in clause.phrases:
        if phrase not in clause.setting:
            yield from writer.in_phrase(phrase)
    yield from writer.in_condition()


def _content(tokens: Iterable[Token]) -> str:
    """The words that say something of their own."""
    kept = (t for t in tokens if not (is_padding(t) or is_praise(t) or t.tag is Tag.SUBJECT or t.word in words.LACKING))
    return " ".join(token.text for token in kept)


def _trim(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.tag is not Tag.DETERMINER] or tokens


def _is_denied(phrase: Phrase) -> bool:
    """A denial reaches the things that are listed under it: "lacks extras such as a timer"."""
    while not phrase.denies():
        if (
            not phrase.parent
            or not phrase.parent.is_plain
            or phrase.first_word not in ("of", "including", "like", "for")
        ):
            return False
        phrase = phrase.parent
    return True


class _Writer:
    def __init__(self, clause: Clause, referent: Referent) -> None:
        self._clause, self._referent = clause, referent
        self._sentence = Wording(clause, referent).sentence

    def in_subject(self, phrase: Phrase) -> Iterator[Claim]:
        """The details in a subject such as "Its 6,600 mAh battery"."""
        modifiers = subject_modifiers(phrase)
        head = [t for t in without(phrase.body, modifiers) if t.tag in CONTENT and t.tag is not Tag.SUBJECT]
        for modifier in modifiers:
            detail = Detail(words=spell(modifier.tokens), attribute=_content(head))
            article = "" if is_bare_count(modifier.tokens[0]) or head[-1].word.endswith("s") else "a"
            text = polished(f"{self._referent.whole or 'It'} has {article} {noun_phrase(modifier.tokens + head)}")
            if self._referent.subject is None and self._clause.predicate:  # "Five days may be carried over"
                main = self._clause.predicate[0]
                wording = Wording(self._clause, replace(self._referent, wording=spell(phrase.body)))
                text, detail.owner = wording.sentence(main, main.body + main.tail), _content(main.tokens)
            yield self._claim(text, modifier.tokens, detail)

    def in_condition(self) -> Iterator[Claim]:
        """A value in a condition after the verb is a detail too: "only if it lasts 30 minutes"."""
        for main in filter(None, [self._clause.conditioned]):
            for token in self._clause.condition:
                if token.tag is Tag.VALUE:
                    attribute = _content(t for t in self._clause.condition if t is not token)
                    detail = Detail(words=token.text, attribute=attribute, owner=_content(main.body))
                    yield self._claim(self._sentence(main, main.body + main.tail), [token], detail)

    def in_phrase(self, phrase: Phrase) -> Iterator[Claim]:
        if phrase.holds(Tag.SUBJECT) and not phrase.holds(Tag.VALUE, Tag.NAME) and self._clause.is_command:
            return  # "Meet the X2"
        body = phrase.body + phrase.shared_head
        modifiers = find_modifiers(body)
        head = without(body, modifiers)
        facts = [m for m in modifiers if not m.is_praise and m.tokens[0] in phrase.body]
        praise = [token for modifier in modifiers if modifier.is_praise for token in modifier.tokens]
        if phrase.is_plain and self._is_opinion(phrase, praise):
            spoken = phrase.own_verbs + phrase.body + phrase.tail
            if spoken and (any(map(is_praise, spoken)) or not self._clause.children(phrase)):
                yield self._claim(self._sentence(phrase, body + phrase.tail), _trim(spoken), None)
            return
        if praise and not all(map(is_padding, head)):
            yield self._claim(self._sentence(phrase, without(body, facts)), praise, None)
        for modifier in facts:
            others = [m for m in modifiers if m is not modifier]
            if is_bare_count(modifier.tokens[0]):
                others = [m for m in others if m.tokens[0].tag is not Tag.NAME]  # "four USB ports" counts those alone
            kept = without(body, others)
            is_last_value = modifier.tokens[0].tag is Tag.VALUE and not _content(head)
            detail = self._detail(phrase, modifier.tokens, without(kept, [modifier]) + phrase.tail * is_last_value)
            yield self._claim(self._sentence(phrase, kept + phrase.tail + phrase.circumstance), modifier.tokens, detail)
        if self._head_is_a_detail(phrase, head, facts):
            yield from self._in_head(phrase, head, is_whole=not facts)

    def _in_head(self, phrase: Phrase, head: list[Token], is_whole: bool) -> Iterator[Claim]:
        """The claim of a phrase's nouns or, if it has none to speak of, of its verb."""
        nouns = _trim([token for token in head if token in phrase.body])
        verbs = [token for token in phrase.own_verbs if is_whole and not is_padding(token)]
        spoken = nouns if _content(nouns) else verbs + nouns
        span = [*verbs, *spoken, *(t for t in phrase.tail if is_whole and spoken and t.start > spoken[0].start)]
        if _content(nouns) in ("", "box") and not phrase.parent and self._referent.part and self._clause.subject:
            subject = [t for t in self._clause.subject[0].body if t.tag in CONTENT and t.tag is not Tag.SUBJECT]
            is_had = any(token.word in words.PROVIDED for token in phrase.lead + phrase.body)  # "A case is included"
            spoken, span = subject if is_had else spoken, [*subject, *span]
        if spoken:
            detail = self._detail(phrase, spoken, phrase.shared_head)
            if detail.words.lower() == self._referent.part.lower():
                detail = Detail(words=detail.words, negated=detail.negated)
            yield self._claim(self._sentence(phrase, head + phrase.tail), span, detail)

    def _is_opinion(self, phrase: Phrase, praise: list[Token]) -> bool:
        """Praise of the subject as a whole, or of what it is like to use. "A sleek steel case" still holds a fact."""
        is_appeal = self._clause.is_command and self._clause.predicate[0] is phrase and phrase.own_verbs != []
        if (is_appeal and any(p.holds(Tag.SUBJECT) for p in self._clause.predicate)) or any(
            map(is_praise, phrase.lead)
        ):
            return True
        if any(map(is_praise, phrase.body[-1:])):
            return True
        nouns = [token for token in phrase.body if token.tag is Tag.NOUN and not is_padding(token)]
        is_purpose = phrase.first_word in ("for", "to", "in") and not phrase.is_finite
        if not self._referent.is_person:
            is_praised = is_purpose and phrase.parent and any(map(is_praise, phrase.parent.tokens))
            is_praised = is_praised or (
                is_purpose and phrase.parent is not None and term(phrase.parent.last_noun) in words.PRAISE_NOUNS
            )
            if is_praised or any(term(token.word) in words.PRAISE_NOUNS for token in nouns):
                return True
        is_general = is_purpose or self._clause.classifies(phrase) or phrase.leads_with(Tag.PARTICIPLE)
        return bool(praise) and (is_general or len(nouns) < 2)

    def _head_is_a_detail(self, phrase: Phrase, head: list[Token], facts: list[Modifier]) -> bool:
        nouns = [token for token in head if not is_padding(token)]
        children = self._clause.children(phrase)
        if facts:  # "a rear-mounted fingerprint sensor" also says that there is one
            is_separate = facts[-1].tokens[-1].tag is Tag.ADJECTIVE or self._clause.classifies(phrase)
            return is_separate and sum(token.tag is Tag.NOUN for token in nouns) > 1
        if phrase.is_plain and any(child.first_word in ("of", "including", "like") for child in children):
            return False
        if (
            any(child.first_word != "for" for child in children)
            and self._clause.classifies(phrase)
            and not self._referent.is_person
        ):
            return len(nouns) > 2  # "is a phone with…" only leads up to its details
        if phrase.first_word == "in" and len(nouns) == 1 and any(child.leads_with(Tag.RELATIVE) for child in children):
            return False  # "in a body that weighs…"
        if any(child.first_word in ("in", "at") and not child.is_plain for child in children) and len(nouns) == 1:
            return self._referent.is_person or not phrase.holds(Tag.DETERMINER)  # "has an office in Oslo" is one claim
        return bool(nouns) or not children

    def _detail(self, phrase: Phrase, tokens: list[Token], nouns: list[Token]) -> Detail:
        """The attribute is the nearest words that say what the detail describes; the rest make up the owner."""
        clause, part = self._clause, self._referent.part
        is_category = clause.classifies(phrase) and not (part or self._referent.is_person or is_bare_count(tokens[0]))
        noun = "" if is_category and len(_content(nouns).split()) <= 2 else _content(nouns)  # "is a 6-inch phone"
        if phrase.parent and phrase.first_word == "of":  # "a resolution of…"
            measure = _content(measured_body(phrase.parent) + phrase.parent.tail)
            noun = f"{measure} {noun}".strip() or phrase.parent.last_noun  # even a "range" says something here
        verbs = _content(token for token in phrase.lead if token not in tokens)
        is_predicate = not phrase.parent and not phrase.holds(Tag.DETERMINER) and phrase.only_is
        attribute = noun or verbs or (part if is_predicate else "")

        others = [t for t in phrase.body if tokens[0].tag is Tag.VALUE and not any(c.isdigit() for c in t.text)]
        beside = _content(
            t for t in others + phrase.tail if t not in nouns and t not in tokens and (t in phrase.tail or not t.value)
        )
        setting = [_content(scene.body) for scene in clause.setting]
        levels = [
            verbs,
            beside,
            _content(phrase.circumstance),
            *self._ancestors(phrase),
            part,
            *setting,
            _content(clause.condition_on(phrase)),
        ]
        places = [token.text for token in phrase.tail if token.tag is Tag.NAME and not token.value]
        is_purpose = phrase.first_word in ("for", "to") and phrase.is_plain and phrase.parent is not None
        return Detail(
            words=spell(tokens),
            attribute=attribute,
            owner=" ".join(dict.fromkeys(level for level in levels if level and level != attribute)),
            part=" ".join([part if self._referent.is_other and part != attribute else "", *places]).strip(),
            negated=_is_denied(phrase) != any(subject.denies() for subject in clause.subject[:1]),
            incidental=is_purpose
            or self._compares(phrase)
            or any(token.word in ("same", "similar") for token in tokens),
        )

    def _compares(self, phrase: Phrase) -> bool:
        """Whether a phrase is about a rival rather than the subject: "than the X3", "$649 for the X3"."""
        linked = [
            phrase,
            *(child for child in self._clause.children(phrase) if child.first_word in ("for", "on", "in")),
        ]
        is_comparison = any(token.word in ("than", "versus", "vs", "compared", "unlike") for token in phrase.tokens)
        return is_comparison or any(token.is_rival for own in linked for token in own.body + own.tail)

    def _ancestors(self, phrase: Phrase) -> Iterator[str]:
        """The words of each phrase that this one hangs on. A thing's values are left to their own claims."""
        while parent := phrase.parent:
            if not self._clause.classifies(parent) or self._referent.part:
                is_thing = parent.last_noun or phrase.first_word == "with"
                kept = [token for token in parent.body + parent.tail if token.tag is not Tag.VALUE or not is_thing]
                yield _content(kept + parent.lead)
            phrase = parent

    def _claim(self, text: str, tokens: list[Token], detail: Detail | None) -> Claim:
        span = (min(token.start for token in tokens), max(token.end for token in tokens))
        return Claim(text=text, span=span, subject=self._referent.subject, subjective=detail is None, detail=detail)
