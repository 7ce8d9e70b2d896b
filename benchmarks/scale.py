"""What an index ten times as large costs: in indexing, and in verifying the same descriptions.

--data names outside data, as catalogue.py describes. With --policies the documents and the answers name no subject,
so that each answer must rank the documents. Both times are of whole processes.
"""

import argparse
import tempfile
from pathlib import Path

from catalogue import write_catalogue
from measure import CLAIMSIFT, prepare_models, run, verdicts, verify
from policies import write_policies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, metavar="DIR")
    parser.add_argument("--products", type=int, default=5000, help="in the larger index")
    parser.add_argument("--policies", type=int, help="so many policies in the larger index, in place of products")
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    most, kind = (options.policies, "policies") if options.policies else (options.products, "products")
    if options.rows > most // 10:
        parser.error(f"--rows may be at most a tenth of --{kind}, so that both indexes hold every answer's document")
    prepare_models()
    indexing, verifying = [], []
    for count in (most // 10, most):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if options.policies:
                write_policies(folder, count, options.rows, options.seed)
            else:
                write_catalogue(folder, count, options.rows, options.seed, options.data)
            indexing.append(run(CLAIMSIFT, "index", folder / "docs", "--index", folder / "index"))
            verifying.append(verify(folder / "rows.jsonl", folder / "index"))
            print(f"{count:,} {kind}: indexed in {indexing[-1]}")
            print(f"  {options.rows:,} answers verified in {verifying[-1]} ({verdicts(folder)})")
    for name, (small, large) in {"indexing": indexing, "verifying": verifying}.items():
        print(f"with ten times the {kind}, {name} takes {large.seconds / small.seconds:.2f} times as long")


if __name__ == "__main__":
    main()
