"""Find labels and values that are laid out with boxes and list items, by the way that they repeat."""

import re
from itertools import groupby
from typing import Literal

from claimsift.language.words import has_digit
from claimsift.readers.line_kinds import BULLET, is_figure, is_label, is_prose, split_label, word_count
from claimsift.readers.tree import Node

_LABEL_STYLE = re.compile(r"label|name|key|title|term|attr", re.IGNORECASE)
_VALUE_STYLE = re.compile(r"val|data|desc|content|detail", re.IGNORECASE)
_STARTS_WITH_FIGURE = re.compile(r"(?:up to )?[^\w\s]?\d[\d.,]*(?:$|[ %+]|[a-zA-Z]{1,3}$)", re.IGNORECASE)
_SHORT_LABEL = 4  # words


def grouped(nodes: list[Node], kind: Literal["box", "list"] = "box") -> Node:
    """The nodes as one. A wrapper round a single node is no structure."""
    if not nodes:
        return Node()
    if len(nodes) == 1 and (kind == "box" or nodes[0].kind not in ("text", "box")):
        return nodes[0]
    if kind == "box" and _names_group(nodes[0]) and all(map(_holds_rows, nodes[1:])):
        return Node("pair", nodes[0].text, nodes[1:])
    if kind == "box" and _is_header(nodes[0]):
        nodes = [*nodes[0].children, *nodes[1:]]
    return Node(kind, children=nodes)


def add_item(nodes: list[Node], item: Node, depth: int) -> None:
    """Append an item to the list that ends `nodes`, below the last item of each level above it."""
    if not nodes or nodes[-1].kind != "list":
        nodes.append(Node("list"))
    items = nodes[-1].children
    if depth <= 0 or not items:
        items.append(item)
        return
    if items[-1].kind != "box":
        items[-1] = Node("box", children=[items[-1]])
    add_item(items[-1].children, item, depth - 1)


def _names_group(node: Node) -> bool:
    plain = node.kind == "text" and not has_digit(node.text) and not split_label(node.text)
    return plain and node.style != "" and is_label(node.text) and word_count(node.text) <= _SHORT_LABEL


def _holds_rows(node: Node) -> bool:
    return node.kind in ("pair", "table") or (
        bool(node.children) and all(part.kind == "pair" for part in node.children)
    )


def _is_header(node: Node) -> bool:
    """A heading with its strapline, which governs the boxes that follow it."""
    kinds = [child.kind for child in node.children]
    return node.kind == "box" and len(kinds) <= 3 and kinds.count("heading") == 1 and {*kinds} == {"heading", "text"}


def with_pairs(nodes: list[Node]) -> list[Node]:
    """These siblings, with each label joined to its value."""
    if table := _as_table(nodes):
        return [table]
    pairs = [_as_pair(node) for node in nodes]
    found = sum(pair is not None for pair in pairs)
    repeats = found >= 2 and found * 3 >= sum(node.kind != "heading" for node in nodes)
    nodes = [
        pair if pair and (repeats or _is_named_pair(node)) else node for node, pair in zip(nodes, pairs, strict=True)
    ]
    return [node for _, run in groupby(nodes, lambda node: node.kind == "heading") for node in _alternating(list(run))]


def _as_pair(node: Node) -> Node | None:
    """The node as a label with its value, if it has two parts that could be those."""
    if not (parts := _lead_and_rest(node) or _two_children(node)):
        return None
    label, value = parts
    if label.kind not in ("text", "heading") or not value.words or split_label(label.text):
        return None
    if _is_figure_above_caption(label, value):
        label, value = value, label
    is_nested_list = node.style.startswith("li ") and value.kind == "list" and label.style == ""
    if is_nested_list or not _could_label(label, value):
        return None
    return Node("pair", label.text, [value], style=node.style)


def _lead_and_rest(node: Node) -> tuple[Node, Node] | None:
    """A line whose start is set apart, unless it is only a sentence that opens in bold."""
    if node.kind != "text" or not node.lead or not node.text.startswith(node.lead) or split_label(node.text):
        return None
    rest = node.text[len(node.lead) :]
    if not rest[:1].isspace():
        return None
    value = re.sub(r"^\s*[-–—:]\s", "", rest).strip()
    is_two_sentences = node.lead.endswith(".") and is_prose(rest)
    is_one_sentence = value[:1].islower() and rest[0] != "\n" and word_count(value) > 3
    return None if is_two_sentences or is_one_sentence else (Node(text=node.lead), Node(text=value))


