import subprocess
import sys

ON_A_MAC = """
import platform, sys, types
import claimsift
from claimsift.models import devices

devices.sys = types.SimpleNamespace(platform="darwin")
platform.machine = lambda: "arm64"
index = claimsift.Index("specs")
index.add("page.md")
report = claimsift.Verifier(index).verify("Refunds go back to the card.")
print(devices.resolve_device("auto"), report.has_errors, "faiss" in sys.modules, "torch" in sys.modules)
"""


def test_on_a_mac_the_defaults_never_load_pytorch_beside_faiss(tmp_path):
    """Each brings its own OpenMP library there, and the two together abort the process."""
    (tmp_path / "page.md").write_text("# Refund policy\n\nRefunds are paid to the original card.\n")
    printed = subprocess.check_output([sys.executable, "-c", ON_A_MAC], cwd=tmp_path, text=True)
    assert printed.split() == ["cpu", "False", "True", "False"]
