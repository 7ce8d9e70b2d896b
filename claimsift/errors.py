"""The errors that claimsift raises. Each message names the cause and the remedy."""

NEEDS_PYTORCH = "A GPU, and any model but the defaults, needs PyTorch. Run `make install` or `pip install .`."


class ClaimsiftError(Exception):
    """The base of every error that claimsift raises on purpose."""


class InputError(ClaimsiftError, ValueError):
    """A file, row or setting that cannot be used."""


class StoreError(ClaimsiftError):
    """An index that is missing, damaged or made for another release or encoder."""


class ModelError(ClaimsiftError):
    """A model or model server that cannot be loaded, reached or understood."""


class SearchError(ClaimsiftError):
    """A search that failed, as opposed to one that found nothing."""


def describe(error: BaseException) -> str:
    """Word an exception for a report: our own messages stand alone, others need their type."""
    if isinstance(error, ModuleNotFoundError) and error.name in ("torch", "transformers", "sentence_transformers"):
        return NEEDS_PYTORCH
    return str(error) if isinstance(error, ClaimsiftError) else f"{type(error).__name__}: {error}"
