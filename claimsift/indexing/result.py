"""What a run of indexing tells its caller."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[str, int, int], None]  # the step, how many are done, and of how many


@dataclass(frozen=True)
class Problem:
    """A file or URL that could not be read."""

    source: str
    reason: str
    kept: bool = False  # the passages from an earlier run are still in the index

    def __str__(self) -> str:
        named = f"{self.source}: {self.reason}"
        return f"{named.rstrip('.')}. Its old passages stay in the index." if self.kept else named


@dataclass
class IndexResult:
    """How many sources a run added, updated, left alone and removed, and how many files were of other kinds."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    problems: list[Problem] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # the skipped files, but for the parts of saved pages
