"""Where a correction goes in an answer. The answer's own wording and markup stay, as far as they can."""

import html
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from claimsift.claims.markup import Plain, parse_markup
from claimsift.language.values import CODE, Value, find_values
from claimsift.records import Claim

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|.", re.DOTALL)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
_HTML = re.compile(rf"{_TAG.pattern}|&#?\w+;", re.IGNORECASE)
_LONGEST = 200  # characters; more is a passage, not a value


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edit_for(answer: str, claim: Claim) -> Edit | None:
    """The smallest change that makes the claim's span say what its correction says."""
    if claim.span is None or not claim.correction or len(claim.correction) > _LONGEST:
        return None
    start, end = claim.span
    if not 0 <= start < end <= min(len(answer), start + 5 * _LONGEST):
        return None
    layout = _plain_between(answer, start, end)
    correction = _continuing(answer[max(0, start - 40) : start], " ".join(claim.correction.split()))
    wanted = _reworded(layout.text, correction, claim.explanation)
    changes = list(_changes(answer, layout, wanted, is_html=bool(_HTML.search(answer)))) if layout.text else []
    if not changes:
        return None
    first, last = changes[0].start, changes[-1].end
    inner = [Edit(change.start - first, change.end - first, change.text) for change in changes]
    text = edited(answer[first:last], inner)
    keeps_its_tags = _TAG.findall(answer[first:last]) == _TAG.findall(text)
    return Edit(first, last, text) if keeps_its_tags else None


def _plain_between(answer: str, start: int, end: int) -> Plain:
    """The span as its reader sees it; empty if it crosses lines or cells. Its markup may open or close outside it."""
    pieces = []
    for cell in (cell for line in parse_markup(answer).lines for cell in line.cells):
        if inside := [number for number, (first, last) in enumerate(cell.origins) if start <= first and last <= end]:
            pieces.append(cell[inside[0] : inside[-1] + 1].stripped())
    return pieces[0] if len(pieces) == 1 else Plain()


def edited(text: str, edits: Iterable[Edit]) -> str:
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def _continuing(before: str, correction: str) -> str:
    """Fit a correction into the sentence: "Up to 4 h" loses its capital, and its "up to" if `before` ends so."""
    figure = _FIGURE.search(correction)
    if not figure or not any(value.bound and value.start == 0 for value in find_values(correction)):
        return correction
    bound, rest = correction[: figure.start()].lower(), correction[figure.start() :]
    return rest if before.lower().rstrip("*_").endswith(bound) else bound + rest


def _reworded(words: str, correction: str, explanation: str) -> str:
    """What should stand in place of `words`. If the correction is only a value, only the wrong value changes."""
    right = next((value for value in find_values(correction) if value.text == correction), None)
    alike = [value for value in find_values(words) if right and value.dimension == right.dimension]
    if right is None or not alike or (right.dimension == CODE and _shares_a_word(words, alike[0], correction)):
        return correction.lower() if words.islower() and correction.istitle() and correction.isalpha() else correction
    wrong = max(alike, key=lambda value: value.text in explanation)
    figures = _FIGURE.findall(correction)
    is_like = (wrong.unit, wrong.shape) == (right.unit, right.shape) and wrong.unit.dimension == wrong.dimension != CODE
    if (
        is_like
        and wrong.bound in ("", "up to")
        and not right.bound
        and len(_FIGURE.findall(wrong.text)) == len(figures) > 0
    ):
        correction = _FIGURE.sub(lambda _: figures.pop(0), wrong.text)  # "6.7-inch" keeps its spelling
    elif wrong.bound == "up to" and not right.bound:
        correction = f"up to {correction}"
    return words[: wrong.start] + correction + words[wrong.end :]


def _shares_a_word(words: str, value: Value, correction: str) -> bool:
    """Whether the correction already holds the words that stand around the value."""
    return not set((words[: value.start] + " " + words[value.end :]).split()).isdisjoint(correction.split())


def _changes(answer: str, layout: Plain, wanted: str, *, is_html: bool) -> Iterable[Edit]:
    old, new = _TOKEN.findall(layout.text), _TOKEN.findall(wanted)
    offsets = list(accumulate(map(len, old), initial=0))
    # The parser gives a space between words no width, and it would be kept as markup.
    places = [(at, at + 1) if at == end and answer.startswith(" ", at) else (at, end) for at, end in layout.origins]
    shown = {position for start, end in places for position in range(start, end)}
    for step, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if step == "equal":
            continue
        first, last = offsets[old_start], offsets[old_end]
        start = places[first][0] if first < last or first == 0 else places[first - 1][1]
        end = places[last - 1][1] if first < last else start
        text = "".join(new[new_start:new_end])
        markup = "".join(answer[position] for position in range(start, end) if position not in shown)
        yield Edit(start, end, (html.escape(text, quote=False) if is_html else text) + markup)
