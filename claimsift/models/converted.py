"""The cache of models converted to ONNX. Reading it needs neither PyTorch nor the network."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import onnxruntime
from filelock import FileLock
from pydantic import BaseModel
from tokenizers import Tokenizer

from claimsift.errors import NEEDS_PYTORCH, ModelError, describe
from claimsift.models import bert_graph
from claimsift.models.devices import cpu_cores, cpu_lanes
from claimsift.models.graph_writer import GRAPH
from claimsift.models.network import Card, Network, Task
from claimsift.models.published import ENCODER_REVISION, Published
from claimsift.settings import DEFAULT_ENCODER

FORMAT = 1  # part of the folder's name, so that two releases can share one cache
TOKENIZER, MANIFEST = "tokenizer.json", "manifest.json"
_ENCODER_TOKENS = 256  # where sentence-transformers cuts a text for the default encoder


class Manifest(BaseModel):
    """The outcome of a conversion."""

    format: int = FORMAT
    model: str
    card: Card | None = None  # None if the model stays in PyTorch
    problem: str = ""  # why it does
    loadable: bool = True


def load_converted(name: str, task: Task, cache_dir: Path) -> Network | None:
    """Open the model's ONNX form, converting it first if need be. None if it cannot be exported."""
    folder = folder_for(name, task, cache_dir)
    converted_once(folder, _write_default_encoder if name == DEFAULT_ENCODER else partial(_export, name, task))
    with damage_reported(folder):
        card = Manifest.model_validate_json((folder / MANIFEST).read_bytes()).card
        return open_network(folder, card) if card else None


def converted_once(folder: Path, convert: Callable[[Path], None]) -> None:
    """Have `convert` fill a scratch folder, unless the folder exists, and move that into place only when whole."""
    if folder.exists():
        return
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if folder.exists():
                return
            for leftover in folder.parent.glob(f"{folder.name}.partial*"):
                shutil.rmtree(leftover, ignore_errors=True)
            scratch = folder.with_name(f"{folder.name}.partial-{os.getpid()}")
            scratch.mkdir()
            try:
                convert(scratch)
                scratch.rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise ModelError(
            f"The model cache {folder.parent} cannot be written ({error}). Set CLAIMSIFT_CACHE_DIR to another folder."
        ) from error


@contextmanager
def damage_reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # neither ONNX Runtime nor tokenizers has a base class for its errors
        raise ModelError(
            f"The converted model in {folder} is damaged ({describe(error).splitlines()[0][:200]}). "
            "Delete that folder, and it will be made again."
        ) from error


def announce(name: str, folder: Path) -> None:
    _say_once(f"Preparing {name} for the CPU. It is fetched once, and kept in {folder.parent}.")


@cache
def _say_once(message: str) -> None:
    """A model is converted once for each of its heads."""
    print(message, file=sys.stderr)


def folder_for(name: str, task: Task, cache_dir: Path) -> Path:
    """A model in a local folder is converted afresh when one of its files changes."""
    identity = name
    if (source := Path(name)).is_dir():
        files = sorted(path for path in source.resolve().rglob("*") if path.is_file())
        identity = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return cache_dir / "models" / f"{re.sub(r'[^A-Za-z0-9.-]+', '-', source.name)[:80]}-{task}-{digest}-v{FORMAT}"


def open_session(folder: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it was saved optimised
    options.enable_mem_pattern = False  # every batch has another shape
    options.log_severity_level = 4  # failures are raised, and need not be printed too
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads leave the cores to others
    return onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])


def open_network(folder: Path, card: Card) -> Network:
    lanes = cpu_lanes()
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(open_session, folder, cpu_cores() // lanes)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        session = opening.result()  # not after the block: Ctrl-C during its end would abandon the thread, and abort
    return Network(card, tokenizer, lambda feed: session.run(None, feed)[0], lanes=lanes)


def _write_default_encoder(folder: Path) -> None:
    announce(DEFAULT_ENCODER, folder)
    published = Published(DEFAULT_ENCODER, ENCODER_REVISION)
    bert_graph.write_bert(published.weight, config := published.config(), folder)
    card = Card(inputs=bert_graph.INPUTS, max_tokens=_ENCODER_TOKENS, pad_id=0, dimension=config["hidden_size"])
    tokenizer = Tokenizer.from_file(str(published.folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(card.max_tokens)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / MANIFEST).write_text(Manifest(model=DEFAULT_ENCODER, card=card).model_dump_json(), encoding="utf-8")


def _export(name: str, task: Task, folder: Path) -> None:
    """Convert through PyTorch in another process, which gives its memory back, and ends when this one does."""
    if not find_spec("torch"):
        raise ModelError(NEEDS_PYTORCH)
    announce(name, folder)
    # The child imports from the same places as this process, however claimsift was put on the path.
    program = f"import sys; sys.path[:] = {[str(entry) for entry in sys.path]!r}; "
    program += "from claimsift.models.converter import main; main(*sys.argv[1:])"
    command = [sys.executable, "-c", program, name, task, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as converter:
        status = converter.wait()
    if status != 0:
        raise ModelError(
            f"Converting '{name}' stopped with status {status}. It needs about 3 GB of memory, and 1 GB of disk "
            f"in {folder.parent}. Free some and run again, or skip the conversion with --device cpu:0."
        )
    manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    if not manifest.loadable:
        raise ModelError(manifest.problem)
    if not manifest.card:
        print(f"{name} cannot be converted ({manifest.problem}), so it will run in PyTorch.", file=sys.stderr)
