"""Remove what a visitor cannot see, but not the tabs and folded sections that a click opens."""

import re
from typing import Any

from claimsift.readers.html.dom import drop, roles, text_of

_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE)
_HIDING_CLASSES = {"hidden", "d-none", "is-hidden"}  # as the common CSS frameworks spell it
_SHOWN_AT_SOME_WIDTH = re.compile(r":!?(?:block|flex|grid|inline|table|contents)|\bd-(?:sm|md|lg|xx?l)-")
_CSS_RULE = re.compile(r"(?<![^{}])([^{}]*)\{([^{}]*)\}")
_PANEL_NAME = re.compile(r"tab(?!le)|pane|accordion|collaps|expand|toggle|drawer|more|answer|faq|slide|content", re.I)
_NEVER_PANELS = {"span", "td", "th", "col", "b", "i", "sup", "small", "a", "label", "input", "option"}
_LONGEST_ASIDE = 500  # characters; a script is what shows a longer stretch


def remove_hidden(root: Any) -> None:
    """To be called while the page still has its style elements."""
    classes = _HIDING_CLASSES | _classes_hidden_by(" ".join(style.text or "" for style in root.iter("style")))
    targets = root.xpath("//@aria-controls | //@data-target | //@data-bs-target | //a[starts-with(@href, '#')]/@href")
    opened = {name.lstrip("#") for target in targets for name in target.split()}
    pending = list(root)
    while pending:
        element = pending.pop()
        if _is_hidden(element, classes) and not _can_be_opened(element, opened):
            drop(element)
        else:
            pending.extend(element)


def _classes_hidden_by(css: str) -> set[str]:
    """The classes that one plain rule hides, and that no other rule on display names."""
    hidden: set[str] = set()
    shown: set[str] = set()
    depth = position = 0
    for rule in _CSS_RULE.finditer(css):
        between, position = css[position : rule.start()], rule.end()
        depth += between.count("{") - between.count("}")  # within @media, a rule holds only for some screens
        if not _HIDING_STYLE.search(rule[2]):
            shown.update(re.findall(r"\.([\w-]+)", rule[1]) if re.search("display|visibility", rule[2]) else [])
        elif depth == 0:
            selectors = (re.fullmatch(r"\s*\w*\.([\w-]+)\s*", selector) for selector in rule[1].split(","))
            hidden.update(selector[1] for selector in selectors if selector)
    return hidden - shown


def _is_hidden(element: Any, classes: set[str]) -> bool:
    names = element.get("class", "")
    by_class = not classes.isdisjoint(names.split()) and not _SHOWN_AT_SOME_WIDTH.search(names)
    by_attribute = element.get("hidden") not in (None, "until-found")
    return by_class or by_attribute or bool(_HIDING_STYLE.search(element.get("style", "")))


def _can_be_opened(element: Any, opened: set[str]) -> bool:
    if element.tag == "body" or element.get("id") in opened or roles(element) & {"tabpanel", "region"}:
        return True
    if _PANEL_NAME.search(f"{element.get('class', '')} {element.get('id', '')}"):
        return True
    if element.tag in _NEVER_PANELS:
        return False
    holds_page = element.find(".//h1") is not None or len(text_of(element)) > _LONGEST_ASIDE
    return holds_page or _is_switch(element.getprevious())


def _is_switch(element: Any) -> bool:
    """Whether this is a button or a question, which opens what follows it."""
    if element is None or element.tag == "tr":
        return False
    is_button = bool(element.xpath("descendant-or-self::*[self::button or @role='button' or @aria-expanded][1]"))
    return is_button or text_of(element).endswith("?")
