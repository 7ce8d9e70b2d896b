"""Page numbers, headers and footers, which say nothing about a page's subject."""

import re
from collections import defaultdict
from itertools import pairwise

from claimsift.language.words import has_digit
from claimsift.readers.pdf.geometry import Line, Page, Phrase, lines_of

_MARGIN = 0.1  # of the page's height, in which headers and footers stand
_DEEP_MARGIN = 0.16  # in which only what stands on most pages is one
_PAGE_NUMBER = re.compile(r"(?:page |- )?\d{1,4}(?: ?(?:of|/) ?\d{1,4}| -)?", re.IGNORECASE)


def running_matter(pages: list[Page]) -> set[Phrase]:
    """Page numbers, and what stands in the same place in the margins of many pages."""
    places: dict[tuple[str, int, bool], dict[int, Phrase]] = defaultdict(dict)
    found: set[Phrase] = set()
    for number, page in enumerate(pages, 1):
        lines = lines_of(page.phrases)
        headers = {phrase for above, below in pairwise(lines) if _heads_table(above, below) for phrase in above}
        for line in lines:
            depth = min(line[0].middle - page.top, page.bottom - line[0].middle) / (page.bottom - page.top)
            for phrase in line if depth < _DEEP_MARGIN and line[0] not in headers else []:
                numbered = re.sub(rf"\b(?:{number - 1}|{number})\b", "#", phrase.text, count=1)
                for text in {phrase.text, numbered}:
                    places[text, round(phrase.base / 6), depth < _MARGIN][number] = phrase
            if depth < _MARGIN and line in (lines[0], lines[-1]):
                found.update(phrase for phrase in line if _is_page_number(phrase, line, number))
    for (_, _, is_outer), phrases in places.items():
        if len(phrases) >= (max(2, min(len(pages) * 0.4, 8)) if is_outer else max(3, len(pages) * 0.8)):
            found.update(phrases.values())
    return found


def _is_page_number(phrase: Phrase, line: Line, number: int) -> bool:
    is_value = phrase.text.isdecimal() and len(line) > 1 and abs(float(phrase.text) - number) > 2
    return bool(_PAGE_NUMBER.fullmatch(phrase.text)) and not is_value


def _heads_table(line: Line, below: Line) -> bool:
    """A table's header may be repeated on each page too."""
    is_close = below[0].base - line[0].base < 3 * line[0].size
    has_figures = any(has_digit(phrase.text) for phrase in below[1:])
    return is_close and has_figures and len(line) > 1 and len(below) > 2
