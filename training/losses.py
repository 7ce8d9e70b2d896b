"""What each head is fitted to."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, kl_div
from torch.nn.utils.rnn import pad_sequence

from claimsift.models.outputs import DETAIL, KEY, NAME, OPINION, QUESTION, REFUTED, SUPPORTED, VERDICT

UNKNOWN = -100  # cross_entropy passes over it
_GOALS_AN_EXAMPLE = 3
_POINTER_WEIGHT = 0.2
_TEACHER_SHARE, _TEMPERATURE = 0.6, 2.0


def tagger_loss(examples: Sequence[dict], outputs: Tensor) -> Tensor:
    total = outputs.new_zeros(())
    for field, columns, weight in (("tags", DETAIL, 1.0), ("names", NAME, 1.0), ("opinions", OPINION, 0.5)):
        wanted = pad_sequence([torch.tensor(example[field]) for example in examples], True, UNKNOWN).flatten()
        error = cross_entropy(outputs[..., columns].flatten(0, 1), wanted.to(outputs.device), reduction="sum")
        total = total + weight * error / max(int((wanted != UNKNOWN).sum()), 1)
    return total


def judge_loss(examples: Sequence[dict], outputs: Tensor) -> Tensor:
    verdicts = _verdict_loss(examples, outputs[..., VERDICT].softmax(-1))
    if "teacher" in examples[0]:
        verdicts = torch.lerp(verdicts, _teacher_loss(examples, outputs), _TEACHER_SHARE)
    return verdicts + _POINTER_WEIGHT * _pointer_loss(examples, outputs)


def _verdict_loss(examples: Sequence[dict], shares: Tensor) -> Tensor:
    """A goal may hold several details. They are fused as the judge fuses those of one claim."""
    goals = [(number, goal) for number, example in enumerate(examples) for goal in example["goals"]]
    width = max(len(goal["spans"]) for _, goal in goals)
    spans = [goal["spans"] + goal["spans"][:1] * (width - len(goal["spans"])) for _, goal in goals]
    details = shares[shares.new_tensor([[n] for n, _ in goals]).long(), shares.new_tensor(spans).long()]
    support, contradiction = details[..., SUPPORTED].amin(1), details[..., REFUTED].amax(1)
    verdicts = torch.stack([support, contradiction, 1 - support - contradiction], 1).clamp_min(1e-5)
    allowed, weights = (shares.new_tensor([goal[field] for _, goal in goals]) for field in ("allowed", "weight"))
    return -(weights * (verdicts * allowed).sum(1).log()).sum() / (_GOALS_AN_EXAMPLE * len(examples))


def _teacher_loss(examples: Sequence[dict], outputs: Tensor) -> Tensor:
    """How far the softened scores of each detail are from the large model's."""
    taught = pad_sequence([torch.from_numpy(example["teacher"]) for example in examples], True).to(outputs.device)
    bounds = outputs.new_tensor(
        [[len(example["pair"]["first_spans"]), len(example["teacher"])] for example in examples]
    )
    rows = torch.arange(outputs.shape[1], device=outputs.device)
    is_detail = (bounds[:, :1] <= rows) & (rows < bounds[:, 1:])
    ours, theirs = ((scores / _TEMPERATURE).log_softmax(-1) for scores in (outputs[..., VERDICT], taught))
    distances = kl_div(ours, theirs, reduction="none", log_target=True).sum(-1)
    return _TEMPERATURE**2 * (distances * is_detail).sum() / (_GOALS_AN_EXAMPLE * len(examples))


def _pointer_loss(examples: Sequence[dict], outputs: Tensor) -> Tensor:
    scores = outputs[..., QUESTION] @ outputs[..., KEY].mT
    decides, is_line = torch.zeros(scores.shape, dtype=torch.bool), torch.zeros(scores.shape, dtype=torch.bool)
    for number, example in enumerate(examples):
        is_line[number, :, : len(example["pair"]["first_spans"])] = True
        for detail, lines in example["pointers"]:
            decides[number, detail, lines] = True
    decides, is_line = decides.to(scores.device), is_line.to(scores.device)
    chances = scores.masked_fill(~is_line, -1e4).log_softmax(-1).masked_fill(~decides, -1e4).logsumexp(-1)
    return -(chances * decides.any(-1)).sum() / (_GOALS_AN_EXAMPLE * len(examples))
