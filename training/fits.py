"""The steps that fit the three heads."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from claimsift.models.heads import About, Head
from claimsift.models.outputs import KEY, OPINION, VERDICT
from claimsift.models.published import Published
from training.job import Job
from training.losses import judge_loss, tagger_loss
from training.marked import is_held_out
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


def tagger(job: Job) -> None:
    _fit(job, "tagger", job.examples("words"), tagger_loss)


def second(job: Job) -> None:
    _fit(job, "second", _lessons(job, "second"), judge_loss)


def first(job: Job) -> None:
    """The small judge learns from the labels and, where there is time to work them out, the large one's scores."""
    lessons = _lessons(job, "first")
    if not job.tokens:
        lessons = [e | {"teacher": own} for e, own in zip(lessons, _scores(job, "second", lessons), strict=True)]
    _fit(job, "first", lessons, judge_loss)


def _lessons(job: Job, name: str) -> list[dict]:
    lessons = [e for e in job.examples("readings") if not is_held_out(e["group"], e["source"])]
    seed = (job.out / f"{name}.npz").read_bytes() if job.further else 0  # so each further fit draws other examples
    return sampled(lessons, job.tokens, random.Random(seed)) if job.tokens else lessons


def _fit(job: Job, name: str, examples: Sequence[dict], loss: Loss) -> None:
    plan, path = _plan(job, name), job.out / f"{name}.npz"
    earlier = Head.load(path) if job.further else None
    print(f"Fitting the {name} head on {len(examples):,} examples.", flush=True)
    tuner = _tuner(plan, earlier)
    tuner.fit(examples, loss)
    sources = ", ".join(sorted({example["source"] for example in examples}))
    note = f"{len(examples):,} examples from: {sources}."
    note += f" Before that, {earlier.about.fitted_on}" if earlier else " See training/README.md."
    Head(About(plan.model, plan.revision, note, tuner.recipe.layers.stop), tuner.arrays()).save(path)


def _scores(job: Job, name: str, examples: Sequence[dict]) -> list[np.ndarray]:
    tuner = _tuner(_plan(job, name), Head.load(job.out / f"{name}.npz"))
    return [rows[:, VERDICT] for rows in tuner.predict(examples)]


def _tuner(plan: Plan, head: Head | None) -> Tuner:
    """A tuner that starts from a fitted head takes that head's rank and layers."""
    folder, device = str(Published(plan.model, plan.revision).folder), "cuda" if torch.cuda.is_available() else "cpu"
    if head is None:
        return Tuner(folder, plan.recipe, device)
    ranks = {int(name.split(".")[2]): len(array) for name, array in head.arrays.items() if name.endswith(".up")}
    tuner = Tuner(
        folder, replace(plan.recipe, rank=ranks[min(ranks)], layers=range(min(ranks), max(ranks) + 1)), device
    )
    tuner.start_from(head.arrays)
    return tuner


def _plan(job: Job, name: str) -> Plan:
    plan = PLANS[name]
    if job.limit:
        return Plan(*_SMALL, replace(plan.recipe, epochs=1, batch_tokens=1500, layers=range(10, 12)))
    return replace(plan, recipe=replace(plan.recipe, **_BRIEF.get(name, {}))) if job.tokens else plan
