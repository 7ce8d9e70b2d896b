"""Remove what is not the page's own word on its subject: navigation, banners, reviews and other products."""

import re
from typing import Any

from claimsift.indexing.readers.wording import FOOTNOTE_MARK, raised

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
    pending = list(root)
    while pending:
        element = pending.pop()
        if element not in kept and element.tag != "body" and _is_clutter(element):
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
        return len(text_of(element)) < len(text_of(element.getparent())) and not _YES_OR_NO.fullmatch(text_of(element))
    return tag in ("ul", "ol") and _is_link_list(element) or _is_card(element)


def _name_words(names: str) -> str:
    names = " ".join(name for name in names.split() if not _STATE_NAME.match(name))
    return " " + " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names).lower())) + " "


def _is_link_list(element: Any) -> bool:
    linked = sum(len(text_of(link)) + 1 for link in element.iter("a"))
    return len(element) > 2 and linked > len(text_of(element)) * 0.9 and not is_cell(element.getparent())


def _is_card(element: Any) -> bool:
    """A teaser for another page: a link round a heading, or a small box with a picture and a linked heading."""
    if element.tag == "a":
        return _leads_away(element) and bool(element.xpath(".//h2 | .//h3 | .//h4 | .//h5"))
    if element.tag not in ("li", "article", "div") or len(element) > 8 or element.find(".//img") is None:
        return False
    titles = element.xpath("(.//h2 | .//h3 | .//h4 | .//h5)[position() < 3]")
    links = [link for title in titles for link in title.iter("a") if text_of(link) == text_of(title)]
    in_table = element.xpath("ancestor::table | ancestor::*[@role='row']") if links else None
    return len(titles) == 1 and any(map(_leads_away, links)) and not in_table and len(text_of(element)) < 400


def _leads_away(link: Any) -> bool:
    return not link.get("href", "#").startswith(("#", "javascript:"))


def resolve_marks(root: Any) -> None:
    """Drop footnote marks, keep exponents, and put a tick's accessible text in its place."""
    for mark in list(root.iter("sup")):
        text = text_of(mark)
        previous = mark.getparent() if mark.getprevious() is None else mark.getprevious()
        before = (previous.text if mark.getprevious() is None else previous.tail or text_of(previous)) or ""
        is_note = mark.find(".//a") is not None or "note" in mark.get("class", "")
        shown = "" if is_note else raised(before, text)
        _replace(mark, shown or " " * (mark.tail or " ")[0].isalnum())
    for link in root.xpath("//a[starts-with(@href, '#')]"):
        if FOOTNOTE_MARK.fullmatch(text_of(link)) and text_of(link) != text_of(link.getparent()):
            _replace(link, "")
    for element in root.xpath("//*[@class]"):
        if _UNSEEN_NAME.search(element.get("class")) and element.tag == "span" and element.getparent() is not None:
            alone = text_of(element) == text_of(element.getparent())
            if (
                _YES_OR_NO.fullmatch(text_of(element))
                and len(text_of(element.getparent())) <= len(text_of(element)) + 2
            ):
                _replace(element.getparent(), text_of(element))
            elif not alone:
                _replace(element, " ")
    for icon in root.xpath("//img | //svg | //*[@aria-label or @title][not(*)][not(normalize-space())]"):
        name = icon.get("aria-label") or icon.get("alt") or icon.get("title") or icon.findtext("title") or ""
        cell = next((outer for outer in (icon, *icon.iterancestors()) if is_cell(outer)), None)
        fills_cell = cell is not None and len(name) <= 30 and text_of(cell) == text_of(icon)
        _replace(icon, f" {name} " if fills_cell or _YES_OR_NO.fullmatch(name.strip()) else "")


def _replace(element: Any, text: str) -> None:
    del element[:]
    element.text = text


def _drop(element: Any) -> None:
    if element.getparent() is not None:
        element.drop_tree()
