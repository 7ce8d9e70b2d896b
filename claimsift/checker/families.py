"""The kinds of judge, MiniCheck's five models, and telling a model's kind from its config."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from claimsift.errors import InputError, ModelError, describe
from claimsift.settings import DEFAULT_JUDGE

BESPOKE = "bespokelabs/Bespoke-MiniCheck-7B"
BESPOKE_REVISION = "1ed7786bcda3fa1dc35f7c4ed9e3f36b785d33b8"  # it brings code, which a later upload must not change

Family = Literal["nli", "seq2seq", "classifier", "llm"]
FAMILIES: tuple[Family, ...] = ("nli", "seq2seq", "classifier", "llm")


@dataclass(frozen=True)
class Recipe:
    """A checkpoint, and how it is fed."""

    checkpoint: str
    family: Family
    max_model_len: int | None = None  # None leaves it to the model
    whole_claims: bool = False  # a claim of several sentences is scored in one piece
    three_way: bool = False  # it has a label for contradiction
    prompt: Literal["general", "minicheck", "guardian"] = "general"  # the one that an LLM was tuned on


MINICHECK = {
    "flan-t5-large": Recipe("lytang/MiniCheck-Flan-T5-Large", "seq2seq", 2048, whole_claims=True),
    "roberta-large": Recipe("lytang/MiniCheck-RoBERTa-Large", "classifier", 512, whole_claims=True),
    "deberta-v3-large": Recipe("lytang/MiniCheck-DeBERTa-v3-Large", "classifier", 2048, whole_claims=True),
    "Bespoke-MiniCheck-7B": Recipe(BESPOKE, "llm", 32768, prompt="minicheck"),
    "Granite-Guardian-3.3-8B": Recipe("ibm-granite/granite-guardian-3.3-8b", "llm", 32768, prompt="guardian"),
}
_KNOWN = {name.lower(): recipe for short, recipe in MINICHECK.items() for name in (short, recipe.checkpoint)}
_KNOWN[DEFAULT_JUDGE.lower()] = Recipe(DEFAULT_JUDGE, "nli", three_way=True)
_UNNAMED_LABELS: tuple[list[str], ...] = ([], ["label_0", "label_1"], ["0", "1"])


def known_recipe(model: str) -> Recipe | None:
    return _KNOWN.get(model.lower())


def recipe_for(model: str, family: str | None = None, cache_dir: str | Path | None = None) -> Recipe:
    """Work out how to feed a model. Only an unknown one, with no `family`, has its config.json read."""
    if family is None:
        return known_recipe(model) or _infer(model, _read_config(model, cache_dir))
    checkpoint = MINICHECK[model].checkpoint if model in MINICHECK else model
    if family in MINICHECK:
        return replace(MINICHECK[family], checkpoint=checkpoint)
    if family not in FAMILIES:
        raise InputError(f"There is no family {family!r}. Choose one of {', '.join([*FAMILIES, *MINICHECK])}.")
    return Recipe(checkpoint, family)


def _infer(model: str, config: dict[str, Any]) -> Recipe:
    architecture = "".join(config.get("architectures") or [])
    labels = [str(label).lower() for _, label in sorted((config.get("id2label") or {}).items())]
    if architecture.endswith("ForSequenceClassification"):
        second_is_support = len(labels) == 2 and labels[1].startswith("support")
        if labels in _UNNAMED_LABELS or second_is_support:
            return Recipe(model, "classifier")
        if any(label.startswith(("entail", "support")) for label in labels):
            return Recipe(model, "nli", three_way=any(label.startswith(("contradict", "refute")) for label in labels))
    elif architecture == "T5ForConditionalGeneration":
        return Recipe(model, "seq2seq")
    elif architecture.endswith(("ForCausalLM", "LMHeadModel")):
        return Recipe(model, "llm")
    raise InputError(
        f"The config of '{model}' ({architecture or 'no architecture'}, labels: {', '.join(labels[:5]) or 'none'}) "
        "does not show how to feed it. Choose an NLI or MiniCheck model, or say how in Python with "
        f"MiniCheck({model!r}, family=...), where family is one of {', '.join(FAMILIES)}."
    )


def _read_config(model: str, cache_dir: str | Path | None) -> dict[str, Any]:
    try:
        if Path(model).is_dir():
            path = Path(model) / "config.json"
        else:
            from huggingface_hub import hf_hub_download, try_to_load_from_cache

            cached = try_to_load_from_cache(model, "config.json", cache_dir=cache_dir)
            path = Path(
                cached if isinstance(cached, str) else hf_hub_download(model, "config.json", cache_dir=cache_dir)
            )
        return dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except Exception as error:
        raise ModelError(
            f"The model '{model}' has no config.json that can be read ({describe(error).splitlines()[0][:200]}). "
            f"Give a hub name, a folder, or one of {', '.join(MINICHECK)}; for a chat server, use served:MODEL."
        ) from error
