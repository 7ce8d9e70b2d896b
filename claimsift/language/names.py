"""Names in running text, and how two names differ."""

import re
from collections.abc import Iterator

from claimsift.language.lexicon import is_common, split_compound, usual_tag
from claimsift.language.words import FUNCTION_WORDS, fold

# Words that makers add to a name to mean another model.
VARIANT_WORDS = frozenset(
    "pro plus max mini lite light ultra air neo prime premium classic sport compact slim micro nano turbo edge fold "
    "flip note active go duo dual extra forte junior senior jr sr gen generation mark mk edition advanced elite "
    "standard basic deluxe hybrid".split()
)
LEGAL_FORMS = frozenset("ltd limited inc llc llp plc corp co gmbh ag sa nv bv ab oy".split())
_PIECE = r"[^\W_]+(?:(?:[-&./]|['’](?!s\b))[^\W_]+)*\+?"
_TOKEN = re.compile(rf"\({_PIECE}(?: {_PIECE}){{0,3}}\)|{_PIECE}(?:['’]s\b)?")
_PARTICLES = frozenset("de da do dos di del van von der la le bin al".split())
_NAME_PART = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+")


def name_words(name: str) -> list[str]:
    """A name's words, with "+" spelled out: "Aurora X2+" is aurora, x2 and plus."""
    plain = re.sub(r"[®™©]|['’]s\b", "", name).replace("+", " plus ")
    return re.findall(r"[^\W_]+(?:\.\d+)*", re.sub("['’&]", "", fold(plain)))


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing and punctuation."""
    return "".join(name_words(name))


def name_parts(name: str) -> list[str]:
    """Like `name_words`, but split between letters and digits, so that "X2" equals "X 2"."""
    return [part for word in name_words(name) for part in _NAME_PART.findall(word)]


def looks_proper(word: str) -> bool:
    """Whether a word is a name wherever it stands, also at the start of a sentence."""
    if any(c.isdigit() for c in word) or any(c.isupper() for c in word[1:]):
        return True
    return word[:1].isupper() and not all(map(is_common, word.split("-")))


def name_spans(text: str, trust_capitals: bool = False) -> Iterator[tuple[int, int]]:
    """Yield each run of capitalised words and model numbers: "Lenart's X2 Pro (2024)".

    An everyday word that opens a sentence is taken for a name only with `trust_capitals`.
    """
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        adjoins = bool(run) and text[run[-1].end() : token.start()] in (" ", "\u00a0", ". ")
        if adjoins and text[run[-1].end()] == ".":
            adjoins = len(run[-1][0]) == 1 and run[-1][0].isupper() and token[0].lower() not in FUNCTION_WORDS
        if adjoins and _continues_name(token[0]):
            run.append(token)
            continue
        yield from _close(run)
        before = "and" if trust_capitals else text[max(0, token.start() - 4) : token.start()]
        run = [token] if _starts_name(token[0], before) else []
    yield from _close(run)


def _starts_name(word: str, before: str) -> bool:
    bare = re.sub(r"['’]s$", "", word)
    if (
        word[0] == "("
        or (re.split("['’]", bare)[0].lower() in FUNCTION_WORDS and not bare.isupper())
        or bare in ("A", "I")
    ):
        return False
    if word[0].isdigit():
        return bool(re.fullmatch(r"\d+[a-z]{5,}", bare))  # as in "24sevenoffice"; "5G" and "187g" are values
    opens_sentence = not before.strip() or before.rstrip()[-1] in ".!?:" or "\n" in before
    if opens_sentence and is_common(bare) and not looks_proper(bare):
        return usual_tag(bare.lower())[:2] in ("NN", "JJ") and usual_tag(bare).startswith("NNP")
    return word[0].isupper() or looks_proper(bare)


def _continues_name(word: str) -> bool:
    if word[0] == "(":
        return word[1].isupper() or word[1].isdigit()
    if word.lower() in FUNCTION_WORDS and len(word) > 1:
        return False
    return word[0].isupper() or looks_proper(word) or word in _PARTICLES or word in ("pro", "max", "mini", "lite")


def _close(run: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    while run and run[-1][0] in _PARTICLES:
        run.pop()
    if run:
        yield run[0].start(), run[-1].end() - (2 if re.search("['’]s$", run[-1][0]) else 0)


def marks_variant(word: str) -> bool:
    """Whether a word after a name makes it another model, as "Pro", "2" and "2024" do."""
    has_digit = any(c.isdigit() for c in word)
    if word in LEGAL_FORMS:
        return False
    return word in VARIANT_WORDS or (
        len(word) <= 4 if has_digit else len(word) <= 2 or not (is_common(word) or split_compound(word))
    )


def are_siblings(first: str, second: str) -> bool:
    """Whether two names are of one family but mean different models: "X2" and "Aurora X2 Pro"."""
    ours, theirs = name_words(first), name_words(second)
    shared = [word for word in ours if word in theirs]
    if not shared or name_key(first).endswith(name_key(second)) or name_key(second).endswith(name_key(first)):
        return False
    tails = [words[words.index(shared[0]) + 1 :] for words in (ours, theirs)]
    differing = set(tails[0]) ^ set(tails[1])
    return any(word in VARIANT_WORDS or (any(c.isdigit() for c in word) and marks_variant(word)) for word in differing)


def opening_name(sentence: str) -> str:
    """The name with which a sentence begins, or ""."""
    start, end = next(name_spans(sentence[:200]), (0, 0))
    name = sentence[start:end]
    is_first = sentence[:start].strip().lower() in ("", "the")
    return name if is_first and (" " in name or looks_proper(name)) else ""


def is_part_number(word: str) -> bool:
    return len(word) > 4 and not word.isalpha()
