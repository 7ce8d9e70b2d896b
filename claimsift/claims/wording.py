"""A claim's text, for people, queries and outside judges: the author's sentence without its other details.

Words are left out, and a subject or a lead-in is put in front. Nothing is reordered, conjugated or added.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from claimsift.documents import Span
from claimsift.language.lexicon import can_be_verb, usual_tag
from claimsift.language.names import name_key
from claimsift.language.words import FUNCTION_WORDS

_JOINT = re.compile(r"[,;] (?:(?:and|but|plus|yet|while|whereas) )?| (?:and|but|while|whereas|as well as) | [–—] |—")
_ARTICLE_AT_END = re.compile(r"(?:\b(?:an?|the|both) )+$", re.IGNORECASE)
_PERSONAL = frozenset("i you we he she it they there".split())
_AUXILIARIES = frozenset("is are was were has have had does do did can cannot will would may might must should".split())
_ADVERBS_BEFORE_VERBS = frozenset("also still then now only even never".split())
_CONDITIONS = frozenset(("when", "if", "unless"))
_DEPENDENT_OPENERS = _CONDITIONS | frozenset("which who whose where because so that such".split())
_PRONOUN = re.compile(r"^(?:Its?|They|Their)\b(?!['’])|\b(?:[Hh]e|[Ss]he|[Hh]is|Her)\b(?!['’])")
_PREPOSITIONS = ("IN", "TO")  # their tags
_CONTRACTION = re.compile(r"(it|they|you|we|there)['’](?:s|re|ll|ve)", re.IGNORECASE)
_IT_IS = re.compile(r"^It['’]s(?! (?:got|been|had)\b)")
_POSSESSIVES = ("its", "their", "his", "her")


@dataclass(frozen=True)
class _Part:
    """A stretch between two commas or conjunctions."""

    start: int
    end: int
    details: list[Span]
    verb: int | None  # where its first verb stands

    @property
    def is_clause(self) -> bool:
        return self.verb is not None and self.verb > self.start


def without_others(sentence: str, own: Span, details: Sequence[Span]) -> str:
    """The sentence with only as much as its own detail needs. Where that is unsure, the whole clause stays."""
    if len(details) < 2 or "respectively" in sentence:
        return sentence
    parts = _parts(sentence, details)
    number = next(number for number, part in enumerate(parts) if own[0] < part.end)
    main_clause = next((n for n, part in enumerate(parts) if part.is_clause), 0)
    opens_with_feature = _opener(sentence, parts[0]) == "With" and parts[0].details  # "With its motor, it…"
    earliest = main_clause if opens_with_feature and number >= main_clause else 0
    first, last = number, number
    while first > earliest and (_only_introduces(parts[first - 1]) or _leans_back(sentence, parts[first])):
        first -= 1
    while last + 1 < len(parts) and _only_completes(sentence, parts[last + 1]):
        last += 1
    is_fronted = main_clause > last and all(part.verb is None for part in parts[:main_clause])
    stands_alone = opens_with_feature and parts[main_clause].details
    if is_fronted and not stands_alone:
        first, last = 0, main_clause
    has_joint_subject = (
        main_clause > 0 and parts[0].verb is None and sentence[: parts[main_clause].start].endswith(" and ")
    )
    if has_joint_subject and number <= main_clause:  # "Two cups and a lid are included."
        first, last = 0, max(last, main_clause)
    verb_follows = last + 1 < len(parts) and parts[last + 1].verb == parts[last + 1].start
    if verb_follows and parts[first].verb is None:  # an aside between a subject and its verb
        first = 0
    rest = _without_modifiers(sentence, parts[first].start, parts[last].end, own, details)
    text = (_stem(sentence, parts[:first], parts[first]) + rest).rstrip(" ,;:")
    ending = "." if sentence.endswith(".") and not text.endswith(".") else ""
    return (text[:1].upper() if sentence[:1].isupper() and text.split()[0].islower() else text[:1]) + text[1:] + ending


def with_subject(text: str, subject: str | None, wording: str) -> str:
    """Name the subject at the first pronoun that stands for it, unless the text names it already."""
    if not subject or name_key(subject) in name_key(text):
        return text
    text = _IT_IS.sub("It is", text)
    if not (pronoun := _PRONOUN.search(text)):
        return text
    if re.match(r"It (?:is|was) (?:\w+ ){1,2}(?:that|to)\b", text):  # this "it" stands for nothing
        return text
    if pronoun[0] in ("They", "Their") and not subject.endswith("s"):  # perhaps its staff, or its parts
        return f"{subject}: {text}"
    name = wording if pronoun.start() == 0 else re.sub("^The ", "the ", wording)
    return text[: pronoun.start()] + name + ("'s" if pronoun[0].lower() in _POSSESSIVES else "") + text[pronoun.end() :]


def _parts(sentence: str, details: Sequence[Span]) -> list[_Part]:
    def is_free(position: int) -> bool:
        is_in_brackets = sentence.count("(", 0, position) > sentence.count(")", 0, position)
        return not is_in_brackets and not any(start <= position < end for start, end in details)

    joints = [joint.span() for joint in _JOINT.finditer(sentence) if all(map(is_free, range(*joint.span())))]
    bounds = zip([0, *(end for _, end in joints)], [*(start for start, _ in joints), len(sentence)], strict=True)
    return [
        _Part(start, end, [span for span in details if start <= span[0] < end], _first_verb(sentence, start, end))
        for start, end in bounds
    ]


def _first_verb(sentence: str, start: int, end: int) -> int | None:
    """Where the first finite verb begins, together with an adverb before it."""
    before, begin = "", start
    for word in re.compile(r"[\w'’-]+").finditer(sentence, start, end):
        if before in _DEPENDENT_OPENERS:
            return None
        if contraction := _CONTRACTION.fullmatch(word[0]):
            return word.start() + contraction.end(1)
        begin = begin if before in _ADVERBS_BEFORE_VERBS else word.start()
        if _is_verb(word[0], before, re.findall(r"[\w$€£]+", sentence[word.end() : end])[:1]):
            return begin
        before = (
            word[0].lower()
            if word[0].lower() in FUNCTION_WORDS | _ADVERBS_BEFORE_VERBS | _DEPENDENT_OPENERS
            else word[0]
        )
    return None


def _is_verb(word: str, before: str, after: list[str]) -> bool:
    if word in _AUXILIARIES or re.search(r"n['’]t$", word) or before in _PERSONAL:
        return word not in _ADVERBS_BEFORE_VERBS
    is_in_noun_phrase = (
        before[:1].isdigit() and not before.isdigit() or usual_tag(before)[:2] in ("DT", "IN", "JJ", "TO")
    )
    is_before_no_object = not after or after[0] in {"of", *_AUXILIARIES}
    if not word.islower() or is_before_no_object or (is_in_noun_phrase and before.islower()):
        return False
    is_past = usual_tag(word) == "VBD" or (usual_tag(word) == "VBN" and usual_tag(after[0].lower()) == "DT")
    return is_past or usual_tag(word) == "VBZ" or (word.endswith("s") and not word.endswith("ss") and can_be_verb(word))


def _only_introduces(part: _Part) -> bool:
    """True of "In winter," and the like. A part with a verb is a clause of its own, which later parts do not need."""
    return not part.details and not part.is_clause


def _only_completes(sentence: str, part: _Part) -> bool:
    return _only_introduces(part) and _opener(sentence, part) not in _CONDITIONS


def _opener(sentence: str, part: _Part) -> str:
    return (sentence[part.start : part.end].split() or [""])[0]


def _leans_back(sentence: str, part: _Part) -> bool:
    """Whether a part only makes sense after the one before it: "which…", "including…", "with…"."""
    opener = _opener(sentence, part)
    is_joined_by_comma = sentence[: part.start].endswith((", ", "– ", "— ", "—"))
    describes = usual_tag(opener) in ("IN", "VBG", "VBN", "TO", "RB") and not part.is_clause and part.verb is None
    opens_detail = any(start == part.start for start, _ in part.details) and usual_tag(opener) not in ("IN", "TO")
    is_subordinate = part.is_clause and usual_tag(opener) == "IN"  # "since it has…"
    is_afterthought = part.is_clause and is_joined_by_comma and part.end == len(sentence)  # "a limit they may raise"
    is_description = describes and is_joined_by_comma and not opens_detail
    return opener in _DEPENDENT_OPENERS or is_subordinate or is_afterthought or is_description


def _stem(sentence: str, earlier: Sequence[_Part], own: _Part) -> str:
    """What a part shares with the earlier ones: the subject, and for a list's item the verb too."""
    if not earlier or own.is_clause:
        return ""
    clause = next((part for part in reversed(earlier) if part.is_clause), None)
    if own.verb is not None and clause is None and earlier[0].details:  # the first verb was not found
        return sentence[: own.start]
    if own.verb is not None:
        return (sentence[clause.start : clause.verb] if clause else sentence[: earlier[0].end]).rstrip() + " "
    since = [part for part in earlier if clause is None or part.start >= clause.start]
    openers = [part for part in since[1:] if part.verb is not None or _leans_back(sentence, part)]
    opener = (openers or since)[-1 if openers else 0]
    cut = opener.details[0][0] if opener.details else opener.start
    shared = _ARTICLE_AT_END.sub("", sentence[opener.start : cut])
    verb_is_in_detail = opener.verb is not None and cut <= opener.verb
    has_own_preposition = _ends_in_preposition(shared) and _ends_in_preposition(
        sentence[own.start : _detail_start(own)]
    )
    may_follow_later_detail = _has_preposition_between_details(sentence, opener) and not _opens_with_article(
        sentence, own
    )
    has_own_verb = _is_verb_after(shared, _opener(sentence, own))
    if not opener.details or verb_is_in_detail or has_own_preposition or has_own_verb or may_follow_later_detail:
        return sentence[since[0].start : own.start]
    if opener is since[0]:
        return shared
    if opener.verb is None:
        return sentence[since[0].start : opener.start] + shared
    return _stem(sentence, [part for part in earlier if part.start < opener.start], opener) + shared


