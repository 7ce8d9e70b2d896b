"""Which phrase each one hangs on, or stands beside in a list."""

from itertools import zip_longest

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.phrases import Phrase
from claimsift.agent.splitter.tokens import CONTENT, Tag, Token
from claimsift.language.lexicon import usual_tag
from claimsift.language.words import term

_PERIODS = ("hour", "day", "night", "week", "month", "quarter", "year", "mile", "head")
_LISTING = ("including", "like")
_DESCRIBING = ("of", "with", "without", *_LISTING)  # these hang on the noun before them, other prepositions on the verb


def attach(phrases: list[Phrase]) -> list[Phrase]:
    """Set each phrase's parent, and fold those that add no detail into the one before."""
    kept: list[Phrase] = []
    for phrase, following in zip_longest(phrases, phrases[1:]):
        earlier = [p for p in kept[-40:] if phrase.in_brackets or not p.in_brackets]
        if not earlier:
            pass
        elif _is_tail(phrase, earlier[-1]) and not (following and _describes_noun(following)):
            earlier[-1].tail += phrase.lead + phrase.body
            continue
        elif phrase.joined_by(Tag.OPEN) and not phrase.lead:
            _attach_aside(phrase, earlier[-1])
        elif not phrase.first_word or phrase.first_word in words.NEGATIONS and not phrase.is_verbal:
            _join_list(phrase, _first_of_kind(phrase, earlier))
        elif phrase.is_finite:
            _share_auxiliary(phrase, next((p for p in reversed(earlier) if p.is_verbal and not p.parent), None))
        else:
            phrase.parent = _parent(phrase, earlier)
            if phrase.first_word == "with" and not phrase.joint and not phrase.parent and _is_circumstance(phrase):
                earlier[-1].circumstance = phrase.lead + phrase.body  # "lasts 30 hours with the case"
        kept.append(phrase)
    _share_heads(kept)
    return kept


def _is_circumstance(phrase: Phrase) -> bool:
    """ "with the case" says when a figure holds; "with a steel case" is one more feature."""
    return phrase.is_plain and bool(phrase.body) and phrase.body[0].word not in ("a", "an")


def _describes_noun(phrase: Phrase) -> bool:
    """Whether a phrase needs the noun before it: "(at the age) of 73", "(in a case) that weighs…"."""
    return not phrase.joint and (phrase.first_word == "of" or phrase.leads_with(Tag.RELATIVE))


def _is_tail(phrase: Phrase, previous: Phrase) -> bool:
    if phrase.joint or phrase.is_finite or phrase.leads_with(Tag.RELATIVE):
        return False
    is_figure = previous.holds(Tag.VALUE) and not previous.is_date
    is_rate = phrase.first_word in ("", "per") and any(token.word in _PERIODS for token in phrase.body[:2])
    if is_figure and (is_rate or (phrase.is_date and phrase.first_word in ("in", "for", "during"))):
        return True  # a figure means nothing without its period: "$20 a month", "$31 million in 2023"
    content = [token for token in phrase.lead + phrase.body if token.tag in (*CONTENT, Tag.VERB, Tag.PARTICIPLE)]
    if not phrase.lead or phrase.holds(Tag.VALUE) or phrase.first_word in ("with", "without", *_LISTING) or not content:
        return not content
    if phrase.holds(Tag.NAME, Tag.SUBJECT):  # "20 hours on 3G", "300 staff in Sweden"
        is_place = phrase.first_word == "in" and previous.last_noun.isalpha() and not previous.holds(Tag.DETERMINER)
        return is_figure and (is_place or (phrase.first_word == "on" and phrase.body[0].text[0].isdigit()))
    follows_value = is_figure and previous.body[-1].tag is Tag.VALUE and not previous.tail
    return len(content) == 1 or (follows_value and len(content) <= 3 and not phrase.is_verbal)


def _attach_aside(phrase: Phrase, previous: Phrase) -> None:
    """A value in brackets restates the value before it; anything else describes it."""
    if phrase.holds(Tag.VALUE) and previous.body[-1:] and previous.body[-1].tag is Tag.VALUE:
        _join_list(phrase, previous)
    else:
        phrase.parent = previous


def _first_of_kind(phrase: Phrase, earlier: list[Phrase]) -> Phrase:
    """The earlier phrase that a bare noun phrase stands beside."""
    path = [earlier[-1]]
    while path[-1].parent:
        path.append(path[-1].parent)
    if phrase.in_brackets:
        return path[0]
    if same_noun := [p for p in path if p.last_noun and p.last_noun == phrase.last_noun]:
        return same_noun[0]
    has_article = phrase.holds(Tag.DETERMINER)
    for candidate in path:
        is_measure = candidate.first_word == "of" and candidate.holds(Tag.VALUE)
        if is_measure and (has_article or not phrase.holds(Tag.VALUE) or phrase.last_noun):
            continue
        is_listed = (candidate.holds(Tag.DETERMINER) or not has_article) and (
            candidate.holds(Tag.VALUE) or not phrase.holds(Tag.VALUE)
        )
        if is_listed or candidate.first_word in _LISTING or not candidate.parent:
            return candidate
    return path[-1]


