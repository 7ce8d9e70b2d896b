"""Each token's part of speech: its usual one, corrected by its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.agent.splitter import vocabulary as words
from claimsift.agent.splitter.tokens import CONTENT, NOMINAL, Tag, Token, tokenize
from claimsift.language.lexicon import can_be_verb, is_common, usual_tag
from claimsift.language.names import looks_proper

_CLOSED = (
    (words.NEGATIONS, Tag.NOT),
    (words.AUXILIARIES, Tag.AUXILIARY),
    (words.DETERMINERS | words.POSSESSIVES, Tag.DETERMINER),
    (words.PRONOUNS, Tag.PRONOUN),
    (words.CONJUNCTIONS, Tag.AND),
    (words.RELATIVES, Tag.RELATIVE),
    (words.CONDITIONS, Tag.CONDITION),
    (words.CONTRASTS, Tag.BREAK),
    (words.PREPOSITIONS | {"regarding"}, Tag.PREPOSITION),
    (words.FILLER_ADVERBS | {"up to", "at least"}, Tag.ADVERB),
)
_EDGE = Token("", 0, 0, Tag.EDGE)
_OPENS_OBJECT = (Tag.DETERMINER, Tag.VALUE, Tag.NAME, Tag.PRONOUN, Tag.SUBJECT, Tag.NOT)
_JOINTS = (Tag.AND, Tag.COMMA)


@dataclass
class _Place:
    before: Token  # past any adverbs
    after: Token
    has_verb: bool  # whether the clause has its verb already
    may_be_new: bool  # whether a new clause may have begun since


def tag_sentence(text: str, start: int, end: int, mentions: Sequence[tuple[int, int]]) -> list[Token]:
    tokens = tokenize(text, start, end, mentions)
    for position, token in enumerate(tokens):
        if token.tag is Tag.NOUN:
            token.tag = _usual(token, is_first=position == 0)
    place = _Place(_EDGE, _EDGE, has_verb=False, may_be_new=False)
    for token, place.after in zip(tokens, [*tokens[1:], _EDGE], strict=False):
        token.tag = _in_context(token, place)
        if token.tag in (Tag.VERB, Tag.AUXILIARY) and place.before.word != "to":
            place.has_verb, place.may_be_new = True, False
        elif token.tag in (Tag.BREAK, Tag.CONDITION):
            place.has_verb = False
        elif token.tag in NOMINAL and place.before.tag in _JOINTS:
            is_definite = token.tag in (Tag.PRONOUN, Tag.DETERMINER, Tag.SUBJECT) and token.word not in ("a", "an")
            place.has_verb, place.may_be_new = place.has_verb and not is_definite, True
        place.before = place.before if token.tag is Tag.ADVERB else token
    if not any(token.tag in (Tag.VERB, Tag.AUXILIARY) for token in tokens):
        _find_hidden_verb(tokens, is_full=text.endswith(".", start, end))
    return tokens


def _find_hidden_verb(tokens: list[Token], is_full: bool) -> None:
    """Where there seems to be no verb, it is a word that is more often something else: "rights last 5 years"."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_plural = before.tag in (Tag.NOUN, Tag.NAME) and before.word.endswith("s")
        is_possible = token.tag in (Tag.NOUN, Tag.ADJECTIVE) and can_be_verb(token.word)
        is_singular = (
            is_full and before is tokens[0] and before.tag in (Tag.NOUN, Tag.NAME) and token.word.endswith("s")
        )
        fits = after.tag in (Tag.NOUN, Tag.ADJECTIVE) if is_singular else after.tag in (Tag.PREPOSITION, *_OPENS_OBJECT)
        if (is_plural or is_singular) and is_possible and fits:
            token.tag = Tag.VERB
            return


def _usual(token: Token, is_first: bool) -> Tag:
    word, is_capital = token.word, token.text[0].isupper() and token.text != "I"
    if not is_capital or (is_first and not (len(word) > 1 and token.text.isupper())):
        for closed_class, tag in _CLOSED:
            if word in closed_class:
                return tag
    usual = usual_tag(word)
    is_opening_verb = is_first and word.endswith("ing") and can_be_verb(word[:-3])
    if looks_proper(token.text) and not is_opening_verb:
        return Tag.NAME
    if is_capital and not (is_first and (usual or is_common(word.split("-")[0]))):
        return Tag.NAME
    if "-" in word:
        ending = usual_tag(word.rsplit("-", 1)[1])
        is_noun = ending == "NNS" or usual == "NN" or word.startswith("co-")
        return (
            Tag.PARTICIPLE if word.startswith("co-") and word.endswith("ed") else Tag.NOUN if is_noun else Tag.ADJECTIVE
        )
    if (
        usual in ("VBN", "VBD", "VBG")
        or (word in words.HAVING and word.endswith("ing"))
        or (not usual and word.endswith(("ed", "ing")))
    ):
        return Tag.PARTICIPLE
    if usual.startswith("JJ") or (not usual and word.endswith(("able", "ible", "less", "ive", "ic", "al"))):
        return Tag.ADJECTIVE
    return (
        Tag.ADVERB
        if (usual in ("RB", "RP") or word in ("up", "out", "off")) and word not in ("back", "front")
        else Tag.NOUN
    )


