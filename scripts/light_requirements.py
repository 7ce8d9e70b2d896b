"""Print claimsift's dependencies without PyTorch and the libraries that are built on it."""

import re
import tomllib
from pathlib import Path

NEEDS_PYTORCH = re.compile(r"(torch|transformers|sentence-transformers|onnxscript)\b")

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
print(*(line for line in project["dependencies"] if not NEEDS_PYTORCH.match(line)), sep="\n")
