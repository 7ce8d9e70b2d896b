"""Users' text, made safe to print in a terminal."""

import re

# Control codes other than tab and newline, bidirectional overrides, and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object) -> str:
    """Spell out whatever a terminal would obey, so that ESC shows as `\\x1b`. Line breaks stay."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text).replace("\r\n", "\n"))


def one_line(text: object, limit: int | None = None) -> str:
    """`plain` on one line, so that the text cannot pose as a line of ours; cut to `limit` characters."""
    line = plain(" ".join(str(text).split()))
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"
