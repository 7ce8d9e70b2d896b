"""What a PDF calls its subject: a line on its first page that stands out, and that the text comes back to."""

import math
import re
from collections import Counter

from claimsift.language.lexicon import is_common
from claimsift.language.words import plain_words
from claimsift.readers.pdf.order import Piece

_FILE_NAME = re.compile(r"untitled|\(anonymous\)|.*\.\w{3,4}|Microsoft \w+ - .*|\S*[_:]\S*|[\W\d]*", re.IGNORECASE)
_KIND = r"(?:product |technical |news |press )*(?:(?:data|spec(?:ification)?s?)(?: ?sheet)?|brief|overview|release)"
_KIND_ALONE = re.compile(
    rf"{_KIND}|(?:form|exhibit|appendix|annex|schedule) [\dA-Z][\w.-]{{0,5}}(?: - .*)?", re.IGNORECASE
)
_KIND_BEFORE = re.compile(rf"^{_KIND}: ", re.IGNORECASE)
_CODE = re.compile(r"[a-z]+\d\w+|\d+[a-z]+\d\w*|\d{2,}[a-z]{2}")


def names_of(first_page: list[Piece], text: str, own_title: str) -> list[str]:
    """The best name first. `text` is all of the file's, and `own_title` is from its properties."""
    own_title = "" if _FILE_NAME.fullmatch(own_title) or _KIND_ALONE.fullmatch(own_title) else own_title
    counts = Counter(_words(f"{text} {own_title} {own_title}"))
    sizes = _candidates(first_page)
    largest = max(sizes.values(), default=1)

    def has_code(name: str) -> bool:
        """Whether it holds a model's code that the text repeats."""
        return any(counts[word] > 1 and _CODE.fullmatch(word) for word in _words(name))

    def merit(name: str) -> float:
        has_proper_noun = any(counts[word] > 1 and not is_common(word) for word in _words(name) if len(word) > 2)
        return sizes[name] / largest + 0.35 * has_proper_noun + 0.15 * has_code(name) - 0.3 * is_common(name)

    def is_second_name(name: str, title: str) -> bool:
        least_size = 0.5 if has_code(name) else 0.8 if re.search(r"(?<!^)\b\d", name) else math.inf
        return 3 < len(name) <= 60 and sizes[name] >= least_size * sizes[title]

    ranked = sorted(sizes, key=merit, reverse=True)
    others = (name for name in ranked[1:4] if is_second_name(name, ranked[0]))
    return list(dict.fromkeys(filter(None, [*ranked[:1], *others, own_title])))


def _candidates(pieces: list[Piece]) -> dict[str, float]:
    """The lines that may be names, with the size of their type. A form may set its subject largest, as a field."""
    sizes = {
        _KIND_BEFORE.sub("", node.text): piece.first.size
        for piece in pieces
        for node in piece.nodes[:2]
        if piece.stands_out and _may_name(node.text)
    }
    largest = max(sizes.values(), default=0)
    fields = (piece for piece in pieces if piece.nodes[0].kind == "pair" and piece.first.size > largest)
    values = ((piece.nodes[0].children[0].text, piece.first.size) for piece in fields)
    return sizes | {text: size for text, size in values if _may_name(text)}


def _words(name: str) -> list[str]:
    return plain_words(name.lower())


def _may_name(text: str) -> bool:
    has_letters = sum(map(str.isalpha, text)) > 2 or bool(re.search(r"[A-Z]\d", text))
    return has_letters and len(text) <= 120 and not text.endswith(":") and not _KIND_ALONE.fullmatch(text)
