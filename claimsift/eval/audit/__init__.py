"""The verifier's own audit: its verdicts against a user's labels."""
