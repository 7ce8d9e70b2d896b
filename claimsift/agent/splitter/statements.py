"""One sentence or labelled value at a time, turned into claims or set aside with a reason."""

import re
from dataclasses import replace

from claimsift.agent.splitter import talk
from claimsift.agent.splitter.claims import claims_of
from claimsift.agent.splitter.clauses import Clause, find_clauses
from claimsift.agent.splitter.layout import Layout
from claimsift.agent.splitter.phrases import cut_phrases
from claimsift.agent.splitter.referents import Topic
from claimsift.agent.splitter.tagging import tag_sentence
from claimsift.agent.splitter.tokens import CONTENT, Tag
from claimsift.agent.splitter.wording import Referent
from claimsift.language.names import looks_proper, opening_name
from claimsift.language.sentences import denied_statement
from claimsift.protocols import Decomposition
from claimsift.records import Claim, Detail, Skipped

_VERBS = (Tag.VERB, Tag.AUXILIARY)
_LONGEST_SENTENCE = 1500  # characters; anything longer is no English sentence, and is kept whole
_LABELLED = re.compile(r"([^\W_][^:.!?|]{0,48}?)\s*:\s+(?=\S)")
_YES_OR_NO = re.compile(r"(?:(yes|true|included|supported)|no|none|false|not \w+)\W*", re.IGNORECASE)
_NOT_ENGLISH = "The built-in splitter and the default models know English only, so verdicts may be wrong."


class Statements:
    """Collects an answer's claims in `found`. Offsets refer to the layout's text."""

    def __init__(self, layout: Layout, topic: Topic, mentions: list[tuple[int, int]], question: str) -> None:
        self._layout, self._text, self._question = layout, layout.text, question
        self._topic, self._mentions = topic, mentions
        self.found = Decomposition()
        self.lead_in = ""  # what a heading says that the items under it are about

    def names_in(self, start: int, end: int) -> list[str]:
        """The known subjects that a stretch names."""
        return [self._text[first:last] for first, last in self._mentions if start <= first < end]

    def holds(self, start: int, end: int, *tags: Tag) -> bool:
        return any(token.tag in tags for token in tag_sentence(self._text, start, end, self._mentions)[1:])

    def sentence(self, start: int, end: int) -> None:
        preamble = self._take_preamble(start, end)
        start += len(preamble)
        sentence = self._text[start:end]
        label = _LABELLED.match(sentence)
        if reason := talk.reason_to_skip(sentence, has_question=bool(self._question)):
            self.skip(start, end, reason)
        elif talk.is_other_script(sentence):
            self.found.notes = [_NOT_ENGLISH]
            self._whole(start, end)
        elif talk.is_belief(preamble, sentence.replace(self._topic.subject or opening_name(sentence), "")):
            self._whole(start, end, is_opinion=True)
        elif denied_statement(sentence) or len(sentence) > _LONGEST_SENTENCE:
            self._whole(start, end)
        elif label and len(label[1].split()) <= 5 and not self._has_verb(start, start + len(label[1])):
            self._after_label(label[1], start, start + label.end(), end)
        elif self._question and not self.found.claims and not self._has_verb(start, end):
            statement = talk.restate_question(self._question, sentence)
            span = (start, start + len(sentence.rstrip(".!")))
            self._add(Claim(text=statement, span=span, subject=self._topic.subject))
        elif self._is_unparsed(start, end):
            self._whole(start, end)
        else:
            self.clauses(start, end)

    def _is_unparsed(self, start: int, end: int) -> bool:
        """Whether this is a full sentence whose verb was not found. Cut up as a fragment, it would be garbled."""
        tokens = tag_sentence(self._text, start, end, self._mentions)
        if not tokens or not self._text.endswith(".", start, end) or any(t.tag in _VERBS or t.value for t in tokens):
            return False
        is_list = any(token.tag in (Tag.COMMA, Tag.AND) for token in tokens) or tokens[0].word in ("a", "an", "with")
        return not is_list and any(token.word.endswith("s") and token.tag in CONTENT for token in tokens[:-1])

    def _take_preamble(self, start: int, end: int) -> str:
        preamble = self._text[start : start + talk.preamble_length(self._text[start:end])]
        start += len(preamble)
        if talk.reason_to_skip(preamble, has_question=True) == "refusal":
            self.skip(start - len(preamble), start - 1, "refusal")
        is_introduction = preamble.lower().startswith(talk.INTRODUCTIONS) and not self.names_in(start, end)
        if is_introduction and (name := opening_name(self._text[start:end])):
            self._mentions.append((first := self._text.index(name, start), first + len(name)))
        return preamble

    def _has_verb(self, start: int, end: int) -> bool:
        return self.holds(start, end, *_VERBS)

    def _after_label(self, label: str, label_start: int, start: int, end: int) -> None:
        if names := self.names_in(label_start, start):  # "X2: 187 g"
            self._topic.switch(names[0])
            self.clauses(start, end)
        else:
            self.labelled(label, start, end)

    def labelled(self, label: str, start: int, end: int) -> None:
        is_plain = not any(map(looks_proper, label.split())) and (label.istitle() or label[1:].islower())
        label = label.lower() if is_plain else label
        if answer := _YES_OR_NO.fullmatch(self._text[start:end]):
            whole, detail = self._topic.whole(), Detail(words=label, negated=not answer[1])
            text = f"{whole.wording} has {'no ' if detail.negated else ''}{label}."
            self._add(Claim(text=text, span=(start, end), subject=whole.subject, detail=detail))
        else:
            self.clauses(start, end, replace(self._topic.part(label), is_other=True) if label else None)

    def clauses(self, start: int, end: int, labelled: Referent | None = None) -> None:
        clauses = find_clauses(cut_phrases(tag_sentence(self._text, start, end, self._mentions)))
        is_respective = "respectively" in self._text[start:end]
        claims = [claim for clause in clauses for claim in self._claims(clause, labelled, is_respective)]
        for claim in claims:
            self._add(claim)
        if not claims and clauses and all(clause.is_command or clause.setting == clause.phrases for clause in clauses):
            self.skip(start, end, "introduction")
        elif not claims:
            self._whole(start, end)

    def _claims(self, clause: Clause, labelled: Referent | None, is_respective: bool) -> list[Claim]:
        referents = [labelled] if labelled and not clause.subject else self._topic.referents(clause)
        claims = []
        for number, referent in enumerate(referents):
            own = list(claims_of(clause, referent))
            claims += own[number : number + 1] if is_respective and len(own) == len(referents) else own
        label = labelled.part if labelled and clause.subject else ""
        for detail in (claim.detail for claim in claims if claim.detail):
            detail.owner = " ".join(filter(None, (detail.owner, label, self.lead_in)))
        return claims

    def _whole(self, start: int, end: int, is_opinion: bool = False) -> None:
        sentence = self._text[start:end]
        text = sentence if denied_statement(sentence) else self._topic.fill_pronouns(sentence)
        self._add(Claim(text=text, span=(start, end), subject=self._topic.subject, subjective=is_opinion))

    def _add(self, claim: Claim) -> None:
        claim.span = self._layout.original(*claim.span) if claim.span else None
        self.found.claims.append(claim)

    def skip(self, start: int, end: int, reason: str) -> None:
        span = self._layout.original(start, end)
        self.found.skipped.append(Skipped(text=self._text[start:end], span=span, reason=reason))
