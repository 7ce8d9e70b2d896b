"""The precision and recall of refuted against the threshold, as a plain SVG file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from claimsift.errors import InputError
from claimsift.eval.audit.thresholds import Point, Suggestion
from claimsift.eval.inputs import File
from claimsift.files import replacing

_LEFT, _TOP, _WIDTH, _HEIGHT = 60, 84, 560, 280
_SERIES = {"precision": ("#0b62a4", "none"), "recall": ("#c2500a", "7 4")}  # colour and dashes
_GREY = "#555"


def check_plot_name(path: File) -> None:
    if Path(path).suffix.lower() != ".svg":
        raise InputError(f"The plot is an SVG file, so {path} would mislead. End its name in .svg.")


def write_plot(points: Sequence[Point], suggestion: Suggestion, current: float, path: File) -> None:
    title = "Precision and recall of refuted, on all the labels"
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 420" font-family="sans-serif" font-size="13">',
        f'<title>{title}</title><rect width="700" height="420" fill="white"/>',
        f'<text x="{_LEFT}" y="26" font-size="16" font-weight="bold">{title}</text>',
        *_axes(),
        *_marks(suggestion, current),
        *_curves(points),
        "</svg>\n",
    ]
    with replacing(path) as draft:
        draft.write_text("\n".join(parts), encoding="utf-8")


def _x(threshold: float) -> float:
    return round(_LEFT + threshold * _WIDTH, 1)


def _y(share: float) -> float:
    return round(_TOP + (1 - share) * _HEIGHT, 1)


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, dashes: str = "none", width: int = 1) -> str:
    return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}" stroke-dasharray="{dashes}" stroke-width="{width}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#333">{text}</text>'


def _axes() -> Iterator[str]:
    for tick in (step / 5 for step in range(6)):
        yield _line(_x(0), _y(tick), _x(1), _y(tick), "#ddd")
        yield _text(_LEFT - 8, _y(tick) + 4, f"{tick:.0%}", "end")
        yield _text(_x(tick), _y(0) + 20, f"{tick:g}")
    yield _text(_x(0.5), _y(0) + 42, "refute_threshold")


def _marks(suggestion: Suggestion, current: float) -> Iterator[str]:
    wanted = _y(suggestion.wanted_precision)
    yield _line(_x(0), wanted, _x(1), wanted, _GREY, "2 3")
    yield _text(_x(1) + 8, wanted + 4, "wanted", "start")
    yield _line(_x(current), _y(0), _x(current), _y(1), _GREY, "2 3")
    yield _text(_x(current) - 4, _y(0) - 6, f"now {current:g}", "end")
    if suggestion.settings:
        suggested = suggestion.settings["refute_threshold"]
        yield _line(_x(suggested), _y(0), _x(suggested), _y(1) - 6, _GREY)
        yield _text(_x(suggested), _y(1) - 12, f"suggested {suggested:g}")


def _curves(points: Sequence[Point]) -> Iterator[str]:
    for number, (name, (colour, dashes)) in enumerate(_SERIES.items()):
        legend = _LEFT + 120 * number
        yield _line(legend, 46, legend + 28, 46, colour, dashes, 2) + _text(legend + 34, 50, name, "start")
        known = [(point.refute_threshold, value) for point in points if (value := getattr(point, name)) is not None]
        corners = " ".join(f"{_x(threshold)},{_y(value)}" for threshold, value in known)
        stroke = f'stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        yield f'<polyline points="{corners}" fill="none" {stroke}/>'
        for threshold, value in known:
            hint = f"<title>{name} {value:.1%} at {threshold:g}</title>"
            yield f'<circle cx="{_x(threshold)}" cy="{_y(value)}" r="3" fill="{colour}">{hint}</circle>'
