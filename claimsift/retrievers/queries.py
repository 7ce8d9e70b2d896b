"""Queries with no LLM."""

import re
from collections.abc import Iterator, Sequence

from claimsift.language.dates import days_spanned
from claimsift.language.words import FUNCTION_WORDS, has_digit, terms
from claimsift.protocols import Query
from claimsift.records import Claim, Detail
from claimsift.retrievers.web.namesakes import split_name

_CLAUSE_BREAK = re.compile(r"[,;] | (?:and|but|while|whereas) ")
_WORDS_BEFORE, _WORDS_AFTER = 9, 5


def first_query(claim: Claim) -> str:
    """The subject's name, then the words of the claim that carry its meaning."""
    subject = claim.subject or ""
    own = {word.lower() for word in _words(subject)}
    words = [word for word in _words(claim.statement) if word.lower() not in FUNCTION_WORDS | own]
    if claim.detail:  # the detail's own words stay, even where the name has them too
        words += [word for word in _words(claim.detail.words) if word not in words and word.lower() in own]
    return " ".join([subject, *words]).strip() or claim.statement


def local_queries(claim: Claim, details: Sequence[Detail], answer: str) -> list[Query]:
    """For the index and a row's context: a query in the author's own words for each detail and each of its subjects."""
    return [
        Query(
            text=" ".join([_near(detail), *days_spanned(detail.words)]),
            subject=subject,
            detail=detail.words,
            setting=" ".join([*detail.setting, detail.sentence]),
            answer=answer,
        )
        for detail in details or [Detail(words=claim.statement)]
        for subject in (claim.subject, *detail.also_about)
    ]


def _near(detail: Detail) -> str:
    """The detail with the words of its clause around it. If those are few, what it stands under comes first."""
    before = re.split(_CLAUSE_BREAK, detail.sentence[: detail.start])[-1].split()[-_WORDS_BEFORE:]
    after = re.split(_CLAUSE_BREAK, detail.sentence[detail.start + len(detail.words) :])[0].split()[:_WORDS_AFTER]
    label = re.match(r"[^:.]{1,80}: ", detail.sentence[: detail.start])
    near = " ".join([*before, detail.words, *after])
    near = label[0] + near if label and not near.startswith(label[0]) else near
    says_little = len([word for word in terms(near) if word.isalpha()]) < 2
    above = detail.sentence[: detail.start] if detail.start > len(near) else "".join(detail.setting[-1:])
    return f"{above} {near}".strip() if says_little else near


def next_query(claim: Claim, tried: Sequence[str], has_found_subject: bool, kinds: Sequence[str]) -> str | None:
    """A web query unlike those tried, or None if no angle is left. `kinds` tell the subject from its namesakes."""
    old = [_gist(query) for query in tried]
    return next((q for q in _angles(claim, has_found_subject, kinds) if terms(q) and _gist(q) not in old), None)


def _angles(claim: Claim, has_found_subject: bool, kinds: Sequence[str]) -> Iterator[str]:
    first, subject = first_query(claim), claim.subject or ""
    yield first
    # A wrong value leads a search away from the pages that hold the right one.
    value = {word for word in _words(claim.detail.words) if not word.islower()} if claim.detail else set()
    topic = [w for w in first.removeprefix(subject).split() if w not in value and not has_digit(w)]
    exact = f'"{split_name(subject)[0]}"' if subject else ""
    on_topic = [" ".join([subject, *topic]).strip(), " ".join([exact, *topic]).strip()]
    on_subject = [" ".join([exact, split_name(subject)[1], *kinds[:3]]), subject] if subject else []
    # Pages that name the subject call for another wording, and pages on something else for a search for the subject.
    for query in on_topic + on_subject if has_found_subject else on_subject + on_topic:
        yield " ".join(query.split())


def _gist(query: str) -> tuple[set[str], bool]:
    return set(terms(query)), '"' in query


def _words(text: str) -> list[str]:
    return re.findall(r"[$€£]?[^\W_](?:[^\s()\"“”]*[\w+%])?", re.sub(r"['’]s\b", "", text))
