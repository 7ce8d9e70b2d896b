"""How a real process starts and ends."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from claimsift import __version__
from tests.cli.commands import RIGHT, cli, numbered, process, read, workplace, write

VERIFY = ("verify", "rows.jsonl", "--index", "specs", "--batch-size", "1")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)


def test_version_and_help_load_no_model_library():
    assert cli("--version").out == f"claimsift {__version__}\n"
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "claimsift", "verify", "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in ran.stderr.splitlines()}
    assert "--resume" in ran.stdout and "typer" in loaded
    assert not loaded & {"torch", "transformers", "onnxruntime", "tokenizers", "faiss", "numpy", "langgraph", "ray"}


def test_an_unforeseen_failure_is_not_taken_for_a_failed_gate(monkeypatch):
    monkeypatch.setattr("claimsift.batch.answers.survey", lambda *_: 1 / 0)
    status, _, err = cli("verify", "--text", RIGHT)
    assert status == 2 and "ZeroDivisionError" in err and "CLAIMSIFT_TRACEBACK" in err


@posix_only
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(flags):
    write("rows.jsonl", numbered(3))
    with process(*VERIFY, *flags) as running:
        running.stdout.close()
        assert (running.stderr.read(), running.wait()) == ("", 141)


@posix_only
def test_ctrl_c_leaves_the_rows_written_so_far():
    default_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 a background job ignores it
    out = Path("run.jsonl")
    with process("verify", "-", *VERIFY[2:], "--out", out, stdin=subprocess.PIPE, preexec_fn=default_sigint) as running:
        running.stdin.write("".join(json.dumps(row) + "\n" for row in numbered(2)))
        running.stdin.write(" " * 70_000 + "\n")  # past what the reader looks at to tell the encoding
        running.stdin.flush()
        deadline = time.monotonic() + 120
        while not (out.exists() and out.read_bytes().count(b"\n") == 2) and time.monotonic() < deadline:
            time.sleep(0.02)
        running.send_signal(signal.SIGINT)
        err = running.stderr.read()
    assert running.returncode == 130 and "--resume" in err and "Traceback" not in err
    write("rows.jsonl", numbered(4))
    assert "Rows kept: 2" in cli(*VERIFY, "--out", out, "--resume").err
    assert [report["id"] for report in read(out)] == [0, 1, 2, 3]


@posix_only
def test_a_full_disk_leaves_a_file_that_resumes():
    import resource

    write("rows.jsonl", [row | {"note": "x" * 30_000} for row in numbered(5)])
    small_disk = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000))  # noqa: E731
    with process(*VERIFY, "--out", "run.jsonl", preexec_fn=small_disk) as running:
        err = running.stderr.read()
    assert running.returncode == 2 and "cannot be written" in err and "--resume" in err and "Traceback" not in err
    assert "Rows kept: 2" in cli(*VERIFY, "--out", "run.jsonl", "--resume").err
    assert [report["id"] for report in read("run.jsonl")] == list(range(5))
