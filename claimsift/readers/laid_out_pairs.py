"""Find labels and values that are laid out with boxes and list items, by the way that they repeat."""

import re
from itertools import groupby
from typing import Literal

from claimsift.readers.line_kinds import BULLET, is_figure, is_label, is_prose, split_label
from claimsift.readers.tree import Node

_LABEL_STYLE = re.compile(r"label|name|key|title|term|attr", re.IGNORECASE)
_VALUE_STYLE = re.compile(r"val|data|desc|content|detail", re.IGNORECASE)
_STARTS_WITH_FIGURE = re.compile(r"(?:up to )?[^\w\s]?\d[\d.,]*(?:$|[ %+]|[a-zA-Z]{1,3}$)", re.IGNORECASE)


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
    plain = node.kind == "text" and not _has_digit(node.text) and not split_label(node.text)
    return plain and node.style != "" and is_label(node.text) and len(node.text.split()) <= 4


def _holds_rows(node: Node) -> bool:
    return node.kind in ("pair", "table") or bool(node.children) and all(part.kind == "pair" for part in node.children)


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
    if node.kind == "text" and node.lead and node.text.startswith(node.lead) and not split_label(node.text):
        label, rest = Node(text=node.lead), node.text[len(node.lead) :]
        value = Node(text=re.sub(r"^\s*[-–—:]\s", "", rest).strip())
        if (
            not rest[:1].isspace()
            or node.lead.endswith(".")
            and is_prose(rest)
            or value.text[:1].islower()
            and rest[0] != "\n"
            and len(value.text.split()) > 3
        ):
            return None  # a sentence that opens in bold
    elif node.kind in ("box", "list") and len(node.children) == 2:
        label, value = node.children
        if node.kind == "list" and label.style == value.style:
            return None
    else:
        return None
    if label.kind not in ("text", "heading") or not value.words or split_label(label.text):
        return None
    is_caption = value.kind == "text" and is_label(value.text) and not _has_digit(value.text)
    if is_caption and " " in value.text and _STARTS_WITH_FIGURE.match(label.text) and len(label.text.split()) <= 4:
        label, value = value, label  # a large figure above its caption
    if (
        not is_label(label.text)
        or is_figure(label.text)
        and len(label.text) > 2
        or any(part.kind == "heading" for part in (value, *value.children))
    ):
        return None
    if is_prose(value.words) and (label.kind == "heading" or value.kind == "text") and len(label.text.split()) > 4:
        return None
    if node.style.startswith("li ") and value.kind == "list" and label.style == "":
        return None  # a nested list
    return Node("pair", label.text, [value], style=node.style)


def _is_named_pair(node: Node) -> bool:
    styles = [child.style for child in node.children]
    if len(styles) != 2:
        return False
    label, value = node.children
    is_short = value.kind == "text" and len(value.text.split()) <= 8 and not is_prose(value.text)
    names_amount = label.kind == "text" and not _has_digit(label.text) and _is_short_amount(value)
    says_label = "label" in styles[0].split() and is_short
    return names_amount or says_label or bool(_LABEL_STYLE.search(styles[0]) and _VALUE_STYLE.search(styles[1]))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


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
        return is_label(text) and not (_has_digit(text[:2]) or split_label(text) or BULLET.match(text))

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
    figures = sum(_has_digit(node.words) for node in values) - sum(_has_digit(node.text) for node in labels)
    if not differ and (len(labels) < 3 or figures < len(labels) * 0.6 or labels[0].style.startswith("li ")):
        return nodes
    return [Node("pair", label.text, [value]) for label, value in zip(labels, values, strict=True)]


def _as_table(nodes: list[Node]) -> Node | None:
    """Boxes that each hold a label and as many values, as in a comparison built from div elements."""
    rows = [node.children for node in nodes if node.kind == "box"]
    width = len(rows[-1]) if rows else 0
    if width < 3 or len(rows) < 3 or len(rows) < len(nodes) or any(len(row) != width for row in rows[1:]):
        return None
    if len(rows[0]) not in (width, width - 1) or not all(is_label(row[0].text) for row in rows[1:]):
        return None
    cells = [cell for row in rows[1:] for cell in row[1:]]
    if any(cell.kind != "text" or is_prose(cell.text) or split_label(cell.text) for cell in cells):
        return None
    if any(row[0].kind == "heading" or not row[0].style.startswith(("div", "span")) for row in rows[1:]):
        return None
    return Node("table", rows=[[Node()] * (width - len(rows[0])) + rows[0], *rows[1:]])