def _in_context(token: Token, place: _Place) -> Tag:
    before, after = place.before, place.after
    if token.word == "'s":
        is_verb = before.tag in (Tag.PRONOUN, Tag.RELATIVE)
        token.text = "is" if is_verb else "'s"
        return Tag.AUXILIARY if is_verb else Tag.DETERMINER
    if token.word == "that" and before.tag in (Tag.EDGE, Tag.PREPOSITION, *_JOINTS):
        return Tag.DETERMINER if after.tag in (Tag.NOUN, Tag.ADJECTIVE) else Tag.PRONOUN
    if token.tag is Tag.DETERMINER and token.word in ("this", "these", "both", "her", "each"):
        stands_alone = after.tag not in (*CONTENT, Tag.PARTICIPLE, Tag.DETERMINER) or usual_tag(after.word) == "VBZ"
        is_pair = token.word == "both" and before is _EDGE and not after.word.endswith("s")
        return Tag.PRONOUN if stands_alone or is_pair else token.tag
    if token.tag is Tag.PREPOSITION and token.word in ("until", "after", "before", "since", "as"):
        return Tag.CONDITION if after.tag is Tag.PRONOUN else token.tag
    if token.word in ("best", "better") and after.word in ("known", "remembered"):
        return Tag.ADVERB
    if token.tag is Tag.CONDITION and token.word == "once" and after.tag not in (Tag.PRONOUN, Tag.DETERMINER):
        return Tag.ADVERB
    if token.tag is Tag.ADVERB and token.word in ("fast", "wide", "long", "deep", "high", "late", "early", "only"):
        is_adjective = before.tag is Tag.VALUE or after.word.endswith("ing") and before.tag is not Tag.AUXILIARY
        return Tag.ADJECTIVE if is_adjective and token.word != "only" else token.tag
    if token.tag is Tag.PARTICIPLE:
        return _ing_form(token, place) if token.word.endswith("ing") else _ed_form(token, place)
    if token.tag in (Tag.NOUN, Tag.ADJECTIVE) and _is_verb(token.word, place):
        return Tag.VERB
    return token.tag


def _ing_form(token: Token, place: _Place) -> Tag:
    """ "is charging" is a verb, "charging at 80 W" opens a phrase, and "fast charging" is a noun."""
    before, after = place.before, place.after
    if before.word in words.BE:
        return Tag.VERB
    if token.word in words.HAVING | words.LACKING and after.tag in NOMINAL and before.tag is not Tag.DETERMINER:
        return Tag.NOUN if usual_tag(after.word) == "VBZ" else Tag.PARTICIPLE
    if before.tag in (Tag.DETERMINER, Tag.ADJECTIVE, Tag.VALUE, Tag.AUXILIARY, Tag.NOT):
        return Tag.NOUN
    if after.tag in _OPENS_OBJECT:
        return Tag.PARTICIPLE
    if before.tag in (Tag.EDGE, Tag.PREPOSITION, Tag.COMMA, Tag.BREAK):
        is_verbal = after.tag in (Tag.PREPOSITION, Tag.ADJECTIVE, Tag.AND) or after.word.endswith("s")
        return Tag.PARTICIPLE if is_verbal or (before.word in ("of", "for") and after.tag is Tag.NOUN) else Tag.NOUN
    is_verbal = token.word in ("running", "consisting", "ranging", "starting", "resulting", "working", "living")
    return Tag.PARTICIPLE if after.tag is Tag.PREPOSITION and is_verbal else Tag.NOUN


