"""Fitting a head: a low-rank change to a frozen DeBERTa-v3 model, and a linear layer on its last states."""

import math
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from claimsift.models.devices import cpu_cores
from claimsift.models.marked_text import MarkedPair, Tokens, prepare, tokens_of
from training.forward import last_states
from training.frozen import FrozenLayers

# From a batch's examples and their outputs, padded to (example, span, output), to a loss.
Loss = Callable[[Sequence[dict], Tensor], Tensor]

_WARM_UP_STEPS = 20


@dataclass(frozen=True)
class Recipe:
    outputs: int
    rank: int
    learning_rate: float
    epochs: float
    batch_tokens: int
    layers: range  # those that change. Any above them are dropped
    seed: int = 0


class _Adapted(nn.Module):
    """A frozen matrix and its change."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / math.sqrt(frozen.in_features))
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features))

    def forward(self, states: Tensor) -> Tensor:
        if states.is_cuda:  # memory is the limit there, so one pass over the states is faster than fewer sums
            return nn.functional.linear(states, torch.addmm(self.frozen.weight, self.up.T, self.down), self.frozen.bias)
        rows = states.flatten(0, -2)
        return torch.addmm(self.frozen(rows), rows @ self.down.T, self.up).unflatten(0, states.shape[:-1])


class Tuner(nn.Module):
    def __init__(self, folder: str, recipe: Recipe, device: str) -> None:
        super().__init__()
        torch.manual_seed(recipe.seed)
        self.recipe, self.device = recipe, device
        # A processor with no instructions for bfloat16 is many times slower in it.
        self._in_halves = device == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self.tokenizer = prepare(Tokenizer.from_file(f"{folder}/tokenizer.json"))
        model = AutoModelForSequenceClassification.from_pretrained(folder)
        self.model = model.deberta.float().requires_grad_(False)
        for name, module in list(self.model.named_modules()):
            if isinstance(module, nn.Linear) and int(name.split(".")[2]) in recipe.layers:
                self.model.set_submodule(name, _Adapted(module.bfloat16() if self._in_halves else module, recipe.rank))
        self._frozen = FrozenLayers(folder, recipe.layers.start) if recipe.layers.start else None
        torch.set_num_threads(max(cpu_cores() - 1, 1) if self._frozen else cpu_cores())  # frozen layers take a core
        self.output = nn.Linear(model.config.hidden_size, recipe.outputs)
        self.to(device).eval()  # no dropout, which costs a tenth of the time

    def _outputs(self, tokens: Sequence[Tokens], batches: Sequence[list[int]]) -> Iterator[tuple[list[int], Tensor]]:
        """The frozen layers read the next batch in a thread while the others work on this one."""
        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(self._inputs, [tokens[n] for n in batches[0]])
            for batch, following in zip(batches, [*batches[1:], batches[-1][:1]], strict=True):
                ids, states, pooling = waiting.result()
                waiting = pool.submit(self._inputs, [tokens[n] for n in following])
                with torch.autocast(self.device, torch.bfloat16, self._in_halves):
                    states = last_states(self.model, ids, states, self.recipe.layers)
                yield batch, self.output(pooling @ states.float())

    def _inputs(self, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor, Tensor]:
        def padded(arrays: list[np.ndarray]) -> Tensor:
            return nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, arrays)), batch_first=True).to(self.device)

        ids, spans = padded([tokens.ids for tokens in batch]), max(len(tokens.pooling) for tokens in batch)
        pooling = padded([np.pad(tokens.pooling.T, ((0, 0), (0, spans - len(tokens.pooling)))) for tokens in batch]).mT
        if self._frozen:
            return ids, padded([self._frozen.states(tokens.ids) for tokens in batch]), pooling
        return ids, self.model.embeddings.LayerNorm(self.model.embeddings.word_embeddings(ids)), pooling

    def fit(self, examples: Sequence[dict], loss: Loss) -> None:
        tokens, shuffle = self._tokens(examples), random.Random(self.recipe.seed)
        rounds = [self._batches(tokens, shuffle) for _ in range(math.ceil(self.recipe.epochs))]
        steps = [batch for batches in rounds for batch in batches][: round(self.recipe.epochs * len(rounds[0]))]
        fitted = list(self._fitted().values())
        optimiser = torch.optim.AdamW(fitted, self.recipe.learning_rate, (0.9, 0.98), fused=self.device == "cuda")
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1, 1.25 * (1 - step / len(steps)))
        )
        began, losses = time.monotonic(), []
        for step, (batch, outputs) in enumerate(self._outputs(tokens, steps), 1):
            error = loss([examples[n] for n in batch], outputs)
            error.backward()
            nn.utils.clip_grad_norm_(fitted, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            losses.append(error.detach())
            if step % max(len(steps) // 10, 1) == 0:
                mean, losses = torch.stack(losses).mean().item(), []
                print(
                    f"step {step} of {len(steps)}: loss {mean:.3f} after {time.monotonic() - began:.0f} s", flush=True
                )

    @torch.no_grad()
    def predict(self, examples: Sequence[dict]) -> list[np.ndarray]:
        tokens, outputs = self._tokens(examples), {}
        for batch, own in self._outputs(tokens, self._batches(tokens, random.Random(0))):
            outputs.update(zip(batch, own.cpu().numpy(), strict=True))
        return [outputs[number][: len(own.pooling)] for number, own in enumerate(tokens)]

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: parameter.detach().cpu().numpy() for name, parameter in self._fitted().items()}

    @torch.no_grad()
    def start_from(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, parameter in self._fitted().items():
            parameter.copy_(torch.from_numpy(arrays[name]))

    def _fitted(self) -> dict[str, nn.Parameter]:
        return {name.removeprefix("model."): own for name, own in self.named_parameters() if own.requires_grad}

    def _tokens(self, examples: Sequence[dict]) -> list[Tokens]:
        return [tokens_of(MarkedPair(**example["pair"]), self.tokenizer) for example in examples]

    def _batches(self, tokens: Sequence[Tokens], shuffle: random.Random) -> list[list[int]]:
        """Texts of about one length go together, in a random order."""
        order = sorted(range(len(tokens)), key=lambda number: len(tokens[number].ids) * shuffle.uniform(0.9, 1.1))
        batches = list(_filled(order, [len(own.ids) for own in tokens], self.recipe.batch_tokens))
        shuffle.shuffle(batches)
        return batches


def _filled(order: Sequence[int], lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for number in order:
        if batch and lengths[number] * (len(batch) + 1) > budget:
            yield batch
            batch = []
        batch.append(number)
    yield batch
