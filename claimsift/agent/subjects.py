"""Which subject each claim is about, and which passages are about another."""

from collections.abc import Sequence

from claimsift.documents import Passage
from claimsift.indexing.naming import Names
from claimsift.language.names import are_siblings, name_key, name_spans, name_words, opening_name
from claimsift.records import Claim, Row


def settle_subjects(row: Row, claims: Sequence[Claim], names: Names) -> None:
    """Replace each claim's subject with the name under which the sources know it, if they do."""
    main = row.subject or next((claim.subject for claim in claims if claim.subject), None)
    main_known = _main_subject(row, main, names)
    for claim in claims:
        own = claim.subject
        if own is None or own == main:
            claim.subject = main_known or own
        elif known := names.resolve(own, _around(own, row.answer)):
            claim.subject = known[0]
        elif main_known and not names.is_sibling(own) and all(names.mentions(main_known, w) for w in name_words(own)):
            claim.subject = main_known  # a part or a work of the subject's, with a name of its own


def _main_subject(row: Row, name: str | None, names: Names) -> str | None:
    text = f"{row.subject or ''} {row.question or ''} {row.answer}"
    known = names.resolve(name, _around(name, text)) if name else ()
    known = known or (names.resolve(str(row.metadata["sku"])) if row.metadata.get("sku") else ())
    if not known and row.subject:  # a catalogue's title may wrap the name in other words
        known = next((names.resolve(row.subject[start:end]) for start, end in names.find(row.subject)), ())
    if not known and name and not row.subject:  # "Halden makes the X2 in Norway"
        named = (names.resolve(row.answer[start:end]) for start, end in names.find(row.answer))
        known = next((own for own in named if own and name_words(name) == name_words(own[0])[:1]), ())
    if not known and not name and len(names.subjects) == 1:
        known = tuple(names.subjects)
    return known[0] if known else None


def _around(name: str, text: str) -> str:
    position = max(text.find(name), 0)
    return text[max(0, position - 30) : position + len(name) + 30]


def about_subject(passages: Sequence[Passage], subject: str | None) -> list[Passage]:
    """Drop the passages that speak of a sibling, and not of the subject itself."""
    return [passage for passage in passages if subject is None or not _is_about_another(passage, subject)]


def _is_about_another(passage: Passage, subject: str) -> bool:
    text = passage.text
    if passage.subject is None and are_siblings(passage.title, subject) and name_key(subject) not in name_key(text):
        return True
    if passage.tabular or passage.label or not are_siblings(opening_name(text), subject):
        return False
    return not any(name_key(subject).endswith(name_key(text[start:end])) for start, end in name_spans(text))
