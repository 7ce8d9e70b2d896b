"""Which subject each claim is about, and which passages are about another."""

from collections.abc import Sequence

from claimsift.documents import Passage
from claimsift.indexing.naming import Names
from claimsift.indexing.subjects import opening_name
from claimsift.language.names import are_siblings, name_key, name_spans, name_words
from claimsift.records import Claim, Row


def settle_subjects(row: Row, claims: Sequence[Claim], names: Names) -> None:
    """Replace each claim's subject with the name under which the sources know it, if they do."""
    sku = names.resolve(str(row.metadata["sku"])) if row.metadata.get("sku") else ()
    main = row.subject or next((claim.subject for claim in claims if claim.subject), None)
    nearby = f"{row.subject or ''} {row.question or ''} {row.answer[:400]}"
    main_known = (names.resolve(main, _sentence_with(main, nearby)) if main else ()) or sku
    if not main_known and row.subject and not names.is_sibling(row.subject):  # the answer may spell it better
        main_known = next(
            (
                known
                for start, end in names.find(row.answer)[:1]
                if (known := names.resolve(row.answer[start:end]))
                and set(name_words(row.answer[start:end])) <= set(name_words(row.subject))
            ),
            (),
        )
    if not main and not main_known and len(names.subjects) == 1:
        main_known = tuple(names.subjects)
    for claim in claims:
        own = claim.subject
        if own in (None, main):
            known = main_known
        else:
            known = names.resolve(own, _sentence_with(own, row.answer))
            is_part = (
                main_known
                and not names.is_sibling(own)
                and all(names.mentions(main_known[0], w) for w in name_words(own))
            )
            known = known or (main_known if is_part else ())
        claim.subject = known[0] if known else own


def _sentence_with(name: str, text: str) -> str:
    position = max(text.find(name), 0)
    return text[max(0, position - 30) : position + len(name) + 30]


def about_subject(passages: Sequence[Passage], subject: str | None) -> list[Passage]:
    """Drop the passages that speak of a sibling, and not of the subject itself."""
    return [p for p in passages if subject is None or not _is_about_another(p, subject)]


def _is_about_another(passage: Passage, subject: str) -> bool:
    if (
        passage.subject is None
        and are_siblings(passage.title, subject)
        and name_key(subject) not in name_key(passage.text)
    ):
        return True
    if passage.tabular or passage.label:
        return False
    opening = opening_name(passage.text)
    if not opening or not are_siblings(opening, subject):
        return False
    return not any(name_key(subject).endswith(name_key(passage.text[a:b])) for a, b in name_spans(passage.text))
