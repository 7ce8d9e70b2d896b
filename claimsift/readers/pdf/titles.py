"""What a PDF calls its subject: a line on its first page that stands out, and that the text comes back to."""

import re
from collections import Counter

from claimsift.language.lexicon import is_common
from claimsift.readers.pdf.order import Piece

_FILE_NAME = re.compile(r"untitled|\(anonymous\)|.*\.\w{3,4}|Microsoft \w+ - .*|\S*[_:]\S*|[\W\d]*", re.IGNORECASE)
_KIND = r"(?:product |technical |news |press )*(?:(?:data|spec(?:ification)?s?)(?: ?sheet)?|brief|overview|release)"
_KIND_ALONE = re.compile(
    rf"{_KIND}|(?:form|exhibit|appendix|annex|schedule) [\dA-Z][\w.-]{{0,5}}(?: - .*)?", re.IGNORECASE
)
_WORD = re.compile(r"[^\W_]+")


def names_of(first_page: list[Piece], text: str, own_title: str) -> list[str]:
    """The best name first. `text` is all of the file's, and `own_title` is from its properties."""
    own_title = "" if _FILE_NAME.fullmatch(own_title) or _KIND_ALONE.fullmatch(own_title) else own_title
    counts = Counter(_WORD.findall(f"{text} {own_title} {own_title}".lower()))
    sizes = {
        re.sub(rf"^{_KIND}: ", "", node.text, flags=re.IGNORECASE): piece.first.size
        for piece in first_page
        for node in piece.nodes[:2]
        if piece.stands_out and _may_name(node.text)
    }
    tall = {text: size for piece in first_page for text in _large_values(piece) if (size := piece.first.size)}
    sizes = {**sizes, **{text: size for text, size in tall.items() if size > max(sizes.values(), default=0)}}
    largest = max(sizes.values(), default=1)

    def has_code(name: str) -> bool:
        """Whether it holds a model's code that the text repeats."""
        return any(
            counts[word] > 1 and re.fullmatch(r"[a-z]+\d\w+|\d+[a-z]+\d\w*|\d{2,}[a-z]{2}", word)
            for word in _words(name)
        )

    def merit(name: str) -> float:
        proper = sum(counts[word] > 1 and not is_common(word) for word in _words(name) if len(word) > 2)
        is_one_word = name.isalpha() and is_common(name)
        return sizes[name] / largest + 0.35 * min(proper, 1) + 0.15 * has_code(name) - 0.3 * is_one_word

    ranked = sorted(sizes, key=merit, reverse=True)
    others = [
        name
        for name in ranked[1:4]
        if len(name) <= 60
        and len(name) > 3
        and sizes[name] >= 0.5 * sizes[ranked[0]]
        and sizes[name] > min(sizes.values()) - 1
        and (has_code(name) or re.search(r"(?<!^)\b\d", name) and sizes[name] >= 0.8 * sizes[ranked[0]])
    ]
    return list(dict.fromkeys(filter(None, [*ranked[:1], *others, own_title])))


def _words(name: str) -> list[str]:
    return _WORD.findall(name.lower())


def _may_name(text: str) -> bool:
    has_letters = sum(map(str.isalpha, text)) > 2 or bool(re.search(r"[A-Z]\d", text))
    return has_letters and len(text) <= 120 and not text.endswith(":") and not _KIND_ALONE.fullmatch(text)


def _large_values(piece: Piece) -> list[str]:
    """A form may give its subject as a field's value."""
    return [
        child.text for node in piece.nodes if node.kind == "pair" for child in node.children if _may_name(child.text)
    ]
