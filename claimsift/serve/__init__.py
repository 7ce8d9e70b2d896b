"""A verifier that stays loaded: behind HTTP, or as an agent's tools."""
