import ast
from graphlib import TopologicalSorter
from pathlib import Path

from claimsift import readers

FOLDER = Path(readers.__file__).parent


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_readers_import_each_other_in_a_circle():
    paths = {
        ".".join(("claimsift.readers", *path.relative_to(FOLDER).with_suffix("").parts)): path
        for path in FOLDER.rglob("*.py")
    }
    needs = {module: paths.keys() & imported_names(path) for module, path in paths.items()}
    order = list(TopologicalSorter(needs).static_order())  # raises on a circle
    assert order.index("claimsift.readers.tree") < order.index("claimsift.readers.outline")
