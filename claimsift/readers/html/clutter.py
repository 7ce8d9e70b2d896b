"""Remove what is not the page's own word on its subject: navigation, banners, reviews and other products."""

import re
from itertools import islice
from typing import Any

from claimsift.readers.wording import FOOTNOTE_MARK, raised

_UNREAD = "script style noscript template iframe object embed canvas video audio select textarea input head map".split()
_CHROME_TAGS = {"nav", "footer", "dialog", "menu", "del", "s", "strike"}
_CHROME_ROLES = set(
    "navigation banner contentinfo search dialog alertdialog menu menubar toolbar tooltip tablist alert "
    "doc-noteref doc-backlink".split()
)
_CHROME_NAME = re.compile(
    r" (?:nav|navbar|navigation|subnav|megamenu|breadcrumbs?|cookies?|consent|newsletter|reviews?|comments?|"
    r"testimonials?|related|recommendations?|upsells?|cross ?sells?|recently viewed|also (?:like|bought)|similar|"
    r"advert|advertisement|ads|social|share|sharing|pagination|tool ?tip|minicart|skip|toc|(?<!table )footer) "
)
_STATE_NAME = re.compile(r"(?:has|with|no|is|show|hide)[-_]")  # "has-reviews" describes a wrapper
_UNSEEN_NAME = re.compile(r"visually-?hidden|sr-only|screen-?reader")
_YES_OR_NO = re.compile(
    r"yes|no|(?:not |un)?(?:included|available|supported|applicable)|check(?:ed|mark)?|tick|cross", re.I
)
_FOR_SALE = re.compile(r"\b(?:add to (?:cart|bag|basket)|buy|shop now|view (?:details|product)|quick view)\b", re.I)
_FEW = 8  # elements
_LONGEST_CARD = 1200  # characters
_CELL_ROLES = {"cell", "gridcell"}


def text_of(element: Any) -> str:
    return " ".join(element.text_content().split())


def roles(element: Any) -> set[str]:
    return set(element.get("role", "").lower().split())


def is_cell(element: Any) -> bool:
    return element.tag in ("td", "dd") or bool(_CELL_ROLES & roles(element))


def remove_code(root: Any) -> None:
    for element in list(root.iter(*_UNREAD)):
        _drop(element)


def remove_clutter(root: Any, heading: Any) -> None:
    """Drop the clutter, but nothing that holds the page's main heading or content."""
    anchors = [heading, *root.xpath("//main | //*[@role='main']")]
    kept = {outer for inner in anchors if inner is not None for outer in (inner, *inner.iterancestors())}
    size = len(text_of(root))
    subject = "" if heading is None else text_of(heading)
    pending = list(root)
    while pending:
        element = pending.pop()
        if element not in kept and element.tag != "body" and (_is_clutter(element) or _is_card(element, subject)):
            wraps_page = heading is None and len(text_of(element)) > size * 0.8
            if not wraps_page:
                _drop(element)
                continue
        pending.extend(element)


def _is_clutter(element: Any) -> bool:
    tag = element.tag
    if tag in _CHROME_TAGS or _CHROME_ROLES & roles(element) or element.get("itemprop") in ("review", "reviews"):
        return True
    if tag == "aside" or "complementary" in roles(element):
        return not element.xpath(".//table | .//dl")
    if tag == "header" and element.find(".//nav") is not None:
        return True
    if tag == "button":
        opens_section = element.get("aria-expanded") or element.get("aria-controls")
        return not (
            opens_section or element.xpath("ancestor::*[self::h2 or self::h3 or self::h4 or self::th or self::dt]")
        )
    names = f"{element.get('class', '')} {element.get('id', '')}"
    if tag not in ("tr", "td", "th", "h1", "h2", "h3", "h4") and _CHROME_NAME.search(_name_words(names)):
        return True
    if element.get("aria-hidden") == "true" and tag in ("span", "strong", "b", "i", "label"):
        return not _fills(element, element.getparent()) and not _YES_OR_NO.fullmatch(text_of(element))
    return tag in ("ul", "ol") and _is_link_list(element)


