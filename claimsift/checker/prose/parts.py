"""A compound claim split into parts that can each be checked against evidence of their own."""

import re
from dataclasses import dataclass

from claimsift.language.lexicon import can_be_verb, usual_tag
from claimsift.language.sentences import split_sentences
from claimsift.language.words import content_words

_MOST_PARTS = 4
_FEWEST_WORDS = 9  # the model copes with a shorter claim as it stands
_CONNECTIVE = re.compile(
    r"^(?:however|overall|also|additionally|moreover|furthermore|therefore|thus|finally|similarly|meanwhile|"
    r"nevertheless|in (?:summary|conclusion|addition|short|contrast)|on the other hand|for (?:example|instance)),\s+",
    re.IGNORECASE,
)
_JOINT = re.compile(
    r"(?:\s*[,;]\s+(?:(?:and|but|yet|while|whereas|although|though|as well as)\s+)?"
    r"|\s+(?:and|but|while|whereas|as well as)\s+)"
)
_KEPT_WHOLE = re.compile(
    r"\([^()]*\)|\"[^\"]*\"|“[^“”]*”|\b(?:between|both) [^,;]*? and |\d ?, \d{4}\b|[A-Z]\w* ?(?:,| and) (?=[A-Z])"
)
_SUBORDINATE = re.compile(r"^(?:while|although|though|whereas)\s+", re.IGNORECASE)
NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|without|lack\w*|unavailable|cannot)\b|n['’]t\b")
# Who reports a thing is left to the reading of the whole claim; a part keeps what is reported.
_ATTRIBUTION = re.compile(
    r"^(?:(?:according to|based on) [^,]{1,60}, |(?:[\w'’-]+ ){1,6}?"
    r"(?:(?:say|said|note|mention|state|report|explain|suggest|add|claim)(?:s|d|ed)?) that )(?=\S+ \S+ \S)",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|unless|except|provided)\b", re.IGNORECASE)
_DEPENDENT = frozenset("as when whenever after before because since once until where so".split())
_PRONOUNS = frozenset("he she it they we you i there this".split())


@dataclass(frozen=True)
class Part:
    text: str  # a sentence
    own: str  # the words that no other part has


def without_connective(claim: str) -> str:
    """Drop an opening "However," and the like, which no evidence can support."""
    rest = _CONNECTIVE.sub("", claim.strip())
    return rest if rest == claim.strip() else rest[:1].upper() + rest[1:]


def parts_of(claim: str) -> list[Part]:
    """Split at sentences, clauses and list items. A claim that asserts one thing is its own only part."""
    if len(claim.split()) < _FEWEST_WORDS:
        return [Part(claim, claim)]
    reported = [_without_attribution(without_connective(sentence)) for sentence in split_sentences(claim)]
    pieces = [piece for sentence in reported for piece in _pieces(sentence)]
    while len(pieces) > _MOST_PARTS:  # join the shortest neighbours
        i = min(range(len(pieces) - 1), key=lambda i: len(pieces[i][1]) + len(pieces[i + 1][1]))
        (head, own), (next_head, next_own) = pieces[i : i + 2]
        is_listed = bool(next_head) and f"{head} {own}".strip().startswith(next_head)
        pieces[i : i + 2] = [(head, f"{own} and {next_own}" if is_listed else f"{own}. {next_head} {next_own}")]
    if len(pieces) < 2:
        whole = " ".join(reported)
        return [Part(whole, whole)]
    sentences = (" ".join(f"{head} {own}.".split()) for head, own in pieces)
    return [Part(text[0].upper() + text[1:], own) for text, (_, own) in zip(sentences, pieces, strict=True)]


def _without_attribution(sentence: str) -> str:
    match = _ATTRIBUTION.match(sentence)
    if not match or NEGATION.search(match[0].lower()):
        return sentence
    return sentence[match.end()].upper() + sentence[match.end() + 1 :]


def _pieces(sentence: str) -> list[tuple[str, str]]:
    """Return each piece of a sentence, after the words that it borrows from an earlier piece."""
    if _CONDITION.search(sentence):  # its clauses are not asserted one by one
        return [("", sentence.rstrip(".!? "))]
    pieces: list[tuple[str, str]] = []
    subject = waiting = ""
    for joint, segment in _segments(sentence.rstrip(".!? ")):
        words = _SUBORDINATE.sub("", segment).split()
        if not words:
            continue
        verb = _finite_verb(words, after_subject=bool(pieces or waiting))
        is_dependent = words[0].lower() in _DEPENDENT
        if not pieces:
            if (
                verb is None or is_dependent or words[0] in ("who", "which")
            ):  # an opening phrase belongs to the clause after it
                waiting += joint + segment
                continue
            subject = " ".join(words[:verb]) or waiting.split(",")[0]
            pieces.append(("", waiting + joint + " ".join(words)))
        elif is_dependent or (len(words) == 1 and words[0].isdigit()):
            pieces[-1] = (pieces[-1][0], pieces[-1][1] + joint + segment)
        elif words[0] in ("who", "which") and len(words) > 2:
            pieces.append(("He or she" if words[0] == "who" else "It", " ".join(words[1:])))
        elif verb == 0:
            pieces.append((subject, segment))
        elif verb is not None:
            subject = " ".join(words[:verb])
            pieces.append(("", " ".join(words)))
        elif words[0] in ("with", "including") and len(words) > 2:
            pieces.append(("There is", " ".join(words[1:])))
        elif content_words(segment) and (head := _list_head(*pieces[-1], words)):
            pieces.append((head, segment))
        else:
            pieces[-1] = (pieces[-1][0], pieces[-1][1] + joint + segment)
    return pieces or ([("", waiting)] if waiting else [])


def _segments(sentence: str) -> list[tuple[str, str]]:
    """Cut at commas and conjunctions, but not within brackets, quotations, dates or names."""
    masked = _KEPT_WHOLE.sub(lambda match: "x" * len(match[0]), sentence)
    segments, joint, start = [], "", 0
    for match in _JOINT.finditer(masked):
        segments.append((joint, sentence[start : match.start()]))
        joint, start = match[0], match.end()
    return [*segments, (joint, sentence[start:])]


def _finite_verb(words: list[str], after_subject: bool) -> int | None:
    """Where the first verb that has a tense stands, as far as words' usual parts of speech can tell."""
    for i, word in enumerate(words):
        before = words[i - 1].lower() if i else ""
        if before in ("that", "which", "who") and i > 1:
            return None
        if not word.islower() or usual_tag(before) in ("DT", "IN", "TO", "JJ", "PRP$") and before not in _PRONOUNS:
            continue
        tag, following = usual_tag(word), usual_tag(words[i + 1]) if i + 1 < len(words) else None
        if following is None and before not in _PRONOUNS and tag != "VBD":
            continue
        has_object = following in ("DT", "PRP$", "CD")
        if (
            tag in ("VBZ", "VBD", "VBP", "MD")
            or (before in _PRONOUNS and can_be_verb(word) and tag != "RB")
            or (tag == "VBN" and (i or after_subject) and following not in ("NN", "NNS"))
            or (tag == "VB" and (i > 0 or has_object))
            or (tag == "NNS" and can_be_verb(word) and (has_object or following == "JJ"))
        ):
            return i - 1 if usual_tag(before) == "RB" and before != "there" else i
    return None


def _list_head(head: str, own: str, item: list[str]) -> str:
    """The words that a list item shares with the piece before it: "It has" for "a lamp" after "It has a bell"."""
    words = f"{head} {own}".split()
    opening = usual_tag(item[0].lower())
    if NEGATION.search(own) or item[0] == "or" or opening in ("IN", "TO", "RB", "WRB", "VBG"):
        return ""
    if usual_tag(words[-1]) == "JJ" and len(item) > 1:  # "a light, strong frame" is one thing
        return ""
    verb = _finite_verb(words, after_subject=False) or 0
    if words[verb] in ("do", "does", "did", "can", "will", "may"):
        verb += 2 if words[verb + 1 : verb + 2] == ["also"] else 1
    ends = [i for i, word in enumerate(words[:-1]) if i == verb or usual_tag(word).startswith(("VB", "IN", "TO"))]
    ends = [i for i in ends if words[i] != "of" and (i == verb or usual_tag(words[i]) != "VBN")]
    return " ".join(words[: ends[-1] + 1]) if ends else ""
