import json
import subprocess
import sys

import pytest

from claimsift.checker.choose import make_checker
from claimsift.checker.families import recipe_for
from claimsift.checker.nli import NliChecker
from claimsift.checker.paired import Paired
from claimsift.errors import InputError, ModelError
from claimsift.protocols import Score
from claimsift.settings import load_settings


class Always:
    def __init__(self, **score):
        self.score = Score(**score)

    def check(self, pairs):
        return [self.score] * len(pairs)


class Broken:
    def check(self, pairs):
        raise ModelError("It cannot be loaded.")


def test_choosing_a_known_judge_loads_nothing():
    program = """
import sys
from claimsift.checker import MiniCheck
from claimsift.checker.choose import make_checker
from claimsift.settings import DEFAULT_JUDGE, load_settings
for name in (DEFAULT_JUDGE, "flan-t5-large", "roberta-large", "deberta-v3-large", "Bespoke-MiniCheck-7B", "served:m"):
    print(make_checker(load_settings(checker=name, checker_url="http://judge.example")).name)
assert not {"torch", "transformers", "httpx", "openai", "huggingface_hub", "vllm"} & set(sys.modules)
"""
    names = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout.split()
    assert names[1:] == [
        "lytang/MiniCheck-Flan-T5-Large",
        "lytang/MiniCheck-RoBERTa-Large",
        "lytang/MiniCheck-DeBERTa-v3-Large",
        "vllm:bespokelabs/Bespoke-MiniCheck-7B",
        "served:m",
    ]


@pytest.mark.parametrize(
    ("architecture", "labels", "family", "checker"),
    [
        ("BartForSequenceClassification", "contradiction neutral entailment", "nli", NliChecker),
        ("BertForSequenceClassification", "entailment not_entailment", "nli", Paired),
        ("BertForSequenceClassification", "unsupported supported", "classifier", Paired),
        ("T5ForConditionalGeneration", "", "seq2seq", Paired),
    ],
)
def test_a_folder_is_known_by_its_config(tmp_path, architecture, labels, family, checker):
    config = {"architectures": [architecture], "id2label": dict(enumerate(labels.split()))}
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert recipe_for(str(tmp_path)).family == family
    assert isinstance(make_checker(load_settings(checker=str(tmp_path))), checker)


def test_bad_choices_name_the_remedy(tmp_path):
    with pytest.raises(InputError, match="--checker-url"):
        make_checker(load_settings(checker="served:m"))
    with pytest.raises(InputError, match="vllm:MODEL"):
        make_checker(load_settings(checker="vllm:"))
    with pytest.raises(InputError, match=r"check\(pairs\)"):
        make_checker(load_settings(), object())
    with pytest.raises(ModelError, match="no config.json"):
        make_checker(load_settings(checker=str(tmp_path)))


@pytest.mark.parametrize(
    ("passage", "claim", "refuted"),
    [
        ("The tent is green.", "The tent is red.", True),
        ("The ferry was launched in 1987.", "The ferry was launched in 1992.", True),
        ("Rain fell all day. " * 300 + "The museum is closed on Mondays.", "The museum is open on Mondays.", True),
        ("Edda Lindqvist is a conductor. She was born in Orrin.", "Edda Lindqvist was born in Hesk.", True),
        ("The cabinet has 4 shelves.", "The cabinet has 2 doors.", False),
        ("A man is cooking soup.", "The ferry carries cars.", False),
        ("The tent is green.", "The tent is waterproof.", False),
        ("", "The tent is green.", False),
    ],
    ids=range(8),
)
def test_a_users_two_way_checker_refutes_only_on_a_contradiction(passage, claim, refuted):
    [score] = make_checker(load_settings(), Always(support=0.02)).check([(passage, claim)])
    assert (score.support, score.contradiction > 0.5) == (0.02, refuted)


@pytest.mark.parametrize("first", [{"support": 0.9}, {"support": 0.1, "contradiction": 0.2}])
def test_the_second_model_is_asked_only_when_the_first_leaves_it_open(first):
    [score] = Paired(Always(**first), Broken()).check([("The tent is green.", "The tent is red.")])
    assert score.error is None and score.contradiction == first.get("contradiction", 0)


def test_a_failed_contradiction_check_is_an_error():
    [score] = Paired(Always(support=0.1), Broken()).check([("The tent is green.", "The tent is red.")])
    assert "cannot be loaded" in score.error
