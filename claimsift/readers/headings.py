"""Which lines govern what follows them: headings, questions, and the sentences that lead in to lists."""

import re
from dataclasses import replace

from claimsift.language.sentence_breaks import split_sentences
from claimsift.language.words import has_digit
from claimsift.readers.line_kinds import BULLET, as_label, is_label, is_prose, split_label
from claimsift.readers.tree import Node

MINOR = 9  # the level of a line that only looks like a heading
NOTES = re.compile(r"(?:foot)?notes?:?", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)] ")
_QUESTION_MARKER = re.compile(r"^(?:Q\d{0,2}|Question)[:.] ")
_ANSWER_MARKER = re.compile(r"^(?:A\d{0,2}|Answer)[:.] ")
_LONGEST_QUESTION = 200  # characters
_LONGEST_LEAD_IN = 30  # words


def heading_level(node: Node, following: list[Node]) -> int:
    """The rank of a heading, or of a short line that is bold or ends in a colon. 0 for anything else."""
    if node.kind == "heading":
        return node.level
    if node.kind == "text" and following and _is_question(node.text):
        return 0 if _is_question(following[0].text) or following[0].kind == "heading" else MINOR
    if node.kind != "text" or not following or "\n" in node.text or not is_label(node.text):
        return 0
    if node.text.endswith(":"):
        return MINOR if NOTES.fullmatch(node.text) else MINOR + 1
    one_of_many = following[0].strong and is_label(following[0].text) and not node.text.isupper()
    return MINOR if node.strong and not split_label(node.text) and not one_of_many else 0


def ends_aside(node: Node, before: Node) -> bool:
    """A line that ends in a colon introduces one list or paragraph, or a run of short lines."""
    return not before.text.endswith(":") and (before.kind != "text" or is_prose(before.text) or is_prose(node.text))


def first_heading(node: Node) -> Node | None:
    first = _edge(node, 0)
    return first if first.kind == "heading" else None


def holds_heading(node: Node) -> bool:
    return node.kind == "heading" or (node.kind == "box" and any(map(holds_heading, node.children)))


def states_something(heading: Node, following: list[Node]) -> bool:
    """True if a heading is a claim in itself: "Up to 8 hours on one charge"."""
    text = re.sub(r"^[\d.]+ (?=[A-Z][a-z])", "", heading.text)
    if not following or (following[0].kind == "heading" and following[0].level <= heading.level):
        return (
            heading.level > 1 and not text.endswith("?") and (len(text.split()) > 2 or has_digit(text))
        )  # it heads nothing
    return not text.endswith("?") and (has_digit(text) or len(text.split()) > 5 or text.endswith("."))


def _is_question(text: str) -> bool:
    return text.endswith("?") and len(text) <= _LONGEST_QUESTION and "\n" not in text and not BULLET.match(text)


def with_questions_apart(nodes: list[Node]) -> list[Node]:
    """Give a line of its own to a question that opens its answer in bold or above it, and drop "Q:" and "A:"."""
    parted: list[Node] = []
    for node in nodes:
        opening = node.lead or node.text.partition("\n")[0]
        if node.kind != "text":
            parted.append(node)
        elif _is_question(opening) and node.text.startswith(opening):
            parted.append(replace(node, text=_QUESTION_MARKER.sub("", opening), lead=""))
            if answer := node.text.removeprefix(opening).strip():
                parted.append(replace(node, text=_ANSWER_MARKER.sub("", answer), lead=""))
        elif parted and _is_question(parted[-1].text) and _ANSWER_MARKER.match(node.text):
            parted.append(replace(node, text=_ANSWER_MARKER.sub("", node.text), lead=""))
        else:
            parted.append(node)
    return parted


def lead_in(before: Node, node: Node, current: str) -> str:
    """The sentence that a list or table completes, such as "You may not", or "". `current` is the node before's."""
    first = _edge(node, 0)
    is_list = first.kind == "list" or _is_item(first)
    if not is_list and first.kind != "table":
        return ""
    if is_list and (before.kind == "list" or _is_item(before)):
        return current
    last = _edge(before, -1)
    sentence = split_sentences(last.text)[-1] if last.kind == "text" and last.text else ""
    breaks_off = sentence[-1:].isalpha() and len(sentence.split()) > 2 and BULLET.sub("", first.words[:9])[:1].islower()
    if not (sentence.endswith(":") or (is_list and breaks_off)):
        return ""
    return " ".join(as_label(sentence).split()[-_LONGEST_LEAD_IN:])


def _edge(node: Node, at: int) -> Node:
    """The first or last piece within boxes."""
    while node.kind == "box":
        node = node.children[at]
    return node


def _is_item(node: Node) -> bool:
    is_marked = BULLET.match(node.text) or _ITEM_NUMBER.match(node.text)
    return node.kind == "text" and bool(is_marked) and not node.text.endswith(":")
