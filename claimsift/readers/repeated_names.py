"""Records of one file that have the same name."""

from collections import defaultdict
from dataclasses import replace

from claimsift.documents import Document
from claimsift.readers.catalogue import key_of
from claimsift.readers.line_kinds import is_label


def tell_apart(documents: list[Document]) -> None:
    """Those with different codes get the code in their name. Others get the value that differs as a heading."""
    groups: dict[tuple[str, str], list[Document]] = defaultdict(list)
    for document in documents:
        if document.names:
            groups[document.names[0], document.brand].append(document)
    for (name, _), group in groups.items():
        if len(group) < 2:
            continue
        if codes := _telling_codes(group):
            for document, code in zip(group, codes, strict=True):
                document.title = f"{name} {code}"
                document.names.insert(0, document.title)
        else:
            for document, heading in zip(group, _telling_values(group), strict=False):
                document.blocks = [replace(block, headings=(heading, *block.headings)) for block in document.blocks]


def _telling_codes(group: list[Document]) -> list[str]:
    by_kind = zip(*(document.codes for document in group), strict=False)
    return next((list(codes) for codes in by_kind if len(set(codes)) > 1), [])


def _telling_values(group: list[Document]) -> list[str]:
    """Each record's value in the first field that tells any of them apart: "Tall", or "Year 2024"."""
    fields = [{(*block.headings, block.label): block.text for block in each.blocks if block.label} for each in group]
    for path in fields[0]:
        texts = [own.get(path, "") for own in fields]
        is_id = key_of(path[-1]) in ("id", "index", "no") or path[-1].lower().endswith(("_id", " id"))
        labelled = [text if is_label(text) else f"{path[-1]} {text}" for text in texts]
        if all(texts) and len(set(texts)) > 1 and not is_id:
            return labelled if all(map(is_label, labelled)) else []
    return []
