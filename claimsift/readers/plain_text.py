"""Plain text files, and strings with no markup."""

import re

from claimsift.documents import Document
from claimsift.readers import outline
from claimsift.readers.decoding import decode
from claimsift.readers.line_kinds import BULLET, as_label, is_label, split_label
from claimsift.readers.typed_lines import GAP, runs_on, text_layout

_SMALL_WORDS = set("a an and by de for in of on the to van von with".split())


def read(data: bytes) -> list[Document]:
    return read_string(decode(data))


def read_string(text: str, title: str = "") -> list[Document]:
    """Read plain text. A first line that is a bare name becomes the title."""
    first, _, rest = text.strip().partition("\n")
    first = as_label(first) if len(first) <= 200 and not GAP.search(first) else ""
    names = [title] if title else []
    if first and rest and (first == title or (_is_name(first) and not runs_on(first, rest.partition("\n")[0].strip()))):
        only_names = first == title or not any(word.islower() for word in first.split())
        title, text = title or first, rest if only_names else text
        names = list(dict.fromkeys([*names, first]))
    return outline.documents(text_layout(text), Document(title, [], names))


def _is_name(line: str) -> bool:
    words = [word for word in line.split() if word.lower() not in _SMALL_WORDS]
    if (
        not is_label(line)
        or split_label(line)
        or BULLET.match(line)
        or GAP.search(line)
        or re.search(r"\d [a-z]", line)
    ):
        return False
    capitals = sum(word != word.lower() or not word[0].isalpha() for word in words)
    verbs = {"is", "are", "has", "have", "was"}.intersection(words)
    return not line.endswith((".", ",")) and not verbs and (capitals * 2 >= len(words) or len(words) <= 4)
