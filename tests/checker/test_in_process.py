"""vLLM needs a GPU, so a stand-in with the interface of vLLM 0.35 takes its place. The tokenizer is real."""

import math
import os
import sys
from types import SimpleNamespace

import nltk
import pytest
from transformers import AutoTokenizer

from claimsift.checker import MiniCheck
from claimsift.checker.choose import make_checker
from claimsift.errors import ModelError
from claimsift.settings import load_settings

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(CHAT_MODEL)


@pytest.fixture
def vllm(monkeypatch, tokenizer):
    """Says Yes when the claim stands word for word in the document."""
    module = SimpleNamespace(SamplingParams=SimpleNamespace, starts=[], prompts=[], failure=None, tokenizer=tokenizer)

    class LLM:
        def __init__(self, **options):
            module.starts.append(options)
            if module.failure:
                raise ValueError(module.failure)
            self.model_config = SimpleNamespace(max_model_len=options.get("max_model_len", 8192))

        def get_tokenizer(self):
            return module.tokenizer

        def generate(self, prompts, sampling_params, *, use_tqdm):
            module.sampling = sampling_params
            return [self._reply(prompt["prompt_token_ids"]) for prompt in prompts]

        def _reply(self, ids):
            assert len(ids) < self.model_config.max_model_len
            module.ids = ids
            module.prompts.append(text := tokenizer.decode(ids))
            if text.startswith("groundedness"):
                return self._guardian_reply(ids, *text.splitlines()[1:])
            document, claim = text.split("\nClaim: ")
            yes = 0.8 if claim.split("<|")[0].splitlines()[0].strip('"') in document else 0.1
            top = {
                number: SimpleNamespace(decoded_token=token, logprob=math.log(share))
                for number, (token, share) in enumerate({"Yes": yes, "No": 0.9 - yes}.items())
            }
            output = SimpleNamespace(text="Yes", logprobs=[top])
            return SimpleNamespace(outputs=[output], prompt_token_ids=ids, num_cached_tokens=16)

        def _guardian_reply(self, ids, document, claim):
            ending = f"</think><score> {'no' if claim in document else 'yes'} </score>"
            text = "<think>Is it <score> no </score>?" + ("" if "endless" in claim else ending)
            output = SimpleNamespace(text=text, logprobs=None)
            return SimpleNamespace(outputs=[output], prompt_token_ids=ids, num_cached_tokens=0)

    module.LLM = LLM
    monkeypatch.setitem(sys.modules, "vllm", module)
    monkeypatch.setattr(os, "environ", {name: value for name, value in os.environ.items() if "VLLM" not in name})
    return module


def test_the_7b_is_the_default_and_fuses_sentences(vllm):
    scorer = MiniCheck(system_prompt="As tuned.")
    document = "The lid is round. The handle is oak. The base is flat."
    labels, support, chunks, table = scorer.score(
        [document] * 2, ["The base is flat. The lid is round.", "The base is flat. The lid is red."], chunk_size=6
    )
    assert (labels, support) == ([1, 0], pytest.approx([0.8, 0.1]))
    assert len(chunks[0]) == 3 and table[0].shape == (3, 2)
    assert "As tuned.<|im_end|>\n<|im_start|>user\nDocument: The base is flat.\nClaim: The" in vllm.prompts[0]
    assert vars(vllm.sampling) == {"temperature": 0, "max_tokens": 1, "logprobs": 5}
    assert vllm.starts == [
        {
            "model": "bespokelabs/Bespoke-MiniCheck-7B",
            "revision": "1ed7786bcda3fa1dc35f7c4ed9e3f36b785d33b8",
            "max_model_len": 32768,
            "tensor_parallel_size": 1,
            "gpu_memory_utilization": 0.85,
            "enable_prefix_caching": False,
            "trust_remote_code": True,
        }
    ]


def test_the_pipeline_starts_late_with_prefix_caching_and_no_telemetry(vllm, tmp_path):
    settings = load_settings(checker=f"vllm:{CHAT_MODEL}", tensor_parallel_size=2, cache_dir=tmp_path)
    checker = make_checker(settings)
    assert vllm.starts == [] and checker.reads_words > 1000
    scores = checker.check([("One.", "One."), ("Two.", "Three."), ("One.", "Four.")])
    assert [score.support > 0.5 for score in scores] == [True, False, False]
    assert ['Document: "One."' in prompt for prompt in vllm.prompts] == [True, True, False]
    assert scores[0].usage["cached_tokens"] == 16
    wanted = {"enable_prefix_caching": True, "trust_remote_code": False, "tensor_parallel_size": 2}
    assert vllm.starts[0].items() >= (wanted | {"download_dir": str(tmp_path)}).items()
    assert os.environ["VLLM_NO_USAGE_STATS"] == "1"


