"""What one run of the fit was asked to do, and the files through which its steps pass their work on."""

import gzip
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from claimsift.models import heads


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

    def path(self, step: str, name: str) -> Path:
        return self.work / step / f"{name}.jsonl.gz"

    def keep(self, step: str, name: str, examples: Iterable[dict]) -> None:
        path = self.path(step, name)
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
