"""Shop exports, which give each size or colour of a product a row of its own."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from claimsift.readers.catalogue import CODE_KEYS, NAME_KEYS, key_of

Path = tuple[str, ...]

GROUP_KEYS = {"handle", "urlhandle", "itemgroupid"}  # equal in all the rows of one product
PARENT_KEYS = {"parent", "parentsku", "parentid"}  # in a variant's row: the product's id or SKU
_OPTION = re.compile(r"((?:option|attribute)\d+)(name|values?|visible|global|default|linkedto)")
# The shop's own bookkeeping. The unit in which it displays a weight is not the unit of the exported figure.
_BOOKKEEPING = re.compile(r"(?:variant)?weightunit(?:fordisplay)?|image(?:src|position|alttext)|variantimage|position")
_NO_OPTION = "Default Title"


class ExportRow(NamedTuple):
    fields: list[tuple[Path, str]]
    place: str
    name: str = ""  # of a variant: "256 GB"


class _Row(NamedTuple):
    fields: dict[Path, str]
    options: dict[Path, str]
    place: str


def families(paths: list[Path], records: Iterable[ExportRow]) -> Iterator[tuple[ExportRow, list[ExportRow]]]:
    """Each product with what all its variants share, and the variants with what is their own."""
    keys = {key_of(path[-1]) for path in paths}
    has_codes_or_options = not keys.isdisjoint(CODE_KEYS) or any(map(_OPTION.fullmatch, keys))
    if keys.isdisjoint(GROUP_KEYS | PARENT_KEYS) or not has_codes_or_options:
        return ((record, []) for record in records)
    return map(_family, _grouped(list(records)))


def _by_key(record: ExportRow) -> dict[str, str]:
    return {key_of(path[-1]): text for path, text in record.fields if text}


def _grouped(records: list[ExportRow]) -> Iterator[list[ExportRow]]:
    """The rows of each product, its own row first."""
    rows = list(map(_by_key, records))
    homes = {
        reference: at
        for at, row in enumerate(rows)
        for reference in (row.get("sku"), row.get("id"), f"id:{row.get('id')}")
        if reference and PARENT_KEYS.isdisjoint(row)
    }
    groups: dict[int | str, list[ExportRow]] = {}
    for at, (record, row) in enumerate(zip(records, rows, strict=True)):
        parent = next((homes[row[key]] for key in PARENT_KEYS if row.get(key) in homes), None)
        # A slug or an id ties rows together. A "Handle" of "Stainless steel" is a part of a kettle.
        handle = next((row[key] for key in GROUP_KEYS if key in row and _is_group_id(key, row)), None)
        group = groups.setdefault(handle or (at if parent is None else parent), [])
        group.insert(0 if parent is None and not handle else len(group), record)
    return iter(groups.values())


def _is_group_id(key: str, row: dict[str, str]) -> bool:
    return key == "itemgroupid" or any(_OPTION.fullmatch(other) or _BOOKKEEPING.fullmatch(other) for other in row)


def _family(records: list[ExportRow]) -> tuple[ExportRow, list[ExportRow]]:
    """One product's rows as the product and its variants. The first row is the product's own, or its first variant."""
    option_names: dict[str, str] = {}  # only a product's first row may give them
    first, *others = [_row(record, option_names) for record in records]
    variants = [row for row in others if row.options or _codes(row)]
    if not variants:
        return ExportRow([*first.fields.items(), *first.options.items()], first.place), []
    has_own_row = any(not PARENT_KEYS.isdisjoint(_by_key(record)) for record in records[1:])
    variants = variants if has_own_row else [first, *variants]
    varying = _varying(variants, first)
    shared = {path: text for row in (*variants, first) for path, text in row.fields.items() if path not in varying}
    fields = first.options | shared | (_codes(first) if has_own_row else {}) | _options_on_offer(variants)
    own = [_variant(row, varying, first.fields if has_own_row else {}) for row in variants]
    return ExportRow(list(fields.items()), first.place), own


def _codes(row: _Row) -> dict[Path, str]:
    return {path: text for path, text in row.fields.items() if key_of(path[-1]) in CODE_KEYS}


def _options_on_offer(variants: list[_Row]) -> dict[Path, str]:
    """Each option with all its choices, such as "S, M, L"."""
    paths = dict.fromkeys(path for row in variants for path in row.options)
    return {p: ", ".join(dict.fromkeys(row.options[p] for row in variants if p in row.options)) for p in paths}


def _varying(variants: list[_Row], first: _Row) -> set[Path]:
    """The fields in which variants differ. A variant's name only repeats the product's and its options."""
    paths = {path for row in variants if row is not first for path in row.fields}
    differing = {path for path in paths if len({row.fields.get(path) for row in variants}) > 1}
    return {path for path in differing if key_of(path[-1]) not in NAME_KEYS}


def _variant(row: _Row, varying: set[Path], inherited: dict[Path, str]) -> ExportRow:
    fields = {path: text for path, text in (inherited | row.fields).items() if path in varying}
    telling = [text for path, text in fields.items() if key_of(path[-1]) in ("color", "colour", "size")]
    name = " / ".join(row.options.values() or telling) or next(iter(fields.values()), "")
    return ExportRow(list(fields.items()), row.place, name)


def _row(record: ExportRow, option_names: dict[str, str]) -> _Row:
    """Make one field of "Option1 Name" and "Option1 Value", and leave out what only ties rows together."""
    row = _Row({}, {}, record.place)
    keys = _by_key(record)
    for path, text in record.fields:
        key = key_of(path[-1])
        ties_rows = key in PARENT_KEYS or (key in GROUP_KEYS and _is_group_id(key, keys))
        if option := _OPTION.fullmatch(key):
            name = option_names[option[1]] = keys.get(f"{option[1]}name") or option_names.get(option[1], "")
            if option[2].startswith("value") and text not in ("", _NO_OPTION):
                row.options[(name or path[-1],)] = text
        elif text and not ties_rows and not _BOOKKEEPING.fullmatch(key):
            row.fields[path] = text
    return row
