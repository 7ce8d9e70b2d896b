"""Reading order: tell a page's columns of text from a table's columns, and read them one after the other."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from claimsift.readers.pdf.glyphs import Phrase, lines_of
from claimsift.readers.pdf.tables import Line
from claimsift.readers.tables.grids import VALUE_HEADERS
from claimsift.readers.wording import BULLET, is_figure, is_label, split_label

_MAX_DEPTH = 8
_MAX_GUTTERS = 30


def regions(phrases: list[Phrase], depth: int = 0) -> list[list[Line]]:
    """The parts of a page in reading order, each as lines from the top down."""
    lines = lines_of(phrases)
    splits = [split for gutter in _gutters(lines) for split in _splits(lines, gutter)] if depth < _MAX_DEPTH else []
    if not splits:
        return [_levelled(lines)] if lines else []
    _, gutter, start, end = max(splits)
    above, beside, below = (
        [p for line in part for p in line] for part in (lines[:start], lines[start:end], lines[end:])
    )
    parts = above, [p for p in beside if p.left < gutter], [p for p in beside if p.left >= gutter], below
    return [region for part in parts for region in regions(part, depth + 1)]


def _levelled(lines: list[Line]) -> list[Line]:
    """Move text that is centred beside two lines, as a label beside its value, up to the first of them."""
    levelled: list[Line] = []
    for line in lines:
        above = levelled[-1] if levelled else []
        beside = all(a.text and b.text and (a.right < b.left or b.right < a.left) for a in above for b in line)
        if above and beside and line[0].base - above[0].base < 1.1 * line[0].size:
            levelled[-1] = sorted(above + line, key=lambda phrase: phrase.left)
        else:
            levelled.append(line)
    return levelled


def _gutters(lines: list[Line]) -> list[float]:
    """Places just left of where several phrases start, away from the sides."""
    if len(lines) < 3:
        return []
    left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
    starts: dict[int, list[float]] = {}
    for phrase in (phrase for line in lines for phrase in line):
        if 0.2 < (phrase.left - left) / max(right - left, 1) < 0.9:
            starts.setdefault(round(phrase.left / 4), []).append(phrase.left)
    return [min(group) - 1 for group in sorted(starts.values(), key=len, reverse=True)[:_MAX_GUTTERS]]


def _splits(lines: list[Line], gutter: float) -> Iterator[tuple[float, float, int, int]]:
    """Each run of lines that leave the gutter free and read well on both sides of it, with its merit."""
    barred = [any(phrase.left < gutter < phrase.right for phrase in line) for line in lines]
    gaps = [at for at in range(1, len(lines)) if lines[at][0].base - lines[at - 1][0].base > 2.2 * lines[at][0].size]
    for start, end in pairwise([0, *gaps, len(lines)]):
        free = [line for line, crossed in zip(lines[start:end], barred[start:end], strict=True) if not crossed]
        labelled = [line for line in free if line[0].left < gutter < line[-1].left and not BULLET.match(line[0].text)]
        across = sum(len(line[0].text.split()) < 7 for line in labelled)
        is_table = across >= max(3, len(free) * 0.6) and not _merit(free, gutter)
        if not is_table and (start == 0 or True not in barred[start : min(start + 4, end)]):
            continue
        end = end if is_table else barred.index(True, start)  # something as wide as the page starts here
        barred[start:end] = [True] * (end - start)
        if start - 1 in gaps and len(lines[start - 1]) == 1:  # its heading
            barred[start - 1] = True
    end = 0
    for crossed, run in groupby(barred):
        start, end = end, end + len(list(run))
        if not crossed and (merit := _merit(lines[start:end], gutter)):
            yield merit, gutter, start, end


def _merit(run: list[Line], gutter: float) -> float:
    """How many of these lines read well as two columns, or 0 if they are no columns."""
    left = lines_of([phrase for line in run for phrase in line if phrase.left < gutter])
    right = lines_of([phrase for line in run for phrase in line if phrase.left >= gutter])
    if not all(len(side) >= 3 or any(not line[0].text for line in side) for side in (left, right)):
        return 0
    if _has_sections(left) and _has_sections(right):
        return len(run)
    level = sum(line[0].left < gutter < line[-1].left for line in run) / min(len(left), len(right))
    share = min(_standing_alone(left, strict=False), _standing_alone(right, strict=level > 0.7))
    bases = {round(phrase.base) for line in left for phrase in line}
    aligned = sum(round(line[0].base) in bases for line in right) >= 0.8 * len(right)  # as a table's cells are
    return share * len(run) if share >= (0.75 if aligned else 0.55) else 0


def _has_sections(lines: list[Line]) -> bool:
    """Whether several different bold lines each head plain ones, which a column of values never does."""
    tops = [above[0].text for above, line in pairwise(lines) if len(above) == 1 and above[0].bold and not line[0].bold]
    return len(set(tops)) == len(tops) >= 2 and VALUE_HEADERS.isdisjoint(map(str.lower, tops))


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
    headings = sum(len(a) == 1 and a[0].bold and not b[0].bold for a, b in pairwise(lines))
    return min(1, (count + headings) / len(lines))