def _name_words(names: str) -> str:
    names = " ".join(name for name in names.split() if not _STATE_NAME.match(name))
    return " " + " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names).lower())) + " "


def _is_link_list(element: Any) -> bool:
    linked = sum(len(text_of(link)) + 1 for link in element.iter("a"))
    return len(element) > 2 and linked > len(text_of(element)) * 0.9 and not is_cell(element.getparent())


def _is_card(element: Any, subject: str) -> bool:
    """A teaser for something else: a small box with a picture and one heading, which is linked or is for sale."""
    if element.tag not in ("a", "li", "article", "div") or len(element) > 12:
        return False
    titles = list(islice(element.iter("h2", "h3", "h4", "h5", "h6"), 2))
    if len(titles) != 1 or len(text := text_of(element)) > _LONGEST_CARD or subject and subject in text_of(titles[0]):
        return False
    if next(element.iter("table", "dl"), None) is not None or element.xpath(
        "ancestor::table | ancestor::*[@role='row']"
    ):
        return False
    if element.tag == "a":
        return _leads_away(element)
    if next(element.iter("img", "picture", "figure"), None) is None:
        return False
    linked = any(_leads_away(link) and text_of(link) == text_of(titles[0]) for link in element.iter("a"))
    return linked or bool(_FOR_SALE.search(" ".join(element.itertext())) and re.search(r"[$€£¥₹]|(?i:add to)", text))


def _leads_away(link: Any) -> bool:
    return not link.get("href", "#").startswith(("#", "javascript:"))


def resolve_marks(root: Any) -> None:
    """Drop footnote marks, keep exponents, and put a tick's accessible text in its place."""
    for mark in root.xpath("//sup[not(ancestor::sup)]"):
        text = text_of(mark)
        previous = mark.getparent() if mark.getprevious() is None else mark.getprevious()
        before = (previous.text if mark.getprevious() is None else previous.tail or text_of(previous)) or ""
        is_note = mark.find(".//a") is not None or "note" in mark.get("class", "")
        shown = "" if is_note else raised(before, text)
        _replace(mark, shown or " " * (mark.tail or " ")[0].isalnum())
    for link in root.xpath("//a[not(*)]"):
        text, leads_down = text_of(link), link.get("href", "").startswith("#")
        if FOOTNOTE_MARK.fullmatch(text) and (text[0] == "[" or leads_down and _follows_text(link)):
            _replace(link, "")
    for hint in [span for span in root.iter("span") if _UNSEEN_NAME.search(span.get("class", ""))]:
        parent = hint.getparent()
        if parent is None:
            continue
        if _YES_OR_NO.fullmatch(text_of(hint)) and _fills(hint, parent, spare=2):
            _replace(parent, text_of(hint))
        elif not _fills(hint, parent) and not any(other.get("aria-hidden") for other in islice(parent, _FEW)):
            _replace(hint, " ")  # it neither stands alone nor speaks for something hidden
    for icon in root.xpath("//img | //svg | //*[@aria-label or @title][not(*)][not(normalize-space())]"):
        name = icon.get("aria-label") or icon.get("alt") or icon.get("title") or icon.findtext("title") or ""
        cell = next((outer for outer in (icon, *icon.iterancestors()) if is_cell(outer)), None)
        fills_cell = cell is not None and len(name) <= 30 and _fills(icon, cell)
        _replace(icon, f" {name} " if fills_cell or _YES_OR_NO.fullmatch(name.strip()) else "")


def _fills(inner: Any, outer: Any, spare: int = 0) -> bool:
    """Whether a small element holds no more than this one's text, and `spare` characters."""
    others = sum(1 for _ in islice(outer.iter(), 10 * _FEW)) - sum(1 for _ in islice(inner.iter(), 10 * _FEW))
    return others < _FEW and len(text_of(outer)) <= len(text_of(inner)) + spare


def _follows_text(element: Any) -> bool:
    previous = element.getprevious()
    return previous is not None or bool((element.getparent().text or "").strip())


def _replace(element: Any, text: str) -> None:
    del element[:]
    element.text = text


def _drop(element: Any) -> None:
    if element.getparent() is not None:
        element.drop_tree()
