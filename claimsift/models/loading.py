"""Loading a model's files without asking the hub about those that are already on this machine."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from claimsift.errors import ModelError, describe

Loaded = TypeVar("Loaded")


def cached_first(name: str, load: Callable[[bool], Loaded]) -> Loaded:
    """`load(True)` may use only the files on this machine. The hub is asked only if those do not suffice."""
    with suppress(Exception):
        return load(True)
    try:
        return load(False)
    except Exception as error:
        raise ModelError(
            f"The model '{name}' cannot be loaded ({describe(error).splitlines()[0][:300]}). Check the name, and that "
            "this machine can reach huggingface.co for the first download; or give a folder that holds the model."
        ) from error
