"""What a page says about itself: its title, canonical link, and product in JSON-LD or microdata."""

import json
import re
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Document
from claimsift.language.words import plain_words
from claimsift.readers.catalogue import CODE_KEYS, key_of, record_document
from claimsift.readers.html.dom import text_of
from claimsift.readers.line_kinds import one_line

_PRODUCT_TYPE = re.compile(r"\b(?:Product|ProductGroup|ProductModel|IndividualProduct|Vehicle|Car|Drug)\b")
_FACTS = {"name", "brand", "manufacturer", "model", "description", "color", "material", "size", "weight", "width"}
_FACTS |= {"height", "depth", "additionalproperty", "releasedate", "countryoforigin", *CODE_KEYS}
_UNIT_CODES = {"KGM": "kg", "GRM": "g", "LBR": "lb", "ONZ": "oz", "MMT": "mm", "CMT": "cm", "MTR": "m", "INH": "in"}


def page_title(root: Any) -> str:
    return next((text_of(title) for title in root.iter("title") if title.getparent().tag != "svg"), "")


def main_heading(root: Any) -> Any:
    """The h1 that names the page, as against one that holds the site's logo."""
    title = set(plain_words(page_title(root).lower()))

    def merit(heading: Any) -> tuple[int, bool]:
        outer = {element.tag for element in heading.iterancestors()}
        shared = len(title.intersection(plain_words(text_of(heading).lower())))
        return shared - 2 * bool(outer & {"nav", "footer", "aside"}), "main" in outer

    return max((heading for heading in root.iter("h1") if text_of(heading)), key=merit, default=None)


def described(root: Any, heading: Any) -> Document:
    """The page's names and link, and the blocks that its structured data gives."""
    title = page_title(root)
    visible = (
        ""
        if heading is None
        else one_line(" ".join(heading.itertext()) if heading.find("br") is not None else text_of(heading))
    )
    social = one_line(_first(root, "//meta[@property='og:title' or @name='og:title']/@content"))
    words = set(plain_words(f"{title} {visible} {social}".lower()))

    def overlap(product: dict[str, Any]) -> float:
        name = plain_words(str(product.get("name", "")).lower())
        return sum(1 if word in words else -1 for word in name)

    products = [*_json_ld_products(root), *_microdata_products(root)]
    product = max(products, key=overlap, default={})
    name_length = len(plain_words(str(product.get("name", ""))))
    if len(products) > 1 and words and overlap(product) * 4 <= name_length:
        product = {}  # a listing of other products
    document = record_document([((), _facts(product))], "structured data")
    document.title = title or visible or document.title
    document.names = list(dict.fromkeys(filter(None, [*document.names[:1], visible, social, title])))
    document.brand = document.brand or _first(root, "//meta[@property='product:brand']/@content")
    links = (_first(root, "//link[@rel='canonical']/@href"), _first(root, "//meta[@property='og:url']/@content"))
    document.url = next((link for link in links if link.lower().startswith(("http://", "https://"))), None)
    return document


def _first(root: Any, path: str) -> str:
    return next((str(value).strip() for value in root.xpath(path)), "")


def _facts(product: dict[str, Any]) -> dict[str, Any]:
    facts = {key: _plain(value) for key, value in product.items() if key_of(key) in _FACTS}
    extra = facts.pop("additionalProperty", [])
    for item in extra if isinstance(extra, list) else [extra]:
        if isinstance(item, dict) and "name" in item:
            facts.setdefault(str(item.pop("name")), item)
    offers = product.get("offers")
    offers = [offer for offer in (offers if isinstance(offers, list) else [offers]) if isinstance(offer, dict)]
    if prices := [str(offer["price"]) for offer in offers if offer.get("price")]:
        facts["price"] = {"value": list(dict.fromkeys(prices)), "unit": offers[0].get("priceCurrency")}
    return facts | _rating(product.get("aggregateRating"))


def _rating(rating: Any) -> dict[str, Any]:
    """The reviews themselves are other people's words, but their number and mean are the page's own."""
    if not isinstance(rating, dict) or not rating.get("ratingValue"):
        return {}
    mean = f"{rating['ratingValue']} out of {rating.get('bestRating') or 5} stars"
    return {"Customer rating": mean, "Number of reviews": rating.get("reviewCount") or rating.get("ratingCount")}


def _plain(value: Any) -> Any:
    """A schema.org object as its name, or as a value with its unit."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "value" not in value:
        return value.get("name")
    unit = value.get("unitText") or _UNIT_CODES.get(str(value.get("unitCode")))
    return {key: value[key] for key in ("name", "value") if key in value} | {"unit": unit}


def _json_ld_products(root: Any) -> Iterator[dict[str, Any]]:
    for script in root.xpath("//script[contains(@type, 'ld+json')]"):
        try:
            pending = [json.loads(script.text or "", strict=False, parse_float=str, parse_int=str)]
        except (ValueError, RecursionError):
            continue  # the page itself can still be read
        for item in pending:
            if isinstance(item, list):
                pending += item
            elif isinstance(item, dict) and _PRODUCT_TYPE.search(str(item.get("@type"))):
                yield item
            elif isinstance(item, dict):
                pending += [item.get("@graph"), item.get("mainEntity")]


def _microdata_products(root: Any) -> Iterator[dict[str, Any]]:
    for scope in root.xpath("//*[@itemscope][not(@itemprop) or @itemprop='mainEntity']"):
        if _PRODUCT_TYPE.search(scope.get("itemtype", "")):
            yield _microdata(scope)


def _microdata(scope: Any) -> dict[str, Any]:
    item: dict[str, Any] = {}
    pending = list(reversed(scope))
    while pending:
        element = pending.pop()
        name, nested = element.get("itemprop"), element.get("itemscope") is not None
        if name == "additionalProperty" and nested:
            item.setdefault(name, []).append(_microdata(element))
        elif name and name not in item and (name != "description" or element.get("content")):
            item[name] = _microdata(element) if nested else element.get("content") or text_of(element)
        if not nested:
            pending += reversed(element)
    return item
