import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from claimsift.errors import ModelError
from claimsift.models import converted
from claimsift.models.encoder import load_encoder
from claimsift.models.graph_writer import GRAPH
from claimsift.settings import DEFAULT_ENCODER, Settings

TEXTS = ["The kettle holds 1.7 litres.", "", "  Crème BRÛLÉE 東京 ", "over and over " * 200, "Weight: 187 g"]


@pytest.fixture(scope="module")
def original():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(DEFAULT_ENCODER, device="cpu")


@pytest.fixture(scope="module")
def unusual(original, tmp_path_factory):
    """A small model with all that the default lacks: first-token pooling, a dense layer and a prompt."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer
    from transformers import BertConfig, BertModel

    base, folder = tmp_path_factory.mktemp("base"), tmp_path_factory.mktemp("unusual")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(**sizes, initializer_range=0.5)).save_pretrained(base)
    original.tokenizer.save_pretrained(base)
    modules = [Transformer(str(base), max_seq_length=40), Pooling(16, pooling_mode="cls"), Dense(16, 8)]
    model = SentenceTransformer(modules=modules, prompts={"query": "find: "}, default_prompt_name="query", device="cpu")
    model.save(str(folder), create_model_card=False)
    return str(folder), model.encode(TEXTS, normalize_embeddings=True)


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])
def test_vectors_equal_those_of_sentence_transformers(original, device):
    vectors = load_encoder(Settings(device=device)).encode(TEXTS)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, original.encode(TEXTS, normalize_embeddings=True), atol=1e-5)


def test_no_texts_and_broken_texts():
    encoder = load_encoder(Settings())
    assert encoder is load_encoder(Settings())
    assert encoder.encode([]).shape == (0, 384)
    assert encoder.encode(["half a pair \ud83d"]).shape == (1, 384)


def test_another_model_is_converted_once_with_its_own_pooling(unusual, tmp_path, capfd):
    name, expected = unusual
    encoder = load_encoder(Settings(encoder=name, device="cpu", cache_dir=tmp_path / "cache"))
    assert not (tmp_path / "cache").exists()
    with ThreadPoolExecutor(3) as pool:
        for vectors in pool.map(encoder.encode, [TEXTS] * 3):
            np.testing.assert_allclose(vectors, expected, atol=1e-4)
    printed = capfd.readouterr()
    assert (printed.out, printed.err.count("Preparing")) == ("", 1)

    folder = converted.folder_for(name, "encoder", tmp_path / "cache")
    copy = shutil.copytree(folder, converted.folder_for(name, "encoder", tmp_path / "other"))
    (copy / GRAPH).write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged.*Delete that folder"):
        load_encoder(Settings(encoder=name, device="cpu", cache_dir=tmp_path / "other")).encode(TEXTS)


def test_a_model_that_will_not_export_runs_in_pytorch(unusual, tmp_path, monkeypatch):
    from claimsift.models import export

    def refuse(*_, **__):
        raise RuntimeError("unsupported operator")

    name, expected = unusual
    folder = converted.folder_for(name, "encoder", tmp_path)
    folder.mkdir(parents=True)
    monkeypatch.setattr("torch.onnx.export", refuse)
    export.convert(name, "encoder", folder)
    assert "unsupported operator" in json.loads((folder / converted.MANIFEST).read_text())["problem"]
    vectors = load_encoder(Settings(encoder=name, device="cpu", cache_dir=tmp_path)).encode(TEXTS)
    np.testing.assert_allclose(vectors, expected, atol=1e-5)


def test_a_folder_without_a_model_names_the_remedy_and_caches_nothing(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(ModelError, match="cannot be loaded.*Check the name"):
        load_encoder(Settings(encoder=str(tmp_path / "empty"), device="cpu", cache_dir=tmp_path)).encode(["a"])
    assert not [path for path in (tmp_path / "models").iterdir() if path.is_dir()]


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="CLAIMSIFT_CACHE_DIR"):
        load_encoder(Settings(device="cpu", cache_dir=tmp_path / "file")).encode(["a"])


def test_a_changed_folder_is_converted_afresh(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    before = converted.folder_for(str(tmp_path), "encoder", tmp_path)
    (tmp_path / "config.json").write_text("{ }")
    assert converted.folder_for(str(tmp_path), "encoder", tmp_path) != before
