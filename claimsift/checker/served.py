"""An LLM judge behind an OpenAI-compatible endpoint: vLLM, llama.cpp, Ollama or a hosted service."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from claimsift.chat_server import NO_KEY, NO_THINKING, Endpoint, Outage, TooLong, client_arguments, find_key, refusal_in
from claimsift.checker.chat_judge import JudgePrompt
from claimsift.checker.chunks import halves
from claimsift.checker.fusion import ScoreGrid, fuse
from claimsift.errors import ModelError
from claimsift.plain import one_line
from claimsift.protocols import Score
from claimsift.remote import Breaker, in_threads

KEY_VARIABLE = "CLAIMSIFT_CHECKER_API_KEY"
DEFAULT_LENGTH = 4096  # Ollama's default context, beyond which it cuts a prompt without saying so

_RESERVED_TOKENS = 300  # for the instruction and the claim
_TEMPLATE_TOKENS = 40
_CLAIMS_IN_A_RUN = 8
_TOKENS_FOR_A_WRITTEN_LABEL = 16
_SHORTEST_CHUNK = 200  # characters; if so little overflows, the fault is not the document's
_LIKELY_TOKEN = re.compile(r"[A-Za-z]{1,5}|\S|\n")


class _Completion(NamedTuple):
    text: str
    likeliest: list[tuple[str, float]]  # first tokens, with their probabilities
    usage: Counter[str]
    refusal: str | None


class ServedJudge:
    """Scores a chunk and a claim from the log-probabilities of one token."""

    def __init__(
        self, prompt: JudgePrompt, url: str, *, max_model_len: int | None, concurrency: int, timeout: float
    ) -> None:
        self.name = f"served:{prompt.model}"
        self.prompt = prompt
        self.max_model_len = max_model_len or DEFAULT_LENGTH
        self.chunk_size = max(self.max_model_len - _RESERVED_TOKENS, self.max_model_len // 2)
        self.reads_words = self.chunk_size // 2
        self._url, self._timeout, self._key = url, timeout, find_key(KEY_VARIABLE)
        self._endpoint = Endpoint(
            prompt.model,
            url=url,
            key_variable=KEY_VARIABLE,
            concurrency=concurrency,
            timeout=timeout,
            secrets=[self._key],
        )

    def count_tokens(self, text: str) -> int:
        """A generous estimate, since the server keeps its tokenizer to itself."""
        return len(_LIKELY_TOKEN.findall(text))

    measure = count_tokens

    def room(self, claim: str) -> int:
        prompt = " ".join(message["content"] for message in self.prompt.messages("", claim))
        return self.max_model_len - self.count_tokens(prompt) - _TEMPLATE_TOKENS

    def load(self) -> None:
        """The server holds the model."""

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """Documents go side by side. One document's claims go in turn, so that each finds it in the server's cache."""
        by_document = defaultdict(list)
        for position, (document, _) in enumerate(pairs):
            by_document[document].append(position)
        runs = [
            positions[start : start + _CLAIMS_IN_A_RUN]
            for positions in by_document.values()
            for start in range(0, len(positions), _CLAIMS_IN_A_RUN)
        ]
        scores: dict[int, Score] = {}
        breaker = Breaker(Outage)

        def judge_run(positions: list[int]) -> None:
            for position in positions:
                score = breaker.outcome(self._judge, *pairs[position])
                scores[position] = Score(error=str(score)) if isinstance(score, ModelError) else score

        in_threads(judge_run, runs, self._endpoint.concurrency)
        return [scores[position] for position in range(len(pairs))]

    def _judge(self, document: str, claim: str) -> Score:
        try:
            return self._ask(self.prompt.messages(document, claim))
        except TooLong:  # the server's context is shorter than max_model_len
            if len(document) < _SHORTEST_CHUNK:
                raise
        pieces = halves(document)
        return fuse(ScoreGrid(pieces, [claim], [[self._judge(piece, claim)] for piece in pieces]))

    def _ask(self, messages: list[dict[str, str]]) -> Score:
        reply = self._complete(messages, max_tokens=1)
        usage = reply.usage
        score = self.prompt.from_tokens(reply.likeliest) or self.prompt.from_text(reply.text)
        if score is None and not reply.refusal:  # the label may follow some markup, or take two tokens
            reply = self._complete(messages, max_tokens=_TOKENS_FOR_A_WRITTEN_LABEL)
            usage.update(reply.usage)
            score = self.prompt.from_text(reply.text)
        if reply.refusal:
            said = one_line(reply.refusal, 200)
            score = Score(error=f"The judge {self.prompt.model} declined ({said}). Use another judge for this text.")
        score = score or self.prompt.unreadable(reply.text)
        score.usage = dict(usage)
        return score

    def _complete(self, messages: list[dict[str, str]], max_tokens: int) -> _Completion:
        create = partial(self._completions.create, model=self.prompt.model, messages=messages)
        wanted = {"temperature": 0, "max_tokens": max_tokens, "logprobs": True, "top_logprobs": self.prompt.top_tokens}
        return self._endpoint.send(lambda options: _read(create(extra_body=options)), wanted | NO_THINKING)

    @cached_property
    def _completions(self) -> Any:
        from openai import OpenAI

        return OpenAI(api_key=self._key or NO_KEY, **client_arguments(self._url, self._timeout)).chat.completions


def _read(reply: Any) -> _Completion:
    if not getattr(reply, "choices", None):
        raise ModelError("its reply is not a chat completion")
    usage = Counter(judge_requests=1)
    if reply.usage:
        usage["prompt_tokens"] = reply.usage.prompt_tokens or 0
        usage["cached_tokens"] = getattr(reply.usage.prompt_tokens_details, "cached_tokens", None) or 0
    choice = reply.choices[0]
    has_logprobs = choice.logprobs and choice.logprobs.content
    tokens = (choice.logprobs.content[0].top_logprobs or []) if has_logprobs else []
    likeliest = [(token.token, math.exp(token.logprob)) for token in tokens if token.logprob is not None]
    refusal = refusal_in(choice.message.refusal, choice.finish_reason)
    return _Completion(choice.message.content or "", likeliest, usage, refusal)