def test_a_long_claim_shortens_the_chunks_and_an_endless_one_fails_alone(vllm):
    checker = make_checker(load_settings(checker=f"vllm:{CHAT_MODEL}", max_model_len=900))
    document = 'The "lid" is round.\n' * 300
    long, endless = checker.check([(document, "very " * 500), (document, "very " * 900)])
    assert long.error is None and "no room" in endless.error
    assert sum(prompt.count("lid") for prompt in vllm.prompts) == 300


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ("(4 GiB KV cache is needed, ... the estimated maximum model length is 12400. ", "max_model_len=12288"),
        ("larger than the maximum number of tokens that can be stored in KV cache (9000).", "max_model_len=8960"),
        ("No available memory for the cache blocks.", "smaller model"),
        ("Free memory on device cuda:0 (9/24 GiB) on startup is less than desired", "lower --gpu-memory-utilization"),
        ("consider setting `trust_remote_code=True` in LLM", "add --trust-remote-code"),
    ],
)
def test_a_failed_start_becomes_advice_and_is_not_repeated(vllm, failure, advice):
    vllm.failure = failure
    checker = make_checker(load_settings(checker=f"vllm:{CHAT_MODEL}"))
    for _ in range(2):
        with pytest.raises(ModelError, match=advice):
            checker.check([("One.", "One.")])
    assert len(vllm.starts) == 1


def test_without_vllm_the_error_says_how_to_get_it(vllm, monkeypatch):
    monkeypatch.setitem(sys.modules, "vllm", None)
    with pytest.raises(ModelError, match=r"pip install .*\[vllm\].*served:MODEL"):
        MiniCheck(system_prompt="As tuned.")


def test_vllm_leaves_room_on_the_card_for_the_other_models(vllm):
    for share in (None, 0.6):
        make_checker(load_settings(checker=f"vllm:{CHAT_MODEL}", gpu_memory_utilization=share)).check([("A.", "A.")])
    assert [start["gpu_memory_utilization"] for start in vllm.starts] == [0.85, 0.6]


def test_a_models_own_code_runs_only_for_a_copy_of_the_7b_or_on_request(vllm, tmp_path):
    MiniCheck(tmp_path, family="Bespoke-MiniCheck-7B", system_prompt="As tuned.")
    assert vllm.starts[0]["trust_remote_code"] and "revision" not in vllm.starts[0]
    MiniCheck("someone/Bespoke-MiniCheck-7B", family="Bespoke-MiniCheck-7B", system_prompt="As tuned.")
    MiniCheck(tmp_path, family="llm", system_prompt="Mine.")
    MiniCheck(tmp_path, family="llm", system_prompt="Mine.", trust_remote_code=True)
    assert [start["trust_remote_code"] for start in vllm.starts[1:]] == [False, False, True]


def test_control_tokens_survive_a_tokenizer_that_reads_them_in_a_text_as_words(vllm, tokenizer):
    """As Mistral's does."""
    vllm.tokenizer = SimpleNamespace(
        apply_chat_template=tokenizer.apply_chat_template,
        encode=lambda text, **options: tokenizer.encode(text, split_special_tokens=True, **options),
    )
    make_checker(load_settings(checker=f"vllm:{CHAT_MODEL}")).check([("One.", "One.")])
    assert vllm.ids.count(tokenizer.convert_tokens_to_ids("<|im_start|>")) == 3


def test_granite_guardian_is_asked_for_groundedness_and_read_after_its_thinking(vllm, tokenizer, monkeypatch):
    template = "{{ guardian_config.criteria_id if think }}\n{{ documents[0].text }}\n{{ messages[0].content }}"
    monkeypatch.setattr(tokenizer, "chat_template", template)
    scorer = MiniCheck("Granite-Guardian-3.3-8B")
    assert scorer.score(["The lid is round."] * 2, ["The lid is round.", "The lid is red."]).probabilities == [1, 0]
    assert (vllm.starts[0]["model"], vllm.sampling.max_tokens) == ("ibm-granite/granite-guardian-3.3-8b", 2048)
    assert "without a score" in scorer.check([("The lid is round.", "It is endless.")])[0].error


def test_with_punkts_data_chunks_and_sentences_are_the_originals(vllm, tmp_path, monkeypatch):
    document, claim = "The lid is red.   The base is flat.\n\nIt has a lip. It pours.\nIt is oak.", "A lip. It pours."
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    without = MiniCheck(system_prompt="As tuned.").score([document], [claim])
    assert without.chunks == [[document]] and without.chunk_probabilities[0].shape == (1, 2)

    data = tmp_path / "tokenizers" / "punkt_tab" / "english"
    data.mkdir(parents=True)
    for name in ("collocations.tab", "sent_starters.txt", "ortho_context.tab"):
        (data / name).touch()
    (data / "abbrev_types.txt").write_text("lip")
    scorer = MiniCheck(system_prompt="As tuned.")
    whole = scorer.score([document], [claim])
    assert whole.chunks == [["The lid is red. The base is flat.\n\n It has a lip. It pours.\nIt is oak."]]
    assert whole.chunk_probabilities[0].shape == (1, 1)
    assert scorer.score([document], [claim], chunk_size=5).chunks == [
        ["The lid is red.", "The base is flat.", "It has a lip. It pours.", "It is oak."]
    ]
