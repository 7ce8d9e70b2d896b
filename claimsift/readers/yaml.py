"""YAML. Every scalar stays as it is written, so that `NO`, `1.10` and `007` keep their meaning."""

from collections.abc import Iterator
from typing import Any

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers.decoding import decode
from claimsift.readers.json import value_documents
from claimsift.readers.limits import MAX_NESTING, TOO_DEEP

_MAX_GROWTH = 100  # how many values aliases may make of each character
_NULLS = ("", "~", "null", "Null", "NULL")


def read(data: bytes) -> Iterator[Document]:
    values = load_yaml(decode(data))
    for number, value in enumerate(values, 1):
        yield from value_documents(value, f"document {number}" if len(values) > 1 else "")


def load_yaml(text: str) -> list[Any]:
    """The file's documents as dicts, lists and strings. No tag is ever acted on."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(text, loader):  # before composing, which recurses in C
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise InputError(TOO_DEEP)
        roots = list(yaml.compose_all(text, loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}" if mark else "it"
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        if "nesting" in str(problem):
            raise InputError(TOO_DEEP) from None
        raise InputError(f"{where} is not valid YAML ({problem}). Correct it there.") from None
    budget = min(len(text) * _MAX_GROWTH, len(text) + 20_000_000)

    def plain(node: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1 + len(node.value)
        if depth > MAX_NESTING:
            raise InputError(TOO_DEEP)
        if budget < 0:
            raise InputError(f"its aliases make it over {_MAX_GROWTH} times as large. Write the values out.")
        if node.id == "scalar":
            return None if not node.style and node.value in _NULLS else node.value
        if node.id == "sequence":
            return [plain(item, depth + 1) for item in node.value]
        fields = {str(plain(key, depth + 1)): plain(item, depth + 1) for key, item in node.value}
        merged = fields.pop("<<", [])
        for base in merged if isinstance(merged, list) else [merged]:
            fields = base | fields if isinstance(base, dict) else fields
        return fields

    return [plain(root, 0) for root in roots]
