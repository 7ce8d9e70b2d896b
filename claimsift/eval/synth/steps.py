"""The questions that synthesis puts to a model, one method each."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from claimsift.errors import ModelError
from claimsift.llm import Llm, Shape, Wanted

MOST_FACTS = 5  # their subsets number 31
VOTES = 3

FACTS = f"""Split the sentence into at most {MOST_FACTS} atomic facts, which together say all that it says and no \
more. Each is a short sentence that names its subject. Reply {{"facts": ["...", ...]}}."""
PAIR = """Invent two sentences from which the fact follows only when both are known. Neither may give it away alone. \
Reply {"first": "...", "second": "..."}."""
FOLLOWS = """Decide whether a careful reader of the text, using no outside knowledge, must accept the statement. \
Reply {"follows": true} or {"follows": false}."""
PASSAGE = """Write a passage in the style of a news report that conveys every one of the sentences, in other words and \
in another order. Draw no conclusion from them, and neither state nor hint at anything under "avoid". \
Reply {"passage": "..."}."""
MERGE = """Join the facts into one fluent sentence that says all of them and nothing else. Reply {"sentence": "..."}."""
SUMMARY = """Sum up the text in one sentence of about 15 words that draws on several of its sentences, names its \
subject, and adds nothing. Reply {"sentence": "..."}."""

_VARIED = 0.7  # the temperature for steps that are tried again or put to a vote


@dataclass(frozen=True)
class Example:
    doc: str
    claim: str
    label: int  # 1 if the document supports the claim


class Unusable(ModelError):
    """The model answered, but with nothing that the method can go on with."""


class _Facts(Shape):
    facts: list[str]


class _Pair(Shape):
    first: str
    second: str


class _Vote(Shape):
    follows: bool


class _Passage(Shape):
    passage: str


class _Sentence(Shape):
    sentence: str


class Steps:
    """Asks for one input's steps, and keeps count of the calls and of what had to be left out."""

    def __init__(self, llm: Llm, stopped: threading.Event) -> None:
        self._llm, self._stopped = llm, stopped
        self.calls = 0
        self.notes: list[str] = []

    def facts(self, sentence: str) -> list[str]:
        def few_enough(value: _Facts) -> None:
            if not (0 < len(value.facts) <= MOST_FACTS and all(map(_has_words, value.facts))):
                raise ValueError(f"it did not list 1 to {MOST_FACTS} facts")

        reply = self._ask(FACTS, {"sentence": sentence}, _Facts, 60 + len(sentence), validate=few_enough)
        return list(dict.fromkeys(reply.facts))

    def pair(self, fact: str) -> tuple[str, str]:
        reply = self._ask(PAIR, {"fact": fact}, _Pair, 120, _VARIED)
        return reply.first, reply.second

    def follows(self, text: str, statement: str) -> bool:
        """The majority of three votes. The third is asked for only if the first two differ."""
        votes: list[bool] = []
        while max(votes.count(True), votes.count(False)) <= VOTES // 2:
            votes.append(self._ask(FOLLOWS, {"text": text, "statement": statement}, _Vote, 20, _VARIED).follows)
        return votes[-1]

    def passage(self, sentences: Sequence[str], avoid: Sequence[str]) -> str:
        data = {"sentences": list(sentences), "avoid": list(avoid)}
        return self._ask(PASSAGE, data, _Passage, 200 + sum(map(len, sentences)), _VARIED).passage

    def merge(self, facts: Sequence[str]) -> str:
        return self._ask(MERGE, {"facts": list(facts)}, _Sentence, 40 + sum(map(len, facts))).sentence

    def summary(self, text: str) -> str:
        return self._ask(SUMMARY, {"text": text}, _Sentence, 80).sentence

    def _ask(
        self,
        instruction: str,
        data: dict[str, Any],
        shape: type[Wanted],
        max_tokens: int,
        temperature: float = 0,
        validate: Callable[[Wanted], None] | None = None,
    ) -> Wanted:
        if self._stopped.is_set():
            raise ModelError("The run was stopped.")
        reply = self._llm.ask(
            instruction, data, shape, max_tokens=max_tokens, temperature=temperature, validate=validate or _is_filled_in
        )
        self.calls += reply.usage["llm_calls"]
        if reply.value is None:
            raise Unusable(f"The model's output was unusable: {reply.problem}.")
        return reply.value


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _is_filled_in(value: Shape) -> None:
    for name, content in value:
        if isinstance(content, str) and not _has_words(content):
            raise ValueError(f"{name} was empty")
