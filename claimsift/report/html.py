"""The review page: one file that holds its data, style and script, and loads nothing."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Iterable
from importlib.resources import files
from os import PathLike
from string import Template
from typing import Any

from claimsift.files import replacing
from claimsift.records import Report
from claimsift.report.comparison import Comparison
from claimsift.report.page_data import page_data
from claimsift.report.text import outcome, why

_SCRIPTS = ("parts.js", "place.js", "search.js", "decisions.js", "answer.js", "overview.js", "review.js")


def write_review(
    reports: Iterable[Report],
    path: str | PathLike[str],
    *,
    title: str = "Fact-check review",
    comparison: Comparison | None = None,
    is_unfinished: bool = False,
) -> None:
    """Write the review page for a run. A `comparison` with an earlier run marks the answers that changed."""
    content = page_data(reports, comparison) | {"isUnfinished": is_unfinished}
    with replacing(path) as draft:
        draft.write_bytes(_page(content, title, layout="run").encode("utf-8", "replace"))


def notebook_view(report: Report) -> str:
    """The review page for one report, in a frame that keeps its style and script apart from the notebook's."""
    page = html.escape(_page(page_data([report]), "Fact-check review", layout="notebook"))
    height = min(440 + len(report.answer) * (2 if report.suggestion else 1) // 3, 800)  # an estimate; the frame scrolls
    # Viewers that remove frames, as for an untrusted notebook, still show this list.
    lines = [f"{outcome(claim).replace('_', ' ')}: {claim.statement} {why(claim)}" for claim in report.claims]
    items = "".join(f"<li>{html.escape(line)}</li>" for line in lines or [report.error or "No claims."])
    return (
        f'<iframe title="Fact-check review" srcdoc="{page}" style="width:100%;height:{height}px;border:0" '
        'sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox"></iframe>'
        f"<details><summary>As text</summary><ul>{items}</ul></details>"
    )


def _page(content: dict[str, Any], title: str, layout: str) -> str:
    style = _asset("review.css")
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    data = re.sub("[\u202d\u202e]", "\ufffd", data)  # these would show letters in another order than was checked
    return Template(_asset("review.html")).substitute(
        title=html.escape(title),
        layout=layout,
        style=style,
        style_hash=_policy_hash(style),
        script=script,
        script_hash=_policy_hash(script),
        data=data.replace("<", "\\u003c"),  # nothing in the data can then open or close an element
    )


def _asset(name: str) -> str:
    return files("claimsift.report").joinpath("page").joinpath(name).read_text(encoding="utf-8")


def _policy_hash(source: str) -> str:
    """The Content Security Policy's name for an inline style or script."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
