import math

import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import balanced_accuracy_score, confusion_matrix, precision_score, recall_score

from claimsift.eval import metrics


@pytest.mark.parametrize(
    ("facts", "gamma", "expected"), [(5, 10, 1 / math.e), (10, 10, 1), (11, 10, 1), (1, 0, 1), (1, 3, math.e**-2)]
)
def test_length_penalty(facts, gamma, expected):
    assert metrics.length_penalty(facts, gamma) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("supported", "not_supported", "k", "expected"),
    [(0, 0, 100, 0), (0, 5, 100, 0), (50, 50, 100, 0.5), (30, 10, 60, 0.6), (200, 0, 100, 1), (200, 200, 100, 2 / 3)],
)
def test_f1_at_k(supported, not_supported, k, expected):
    assert metrics.f1_at_k(supported, not_supported, k) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(20))
def test_scores_match_scikit_learn_with_weights_and_missing_classes(seed):
    generator = np.random.default_rng(seed)
    size = generator.integers(2, 12)
    labels, verdicts = generator.integers(3, size=(2, size))
    weights = generator.uniform(1, 50, size)
    shared = {"labels": [0, 1, 2], "sample_weight": weights}
    confusion = confusion_matrix(labels, verdicts, **shared)
    for ours, theirs in ((metrics.precisions, precision_score), (metrics.recalls, recall_score)):
        np.testing.assert_allclose(
            ours(confusion), theirs(labels, verdicts, average=None, zero_division=np.nan, **shared)
        )
    expected = balanced_accuracy_score(labels, verdicts, sample_weight=weights)
    assert metrics.balanced_accuracy(confusion) == pytest.approx(expected)


def test_the_interval_matches_scipy_and_follows_the_seed():
    values = np.random.default_rng(1).random(100)
    ours = metrics.interval(metrics.resampled_mean(values, seed=0))
    assert ours == pytest.approx(
        bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval, abs=0.006
    )
    assert ours == metrics.interval(metrics.resampled_mean(values, seed=0))
    assert ours != metrics.interval(metrics.resampled_mean(values, seed=1))


def test_too_few_answers_give_no_interval_and_none_give_no_figure():
    found = metrics.figures(one=metrics.resampled_mean([0.5], 0), none=metrics.resampled_mean([], 0))
    assert found == {"one": 0.5, "none": None, "intervals": {"one": None, "none": None}}
