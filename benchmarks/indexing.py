"""Whether the time and memory of indexing grow in line with the input, for many small files and for one large one.

Each kind of input is indexed with 1 product, with --products and with ten times as many, in whole processes. The
first run is the fixed cost of starting and of the model, and is taken off the other two. Times are processor times.
"""

import argparse
import csv
import re
import tempfile
from pathlib import Path

from catalogue import Product, make_products
from measure import CLAIMSIFT, Cost, prepare_models, run


def write_pages(folder: Path, products: list[Product]) -> None:
    for number, product in enumerate(products):
        (folder / f"product-{number:05}.html").write_text(product.page, encoding="utf-8")


def write_sheet(folder: Path, products: list[Product]) -> None:
    pages = [product.page.replace("<h1>", "<th>Name</th><td>") for product in products]
    rows = [dict(re.findall("<th>(.*?)</th><td>(.*?)<", page)) for page in pages]
    with (folder / "range.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


KINDS = {"pages": write_pages, "sheet": write_sheet}


def index(kind: str, products: int) -> Cost:
    with tempfile.TemporaryDirectory() as docs, tempfile.TemporaryDirectory() as folder:
        KINDS[kind](Path(docs), make_products(products))
        return run(CLAIMSIFT, "index", docs, "--index", folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--products", type=int, default=200, help="in the smaller input")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    options = parser.parse_args()
    prepare_models()
    for kind in options.kinds:
        fixed, small, large = (index(kind, count) for count in (1, options.products, 10 * options.products))
        times = [cost.processor_seconds - fixed.processor_seconds for cost in (small, large)]
        sizes = [1000 * (cost.gigabytes - fixed.gigabytes) for cost in (small, large)]
        print(f"{kind}: a fixed {fixed.processor_seconds:.1f} s and {1000 * fixed.gigabytes:.0f} MB, and then")
        print(f"  {times[0]:.1f} s and {times[1]:.1f} s: {times[1] / times[0]:.1f} times the time")
        print(f"  {sizes[0]:.0f} MB and {sizes[1]:.0f} MB: {sizes[1] / sizes[0]:.1f} times the memory")


if __name__ == "__main__":
    main()
