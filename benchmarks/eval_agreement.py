"""Do `eval aggrefact` and `eval factscore` give the scores of `check` and `verify`?

    python benchmarks/eval_agreement.py [DATA] [--pairs N] [--responses N]

DATA holds grounding/cases.jsonl (set, doc, claim, label), bios/cases.jsonl (subject, answer) and
bios/docs/wikipedia.jsonl (title, text). Without it, the examples are used. Exits with 1 if a score is too far off.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from sklearn.metrics import balanced_accuracy_score

EXAMPLES = Path(__file__).parent.parent / "examples" / "eval"
TOLERANCES = {"aggrefact": 0.5, "factscore": 1.0}  # points


def read(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path: Path, rows: list[dict]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def claimsift(*arguments: object) -> None:
    command = [sys.executable, "-m", "claimsift", *map(str, arguments)]
    subprocess.run(command, stdout=sys.stderr, env=os.environ | {"CLAIMSIFT_NO_CACHE": "1"}, check=True)


def some(rows: list[dict], limit: int | None) -> list[dict]:
    return rows if limit is None or limit >= len(rows) else random.Random(0).sample(rows, limit)


def compare_aggrefact(pairs: list[dict], scratch: Path) -> dict[str, float]:
    given = write(scratch / "pairs.jsonl", pairs)
    claimsift("check", given, "--out", scratch / "checked.jsonl")
    claimsift("eval", "aggrefact", given, "--out", scratch / "aggrefact.json")
    sets = defaultdict(list)
    for pair, checked in zip(pairs, read(scratch / "checked.jsonl"), strict=True):
        sets[pair["dataset"]].append((pair["label"], int(checked["verdict"] == "supported")))
    return {
        "check": 100 * statistics.mean(balanced_accuracy_score(*zip(*own, strict=True)) for own in sets.values()),
        "eval": json.loads((scratch / "aggrefact.json").read_text())["balanced_accuracy"],
    }


def compare_factscore(responses: list[dict], knowledge: Path, scratch: Path) -> dict[str, float]:
    topics, index = {row["topic"] for row in responses}, scratch / "index"
    pages = write(scratch / "pages.jsonl", [page for page in read(knowledge) if page["title"] in topics])
    answers = write(scratch / "answers.jsonl", [{"subject": r["topic"], "answer": r["output"]} for r in responses])
    claimsift("index", pages, "--index", index)
    claimsift("verify", answers, "--index", index, "--out", scratch / "run.jsonl")
    shares = [report["summary"]["supported_share"] or 0 for report in read(scratch / "run.jsonl")]
    scores = {"verify": 100 * statistics.mean(shares)}
    given = write(scratch / "responses.jsonl", responses)
    for flag, source in (("--index", index), ("--knowledge", knowledge)):
        claimsift("eval", "factscore", given, flag, source, "--out", scratch / "factscore.json")
        scores[f"eval {flag}"] = 100 * json.loads((scratch / "factscore.json").read_text())["init_score"]
    return scores


def converted(data: Path | None) -> tuple[list[dict], list[dict], Path]:
    """LLM-AggreFact's rows, FActScore's rows, and FActScore's knowledge source."""
    if data is None:
        return read(EXAMPLES / "pairs.jsonl"), read(EXAMPLES / "careful-model.jsonl")[:2], EXAMPLES / "knowledge.jsonl"
    pairs = [
        {"dataset": case["set"], "doc": case["doc"], "claim": case["claim"], "label": int(case["label"] == "supported")}
        for case in read(data / "grounding" / "cases.jsonl")
    ]
    responses = [{"topic": case["subject"], "output": case["answer"]} for case in read(data / "bios" / "cases.jsonl")]
    return pairs, responses, data / "bios" / "docs" / "wikipedia.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--pairs", type=int, help="a seeded sample of this many pairs; 0 leaves them out")
    parser.add_argument("--responses", type=int, help="the same for the biographies")
    options = parser.parse_args()
    pairs, responses, knowledge = converted(options.data)
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        if pairs := some(pairs, options.pairs):
            results["aggrefact"] = compare_aggrefact(pairs, Path(scratch))
        if responses := some(responses, options.responses):
            results["factscore"] = compare_factscore(responses, knowledge, Path(scratch))
    print(json.dumps({"pairs": len(pairs), "responses": len(responses), **results}, indent=2))
    for name, scores in results.items():
        reference, *others = scores.values()
        if any(abs(score - reference) > TOLERANCES[name] for score in others):
            sys.exit(f"eval {name} is more than {TOLERANCES[name]} points off.")


if __name__ == "__main__":
    main()
