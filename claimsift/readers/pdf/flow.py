"""One run of nodes from the pieces of all pages: headings ranked, lists gathered and broken sentences joined."""

import re
from dataclasses import replace
from itertools import pairwise

from claimsift.readers.laid_out_pairs import grouped
from claimsift.readers.line_kinds import BULLET, is_prose
from claimsift.readers.pdf.order import Piece
from claimsift.readers.pdf.ranks import STRAY, mark_headings
from claimsift.readers.pdf.wrapping import is_unfinished, join, opens_item
from claimsift.readers.tables.grids import split_header
from claimsift.readers.tree import Node


def flow(pages: list[list[Piece]], body_size: float, names: list[str]) -> Node:
    pieces = [piece for page in pages for piece in page]
    mark_headings(pages, body_size, names)
    _drop_strays(pieces)
    _mend_breaks(pieces)
    cover, rest = pages[0], pieces[len(pages[0]) :]
    opening = next((node for piece in rest for node in piece.nodes), None)
    if opening and opening.kind == "heading":  # the first page's large type governs no other page
        return grouped([grouped(_nested(cover, 0)), *_nested(rest, 0)])
    return grouped(_nested(pieces, 0))


def _drop_strays(pieces: list[Piece]) -> None:
    """Leave out the numbers and letters that stand alone, with no heading or lead-in to say what they are."""
    for before, piece in pairwise(pieces):
        is_led_in = before.nodes and (before.stands_out or before.nodes[-1].text.endswith(":"))
        if all(STRAY.fullmatch(node.text) for node in piece.nodes) and not (is_led_in and len(piece.nodes) == 1):
            piece.nodes = []


def _mend_breaks(pieces: list[Piece]) -> None:
    """Join a sentence or a table that goes on in the next column or on the next page."""
    last = Node()
    for piece in (piece for piece in pieces if piece.nodes):
        first = piece.nodes[0]
        if _continues_table(last, first):
            last.rows += piece.nodes.pop(0).rows[_repeats_header(last, first) :]
        elif _continues_sentence(last, first):
            last.text = join(last.text, piece.nodes.pop(0).text)
        last = piece.nodes[-1] if piece.nodes else last


def _continues_table(last: Node, node: Node) -> bool:
    if not (last.kind == node.kind == "table" and last.page != node.page and len(last.rows[0]) == len(node.rows[0])):
        return False
    has_own_header = all(cell.strong or cell.header for cell in node.rows[0] if cell.text)
    return _repeats_header(last, node) or (not has_own_header and bool(split_header(last.rows)[1]))


def _repeats_header(table: Node, rest: Node) -> bool:
    return [cell.text for cell in table.rows[0]] == [cell.text for cell in rest.rows[0]]


def _continues_sentence(last: Node, node: Node) -> bool:
    breaks_off = last.kind == "text" and len(last.text) > 40 and last.text[-1] not in ".!?:;"
    if not breaks_off or node.kind != "text" or opens_item(node.text):
        return False
    is_address = re.match(r"\S*(?:@|://|www\.)", node.text)
    return (node.text[:1].islower() and not is_address) or is_unfinished(last.text)


def _nested(pieces: list[Piece], depth: int) -> list[Node]:
    """The nodes, with each column in a box so that its headings stay in it, unless its text runs on in the next."""
    runs: list[list[Piece]] = []
    for piece in (piece for piece in pieces if piece.nodes):
        if not runs or not _shares_run(runs[-1][-1], piece, depth):
            runs.append([])
        runs[-1].append(piece)
    nodes: list[Node] = []
    for run in runs:
        if len(run[0].column) > depth:
            inner = _nested(run, depth + 1)
            nodes += [Node("box", children=inner)] if any(node.kind == "heading" for node in inner) else inner
        else:
            nodes += [node for piece in run for node in piece.nodes]
    return _with_lists(nodes)


def _shares_run(last: Piece, piece: Piece, depth: int) -> bool:
    is_same_column = last.column[depth : depth + 1] == piece.column[depth : depth + 1]
    are_paragraphs = all(node.kind == "text" and is_prose(node.text) for node in (last.nodes[-1], piece.nodes[0]))
    return is_same_column or (len(last.column) > depth and are_paragraphs)


def _with_lists(nodes: list[Node]) -> list[Node]:
    gathered: list[Node] = []
    for node in nodes:
        bullet = BULLET.match(node.text) if node.kind == "text" else None
        if not bullet:
            gathered.append(node)
        elif node.text.endswith(":"):  # it leads in to a list of its own
            gathered.append(replace(node, text=node.text[bullet.end() :]))
        elif gathered and gathered[-1].kind == "list":
            gathered[-1].children.append(node)
        else:
            gathered.append(Node("list", children=[node], place=node.place, page=node.page))
    return gathered