def _is_verb_after(shared: str, word: str) -> bool:
    """True if the word opens a predicate that cannot follow the shared words: "They're drive", "made in sold in"."""
    if shared.endswith(("'re ", "’re ", " are ")):
        return usual_tag(word) in ("VB", "VBP", "NN")
    return _ends_in_preposition(shared) and usual_tag(word) in ("VBD", "VBN", "VBG")


def _detail_start(part: _Part) -> int:
    return part.details[0][0] if part.details else part.start


def _ends_in_preposition(text: str) -> bool:
    return usual_tag((_ARTICLE_AT_END.sub("", text).split() or [""])[-1]) in _PREPOSITIONS


def _has_preposition_between_details(sentence: str, part: _Part) -> bool:
    gaps = (sentence[first[1] : second[0]] for first, second in pairwise(part.details))
    return any(usual_tag(word) in _PREPOSITIONS for gap in gaps for word in gap.split())


def _opens_with_article(sentence: str, part: _Part) -> bool:
    return _opener(sentence, part) in ("a", "an", "the")


def _without_modifiers(sentence: str, start: int, end: int, own: Span, details: Sequence[Span]) -> str:
    """Leave out the other details that stand between an article and its noun: "a [removable] 3000 mAh battery"."""
    text, position, previous_end = "", start, -1
    for span in (span for span in details if start <= span[0] < end):
        following = "".join(re.findall(r"^ ([\w$€£]+)", sentence[span[1] : end]))
        precedes_noun = following and following not in FUNCTION_WORDS and not usual_tag(following).startswith("VB")
        article = "".join((text + sentence[position : span[0]]).lower().split()[-1:])
        spoils_article = article in ("a", "an") and (article == "an") != following.lower().startswith(tuple("aeiou"))
        follows_article = bool(_ARTICLE_AT_END.search(sentence, start, span[0])) or previous_end + 1 == span[0]
        if span != own and precedes_noun and follows_article and not spoils_article:
            text, position = text + sentence[position : span[0]], span[1] + 1
        previous_end = span[1]
    return text + sentence[position:end]
