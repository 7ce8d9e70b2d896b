import numpy as np

from training.calibration import fit_calibration, sure_from

LABELS = ["supported", "refuted", "no_evidence"]


def claims_read_by(first_skill, second_skill):
    """Seeded claims, whose label lifts each model's score for it by that model's skill."""
    choice, claims = np.random.default_rng(0), []
    for label in choice.integers(3, size=1500):
        claim = {"label": LABELS[label], "kind": "details"}
        for model, skill in (("first", first_skill), ("second", second_skill)):
            weights = np.exp(choice.normal(size=3) + skill * np.eye(3)[label])
            claim[model] = tuple(weights[:2] / weights.sum())
        claims.append(claim)
    return claims


def test_the_first_model_is_trusted_above_the_verdicts_that_were_overturned():
    chances = np.array([0.3, 0.6, 0.805, 0.9, 0.95])
    is_overturned = np.array([True, False, True, False, False])
    assert sure_from(chances, is_overturned, np.ones(5)) == 0.81
    assert sure_from(chances, is_overturned, np.array([1, 1, 0.01, 1, 1])) == 0.5
    assert sure_from(chances, np.ones(5, bool), np.ones(5)) > 1


def test_a_weaker_first_model_decides_less_alone_and_never_refutes_alone():
    weak, strong = (fit_calibration(claims_read_by(skill, 2.5)) for skill in (1.5, 3))
    assert weak.sure[0] > strong.sure[0] and weak.sure[2] > strong.sure[2]
    assert min(weak.sure[1], strong.sure[1]) > 1
    assert weak.second > weak.first
