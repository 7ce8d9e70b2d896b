"""How a suggestion differs from its answer, and what it leaves wrong."""

import re
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from claimsift.records import Claim, Report

_WORD = re.compile(r"\w+(?:[.,]\d+)*\s*|\W\s*")
_MOST_WORDS = 4_000  # comparing more takes too long


class Changes(NamedTuple):
    pieces: list[tuple[str, bool]]  # the suggestion, each piece with whether it is new
    unfixed: list[Claim]  # refuted claims whose words the suggestion keeps


def changes(report: Report) -> Changes:
    if not report.suggestion:
        return Changes([], report.refuted)
    old, new = _WORD.findall(report.answer), _WORD.findall(report.suggestion)
    if len(old) > _MOST_WORDS:
        return Changes([(report.suggestion, False)], [claim for claim in report.refuted if not claim.correction])
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    offsets = list(accumulate(map(len, old), initial=0))
    edits = [(offsets[start], offsets[end]) for step, start, end, _, _ in steps if step != "equal"]
    pieces = [("".join(new[start:end]), step != "equal") for step, _, _, start, end in steps if start < end]
    return Changes(pieces, [claim for claim in report.refuted if not _is_edited(claim, edits)])


def _is_edited(claim: Claim, edits: list[tuple[int, int]]) -> bool:
    if claim.span is None:
        return claim.correction is not None
    first, last = claim.span
    # An insertion has no width, so it counts where it touches the span.
    return any(first <= start <= last if start == end else start < last and first < end for start, end in edits)
