"""Judges: they score how far a passage supports or contradicts a claim."""