def _join_list(phrase: Phrase, sibling: Phrase) -> None:
    contrasts = any(token.word == "but" for token in phrase.joint) or phrase.leads_with(Tag.NOT)
    if not sibling.body and sibling.is_finite:  # "A case is included, along with a strap"
        return
    lead = [token for token in sibling.lead if not (contrasts and token.tag is Tag.NOT)]
    phrase.lead = [
        token for token in lead if token.tag is not Tag.ADVERB or token.word not in words.FILLER_ADVERBS
    ] + phrase.lead
    phrase.parent, phrase.sibling = sibling.parent, sibling
    article = sibling.body[:1] if sibling.body[:1] and sibling.body[0].word in ("a", "an") else []
    is_singular = bool(phrase.body) and phrase.body[-1].tag is Tag.NOUN and not phrase.body[-1].word.endswith("s")
    if is_singular and phrase.first_word in words.BE | {"as"} and not phrase.holds(Tag.DETERMINER):
        phrase.body = article + phrase.body


def _share_auxiliary(phrase: Phrase, previous: Phrase | None) -> None:
    """ "was announced in May and released in June": the second verb needs "was" too."""
    if previous is None or phrase.leads_with(Tag.AUXILIARY) or phrase.first_word.endswith("s"):
        return
    auxiliaries = [token for token in previous.lead if token.tag is Tag.AUXILIARY]
    tag = usual_tag(phrase.first_word)
    is_passive = tag == "VBN" and (not phrase.body or phrase.lead[-1].tag is Tag.PREPOSITION)
    is_bare = tag in ("VB", "NN") and any(token.word not in words.BE for token in auxiliaries)
    if previous.leads_with(Tag.VERB) and (is_passive or is_bare):
        phrase.lead = auxiliaries + phrase.lead


def _parent(phrase: Phrase, earlier: list[Phrase]) -> Phrase | None:
    previous, word = earlier[-1], phrase.first_word
    if phrase.joined_by(Tag.AND):
        alike = [p for p in earlier if p.is_verbal == phrase.is_verbal and not p.is_finite]
        if alike:
            return alike[-1].parent
        return None if phrase.is_verbal or word == "with" else _verb_of(previous)
    if phrase.joined_by(Tag.COMMA) and word in words.HAVING | {"with"} and word != "including":
        return None
    is_measure = previous.holds(Tag.VALUE) and (previous.first_word == "of" or not previous.last_noun)
    if word == "with" and is_measure and not previous.parent:
        return None  # "weighs 180 g with a steel case"
    is_participle = phrase.is_verbal and phrase.lead[0].tag is not Tag.PREPOSITION
    if phrase.leads_with(Tag.RELATIVE) or word in _DESCRIBING or is_participle:
        if previous.first_word == "of" and is_measure and word != "of" and previous.parent:
            return previous.parent.parent if previous.parent.first_word == "with" else previous.parent
        return previous
    return previous if phrase.holds(Tag.VALUE) and not phrase.is_date and previous.last_noun else _verb_of(previous)


def _verb_of(phrase: Phrase) -> Phrase:
    while phrase.parent and not phrase.is_verbal:
        phrase = phrase.parent
    return phrase


def _share_heads(phrases: list[Phrase]) -> None:
    """In "4GB or 6GB of RAM" and "red or blue colours", the last noun serves the whole list."""
    for phrase in reversed(phrases):
        before = phrase.sibling
        if not before or not before.body or before.tail or not phrase.body:
            continue
        kind = before.body[-1].tag
        first = next((token for token in phrase.body if token.tag is not Tag.DETERMINER), phrase.body[0])
        if (
            kind in (Tag.VALUE, Tag.ADJECTIVE)
            and first.tag is kind
            and _dimension(first) == _dimension(before.body[-1])
        ):
            if before.last_noun or (kind is Tag.ADJECTIVE and before.holds(Tag.VALUE, Tag.NAME)):
                continue
            rest = phrase.body[phrase.body.index(first) + 1 :]
            before.shared_head = phrase.shared_head or [t for t in rest if t.tag is not Tag.VALUE and t.tag is not kind]
        elif kind is Tag.NOUN and len(before.body) == 1 and term(phrase.body[-1].word) == term("resistance"):
            before.shared_head = phrase.body[-1:]


def _dimension(token: Token) -> str:
    return token.value.dimension if token.value else ""
