"""A run of text and inline elements, as one piece of text."""

import re
from typing import Any

from claimsift.readers.line_kinds import one_line, tidy, without_marks
from claimsift.readers.tree import Node

INLINE = set(
    "a abbr b bdi bdo big br cite code data dfn em font i img ins kbd label link mark meta nobr output picture q "
    "samp small source span strong sub sup svg time tt u var wbr".split()
)
_BREAK_IN_PHRASE = re.compile(r"(?<!:)\n(?=[a-z]{2,}(?: |\n|$)|\()|(?:(?<=,)|(?<= and)|(?<= with))\n")
_WITHIN_WORDS = {"b", "strong", "i", "em", "u", "mark", "font", "sub", "sup", "wbr"}
# What stands on each side of a border between elements, here "|", that a style sheet must be holding apart.
_TWO_THINGS = re.compile(
    r"[\d%€]\|[$€£¥₹]\d|[a-z]{3}\|[$€£¥₹]?\d|\S\|\+[$€£¥₹]|[€%]\|\w|\w[!?)]\|[A-Z\d]|[^\W\d]\.\|[A-Z$]"
    r"|\d\|\d\d?%|€\.\|\d"
)
_TWO_WORDS = re.compile(r"(?:[a-z]{2}|\d)\|[A-Z][a-z]|\d\|[a-z]{4}|[a-z]{3}\|[A-Z]")


def text_node(run: list[Any]) -> Node:
    """Strings and inline elements as one text. An opening element that stands out becomes its `lead`."""
    texts = [_inline_text(part) for part in run]
    filled = [index for index, text in enumerate(texts) if text.strip()]
    if not filled:
        return Node()
    first = run[filled[0]]
    only_elements = not any(isinstance(run[index], str) for index in filled)
    if only_elements and len(filled) == 1 and len(first):
        inner = text_node(_contents(first))
        inner.strong |= _is_bold(first)
        return inner
    opens_with_element = not isinstance(first, str) and len(filled) > 1
    has_lead = opens_with_element and (_is_bold(first) or only_elements or first.tag == "label")
    if only_elements and len(filled) == 2 and _stand_side_by_side(texts[filled[0]], run[filled[1]], texts[filled[1]]):
        texts[filled[0]] += " "
    lead = without_marks(one_line(texts[filled[0]])) if has_lead else ""
    strong = only_elements and all(_is_bold(run[index]) for index in filled)
    return Node(text=_unwrapped(without_marks(tidy(_joined(run, texts)))), lead="" if strong else lead, strong=strong)


def _unwrapped(text: str) -> str:
    """Undo the line breaks that a designer set within a phrase."""
    return _BREAK_IN_PHRASE.sub(" ", text) if "\n" in text and not text[0].islower() else text


def _is_bold(element: Any) -> bool:
    return element.tag in ("b", "strong")


def _inline_text(part: Any) -> str:
    if isinstance(part, str):
        return re.sub(r"\s+", " ", part)
    if part.tag == "br":
        return "\n"
    run = _contents(part)
    return _joined(run, list(map(_inline_text, run))) + " " * (part.tag in ("div", "p"))


def _contents(element: Any) -> list[Any]:
    return [element.text or "", *(part for child in element for part in (child, child.tail or ""))]


def _joined(run: list[Any], texts: list[str]) -> str:
    """The texts of a run, with a space between neighbours that are two things: "$98.00" and "$130.00"."""
    pieces: list[str] = []
    last_tag = ""
    for part, text in zip(run, texts, strict=True):
        if not text:
            continue
        tag = "" if isinstance(part, str) else part.tag
        border = f"{pieces[-1][-3:]}|{text[:4]}" if pieces and tag not in ("sub", "sup") else ""
        may_be_one_word = {tag, last_tag} <= _WITHIN_WORDS | {""}
        if _TWO_THINGS.search(border) or (not may_be_one_word and _TWO_WORDS.search(border)):
            pieces.append(" ")
        pieces.append(text)
        last_tag = tag
    return "".join(pieces)


def _stand_side_by_side(first_text: str, second: Any, second_text: str) -> bool:
    """True if two elements that touch in the markup are two words, which a style sheet sets apart."""
    return second.tag not in ("sup", "sub") and len(first_text) > 1 and second_text[0].isalnum()
