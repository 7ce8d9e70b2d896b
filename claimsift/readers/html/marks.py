"""Raised text, icons and symbol fonts, as the characters or words that they stand for."""

import re
from itertools import islice
from typing import Any

from claimsift.readers.html.dom import is_cell, set_text, text_of
from claimsift.readers.line_kinds import FOOTNOTE_MARK, raised
from claimsift.readers.symbols import as_drawn

_UNSEEN_NAME = re.compile(r"visually-?hidden|sr-only|screen-?reader")
YES_OR_NO = re.compile(
    r"yes|no|(?:not |un)?(?:included|available|supported|applicable)|check(?:ed|mark)?|tick|cross", re.I
)
_FONT_FAMILY = re.compile(r"font-family\s*:\s*([^;,]+)", re.IGNORECASE)
_TICK_ICON = re.compile(r"(?:^|[-_ ])(?:(check|checkmark|tick|yes)|times|xmark|cross)(?:$|[-_ ])", re.IGNORECASE)
_FEW = 8  # elements


def resolve_marks(root: Any) -> None:
    """Drop footnote marks, keep exponents, and put a tick's accessible text in its place."""
    _resolve_fonts(root)
    _resolve_raised(root)
    _resolve_hints(root)
    _resolve_icons(root)


def _resolve_fonts(root: Any) -> None:
    for element in root.xpath("//*[@face or contains(@style, 'font-family')][not(*)][text()]"):
        styled = _FONT_FAMILY.search(element.get("style", ""))
        element.text = as_drawn(element.text or "", styled[1] if styled else element.get("face", ""))


def _resolve_raised(root: Any) -> None:
    for mark in root.xpath("//sup[not(ancestor::sup)]"):
        text = text_of(mark)
        previous = mark.getparent() if mark.getprevious() is None else mark.getprevious()
        before = (previous.text if mark.getprevious() is None else previous.tail or text_of(previous)) or ""
        is_note = mark.find(".//a") is not None or "note" in mark.get("class", "")
        is_numerator = text.isdigit() and (mark.tail or "").strip() in ("/", "⁄") and mark.getnext() is not None
        shown = f" {text}" if is_numerator else "" if is_note else raised(before, text)
        set_text(mark, shown or " " * (mark.tail or " ")[0].isalnum())
    for link in root.xpath("//a[not(*)]"):
        text, leads_down = text_of(link), link.get("href", "").startswith("#")
        if FOOTNOTE_MARK.fullmatch(text) and (text[0] == "[" or (leads_down and _follows_text(link))):
            set_text(link, "")


def _resolve_hints(root: Any) -> None:
    """Text for screen readers alone."""
    for hint in [span for span in root.iter("span") if _UNSEEN_NAME.search(span.get("class", ""))]:
        parent = hint.getparent()
        if parent is None:
            continue
        if YES_OR_NO.fullmatch(text_of(hint)) and fills(hint, parent, spare=2):
            set_text(parent, text_of(hint))
        elif not fills(hint, parent) and not any(other.get("aria-hidden") for other in islice(parent, _FEW)):
            set_text(hint, " ")  # it neither stands alone nor speaks for something hidden


def _resolve_icons(root: Any) -> None:
    for icon in root.xpath("//td//*[self::i or self::span or self::svg][@class][not(normalize-space())]"):
        is_named = icon.get("aria-label") or icon.get("title")
        drawn = _TICK_ICON.search(icon.get("class"))
        if drawn and not is_named and not icon.xpath("normalize-space(ancestor::td[1])"):
            icon.set("aria-label", "Yes" if drawn[1] else "No")
            set_text(icon, "")
    for icon in root.xpath("//img | //svg | //*[@aria-label or @title][not(*)][not(normalize-space())]"):
        name = icon.get("aria-label") or icon.get("alt") or icon.get("title") or icon.findtext("title") or ""
        cell = next((outer for outer in (icon, *icon.iterancestors()) if is_cell(outer)), None)
        fills_cell = cell is not None and len(name) <= 30 and fills(icon, cell)
        set_text(icon, f" {name} " if fills_cell or YES_OR_NO.fullmatch(name.strip()) else "")


def fills(inner: Any, outer: Any, spare: int = 0) -> bool:
    """Whether a small element holds no more than this one's text, and `spare` characters."""
    others = sum(1 for _ in islice(outer.iter(), 10 * _FEW)) - sum(1 for _ in islice(inner.iter(), 10 * _FEW))
    return others < _FEW and len(text_of(outer)) <= len(text_of(inner)) + spare


def _follows_text(element: Any) -> bool:
    previous = element.getprevious()
    return previous is not None or bool((element.getparent().text or "").strip())
