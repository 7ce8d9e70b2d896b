"""How fast `verify` is. Each benchmark prints its figures and ratios from one run, on standard output.

baseline   whole-process time against another program, on 40 descriptions
rag        the same on 30 answers that bring their context, and the latency of one in a running process
catalogue  time and peak memory for 1,000 distinct descriptions; with --times 10, for ten times as many too
cold       one short answer from a new process, against another program if one is given
warm       the latency of one description in a running process, with and without --only numbers
cache      the second run of an unchanged catalogue
shares     how the time for 40 descriptions is divided between the models and all the rest

--data names outside data, as catalogue.py describes; for rag, its rows need `answer` and `context`.
A --baseline takes `index DOCS --index DIR` and `verify ROWS --index DIR --out FILE`.
"""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from catalogue import make_products, write_catalogue, write_rows
from measure import CLAIMSIFT, prepare_models, run, verdicts, verify
from policies import policy

_EFFORTS = ("normal", "fast")
_ROWS = {"baseline": 40, "rag": 30, "catalogue": 1000, "cold": 1, "warm": 20, "cache": 200, "shares": 40}


def baseline(folder: Path, options: argparse.Namespace) -> None:
    docs, rows = _as_given(folder, options)
    for name, command in _contenders(options).items():
        run(command, "index", docs, "--index", folder / name)
    _race(folder, options, [rows, "--index", folder / "claimsift"], [rows, "--index", folder / "baseline"])


def rag(folder: Path, options: argparse.Namespace) -> None:
    from claimsift import Verifier

    if options.data:
        cases = [json.loads(line) for line in (options.data / "cases.jsonl").read_bytes().splitlines()[: options.rows]]
        rows = [{name: case.get(name) for name in ("answer", "question", "context")} for case in cases]
    else:
        policies = (policy(Random(f"{options.seed} {number}")) for number in range(options.rows))
        rows = [{"answer": each.answer, "question": each.question, "context": [each.page]} for each in policies]
    path = folder / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    _race(folder, options, [path], [path])
    for effort, own in zip(_EFFORTS, (rows[:10], rows[10:20]), strict=True):
        verifier, times = Verifier(effort=effort, no_cache=True), []
        for row in own:
            started = time.perf_counter()
            verifier.verify(**row)
            times.append(time.perf_counter() - started)
        print(f"--effort {effort}: a median of {statistics.median(times[1:]):.2f} s an answer, warm")


def _race(folder: Path, options: argparse.Namespace, ours: list, theirs: list) -> None:
    out = ["--out", folder / "out.jsonl"]
    slow = run(shlex.split(options.baseline), "verify", *theirs, *out)
    print(f"baseline: {options.rows} answers in {slow} ({verdicts(folder)})")
    for effort in _EFFORTS:
        cost = run(CLAIMSIFT, "verify", *ours, *out, "--effort", effort)
        print(f"--effort {effort}: {cost}, {slow.seconds / cost.seconds:.1f} times as fast ({verdicts(folder)})")


def catalogue(folder: Path, options: argparse.Namespace) -> None:
    rows, index = _varied(folder, options)
    first = verify(rows, index)
    print(f"{options.rows:,} descriptions of as many products: {first} ({verdicts(folder)})")
    if options.times > 1:
        products = make_products(options.rows, options.seed, options.data)
        write_rows(rows, products, options.rows * options.times, options.seed)
        more = verify(rows, index)
        print(f"{options.rows * options.times:,} descriptions of the same products: {more} ({verdicts(folder)})")
        print(f"time x{more.seconds / first.seconds:.2f}, peak memory x{more.gigabytes / first.gigabytes:.2f}")


def cold(folder: Path, options: argparse.Namespace) -> None:
    from claimsift.language.sentence_breaks import sentence_spans

    docs, rows = _as_given(folder, options)
    answer = _answers(rows)[0]
    short = answer[: next(iter(sentence_spans(answer)))[1]]
    rows.write_text(json.dumps({"id": 1, "answer": short}) + "\n", encoding="utf-8")
    print(f"The answer: {short}")
    seconds = {}
    for name, command in _contenders(options).items():
        run(command, "index", docs, "--index", folder / name)
        seconds[name] = statistics.median(verify(rows, folder / name, command=command).seconds for _ in range(3))
        print(f"{name}: {seconds[name]:.2f} s, the median of 3 ({verdicts(folder)})")
    if options.baseline:
        print(f"claimsift is {seconds['baseline'] / seconds['claimsift']:.1f} times as fast")


