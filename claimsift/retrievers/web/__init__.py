"""The web as a source: searching it, and reading the pages that come back."""
