"""Recall, latency and memory of the store's vector search against exact search.

    python benchmarks/vectors.py --sizes 10000 50000 200000 1000000
    python benchmarks/vectors.py --vectors passages.npy --queries claims.npy

The vectors go through the real store, SQLite included. Without --vectors they are generated: see `generate`.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from claimsift.indexing import vectors as vector_search
from claimsift.indexing.index import Index
from claimsift.indexing.sources import SourceEntry
from claimsift.indexing.writer import Content, PassageRow, exclusive_writer

DIMENSIONS = 384
CHUNK = 20_000
NEIGHBOURS = 10
EXACT_SEARCHES = 30  # enough to time the baseline, which is slow


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def generate(size, queries, seed):
    """Passages round documents round topics, with uneven topic sizes and a falling spectrum, as in text embeddings.

    A query is a new passage of one of the documents, so it is not itself in the index.
    """
    random = np.random.default_rng(seed)
    spectrum = np.arange(1, DIMENSIONS + 1, dtype=np.float32) ** -0.3

    def directions(count):
        return unit(random.standard_normal((count, DIMENSIONS), dtype=np.float32) * spectrum)

    topics = 0.4 * directions(1) + 0.5 * directions(max(size // 500, 10))
    popularity = 1 / np.sqrt(np.arange(1, len(topics) + 1))
    chosen = random.choice(len(topics), max(size // 8, 1), p=popularity / popularity.sum())
    documents = topics[chosen] + 0.45 * directions(len(chosen))

    def passages(count):
        return unit(documents[random.integers(len(documents), size=count)] + 0.6 * directions(count))

    asked = passages(queries)
    return (passages(min(CHUNK, size - start)) for start in range(0, size, CHUNK)), asked


def fill(index, chunks, queries):
    """Store the vectors as passages "0", "1", ..., and find the queries' true neighbours with NumPy alone."""
    best_scores, best = np.empty((len(queries), 0), np.float32), np.empty((len(queries), 0), int)
    start = 0
    with exclusive_writer(index.store.database) as writer:
        for chunk in chunks:
            numbers = range(start, start + len(chunk))
            # Scattered like the hashes that serve as keys, but in order within a chunk, which SQLite stores faster.
            keys = np.sort(np.random.default_rng(start).integers(2**63, size=len(chunk))).tolist()
            writer.put_vectors([(key, "") for key in keys], chunk, index.store.encoder_name)
            rows = [PassageRow("subject", str(n), "{}", key, None, 0) for n, key in zip(numbers, keys, strict=True)]
            writer.put_sources([(SourceEntry(None, str(start), f"/{start}", None, "", "", ""), Content(passages=rows))])
            scores = np.hstack([best_scores, queries @ chunk.T])
            candidates = np.hstack([best, np.broadcast_to(numbers, (len(queries), len(chunk)))])
            top = np.argpartition(-scores, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
            best_scores, best = np.take_along_axis(scores, top, 1), np.take_along_axis(candidates, top, 1)
            start += len(chunk)
    return best, start


def peak_megabytes():
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, ru_maxrss starts from the parent's
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def build(folder, exact_limit):
    vector_search.EXACT_LIMIT = exact_limit
    (folder / "vectors.faiss").unlink(missing_ok=True)
    with Index(folder) as index:
        started = time.perf_counter()
        index.store.save_vectors()
        return time.perf_counter() - started


def search(folder, queries):
    """One query at a time, from opening the index on."""
    with Index(folder) as index:
        found, seconds = [], []
        for query in [queries[0], *queries]:
            started = time.perf_counter()
            (ids,) = index.store.by_vectors(query[None], NEIGHBOURS)
            seconds.append(time.perf_counter() - started)
            found.append([int(passage.text) for passage in index.store.get(ids)])
    return found[1:], seconds[0], np.percentile(seconds[1:], [50, 95]) * 1000, peak_megabytes()


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measure(chunks, queries):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Index(folder) as index:
            truth, size = fill(index, chunks, queries)
        automatic = "exact" if size <= vector_search.EXACT_LIMIT else "approximate"
        exact_median = None
        for kind, exact_limit in (("exact", size), ("approximate", 0)):
            built = in_new_process(build, folder, exact_limit)
            asked = queries[:EXACT_SEARCHES] if kind == "exact" else queries
            found, loaded, (median, slow), memory = in_new_process(search, folder, asked)
            recall = np.mean(
                [len(set(ours) & set(true)) / NEIGHBOURS for ours, true in zip(found, truth, strict=False)]
            )
            exact_median = exact_median or median
            print(
                f"| {size:,} | {kind}{' (chosen)' * (kind == automatic)} | {recall:.3f} | {median:.1f} | {slow:.1f} "
                f"| {exact_median / median:.1f}x | {memory:,.0f} | {loaded:.1f} | {built:.0f} |",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 1_000_000])
    parser.add_argument("--searches", type=int, default=200, help="how many queries to generate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--vectors", type=Path, help="a .npy file of real vectors, in place of generated ones")
    parser.add_argument("--queries", type=Path, help="a .npy file of queries to go with --vectors")
    options = parser.parse_args()
    if bool(options.vectors) != bool(options.queries):
        parser.error("--vectors and --queries go together")
    print("| Vectors | Index | Recall@10 | Median ms | p95 ms | Speed | Peak MB | Load s | Build s |")
    print("|" + "---|" * 9)
    if options.vectors:
        real = unit(np.load(options.vectors).astype(np.float32))
        chunks = (real[start : start + CHUNK] for start in range(0, len(real), CHUNK))
        measure(chunks, unit(np.load(options.queries).astype(np.float32)))
    else:
        for size in options.sizes:
            measure(*generate(size, options.searches, options.seed))


if __name__ == "__main__":
    main()