def warm(folder: Path, options: argparse.Namespace) -> None:
    """The two modes take turns on different descriptions, so that neither gains from what the other has read."""
    from claimsift import Verifier

    warm_up = 3
    options.rows = 2 * (options.rows + warm_up)
    rows, index = _varied(folder, options)
    modes = {"all claims": None, "--only numbers": "numbers"}
    verifiers = {name: Verifier(index, only=only, no_cache=True) for name, only in modes.items()}
    times: dict[str, list[float]] = {name: [] for name in modes}
    for number, answer in enumerate(_answers(rows)):
        name, started = list(modes)[number % 2], time.perf_counter()
        if verifiers[name].verify(answer).has_errors:
            sys.exit(f"Description {number} had errors.")
        times[name].append(1000 * (time.perf_counter() - started))
    medians = {name: statistics.median(own[warm_up:]) for name, own in times.items()}
    for name, own in times.items():
        print(f"{name}: median {medians[name]:.0f} ms, slowest {max(own[warm_up:]):.0f} ms of {len(own) - warm_up}")
    print(f"--only numbers is {medians['all claims'] / medians['--only numbers']:.1f} times as fast")


def cache(folder: Path, options: argparse.Namespace) -> None:
    from claimsift.settings import load_settings

    rows, index = _varied(folder, options)
    (folder / "cache").mkdir()  # empty, but for the converted models
    (folder / "cache" / "models").symlink_to(load_settings().cache_dir.expanduser().resolve() / "models")
    costs = []
    for name in ("first", "second"):
        costs.append(verify(rows, index, "--cache-dir", folder / "cache", cached=True))
        print(f"{name} run of {options.rows:,} descriptions: {costs[-1]} ({verdicts(folder)})")
    print(f"the second is {costs[0].seconds / costs[1].seconds:.1f} times as fast")


def shares(folder: Path, options: argparse.Namespace) -> None:
    from claimsift import Verifier
    from claimsift.models.encoder import Encoder
    from claimsift.models.span_model import SpanModel

    docs, rows = _as_given(folder, options)
    run(CLAIMSIFT, "index", docs, "--index", folder / "index")
    verifier, spent = Verifier(folder / "index", no_cache=True), Counter()
    warm_up, *answers = _answers(rows)
    verifier.verify(warm_up)

    def timed(method: Callable) -> Callable:
        def call(model: Encoder | SpanModel, texts: list) -> object:
            started, result = time.perf_counter(), method(model, texts)
            spent[getattr(model, "head", "encoder")] += time.perf_counter() - started
            return result

        return call

    Encoder.encode, SpanModel.read = timed(Encoder.encode), timed(SpanModel.read)
    started = time.perf_counter()
    list(verifier.verify_many({"answer": answer} for answer in answers))
    total = time.perf_counter() - started
    spent["outside the models"] = total - spent.total()
    print(f"{total:.1f} s:", ", ".join(f"{name} {seconds / total:.0%}" for name, seconds in spent.most_common()))


def _contenders(options: argparse.Namespace) -> dict[str, list[str]]:
    return {"claimsift": list(CLAIMSIFT)} | ({"baseline": shlex.split(options.baseline)} if options.baseline else {})


def _as_given(folder: Path, options: argparse.Namespace) -> tuple[Path, Path]:
    """The documents and the first rows of the outside data, unvaried."""
    if not options.data:
        write_catalogue(folder, max(options.rows, 100), options.rows, options.seed)
        return folder / "docs", folder / "rows.jsonl"
    answers = _answers(options.data / "cases.jsonl")[: options.rows]
    lines = (json.dumps({"id": number, "answer": answer}) + "\n" for number, answer in enumerate(answers))
    (folder / "rows.jsonl").write_text("".join(lines), encoding="utf-8")
    return options.data / "docs", folder / "rows.jsonl"


def _varied(folder: Path, options: argparse.Namespace) -> tuple[Path, Path]:
    """A description for each of as many products, and their index."""
    write_catalogue(folder, options.rows, options.rows, options.seed, options.data)
    run(CLAIMSIFT, "index", folder / "docs", "--index", folder / "index")
    return folder / "rows.jsonl", folder / "index"


def _answers(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line)["answer"] for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=_ROWS)
    parser.add_argument("--data", type=Path, metavar="DIR")
    parser.add_argument("--baseline", metavar="COMMAND")
    parser.add_argument("--rows", type=int)
    parser.add_argument("--times", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.benchmark in ("baseline", "rag") and not options.baseline:
        parser.error(f"{options.benchmark} needs --baseline COMMAND")
    options.rows = options.rows or _ROWS[options.benchmark]
    prepare_models()
    with tempfile.TemporaryDirectory() as folder:
        benchmarks = {each.__name__: each for each in (baseline, rag, catalogue, cold, warm, cache, shares)}
        benchmarks[options.benchmark](Path(folder), options)


if __name__ == "__main__":
    main()
