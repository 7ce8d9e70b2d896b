"""A data set's files, from the Hugging Face hub."""

from pathlib import Path

from claimsift.errors import InputError, describe

AGGREFACT = "lytang/LLM-AggreFact"
_PREFIX = "hf:"
_SUFFIXES = (".parquet", ".jsonl", ".csv")  # best first


def hub_name(source: object) -> str | None:
    """The data set that `source` names. A mistyped path never reaches the network."""
    if source == AGGREFACT and not Path(AGGREFACT).exists():
        return AGGREFACT
    return source.removeprefix(_PREFIX) if isinstance(source, str) and source.startswith(_PREFIX) else None


def download_split(name: str, split: str) -> list[Path]:
    """The files of one split, which the hub's client keeps in its own cache."""
    from huggingface_hub import snapshot_download

    stems = [f"{folder}{split}{rest}" for folder in ("", "*/") for rest in ("", "-*", "/*")]
    try:
        patterns = [stem + suffix for stem in stems for suffix in _SUFFIXES]
        folder = Path(str(snapshot_download(name, repo_type="dataset", allow_patterns=patterns)))
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        reason = describe(error).strip().splitlines()[0][:200]
        raise InputError(
            f"The data set {name} cannot be downloaded ({reason}). If it is gated, accept its terms on huggingface.co "
            "and set HF_TOKEN. Or download its file, and give that."
        ) from error
    for suffix in _SUFFIXES:
        if files := sorted({file for stem in stems for file in folder.glob(f"**/{stem}{suffix}")}):
            return files
    raise InputError(f"The data set {name} has no Parquet, JSON Lines or CSV file for {split!r}. Give another --split.")
