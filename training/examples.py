"""The steps that run the product on marked answers, to make examples of what its models will read."""

import os
import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from claimsift.indexing.index import Index
from claimsift.models import heads
from claimsift.models.devices import cpu_cores
from claimsift.settings import load_settings
from training import judge_examples
from training.job import Job, name_of
from training.marked import groups_in, kind_of, outside_answers
from training.tag_examples import tag_examples
from training.workshop import Workshop

_DRAWS = 3
_DENSE = 15  # details in an answer; a set with more marks only some of them, and needs no second draw
_GROUPS_FOR_RANKING = 300  # its few weights need no more


def words(job: Job) -> None:
    """The tagger's examples."""
    choice = random.Random(0)
    groups = [group for path in job.own_files() for group in groups_in(path)]
    answers = (answer for group in groups * _DRAWS for answer in group.answers(choice))
    job.keep(
        "words", job.marked, (example | {"source": "own"} for answer in answers for example in tag_examples(answer))
    )
    for suite in job.suites():
        draws = _draws(suite)
        examples = [e for answer, _ in outside_answers(suite) for e in tag_examples(answer, is_complete=draws > 1)]
        job.keep("words", suite, [example | {"source": suite.parent.name} for example in examples] * draws)


def ranking(job: Job) -> None:
    from training.ranking import (
        fit_ranking,
        ranking_examples,
    )  # PyTorch, which the processes of `readings` need not load

    groups = [group for path in job.own_files() for group in groups_in(path)]
    drawn = random.Random(0).sample(groups, min(len(groups), _GROUPS_FOR_RANKING))
    job.write_numbers("ranking", {"weights": fit_ranking(list(ranking_examples(Workshop(load_settings()), drawn)))})


def readings(job: Job) -> None:
    """The judges' examples, with a process for each core. The long outside files go first."""
    files = [*job.unmarked_files(), *job.suites(), *job.own_files()]
    waiting = [path for path in files if not job.path("readings", path).exists()]
    with ProcessPoolExecutor(cpu_cores(), get_context("spawn"), _prepare_process, [job.out]) as pool:
        for path, examples in zip(waiting, pool.map(partial(_readings_in, job), waiting), strict=True):
            print(f"{name_of(path)}: {examples:,} examples", flush=True)


def _prepare_process(fitted: Path) -> None:
    heads.FOLDER = fitted
    os.environ["OMP_NUM_THREADS"] = "1"


def _readings_in(job: Job, path: Path) -> int:
    kind = kind_of(path)
    examples = _EXAMPLES[kind](Workshop(load_settings()), path, random.Random(name_of(path)))
    kept = [example | {"kind": kind} for example in examples]
    job.keep("readings", path, kept)
    return len(kept)


def _own_examples(workshop: Workshop, path: Path, choice: random.Random) -> Iterator[dict]:
    return judge_examples.own_examples(workshop, groups_in(path), _DRAWS, choice)


def _detail_examples(workshop: Workshop, suite: Path, choice: random.Random) -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as folder, Index(folder) as index:
        index.add(suite.parent / "docs")
        yield from judge_examples.detail_examples(workshop, suite, index, _draws(suite), choice)


def _draws(suite: Path) -> int:
    return 1 if np.mean([len(answer.details) for answer, _ in outside_answers(suite)]) > _DENSE else _DRAWS


_EXAMPLES = {
    "own": _own_examples,
    "details": _detail_examples,
    "responses": judge_examples.response_examples,
    "pairs": judge_examples.pair_examples,
}
