"""Converting a publisher's weights to ONNX. It runs in a process of its own, once for each model."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from claimsift.errors import ModelError, describe
from claimsift.models import deberta, pytorch
from claimsift.models.converted import MANIFEST, TOKENIZER, Manifest, open_network
from claimsift.models.encoder import embed
from claimsift.models.graph_writer import GRAPH, WEIGHTS
from claimsift.models.network import Card, Network

# A conversion is kept only if it agrees with the original on these: short and long, padded and not.
_PROBES = ["Yes.", " The Café opened in 1998.\n", "It shut in May, 2004.", "A long way round the 2 hills. " * 36]
_TOLERANCE = 2e-3


def convert(name: str, task: str, folder: Path) -> None:
    """Write the converted model, or the reason why there is none, into the folder."""
    try:
        manifest = Manifest(model=name, card=(_encoder if task == "encoder" else _classifier)(name, folder))
    except ModelError as error:
        manifest = Manifest(model=name, problem=str(error), loadable=False)
    except (OSError, MemoryError, ImportError) as error:  # the machine's fault, so the next run tries again
        problem = f"'{name}' cannot be converted ({describe(error)}). Put that right, or use --device cpu:0."
        manifest = Manifest(model=name, problem=problem, loadable=False)
    except Exception as error:
        shutil.rmtree(folder)
        folder.mkdir()
        manifest = Manifest(model=name, problem=describe(error).splitlines()[0][:200])
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1), encoding="utf-8")


def _classifier(name: str, folder: Path) -> Card:
    original, network = pytorch.load_classifier(name, "cpu")
    pairs = network.tokenizer.encode_batch([(probe, "It opened.") for probe in _PROBES])
    pairs = [pair for pair in pairs if len(pair) <= network.card.max_tokens]
    expected = network.run(pairs)
    module: torch.nn.Module = original
    if deberta.can_rearrange(original.model):
        module = deberta.LeanDeberta(original.model, network.card.max_tokens)
    return _export(module, network, folder, expected, lambda converted: converted.run(pairs))


def _encoder(name: str, folder: Path) -> Card:
    model = pytorch.load_sentence_transformer(name, "cpu")
    expected = model.encode(_PROBES, normalize_embeddings=True, show_progress_bar=False)
    module = pytorch.Embedder(model)
    prompt = model.prompts.get(model.default_prompt_name) or ""
    network = pytorch.as_network(
        module, model.tokenizer, "cpu", max_tokens=model.max_seq_length, dimension=expected.shape[1], prompt=prompt
    )
    network.tokenizer.enable_truncation(model.max_seq_length)
    return _export(module, network, folder, expected, lambda converted: embed(converted, _PROBES))


def _export(
    module: torch.nn.Module, network: Network, folder: Path, expected: np.ndarray, run: Callable[[Network], np.ndarray]
) -> Card:
    raw = folder / "raw"
    raw.mkdir()
    sample = network.feed(network.tokenizer.encode_batch(_PROBES[:3]))
    axes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    torch.onnx.export(
        module.eval(),
        kwargs={"feed": {name: torch.from_numpy(array) for name, array in sample.items()}},
        f=raw / GRAPH,
        input_names=list(sample),
        dynamic_shapes={"feed": dict.fromkeys(sample, axes)},
        dynamo=True,
        external_data=True,
        verbose=False,
    )
    inputs = _optimise(raw / GRAPH, folder / GRAPH)
    shutil.rmtree(raw)
    network.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    card = network.card.model_copy(update={"inputs": inputs})
    if not (error := np.abs(run(open_network(folder, card)) - expected).max()) <= _TOLERANCE:
        raise ValueError(f"its ONNX form differs from the original by {error:.3f}")
    return card


def _optimise(source: Path, target: Path) -> list[str]:
    """Save the fused graph, with its weights in a file that later runs map into memory. Return its inputs' names."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED  # suits any processor
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 4
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", WEIGHTS)
    options.add_session_config_entry("session.disable_prepacking", "1")
    session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
    return [given.name for given in session.get_inputs()]
