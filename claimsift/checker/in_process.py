"""An LLM judge that vLLM runs in this process."""

import math
import os
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from claimsift.checker.chat_judge import GuardianPrompt, JudgePrompt
from claimsift.checker.families import BESPOKE, BESPOKE_REVISION, Recipe
from claimsift.errors import ModelError, describe
from claimsift.protocols import Score
from claimsift.settings import Settings

_RESERVED_TOKENS = 300  # for the instruction and the claim
_JOIN_TOKENS = 4  # a document may be tokenised a little differently inside the prompt
_USUAL_LENGTH = 8192  # until the model is loaded and can tell
_ENVIRONMENT = {
    "VLLM_NO_USAGE_STATS": "1",
    "VLLM_LOGGING_STREAM": "ext://sys.stderr",  # standard output is for results
    "VLLM_ENABLE_V1_MULTIPROCESSING": "0",  # a child process would keep the reason for a failed start to itself
}
_LENGTH_THAT_FITS = re.compile(r"estimated maximum model length is (\d+)|can be stored in KV cache \((\d+)\)")


class VllmJudge:
    """Scores a chunk and a claim from the model's reply. The engine starts on first use."""

    def __init__(self, recipe: Recipe, settings: Settings, *, max_tokens: int = 1) -> None:
        self.name = f"vllm:{recipe.checkpoint}"
        self.prompt = _prompt_for(recipe, settings)
        self._options = _engine_options(recipe, settings)
        self.reads_words = min(self._options["max_model_len"] or _USUAL_LENGTH, _USUAL_LENGTH) // 2
        self._max_tokens = max(max_tokens, self.prompt.reply_tokens)
        self._engine: Any = None
        self._failed_start: ModelError | None = None
        self._lock = threading.RLock()  # neither the engine nor its tokenizer serves two threads

    @property
    def max_model_len(self) -> int:
        self.load()
        return self._engine.model_config.max_model_len

    @property
    def chunk_size(self) -> int:
        return max(self.max_model_len - _RESERVED_TOKENS, self.max_model_len // 2)

    def measure(self, text: str) -> int:
        with self._lock:
            self.load()
            return len(self._engine.get_tokenizer().encode(text, add_special_tokens=False))

    def count_tokens(self, text: str) -> int:
        return self.measure(self.prompt.quote(text))

    def room(self, claim: str) -> int:
        return self.max_model_len - len(self._encode("", claim)) - self._max_tokens - _JOIN_TOKENS

    def load(self) -> None:
        with self._lock:
            if self._failed_start:  # a start takes minutes, and a failed one may still hold the GPU's memory
                raise self._failed_start
            if self._engine is None:
                try:
                    self._engine = _start(self._options)
                except ModelError as error:
                    self._failed_start = error
                    raise

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        self.load()
        from vllm import SamplingParams

        order = sorted(range(len(pairs)), key=lambda position: pairs[position][0])  # a document's claims go together
        sampling = SamplingParams(temperature=0, max_tokens=self._max_tokens, logprobs=self.prompt.top_tokens)
        prompts = [{"prompt_token_ids": self._encode(*pairs[position])} for position in order]
        try:
            with self._lock:
                results = self._engine.generate(prompts, sampling, use_tqdm=False)
        except Exception as error:
            raise ModelError(f"vLLM failed while it ran '{self.prompt.model}' ({describe(error)}).") from error
        scores = dict(zip(order, map(self._score, results), strict=True))
        return [scores[position] for position in range(len(pairs))]

    def _encode(self, document: str, claim: str) -> list[int]:
        messages = self.prompt.messages(document, claim)
        options = {"add_generation_prompt": True, **self.prompt.template_options(document)}
        with self._lock:
            self.load()
            tokenizer = self._engine.get_tokenizer()
            try:
                if self.prompt.tuned:  # MiniCheck's published scores were made with the special tokens added again
                    return tokenizer.encode(tokenizer.apply_chat_template(messages, tokenize=False, **options))
                # In one step, because some tokenizers, such as Mistral's, read a control token in a text as words.
                return tokenizer.apply_chat_template(messages, tokenize=True, return_dict=False, **options)
            except Exception as error:
                raise ModelError(
                    f"'{self.prompt.model}' cannot take a chat prompt ({describe(error)}). Use a chat model."
                ) from error

    def _score(self, result: Any) -> Score:
        reply = result.outputs[0]
        first = reply.logprobs[0].values() if reply.logprobs else []
        likeliest = [(token.decoded_token or "", math.exp(token.logprob)) for token in first]
        score = self.prompt.read(reply.text, likeliest)
        score.usage = {"prompt_tokens": len(result.prompt_token_ids), "cached_tokens": result.num_cached_tokens or 0}
        return score


def _prompt_for(recipe: Recipe, settings: Settings) -> JudgePrompt | GuardianPrompt:
    if recipe.prompt == "guardian":
        return GuardianPrompt(recipe.checkpoint)
    is_tuned = recipe.prompt == "minicheck"
    return JudgePrompt(recipe.checkpoint, settings.checker_labels, settings.system_prompt, tuned=is_tuned)


def _engine_options(recipe: Recipe, settings: Settings) -> dict[str, Any]:
    # The 7B cannot run without the code in its repository. No other model is trusted unasked.
    is_bespoke = recipe.checkpoint == BESPOKE
    is_copy_of_bespoke = recipe.prompt == "minicheck" and Path(recipe.checkpoint).is_dir()
    return {
        "model": recipe.checkpoint,
        "revision": BESPOKE_REVISION if is_bespoke else None,
        "trust_remote_code": is_bespoke or is_copy_of_bespoke or settings.trust_remote_code,
        "max_model_len": settings.max_model_len or recipe.max_model_len,
        "tensor_parallel_size": settings.tensor_parallel_size,
        "gpu_memory_utilization": settings.gpu_memory_utilization,
        "enable_prefix_caching": settings.enable_prefix_caching,
        # Left alone, the weights go to the hub's own cache, where other tools find them too.
        "download_dir": str(settings.cache_dir.expanduser()) if "cache_dir" in settings.model_fields_set else None,
    }


def _start(options: dict[str, Any]) -> Any:
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    try:
        from vllm import LLM
    except ImportError as error:
        raise ModelError(
            f"'{options['model']}' runs in vLLM, which cannot be imported ({error}). On a machine with a GPU, run "
            '`pip install ".[vllm]"` in claimsift\'s folder; or serve the model and use --checker served:MODEL.'
        ) from error
    try:
        return LLM(**{name: value for name, value in options.items() if value is not None})
    except Exception as error:
        raise ModelError(f"vLLM cannot start '{options['model']}'. {_advice(describe(error))}") from error


def _advice(message: str) -> str:
    more_memory = "raise gpu_memory_utilization or tensor_parallel_size"
    if found := _LENGTH_THAT_FITS.search(message):
        most = int(found[1] or found[2])
        fitting = most // 256 * 256 or most  # free memory varies a little between starts
        return (
            f"The GPU has room for a context of {most} tokens. Set max_model_len={fitting} "
            f"(--max-model-len {fitting}), and longer documents will be read in chunks; or {more_memory}."
        )
    if "KV cache" in message or "cache blocks" in message:
        return f"The weights leave no room for a context. Choose a smaller model, or {more_memory}."
    if "Free memory on device" in message:
        return "Too little of the GPU's memory is free. End other programs on it, or lower --gpu-memory-utilization."
    if "trust_remote_code" in message:
        return "It needs to run code of its own. If you trust that code, add --trust-remote-code."
    return message
