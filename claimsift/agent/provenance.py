"""What a result depends on, apart from its row: the settings, the models and the code."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any

from claimsift.settings import Settings

# A setting that is named in neither set counts as one that affects verdicts, which is the safe mistake.
_WITHOUT_EFFECT = {
    *("batch_size", "concurrency", "timeout"),
    *("tensor_parallel_size", "gpu_memory_utilization", "trust_remote_code", "enable_prefix_caching"),
    *("max_searches", "searches_per_minute", "search_cache_days", "offline", "cache_dir", "no_cache"),
    *("fail_on", "grounded_threshold", "min_precision", "min_coverage"),
    "decisions",  # its content counts, and not its name
}
# Where the same models run. A run may resume elsewhere, and an address may hold a password, so no trail has these.
_PLACES = {"device", "checker_url", "llm_url", "tavily_url"}


def verdict_settings(settings: Settings) -> dict[str, Any]:
    """The settings that affect verdicts and differ from their defaults, as a report records them."""
    chosen = settings.model_dump(mode="json", exclude=_WITHOUT_EFFECT | _PLACES, exclude_defaults=True)
    if settings.sample == 1:
        chosen.pop("seed", None)
    if settings.private_terms:
        chosen["private_terms"] = _digest(sorted(settings.private_terms))[:16]
    return chosen


def cache_scope(settings: Settings, *others: object) -> str:
    """A digest of the settings, models and code that decide a row's report. Sampling is left out."""
    chosen = settings.model_dump(mode="json", exclude=_WITHOUT_EFFECT | {"sample", "seed"})
    chosen["llm_server"] = settings.llm and [os.environ.get(name) for name in ("OPENAI_API_BASE", "OPENAI_BASE_URL")]
    return _digest((chosen, _files_of(settings.checker), _files_of(settings.encoder), code_digest(), others))


@cache
def code_digest() -> str:
    """A digest of the package's own files, so that edited code is never answered with the old code's results."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for path in sorted(package.rglob("*")):
        if path.suffix in (".py", ".pyc", ".json", ".txt", ".gz", ".npz") and "__pycache__" not in path.parts:
            digest.update(path.relative_to(package).as_posix().encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _files_of(model: str) -> list[tuple[str, int, int]]:
    """The path, size and time of each file of a local model, which can change under the same name."""
    folder = Path(model.removeprefix("vllm:"))
    files = sorted(path for path in folder.resolve().rglob("*") if path.is_file()) if folder.is_dir() else []
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
