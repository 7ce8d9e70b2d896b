"""The text outside tables, as paragraphs, items of lists, and values with their captions."""

import re
from collections.abc import Iterator
from itertools import pairwise

from claimsift.readers.line_kinds import is_prose, split_label
from claimsift.readers.pdf.geometry import Neighbours, Phrase, box_of
from claimsift.readers.pdf.order import Piece
from claimsift.readers.pdf.table_nodes import SCALE
from claimsift.readers.pdf.ties import is_caption, is_card, prose_lines
from claimsift.readers.pdf.wrapping import is_unfinished, join, opens_item, runs_on, starts_midway
from claimsift.readers.tree import Node

_HEADING_LINES = 3


def text_pieces(phrases: list[Phrase], body_size: float) -> Iterator[Piece]:
    near = Neighbours(phrases)
    stacks = _stacks(near, body_size)
    by_first = {stack[0]: stack for stack in stacks}
    prose = prose_lines(near)
    captions: set[Phrase] = set()
    for stack in stacks:
        if stack[0] in captions:
            continue
        caption = by_first.get(near.below(stack[-1]) or stack[0], stack)
        if caption is not stack and len(stack) <= _HEADING_LINES and (pair := _captioned(stack, caption)):
            captions.add(caption[0])
            yield Piece([pair], box_of(stack + caption), stack[0])
            continue
        is_large = stack[0].size > 1.12 * body_size
        is_set_apart = len(stack) <= _HEADING_LINES and (is_large or all(line.bold for line in stack))
        texts = _texts(
            stack, _margin(stack, near, prose), prose, is_heading=is_set_apart and _is_one_name(stack, body_size)
        )
        nodes = [Node(text=text, strong=all(line.bold for line in stack)) for text in texts]
        stands_out = is_set_apart and all(map(_may_head, texts))
        yield Piece(nodes, box_of(stack), stack[0], stands_out)


def _may_head(text: str) -> bool:
    is_numbered = bool(re.match(r"(?:[A-Z]\w+ )?\d{1,2}\.[\d.]* [A-Z]", text)) and len(text.split()) < 16
    return is_numbered or not (is_prose(text) or opens_item(text) or SCALE.search(text))


def _is_one_name(stack: list[Phrase], body_size: float) -> bool:
    """Whether lines that stand out are one heading: they are large, or too short to be headings of their own."""
    are_short = all(len(line.text.split()) <= 3 and line.text[-1] not in ".)" for line in stack)
    return are_short or stack[0].size > (1.12 if stack[0].bold else 1.2) * body_size


def _stacks(near: Neighbours, body_size: float) -> list[list[Phrase]]:
    """Lines that stand close below each other and look alike."""
    stacks: list[list[Phrase]] = []
    by_last: dict[Phrase, list[Phrase]] = {}
    for phrase in near.phrases:
        above = near.above(phrase)
        if above in by_last and above and _goes_below(by_last[above], phrase, is_large=phrase.size > 1.4 * body_size):
            stack = by_last.pop(above)
        else:
            stacks.append(stack := [])
        stack.append(phrase)
        by_last[phrase] = stack
    return stacks


def _goes_below(stack: list[Phrase], line: Phrase, *, is_large: bool) -> bool:
    last = stack[-1]
    is_centred = abs(last.centre - line.centre) < line.size and abs(last.left - line.left) > 0.3
    if (
        not line.is_as_large_as(last)
        or (is_caption(line.text) and is_centred)
        or (SCALE.search(line.text) and last.bold)
    ):
        return False
    if (is_caption(stack[0].text) and last.text.endswith(")")) or (is_centred and split_label(last.text) and last.bold):
        return False
    reads_on = is_unfinished(last.text) or (starts_midway(line.text) and len(last.text.split()) > 3)
    is_in_sentence = len(last.text.split()) > 7 and last.text[-1] not in ".:" and not last.bold and line.text[-1] == "."
    return last.bold == line.bold or is_large or reads_on or is_in_sentence


def _captioned(value: list[Phrase], caption: list[Phrase]) -> Node | None:
    """A form's field above its label in brackets, or a large figure above its small label."""
    label, text = (" ".join(line.text for line in stack) for stack in (caption, value))
    if is_caption(label) and label.endswith(")") and not is_prose(text) and not split_label(text):
        return None if SCALE.search(label) else Node("pair", label[1:-1], [Node(text=text)])
    is_figure_card = is_card(value[0], caption[0]) and len(text) < 12 and len(label.split()) < 8
    return Node("pair", label, [Node(text=text)]) if is_figure_card else None


def _margin(stack: list[Phrase], near: Neighbours, prose: set[Phrase]) -> float:
    """How far the lines could have run. Sentences fill their own width, and a list shows less of it."""
    own = max(line.right for line in stack)
    if any(line.text.endswith(".") or ". " in line.text for line in stack):
        return own - 0.15 * (own - stack[-1].left) * (stack[-1] in prose)  # a ragged edge
    first = stack[0]
    around = near.between(first.middle - 12 * first.size, stack[-1].middle + 12 * first.size)
    beside = [other.left for line in stack if (other := near.after(line)) and other.left > own]
    limit = min(beside, default=float("inf"))
    return max([own, *(p.right for p in around if abs(p.left - first.left) < 2 * first.size and p.right < limit)])


def _texts(stack: list[Phrase], margin: float, prose: set[Phrase], *, is_heading: bool) -> list[str]:
    """Join the lines that were wrapped."""
    texts = [stack[0].text]
    start = stack[0]  # of the paragraph
    least_pitch = min((line.base - before.base for before, line in pairwise(stack)), default=0)
    are_short = len(stack) <= 7 and all(len(line.text.split()) < 5 for line in stack)
    is_callout = are_short and any(starts_midway(line.text) for line in stack[1:])
    for before, line in pairwise(stack):
        is_spaced = line.base - before.base > least_pitch + 0.2 * line.size
        is_outdented = line.left < before.left - 2 and split_label(before.text)
        ends_capitals = before is start and before.text.isupper() and not line.text.isupper()
        if opens_item(line.text) or before.text.endswith(":"):
            is_wrapped = False
        elif is_spaced or is_outdented or ends_capitals:
            is_wrapped = line.text[0].islower() or is_unfinished(before.text)
        elif is_heading or is_callout:
            is_wrapped = not split_label(line.text)
        else:
            is_wrapped = runs_on(before, line, margin, is_edge_known=before in prose) or _hangs(
                start, before, line, margin
            )
        if is_wrapped:
            texts[-1] = join(texts[-1], line.text)
        else:
            texts.append(line.text)
            start = line
    return texts


def _hangs(start: Phrase, before: Phrase, line: Phrase, margin: float) -> bool:
    """Whether a line is indented below the bullet of an item whose last line was nearly full."""
    is_indented = opens_item(start.text) and line.left > start.left + 2
    is_flush = before is start or abs(line.left - before.left) < 1
    return is_indented and is_flush and before.right + line.size * (3 + len(line.text.split()[0]) / 2) > margin
