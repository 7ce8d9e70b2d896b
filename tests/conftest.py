"""Every test starts from default settings, with no keys and no cached results. Converted models are reused."""

import os

import pytest

PREFIXES = ("CLAIMSIFT_", "LANGCHAIN_", "LANGSMITH_", "OPENAI_", "TAVILY_")


def pytest_configure(config):
    """Here, and not in a fixture, so that it holds for collection and for fixtures of any scope."""
    environment = pytest.MonkeyPatch()
    config.add_cleanup(environment.undo)
    needs_keys = config.getoption("markexpr") == "live"
    for name in list(os.environ):
        is_key = name.endswith("_API_KEY")
        if (not needs_keys) if is_key else name.startswith(PREFIXES):
            environment.delenv(name)
    environment.setenv("CLAIMSIFT_NO_CACHE", "1")
