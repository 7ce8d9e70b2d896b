"""Install as a user does, in a new environment outside the checkout, and run the README's first example.

Both installs share one environment and one cache of converted models. Whichever runs first resolves the dependencies
and converts the models. Each starts with no claimsift, and `pip check` holds it to its own metadata.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from claimsift import __version__
from tests.code_blocks import ROOT, code_blocks

pytestmark = pytest.mark.install


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout as it stands, without what git ignores."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@claimsift.example"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "Copy the checkout")
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    index = ["--index-url", os.environ["TORCH_INDEX"]] if os.environ.get("TORCH_INDEX") else []
    run(folder / "bin/pip", "install", "--no-compile", os.environ.get("TORCH") or "torch==2.13.0", *index)
    yield folder
    shutil.rmtree(folder)  # with the models it takes gigabytes, and pytest would keep three of them


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_runs_the_first_example_and_the_command_line(origin, repository, venv, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("CLAIMSIFT_CACHE_DIR", str(venv / "cache"))
    pip, python, claimsift = (venv / "bin" / name for name in ("pip", "python", "claimsift"))
    run(pip, "uninstall", "--yes", "claimsift")
    assert not claimsift.exists()

    if origin == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", "dist", repository)
        run(pip, "install", "--no-compile", *Path("dist").glob("claimsift-*.whl"))
    else:
        run(pip, "install", "--no-compile", f"git+{repository.as_uri()}")
    run(pip, "check")

    package = Path(run(python, "-c", "import claimsift; print(claimsift.__path__[0])").strip())
    assert package.is_relative_to(venv.resolve())
    assert files_under(package) == files_under(repository / "claimsift")
    for name in ("py.typed", "report/page/review.html", "models/fitted/calibration.json"):
        assert (package / name).is_file()
    assert "Apache License" in (package.parent / f"claimsift-{__version__}.dist-info/licenses/LICENSE").read_text()

    example, output = code_blocks("README.md", "python")[0]
    assert run(python, "-c", example) == output
    examples = repository / "examples"
    assert " 6 added" in run(claimsift, "index", examples / "spec-pages", "--index", "specs.index")
    run(claimsift, "verify", examples / "descriptions.jsonl", "--index", "specs.index", "--out", "run.jsonl")
    run(claimsift, "report", "run.jsonl", "--out", "review.html")
    assert "https://aurora.example/x2" in Path("review.html").read_text(encoding="utf-8")


def test_the_light_install_verifies_without_pytorch(repository, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("CLAIMSIFT_CACHE_DIR", str(tmp_path / "cache"))
    run("make", "-C", repository, "install-light", f"VENV={tmp_path / 'venv'}", f"PYTHON={sys.executable}")
    pip, python, claimsift = (tmp_path / "venv/bin" / name for name in ("pip", "python", "claimsift"))
    assert "torch" not in run(pip, "list")

    example, output = code_blocks("README.md", "python")[0]
    assert run(python, "-c", example) == output
    row = ["--text", "It is red.", "--context", "It is blue."]
    on_gpu = subprocess.run([claimsift, "verify", *row, "--device", "cuda"], capture_output=True, text=True)
    assert on_gpu.returncode and "needs PyTorch" in on_gpu.stdout + on_gpu.stderr
    assert "Traceback" not in on_gpu.stderr
    shutil.rmtree(tmp_path / "cache")
