"""What the words of a line tell about it: whether it is a label, a value or a sentence."""

import re
import unicodedata

from claimsift.language.digits import TO_RAISED
from claimsift.language.words import is_yes_or_no

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff\ue000-\uf8ff\ufffe\uffff]"
)
_LOOSE_ACCENT = re.compile(r"[\u0300-\u036f]")
_BRACKETED_MARK = re.compile(r"(?<=\S) ?\[\^?\d{1,2}(?:, ?\d{1,2}){0,9}\](?!\w)")
_RAISED_MARK = re.compile(r"(?<![⁰¹²³⁴-⁹⁻])[⁰¹²³⁴-⁹]{1,2}(?![⁰¹²³⁴-⁹])|[†‡]+")
_TAKES_POWER = re.compile(r"(?:(?<![A-Za-z])(?:[kcdmµμn]?m|ft|in|yd|mi|I)|/s|(?<![\d.,])10)$")
_BASE = re.compile(r"(?:[x×*·<>≤≥~(] ?|^|\s)(10|2)$")
_ENDS_NAME = re.compile(r"\b(?!(?i:min|max|typ|over|about|approx))[a-z]?[A-Z]\w+ (?:10|2)$")  # a version's number
_LABELLED = re.compile(r"([^:：\n]{1,80}?) ?(?::\s|：|(?<=[A-Za-z)]{2}):(?=[^\s/:\\]))\s*(\S.*)", re.DOTALL)
_CLAUSE_WORDS = set("is are was were has have had will we you he she they it said says following follows".split())
_LINK = re.compile(
    r"(?:https?://|www\.)\S+|data:\S+|(?:https?://[^\n]*|\S+)\.(?:png|jpe?g|gif|webp|svg)(?:\?\S*)?", re.I
)
FOOTNOTE_MARK = re.compile(
    r"(?:\d{1,3}|[a-z])[\])]?(?:[, ]{1,2}\d{1,3}\)?)*,?|(?:[*†‡§◊∆Δ#, ]|[\[(]\w{1,2}(?:, ?\d{1,2})*[\])])+\d{0,2}"
)
_UNIT = re.compile(r"[^\d\s]{1,6}[23]?(?:/[^\d\s]{1,4})?")
_FIGURE = re.compile(r"[^\w\s]{0,2} ?\d[\d.,]*(?: ?[^\d\s]{1,6})?")
_AMOUNT = re.compile(r"[^\w\s]?\d")
BULLET = re.compile(r"(?:[•·▪■●◦○‣►▶»]\s*|[-–*+]\s+(?!\d+\s?[°º]))")


def tidy(text: str) -> str:
    """One space between words, no empty lines, and nothing invisible."""
    if _LOOSE_ACCENT.search(text):  # as macOS saves them
        text = unicodedata.normalize("NFC", text)
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", text).splitlines())
    return "\n".join(line for line in lines if line)


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def takes_power(before: str) -> bool:
    """Whether a raised number after this text is an exponent (m², 10³) and not a footnote mark."""
    return bool(_TAKES_POWER.search(before[-6:]))


def _is_exponent(before: str, mark: str) -> bool:
    """Any power of ten, and a large one of two: 2¹⁶. A 2 with one raised digit more often has a footnote."""
    base = _BASE.search(before[-8:])
    is_power = base is not None and mark.isdigit() and (base[1] == "10" or len(mark) > 1)
    return is_power and not _ENDS_NAME.search(before[-24:])


def raised(before: str, mark: str) -> str:
    """What raised text becomes: an exponent, nothing if it marks a footnote, or itself ("™", "th")."""
    if re.fullmatch(r"[-−]\d{1,2}", mark) or (mark in ("2", "3") and takes_power(before)):
        return mark.translate(TO_RAISED)
    if _is_exponent(before, mark):
        return mark.translate(TO_RAISED)
    if re.fullmatch(r"\d\d", mark) and re.search(r"[$€£] ?[\d,]+$", before[-12:]):
        return f".{mark}"  # cents
    if mark == "o" and before[-1:].isdigit():
        return "°"
    return "" if FOOTNOTE_MARK.fullmatch(mark) else mark


def without_marks(text: str) -> str:
    """Drop the footnote marks that are typed as characters: "hours[2]", "hours²", "hours†"."""

    def keep_power(mark: re.Match[str]) -> str:
        before = mark.string[max(0, mark.start() - 24) : mark.start()]
        return mark[0] if takes_power(before) or _is_exponent(before, mark[0]) else ""

    return _RAISED_MARK.sub(keep_power, _BRACKETED_MARK.sub("", text))


def is_label(text: str) -> bool:
    """Whether the text could name an attribute or a section."""
    if not 0 < len(text) <= 80 or text.count("\n") > 1 or not any(map(str.isalpha, text)):
        return False
    words = text.split()
    ends_sentence = text[-1] in "!?" or (text[-1] == "." and len(words) > 3 and len(words[-1]) > 5)
    return len(words) <= 10 and not ends_sentence


def is_prose(text: str) -> bool:
    """Whether the text reads as sentences and not as a line of a specification."""
    words = len(text.split())
    return words > 40 or (words > 5 and text.rstrip("\"'”’)").endswith((".", "!", "?")))


def is_link(text: str) -> bool:
    return (len(text) < 2000 and bool(_LINK.fullmatch(text))) or text.startswith("data:image/")


def as_label(text: str) -> str:
    return one_line(text).rstrip(":： *")


def split_label(line: str) -> tuple[str, str] | None:
    """Take "Weight: 187 g" apart. A sentence that happens to hold a colon stays whole."""
    found = _LABELLED.fullmatch(line)
    if not found:
        return None
    label, value = found.groups()
    words = label.lower().split()
    if not is_label(label) or len(words) > 7 or label.count("(") != label.count(")"):
        return None
    if len(words) > 2 and (_CLAUSE_WORDS.intersection(words) or re.search(r"[a-z]{4}[.!?] ", label)):
        return None
    return label, value


def word_count(text: str) -> int:
    return len(text.split())


def is_figure(text: str) -> bool:
    """True for a number with at most a short unit, and for a yes or a no."""
    return bool(_FIGURE.fullmatch(text)) or is_yes_or_no(text)


def is_amount(text: str) -> bool:
    """Whether the text opens with a number: "187 g", "$89 - $249"."""
    return bool(_AMOUNT.match(text))


def is_dash(text: str) -> bool:
    """Whether a cell holds only the dash that stands for no value."""
    return bool(text) and not text.strip("-–—− ")


def is_unit(text: str) -> bool:
    """Whether this looks like "kg", "[mm]", "Hz" or "l/min", and not like a word, a tick or a figure."""
    text = text.strip("()[]")
    is_word = (len(text) > 2 and text.istitle()) or text in "✓✔✗✘•-–—"
    return bool(_UNIT.fullmatch(text)) and not is_figure(text) and not is_word
