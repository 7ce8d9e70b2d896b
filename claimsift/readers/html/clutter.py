"""Remove what is not the page's own word on its subject: navigation, banners, reviews and other products."""

import re
from itertools import islice
from typing import Any

from claimsift.readers.html.dom import drop, is_cell, roles, text_of
from claimsift.readers.html.marks import YES_OR_NO, fills
from claimsift.readers.line_kinds import is_prose

_UNREAD = (
    "script style noscript template iframe object embed canvas video audio select textarea input head map progress"
).split()
_STRUCK_OUT = ("del", "s", "strike")
_CHROME_TAGS = {"nav", "footer", "dialog", "menu"}
_CHROME_ROLES = set(
    "navigation banner contentinfo search dialog alertdialog menu menubar toolbar tooltip tablist alert "
    "doc-noteref doc-backlink".split()
)
_CHROME_NAME = re.compile(
    r" (?:nav|navbar|navigation|subnav|megamenu|breadcrumbs?|cookies?|consent|newsletter|reviews?|comments?|"
    r"testimonials?|related|recommendations?|upsells?|cross ?sells?|recently viewed|also (?:like|bought)|similar|"
    r"advert|advertisement|ads|social|share|sharing|pagination|tool ?tips?|mini ?cart|cart drawer|"
    r"alternatives|skip|toc|(?<!table )footer) "
)
_ALSO_A_TOPIC = re.compile(r" (?:cookies?|consent|advertisement|ads|social|share|sharing|navigation) ")
# "has-reviews" describes a wrapper, and "top-[var(--nav)]" is a measurement.
_STATE_NAME = re.compile(r"(?:has|with|no|is|show|hide)[-_]|.*[\[:]")
_FOR_SALE = re.compile(r"\b(?:add to (?:cart|bag|basket)|buy|shop now|view (?:details|product)|quick view)\b", re.I)
_LONGEST_CARD = 1200  # characters


def remove_unread(root: Any) -> None:
    for element in list(root.iter(*_UNREAD, *_STRUCK_OUT)):
        drop(element)


def remove_clutter(root: Any, heading: Any) -> None:
    """Drop the clutter, but nothing that holds the page's main heading or content."""
    anchors = [heading, *root.xpath("//main | //*[@role='main']")]
    kept = {outer for inner in anchors if inner is not None for outer in (inner, *inner.iterancestors())}
    size = len(text_of(root))
    subject = "" if heading is None else text_of(heading)
    pending = list(root)
    while pending:
        element = pending.pop()
        if element.tag == "footer" and (notes := _footnotes(element)):
            element[:], element.text = notes, None
            continue
        if element not in kept and element.tag != "body" and (_is_clutter(element) or _is_card(element, subject)):
            wraps_page = heading is None and len(text_of(element)) > size * 0.8
            if not wraps_page:
                drop(element)
                continue
        pending.extend(element)


def _footnotes(footer: Any) -> list[Any]:
    """The numbered small print in a footer, which qualifies what the page says."""
    return [notes for notes in footer.xpath(".//ol[not(ancestor::ol)]") if any(is_prose(text_of(n)) for n in notes)]


def _is_clutter(element: Any) -> bool:
    tag = element.tag
    if _is_marked_as_clutter(element) or _is_sidebar(element) or (tag == "button" and not _heads_section(element)):
        return True
    if element.get("aria-hidden") == "true" and tag in ("span", "strong", "b", "i", "label"):
        return _is_decoration(element)
    return tag in ("ul", "ol") and len(element) > 2 and _is_mostly_links(element, 0.9)


def _is_marked_as_clutter(element: Any) -> bool:
    """By its tag, its role, its class or its id."""
    tag = element.tag
    if tag in _CHROME_TAGS or _CHROME_ROLES & roles(element) or element.get("itemprop") in ("review", "reviews"):
        return True
    if tag == "header" and element.find(".//nav") is not None:
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}"
    name = _CHROME_NAME.search(_name_words(names))
    if not name or tag in ("tr", "td", "th", "h1", "h2", "h3", "h4"):
        return False
    return not (_ALSO_A_TOPIC.match(name[0]) and _is_section_of_text(element))


def _is_section_of_text(element: Any) -> bool:
    """A heading and sentences with nothing to press, as in a privacy policy's section on cookies."""
    is_control = "self::button or self::form or self::label or @role='button' or self::a[contains(@class, 'btn')]"
    has_heading = bool(element.xpath("h2 | h3 | h4 | header/h2 | header/h3"))
    has_sentences = any(is_prose(text_of(paragraph)) for paragraph in element.iter("p", "li"))
    return has_heading and has_sentences and not element.xpath(f".//*[{is_control}]")


def _is_sidebar(element: Any) -> bool:
    """An aside that is no part of the text, and holds no table of facts."""
    if element.tag != "aside" and "complementary" not in roles(element):
        return False
    is_part_of_text = element.xpath("ancestor::main | ancestor::article") and not _is_mostly_links(element, 0.6)
    return not is_part_of_text and not element.xpath(".//table | .//dl")


def _heads_section(button: Any) -> bool:
    opens_section = button.get("aria-expanded") or button.get("aria-controls")
    heads = button.xpath("ancestor::*[self::h2 or self::h3 or self::h4 or self::th or self::dt][1]")
    fills_heading = heads and len(text_of(button)) * 2 > len(text_of(heads[0]))
    return bool(opens_section or fills_heading or text_of(button).endswith("?"))


def _is_decoration(element: Any) -> bool:
    """Whether text that screen readers skip is an icon's name, or is said again for them beside it."""
    text = text_of(element)
    if fills(element, element.getparent()) or YES_OR_NO.fullmatch(text):
        return False
    digits = re.sub(r"\D", "", text)
    beside = [other for other in (element.getprevious(), element.getnext()) if other is not None]
    return not digits or any(digits in re.sub(r"\D", "", text_of(other)[:200]) for other in beside)


def _name_words(names: str) -> str:
    names = " ".join(name for name in names.split() if not _STATE_NAME.match(name))
    return " " + " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names).lower())) + " "


def _is_mostly_links(element: Any, share: float) -> bool:
    linked = sum(len(text_of(link)) + 1 for link in element.iter("a"))
    return linked > len(text_of(element)) * share and not is_cell(element.getparent())


def _is_card(element: Any, subject: str) -> bool:
    """A teaser for something else: a small box with a picture and one heading, which is linked or is for sale."""
    if element.tag not in ("a", "li", "article", "div") or len(element) > 12:
        return False
    titles = list(islice(element.iter("h2", "h3", "h4", "h5", "h6"), 2))
    if len(titles) != 1 or len(text := text_of(element)) > _LONGEST_CARD or (subject and subject in text_of(titles[0])):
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
