"""What the characters of symbol fonts stand for. Files give them as private or arbitrary codes."""

import re

_PICTURE_FONT = re.compile(r"wingdings|webdings|dingbats", re.IGNORECASE)
_TYPOGRAPHIC = {"\x02": "-", "\ufffe": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_PRIVATE = 0xF000  # a symbol font's codes are moved up by this much

# Adobe's Symbol encoding, from the codes 0x20 and 0xA1 on.
_SYMBOL = dict(
    enumerate(" !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~", 0x20)
)
_SYMBOL |= dict(enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA1))
_SYMBOL |= {0xC6: "Ø", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xD6: "√", 0xD7: "·", 0xE2: "®", 0xE3: "©", 0xE4: "™"}
_WINGDINGS = {0xFC: "✓", 0xFB: "✗", 0xFE: "☑", 0xFD: "☒", 0x78: "☒", 0xA8: "☐", 0x6F: "☐", 0x71: "☐"}
_WINGDINGS_2 = {0x50: "✓", 0x4F: "✗", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"}
_SIGNS_IN_ANY_FONT = "µΩ°±≤≥-×"  # where the font has lost its name, these codes are seldom bullets


def character(code: int, font: str) -> str:
    """The text that a reader sees for this code."""
    letter = chr(min(code, 0x10FFFF))
    is_private = _PRIVATE <= code <= _PRIVATE + 0xFF
    own_code = code - _PRIVATE if is_private else code
    if own_code == 0x20 or (letter.isspace() and code < 0x80):
        return " " if is_private else letter
    if _PICTURE_FONT.search(font) and own_code <= 0xFF:
        return (_WINGDINGS_2 if re.search(r"dings.?2", font) else _WINGDINGS).get(own_code, "•")
    if not is_private:
        return _TYPOGRAPHIC.get(letter, letter)
    sign = _SYMBOL.get(own_code, "•")
    return sign if "symbol" in font.lower() or sign in _SIGNS_IN_ANY_FONT else _WINGDINGS.get(own_code, "•")


def as_drawn(text: str, font: str) -> str:
    """The text of a Word file or a web page as this font shows it: "m" in Symbol is "µ"."""
    font = font.strip(" '\"")
    if font.lower() != "symbol" and not _PICTURE_FONT.search(font):
        return text
    return "".join(character(ord(char) + _PRIVATE * (" " < char <= "\xff" and char != "\xa0"), font) for char in text)
