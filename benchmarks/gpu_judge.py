"""Documents a minute for an LLM judge in vLLM, with and without prefix caching. It needs a GPU and the vllm extra.

    python benchmarks/gpu_judge.py [--model NAME] [--data PAIRS.jsonl]

PAIRS.jsonl has `doc` and `claim` on each line, as LLM-AggreFact does. Without it the pairs are made from a seed.
As in MiniCheck's published figure, each (document, claim) pair counts as one document.
"""

import argparse
import multiprocessing
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from claimsift.checker.choose import make_checker
from claimsift.errors import ClaimsiftError, InputError
from claimsift.readers.answers.file_records import read_records
from claimsift.settings import load_settings

PLACES = "harbour depot mill quarry orchard foundry market station".split()
GOODS = "timber grain copper wool salt glass cider slate".split()


def seeded_pairs(count: int, claims_each: int) -> list[tuple[str, str]]:
    """Documents of about 500 words. No two start alike, so only a document's own claims can share its prefix."""
    chance = random.Random(0)

    def sentence() -> str:
        place, goods = chance.choice(PLACES), chance.choice(GOODS)
        return f"In {chance.randint(1850, 1990)} the {place} shipped {chance.randint(2, 900)} tonnes of {goods} abroad."

    pairs: list[tuple[str, str]] = []
    while len(pairs) < count:
        facts = [sentence() for _ in range(50)]
        document = f"Ledger {len(pairs)}. {' '.join(facts)}"
        pairs += [(document, sentence() if n % 2 else chance.choice(facts)) for n in range(claims_each)]
    return pairs[:count]


def read_pairs(path: Path) -> list[tuple[str, str]]:
    pairs = []
    for record in read_records(path):
        if not all(isinstance(record.fields.get(name), str) for name in ("doc", "claim")):
            raise InputError(record.error or f"{record.place} needs text under doc and claim.")
        pairs.append((record.fields["doc"], record.fields["claim"]))
    return pairs


def measure(pairs: list[tuple[str, str]], settings: dict) -> dict:
    checker = make_checker(load_settings(**settings))
    judge = getattr(checker, "judge", checker)  # without the contradiction check that a two-way model is paired with
    judge.check([("The engine has started.", "It is warm.")])
    start = time.perf_counter()
    scores = judge.check(pairs)
    seconds = time.perf_counter() - start
    prompt, cached = (sum(score.usage.get(name, 0) for score in scores) for name in ("prompt_tokens", "cached_tokens"))
    return {
        "rate": 60 * len(pairs) / seconds,
        "cached": cached / max(prompt, 1),
        "errors": sum(score.error is not None for score in scores),
        "labels": [score.support > 0.5 for score in scores],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="Bespoke-MiniCheck-7B", help="a hub name or folder")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--pairs", type=int, default=2000, help="how many pairs to score")
    parser.add_argument("--claims-each", type=int, default=5, help="claims for each seeded document")
    parser.add_argument("--max-model-len", type=int)
    parser.add_argument("--tensor-parallel-size", type=int, default=1)
    given = parser.parse_args()
    pairs = (
        read_pairs(given.data)[: given.pairs] if given.data else seeded_pairs(given.pairs, max(given.claims_each, 1))
    )
    if not pairs:
        parser.error("there are no pairs to score")

    runs = {}
    for caching in (False, True):
        settings = {
            "checker": f"vllm:{given.model}",
            "max_model_len": given.max_model_len,
            "tensor_parallel_size": given.tensor_parallel_size,
            "enable_prefix_caching": caching,
        }
        # Each engine has a process of its own, whose end gives the GPU's memory back.
        with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as process:
            runs[caching] = process.submit(measure, pairs, settings).result()

    print(f"{given.model}: {len(pairs)} pairs on {len({document for document, _ in pairs})} documents")
    print("prefix caching  documents a minute  tokens from the cache  errors")
    for caching, run in runs.items():
        print(f"{'on' if caching else 'off':14}  {run['rate']:18.0f}  {run['cached']:21.0%}  {run['errors']:6}")
    same = sum(a == b for a, b in zip(runs[False]["labels"], runs[True]["labels"], strict=True)) / len(pairs)
    ratio = runs[True]["rate"] / runs[False]["rate"]
    print(f"With caching it runs {ratio:.2f} times as fast, and {same:.1%} of the labels agree.")


if __name__ == "__main__":
    try:
        main()
    except ClaimsiftError as error:
        sys.exit(str(error))