def _ed_form(token: Token, place: _Place) -> Tag:
    """ "it weighed" is a verb, "protected by glass" opens a phrase, and "wired charging" has an adjective."""
    before, after = place.before, place.after
    is_past = usual_tag(token.word) == "VBD"
    precedes_noun = after.tag is Tag.NOUN or (after.tag is Tag.PARTICIPLE and after.word.endswith("ing"))
    if before.tag in (Tag.AUXILIARY, Tag.NOT):
        is_owned = before.word in ("has", "have", "no") and precedes_noun and not is_past
        return Tag.ADJECTIVE if is_owned else Tag.VERB
    if before.tag is Tag.DETERMINER or (before.tag is Tag.ADJECTIVE and after.tag is not Tag.PREPOSITION):
        return Tag.ADJECTIVE
    if before.tag in (Tag.PRONOUN, Tag.RELATIVE):
        return Tag.VERB
    if (precedes_noun or after.tag is Tag.ADJECTIVE) and before.tag in (Tag.VALUE, Tag.VERB, Tag.PREPOSITION):
        return Tag.ADJECTIVE
    if before.tag in (*CONTENT, Tag.CLOSE):
        opens_clause = not place.has_verb or (place.may_be_new and is_past and after.tag in _OPENS_OBJECT)
        return Tag.VERB if opens_clause and (is_past or after.word != "by") else Tag.PARTICIPLE
    if (precedes_noun or after.tag is Tag.ADJECTIVE) and not is_past:
        return Tag.ADJECTIVE
    follows_aside = before.tag is Tag.COMMA and (is_past or (not place.has_verb and after.tag in NOMINAL))
    return (
        Tag.VERB
        if follows_aside
        or (before.tag is Tag.AND and (place.has_verb or place.may_be_new and after.tag in _OPENS_OBJECT))
        else Tag.PARTICIPLE
    )


def _is_verb(word: str, place: _Place) -> bool:
    """Whether a word that might be a noun is a verb in the present tense or the infinitive."""
    before, after, usual = place.before, place.after, usual_tag(word)
    is_listed = word in words.HAVING | words.OTHER_VERBS | words.LACKING
    if not (is_listed or can_be_verb(word)):
        return False
    is_usually, takes_object = usual in ("VBZ", "VBP", "VB"), after.tag in _OPENS_OBJECT
    if before.tag is Tag.AUXILIARY or before.word in ("not", "cannot", "never"):
        return before.word not in words.BE | {"has", "have", "had"} and not (before.word == "not" and usual == "JJ")
    if before.word == "to":
        return is_usually or takes_object or (after.tag is Tag.NOUN and usual == "NN")
    if before.tag in (Tag.PRONOUN, Tag.RELATIVE):
        return before.word not in ("him", "them", "us", "whose", "itself", "themselves")
    is_noun_here = after.tag is Tag.AUXILIARY or after.word in ("of", "including", "like", "include", "includes")
    if is_noun_here and not (is_usually and after.word == "of"):
        return False
    if before is _EDGE and not word.endswith("s") and usual != "JJ":  # a command
        return after.tag in (Tag.DETERMINER, Tag.SUBJECT, Tag.PRONOUN) or (is_usually and after.tag is not Tag.NOUN)
    if before.tag in (Tag.EDGE, *_JOINTS):
        is_finite = word.endswith("s") or (is_usually and before is not _EDGE and after.tag is not Tag.NOUN)
        is_likely = is_listed or (before is not _EDGE and (is_usually or takes_object))
        return is_finite and is_likely and after.tag not in (Tag.EDGE, *_JOINTS)
    if before.tag not in (*CONTENT, Tag.CLOSE):
        return False
    if place.has_verb:
        is_clear = usual == "VBZ" or (is_listed and word.endswith("s") and after.tag in (Tag.DETERMINER, Tag.VALUE))
        is_clear = is_clear or (is_usually and before.word.endswith("s") and takes_object)
        return is_clear and (takes_object or after.tag is Tag.PREPOSITION) and place.may_be_new
    if before.tag is Tag.SUBJECT and word.endswith("s"):
        return usual_tag(after.word) not in ("VBZ", "VBP") and (is_usually or is_listed or after.tag is not Tag.EDGE)
    if (is_usually and takes_object and before.tag is not Tag.ADJECTIVE) or after.word == "you":
        return True
    agrees = word.endswith("s") or before.word.endswith("s") or (before.tag is Tag.SUBJECT and usual != "JJ")
    next_is_verb = usual_tag(after.word) in ("VBZ", "VBP") or (after.word in words.HAVING and after.word.endswith("s"))
    is_intransitive = (
        (after.tag is Tag.PREPOSITION or after.word in ("out", "off", "up", "down"))
        and word.endswith("s")
        and before.tag in (Tag.NOUN, Tag.NAME)
    )
    is_possible = is_usually or takes_object or is_intransitive or (is_listed and after.tag is not Tag.EDGE)
    return (
        agrees and is_possible and not next_is_verb and (word.endswith("s") or is_usually or after.tag is not Tag.NAME)
    )
