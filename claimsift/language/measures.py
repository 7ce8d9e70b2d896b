"""One number with its sign, its currency, its magnitude and its unit."""

import re
from dataclasses import dataclass, replace

from claimsift.language.digits import FRACTION_SIGNS, RAISED, digits_at
from claimsift.language.lexicon import usual_tag
from claimsift.language.nearby import text_after, text_before, word_after, word_before
from claimsift.language.number_words import added_share_at, words_at
from claimsift.language.numbers import Number, with_magnitude
from claimsift.language.units import CURRENCY_CODES, CURRENCY_SIGNS, PERCENT, TIME, Unit, find_unit, is_money

CURRENCY = rf"(?:US|CA?|AU?|NZ|HK|MX|CN|[SR])?[{CURRENCY_SIGNS}]|(?:{'|'.join(CURRENCY_CODES)}) ?\$?|Rs\.?"
_OPENING = re.compile(rf"(?P<sign>[-−–+]|(?i:minus|negative) )?(?:(?P<currency>{CURRENCY}) ?(?P<inner>[-−])?)?")
_LETTERS = rf"[^\W\d_{RAISED}{FRACTION_SIGNS}]"
_UNIT_PIECE = re.compile(
    rf"""/100\ ?km|\.?[ -]?(?:[°º˚]\ ?[CFcf]\b|{_LETTERS}{{1,20}}(?!{_LETTERS}))|\^?[²³23](?![\d.,]\d|\d)|[/·]
    |[ -]?(?:''|[%‰"”″'’′°˚¢×℃℉{CURRENCY_SIGNS}])""",
    re.VERBOSE,
)
_LONGEST_UNIT = 6  # pieces
# What may stand between a number and its unit: "half an hour", "10+ years", "30 calendar days".
_BEFORE_UNIT = re.compile(r"\+| (?:calendar|consecutive|full|whole|more|extra|additional)(?= )", re.IGNORECASE)
_OF_A = re.compile(r"(?: of)?[ -]an?(?=[ -])", re.IGNORECASE)
_PRONOUN_ONE = re.compile(r"one(?:\W?\Z|\W\W| (?:of|another|that|which|who|can|is|with|for|you)\b)", re.IGNORECASE)
_ARTICLE = re.compile(r"an?(?= )", re.IGNORECASE)
_COMPARING_WORDS = frozenset("than under over about around nearly almost roughly within least most".split())
_AMOUNT_BEFORE = re.compile(r"[\d%] (?:\w+ of \w+ )?\Z")  # "$5 a month", "24 days of leave a year"
_BEFORE_PERIOD = frozenset("last lasts wait need needs give".split())  # verbs that the lexicon may take for nouns
_AFTER_INCHES = frozenset("x by to wide tall long deep high thick square diagonal diagonally diameter".split())


@dataclass(frozen=True)
class Measure:
    start: int
    end: int
    number: Number
    unit: Unit | None


def measure_at(text: str, start: int) -> Measure | None:
    """The number that starts here, with the unit that is written beside it."""
    opening = _OPENING.match(text, start)
    assert opening  # each of its parts is optional
    currency = _currency(opening["currency"] or "")
    number = digits_at(text, opening.end()) or (None if currency else words_at(text, opening.end()))
    if number is None:
        return _one_unit_at(text, start)
    number = _whole_number(text, number, is_money=bool(currency))
    if opening["sign"] not in (None, "+") or opening["inner"]:
        number = replace(number, amount=-number.amount)
    if currency:
        return _price(text, start, number, currency)
    unit, end = _unit_after(text, number) or (None, number.end)
    if unit:
        return _with_added_share(text, Measure(start, end, number, unit))
    if number.form == "share" and number.magnitude == 1:
        return _as_percentage(text, start, number)
    is_pronoun = _PRONOUN_ONE.match(text, start) or (number.amount == 1 and word_before(text, start).lower() == "no")
    return None if is_pronoun and number.form == "words" else Measure(start, end, number, None)


