"""Models in PyTorch, against a loopback server that stands in for the hub."""

import os
import subprocess
import sys

from huggingface_hub import hf_hub_download

from claimsift.checker.families import Recipe
from claimsift.checker.small_models import Seq2Seq
from tests.support.loopback import Reply, loopback_server

# The hub's client reads its address once, on import, so only a new process is sure to stay on loopback.
LOAD = """
import sys
from claimsift.checker import MiniCheck
from claimsift.checker.nli import NliChecker
from claimsift.models.encoder import load_encoder
from claimsift.settings import Settings

load_encoder(Settings(device="cpu:0")).encode(["red"])
NliChecker(device="cpu:0").check([("It is red.", "It is red.")])
MiniCheck("google/flan-t5-small", family="flan-t5-large").score(["It is red."], ["It is red."])
print("torch" in sys.modules)
"""


def test_a_model_that_is_on_this_machine_costs_no_request():
    subprocess.run([sys.executable, "-c", LOAD], check=True)  # which fetches whatever is missing
    paths = []

    def refuse(request):
        paths.append(request.path)
        return Reply(b"", 404)

    with loopback_server(refuse) as url:
        environment = {
            name: value for name, value in os.environ.items() if not name.endswith(("_OFFLINE", "_TELEMETRY"))
        }
        environment |= {"HF_ENDPOINT": url, "NO_PROXY": "127.0.0.1"}
        printed = subprocess.check_output([sys.executable, "-c", LOAD], env=environment, text=True)
    assert (printed, paths) == ("True\n", [])


def test_a_model_that_is_only_partly_on_this_machine_gets_its_tokenizer(tmp_path):
    """transformers makes an empty tokenizer from a lone config.json, and every word is then unknown."""
    name = "google/flan-t5-small"
    hf_hub_download(name, "config.json", cache_dir=tmp_path)
    model = Seq2Seq(Recipe(name, "seq2seq"), cache_dir=tmp_path)
    assert model.count_tokens("The kettle is made of steel") == 6
