"""XML: a feed of products, as in RSS or Atom, or one record."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers.catalogue import key_of, record_document
from claimsift.readers.json import value_documents
from claimsift.readers.limits import MAX_NESTING, TOO_DEEP

_RECORDS = {"item", "entry", "product", "offer", "record", "row", "shopitem"}
_PLAIN_KEYS = {"attributename": "name", "paramname": "name", "attributevalue": "value", "val": "value"}
_MOST_WRAPPERS = 4  # round a feed's records


def read(data: bytes) -> Iterator[Document]:
    root = _parse(data)
    if _tag(root) in ("urlset", "sitemapindex"):
        raise InputError("it is a sitemap. Give its web address to index the pages that it lists, and remove the file.")
    records = _records(root)
    for record in records:
        fields = _value(record)
        document = record_document([((), fields)], f"line {record.sourceline}")
        if isinstance(fields, dict) and isinstance(code := fields.get("id"), str) and not code.isdigit():
            document.codes.append(code)
        yield document
    if not records:
        yield from value_documents(_value(root))


def _parse(data: bytes) -> Any:
    """The root element. Nothing is fetched and no entity of the file's own is expanded."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(b" \r\n\t"), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise InputError(TOO_DEEP) from None
        raise InputError(f"it is damaged: it is not valid XML ({error.msg}). Correct it there.") from None
    etree.strip_tags(root, etree.Entity)
    return root


def _tag(element: Any) -> str:
    return _local(element.tag)


def _local(name: str) -> str:
    """A name without its namespace."""
    return name.rpartition("}")[2]


def _records(root: Any) -> list[Any]:
    """The outermost elements that are called a product, an item or the like, and have fields."""
    level = [root]
    for _ in range(_MOST_WRAPPERS):
        if found := [each for each in level if key_of(_tag(each)) in _RECORDS and (len(each) or len(each.attrib) > 1)]:
            return found
        level = [child for each in level for child in each]
    return []


def _value(element: Any, depth: int = 0) -> Any:
    """An element as JSON would hold it. `<weight unit="kg">2</weight>` has a unit and a value."""
    from lxml import etree

    if depth > MAX_NESTING:
        raise InputError(TOO_DEEP)
    is_running_text = len(element) and "".join(element.xpath("text()")).strip()
    if is_running_text:
        return etree.tostring(element, encoding="unicode", method="text", with_tail=False)
    fields: dict[str, list[Any]] = defaultdict(list)
    for name, text in element.attrib.items():
        if not name.startswith("{http://www.w3.org/"):  # such as xml:lang
            fields[_local(name)].append(text)
    for child in element:
        fields[_PLAIN_KEYS.get(key_of(_tag(child)), _tag(child))].append(_value(child, depth + 1))
    if text := (element.text or "").strip():
        fields = {key: held for key, held in fields.items() if key_of(key) in ("name", "unit", "units", "currency")}
        if not fields:
            return text
        fields = {"unit" if key == "currency" else key: held for key, held in fields.items()} | {"value": [text]}
    return {key: held[0] if len(held) == 1 else held for key, held in fields.items()}
