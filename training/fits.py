"""The steps that fit the three heads."""

import random
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import torch

from claimsift.models.heads import About, Head
from claimsift.models.outputs import KEY, OPINION, VERDICT
from claimsift.models.published import Published
from training.calibration import fit_calibration, fit_groundedness
from training.job import Job
from training.losses import judge_loss, tagger_loss
from training.sampling import sampled
from training.tuning import Loss, Recipe, Tuner


@dataclass(frozen=True)
class Plan:
    model: str
    revision: str
    recipe: Recipe


_SMALL = ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
_LARGE = ("MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7")
PLANS = {
    "tagger": Plan(*_SMALL, Recipe(OPINION.stop, 16, 4e-3, epochs=3, batch_tokens=6000, layers=range(12))),
    "first": Plan(*_SMALL, Recipe(KEY.stop, 40, 3e-3, epochs=4, batch_tokens=14000, layers=range(12))),
    # The large model's last two layers tell less about a single span than those below them.
    "second": Plan(*_LARGE, Recipe(KEY.stop, 12, 1e-3, epochs=1.5, batch_tokens=12000, layers=range(22))),
}
# With --tokens: small batches, so that there are enough steps, and only the large model's upper layers.
_BRIEF = {
    "first": {"learning_rate": 1.2e-3, "epochs": 1, "batch_tokens": 1500},
    "second": {"rank": 32, "learning_rate": 6e-4, "epochs": 1, "batch_tokens": 1000, "layers": range(17, 22)},
}
_HELD_OUT, _HELD_OUT_RESPONSES = 8, 4  # one group of documents in so many


def tagger(job: Job) -> None:
    _fit(job, "tagger", job.examples("words"), tagger_loss)


def judges(job: Job) -> None:
    """The large judge is fitted first, since the small one learns from its scores as well as from the labels."""
    examples = job.examples("readings")
    fitted = [example for example in examples if not _is_held_out(example)]
    held_out = [example for example in examples if _is_held_out(example)] or fitted
    fitted = sampled(fitted, job.tokens, random.Random(0)) if job.tokens else fitted
    teacher = _fit(job, "second", fitted, judge_loss)
    lessons = [e | {"teacher": rows[:, VERDICT]} for e, rows in zip(fitted, teacher.predict(fitted), strict=True)]
    outputs = _fit(job, "first", lessons, judge_loss).predict(held_out), teacher.predict(held_out)
    scores = [[rows[:, VERDICT] for rows in own] for own in outputs]
    kept = zip(held_out, *scores, strict=True)
    job.keep("scores", "held-out", (e | {"first": one.tolist(), "second": two.tolist()} for e, one, two in kept))


def calibration(job: Job) -> None:
    examples = job.examples("scores")
    fitted = fit_calibration(examples)
    job.write_numbers("calibration", asdict(fitted))
    if any("response" in example for example in examples):
        job.write_numbers("groundedness", fit_groundedness(examples, fitted))


def _fit(job: Job, name: str, examples: Sequence[dict], loss: Loss) -> Tuner:
    plan = _plan(job, name)
    print(f"Fitting the {name} head on {len(examples):,} examples.", flush=True)
    folder = Published(plan.model, plan.revision).folder
    tuner = Tuner(str(folder), plan.recipe, "cuda" if torch.cuda.is_available() else "cpu")
    tuner.fit(examples, loss)
    sources = ", ".join(sorted({example["source"] for example in examples}))
    note = f"{len(examples):,} examples from: {sources}. See training/README.md."
    Head(About(plan.model, plan.revision, note, plan.recipe.layers.stop), tuner.arrays()).save(job.out / f"{name}.npz")
    return tuner


def _plan(job: Job, name: str) -> Plan:
    plan = PLANS[name]
    if job.limit:
        return Plan(*_SMALL, replace(plan.recipe, epochs=1, batch_tokens=1500, layers=range(10, 12)))
    return replace(plan, recipe=replace(plan.recipe, **_BRIEF.get(name, {}))) if job.tokens else plan


def _is_held_out(example: dict) -> bool:
    is_response = example["source"].startswith(("responses", "ragtruth"))
    return zlib.crc32(example["group"].encode()) % (_HELD_OUT_RESPONSES if is_response else _HELD_OUT) == 0
