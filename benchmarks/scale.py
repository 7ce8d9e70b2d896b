"""What an index ten times as large costs: in indexing, and in verifying the same descriptions.

--data names outside data, as catalogue.py describes. Both times are of whole processes.
"""

import argparse
import tempfile
from pathlib import Path

from catalogue import write_catalogue
from measure import CLAIMSIFT, prepare_models, run, verdicts, verify


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, metavar="DIR")
    parser.add_argument("--products", type=int, default=5000, help="in the larger index")
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.rows > options.products // 10:
        parser.error("--rows may be at most a tenth of --products, so that both indexes know every product")
    prepare_models()
    indexing, verifying = [], []
    for products in (options.products // 10, options.products):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_catalogue(folder, products, options.rows, options.seed, options.data)
            indexing.append(run(CLAIMSIFT, "index", folder / "docs", "--index", folder / "index"))
            verifying.append(verify(folder / "rows.jsonl", folder / "index"))
            print(f"{products:,} products: indexed in {indexing[-1]}")
            print(f"  {options.rows:,} descriptions verified in {verifying[-1]} ({verdicts(folder)})")
    for name, (small, large) in {"indexing": indexing, "verifying": verifying}.items():
        print(f"with ten times the products, {name} takes {large.seconds / small.seconds:.2f} times as long")


if __name__ == "__main__":
    main()
