"""What a cell means: a list that was printed into it, the passages of a context, the text of a document."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from claimsift.readers.catalogue import key_of

_OPENS_LIST = re.compile(r"""\[\s*['"{(\[\]]""")
_ARRAY = re.compile(r"array\((\[.*\])(?:,\s*dtype=[^()]*)?\)", re.DOTALL)
# A string or the end of a dict, and the space that NumPy prints in place of a comma.
_ITEM_END = re.compile(r"""('(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?|\})(\s+(?=['"{]))?""")
_DEEPEVAL_ITEM = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
_PIPE = re.compile(r"(?<!\\)\|")
_TABLE_RULE = re.compile(r"[ \t]*\|?(?:[ \t]*+:?-+:?[ \t]*+(?:\||$))+")


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_list(value: Any) -> list[Any] | None:
    """The list that a cell holds, as itself, as JSON, or as Python and NumPy print one."""
    if not isinstance(value, str):
        return list(value) if isinstance(value, list | tuple) else None
    text = array[1] if (array := _ARRAY.fullmatch(value.strip())) else value.strip()
    if not _OPENS_LIST.match(text) or not text.endswith("]"):
        return None
    for parse in (json.loads, _python_literal):
        try:
            parsed = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(parsed, list):
            return parsed
    return None


def _python_literal(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about backslashes in the text
        return ast.literal_eval(_ITEM_END.sub(lambda end: end[1] + (", " if end[2] else ""), text))


def as_passages(value: Any, columns: Iterable[Any]) -> Any:
    """A cell of contexts as a Row takes it. The row's `columns` tell whether deepeval wrote it."""
    items = as_list(value)
    if items is None and isinstance(value, str):
        is_deepeval = not {"retrievalcontext", "actualoutput"}.isdisjoint(key_of(str(column)) for column in columns)
        items = _split_at_pipes(value) if is_deepeval else [value]
    return value if items is None else [_with_source(item) for item in items]


def _with_source(item: Any) -> Any:
    named = _DEEPEVAL_ITEM.fullmatch(item) if isinstance(item, str) else None
    return {"id": named[1], "text": named[2]} if named else item


def _split_at_pipes(text: str) -> list[str]:
    """deepeval joins passages with a bare "|". One in a Markdown table, or between spaces, is the passage's own."""
    own = set(_table_pipes(text))
    pipes = (pipe.start() for pipe in _PIPE.finditer(text))
    joins = [at for at in pipes if at not in own and text[at - 1 : at + 2] != " | "]
    passages = (text[before + 1 : after] for before, after in pairwise([-1, *joins, len(text)]))
    return [passage for passage in passages if passage.strip()]


def _table_pipes(text: str) -> Iterator[int]:
    """Where the tables' pipes are. Each row has as many as the rule below the header, and any more join passages."""
    above: list[int] = []
    width = 0  # pipes in a row of the table that is open
    for line in re.finditer(r"^.*$", text, re.MULTILINE):
        pipes = [pipe.start() for pipe in _PIPE.finditer(text, *line.span())]
        rule = _TABLE_RULE.match(line[0].rstrip("\r"))
        if not width and above and rule and "|" in rule[0]:
            width = rule[0].count("|")
            yield from above[-width:]
        yield from pipes[:width]
        width = width if 0 < len(pipes) <= width else 0
        above = pipes


def as_document(value: Any) -> str:
    """The text of a document that is given as text, as a list of paragraphs or as a record."""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)
