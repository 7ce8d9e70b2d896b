"""Records with named fields, such as a catalogue's rows or a JSON object, as documents."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from claimsift.documents import Block, Document
from claimsift.errors import InputError
from claimsift.readers.boxes import with_boxes_read
from claimsift.readers.html.elements import fragment_text
from claimsift.readers.limits import MAX_NESTING, TOO_DEEP
from claimsift.readers.line_kinds import is_link, is_prose, is_unit, one_line, split_label, tidy

# Keys as `key_of` spells them, best first.
NAME_KEYS = (
    "productname producttitle fullname displayname name title modelname product itemname devicename model item device "
    "businessname companyname designation subject"
).split()
CODE_KEYS = (
    "sku variantsku mpn partnumber partno partnr modelnumber modelno modelcode productcode productnumber "
    "itemnumber itemno itemcode articlenumber articleno artno ordercode ordernumber orderno catalognumber "
    "cataloguenumber catno gtin gtin8 gtin12 gtin13 gtin14 ean upc isbn asin productid"
).split()
BRAND_KEYS = "brand brandname brands manufacturer make maker vendor".split()
_TEXT_KEYS = set("text content pagecontent body bodyhtml passage article markdown".split())
_URL_KEYS = set("url link canonicalurl canonical producturl sourceurl permalink pageurl".split())
_OWN_GROUPS = set(
    "general product details main item basic basics info information overview metadata meta identification data".split()
)
_ELSEWHERE = re.compile(
    r"(?:related|similar|recommended|competitor)(?:products?|items?|models?|devices?|skus?|accessories)|related|similar"
    r"|crosssells?|upsells?|alsobought|alsoviewed|(?:customer|user)reviews|images?|thumbnails?|photos?|embeddings?"
)
_MARKUP = re.compile(r"</?(?:br|p|div|span|ul|ol|li|b|i|em|strong|a|sup|sub|table|h[1-6])(?:\s[^<>]{0,500})?/?>", re.I)
_DOTTED = re.compile(r"(?<=\w{2})\.(?=\w\w)(?<!\d\.)|(?<=[^\W\d]{2})\.(?=\d)| > ")
_ABBREVIATED = re.compile(r"(?:max|min|no|art|approx|incl|excl|avg|nom|temp)\.", re.I)
_PAIR_LABELS = ("name", "label", "key", "attribute", "property", "title", "spec", "parameter")
_UNIT_KEY = re.compile(r"(.*?)(?:units?|uom|unitofmeasure)")
_PAIR_UNITS = ("unit", "units", "unittext", "uom")

Field = tuple[tuple[str, ...], Any]  # a path of keys, and its value
Leaf = tuple[tuple[str, ...], str]  # the same, for a value that is text


@lru_cache(maxsize=4096)
def key_of(label: str) -> str:
    """A key with its case, spacing and punctuation taken out: "Part No." gives "partno"."""
    return re.sub(r"[\W_]+", "", label.lower().replace("#", "no"))


@lru_cache(maxsize=4096)
def path_of(column: str) -> tuple[str, ...]:
    """Split a column's name into groups and a label: "Battery.Size"."""
    column = one_line(column)
    return (column,) if _ABBREVIATED.match(column) else tuple(_DOTTED.split(column))


def own_key(path: tuple[str, ...]) -> str:
    """The key of a field that describes the record itself, or "" for one that describes a part of it."""
    return key_of(path[-1]) if path and all(key_of(group) in _OWN_GROUPS for group in path[:-1]) else ""


def record_document(fields: Iterable[Field], place: str = "") -> Document:
    """One record as a document. Its title is empty if no field names it."""
    document = Document("", [])
    own: dict[str, str] = {}
    for path, text in _with_units_joined([leaf for field in fields for leaf in _leaves(*field)]):
        key = own_key(path)
        if key in _URL_KEYS and text.startswith(("http://", "https://")):
            document.url = document.url or text
        if key == "" and len(path) == 2 and key_of(path[1]) == "name" and key_of(path[0]) in BRAND_KEYS:
            key = "brand"
        if not is_link(text):
            own.setdefault(key, text)
            document.blocks += _blocks(path, text, place)
    describe(document, own)
    document.title = next(iter(document.names + document.codes), "")
    return document


def _with_units_joined(leaves: list[Leaf]) -> list[Leaf]:
    """Make "Weight (kg)" of "Weight" and the "Weight unit" that follows it."""
    joined: list[Leaf] = []
    for path, text in leaves:
        named = _UNIT_KEY.fullmatch(key_of(path[-1])) if path and joined else None
        if named and _takes_unit(joined[-1], path, named[1]) and is_unit(text.lower()):
            measured, figure = joined.pop()
            path, text = (*measured[:-1], f"{measured[-1]} ({text})"), figure
        joined.append((path, text))
    return joined


def _takes_unit(leaf: Leaf, unit_path: tuple[str, ...], measure: str) -> bool:
    path, text = leaf
    if not path or path[:-1] != unit_path[:-1] or path[-1].endswith(")") or not re.fullmatch(r"-?[\d.,]+", text):
        return False
    # A bare "Unit" after a price is what the price is for.
    return key_of(path[-1]).startswith(measure) if measure else not re.search("price|cost", key_of(path[-1]))


