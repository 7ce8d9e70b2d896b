"""The built-in Decomposer: each detail that the tagger marks becomes a claim in the author's words."""

import re
from collections.abc import Callable, Sequence

from claimsift.claims.citation_marks import citations_of, names_of
from claimsift.claims.sentences import Outline, Sentence, outline_of
from claimsift.claims.tagger import Marks, Tagger
from claimsift.claims.topics import Topics, is_named, wording_of
from claimsift.claims.wording import with_subject, without_others
from claimsift.documents import Span
from claimsift.language.english import is_foreign
from claimsift.language.lexicon import usual_tag
from claimsift.models.span_model import SpanModel
from claimsift.protocols import Decomposition
from claimsift.records import Claim, Detail, Row, Skipped
from claimsift.settings import Settings, load_settings

MAX_ANSWER = 100_000  # characters

SubjectFinder = Callable[[Row, str], list[Span]]

_REFERS_BACK = re.compile(
    r"(?i)\b(?:th(?:is|at|ese|ose|ey|em|eir)|such|same|otherwise|then|also|too)\b|^(?:\w+ ){0,3}it\b"
)
_DECLINES = re.compile(r"(?i)n['’]t\b|\b(?:no|not|none|cannot|unable|insufficient|sorry|apologi[sz]e)\b")
_OPENS_WITH_PERSON = re.compile(r"(?:\w+, )?(?:you|we)\b", re.IGNORECASE)
_MAKER_BEFORE = re.compile(r"\w+['’]s (?:[a-z]+ )?")
_SETTING_WORDS = 30  # of each part of a setting
_SHORT = 4  # words; so short an answer says little without its question


class Splitter:
    """`find_subjects` tells where a text names something that the sources know."""

    def __init__(self, find_subjects: SubjectFinder = lambda row, text: [], settings: Settings | None = None) -> None:
        settings = settings or load_settings()
        self._find_subjects = find_subjects
        self.tagger = Tagger(SpanModel("tagger", settings.device, settings.cache_dir))

    def decompose(self, rows: Sequence[Row]) -> list[Decomposition]:
        too_long = Decomposition(error=f"The answer is longer than {MAX_ANSWER:,} characters. Verify it in parts.")
        fits = [len(row.answer) + sum(map(len, row.claims or [])) <= MAX_ANSWER for row in rows]
        found = iter(self._split([row for row, is_short in zip(rows, fits, strict=True) if is_short]))
        return [
            self._given(row, next(found)) if is_short else too_long.model_copy()
            for row, is_short in zip(rows, fits, strict=True)
        ]

    def details_of(self, claims: Sequence[Claim], row: Row) -> list[list[Claim]]:
        """Mark the details in claims that were worded elsewhere. A claim with no mark is one detail."""
        rows = [
            row.model_copy(update={"answer": claim.statement, "claims": None, "subject": claim.subject or row.subject})
            for claim in claims
        ]
        return [found.claims for found in self._split(rows, is_asserted=True)]

    def _split(self, rows: Sequence[Row], is_asserted: bool = False) -> list[Decomposition]:
        outlines = [outline_of(row.answer, [n for item in row.context or [] for n in names_of(item)]) for row in rows]
        marked = self.tagger.mark([(row.question or "", o.sentences) for row, o in zip(rows, outlines, strict=True)])
        results = []
        for row, outline, (asked, marks) in zip(rows, outlines, marked, strict=True):
            has_detail = any(own.details for own in marks)
            for sentence, own in zip(outline.sentences, marks, strict=True):
                text = sentence.plain.text
                own.names = _merged(text, own.names, self._find_subjects(row, text))
                if not own.details and (is_foreign(text) or (is_asserted and not has_detail)):
                    own.details = [(0, len(text.rstrip(".!") or text))]
            asked = _merged(row.question or "", asked, self._find_subjects(row, row.question or ""))
            results.append(claims_of(row, outline, asked, marks))
        return results

    def _given(self, row: Row, found: Decomposition) -> Decomposition:
        if row.claims is None:
            return found
        subject = row.subject or next((claim.subject for claim in found.claims if claim.subject), None)
        claims = []
        for text in row.claims:
            wording = wording_of(subject or "", f"{row.answer} {text}")
            claims.append(Claim(text=text, resolved_text=with_subject(text, subject, wording), subject=subject))
        for claim, parts in zip(claims, self.details_of(claims, row), strict=True):
            claim.subject = parts[0].subject if parts else subject
        return Decomposition(claims=claims)


