"""Against the real service, for a few credits: TAVILY_API_KEY=... pytest -m live tests/retrievers"""

import os

import pytest

from claimsift import Verifier

pytestmark = [pytest.mark.live, pytest.mark.skipif(not os.environ.get("TAVILY_API_KEY"), reason="no TAVILY_API_KEY")]


def test_a_public_fact_is_supported_by_a_page():
    report = Verifier(web=True, no_cache=True, max_searches=5).verify("The Eiffel Tower was completed in 1889.")
    [claim] = report.claims
    assert claim.verdict == "supported", claim.error or claim.explanation
    assert "1889" in claim.evidence[0].quote and claim.evidence[0].url.startswith("http")
    assert report.run.usage["credits"] >= report.run.usage["searches"] >= 1
