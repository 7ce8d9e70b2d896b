"""The figures that the calibration weighs for one claim."""

import math

from claimsift.checker.prose.bounds import bounds_kept
from claimsift.checker.prose.overlap import answers_named, has_number, missing_names, missing_numbers
from claimsift.checker.prose.parts import NEGATION
from claimsift.checker.prose.readings import Inquiry


def signals_of(inquiry: Inquiry) -> dict[str, float]:
    """Each signal has a twin that is zero unless the model read all the passages, when it deserves more trust."""
    signals = _from_the_model(inquiry) | _from_the_words(inquiry)
    whole = float(inquiry.wide.is_whole)
    return signals | {"whole": whole} | {f"whole_{name}": whole * value for name, value in signals.items()}


def _from_the_model(inquiry: Inquiry) -> dict[str, float]:
    support, contradiction = inquiry.wide.score.support, inquiry.wide.score.contradiction or 0.0
    weakest_part = min(reading.score.support for reading in inquiry.close)
    close_contradiction = max(reading.score.contradiction or 0.0 for reading in inquiry.close)
    return {
        "raw_support": support,
        "raw_contradiction": contradiction,
        "wide_support": _logit(support),
        "wide_neutral": _logit(1 - support - contradiction),
        "wide_contradiction": _logit(contradiction),
        "close_support": _logit(weakest_part),
        "close_contradiction": _logit(close_contradiction),
        "best_support": _logit(max(support, weakest_part)),
        "most_contradiction": max(contradiction, close_contradiction),
    }


def _from_the_words(inquiry: Inquiry) -> dict[str, float]:
    candidates, wide, claim = inquiry.candidates, inquiry.wide, inquiry.wide.claim
    wanted = candidates.terms_of(claim)
    missing = sum(not candidates.holds(found) for found in wanted)
    beyond_topic = set(wanted) - candidates.topic_terms
    in_one_passage = max(len(candidates.terms[i] & beyond_topic) for i in wide.picks)
    answers, bounds = answers_named(claim, candidates), bounds_kept(claim, wide.text)
    return {
        "missing_share": missing / max(1, len(wanted)),
        "missing_count": math.log1p(missing),
        "best_passage_share": in_one_passage / max(1, len(beyond_topic)),
        "missing_names": min(2, missing_names(claim, candidates)),
        "missing_number": missing_numbers(claim, [wide.text, *(passage.text for passage in candidates.passages)]) > 0,
        "ranked": candidates.is_ranked,
        "has_number": has_number(claim),
        "negated": bool(NEGATION.search(claim.lower())),
        "bounds_kept": bool(bounds) and all(bounds),
        "bound_broken": not all(bounds),
        "row_disagrees": answers["disagree"] > 0,
        "row_unknown": answers["unknown"] > 0,
    }


def _logit(probability: float) -> float:
    bounded = min(max(probability, 2e-4), 1 - 2e-4)
    return math.log(bounded / (1 - bounded))
