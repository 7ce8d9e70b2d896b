"""Documents cut into passages: a table row or a sentence each, knowing its subject and its place."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from claimsift.documents import Block, Document, Passage
from claimsift.indexing.subjects import Subject, document_subject, family_in, part_subjects, subject_of_block
from claimsift.language.label_units import label_unit
from claimsift.language.names import name_key
from claimsift.language.sentence_breaks import sentence_spans
from claimsift.language.values import Value, find_values

PASSAGE_VERSION = 2
_LONGEST_PASSAGE = 1000  # characters
_LONGEST_VALUE = 40  # words


def split_documents(documents: Iterable[Document], file_name: str) -> Iterator[tuple[list[Subject], list[Passage]]]:
    """Each document of one file. A model with a row in its family's sheet shares the rest of that sheet."""
    of_page: list[Subject] = []
    for document in documents:
        own_subjects, own = split_document(document, file_name)
        if not document.is_in_page:
            of_page = own_subjects
        elif of_page and own_subjects:
            own_subjects[0] = replace(own_subjects[0], part_of=family_in(of_page, own_subjects[0], file_name))
        yield own_subjects, own


def split_document(document: Document, file_name: str) -> tuple[list[Subject], list[Passage]]:
    whole = document_subject(document, file_name)
    parts = part_subjects(document, whole)
    names = list(dict.fromkeys(parts.values()))
    if parts and (whole is None or name_key(whole.name) in map(name_key, names)):
        whole = Subject(" / ".join(names))  # holds the rows that all the models share
    subjects = [whole, *(Subject(name, part_of=whole.name) for name in names)] if whole else []

    passages: list[Passage] = []
    for block in document.blocks:
        if block.label.lower() in ("title", "name") and block.text == document.title and len(document.blocks) > 1:
            continue  # it only says what the rest is about
        url = (document.url or "") + (f"#page={block.page}" if block.page else "")
        for text in _pieces(block):
            passages.append(
                Passage(
                    text=text,
                    url=url or None,
                    title=document.title,
                    subject=subject_of_block(block, parts) or (whole.name if whole else None),
                    label=block.label,
                    headings=block.headings,
                    column=block.column,
                    tabular=block.tabular or bool(block.label),
                    place=block.place,
                    position=len(passages),
                )
            )
    return subjects, passages


def _pieces(block: Block) -> Iterator[str]:
    for text in [block.text] if _is_row(block) else _sentences(block.text):
        start = 0
        while start < len(text):
            end = start + _LONGEST_PASSAGE
            if end < len(text):
                end = text.rfind(" ", start + _LONGEST_PASSAGE // 2, end) + 1 or end
            if piece := text[start:end].strip():
                yield piece
            start = end


def _is_row(block: Block) -> bool:
    """Whether the block is one value. A long text under a label is cut like any other, and each piece keeps it."""
    words, lines = len(block.text.split()), block.text.count("\n") + 1
    is_short = words <= _LONGEST_VALUE or words <= 3 * lines  # a list of short items
    return bool(block.tabular or block.label) and is_short and len(block.text) <= _LONGEST_PASSAGE


def _sentences(text: str) -> Iterator[str]:
    """The sentences. One as short as "No." or "1.2." says nothing alone, and stays with the next."""
    opening: int | None = None
    spans = list(sentence_spans(text))
    for (start, end), (following, _) in pairwise([*spans, (len(text), 0)]):
        start = start if opening is None else opening
        waits = len(text[start:end].split()) < 3 and following < len(text) and "\n" not in text[end:following]
        opening = start if waits else None
        if not waits:
            yield text[start:end]


def search_text(passage: Passage) -> str:
    """What is embedded and searched. A subject's name is left out, since searches are narrowed to it."""
    title = "" if passage.subject else passage.title
    path = " ".join(part for part in (title, *passage.headings[-2:], passage.label, passage.column) if part)
    return f"{path}: {passage.text}" if path else passage.text


def values_in(passage: Passage) -> tuple[Value, ...]:
    """A bare number takes the unit of its label or its column."""
    return find_values(passage.text, label_unit(passage.label) or label_unit(passage.column))
