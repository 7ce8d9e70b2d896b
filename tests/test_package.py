"""The package as a whole: its public names, its layers, its dependencies and what it loads at the start."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import claimsift
import claimsift.eval

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]

# From the top down. A module imports from its own package and from lower layers, never from beside or above it.
LAYERS = [
    "__main__",
    "cli",
    "serve",
    "eval batch",
    "report",
    "agent",
    "claims retrievers checker",
    "indexing decisions",
    "readers",
    "models language llm gate",
    "chat_server groundedness protocols settings",
    "files isolation records remote",
    "documents errors hooks plain",
]

# Needed, but not by an import of ours. pyproject.toml says why.
NOT_IMPORTED = {"defusedxml", "onnxscript", "textblob"}
HEAVY = "faiss langchain_openai langgraph nltk onnxruntime ray sentence_transformers tokenizers torch transformers vllm"


def imports():
    """Each (file, imported name) in the package, those inside functions included."""
    for path in sorted((ROOT / "claimsift").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def names_of(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


@pytest.mark.parametrize(
    ("module", "names"),
    [
        (
            claimsift,
            "Checker Claim ClaimsiftError Decomposer Decomposition Evidence Index Passage Query Report Retriever Row "
            "Score Verifier assert_verified load_reports verify",
        ),
        (claimsift.eval, "evaluate_aggrefact evaluate_factscore evaluate_safe evaluate_verifier write_sample"),
    ],
    ids=["claimsift", "claimsift.eval"],
)
def test_the_public_names_are_these(module, names):
    assert module.__all__ == names.split()
    for name in module.__all__:
        assert getattr(module, name).__name__ == name
    assert not hasattr(module, "Engine")


def test_imports_point_one_way():
    depth = {part: number for number, layer in enumerate(LAYERS) for part in layer.split()}
    wrong = []
    for path, name in imports():
        part = path.relative_to(ROOT).parts[1].removesuffix(".py")
        package, _, rest = name.partition(".")
        target = rest.partition(".")[0]
        if package != "claimsift" or part == "__init__" or target in (part, "__version__"):
            continue
        assert {part, target} <= depth.keys(), f"{path} imports {name}: give both a place in LAYERS"
        if depth[target] <= depth[part]:
            wrong.append(f"{path.relative_to(ROOT)} imports {name}")
    assert not wrong


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too."""
    needs = defaultdict(set)
    modules = {module_of(path) for path in (ROOT / "claimsift").rglob("*.py")}
    for path, name in imports():
        target = name if name in modules else name.rpartition(".")[0]
        if target in modules and name != "claimsift.__version__":
            needs[module_of(path)].add(target)
    order = list(TopologicalSorter(needs).static_order())  # raises CycleError, which names the circle
    assert order.index("claimsift.records") < order.index("claimsift.agent.verifier")


def test_the_declared_dependencies_are_those_that_the_source_imports():
    homes = packages_distributions()
    modules = {name.partition(".")[0] for _, name in imports()} - sys.stdlib_module_names - {"claimsift"}
    extras = [line for extra, lines in PROJECT["optional-dependencies"].items() if extra != "dev" for line in lines]
    declared = names_of(PROJECT["dependencies"] + extras)
    providers = {module: names_of(homes.get(module, [module])) for module in modules}
    assert not [module for module, names in providers.items() if not names & declared]
    assert declared.difference(*providers.values()) == NOT_IMPORTED


@pytest.mark.parametrize("page", ["README.md", "docs/development.md"])
def test_the_docs_name_the_pythons_that_the_package_does(page):
    versions = re.findall(r"Python :: (3\.\d+)", "\n".join(PROJECT["classifiers"]))
    assert versions and f"Python {versions[0]} to {versions[-1]}" in (ROOT / page).read_text(encoding="utf-8")


def test_no_dependency_is_under_the_gpl():
    waiting, licences = list(PROJECT["dependencies"]), {}
    while waiting:
        needed = Requirement(waiting.pop())
        if needed.name not in licences and (not needed.marker or needed.marker.evaluate({"extra": ""})):
            found = distribution(needed.name)
            classifiers = [line for line in found.metadata.get_all("Classifier", []) if line.startswith("License")]
            # `License` may be a whole text, with the notices of bundled parts, so it comes last.
            stated = found.metadata.get("License-Expression") or " ".join(classifiers)
            licences[needed.name] = stated or found.metadata.get("License", "")[:200]
            waiting += found.requires or []
    assert len(licences) > len(PROJECT["dependencies"])
    assert not {name: text for name, text in licences.items() if re.search(r"\bA?GPL|GNU (Affero|General)", text, re.I)}


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", "import claimsift"],
        ["-m", "claimsift", "--help"],
        ["-m", "claimsift", "verify", "--help"],
        ["-m", "claimsift", "eval", "--help"],
    ],
    ids=" ".join,
)
def test_starting_loads_no_model_library(arguments):
    result = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "claimsift" in loaded
    assert not loaded & set(HEAVY.split())
