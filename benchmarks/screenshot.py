"""Take a picture of a run's review page: python benchmarks/screenshot.py RUN.jsonl docs/review.png

Needs the `playwright` package, and Chromium on PATH.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from claimsift.report.html import write_review
from claimsift.report.load import load_reports

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--width", type=int, default=1240)
    parser.add_argument("--answers", type=int, default=1, help="How many answers the picture reaches down to.")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        parser.error("Chromium is not on PATH. On Debian: apt-get install chromium")

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        review = Path(folder, "review.html")
        write_review(load_reports(options.run), review)
        browser = playwright.chromium.launch(executable_path=chromium, args=[*QUIET.split(), "--disable-sync"])
        page = browser.new_page(
            viewport={"width": options.width, "height": 900},
            device_scale_factor=1.5,
            color_scheme="dark" if options.dark else "light",
        )
        page.goto(review.as_uri())
        edges = page.locator("#toolbar, article").evaluate_all("all => all.map(e => e.getBoundingClientRect().bottom)")
        clip = {"x": 0, "y": 0, "width": options.width, "height": edges[: options.answers + 1][-1] + 13}
        page.screenshot(path=options.picture, full_page=True, clip=clip)
        browser.close()


if __name__ == "__main__":
    main()
