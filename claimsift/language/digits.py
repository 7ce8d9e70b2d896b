"""Numbers in digits: groups, decimal marks, fractions and powers."""

import math
import re
import unicodedata

from claimsift.language.codes import DESIGNATORS
from claimsift.language.nearby import is_name, text_after, text_before, word_before
from claimsift.language.numbers import Number, fraction_step
from claimsift.language.units import CURRENCY_CODES

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
TO_RAISED = str.maketrans("0123456789-−", f"{RAISED}⁻⁻")
FRACTION_SIGNS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_MANTISSA = r"\d{1,9}(?:[.,]\d{1,9})?"
_POWER = re.compile(
    rf"""(?:(?P<mantissa>{_MANTISSA})\ ?[x×*·⋅]\ ?)?(?P<base>10|2)
    (?:(?P<raised>[⁻⁺]?[{RAISED}]{{1,2}})(?![{RAISED}⁄])|(?:\^|\*\*)(?P<typed>[-−+]?\d\d?|[({{][-−+]?\d\d?[)}}])(?!\d))""",
    re.VERBOSE,
)
_E_NOTATION = re.compile(r"(?P<mantissa>\d{1,9}(?:\.\d{1,9})?)[eE](?P<typed>[-−+]?\d\d?)(?!\w)")
_TYPESET_FRACTION = re.compile(
    rf"(?:(?P<whole>\d{{1,6}})(?:[ -]|(?!\d)))?(?P<parts>[{FRACTION_SIGNS}]|[\d{RAISED}]{{1,3}}⁄[\d₀-₉]{{1,5}})"
)
_SLASHED_FRACTION = re.compile(
    r"""(?<!\d/)(?:(?P<whole>\d{1,4})[ -])?(?P<above>[1-9]\d?)/(?P<below>[1-9]\d{0,5}(?:\.\d{1,2})?)
    (?![\d/]|[.,]\d|\ ?[KMGT]i?B\b)(?:(?:th|rd|nd)s?\b)?""",  # "3/4 GB" is a choice of two
    re.VERBOSE,
)
_USUAL_DENOMINATORS = (2, 3, 4, 8, 16, 32, 64)

# In order of preference. The marks in `whole` only group its digits.
_DECIMALS = [
    re.compile(pattern + r"(?!\d|\.\d)")
    for pattern in (
        r"(?P<whole>[1-9]\d{0,2}(?:,\d{3}){1,5})(?:\.(?P<decimals>\d{1,9}))?",  # 1,299.50
        r"(?P<whole>[1-9]\d?(?:,\d\d){1,4},\d{3})(?:\.(?P<decimals>\d{1,9}))?",  # 1,45,500
        r"(?P<whole>[1-9]\d{0,2}(?:['’\u2009\u202f]\d{3}){1,5})(?:[.,](?P<decimals>\d{1,9}))?",  # 1'299.50
        r"(?P<whole>[1-9]\d{0,2}(?:\.\d{3}){1,5}),(?P<decimals>\d{1,2})",  # 1.299,50
        r"(?P<whole>[1-9]\d{0,2}(?:(?:\.\d{3}){2,5}|\.\d{3}(?= ?€(?!/))))(?P<decimals>)",  # 1.299.000 and 1.299 €
        r"(?<!\d,)(?P<whole>0|\d{1,15}(?=,\d\d?(?!\d))),(?P<decimals>\d{1,9})(?!,\d|\])",  # 1,5 but not [1,5] or 1,5,7
        r"(?P<whole>\d{1,15}|(?=\.\d))(?:\.(?P<decimals>\d{1,17}))?",
    )
]
_SPACED_GROUPS = re.compile(r"(?P<whole>[1-9]\d{0,2}(?: \d{3}){1,5})(?:[.,](?P<decimals>\d{1,9}))?(?! ?\d|[./]\d)")


def digits_at(text: str, position: int) -> Number | None:
    """The number in digits that starts here, without its sign."""
    if power := _POWER.match(text, position) or _E_NOTATION.match(text, position):
        return _power(power)
    if fraction := _fraction_at(text, position):
        return fraction
    spaced = _SPACED_GROUPS.match(text, position)
    if spaced and _is_one_number(spaced):
        return _decimal(spaced)
    matches = (pattern.match(text, position) for pattern in _DECIMALS)
    return next((_decimal(match) for match in matches if match and match[0]), None)


def _decimal(match: re.Match[str]) -> Number:
    whole, decimals = re.sub(r"\D", "", match["whole"]), match["decimals"] or ""
    return Number(float(f"0{whole}.{decimals}"), 10.0 ** -len(decimals), match.end())


def _is_one_number(spaced: re.Match[str]) -> bool:
    """Whether plain spaces group one number's digits. "Nova 8 128 GB" and "100 200 300" hold several."""
    text, groups = spaced.string, spaced["whole"].split()
    if re.search(r"\d \Z", text_before(text, spaced.start())):
        return False
    is_price = re.match(r" ?[€$£]", text_after(text, spaced.end()))
    if is_price or any(group.startswith("0") for group in groups):
        return True
    is_row_of_figures = len(groups) > 2 and len(groups[0]) == 3
    ends_in_adjective = re.match(r"-[a-z]", text_after(text, spaced.end()))  # "2 100-watt bulbs"
    name = word_before(text, spaced.start())
    is_named = name in DESIGNATORS or name[:1].isdecimal() or (is_name(name) and name not in CURRENCY_CODES)
    return not (is_row_of_figures or ends_in_adjective or is_named)


def _power(match: re.Match[str]) -> Number:
    parts = match.groupdict()
    exponent = unicodedata.normalize("NFKC", parts.get("raised") or parts["typed"]).replace("−", "-").strip("(){}")
    factor = float(parts.get("base", 10)) ** int(exponent)
    mantissa = (parts["mantissa"] or "1").replace(",", ".")
    if parts.get("base") == "2":
        return Number(float(mantissa) * factor, min(1, factor), match.end())
    return Number(float(mantissa), 10.0 ** -len(mantissa.partition(".")[2]), match.end()).times(factor)


def _fraction_at(text: str, position: int) -> Number | None:
    if match := _TYPESET_FRACTION.match(text, position):
        above, below = map(float, unicodedata.normalize("NFKC", match["parts"]).split("⁄"))
    elif (match := _SLASHED_FRACTION.match(text, position)) and _slash_divides(match):
        above, below = float(match["above"]), float(match["below"])
    else:
        return None
    if not below:
        return None
    return Number(int(match["whole"] or 0) + above / below, fraction_step(below), match.end(), "fraction")


def _slash_divides(match: re.Match[str]) -> bool:
    """A slash also parts alternatives, as in "12/24 V"."""
    above, below = int(match["above"]), float(match["below"])
    if above >= below:
        return False
    is_usual = below in _USUAL_DENOMINATORS and math.gcd(above, int(below)) == 1
    return is_usual or (above == 1 and not match["whole"])
