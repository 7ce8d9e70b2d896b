import numpy as np
import pytest

from claimsift.models.chances import chance_any_wrong, fused


def test_doubts_about_two_details_add_up():
    details = np.array([[0.2, 0.4, 0.4], [0.3, 0.4, 0.3]])
    assert chance_any_wrong(details) == pytest.approx(0.64)


@pytest.mark.parametrize("count", range(1, 9))
def test_a_claim_is_at_least_as_suspect_as_its_worst_detail_and_its_chances_fit_into_one(count):
    for details in np.random.default_rng(count).dirichlet([0.5] * 3, (50, count)):
        (support, worst), wrong = fused(details), chance_any_wrong(details)
        assert worst - 1e-9 <= wrong <= 1 - support
        assert count > 1 or wrong == pytest.approx(worst)
