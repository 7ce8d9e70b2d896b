"""The LangGraph state machine that takes claims to their verdicts, and the Verifier that runs it."""
