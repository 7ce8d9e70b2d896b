"""Fit all that ships in claimsift/models/fitted: `python -m training --outside FOLDER`. README.md explains it."""

import argparse
import json
import random
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download

from claimsift.indexing.index import Index
from claimsift.models import heads
from claimsift.models.heads import About, Head
from claimsift.models.outputs import KEY, OPINION
from claimsift.settings import load_settings
from training import judge_examples
from training.calibration import fit_calibration, fit_groundedness
from training.losses import judge_loss, tagger_loss
from training.marked import Group, outside_answers, own_groups, read_lines
from training.ranking import fit_ranking, ranking_examples
from training.sampling import sampled
from training.tag_examples import tag_examples
from training.tuning import Loss, Recipe, Tuner
from training.workshop import Workshop


@dataclass(frozen=True)
class Plan:
    model: str
    revision: str
    recipe: Recipe


_SMALL = ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
_LARGE = ("MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7")
PLANS = {
    "tagger": Plan(
        *_SMALL, Recipe(OPINION.stop, 16, learning_rate=4e-3, epochs=3, batch_tokens=3000, layers=range(12))
    ),
    "first": Plan(*_SMALL, Recipe(KEY.stop, 32, learning_rate=1.2e-3, epochs=1, batch_tokens=1500, layers=range(12))),
    # The large model's last two layers tell less about a single span than those below them.
    "second": Plan(
        *_LARGE, Recipe(KEY.stop, 32, learning_rate=6e-4, epochs=1, batch_tokens=1000, layers=range(17, 22))
    ),
}
_OWN_DRAWS, _OUTSIDE_DRAWS = 3, 3
_HELD_OUT, _HELD_OUT_RESPONSES = 8, 4  # one group of documents in so many
_DENSE = 15  # details in an answer; a set with more marks only some of them, and needs no second draw


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument(
        "--marked", type=Path, default=Path(__file__).parent / "data", help="our format of marked answers"
    )
    parser.add_argument("--outside", type=Path, help="a folder of other labelled sets")
    parser.add_argument("--out", type=Path, default=heads.FOLDER, help="where the fitted files go")
    parser.add_argument("--tokens", type=int, default=900_000, help="how much each judge reads")
    parser.add_argument("--limit", type=int, help="a quick trial: so many groups, and the smallest model for all")
    options = parser.parse_args(arguments)
    options.out.mkdir(parents=True, exist_ok=True)
    heads.FOLDER = options.out  # each step runs on what the earlier ones have fitted
    Fitting(own_groups(options.marked)[: options.limit], options.outside, is_trial=bool(options.limit)).run(
        options.tokens
    )


class Fitting:
    def __init__(self, groups: Sequence[Group], outside: Path | None, is_trial: bool) -> None:
        self._groups, self._outside, self._is_trial = groups, outside, is_trial
        self._choice, self._workshop = random.Random(0), Workshop(load_settings())
        files = sorted(outside.glob("*/cases.jsonl")) if outside else []
        self._suites = [path.parent for path in files if '"details"' in path.read_text(encoding="utf-8")[:100_000]]

    def run(self, tokens: int) -> None:
        self._fit("tagger", list(self._tag_examples()), tagger_loss)
        _write("ranking", {"weights": fit_ranking(list(ranking_examples(self._workshop, self._groups)))})
        examples = list(self._judge_examples())
        fitted = [example for example in examples if not _is_held_out(example)]
        held_out = [example for example in examples if _is_held_out(example)] or fitted
        tuners = (self._fit(name, sampled(fitted, tokens, self._choice), judge_loss) for name in ("first", "second"))
        outputs = [tuner.predict(held_out) for tuner in tuners]
        _write("calibration", calibration := fit_calibration(held_out, *outputs))
        if any("response" in example for example in held_out):
            _write("groundedness", fit_groundedness(held_out, *outputs, calibration))

    def _fit(self, name: str, examples: Sequence[dict], loss: Loss) -> Tuner:
        plan = PLANS[name]
        plan = Plan(*_SMALL, replace(plan.recipe, epochs=1, layers=range(10, 12))) if self._is_trial else plan
        print(f"Fitting the {name} head on {len(examples):,} examples.")
        folder = snapshot_download(plan.model, revision=plan.revision, allow_patterns=["*.json", "model.safetensors"])
        tuner = Tuner(folder, plan.recipe, "cuda" if torch.cuda.is_available() else "cpu")
        tuner.fit(examples, loss)
        sources = ", ".join(sorted({example["source"] for example in examples}))
        note = f"{len(examples):,} examples from: {sources}. See training/README.md."
        about = About(plan.model, plan.revision, note, plan.recipe.layers.stop)
        Head(about, tuner.arrays()).save(heads.FOLDER / f"{name}.npz")
        return tuner

    def _tag_examples(self) -> Iterator[dict]:
        for group in list(self._groups) * _OWN_DRAWS:
            for answer in group.answers(self._choice):
                yield from (example | {"source": "own"} for example in tag_examples(answer))
        for suite in self._suites:
            for answer, _ in list(outside_answers(suite / "cases.jsonl")) * _draws(suite):
                yield from (example | {"source": suite.name} for example in tag_examples(answer, _draws(suite) > 1))

    def _judge_examples(self) -> Iterator[dict]:
        workshop, choice = self._workshop, self._choice
        yield from _of_kind("own", judge_examples.own_examples(workshop, self._groups, _OWN_DRAWS, choice))
        for suite in self._suites:
            with tempfile.TemporaryDirectory() as folder, Index(folder) as index:
                index.add(suite / "docs")
                yield from _of_kind(
                    "details", judge_examples.detail_examples(workshop, suite, index, _draws(suite), choice)
                )
        for path in sorted(self._outside.glob("*/fit.jsonl")) if self._outside else []:
            if "wrong" in read_lines(path)[0]:
                yield from _of_kind("responses", judge_examples.response_examples(workshop, path))
            else:
                yield from _of_kind("pairs", judge_examples.pair_examples(workshop, path))


def _of_kind(kind: str, examples: Iterator[dict]) -> Iterator[dict]:
    return (example | {"kind": kind} for example in examples)


def _draws(suite: Path) -> int:
    details = [len(answer.details) for answer, _ in outside_answers(suite / "cases.jsonl")]
    return 1 if np.mean(details) > _DENSE else _OUTSIDE_DRAWS


def _is_held_out(example: dict) -> bool:
    is_response = example["source"].startswith(("responses", "ragtruth"))
    return zlib.crc32(example["group"].encode()) % (_HELD_OUT_RESPONSES if is_response else _HELD_OUT) == 0


def _write(name: str, numbers: dict) -> None:
    text = json.dumps({"format": heads.FORMAT, **numbers}, indent=1)
    (heads.FOLDER / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
