"""A shop's export gives a product's variants and images rows of their own, with no text."""

from collections.abc import Iterable, Iterator
from typing import Any

from claimsift.readers.answers.record import Warn
from claimsift.readers.answers.roles import column_key
from claimsift.readers.tables.variants import GROUP_KEYS, PARENT_KEYS
from claimsift.records import Row


def with_variants_folded(rows: Iterable[Row], name: str, warn: Warn) -> Iterator[Row]:
    """The rows, less the variants. Those right below their product go into its metadata, under "variants"."""
    product: Row | None = None  # held back until its variants have been read
    variants = 0
    for row in rows:
        if product and _is_textless(row) and _belongs_to(row, product):
            cells = {"id": row.id} | row.metadata
            product.metadata.setdefault("variants", []).append({k: v for k, v in cells.items() if v not in (None, "")})
            variants += 1
            continue
        if _is_textless(row) and _cell(row, PARENT_KEYS):
            variants += 1
            continue
        if product:
            yield product
        may_have_variants = "variants" not in row.metadata and _has_column(row, GROUP_KEYS | PARENT_KEYS)
        product = row if may_have_variants else None
        if not product:
            yield row
    if product:
        yield product
    if variants:
        warn(f"{name}: rows of variants or images with no text get no report of their own ({variants:,} here).")


def _is_textless(row: Row) -> bool:
    return not (row.answer.strip() or row.claims or row.error)


def _belongs_to(row: Row, product: Row) -> bool:
    if parent := _cell(row, PARENT_KEYS):
        return str(parent).removeprefix("id:") in (str(product.id), str(product.metadata.get("sku")))
    group = _cell(row, GROUP_KEYS)
    return bool(group) and group == _cell(product, GROUP_KEYS)


def _has_column(row: Row, keys: set[str]) -> bool:
    return not keys.isdisjoint(map(column_key, row.metadata))


def _cell(row: Row, keys: set[str]) -> Any:
    filled = (
        value
        for column, value in row.metadata.items()
        if value not in (None, "", 0, "0") and column_key(column) in keys
    )
    return next(filled, None)
