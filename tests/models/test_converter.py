"""The process that converts a model through PyTorch, when the run that started it is ended."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from claimsift.models.converted import converted_once, folder_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")

# In both processes, this takes the place of the real export: it says that it has begun, and never ends.
ENDLESS_EXPORT = """
import os, sys, threading, types

def convert(name, task, folder):
    (folder / "half.onnx").write_text("half")
    print("converting in", os.getpid(), file=sys.stderr, flush=True)
    threading.Event().wait()

sys.modules["claimsift.models.export"] = types.SimpleNamespace(convert=convert)
"""


@pytest.fixture
def converting(tmp_path, pytestconfig):
    """A command that is in the middle of a conversion, and its converter."""
    (tmp_path / "sitecustomize.py").write_text(ENDLESS_EXPORT)
    (tmp_path / "model").mkdir()
    (tmp_path / "page.md").write_text("# Aurora X2\n\nWeight: 187 g\n")
    settings = {"ENCODER": tmp_path / "model", "CACHE_DIR": tmp_path / "cache", "DEVICE": "cpu"}
    environment = os.environ | {f"CLAIMSIFT_{name}": str(value) for name, value in settings.items()}
    environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path), str(pytestconfig.rootpath)])
    command = [sys.executable, "-m", "claimsift", "index", "page.md", "--index", "specs"]
    options = {"env": environment, "cwd": tmp_path, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job would ignore it
    with subprocess.Popen(command, **options) as run:
        begun = next(line for line in run.stderr if line.startswith("converting in"))
        converter = psutil.Process(int(begun.split()[-1]))
        yield run, converter
        run.kill()
        if converter.is_running():
            converter.kill()


def test_a_kill_ends_the_converter_too_and_the_next_run_starts_clean(converting, tmp_path):
    run, _ = converting
    run.kill()
    run.communicate(timeout=60)  # standard error stays open for as long as the converter lives
    folder = folder_for(str(tmp_path / "model"), "encoder", tmp_path / "cache")
    assert list(folder.parent.glob("*.partial*/half.onnx")) and not folder.exists()
    converted_once(folder, lambda scratch: (scratch / "whole.onnx").write_text("whole"))
    assert [path.relative_to(folder.parent).parts for path in folder.parent.rglob("*.onnx")] == [
        (folder.name, "whole.onnx")
    ]


def test_ctrl_c_ends_both_without_a_traceback(converting, tmp_path):
    run, _ = converting
    os.killpg(run.pid, signal.SIGINT)  # as a terminal sends it
    _, printed = run.communicate(timeout=60)
    assert run.returncode == 130 and "Traceback" not in printed
    assert not list((tmp_path / "cache").rglob("*.onnx"))


def test_ctrl_c_while_a_model_opens_waits_for_it():
    """A thread that is still inside ONNX Runtime when Python exits aborts the process."""
    program = """
import os, signal, time
from claimsift.models import converted
from claimsift.models.encoder import load_encoder
from claimsift.settings import load_settings

def open_slowly(*_):
    time.sleep(1)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.3)
    print("opened", flush=True)

converted.open_session = open_slowly
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    load_encoder(load_settings(device="cpu")).encode(["a kettle"])
except KeyboardInterrupt:
    print("interrupted")
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.split() == ["opened", "interrupted"], result.stderr
