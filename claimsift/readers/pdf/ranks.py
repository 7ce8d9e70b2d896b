"""Which pieces of a PDF are headings, and of what rank."""

import re
from collections import Counter
from itertools import pairwise

from claimsift.language.words import has_digit
from claimsift.readers.headings import MINOR
from claimsift.readers.line_kinds import is_label, is_prose, split_label
from claimsift.readers.pdf.order import Piece
from claimsift.readers.pdf.table_nodes import SCALE
from claimsift.readers.pdf.wrapping import opens_item
from claimsift.readers.tree import Node

STRAY = re.compile(r"[-\d.,]+|\w|TM")  # a mark on a chart's axis or in a drawing
_Style = tuple[int, bool]  # a heading's size, and whether it is bold
_ASIDE = re.compile(r"\(.*\)|.*:")


def mark_headings(pages: list[list[Piece]], body_size: float, names: list[str]) -> None:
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
    if STRAY.fullmatch(text) or not any(map(str.isalpha, text)):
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
    return (is_large or (not is_one_of_many and len(text.split()) <= 16)) and not is_plain_text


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
    if is_among_centred or (is_centred and follows_title):
        return True
    is_nearer_title = before and piece.box.top - before.box.bottom < following.box.top - piece.box.bottom
    is_wordy = len(piece.nodes[0].text.split()) > 3 or has_digit(piece.nodes[0].text)
    return is_unique and follows_title and bool((following.stands_out and before) or is_nearer_title or is_wordy)


def _centre(piece: Piece) -> float:
    return (piece.box.left + piece.box.right) / 2
