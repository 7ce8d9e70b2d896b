"""JSON and JSON Lines: one record, or a catalogue of them."""

import json
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Block, Document
from claimsift.errors import InputError
from claimsift.readers.catalogue import BRAND_KEYS, CODE_KEYS, NAME_KEYS, key_of, own_key, record_document
from claimsift.readers.decoding import decode

_COLLECTIONS = set(
    "products items models devices records results data rows entries documents docs catalog catalogue hits".split()
)
_PARTS = {"variants", "offers", "options", "components", "parts"}  # lists that belong to the record that has them
_MOST_SHARED = 100  # blocks
_WRAPPERS = {"product", "item", "device", "record", "result", "data", "response"}


def read(data: bytes) -> Iterator[Document]:
    return read_string(decode(data))


def read_string(text: str) -> Iterator[Document]:
    """Read one value, or a value on each line, whatever the file is called. Numbers keep their spelling."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)
    values: list[tuple[int, Any]] = []
    position, counted, line = _skip_space(text, 0), 0, 1
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). Correct it there."
            ) from None
        values.append((line, value))
        position = _skip_space(text, end)
    for line, value in values:
        yield from value_documents(value, f"line {line}" if len(values) > 1 else "")


def _skip_space(text: str, position: int) -> int:
    while position < len(text) and text[position].isspace():
        position += 1
    return position


def value_documents(value: Any, place: str = "") -> Iterator[Document]:
    """The documents in a value read from JSON or YAML."""
    if isinstance(value, list) and value and all(isinstance(item, dict) and not _is_pair(item) for item in value):
        for number, item in enumerate(value, 1):
            yield record_document([((), _unwrapped(item))], f"{place}, record {number}".removeprefix(", "))
        return
    value = _unwrapped(value)
    if not isinstance(value, dict):
        yield record_document([((), value)], place)
    elif _is_keyed_by_names(value):
        for key, item in value.items():
            yield _named(record_document([((), item)], place), str(key))
    else:
        yield from _object_documents(value, place)


def _is_keyed_by_names(members: dict[Any, Any]) -> bool:
    """True for {"X2": {...}, "X3": {...}}, where each key names a record."""
    if len(members) < 2 or not _are_alike(list(members.values())):
        return False
    has_plain_word_as_key = any(str(key).isalpha() and str(key) == str(key).lower() for key in members)
    return not has_plain_word_as_key or all(map(_has_name, members.values()))


def _object_documents(members: dict[Any, Any], place: str) -> Iterator[Document]:
    """An object, and the products in its lists. If it has no name, its other fields are true of each product."""
    named = _has_name(members) or any(
        own_key((str(key), "name")) and isinstance(item, dict) and _has_name(item) for key, item in members.items()
    )
    lists = {key: item for key, item in members.items() if _is_catalogue(str(key), item, named=named)}
    rest = record_document([((), {key: item for key, item in members.items() if key not in lists})], place)
    shared = rest.blocks if lists and not named and len(rest.blocks) <= _MOST_SHARED else []
    if not shared:
        yield rest
    for key, items in lists.items():
        yield from _listed_products(items, f"{place}, {key}".removeprefix(", "), rest.brand, shared)


def _listed_products(items: Any, place: str, brand: str, shared: list[Block]) -> Iterator[Document]:
    named_items = items.items() if isinstance(items, dict) else (("", item) for item in items)
    for number, (name, item) in enumerate(named_items, 1):
        product = record_document([((), _unwrapped(item))], f"{place}, record {number}")
        product.brand = product.brand or brand
        own = {(block.headings, block.label) for block in product.blocks}
        product.blocks += [block for block in shared if (block.headings, block.label) not in own]
        yield _named(product, str(name))


def _named(document: Document, key: str) -> Document:
    if key and key not in document.names:
        document.names.append(key)
        document.title = document.title or key
    return document


def _unwrapped(value: Any) -> Any:
    """Look inside {"product": {...}}."""
    while isinstance(value, dict) and len(value) == 1:
        [(key, inner)] = value.items()
        if not isinstance(inner, dict) or not (key_of(str(key)) in _WRAPPERS | _COLLECTIONS or _has_name(inner)):
            break
        value = inner
    return value


def _keys(item: dict[Any, Any]) -> set[str]:
    return {key_of(str(key)) for key in item}


def _has_name(item: dict[Any, Any]) -> bool:
    return not _keys(item).isdisjoint(NAME_KEYS + CODE_KEYS)


def _is_pair(item: dict[Any, Any]) -> bool:
    return "value" in _keys(item) and len(item) <= 4


def _are_alike(items: list[Any]) -> bool:
    """Whether these are records of one kind, and not the sections of one record."""
    if not all(isinstance(item, dict) and len(item) > 1 and not _is_pair(item) for item in items):
        return False
    first = _keys(items[0])
    return all(len(first & _keys(item)) >= max(2, len(first | _keys(item)) * 0.6) for item in items[1:])


def _is_catalogue(key: str, value: Any, *, named: bool) -> bool:
    """True if a field lists products of their own. `named` says that the object which has it is a product itself."""
    items = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(items, list) or not items or not all(isinstance(i, dict) and not _is_pair(i) for i in items):
        return False
    is_collection = key_of(key) in _COLLECTIONS
    if isinstance(value, dict):
        return is_collection and _are_alike(items)
    if is_collection:
        return not named or all(_has_name(_unwrapped(item)) for item in items)
    are_records = all(_has_name(item) and len(item) > 2 for item in items)
    return are_records and (not named or (_have_makers(items) and key_of(key) not in _PARTS))


def _have_makers(items: list[dict[Any, Any]]) -> bool:
    return len(items) > 1 and all(not _keys(item).isdisjoint(BRAND_KEYS) for item in items)
