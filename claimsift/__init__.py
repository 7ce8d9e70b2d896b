"""Fact-check LLM answers against trusted documents or the web."""

__version__ = "0.1.0"
