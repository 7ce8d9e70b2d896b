"""Web mode against the local index, on the same pages and the same facts.

    python benchmarks/web.py [--pages PAGES.jsonl --cases CASES.jsonl] [--limit N]

The pages (`title`, `text`) are indexed for one run. For the other, a loopback server that speaks Tavily's protocol
serves them by keyword search to the real client. A case has `answer`, `subject`, `claims` and a list of `labels`, of
which "supported" is the one that counts. Without files, both are invented from a seed.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import quote

import claimsift
from claimsift.checker.choose import make_checker
from claimsift.settings import load_settings

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.support.tavily_server import KEY, tavily_server  # noqa: E402


class RememberingChecker:
    """Both runs ask many of the same pairs. Each is scored once, and its tokens count in both."""

    def __init__(self, checker, path):
        self._checker, self._path = checker, path
        rows = read(path) if path and path.exists() else []
        self._scores = {tuple(pair): claimsift.Score(**score) for pair, score in rows}

    def __getattr__(self, name):
        return getattr(self._checker, name)

    def check(self, pairs):
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._scores]:
            self._scores.update(zip(new, self._checker.check(new), strict=True))
            if self._path:
                with self._path.open("a", encoding="utf-8") as file:
                    file.writelines(json.dumps([pair, self._scores[pair].model_dump()]) + "\n" for pair in new)
        return [self._scores[pair] for pair in pairs]


def read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def invented(count, seed):
    chance, pages, cases = random.Random(seed), [], []
    for _ in range(count):
        name, town, school = (
            " ".join(
                "".join(chance.choices(["ka", "lor", "vin", "te", "mur", "sa", "dol"], k=3)).title() for _ in range(n)
            )
            for n in (2, 1, 1)
        )
        year, trade = chance.randrange(1900, 1980), chance.choice(["painter", "chemist", "cellist", "architect"])
        text = f"{name} is a noted {trade}. She was born in {town} in {year}. She studied at the {school} Academy."
        facts = {
            f"{name} is a noted {trade}.": "supported",
            f"She was born in {town}.": "supported",
            f"She was born in {year + 3}.": "unsupported",
            f"She studied at the {school} Academy.": "supported",
            "She has two children.": "unsupported",
        }
        pages.append({"title": name, "text": text})
        cases.append(
            {"subject": name, "answer": " ".join(facts), "claims": list(facts), "labels": list(facts.values())}
        )
    return pages, cases


def measure(verifier, cases, out):
    reports = list(verifier.verify_many([{k: case[k] for k in ("answer", "subject", "claims")} for case in cases]))
    if out:
        out.write_text("".join(report.model_dump_json() + "\n" for report in reports), encoding="utf-8")
    claims = [claim for report in reports for claim in report.claims]
    labels = [label for case in cases for label in case["labels"]]
    agreed = sum(
        claim.verdict is not None and (claim.verdict == "supported") == (label == "supported")
        for claim, label in zip(claims, labels, strict=True)
    )
    usage = sum((Counter(report.run.usage) for report in reports), Counter())
    return {
        "facts": len(claims),
        "agreement": round(100 * agreed / len(claims), 1),
        "errors": sum(claim.verdict is None for claim in claims),
        "searches_a_claim": round(usage["searches"] / len(claims), 3),
        **{name: usage[name] for name in ("searches", "credits", "model_tokens")},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=Path)
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--limit", type=int, help="only the first N cases")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scores", type=Path, help="keep the judge's scores in this file between runs")
    parser.add_argument("--reports", type=Path, help="write both runs' reports into this folder")
    options = parser.parse_args()
    if bool(options.pages) != bool(options.cases):
        parser.error("--pages and --cases go together")
    pages, cases = (read(options.pages), read(options.cases)) if options.pages else invented(12, options.seed)
    cases = cases[: options.limit]
    served = [
        {
            "url": f"https://wiki.example/{quote(page['title'])}",
            "title": f"{page['title']} - Wiki",
            "text": page["text"],
        }
        for page in pages
    ]
    os.environ["TAVILY_API_KEY"] = KEY
    checker = RememberingChecker(make_checker(load_settings()), options.scores)
    with tempfile.TemporaryDirectory() as scratch, tavily_server(served) as tavily:
        source = Path(scratch, "pages.jsonl")
        source.write_text("".join(json.dumps(page) + "\n" for page in pages), encoding="utf-8")
        index = claimsift.Index(Path(scratch, "index"))
        index.add(source)
        modes = {"index": {"index": index}, "web": {"web": True, "tavily_url": tavily.url, "searches_per_minute": 1000}}
        results = {
            mode: measure(
                claimsift.Verifier(checker=checker, no_cache=True, **given),
                cases,
                options.reports and options.reports / f"{mode}.jsonl",
            )
            for mode, given in modes.items()
        }
        results["web"]["requests_in_the_server_log"] = len(tavily.queries)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