def claims_of(row: Row, outline: Outline, asked: Sequence[Span], marks: Sequence[Marks]) -> Decomposition:
    """`asked` holds the names in the question."""
    sentences, question = outline.sentences, row.question or ""
    opening = (
        [row.subject] if row.subject else [question[slice(*name)] for name in asked] or _first_name(outline, marks)
    )
    topics, found = Topics(opening), Decomposition()
    found.skipped = [Skipped(text=row.answer[slice(*span)], span=span, reason=why) for span, why in outline.asides]
    listed = [skipped.text for skipped in found.skipped if skipped.reason == "sources"]
    for number, (sentence, own) in enumerate(zip(sentences, marks, strict=True)):
        previous = sentences[number - 1] if number else None
        setting = _setting(row, sentence, previous)
        for span, names in zip(own.details, topics.of_details(sentence, own.names, own.details), strict=True):
            start, subject = len(sentence.prefix) + span[0], names[0] if names else None
            words = sentence.plain.text[slice(*span)]
            detail = Detail(words=words, sentence=sentence.text, start=start, setting=setting, also_about=names[1:])
            text = _text(row, sentence, span, own.details, None if _has_digressed(previous, subject) else subject)
            claim = Claim(text=text, span=sentence.plain.span(*span))
            claim.subject, claim.subjective, claim.detail = subject, span in own.opinions, detail
            claim.citations = citations_of(sentence.citations, row.context, listed) if row.context else []
            found.claims.append(claim)
        if not own.details:
            place = sentence.plain.span()
            found.skipped.append(Skipped(text=row.answer[slice(*place)], span=place, reason=_why_skipped(sentence)))
    found.skipped.sort(key=lambda skipped: skipped.span or (0, 0))
    found.abstained = not found.claims and any(skipped.reason == "refusal" for skipped in found.skipped)
    return found


def _first_name(outline: Outline, marks: Sequence[Marks]) -> list[str]:
    """The fullest name in the first sentence that has any. One within a detail is only met on the way."""
    for sentence, own in zip(outline.sentences, marks, strict=True):
        free = [name for name in own.names if not any(start < name[0] < end for start, end in own.details)]
        if names := [sentence.plain.text[slice(*name)] for name in free]:
            return [max(names, key=len)]
    return []


def _merged(text: str, tagged: Sequence[Span], known: Sequence[Span]) -> list[Span]:
    """Two finds of a name make one where they overlap, or where the first is the second's maker: Orla's T2."""
    merged: list[Span] = []
    for start, end in sorted([*tagged, *known]):
        if merged and (start < merged[-1][1] or _MAKER_BEFORE.fullmatch(text, merged[-1][0], start)):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _setting(row: Row, sentence: Sentence, previous: Sentence | None) -> list[str]:
    """What the sentence must be read after, outermost first."""
    parts = [*row.history[-2:], row.question or "", *sentence.headings, sentence.lead_in]
    needs_previous = _REFERS_BACK.search(sentence.text) or (previous and previous.text.endswith("?"))
    if previous and needs_previous and not (sentence.is_cell or previous.is_title):
        parts.append(previous.text)
    return list(dict.fromkeys(_shortened(part) for part in parts if part.strip()))


def _has_digressed(previous: Sentence | None, subject: str | None) -> bool:
    """After "You must file a claim.", an "it" is no longer the subject."""
    return bool(
        previous and subject and _OPENS_WITH_PERSON.match(previous.text) and not is_named(subject, previous.text)
    )


def _shortened(text: str) -> str:
    words = text.split()
    half = _SETTING_WORDS // 2
    return " ".join(words if len(words) <= _SETTING_WORDS else [*words[:half], "…", *words[-half:]])


def _text(row: Row, sentence: Sentence, span: Span, details: Sequence[Span], subject: str | None) -> str:
    own = without_others(sentence.plain.text, span, details)
    is_fragment = sentence.is_cell or not sentence.plain.text.endswith((".", "!", "?"))
    is_short = len(sentence.text.split()) <= _SHORT
    above = sentence.lead_in or (sentence.headings[-1] if sentence.headings and is_short and not sentence.label else "")
    if not above and is_short and ":" not in sentence.text and row.question:
        above = _shortened(row.question)
    needs_lead_in = above and (is_fragment or is_short or own[:1].islower() or len(above.split()) <= 2 * _SHORT)
    text = f"{above}{'' if above.endswith((':', '?', '.')) else ':'} " if needs_lead_in else ""
    wording = wording_of(subject or "", f"{row.question or ''} {row.answer}")
    text = with_subject(text + sentence.prefix + own, subject, wording)
    is_opening_phrase = sentence.plain.text.startswith(own.rstrip(".") + ",") and usual_tag(own.split()[0]) == "IN"
    needs_subject = subject and (is_fragment or is_short or is_opening_phrase) and not is_named(subject, text)
    return f"{subject}: {text}" if needs_subject else text


def _why_skipped(sentence: Sentence) -> str:
    if sentence.is_title:
        return "heading"
    if sentence.text.rstrip("\"'”’) ").endswith(("?", "？")):
        return "question"
    return "refusal" if _DECLINES.search(sentence.text) else "pleasantry"
