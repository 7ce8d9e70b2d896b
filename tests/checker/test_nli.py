import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimsift.checker.nli import NliChecker
from claimsift.errors import ModelError
from claimsift.models.encoder import load_encoder
from claimsift.settings import DEFAULT_JUDGE, Settings

PASSAGE = "The Harbour Museum opened in 1932 and is closed on Mondays."
PAIRS = [
    (PASSAGE, "The museum opened in 1932."),
    (PASSAGE, "The museum is open every day."),
    (PASSAGE + " Its roof is green." * 30, "The museum has a popular café."),
    ("", ""),
]


@pytest.fixture(scope="module")
def scores():
    return NliChecker(device="cpu").check(PAIRS)


def test_three_ways(scores):
    entailed, contradicted, neutral, _ = scores
    assert entailed.support > 0.9 and contradicted.contradiction > 0.9
    assert neutral.support + neutral.contradiction < 0.3
    assert neutral.usage["model_tokens"] > 150 > entailed.usage["model_tokens"] > 15


def test_onnx_agrees_with_pytorch(scores):
    for ours, theirs in zip(scores, NliChecker(device="cpu:0").check(PAIRS), strict=True):
        assert (ours.support, ours.contradiction) == pytest.approx((theirs.support, theirs.contradiction), abs=2e-4)


def test_a_score_does_not_depend_on_its_batch_or_thread(scores):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pair: NliChecker(device="cpu").check([pair])[0], PAIRS)) == scores


def test_a_passage_is_cut_but_never_a_claim():
    pairs = [(PASSAGE + " Its roof is green." * 300, PAIRS[0][1]), (PASSAGE, "It is old. " * 200), PAIRS[0]]
    cut, too_long, fine = NliChecker().check(pairs)
    assert cut.usage == {"model_tokens": 512} and cut.support > 0.5 and "first" in cut.note
    assert "Split it" in too_long.error
    assert fine.error is None and fine.note is None


def test_marker_words_and_broken_text_are_only_text():
    marker, word, broken = NliChecker().check([("a [SEP] b", "c"), ("a x b", "c"), ("\ud83d\x00", "c")])
    assert marker.usage["model_tokens"] > word.usage["model_tokens"]
    assert broken.error is None


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["CONTRADICTION", "NEUTRAL", "ENTAILMENT"], (0.7, 0.1)),
        (["not_entailment", "entailment"], (0.6667, None)),
        (["LABEL_0", "LABEL_1"], None),
    ],
)
def test_labels_come_from_the_config(labels, expected, tmp_path):
    import torch
    from transformers import AutoTokenizer, BertConfig, BertForSequenceClassification

    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    model = BertForSequenceClassification(BertConfig(**sizes, id2label=dict(enumerate(labels))))
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor([1.0, 2, 7][: len(labels)]).log()
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(Settings().encoder).save_pretrained(tmp_path)
    checker = NliChecker(str(tmp_path), device="cpu:0")
    if expected is None:
        with pytest.raises(ModelError, match="LABEL_0.*id2label"):
            checker.check(PAIRS[:1])
    else:
        assert [(score.support, score.contradiction) for score in checker.check(PAIRS[:1])] == [expected]


def test_an_unknown_device():
    checker = NliChecker(device="abacus")
    assert checker.name == DEFAULT_JUDGE and checker.check([]) == []
    with pytest.raises(ModelError, match="abacus.*--device auto"):
        checker.check(PAIRS)


@pytest.mark.skipif(sys.platform == "darwin", reason="PyTorch is asked about the GPU there")
def test_later_runs_need_neither_pytorch_nor_the_hub(scores):
    load_encoder(Settings(device="cpu")).encode(["converted by now"])
    program = """
import sys
from claimsift.checker.nli import NliChecker
from claimsift.models.encoder import load_encoder
from claimsift.settings import Settings
NliChecker().check([("It is red.", "It is red.")])
load_encoder(Settings()).encode(["red"])
print({"torch", "transformers", "huggingface_hub"} & sys.modules.keys())
"""
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment)
    assert (result.stdout, result.stderr) == ("set()\n", "")
