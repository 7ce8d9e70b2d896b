"""The claims of one clause: one for each detail, and one for each opinion."""

from collections.abc import Iterable, Iterator

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.clauses import Clause
from claimsift.agent.splitter.details import (
    Modifier,
    find_modifiers,
    is_bare_count,
    is_padding,
    is_praise,
    short_body,
    subject_modifiers,
    without,
)
from claimsift.agent.splitter.phrases import Phrase
from claimsift.agent.splitter.tokens import CONTENT, Tag, Token
from claimsift.agent.splitter.wording import Referent, Wording, polished, spell
from claimsift.language.words import term
from claimsift.records import Claim, Detail

_VERBAL = (Tag.VERB, Tag.PARTICIPLE, Tag.ADJECTIVE)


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


class _Writer:
    def __init__(self, clause: Clause, referent: Referent) -> None:
        self._clause, self._referent = clause, referent
        self._sentence = Wording(clause, referent).sentence

    def in_subject(self, phrase: Phrase) -> Iterator[Claim]:
        """The details in a subject such as "Its 6,600 mAh battery"."""
        modifiers = subject_modifiers(phrase)
        head = [t for t in without(phrase.body, modifiers) if t.tag in CONTENT and t.tag is not Tag.SUBJECT]
        for modifier in modifiers:
            article = "" if is_bare_count(modifier.tokens[0]) or head[-1].word.endswith("s") else "a"
            text = polished(f"{self._referent.whole or 'It'} has {article} {spell(modifier.tokens)} {spell(head)}")
            yield self._claim(text, modifier.tokens, Detail(words=spell(modifier.tokens), attribute=_content(head)))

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
            yield self._claim(self._sentence(phrase, kept + phrase.tail), modifier.tokens, detail)
        if self._head_is_a_detail(phrase, head, facts):
            nouns = _trim([token for token in head if token in phrase.body])
            verbs = [] if facts else [token for token in phrase.own_verbs if not is_padding(token)]
            if spoken := (nouns if _content(nouns) else verbs + nouns):
                is_alone = not phrase.body and not phrase.parent and self._referent.part  # "Scottish law applies"
                subject = self._clause.subject[0].tokens[-3:] if is_alone and self._clause.subject else []
                whole = [
                    *subject,
                    *verbs,
                    *spoken,
                    *(t for t in phrase.tail if not facts and t.start > spoken[0].start),
                ]
                detail = self._detail(phrase, spoken, phrase.shared_head)
                yield self._claim(self._sentence(phrase, head + phrase.tail), whole, detail)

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
        if any(child.first_word in ("in", "at") and not child.is_plain for child in children) and len(nouns) == 1:
            return self._referent.is_person or not phrase.holds(Tag.DETERMINER)  # "has an office in Oslo" is one claim
        return bool(nouns) or not children

    def _detail(self, phrase: Phrase, tokens: list[Token], nouns: list[Token]) -> Detail:
        """The attribute is the nearest words that say what the detail describes; the rest make up the owner."""
        verbs = _content(token for token in phrase.lead if token not in tokens)
        is_category = self._clause.classifies(phrase) and not self._referent.part  # "is a 6-inch phone"
        is_category = is_category and not self._referent.is_person and len(_content(nouns).split()) <= 2
        levels = ["" if is_category and not is_bare_count(tokens[0]) else _content(nouns), verbs]
        beside = [t for t in phrase.body if t not in nouns and t not in tokens and not any(c.isdigit() for c in t.text)]
        levels.append(
            _content(
                [t for t in beside if not t.value and tokens[0].tag is Tag.VALUE]
                + [t for t in phrase.tail if t not in nouns and (t.value or tokens[0].value)]
            )
        )
        negated, child = phrase.denies(), phrase
        while parent := child.parent:
            is_part = child.first_word in ("of", "including", "like", "for")
            negated = negated or (parent.denies() and parent.is_plain and is_part)
            if child is phrase and child.first_word == "of":  # "a resolution of…"
                levels[0] = f"{_content(short_body(parent) + parent.tail)} {levels[0]}".strip()
            if not self._clause.classifies(parent) or self._referent.part:
                is_thing = parent.last_noun or child.first_word == "with"  # its values are other claims' to check
                names = [t for t in parent.body + parent.tail if t.tag is not Tag.VALUE or not is_thing]
                levels.append(_content(names + parent.lead))
            child = parent
        setting = [_content(scene.body) for scene in self._clause.setting]
        levels += [self._referent.part, *setting, _content(self._clause.condition_on(phrase))]
        is_predicate = self._referent.part and not phrase.parent and not phrase.holds(Tag.DETERMINER)
        is_predicate = is_predicate and {t.word for t in phrase.lead if t.tag not in (Tag.ADVERB, Tag.NOT)} <= words.BE
        attribute = next(filter(None, [*levels[:2], self._referent.part if is_predicate else ""]), "")
        owner = " ".join(dict.fromkeys(level for level in levels if level and level != attribute))
        incidental = phrase.first_word in ("for", "to") and phrase.is_plain and phrase.parent is not None
        incidental = incidental or any(token.word in ("same", "similar") for token in tokens)
        part = self._referent.part if self._referent.is_other and self._referent.part != attribute else ""
        return Detail(
            words=spell(tokens), attribute=attribute, owner=owner, part=part, negated=negated, incidental=incidental
        )

    def _claim(self, text: str, tokens: list[Token], detail: Detail | None) -> Claim:
        span = (min(token.start for token in tokens), max(token.end for token in tokens))
        return Claim(text=text, span=span, subject=self._referent.subject, subjective=detail is None, detail=detail)
