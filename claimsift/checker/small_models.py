"""The judges that need no vLLM, each fed as it was trained: MiniCheck's T5 and classifiers, and NLI models."""

import re
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from claimsift.checker.families import Recipe
from claimsift.checker.nli import NliChecker
from claimsift.errors import InputError, ModelError, describe
from claimsift.models.devices import resolve_device
from claimsift.models.loading import TOKENIZER_FILES, cached_first
from claimsift.models.network import encodable
from claimsift.models.shared import Shared
from claimsift.protocols import Score

_T5_LABEL_TOKENS = [3, 209]  # the first tokens of "0" and "1"
_T5_LENGTH = 2048  # its positions are relative, so its config sets no limit
_ROBERTA_RESERVED_POSITIONS = 2
_JOIN_TOKENS = 2  # a chunk may be tokenised a little differently beside the claim


class SmallModel:
    """Chunks of 400 tokens. The weights load on first use, once for the process."""

    chunk_size = 400

    def __init__(
        self,
        recipe: Recipe,
        *,
        max_model_len: int | None = None,
        batch_size: int = 16,
        cache_dir: str | Path | None = None,
        device: str = "auto",
    ) -> None:
        self.name = recipe.checkpoint
        self._wanted_length = max_model_len or recipe.max_model_len
        self._batch_size, self._cache_dir, self._device = batch_size, cache_dir, device

    @cached_property
    def max_model_len(self) -> int:
        from transformers import AutoConfig

        config = self._pretrained(AutoConfig)
        is_like_t5 = config.is_encoder_decoder and not hasattr(config, "max_position_embeddings")
        if is_like_t5:
            return self._wanted_length or _T5_LENGTH
        reserved = _ROBERTA_RESERVED_POSITIONS if "roberta" in config.model_type else 0
        positions = getattr(config, "max_position_embeddings", 512) - reserved
        wanted = self._wanted_length or positions
        return wanted if getattr(config, "relative_attention", False) else min(wanted, positions)

    def count_tokens(self, text: str) -> int:
        return len(self._encoder.encode(self._as_text(text), add_special_tokens=False))

    def measure(self, text: str) -> int:
        return self.count_tokens(text)

    def _as_text(self, text: str) -> str:
        """Break up "</s>" and its kin, with which a document could end itself and supply the claim."""
        return self._special_tokens.sub(lambda found: f"{found[0][0]} {found[0][1:]}", encodable(text))

    @cached_property
    def _special_tokens(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self._tokenizer.all_special_tokens)))

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return self._pretrained(AutoTokenizer, TOKENIZER_FILES)

    def _pretrained(self, loader: Any, needs: Sequence[str] = ()) -> Any:
        def load(cached_only: bool) -> Any:
            return loader.from_pretrained(self.name, cache_dir=self._cache_dir, local_files_only=cached_only)

        return cached_first(self.name, load, needs, cache_dir=self._cache_dir)

    @cached_property
    def _encoder(self) -> Tokenizer:
        """The bare tokenizer, which never truncates and can serve several threads."""
        encoder = Tokenizer.from_str(self._tokenizer.backend_tokenizer.to_str())
        encoder.no_padding()
        encoder.no_truncation()
        return encoder


class NliModel(SmallModel):
    """The chunk and the claim as a pair of texts."""

    def room(self, claim: str) -> int:
        limit = min(self.max_model_len, self._tokenizer.model_max_length)
        return limit - self.count_tokens(claim) - self._encoder.num_special_tokens_to_add(True)

    def load(self) -> None:
        self.check([("It loads.", "It loads.")])

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        return NliChecker(self.name, device=self._device, cache_dir=self._cache_dir).check(pairs)


class TwoWayClassifier(SmallModel):
    """One text, chunk + EOS + claim; support is the second of two logits."""

    _prefix = ""
    _auto_class = "AutoModelForSequenceClassification"

    def room(self, claim: str) -> int:
        return self.max_model_len - len(self._encode("", claim)) - _JOIN_TOKENS

    def load(self) -> None:
        self._model()

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        import torch

        model = self._model()
        encoded = [self._encode(*pair) for pair in pairs]
        order = sorted(range(len(pairs)), key=lambda position: -len(encoded[position]))  # for the least padding
        support = np.zeros(len(pairs))
        for start in range(0, len(order), self._batch_size):
            batch = order[start : start + self._batch_size]
            ids = [torch.tensor(encoded[position]) for position in batch]
            pad: Callable[..., Any] = torch.nn.utils.rnn.pad_sequence
            feed = {
                "input_ids": pad(ids, batch_first=True, padding_value=self._tokenizer.pad_token_id or 0),
                "attention_mask": pad([torch.ones_like(row) for row in ids], batch_first=True),
            }
            try:
                with torch.inference_mode():
                    logits = self._logits(model, {name: tensor.to(model.device) for name, tensor in feed.items()})
            except RuntimeError as error:
                raise ModelError(f"'{self.name}' failed ({describe(error)}). Try a smaller batch_size.") from error
            support[batch] = logits.float().softmax(-1)[:, 1].cpu().numpy()
        return [Score(support=p, usage={"model_tokens": len(ids)}) for p, ids in zip(support, encoded, strict=True)]

    def _logits(self, model: Any, feed: dict[str, Any]) -> Any:
        if model.config.num_labels != 2:
            raise InputError(f"'{self.name}' has {model.config.num_labels} labels, not two. Try family='nli'.")
        return model(**feed).logits

    def _encode(self, chunk: str, claim: str) -> list[int]:
        separator = self._tokenizer.eos_token or self._tokenizer.sep_token
        return self._encoder.encode(f"{self._prefix}{self._as_text(chunk)}{separator}{self._as_text(claim)}").ids

    def _model(self) -> Any:
        return _MODELS.get(self._auto_class, self.name, self._cache_dir, resolve_device(self._device))


class Seq2Seq(TwoWayClassifier):
    """Chunks of 500 words behind "predict: "; support comes from one step of the decoder."""

    chunk_size = 500
    _prefix = "predict: "
    _auto_class = "AutoModelForSeq2SeqLM"

    def measure(self, text: str) -> int:
        return len(text.split())

    def _logits(self, model: Any, feed: dict[str, Any]) -> Any:
        start = feed["input_ids"].new_zeros((len(feed["input_ids"]), 1))
        return model(**feed, decoder_input_ids=start).logits[:, 0, _T5_LABEL_TOKENS]


def _load(auto_class: str, name: str, cache_dir: str | Path | None, device: str) -> Any:
    import transformers

    def load(cached_only: bool) -> Any:
        loader = getattr(transformers, auto_class)
        options = {"cache_dir": cache_dir, "local_files_only": cached_only, "output_loading_info": True}
        model, report = loader.from_pretrained(name, **options)
        if report["missing_keys"]:
            warnings.warn(f"'{name}' lacks some of a judge's weights, so its scores mean nothing.", stacklevel=2)
        return model.float().to(device).eval()

    return cached_first(name, load)


_MODELS = Shared(_load)
SMALL_MODELS: dict[str, type[NliModel] | type[TwoWayClassifier]] = {
    "nli": NliModel,
    "classifier": TwoWayClassifier,
    "seq2seq": Seq2Seq,
}
