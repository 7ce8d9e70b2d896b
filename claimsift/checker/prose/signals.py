"""The figures that the calibration weighs for one claim."""

import math
from itertools import pairwise
from statistics import fmean

from claimsift.checker.prose.overlap import answers_named, missing_names, missing_numbers
from claimsift.checker.prose.readings import Inquiry
from claimsift.language.words import findable_terms, terms


def signals_of(inquiry: Inquiry) -> dict[str, float]:
    candidates, wide, close = inquiry.candidates, inquiry.wide, inquiry.close
    claim = wide.claim
    supports = [_logit(reading.score.support) for reading in close]
    wanted = candidates.terms_of(claim)
    n = max(1, len(wanted))
    missing = sum(not candidates.holds(found) for found in wanted)
    read = findable_terms(wide.text)
    unread = sum(found not in read for found in wanted)
    answers = answers_named(claim, candidates)
    pairs = set(pairwise(terms(claim)))
    return {
        "wide_support": _logit(wide.score.support),
        "wide_contradiction": _logit(wide.score.contradiction),
        "least_support": min(supports),
        "mean_support": fmean(supports),
        "most_support": max(supports),
        "best_support": max(min(supports), _logit(wide.score.support)),
        "close_contradiction": max(_logit(reading.score.contradiction) for reading in close),
        "parts": math.log(len(close)),
        "length": math.log(n),
        "missing_share": missing / n,
        "missing_count": math.log1p(missing),
        "unread_share": unread / n,
        "best_passage_share": max(len(candidates.terms[i].intersection(wanted)) for i in wide.picks) / n,
        "phrase_share": len(pairs & set(pairwise(terms(wide.text)))) / max(1, len(pairs)),
        "missing_name": min(2, missing_names(claim, candidates)),
        "missing_number": min(1, missing_numbers(claim, [wide.text, *(p.text for p in candidates.passages)])),
        "row_agrees": min(1, answers["agree"]),
        "row_disagrees": min(1, answers["disagree"]),
        "row_unknown": min(1, answers["unknown"]),
        "rows": fmean(candidates.passages[i].tabular for i in wide.picks),
        "size": math.log(min(600, sum(candidates.sizes)) + 20),
    }


def _logit(probability: float | None) -> float:
    bounded = min(max(probability or 0.0, 2e-4), 1 - 2e-4)
    return math.log(bounded / (1 - bounded))
