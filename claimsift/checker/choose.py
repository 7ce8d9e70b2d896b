"""Turn the `checker` setting, or a user's own object, into a Checker that can give all three verdicts."""

from pathlib import Path

from claimsift.chat_server import checked_url
from claimsift.checker.chat_judge import JudgePrompt
from claimsift.checker.chosen import ChosenJudge
from claimsift.checker.families import Recipe, known_recipe, recipe_for
from claimsift.checker.fusion import SentenceFusion
from claimsift.checker.in_process import VllmJudge
from claimsift.checker.nli import NliChecker
from claimsift.checker.paired import Paired
from claimsift.checker.served import ServedJudge
from claimsift.checker.small_models import SMALL_MODELS
from claimsift.checker.span_judge import SpanJudge
from claimsift.errors import InputError
from claimsift.protocols import Checker
from claimsift.settings import DEFAULT_JUDGE, Settings


def make_weigher(settings: Settings, given: object | None = None) -> SpanJudge | ChosenJudge:
    """The span judge, unless the user chose another."""
    if isinstance(given, SpanJudge | ChosenJudge):
        return given
    if (settings.checker if given is None else given) == DEFAULT_JUDGE:
        return SpanJudge(settings)
    return ChosenJudge(make_checker(settings, given), settings.passages)


def make_checker(settings: Settings, given: object | None = None) -> Checker:
    """Choose the judge. No weights load before its first pair; only an unfamiliar model's config is read now."""
    if isinstance(given, str | Path):
        settings, given = settings.model_copy(update={"checker": str(given)}), None
    if isinstance(given, NliChecker | Paired):
        return given
    if given is not None:
        if isinstance(given, type) or not isinstance(given, Checker):
            raise InputError(f"checker is {given!r:.80}. Give a model's name, or an object with check(pairs).")
        return _paired(given, settings)
    scheme, colon, model = settings.checker.partition(":")
    if colon and scheme in ("served", "vllm"):
        if not (model := model.strip()):
            raise InputError(f"--checker {scheme}: names no model. Write {scheme}:MODEL.")
        if scheme == "served":
            return _served(model, settings)
        return _fused(VllmJudge(known_recipe(model) or Recipe(model, "llm"), settings), settings)
    recipe = recipe_for(settings.checker)
    if recipe.family == "llm":
        return _fused(VllmJudge(recipe, settings), settings)
    if recipe.family == "nli":
        judge = _nli(recipe.checkpoint, settings)
        return judge if recipe.three_way else _paired(judge, settings)
    small = SMALL_MODELS[recipe.family](recipe, max_model_len=settings.max_model_len, device=settings.device)
    return _paired(SentenceFusion(small, whole_claims=recipe.whole_claims), settings)


def _nli(model: str, settings: Settings) -> Checker:
    return NliChecker(model, device=settings.device, cache_dir=settings.cache_dir)


def _paired(judge: Checker, settings: Settings) -> Checker:
    return Paired(judge, _nli(DEFAULT_JUDGE, settings), support_threshold=settings.support_threshold)


def _served(model: str, settings: Settings) -> Checker:
    if not settings.checker_url:
        raise InputError(f"--checker served:{model} needs its server. Add --checker-url http://localhost:8000/v1.")
    judge = ServedJudge(
        JudgePrompt(model, settings.checker_labels, settings.system_prompt),
        checked_url(settings.checker_url, "--checker-url"),
        max_model_len=settings.max_model_len,
        concurrency=settings.concurrency,
        timeout=settings.timeout,
    )
    return _fused(judge, settings)


def _fused(judge: ServedJudge | VllmJudge, settings: Settings) -> Checker:
    fusion = SentenceFusion(judge)
    return fusion if judge.prompt.three_way else _paired(fusion, settings)
