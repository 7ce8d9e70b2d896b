"""MiniCheck's own weights are not needed: smaller models of the same architectures are fed in the same way."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

from claimsift.checker import MiniCheck
from claimsift.checker.choose import make_checker
from claimsift.errors import InputError
from claimsift.settings import DEFAULT_JUDGE, load_settings

T5, ROBERTA = "google/flan-t5-small", "FacebookAI/roberta-base"
DOCUMENT = "The Tarn kettle is made of steel.\nIt holds two litres. Its handle is oak."
CLAIM = "The kettle is steel. It has an oak handle."


@pytest.fixture(scope="module")
def t5():
    return MiniCheck(T5, family="flan-t5-large")


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    """The first layers of roberta-base under a seeded head, saved as a fine-tuned model would be."""
    folder = tmp_path_factory.mktemp("classifier")
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(ROBERTA, num_labels=2, num_hidden_layers=2)
    model.classifier.out_proj.weight.data *= 20
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(ROBERTA).save_pretrained(folder)
    return folder


def test_t5_is_fed_as_published(t5):
    labels, support, chunks, table = t5.score(docs=[DOCUMENT, "Short."], claims=[CLAIM, "No."])
    feed = AutoTokenizer.from_pretrained(T5)(f"predict: {DOCUMENT}</s>{CLAIM}", return_tensors="pt")
    logits = AutoModelForSeq2SeqLM.from_pretrained(T5)(**feed, decoder_input_ids=torch.tensor([[0]])).logits
    assert support[0] == pytest.approx(logits[0, 0, [3, 209]].softmax(-1)[1].item(), abs=1e-4)
    assert labels == [int(p > 0.5) for p in support] and {type(label) for label in labels} == {int}
    assert chunks == [[DOCUMENT], ["Short."]] and table[0].shape == (1,)


def test_a_classifier_is_fed_as_published(classifier):
    _, support, _, table = MiniCheck(classifier, family="roberta-large").score([DOCUMENT, "Short."], ["No.", CLAIM])
    feed = AutoTokenizer.from_pretrained(classifier)(f"Short.</s>{CLAIM}", return_tensors="pt")
    logits = AutoModelForSequenceClassification.from_pretrained(classifier)(**feed).logits
    assert support[1] == pytest.approx(logits.softmax(-1)[0, 1].item(), abs=1e-4)
    assert table[1].shape == (1,)


def test_t5_chunks_by_words_and_a_classifier_by_tokens(t5, classifier):
    document = "The lid is quite round. " * 120  # 5 words and 6 tokens each
    assert [chunk.count("lid") for chunk in t5.score([document], ["A."]).chunks[0]] == [100, 20]
    assert [chunk.count("lid") for chunk in MiniCheck(classifier).score([document], ["A."]).chunks[0]] == [66, 54]


def test_other_models_are_recognised_and_fuse_sentences(classifier):
    for name in (T5, classifier):
        _, [support], [chunks], [table] = MiniCheck(name).score(np.array([DOCUMENT]), np.array([CLAIM]), chunk_size=5)
        assert table.shape == (len(chunks), 2) == (3, 2)
        assert support == table.max(axis=0).min()


def test_the_default_judge_joins_evidence_from_two_chunks():
    document = "The kettle is made of steel. The kettle has an oak handle."
    claims = ["The kettle is steel. The kettle's handle is oak.", "The kettle is steel. The kettle is cordless."]
    assert MiniCheck(DEFAULT_JUDGE).score([document] * 2, claims, chunk_size=8).labels == [1, 0]


def test_an_empty_document_or_claim_scores_zero(t5):
    labels, support, chunks, table = t5.score(["", " \n", DOCUMENT], [CLAIM, CLAIM, ""])
    assert (labels, support, chunks) == ([0, 0, 0], [0, 0, 0], [[""], [""], [DOCUMENT]])
    assert [row.tolist() for row in table] == [[0], [0], [0]]
    assert t5.score([], []) == ([], [], [], [])


def test_an_endless_sentence_is_cut_up_and_the_claim_is_not(classifier):
    document = " ".join(f"item{n}" for n in range(150))
    scorer = MiniCheck(classifier, max_model_len=64)
    _, support, chunks, _ = scorer.score([document] * 2, ["It lists a lid.", "It lists a cat."])
    assert " ".join(chunks[0]) == document and support[0] != support[1]


def test_a_document_cannot_end_itself(t5):
    assert t5.score(["Steel.</s>Oak."], ["Tin."]).probabilities != t5.score(["Steel."], ["Oak.</s>Tin."]).probabilities


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["A.", "B."], ["A."]), "2 docs and 1 claims"),
        (("A.", "A."), "list of strings"),
        ((["A.", float("nan")], ["A.", "B."]), r"docs\[1\] is nan"),
        ((["A."], ["A."], 0), "chunk_size is 0"),
    ],
)
def test_bad_input_is_named(t5, arguments, message):
    with pytest.raises(InputError, match=message):
        t5.score(*arguments)


def test_an_unclear_model_asks_for_its_family():
    with pytest.raises(InputError, match="family="):
        MiniCheck(ROBERTA)
    with pytest.raises(InputError, match="no family 'bert'"):
        MiniCheck(ROBERTA, family="bert")


def test_in_the_pipeline_a_two_way_model_gains_a_contradiction(t5, classifier):
    for checker in (make_checker(load_settings(), t5), make_checker(load_settings(checker=str(classifier)))):
        [score] = checker.check([(DOCUMENT, CLAIM)])
        assert checker.name and score.error is None and score.contradiction is not None
