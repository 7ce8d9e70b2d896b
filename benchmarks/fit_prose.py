"""Fit the prose judge's calibration, and print its cross-validated scores.

    python benchmarks/fit_prose.py PAIRS.jsonl --scores scores.jsonl [--write]

Each row has `doc`, `claim`, `set` and a `label`: supported, refuted, no_evidence, or unsupported where a set does not
tell the last two apart. The model's scores are kept in --scores, so a run that is stopped carries on where it was.
"""

import argparse
import hashlib
import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
from rich.progress import track
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold

from claimsift.checker import prose
from claimsift.checker.nli import NliChecker
from claimsift.checker.prose.calibration import Calibration, Logistic
from claimsift.checker.prose.signals import signals_of
from claimsift.protocols import Score
from claimsift.settings import DEFAULT_JUDGE, Settings

TARGET = Path(prose.__file__).with_name("calibration.json")
REGULARISATION = 0.1
ROWS_AT_ONCE = 28
SUPPORT_SIGNALS = """wide_support wide_neutral wide_contradiction close_support close_contradiction best_support
    most_contradiction missing_count best_passage_share missing_names missing_number bounds_kept bound_broken
    row_disagrees row_unknown whole whole_wide_support whole_wide_neutral whole_wide_contradiction whole_raw_support
    whole_raw_contradiction whole_missing_count whole_best_passage_share""".split()
REFUTATION_SIGNALS = """wide_neutral wide_contradiction close_contradiction missing_share missing_names has_number
    negated bound_broken""".split()


class KeptScores:
    """The default checker, behind a file of the scores that it has already given."""

    name = DEFAULT_JUDGE

    def __init__(self, path):
        self.checker, self.path = NliChecker(), path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self.known = {key: Score(**fields) for key, fields in map(json.loads, lines)}

    def check(self, pairs):
        keys = {pair: hashlib.sha256(json.dumps([self.name, *pair]).encode()).hexdigest() for pair in pairs}
        new = [pair for pair, key in keys.items() if key not in self.known]
        scores = self.checker.check(new)
        with self.path.open("a", encoding="utf-8") as file:
            for pair, score in zip(new, scores, strict=True):
                self.known[keys[pair]] = score
                file.write(json.dumps([keys[pair], score.model_dump(exclude_defaults=True)]) + "\n")
        return [self.known[keys[pair]] for pair in pairs]


def sample(path, most):
    """A seeded sample with at most `most` supported rows, and as many others, from each set."""
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    random.Random(0).shuffle(rows)
    taken = Counter()
    for row in rows:
        taken[group := (row["set"], row["label"] == "supported")] += 1
        if most is None or taken[group] <= most:
            yield row


def measured(rows, judge):
    """Yield the rows that are judged as one statement, with their signals."""
    for start in track(range(0, len(rows), ROWS_AT_ONCE), "Scoring"):
        batch = rows[start : start + ROWS_AT_ONCE]
        planned = judge.inquire([(row["claim"], prose.passages_of(row["doc"])) for row in batch])
        for row, inquiries in zip(batch, planned, strict=True):
            scores = [reading.score for inquiry in inquiries for reading in inquiry.readings]
            if error := next((score.error for score in scores if score.error), None):
                raise SystemExit(error)
            if len(inquiries) == 1:
                yield row | {"signals": signals_of(inquiries[0])}


def fit_logistic(rows, label, names):
    """Every set counts alike, and so do the two classes within it."""
    values = np.array([[row["signals"][name] for name in names] for row in rows], dtype=float)
    groups = [(row["set"], row["label"] == label) for row in rows]
    sizes = Counter(groups)
    shares = [len(rows) / len(sizes) / sizes[group] for group in groups]
    mean, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 1e-6)
    model = LogisticRegression(C=REGULARISATION).fit((values - mean) / spread, [hit for _, hit in groups], shares)
    weights = model.coef_[0] / spread
    bias = model.intercept_[0] - weights @ mean
    return Logistic(bias=round(bias, 4), weights=dict(zip(names, weights.round(4).tolist(), strict=True)))


def fit(rows):
    told_apart = [row for row in rows if row["label"] in ("refuted", "no_evidence")]
    return Calibration(
        model=DEFAULT_JUDGE,
        pairs=len(rows),
        supported=fit_logistic(rows, "supported", SUPPORT_SIGNALS),
        refuted=fit_logistic(told_apart, "refuted", REFUTATION_SIGNALS),
    )


def cross_validate(rows):
    """Return each set's balanced accuracy over two verdicts and, if it has them, three. No document is in two folds."""
    outcomes = {}
    for train, test in GroupKFold(5).split(rows, groups=[row["doc"][:2000] for row in rows]):
        calibration = fit([rows[i] for i in train])
        for row in (rows[i] for i in test):
            support, contradiction = calibration.weigh(row["signals"])
            verdict = "supported" if support > 0.5 else "refuted" if contradiction > 0.5 else "no_evidence"
            outcomes.setdefault(row["set"], []).append((row["label"], verdict))
    two, three = {}, {}
    for name, pairs in sorted(outcomes.items()):
        labels, verdicts = map(np.array, zip(*pairs, strict=True))
        two[name] = balanced_accuracy_score(labels == "supported", verdicts == "supported")
        if "refuted" in labels:
            three[name] = balanced_accuracy_score(labels, verdicts)
    return {"balanced_accuracy": two, "three_way": three}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", type=Path, help="labelled pairs, as JSON Lines")
    parser.add_argument("--scores", type=Path, required=True, help="the file that keeps the model's scores")
    parser.add_argument("--most", type=int, help="at most this many supported rows, and as many others, from a set")
    parser.add_argument("--write", action="store_true", help="replace the package's calibration.json")
    options = parser.parse_args()

    judge = prose.ProseJudge(KeptScores(options.scores), Settings())
    rows = list(measured(list(sample(options.pairs, options.most)), judge))
    for measure, sets in cross_validate(rows).items():
        each = ", ".join(f"{name} {100 * score:.1f}" for name, score in sets.items())
        print(f"{measure} {100 * np.mean(list(sets.values())):.1f} ({each})")
    if options.write:
        TARGET.write_text(fit(rows).model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
