"""Ticks and check boxes, read as the plain values that they stand for."""

import re
from dataclasses import replace

from claimsift.documents import Block
from claimsift.readers.line_kinds import as_label, is_prose

TICKED, UNTICKED = "☒", "☐"
_YES = "☒☑🗹✓✔✅🗸"
_NO = "☐❏❑🗷✗✘✕✖❌"
_BOXES = "☒☑🗹☐❏❑"
_MARK = re.compile(rf"([{_YES}{_NO}])\ufe0f?")
_TYPED_BOX = re.compile(r"(?<!\S)\[([ xX✓])\](?!\S)")
_ANSWER = re.compile(r"(.*?)\b(yes|no|n/a)", re.IGNORECASE | re.DOTALL)
_LONGEST_OPTION = 12  # words after a tick; a longer line is a sentence with a tick for its bullet


def with_boxes_read(block: Block) -> list[Block]:
    """ "☐ Yes ☒ No" becomes "No", and "☒ Lift" becomes "Lift: Yes". A block with no box stays as it is."""
    pieces = _MARK.split(_with_typed_boxes_drawn(block.text))
    marks, texts = pieces[1::2], [text.strip(" \n,;/|") for text in pieces[::2]]
    if not marks:
        return [block]
    if len(marks) == 1 and not any(texts):
        return [replace(block, text=_answer(marks[0] in _YES))]
    has_boxes = any(mark in _BOXES for mark in marks)
    if not has_boxes and _are_ticks_ornaments(texts, block):
        return [block]
    if not has_boxes and block.label and len(marks) == 1:  # a remark beside a tick: "✓ up to 5 users"
        return [replace(block, text=f"{_answer(marks[0] in _YES)}, {''.join(texts)}")]
    question, names = _question_and_names(texts)
    if not all(names):
        return [block]
    crosses_tick = UNTICKED in marks  # beside empty boxes, a cross marks the choice
    options = [
        (name, mark in _YES or (crosses_tick and mark in "✗✘✕✖")) for name, mark in zip(names, marks, strict=True)
    ]
    block = _under_label(block, as_label(question)) if question else block
    return _chosen(replace(block, tabular=True), options)


def _are_ticks_ornaments(texts: list[str], block: Block) -> bool:
    """True if the ticks between these texts stand within a line, after a value, or as the bullets of sentences."""
    follow_text = bool(texts[0] and (texts[-1] or block.label or is_prose(texts[0])))
    return follow_text or any(len(text.split()) > _LONGEST_OPTION for text in texts)


def _with_typed_boxes_drawn(text: str) -> str:
    """Turn "[x]" and "[ ]" into boxes, unless there is only one, within a line, where it may be a placeholder."""
    if not _TYPED_BOX.match(text) and len(_TYPED_BOX.findall(text)) < 2:
        return text
    return _TYPED_BOX.sub(lambda box: UNTICKED if box[1] == " " else TICKED, text)


def _question_and_names(texts: list[str]) -> tuple[str, list[str]]:
    """Part the texts round the boxes, which stand before their options or after them."""
    if texts[-1]:
        return texts[0], texts[1:]
    if len(texts) > 2 and (asked := _ANSWER.fullmatch(texts[0])):  # "Parking Yes ☐ No ☒"
        return asked[1].strip(), [asked[2], *texts[1:-1]]
    return "", texts[:-1]


def _chosen(block: Block, options: list[tuple[str, bool]]) -> list[Block]:
    ticked = [name for name, is_ticked in options if is_ticked]
    choice = [replace(block, text=", ".join(ticked))] if ticked else []
    if all(name.lower() in ("yes", "no", "n/a") for name, _ in options):
        return choice  # with neither ticked, the question is unanswered
    is_choice = bool(block.label) and len(options) > 1
    rest = [(name, is_ticked) for name, is_ticked in options if not (is_choice and is_ticked)]
    answers = [replace(_under_label(block, as_label(name)), text=_answer(is_ticked)) for name, is_ticked in rest]
    return choice + answers if is_choice else answers


def _under_label(block: Block, label: str) -> Block:
    return replace(block, headings=(*block.headings, *filter(None, [block.label])), label=label)


def _answer(is_ticked: bool) -> str:
    return "Yes" if is_ticked else "No"
