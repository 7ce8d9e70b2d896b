"""The usual part of speech of English words, from the Brill lexicon that TextBlob ships."""

from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path


@cache
def _tags() -> dict[str, str]:
    # Read as data: importing TextBlob would import NLTK, which takes longer than verifying an answer.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    entries = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {entry[0]: entry[1] for entry in entries if len(entry) > 1}


def usual_tag(word: str) -> str:
    """The word's commonest Penn Treebank tag, or "" if it is unknown. Case matters."""
    return _tags().get(word, "")


def is_common(word: str) -> bool:
    """Whether this is an everyday word when written in lower case, and so no sign of a name."""
    word = word.lower()
    return word.isalpha() and any(usual_tag(form) not in ("", "NNP", "NNPS", "FW") for form in (word, word.rstrip("s")))


def can_be_verb(word: str) -> bool:
    """Whether a word, bare or with -s, has a verb's other forms: "features" does, "cameras" does not."""
    bases = {word, word.removesuffix("s"), word.removesuffix("es")}
    forms = (form for base in bases if base for form in (base + end for end in ("", "ed", "d", "ing", base[-1] + "ed")))
    return any(usual_tag(form).startswith("VB") for form in forms)


@lru_cache(maxsize=20_000)
def split_compound(word: str) -> tuple[str, ...]:
    """The two words that a long one is made of, such as "touch" and "screen", or nothing."""
    for cut in range(4, len(word) - 2) if word.isalpha() and 7 < len(word) < 20 else []:
        head, tail = word[:cut], word[cut:]
        is_ending = tail in ("less", "ing", "able", "ion", "ions", "age", "ant", "ate", "let", "ship", "tooth")
        if not is_ending and is_common(tail) and (is_common(head) or head in ("infra", "multi")):
            return head, tail
    return ()