def _price(text: str, start: int, number: Number, sign: Unit) -> Measure:
    """A number after a currency's sign. A currency's name after it is more exact than the sign: "$5 CAD"."""
    unit, end = _unit_after(text, number) or (None, number.end)
    names_currency = unit and is_money(unit.dimension) and unit.scale == 1 and unit.spelling.isalpha()
    return Measure(start, end, number, unit) if names_currency else Measure(start, number.end, number, sign)


def _currency(written: str) -> Unit | None:
    if written.startswith("Rs"):
        return find_unit("₹")
    return find_unit(written[:3] if written[:3] in CURRENCY_CODES else written) if written else None


def _whole_number(text: str, number: Number, is_money: bool) -> Number:
    """The number with what continues it: "two and a half", "5 million", "half a billion"."""
    if share := added_share_at(text, number.end):
        number = replace(number, amount=number.amount + share.amount, step=share.step, end=share.end)
    if number.form in ("share", "fraction") and (of_a := _OF_A.match(text, number.end)):
        larger = with_magnitude(text, replace(number, end=of_a.end()), is_money)
        return larger if larger.magnitude != 1 else number
    return with_magnitude(text, number, is_money)


def _unit_after(text: str, number: Number) -> tuple[Unit, int] | None:
    is_part = number.form in ("share", "fraction")
    filler = (is_part and _OF_A.match(text, number.end)) or _BEFORE_UNIT.match(text, number.end)
    return unit_at(text, filler.end() if filler else number.end, number)


def _with_added_share(text: str, measure: Measure) -> Measure:
    """Take in the half of "an hour and a half", but not that of "an hour and a half day"."""
    share = added_share_at(text, measure.end)
    if share is None or _unit_after(text, share):
        return measure
    number = replace(measure.number, amount=measure.number.amount + share.amount, step=share.step)
    return replace(measure, end=share.end, number=number)


def _as_percentage(text: str, start: int, share: Number) -> Measure | None:
    """A share of a whole, such as "a fifth off". "A third camera" and "the second half" are not shares."""
    words, previous = text[start : share.end].lower(), word_before(text, start).lower()
    following = word_after(text, share.end).lower()
    is_counted = not words.startswith(("a ", "an ", "half", "quarter"))  # "two thirds"
    is_period = words.startswith("quarter") or previous in ("first", "second", "last", "once", "twice", "times", "the")
    is_of_something = following in ("of", "off", "less", "more", "or", "the", "price") or previous in _COMPARING_WORDS
    is_compound = text.startswith("-", share.end)  # "third-party"
    if is_compound or not (is_counted or (is_of_something and not is_period)):
        return None
    percentage = replace(share, amount=share.amount * 100, step=share.step * 100)
    return Measure(start, share.end, percentage, Unit(PERCENT, spelling="%"))


def _one_unit_at(text: str, start: int) -> Measure | None:
    """An article that means one: "a fortnight's notice", "under an inch". In "twice a week" it means per."""
    article = _ARTICLE.match(text, start)
    if not article or word_after(text, article.end()) == "bit":
        return None
    one = Number(1, 1, article.end(), "words")
    if not (found := unit_at(text, article.end(), one)):
        return None
    unit, end = found
    measure = _with_added_share(text, Measure(start, end, one, unit))
    previous = word_before(text, start).lower()
    if measure.end > end or previous in _COMPARING_WORDS:
        return measure
    if unit.dimension != TIME or unit.spelling == "second":  # "a foot pedal", "a second camera"
        return None
    is_surely_period = text.startswith(("'s", "’s", " ago", " later", " earlier", " old"), end)
    follows_amount = previous in ("once", "twice") or _AMOUNT_BEFORE.search(text_before(text, start))
    follows_noun = previous and usual_tag(previous) in ("NN", "NNS", "") and previous not in _BEFORE_PERIOD
    return measure if is_surely_period or not (follows_amount or follows_noun) else None


