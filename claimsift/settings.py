"""Settings: from arguments or flags, then CLAIMSIFT_* variables, then claimsift.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from claimsift.errors import InputError

DEFAULT_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SETTINGS_FILE = Path("claimsift.toml")


def _split_commas(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Words = Annotated[list[str], NoDecode, BeforeValidator(_split_commas)]
FailOn = Literal["refuted", "unknown_subject", "ungrounded", "bad_citation"]
Failures = Annotated[list[FailOn], NoDecode, BeforeValidator(_split_commas)]


class Settings(BaseSettings):
    """Every setting. Keys are not among them: they are read from the environment where they are used."""

    model_config = SettingsConfigDict(env_prefix="CLAIMSIFT_", env_ignore_empty=True, extra="forbid", frozen=True)

    # Judging
    checker: str = Field(DEFAULT_JUDGE, description="The judge: a hub name or folder, vllm:MODEL or served:MODEL.")
    encoder: str = Field(DEFAULT_ENCODER, description="The sentence-transformers model that makes vectors.")
    device: str = Field("auto", description="auto, cpu, cuda or mps.")
    effort: Literal["fast", "normal"] = Field("normal", description="fast does without the second, larger model.")
    support_threshold: float = Field(0.5, ge=0, le=1, description="Support above this makes a claim supported.")
    refute_threshold: float = Field(0.5, ge=0, le=1, description="Contradiction above this lets the model refute.")
    passages: int = Field(6, ge=1, description="The most passages that the judge reads for one detail.")
    max_steps: int = Field(5, ge=1, le=5, description="The most local sources, and web searches, for one claim.")
    batch_size: int = Field(16, ge=1, le=100, description="How many answers go through the graph together.")

    # LLM judges and steps
    checker_url: str | None = Field(None, description="The base URL of the server behind served:MODEL.")
    checker_labels: Literal["auto", "two", "three"] = Field(
        "auto", description="Ask an LLM judge for Yes or No, or for all three verdicts."
    )
    system_prompt: str | None = Field(None, description="The system instruction for an LLM judge.")
    max_model_len: int | None = Field(None, ge=1, description="The judge's context length, in tokens.")
    tensor_parallel_size: int = Field(1, ge=1, description="How many GPUs vLLM spreads the judge over.")
    gpu_memory_utilization: float = Field(
        0.85, gt=0, le=1, description="vLLM's share of each GPU's memory. The other models need the rest."
    )
    trust_remote_code: bool = Field(False, description="Let vLLM run code that comes with the judge's weights.")
    enable_prefix_caching: bool = Field(True, description="Let vLLM reuse a document between its claims.")
    llm: str | None = Field(None, description="A chat model that splits answers and writes queries.")
    llm_url: str | None = Field(None, description="The base URL of an OpenAI-compatible server for --llm.")
    concurrency: int = Field(8, ge=1, description="The most requests in flight to one service.")
    timeout: float = Field(60, gt=0, description="Seconds to wait for one request.")

    # Web search
    web: bool = Field(False, description="Search the web with Tavily. Needs TAVILY_API_KEY.")
    tavily_url: str | None = Field(None, description="Another endpoint for Tavily.")
    allow_domains: Words = Field([], description="Take web evidence only from these domains.")
    deny_domains: Words = Field([], description="Never take web evidence from these domains.")
    prefer_domains: Words = Field([], description="These domains settle a conflict between pages.")
    private_terms: Words = Field([], description="Claims that hold one of these terms stay off the web.")
    widen: Annotated[
        list[Literal["first_person", "indexed", "terms", "context"]], NoDecode, BeforeValidator(_split_commas)
    ] = Field([], description="Let these claims go to the web too: first_person, indexed, terms, context.")
    max_searches: int | None = Field(None, ge=0, description="The most web searches in one run.")
    searches_per_minute: int = Field(100, ge=1, description="The rate limit for web searches.")
    search_cache_days: float = Field(7, ge=0, description="How long a cached search stays fresh.")
    offline: bool = Field(False, description="Replay cached searches and send none.")

    # What to check
    only: Literal["numbers"] | None = Field(None, description="numbers: check only claims that carry a value.")
    sample: float = Field(1.0, gt=0, le=1, description="Check this share of the rows.")
    seed: int = Field(0, description="The seed for sampling.")

    # The gate
    fail_on: Failures = Field([], description="Fail a row for: refuted, unknown_subject, ungrounded, bad_citation.")
    grounded_threshold: float = Field(0.5, ge=0, le=1, description="An answer is grounded from this groundedness.")
    min_precision: float | None = Field(None, ge=0, le=1, description="Fail a row below this factual precision.")
    min_coverage: float | None = Field(None, ge=0, le=1, description="Fail a row below this coverage.")

    # Reviewers
    decisions: Path | None = Field(None, description="A file of reviewers' decisions and taught names to follow.")

    # Caches
    cache_dir: Path = Field(
        default_factory=lambda: platformdirs.user_cache_path("claimsift"),
        description="Where converted models, unnamed indexes and cached results are kept.",
    )
    no_cache: bool = Field(False, description="Neither read nor write cached results.")

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[Any, ...]:
        return init_settings, env_settings, _settings_file


def _settings_file() -> dict[str, Any]:
    if not SETTINGS_FILE.is_file():
        return {}
    try:
        table = tomllib.loads(SETTINGS_FILE.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise InputError(f"{SETTINGS_FILE} cannot be read: {error}. Correct it and save it as UTF-8.") from error
    return {name.replace("-", "_"): value for name, value in table.items()}


def load_settings(base: Settings | None = None, /, **given: Any) -> Settings:
    """Merge the given settings over those set in `base`, the environment and the file. None means "not given"."""
    chosen = base.model_dump(exclude_unset=True) if base else {}
    try:
        return Settings(**chosen | {name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            raise InputError(f"There is no setting '{name}'. `claimsift verify --help` lists them.") from None
        places = f"--{name.replace('_', '-')}, CLAIMSIFT_{name.upper()} or {SETTINGS_FILE}"
        raise InputError(f"{name} = {problem['input']!r}: {problem['msg']}. Correct it in {places}.") from None
