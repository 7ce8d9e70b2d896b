"""Models as their publishers ship them, in PyTorch: for a GPU, and as the source of a conversion."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from claimsift.errors import ModelError, describe
from claimsift.models.heads import Head
from claimsift.models.loading import TOKENIZER_FILES, cached_first
from claimsift.models.network import CPU_BATCH_TOKENS, GPU_BATCH_TOKENS, Card, Feed, Network, batches
from claimsift.models.published import ENCODER_REVISION
from claimsift.settings import DEFAULT_ENCODER


class Classifier(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, feed: dict[str, torch.Tensor]) -> torch.Tensor:
        return self.model(**feed).logits


class Embedder(torch.nn.Module):
    """A sentence-transformers pipeline, with its own pooling and dense layers."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, feed: dict[str, torch.Tensor]) -> torch.Tensor:
        return torch.nn.functional.normalize(self.model(dict(feed))["sentence_embedding"], dim=-1)


def load_sentence_transformer(name: str, device: str) -> Any:
    from sentence_transformers import SentenceTransformer

    revision = ENCODER_REVISION if name == DEFAULT_ENCODER else None

    def load(cached_only: bool) -> Any:
        return SentenceTransformer(name, device=device, revision=revision, local_files_only=cached_only).float().eval()

    _check_device(device)
    return cached_first(name, load, ["modules.json", *TOKENIZER_FILES], revision=revision)


def load_classifier(name: str, device: str) -> tuple[Classifier, Network]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    def load(cached_only: bool) -> tuple[Classifier, Network]:
        model = AutoModelForSequenceClassification.from_pretrained(name, local_files_only=cached_only)
        model = model.float().to(device).eval()
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=cached_only)
        config = model.config
        positions = getattr(config, "max_position_embeddings", 512)
        if "roberta" in config.model_type:
            positions -= 2  # its positions start after the padding id
        labels = [str(config.id2label[i]) for i in range(config.num_labels)]
        module = Classifier(model).eval()
        max_tokens = min(tokenizer.model_max_length, positions)
        return module, as_network(module, tokenizer, device, max_tokens=max_tokens, labels=labels)

    _check_device(device)
    return cached_first(name, load, TOKENIZER_FILES)


def span_forward(folder: Path, head: Head, device: str) -> Callable[[list[np.ndarray]], list[np.ndarray]]:
    """The model in the folder with a fitted head, as a function from texts' token ids to a row for each token."""
    from transformers import AutoModelForSequenceClassification

    def load(_: bool) -> Any:
        model = AutoModelForSequenceClassification.from_pretrained(folder).deberta.float()
        model.encoder.layer = model.encoder.layer[: head.about.layers]
        adapted = {name: head.adapted(name, weight.numpy()) for name, weight in model.state_dict().items()}
        model.load_state_dict({name: torch.from_numpy(weight) for name, weight in adapted.items()})
        return model.to(device).eval()

    _check_device(device)
    model, running = cached_first(head.about.model, load), threading.Lock()
    weight, bias = (torch.from_numpy(head.arrays[f"output.{part}"]).to(device) for part in ("weight", "bias"))
    budget = CPU_BATCH_TOKENS if device.startswith("cpu") else GPU_BATCH_TOKENS

    def forward(texts: list[np.ndarray]) -> list[np.ndarray]:
        rows: dict[int, np.ndarray] = {}
        for batch in batches([len(ids) for ids in texts], budget):
            ids = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(texts[n]) for n in batch], batch_first=True)
            ids = ids.to(device)
            with running, torch.inference_mode():
                states = model(input_ids=ids, attention_mask=ids != model.config.pad_token_id).last_hidden_state
                rows.update(zip(batch, torch.nn.functional.linear(states, weight, bias).cpu().numpy(), strict=True))
        return [rows[number][: len(ids)] for number, ids in enumerate(texts)]

    return forward


def as_network(module: torch.nn.Module, tokenizer: Any, device: str, **details: Any) -> Network:
    """Put a module and its transformers tokenizer behind the interface that converted models have too."""
    inputs = ["input_ids", "attention_mask"]
    if "token_type_ids" in tokenizer.model_input_names:
        inputs.append("token_type_ids")
    plain = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    plain.no_padding()
    plain.no_truncation()

    def forward(feed: Feed) -> np.ndarray:
        with torch.inference_mode():
            return module({name: torch.from_numpy(array).to(device) for name, array in feed.items()}).cpu().numpy()

    card = Card(inputs=inputs, pad_id=tokenizer.pad_token_id or 0, **details)
    return Network(card, plain, forward, CPU_BATCH_TOKENS if device.startswith("cpu") else GPU_BATCH_TOKENS)


def _check_device(device: str) -> None:
    try:
        torch.empty(0, device=device)
    except Exception as error:  # PyTorch reports a missing device with several types of error
        raise ModelError(f"The device '{device}' cannot be used ({_brief(error)}). Use --device auto.") from error


def _brief(error: Exception) -> str:
    return describe(error).splitlines()[0][:300]
