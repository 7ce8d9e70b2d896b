"""A catalogue's rows as documents: which column names them, and which rows are variants of one product."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from claimsift.documents import Document
from claimsift.language.words import is_yes_or_no
from claimsift.readers.catalogue import BRAND_KEYS, CODE_KEYS, NAME_KEYS, key_of, own_key, record_document
from claimsift.readers.line_kinds import is_amount, is_label, is_link
from claimsift.readers.tables.directions import TOTALS, column_path, is_condition
from claimsift.readers.tables.grids import Grid, Header, distinct
from claimsift.readers.tables.variants import ExportRow, families

_GROUPING = re.compile(r"category|group|type|class|family|series|range|section|department")
_SAMPLE = 500  # rows
_NUMBERING = {"", "id", "no", "nr", "index", "unnamed0", *CODE_KEYS}


def name_column(header: Header, body: Grid) -> int | None:
    """The column that names the rows, by its header or else by what it holds."""
    keys = [own_key(column_path(names)) for names in header]
    for key in NAME_KEYS:
        if key in keys:
            return keys.index(key)
    columns = [[row[at].words for row in body[:_SAMPLE] if len(distinct(row)) > 1] for at in range(len(header))]
    if not columns[0] or all(is_condition(text) or re.match(r"\d{4}-\d\d", text) for text in columns[0]):
        return None  # the rows are periods
    plural = (at for at, key in enumerate(keys) if key.removesuffix("s") in NAME_KEYS)
    if set(BRAND_KEYS).isdisjoint(keys):  # with its maker, even "4" is a name; without, "Items" may be a count
        plural = (at for at in plural if _reads_as_names(columns[at]))
    return next(chain(plural, _name_like_columns(keys, columns)), None)


def _name_like_columns(keys: list[str], columns: list[list[str]]) -> Iterator[int]:
    """Those that could name the rows, best first."""
    leading: list[int] = []  # the columns of words to the left of any measurement
    is_leading = set(CODE_KEYS).isdisjoint(keys)
    for at, (key, texts) in enumerate(zip(keys, columns, strict=True)):
        if key in _NUMBERING - {""} or key in BRAND_KEYS:
            continue
        if not _reads_as_names(texts):
            is_leading = is_leading and key in _NUMBERING
        elif _are_full_names(texts) and all(len(set(columns[other])) < len(set(texts)) for other in leading):
            yield at
        elif is_leading:
            leading.append(at)
    yield from sorted(leading, key=lambda at: bool(_GROUPING.search(keys[at])))


def _reads_as_names(texts: list[str]) -> bool:
    names = [text for text in texts if is_label(text) and not is_link(text) and not _is_measurement(text)]
    return len(names) >= len(texts) * 0.9


def _is_measurement(text: str) -> bool:
    """ "187 g" is one, and "100% Bran" is not."""
    return is_yes_or_no(text) or (is_amount(text) and not re.search(r" [A-Z][a-z]{2}", text))


def _are_full_names(texts: list[str]) -> bool:
    """Whether nearly all differ and look like "Brook P1", as colours and materials do not."""
    named = [text for text in set(texts) if text[:1].isupper() and re.search(r" [A-Z\d]|\d", text)]
    return len(named) >= len(texts) * 0.8


def row_documents(header: Header, body: Grid) -> Iterator[Document]:
    """A document for each product of a catalogue."""
    paths = [column_path(names) for names in header]
    top = [names[-1] if names else "" for names in header]
    name_at = name_column(header, body)
    records = (
        ExportRow([(path, cell.words) for path, cell in zip(paths, row, strict=True)], distinct(row)[0].place)
        for row in body
        if len(distinct(row)) > 1
        and [cell.words for cell in row] != top
        and key_of(distinct(row)[0].words[:20]) not in TOTALS
    )
    for product, variants in families(paths, records):
        document = record_document(product.fields, product.place)
        name = dict(product.fields).get(paths[name_at or 0], "")
        first_cell_serves = not document.title and is_label(name)  # where no column or code names the row
        if name and not document.names and (name_at is not None or first_cell_serves):
            document.title, document.names = name, [name]
        for variant in variants:
            own = record_document(variant.fields, variant.place)
            document.blocks += [replace(block, column=variant.name) for block in own.blocks]
            document.codes += own.codes
        yield document
