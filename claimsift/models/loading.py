"""Loading a model's files without asking the hub about those that are already on this machine."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from claimsift.errors import ModelError, describe

Loaded = TypeVar("Loaded")

TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")


def cached_first(name: str, load: Callable[[bool], Loaded], needs: Sequence[str] = (), **place: Any) -> Loaded:
    """`load(True)` may use only the files on this machine. The hub is asked only if those do not suffice.

    Without some files the libraries make do in silence, even with an empty tokenizer. So each of `needs` must have been
    fetched, or be known not to exist. `place` is the `cache_dir` or the `revision` to look in.
    """
    from huggingface_hub import try_to_load_from_cache

    with suppress(Exception):
        if Path(name).is_dir() or all(try_to_load_from_cache(name, file, **place) is not None for file in needs):
            return load(True)
    try:
        return load(False)
    except Exception as error:
        raise ModelError(
            f"The model '{name}' cannot be loaded ({describe(error).splitlines()[0][:300]}). Check the name, and that "
            "this machine can reach huggingface.co for the first download; or give a folder that holds the model."
        ) from error
