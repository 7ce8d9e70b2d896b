"""What is drawn between the text on a PDF's page: rules, shaded bands and bullets."""

import ctypes
from collections.abc import Callable
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from claimsift.readers.pdf.geometry import Rule

_MAX_RULES = 3000  # more than this is a drawing
_MAX_OBJECTS = 30_000
Turn = Callable[[float, float], tuple[float, float]]


class Drawing(NamedTuple):
    across: list[Rule]
    down: list[Rule]
    edges: list[Rule]  # the rules across, and the upper and lower edges of filled bands
    dots: list[tuple[float, float]]  # from the top and from the left


def read_drawing(page: Any, turn: Turn) -> Drawing:
    found = Drawing([], [], [], [])
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for path in islice(page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_PATH], max_depth=4), _MAX_OBJECTS):
        pdfium.FPDFPath_GetDrawMode(path.raw, fill, stroke)
        outlines, curved = _outlines(path, turn)
        for points in outlines:
            xs, ys = zip(*points, strict=True)
            width, height = max(xs) - min(xs), max(ys) - min(ys)
            if fill.value and 1.5 < width < 6 and abs(width - height) < 0.3 and len(outlines) == 1 and curved:
                found.dots.append((min(ys) + height / 2, max(xs)))
            elif curved:
                continue
            elif min(width, height) < 2.5:
                across = width > height
                rule = (
                    Rule(sum(ys) / len(ys), min(xs), max(xs)) if across else Rule(sum(xs) / len(xs), min(ys), max(ys))
                )
                (found.across if across else found.down).extend([rule] * (max(width, height) > 4))
            elif stroke.value:
                for (x0, y0), (x1, y1) in pairwise(points):
                    if abs(y1 - y0) < 0.5 and abs(x1 - x0) > 4:
                        found.across.append(Rule(y0, min(x0, x1), max(x0, x1)))
                    elif abs(x1 - x0) < 0.5 and abs(y1 - y0) > 4:
                        found.down.append(Rule(x0, min(y0, y1), max(y0, y1)))
            elif len(points) <= 6 and width > 20:
                found.edges.extend([Rule(min(ys), min(xs), max(xs)), Rule(max(ys), min(xs), max(xs))])
    across = _joined(found.across)
    return Drawing(across, _joined(found.down), sorted(across + _joined(found.edges)), sorted(found.dots))


def _outlines(path: Any, turn: Turn) -> tuple[list[list[tuple[float, float]]], bool]:
    """The parts of a path, and whether it has curves. A curve with more points than a dot is left out."""
    matrix, outer = path.get_matrix(), path.container
    while outer is not None:
        matrix, outer = matrix.multiply(outer.get_matrix()), outer.container
    x, y = ctypes.c_float(), ctypes.c_float()
    outlines: list[list[tuple[float, float]]] = []
    curved = False
    for index in range(min(pdfium.FPDFPath_CountSegments(path.raw), 5 * _MAX_RULES)):
        segment = pdfium.FPDFPath_GetPathSegment(path.raw, index)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        curved |= kind == pdfium.FPDF_SEGMENT_BEZIERTO
        if curved and index > 100:
            return [], True
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        outlines[-1].append(turn(*matrix.on_point(x.value, y.value)))
    return [points for points in outlines if len(points) > 1], curved


def _joined(rules: list[Rule]) -> list[Rule]:
    """Join the pieces that a line is drawn in, cell by cell."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if not levels or rule.at - levels[-1][0].at > 2:
            levels.append([])
        levels[-1].append(rule)
    whole: list[Rule] = []
    for level in levels:
        for index, rule in enumerate(sorted(level, key=lambda rule: rule.start)):
            if index and rule.start <= whole[-1].end + 3:
                whole[-1] = whole[-1]._replace(end=max(rule.end, whole[-1].end))
            else:
                whole.append(rule._replace(at=level[0].at))
    return whole if len(whole) <= _MAX_RULES else []
