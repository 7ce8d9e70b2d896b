"""Reading order: tell a page's columns of text from a table's columns, and read them one after the other."""

from itertools import groupby

from claimsift.indexing.readers.pdf_glyphs import Phrase, lines_of
from claimsift.indexing.readers.pdf_tables import Line
from claimsift.indexing.readers.tables import is_figure
from claimsift.indexing.readers.wording import BULLET, is_label, split_label

_MAX_DEPTH = 8
_MAX_GUTTERS = 30


def regions(phrases: list[Phrase], depth: int = 0) -> list[list[Line]]:
    """The parts of a page in reading order, each as lines from the top down."""
    lines = lines_of(phrases)
    splits = [split for gutter in _gutters(lines) for split in _splits(lines, gutter)] if depth < _MAX_DEPTH else []
    if not splits:
        return [lines] if lines else []
    _, gutter, start, end = max(splits)
    above, beside, below = (
        [p for line in part for p in line] for part in (lines[:start], lines[start:end], lines[end:])
    )
    parts = above, [p for p in beside if p.left < gutter], [p for p in beside if p.left >= gutter], below
    return [region for part in parts for region in regions(part, depth + 1)]


def _gutters(lines: list[Line]) -> list[float]:
    """Places just left of where several phrases start, away from the sides."""
    if len(lines) < 3:
        return []
    left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
    starts: dict[int, list[float]] = {}
    for phrase in (phrase for line in lines for phrase in line):
        if 0.2 < (phrase.left - left) / max(right - left, 1) < 0.85:
            starts.setdefault(round(phrase.left / 4), []).append(phrase.left)
    return [min(group) - 1 for group in sorted(starts.values(), key=len, reverse=True)[:_MAX_GUTTERS]]


def _splits(lines: list[Line], gutter: float) -> list[tuple[float, float, int, int]]:
    """Each run of lines that leave the gutter free and read well on both sides of it, with its merit."""
    splits = []
    end = 0
    for crossed, group in groupby(lines, lambda line: any(p.left < gutter < p.right for p in line)):
        run = list(group)
        start, end = end, end + len(run)
        if crossed:
            continue
        left = lines_of([phrase for line in run for phrase in line if phrase.left < gutter])
        right = lines_of([phrase for line in run for phrase in line if phrase.left >= gutter])
        if not left or not right:
            continue
        level = sum(len(line) > 1 and line[0].left < gutter < line[-1].left for line in run) / min(
            len(left), len(right)
        )
        shares = _standing_alone(left, strict=False), _standing_alone(right, strict=level > 0.7)
        tall = all(len(side) >= 3 or any(not line[0].text for line in side) for side in (left, right))
        if tall and min(shares) >= 0.55:
            splits.append((min(shares) * len(run), gutter, start, end))
    return splits


def _standing_alone(lines: list[Line], *, strict: bool) -> float:
    """The share of lines that make sense with nothing beside them. `strict` doubts that first cells are labels."""
    margin = min(line[0].left for line in lines)
    width = max(line[-1].right for line in lines) - margin
    rows = [line for line in lines if len(line) > 1]
    figures = sum(is_figure(line[0].text) or any(map(str.isdigit, line[0].text[1:])) for line in rows)
    labels = len({line[0].text for line in rows}) > 0.8 * len(rows) and figures < 0.3 * len(rows)
    rows_alone = not strict or labels and all(len(line) == 2 for line in rows)
    count = 0
    was_alone = False
    for line, after in zip(lines, [*lines[1:], lines[-1]], strict=True):
        text = line[0].text
        if len(line) > 1:
            alone = rows_alone and is_label(text) and not is_figure(text)
        else:
            flows = text[:1].islower() or after[0].text[:1].islower() or text.endswith((".", ","))
            prose = flows and len(text.split()) >= 4 and line[0].right - line[0].left > 0.7 * width
            follows = was_alone and (text[:1].islower() or line[0].left > margin + line[0].size or text.endswith("."))
            alone = not text or prose or follows or bool(BULLET.match(text) or split_label(text))
        count += alone
        was_alone = alone
    headings = sum(len(a) == 1 and a[0].bold and not b[0].bold for a, b in zip(lines, lines[1:], strict=False))
    return min(1, (count + headings) / len(lines))