def unit_at(text: str, position: int, number: Number) -> tuple[Unit, int] | None:
    """The longest unit that starts here, after this number, and where it ends."""
    ends = [position]
    while len(ends) <= _LONGEST_UNIT and (piece := _UNIT_PIECE.match(text, ends[-1])):
        ends.append(piece.end())
    for end in reversed(ends[1:]):
        written = text[position:end]
        spelling = _as_meant(written.lstrip(" -"), text, position)
        if not written.startswith(".") and (unit := find_unit(spelling)) and _is_unit(spelling, number, text, end):
            return unit, end
    # The "x" of a size may touch the unit before it: "30mmx20mm".
    touching = re.match(rf" ?({_LETTERS}{{1,4}}?)x\d", text_after(text, position))
    unit = find_unit(touching[1]) if touching else None
    return (unit, position + touching.end(1)) if touching and unit else None


def _as_meant(spelling: str, text: str, position: int) -> str:
    """The usual spelling, for a letter whose meaning comes from the words before it."""
    before = text_before(text, position)
    if spelling == "m" and re.search(r"\d ?h ?\d\d?\Z", before):  # "1h 30m"
        return "min"
    is_in_capitals = before.isupper() and len(re.findall("[A-Z]{2,}", before)) > 2
    return spelling.lower() if spelling in ("G", "M") and is_in_capitals and text[position] == " " else spelling


def _is_unit(spelling: str, number: Number, text: str, end: int) -> bool:
    """True if letters or signs that can spell a unit do so here."""
    after, before = text_after(text, end), text_before(text, number.end)
    is_spaced = text.startswith(" ", number.end)
    if number.form in ("words", "share") and len(spelling) == 1:
        return spelling == "%"
    if spelling in ("x", "X", "×"):  # or else it is the "by" of a size
        return not re.match(r" ?\.?\d", after)
    if after[:1].isdecimal() and spelling[-1].isalpha():  # "6h40", or a code such as "2A4"
        return spelling in ("h", "min", "ft", "lb")
    if spelling.lower() == "in":
        return _means_inches(number, after, is_spaced)
    if spelling in ('"', "”", "'", "’"):
        return not is_spaced and not _is_punctuation(spelling, before, after)
    if spelling in tuple(CURRENCY_SIGNS):  # or else it opens the next price
        return not re.match(r"\d", after)
    return _is_letter_a_unit(spelling, number, before, after, is_spaced)


def _means_inches(number: Number, after: str, is_spaced: bool) -> bool:
    """True if "in" is the unit, and not the preposition."""
    following = re.match(r"[ -](\w+)", after)
    is_attached = not is_spaced and not re.match(r"-\d", after)  # but not "2-in-1"
    return is_attached or number.form == "fraction" or not following or following[1] in _AFTER_INCHES


def _is_punctuation(mark: str, before: str, after: str) -> bool:
    """True if a mark for feet or inches closes a quotation, or is an apostrophe."""
    if mark in ('"', "”"):
        return bool(re.search(r"""(?:^|\W)["“][A-Z][^"”]*\Z""", before))
    return after[:1].isalpha() or bool(re.search(r"(?:^|\W)['‘][^'’]*\Z", before))


def _is_letter_a_unit(spelling: str, number: Number, before: str, after: str, is_spaced: bool) -> bool:
    """False for a single letter that only ends a name or a code here. True for any other spelling."""
    if spelling == "A":
        return not (is_spaced and re.match(r"-|\s[A-Z][a-z]", after))  # "2 A-levels"
    if spelling == "s":  # "the 1990s", "in her 30s", "Nova 5s"
        return is_spaced or not re.search(r"(?:\d{3}0|(?i:the|his|her|their|mid)[ -]\d0|[A-Z]\w* \d)\Z", before)
    if spelling in ("p", "P"):  # pence, but not "1080p"
        return spelling == "p" and not is_spaced and number.amount < 100
    if spelling == "K":  # kelvins, but not "4K"
        return is_spaced or number.amount >= 1000
    if spelling in ("C", "F", "d"):
        return is_spaced and not re.match(r"[-+#&]", after)
    return spelling != "H" or is_spaced
