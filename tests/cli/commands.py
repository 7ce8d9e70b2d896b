"""Run the command line as its users do, in this process or in a new one."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

from claimsift import Index
from claimsift.cli import main
from tests.indexing.sheets import write_docs

COMMAND = [sys.executable, "-m", "claimsift"]
RIGHT = "The Aurora X2 weighs 187 g."
WRONG = "The Borealis Z9 weighs 240 g and is rated IP68."


class Result(NamedTuple):
    status: int
    out: str
    err: str


def cli(*arguments, stdin=b""):
    streams = [io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2)]
    given = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin)))
    with (
        patch.multiple(sys, argv=["claimsift", *map(str, arguments)], stdin=given),
        redirect_stdout(streams[0]),
        redirect_stderr(streams[1]),
        pytest.raises(SystemExit) as exit,
    ):
        main()
    return Result(exit.value.code or 0, *(stream.buffer.getvalue().decode() for stream in streams))


def process(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **options)


def workplace(folder, monkeypatch):
    """Work in a folder that holds docs/ and their index, `specs`."""
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CLAIMSIFT_NO_CACHE", "1")
    write_docs(folder / "docs")
    with Index("specs") as index:
        index.add("docs")


def numbered(count):
    return [{"id": n, "answer": f"The Aurora X2 weighs {187 + 10 * (n % 3)} g."} for n in range(count)]


def write(path, rows):
    Path(path).write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))


def read(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def verdicts(report):
    return [claim["verdict"] for claim in report["claims"]]