def _two_children(node: Node) -> tuple[Node, Node] | None:
    if node.kind not in ("box", "list") or len(node.children) != 2:
        return None
    first, second = node.children
    are_equal_items = node.kind == "list" and first.style == second.style
    return None if are_equal_items else (first, second)


def _is_figure_above_caption(first: Node, second: Node) -> bool:
    is_caption = second.kind == "text" and is_label(second.text) and " " in second.text and not has_digit(second.text)
    return is_caption and bool(_STARTS_WITH_FIGURE.match(first.text)) and word_count(first.text) <= _SHORT_LABEL


def _could_label(label: Node, value: Node) -> bool:
    is_amount = is_figure(label.text) and len(label.text) > 2
    is_section = any(part.kind == "heading" for part in (value, *value.children))
    is_above_prose = is_prose(value.words) and (label.kind == "heading" or value.kind == "text")
    is_headline = is_above_prose and word_count(label.text) > _SHORT_LABEL
    return is_label(label.text) and not (is_amount or is_section or is_headline)


def _is_named_pair(node: Node) -> bool:
    styles = [child.style for child in node.children]
    if len(styles) != 2:
        return False
    label, value = node.children
    is_short = value.kind == "text" and len(value.text.split()) <= 8 and not is_prose(value.text)
    names_amount = label.kind == "text" and not has_digit(label.text) and _is_short_amount(value)
    says_label = "label" in styles[0].split() and is_short
    return names_amount or says_label or bool(_LABEL_STYLE.search(styles[0]) and _VALUE_STYLE.search(styles[1]))


def _is_short_amount(node: Node) -> bool:
    """A short line that opens with a figure: "187 g", "$89 - $249"."""
    is_short = node.kind == "text" and len(node.text.split()) <= 5 and not re.match(r"\d+[.)] |\d+x ", node.text)
    return is_short and bool(_STARTS_WITH_FIGURE.match(node.text)) and not split_label(node.text)


def with_stacked_pairs(nodes: list[Node]) -> list[Node]:
    """Join the labels and amounts that take turns on lines of their own, where at least two pairs do."""

    def is_pair(at: int) -> bool:
        if not 0 <= at < len(nodes) - 1 or nodes[at].kind != "text" or not _is_short_amount(nodes[at + 1]):
            return False
        text = nodes[at].text
        return is_label(text) and not (has_digit(text[:2]) or split_label(text) or BULLET.match(text))

    joined: list[Node] = []
    at = 0
    while at < len(nodes):
        end = at
        while is_pair(end):
            end += 2
        captions_follow = at > 0 and _is_short_amount(nodes[at - 1])  # then each figure stands above its label
        if end - at < 4 or captions_follow:
            end = max(end, at + 1)
            joined += nodes[at:end]
        else:
            joined += [Node("pair", nodes[label].text, [nodes[label + 1]]) for label in range(at, end, 2)]
        at = end
    return joined


def _alternating(nodes: list[Node]) -> list[Node]:
    """Label, value, label, value in one container, as in a CSS grid."""
    labels, values = nodes[::2], nodes[1::2]
    if len(nodes) < 4 or len(nodes) % 2 or not all(node.kind == "text" and is_label(node.text) for node in labels):
        return nodes
    if any(split_label(node.text) for node in labels) or len({node.style for node in labels}) > 1:
        return nodes
    differ = all(value.style != labels[0].style for value in values)
    figures = sum(has_digit(node.words) for node in values) - sum(has_digit(node.text) for node in labels)
    if not differ and (len(labels) < 3 or figures < len(labels) * 0.6 or labels[0].style.startswith("li ")):
        return nodes
    return [Node("pair", label.text, [value]) for label, value in zip(labels, values, strict=True)]


def _as_table(nodes: list[Node]) -> Node | None:
    """Boxes that each hold a label and as many values, as in a comparison built from div elements."""
    if len(nodes) < 3 or any(node.kind != "box" for node in nodes):
        return None
    header, *body = (node.children for node in nodes)
    width = len(body[-1])
    is_rectangle = len(header) in (width, width - 1) and all(len(row) == width for row in body)
    if width < 3 or not is_rectangle or not all(map(_is_label_and_values, body)):
        return None
    return Node("table", rows=[[Node()] * (width - len(header)) + header, *body])


def _is_label_and_values(row: list[Node]) -> bool:
    label, *values = row
    is_plain_label = is_label(label.text) and label.kind != "heading" and label.style.startswith(("div", "span"))
    return is_plain_label and all(v.kind == "text" and not is_prose(v.text) and not split_label(v.text) for v in values)