def describe(document: Document, own: Mapping[str, str]) -> None:
    """Add the names, brand and codes that these values, by `key_of` their labels, give."""

    def under(keys: list[str]) -> list[str]:
        return [one_line(own[key]) for key in keys if key in own and len(own[key]) <= 200]

    document.names = list(dict.fromkeys(document.names + under(NAME_KEYS)))
    document.codes = list(dict.fromkeys(document.codes + under(CODE_KEYS)))
    document.brand = document.brand or next(iter(under(BRAND_KEYS)), "")


def _blocks(path: tuple[str, ...], text: str, place: str) -> Iterator[Block]:
    row = Block(text, path[-1] if path else "", path[:-1], tabular=True, place=place)
    is_body = not path or key_of(path[-1]) in _TEXT_KEYS
    has_sentences = len(text.split()) > 25 and is_prose(text) and (". " in text or ".\n" in text)
    has_paragraphs = "\n" in text and (is_body or any(map(is_prose, text.split("\n"))))
    if not (has_sentences or has_paragraphs or (is_body and is_prose(text))):
        yield from with_boxes_read(row)
        return
    headings = path[:-1] if is_body else path
    for line in text.split("\n"):
        if not is_prose(line) and (labelled := split_label(line)):
            yield from with_boxes_read(replace(row, label=labelled[0], text=labelled[1], headings=headings))
        else:
            yield from with_boxes_read(Block(line, headings=headings, place=place))


def _leaves(path: tuple[str, ...], value: Any, depth: int = 0) -> Iterator[Leaf]:
    if depth > MAX_NESTING:
        raise InputError(TOO_DEEP)
    if path and _ELSEWHERE.fullmatch(key_of(path[-1])) and not re.match(r"\d", str(value)[:1]):
        return
    value = _unpacked(value)
    if isinstance(value, dict):
        for keys, inner in _members(path, value):
            yield from _leaves(keys, inner, depth + 1)
    elif isinstance(value, list):
        plain = [_text(item) for item in value if not isinstance(item, dict | list)]
        if lines := [line for line in plain if line and not is_link(line)]:
            yield path, "\n".join(lines)
        items = [item for item in value if isinstance(item, dict | list)]
        for item, heading in zip(items, _item_headings(items), strict=True):
            yield from _leaves((*path, *heading), item, depth + 1)
    elif text := _text(value):
        yield path, text


def _members(path: tuple[str, ...], value: dict[Any, Any]) -> Iterator[Field]:
    """An object's fields. {"name": "Weight", "value": 187, "unit": "g"} is one field, not three."""
    keys = {key_of(str(key)): key for key in value}
    label, unit = (next((keys[key] for key in wanted if key in keys), None) for wanted in (_PAIR_LABELS, _PAIR_UNITS))
    held = keys.get("value", keys.get("values", keys.get("amount")))
    shared_unit = _shared_unit(value, unit) if held is None else ""
    if held is not None and (label or unit or len(value) == 1):
        path = _path_with_name(path, one_line(str(value[label])) if label else "")
        units = f" ({value[unit]})" if unit and value[unit] else ""
        yield (*path[:-1], "".join(path[-1:]) + units), value[held]
        value = {key: inner for key, inner in value.items() if key not in (label, unit, held)}
    yield from _plain_members(path, value, unit, shared_unit)


def _path_with_name(path: tuple[str, ...], name: str) -> tuple[str, ...]:
    return (*path, name) if name and path[-1:] != (name,) else path


def _shared_unit(value: dict[Any, Any], unit_key: Any) -> str:
    """The unit of an object whose other fields are all numbers, as in {"width": 35, "height": 20, "unit": "mm"}."""
    numbers = sum(bool(re.fullmatch(r"-?[\d.]+", _scalar(inner))) for inner in value.values())
    return _scalar(value[unit_key]) if unit_key and 0 < numbers == len(value) - 1 else ""


def _plain_members(path: tuple[str, ...], value: dict[Any, Any], unit_key: Any, shared_unit: str) -> Iterator[Field]:
    for key, inner in value.items():
        is_markup = str(key).startswith(("@", "$"))
        if not is_markup and not (shared_unit and key == unit_key):
            yield (*path, *path_of(f"{key} ({shared_unit})" if shared_unit else str(key))), inner


def _scalar(value: Any) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def _item_headings(items: list[Any]) -> list[tuple[str, ...]]:
    """For each object of a list, the name that tells it from the others."""
    objects = [item if isinstance(item, dict) else {} for item in items]
    records = [{key_of(str(key)): _scalar(value) for key, value in item.items()} for item in objects]
    keys = [*NAME_KEYS, "label", "group", "category", "section", "type", "year", "size", "color", "colour", *CODE_KEYS]
    telling = [key for key in keys if len({record.get(key) for record in records[:100]}) > 1] or keys[: -len(CODE_KEYS)]
    return [next(((one_line(record[key]),) for key in telling if record.get(key)), ()) for record in records]


def _unpacked(value: Any) -> Any:
    """JSON that a cell holds as text."""
    if isinstance(value, str) and re.match(r'\[\s*["{\]]|\{\s*["}]', value):
        try:
            return json.loads(value, parse_float=str, parse_int=str)
        except (ValueError, RecursionError):
            return value
    return value


def _text(value: Any) -> str:
    if value is None:
        return ""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if "<" in text and _MARKUP.search(text):
        return fragment_text(text)
    return tidy(re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text) if "&" in text else text)
