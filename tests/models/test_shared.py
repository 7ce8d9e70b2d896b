import pytest

from claimsift.errors import ModelError
from claimsift.models import shared


@pytest.mark.parametrize(("wait", "loads"), [(60, 1), (0, 3)])
def test_a_failed_load_is_tried_again_only_after_a_while(wait, loads, monkeypatch):
    asked = []

    def load(name):
        asked.append(name)
        raise ModelError("It is not there.")

    monkeypatch.setattr(shared, "_RETRY_SECONDS", wait)
    models = shared.Shared(load)
    for _ in range(3):
        with pytest.raises(ModelError, match="not there"):
            models.get("judge")
    assert len(asked) == loads
