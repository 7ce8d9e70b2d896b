"""What the first verdict costs on a new machine: the download, the disk and the time, against a second run."""

import os
import tempfile
from pathlib import Path

from measure import prepare_models


def gigabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e9


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        downloads, prepared = Path(scratch, "downloads"), Path(scratch, "prepared")
        os.environ.update(HF_HUB_CACHE=str(downloads), CLAIMSIFT_CACHE_DIR=str(prepared))
        for effort in ("fast", "normal"):
            first, again = (prepare_models("--effort", effort) for _ in range(2))
            print(f"--effort {effort}: {first} the first time, and then {again}")
            print(f"  so far {gigabytes(downloads):.2f} GB downloaded, and {gigabytes(prepared):.2f} GB prepared")


if __name__ == "__main__":
    main()
