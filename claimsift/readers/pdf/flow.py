"""One run of nodes from the pieces of all pages: headings ranked, lists gathered and broken sentences joined."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from claimsift.readers.outline import MINOR
from claimsift.readers.pairs import grouped
from claimsift.readers.pdf.order import Piece
from claimsift.readers.pdf.tables import SCALE
from claimsift.readers.pdf.wrapping import is_unfinished, join, opens_item
from claimsift.readers.tables.grids import split_header
from claimsift.readers.tree import Node
from claimsift.readers.wording import BULLET, is_label, is_prose, split_label

_Style = tuple[int, bool]  # a heading's size, and whether it is bold
_ASIDE = re.compile(r"\(.*\)|.*:")
_STRAY = re.compile(r"[-\d.,]+|\w|TM")  # a mark on a chart's axis or in a drawing


def flow(pages: list[list[Piece]], body_size: float, names: list[str]) -> Node:
    pieces = [piece for page in pages for piece in page]
    _mark_headings(pages, body_size, names)
    for before, piece in pairwise(pieces):
        if not (before.nodes and (before.stands_out or before.nodes[-1].text.endswith(":")) and len(piece.nodes) == 1):
            piece.nodes = [node for node in piece.nodes if not _STRAY.fullmatch(node.text)]
    last: Node | None = None
    for piece in pieces:
        if last and piece.nodes and _goes_on(last, piece.nodes[0]):
            del piece.nodes[0]
        last = piece.nodes[-1] if piece.nodes else last
    cover, rest = pages[0], pieces[len(pages[0]) :]
    opening = next((node for piece in rest for node in piece.nodes), None)
    if opening and opening.kind == "heading":  # the first page's large type governs no other page
        return grouped([grouped(_nested(cover, 0)), *_nested(rest, 0)])
    return grouped(_nested(pieces, 0))


def _mark_headings(pages: list[list[Piece]], body_size: float, names: list[str]) -> None:
    pieces = [piece for page in pages for piece in page]
    headings = [piece for piece, following in pairwise(pieces) if _is_heading(piece, following, body_size)]
    uses = Counter(map(_style, headings))
    subtitles = {
        piece
        for before, piece, following in zip([None, *pages[0]], pages[0], pieces[1:], strict=False)
        if _is_in_title_block(before, piece, following, is_unique=uses[_style(piece)] == 1)
    }
    ranked = sorted((style for style in uses if style[0] > 1.12 * body_size), reverse=True)
    for piece in headings:
        style = _style(piece)
        for node in piece.nodes:
            if node.text in names:
                node.kind, node.level = "heading", 1
            elif node is _main_line(piece) and piece not in subtitles and not split_label(node.text):
                node.kind, node.level = "heading", min(ranked.index(style) + 1, MINOR - 1) if style in ranked else MINOR
    for node in (node for piece in pieces for node in piece.nodes if node.kind == "text"):
        node.strong = False  # or the outline would take it for a heading after all


def _main_line(piece: Piece) -> Node | None:
    """The last of a heading's lines that is no note, and no lead-in to a list."""
    texts = (node for node in reversed(piece.nodes) if node.kind == "text")
    return next((node for node in texts if not _ASIDE.fullmatch(node.text) and not SCALE.search(node.text)), None)


def _style(piece: Piece) -> _Style:
    return round(piece.first.size), piece.first.bold


def _is_heading(piece: Piece, following: Piece, body_size: float) -> bool:
    """Whether a piece stands out from the one after it, and that one stands below it."""
    main = _main_line(piece)
    text = main.text if main else ""
    if _STRAY.fullmatch(text) or not any(map(str.isalpha, text)):
        return False
    first, other = piece.first, following.first
    is_capitals = (
        len(piece.nodes) <= 2 and text.isupper() and is_label(text) and len(text) > 8 and not re.search(r"\d", text)
    )
    if not piece.stands_out:
        return is_capitals and first.size >= 0.95 * body_size and not other.text.isupper() and not opens_item(text)
    is_large = first.size > 1.12 * body_size
    is_one_of_many = following.stands_out and _style(following) == _style(piece) and not text.isupper()
    is_plain_text = not first.bold and other.size > 0.92 * first.size and not following.stands_out
    return (is_large or not is_one_of_many and len(text.split()) <= 16) and not is_plain_text


def _is_in_title_block(before: Piece | None, piece: Piece, following: Piece, *, is_unique: bool) -> bool:
    """Whether a line that stands out on the first page belongs to the title, and not to what comes below it."""
    follows_title = before is None or before.stands_out
    is_flush = abs(piece.box.left - following.box.left) < 2 * piece.first.size
    is_centred = not is_flush and piece.box.left > following.box.left and following.nodes[0].kind != "table"
    is_among_centred = (
        not is_flush and abs(_centre(piece) - _centre(following)) < 5 and not is_prose(following.nodes[0].words)
    )
    if opens_item(following.first.text) and piece.box.left < following.box.left + 2:
        return False
    if is_among_centred or is_centred and follows_title:
        return True
    is_nearer_title = before and piece.box.top - before.box.bottom < following.box.top - piece.box.bottom
    is_wordy = len(piece.nodes[0].text.split()) > 3 or any(map(str.isdigit, piece.nodes[0].text))
    return is_unique and follows_title and bool(following.stands_out and before or is_nearer_title or is_wordy)


def _centre(piece: Piece) -> float:
    return (piece.box.left + piece.box.right) / 2


def _nested(pieces: list[Piece], depth: int) -> list[Node]:
    """The nodes, with each column in a box so that its headings stay in it, unless its text runs on in the next."""
    runs: list[list[Piece]] = []
    for piece in (piece for piece in pieces if piece.nodes):
        last = runs[-1][-1] if runs else None
        is_same = last and last.column[depth : depth + 1] == piece.column[depth : depth + 1]
        runs_over = (
            last
            and len(last.column) > depth
            and piece.nodes[0].kind == "text"
            and is_prose(piece.nodes[0].text)
            and is_prose(last.nodes[-1].text)
        )
        if not (is_same or runs_over):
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


def _goes_on(last: Node, node: Node) -> bool:
    """Add the first thing in a column or on a page to the last one before it, if it goes on from there."""
    if last.kind == node.kind == "table" and last.page != node.page and len(last.rows[0]) == len(node.rows[0]):
        is_header_again = [cell.text for cell in last.rows[0]] == [cell.text for cell in node.rows[0]]
        has_own_header = all(cell.strong or cell.header for cell in node.rows[0] if cell.text)
        if is_header_again or not has_own_header and split_header(last.rows)[1]:
            last.rows += node.rows[is_header_again:]
            return True
    if (
        last.kind == node.kind == "text"
        and len(last.text) > 40
        and last.text[-1] not in ".!?:;"
        and not opens_item(node.text)
    ):
        is_address = re.match(r"\S*(?:@|://|www\.)", node.text)
        if node.text[0].islower() and not is_address or is_unfinished(last.text):
            last.text = join(last.text, node.text)
            return True
    return False
