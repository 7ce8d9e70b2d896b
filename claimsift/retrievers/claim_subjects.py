"""Which subject each claim is about, and which passages are about another."""

from collections.abc import Sequence

from claimsift.documents import Passage
from claimsift.indexing.naming import Names
from claimsift.language.lexicon import is_common
from claimsift.language.names import are_siblings, name_key, name_spans, name_words, opening_name
from claimsift.language.words import has_digit
from claimsift.records import Claim, Row

_AROUND = 30  # characters on each side of a name, which may hold the rest of it


def settle_subjects(row: Row, claims: Sequence[Claim], names: Names) -> None:
    """Give each claim the name under which the sources know its subject. Any other name is left to the ranking."""
    written = list(dict.fromkeys(filter(None, [row.subject, *(claim.subject for claim in claims)])))
    text = f"{row.subject or ''} {row.question or ''} {row.answer}"
    known = {name: names.surely(name, _around(name, text)) for name in written}
    by_code = names.resolve(str(row.metadata["sku"])) if row.metadata.get("sku") else ()
    main = _main_name(row, written, known)
    main_known = (known[main] if main else None) or next(iter(by_code), None)
    for claim in claims:
        own = claim.subject
        if own and own != main and known[own]:
            claim.subject = known[own]
        elif own is None or own == main or _belongs_to(own, main_known, names):
            claim.subject = main_known or main


def _main_name(row: Row, written: Sequence[str], known: dict[str, str | None]) -> str | None:
    """The row's subject, or else the first name. A lone word, such as a maker's, gives way to a fuller name."""
    if row.subject:
        return row.subject
    return next((name for name in written if known[name] or len(name.split()) > 1), next(iter(written), None))


def _belongs_to(name: str, subject: str | None, names: Names) -> bool:
    """Whether a further name is only the main subject's maker, part or work, and no second subject."""
    if subject is None or names.is_sibling(name):
        return False
    words = name_words(name)
    is_lone_word = " " not in name and not has_digit(name[:3])
    return is_lone_word or all(map(is_common, words)) or all(names.mentions(subject, word) for word in words)


def _around(name: str, text: str) -> str:
    position = max(text.find(name), 0)
    return text[max(0, position - _AROUND) : position + len(name) + _AROUND]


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
