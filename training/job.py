"""What one run of the fit was asked to do, and the files through which its steps pass their work on."""

import gzip
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from claimsift.models import heads
from training.marked import kind_of


@dataclass(frozen=True)
class Job:
    marked: Path
    outside: Path | None
    out: Path
    work: Path
    leave_out: str
    tokens: int | None
    further: bool
    limit: int | None

    def own_files(self) -> list[Path]:
        return sorted(self.marked.glob("*.txt"))[: self.limit]

    def suites(self) -> list[Path]:
        """The outside files whose answers have labelled details."""
        return [path for path in self._outside("*/cases.jsonl") if kind_of(path) == "details"]

    def unmarked_files(self) -> list[Path]:
        """The outside files of responses and pairs, in which the tagger has to find the details."""
        return self._outside("*/fit.jsonl")

    def _outside(self, pattern: str) -> list[Path]:
        return sorted(self.outside.glob(pattern)) if self.outside else []

    def path(self, step: str, source: Path) -> Path:
        return self.work / step / f"{name_of(source)}.jsonl.gz"

    def keep(self, step: str, source: Path, examples: Iterable[dict]) -> None:
        path = self.path(step, source)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress("".join(json.dumps(example) + "\n" for example in examples).encode(), 6))

    def examples(self, step: str) -> list[dict]:
        """What an earlier step has kept, without the groups that are left out."""
        paths = sorted((self.work / step).glob("*.jsonl.gz"))
        if not paths:
            raise SystemExit(f"{self.work} holds no {step}. Run that step first, with the same --work.")
        examples = [json.loads(line) for path in paths for line in gzip.decompress(path.read_bytes()).splitlines()]
        return [example for example in examples if not (self.leave_out and re.search(self.leave_out, example["group"]))]

    def write_numbers(self, name: str, numbers: dict) -> None:
        text = json.dumps({"format": heads.FORMAT, **numbers}, indent=1)
        (self.out / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def name_of(source: Path) -> str:
    return f"{source.parent.name}-{source.stem}"
