import queue
from types import SimpleNamespace

from claimsift.cli import output


def test_a_whole_batch_counts_towards_the_progress_and_the_estimate(monkeypatch):
    lines, clock = queue.Queue(), SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(output, "time", clock)
    monkeypatch.setattr(output, "_SECONDS_BETWEEN_LINES", 0.01)
    monkeypatch.setattr(output.typer, "echo", lambda line, **_: lines.put(line))
    with output.Progress("Verified", 150) as progress:
        clock.monotonic = lambda: 16
        for _ in range(16):
            progress.advance()
        while "16 of" not in (line := lines.get(timeout=20)):
            pass
    assert line == "Verified: 16 of 150 rows, about 2:14 left"
