"""Atomic claims with no LLM: layout → tagging → phrases → clauses → wording."""

from claimsift.agent.splitter.answers import Splitter

__all__ = ["Splitter"]
