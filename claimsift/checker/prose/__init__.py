"""Judging a claim against prose or records: choose what to read, ask a checker, and weigh its answers."""

from claimsift.checker.prose.document import passages_of
from claimsift.checker.prose.judge import ProseFinding, ProseJudge

__all__ = ["ProseFinding", "ProseJudge", "passages_of"]
