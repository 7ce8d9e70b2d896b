"""Running a method over many inputs, so that no failure costs a finished row."""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from claimsift.errors import InputError, ModelError
from claimsift.eval.synth import claim_to_doc, doc_to_claim
from claimsift.eval.synth.steps import Example, Steps
from claimsift.llm import make_llm
from claimsift.settings import load_settings

Method = Literal["c2d", "d2c"]
OnExample = Callable[[int, Example], None]

LONG_DOCUMENT = 1000  # words: twice what the method was made for


@dataclass
class Outcome:
    """What one input gave. Its examples are sound even if an error then cut it short."""

    examples: list[Example] = field(default_factory=list)
    error: str | None = None
    notes: list[str] = field(default_factory=list)
    calls: int = 0


def c2d(
    claims: str | Iterable[str], *, llm: Any = None, on_example: OnExample | None = None, **settings: Any
) -> list[Outcome]:
    """Write documents for each claim. `llm` is a model's name or a LangChain chat model.

    `on_example(position, example)` is called for each row as soon as it is finished, one call at a time.
    """
    return _run(claim_to_doc.examples, _listed(claims), llm, on_example, settings)


def d2c(
    documents: str | Iterable[str], *, llm: Any = None, on_example: OnExample | None = None, **settings: Any
) -> list[Outcome]:
    """Write claims for each document's text. The arguments are those of `c2d`."""
    texts = _listed(documents)
    for position, text in enumerate(texts):
        if warning := length_warning(text):
            warnings.warn(f"documents[{position}]: {warning}", stacklevel=2)
    return _run(doc_to_claim.examples, texts, llm, on_example, settings)


def estimate_calls(method: Method, inputs: str | Iterable[str]) -> int:
    """About how many calls the inputs take, if each claim has three facts and nothing has to be tried again."""
    if method not in ("c2d", "d2c"):
        raise InputError(f"There is no method {method!r}. Choose c2d or d2c.")
    if method == "c2d":
        return len(_listed(inputs)) * claim_to_doc.expected_calls()
    return sum(map(doc_to_claim.expected_calls, _listed(inputs)))


def length_warning(document: str) -> str | None:
    if (words := len(document.split())) <= LONG_DOCUMENT:
        return None
    return f"It has {words:,} words, and D2C is made for about 500. Split it, or it will cost far more."


def _listed(inputs: str | Iterable[str]) -> list[str]:
    texts = [inputs] if isinstance(inputs, str) else list(inputs)
    for position, text in enumerate(texts):
        if not (isinstance(text, str) and text.strip()):
            raise InputError(f"Input {position + 1} is {text!r:.40}. Give some text.")
    return [text.strip() for text in texts]


def _run(
    method: Callable[[Steps, str], Iterator[Example]],
    texts: list[str],
    given: Any,
    on_example: OnExample | None,
    settings: dict[str, Any],
) -> list[Outcome]:
    if (llm := make_llm(load_settings(**settings), given)) is None:
        raise InputError("Synthesis needs a chat model. Give --llm MODEL, and --llm-url for a server of your own.")
    outcomes = [Outcome() for _ in texts]
    handing_over, stopped = threading.Lock(), threading.Event()

    def synthesise(position: int) -> None:
        outcome, steps = outcomes[position], Steps(llm, stopped)
        seen = set()
        try:
            for example in method(steps, texts[position]):
                if (example.doc, example.claim) not in seen:
                    seen.add((example.doc, example.claim))
                    outcome.examples.append(example)
                    if on_example:
                        with handing_over:
                            on_example(position, example)
        except InputError as error:
            outcome.error = str(error)
        finally:
            outcome.notes, outcome.calls = steps.notes, steps.calls

    from claimsift.agent.tracing import untraced  # it loads LangGraph

    try:
        with untraced():
            results = llm.each(synthesise, range(len(texts)))
    finally:
        stopped.set()  # after Ctrl-C, inputs that are under way make no more calls
    for outcome, result in zip(outcomes, results, strict=True):
        if isinstance(result, ModelError):
            outcome.error = str(result)
    return outcomes
