"""The default checker: a natural-language-inference model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from claimsift.errors import ModelError, describe
from claimsift.models.devices import resolve_device
from claimsift.models.network import Network, encodable
from claimsift.models.shared import Shared
from claimsift.protocols import Score
from claimsift.settings import DEFAULT_JUDGE, load_settings

_LEAST_PASSAGE_TOKENS = 32  # a claim must leave this much room for its passage
_MOST_CHARACTERS_A_TOKEN = 40  # text beyond this cannot be reached, so it need not be tokenised
_DIGITS = 4  # the batch that a pair falls in moves its scores by about 1e-7


class NliChecker:
    """Scores entailment and contradiction with a sequence classifier, named by hub name or folder.

    The model loads on first use and is shared by every checker and thread in the process. A passage that is too long
    loses its end; a claim is never cut. A model without a contradiction label gives `contradiction=None`.
    """

    def __init__(self, model: str = DEFAULT_JUDGE, *, device: str = "auto", cache_dir: str | Path | None = None):
        self.name = model
        self._device = device
        self._cache_dir = Path(cache_dir or load_settings().cache_dir).expanduser()

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """Score each (passage, claim) pair. Raises ModelError if the model cannot be loaded or run."""
        if not pairs:
            return []
        network = _NETWORKS.get(self.name, resolve_device(self._device), self._cache_dir)
        entails, contradicts = self._label_positions(network.card.labels)
        scores: dict[tuple[str, str], Score] = {}
        encodings: dict[tuple[str, str], Encoding] = {}
        for pair in dict.fromkeys((passage, claim) for passage, claim in pairs):
            encoding, scores[pair] = _encode(network, *pair)
            if encoding is not None:
                encodings[pair] = encoding
        for pair, shares in zip(encodings, self._probabilities(network, list(encodings.values())), strict=True):
            scores[pair].support = shares[entails]
            scores[pair].contradiction = None if contradicts is None else shares[contradicts]
        return [scores[passage, claim].model_copy(deep=True) for passage, claim in pairs]

    def _probabilities(self, network: Network, encodings: list[Encoding]) -> list[list[float]]:
        if not encodings:
            return []
        try:
            logits = network.run(encodings).astype(np.float64)
        except Exception as error:
            raise ModelError(f"The judge '{self.name}' failed ({describe(error)}).") from error
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return (weights / weights.sum(axis=1, keepdims=True)).round(_DIGITS).tolist()

    def _label_positions(self, labels: list[str]) -> tuple[int, int | None]:
        def position(*stems: str) -> int | None:
            return next((i for i, label in enumerate(labels) if label.lower().startswith(stems)), None)

        if (entails := position("entail", "support")) is None or len(labels) < 2:
            raise ModelError(
                f"'{self.name}' has the labels {', '.join(labels)}, which do not tell entailment from the rest. "
                "Choose an NLI model, or name the labels under id2label in its config.json."
            )
        return entails, position("contradict", "refute")


def _encode(network: Network, passage: str, claim: str) -> tuple[Encoding | None, Score]:
    """Return the pair's tokens, unless the claim is too long, and its score with all but the probabilities."""
    tokenizer, limit = network.tokenizer, network.card.max_tokens
    claim_tokens = tokenizer.encode(encodable(claim), add_special_tokens=False)
    room = limit - tokenizer.num_special_tokens_to_add(True) - len(claim_tokens)
    reachable = passage[: limit * _MOST_CHARACTERS_A_TOKEN]
    passage_tokens = tokenizer.encode(encodable(reachable), add_special_tokens=False)
    if room < min(len(passage_tokens), _LEAST_PASSAGE_TOKENS):
        problem = f"The claim has {len(claim_tokens)} tokens, and the judge reads {limit} with the evidence. Split it."
        return None, Score(error=problem)
    is_cut = len(passage_tokens) > room or len(reachable) < len(passage)
    passage_tokens.truncate(room)
    encoding = tokenizer.post_process(passage_tokens, claim_tokens)
    note = f"The judge read only the first {len(passage_tokens)} tokens of a passage." if is_cut else None
    return encoding, Score(note=note, usage={"model_tokens": len(encoding)})


def _load(name: str, device: str, cache_dir: Path) -> Network:
    from claimsift.models.converted import load_converted

    network = load_converted(name, "classifier", cache_dir) if device == "cpu" else None
    if network is None:
        from claimsift.models.pytorch import load_classifier

        _, network = load_classifier(name, device)
    network.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
    return network


_NETWORKS = Shared(_load)
