"""Tell the phrases that make a table's row from those that only happen to stand side by side."""

import re
from collections.abc import Iterator
from itertools import pairwise

from claimsift.language.words import has_digit
from claimsift.readers.line_kinds import is_label, split_label
from claimsift.readers.pdf.geometry import Neighbours, Page, Phrase
from claimsift.readers.pdf.wrapping import is_unfinished, opens_item, starts_midway

Tie = tuple[Phrase, Phrase]
_CELL_LINES = 4  # that the file may write between two neighbouring cells
_CAPTION = re.compile(r"\([A-Z][^\d()]*\)?")


def ties_of(near: Neighbours, page: Page, prose: set[Phrase]) -> list[Tie]:
    """Each pair of neighbouring cells, the left one first."""
    beside = ((left, right) for left in near.phrases if (right := near.after(left)))
    pairs = [pair for pair in beside if _may_be_cells(*pair, near, prose)]
    by_order = {phrase.order: phrase for phrase in near.phrases}
    ties = {
        (left, right)
        for left, right in pairs
        if _share_band(left, right, page) or _are_written_as_row(left, right, by_order, prose)
    }
    labels = {left for left, _ in ties} - {right for _, right in ties}
    loose = [pair for pair in pairs if pair not in ties and pair[1] not in labels]
    return [*ties, *(pair for run in _runs_down(loose) if _are_labels_and_values(run) for pair in run)]


def is_caption(text: str) -> bool:
    """Whether this may be the label that a form sets in brackets below a value."""
    return bool(_CAPTION.fullmatch(text)) and (" " in text or not text.endswith(")"))


def prose_lines(near: Neighbours) -> set[Phrase]:
    """The lines of paragraphs: they start at one margin, are long, and many go on from the line before."""
    chains: dict[Phrase, list[Phrase]] = {}
    for phrase in near.phrases:
        above = near.above(phrase)
        is_alike = above in chains and above and phrase.is_as_large_as(above)
        chain = chains.pop(above) if above and is_alike and abs(above.left - phrase.left) < 2 * phrase.size else []
        chains[phrase] = [*chain, phrase]
    found: set[Phrase] = set()
    for chain in chains.values():
        long = sum(len(line.text.split()) >= 5 for line in chain[:-1])
        wrapped = sum(line.text[0].islower() or is_unfinished(before.text) for before, line in pairwise(chain))
        widths = [line.right - chain[0].left for line in chain[:-1]]
        is_filled = len(chain) > 2 and min(widths) > 0.8 * max(widths) and chain[-1].text.endswith(".")
        if long * 2 >= len(chain) and (wrapped * 3 >= len(chain) or is_filled):
            found.update(chain)
    return found


def _may_be_cells(left: Phrase, right: Phrase, near: Neighbours, prose: set[Phrase]) -> bool:
    def is_text(phrase: Phrase) -> bool:
        return phrase in prose or opens_item(phrase.text)

    def heads_text(phrase: Phrase) -> bool:
        below = near.between(phrase.base, phrase.base + 3.5 * phrase.size)
        under = (other for other in below if other.overlaps(phrase.left, phrase.right))
        first = next((other for other in under if other.bold != phrase.bold or other.size < 0.9 * phrase.size), None)
        return phrase.bold and first is not None and is_text(first) and abs(first.left - phrase.left) < 2 * first.size

    are_texts = (is_text(left) or heads_text(left)) and (is_text(right) or (right.bold and heads_text(left)))
    are_lead_ins = left.text.endswith(":") and right.text.endswith(":")
    are_labelled = split_label(left.text) and (split_label(right.text) or right.text.endswith(":"))
    differ_in_size = max(left.size, right.size) > 1.6 * min(left.size, right.size)
    return not (are_texts or are_lead_ins or are_labelled or differ_in_size or _are_captioned(left, right, near))


def _are_captioned(left: Phrase, right: Phrase, near: Neighbours) -> bool:
    """Whether both are fields of a form, or of a row of cards, each with its caption below it."""

    def caption(phrase: Phrase) -> str:
        above, below = near.above(phrase), near.below(phrase)
        if above and ((is_caption(above.text) and phrase.text.endswith(")")) or is_card(above, phrase)):
            return phrase.text
        if below and (is_caption(below.text) or is_card(phrase, below)):
            return below.text
        return phrase.text if is_caption(phrase.text) else ""

    return "" != caption(left) != caption(right) != ""


def is_card(figure: Phrase, caption: Phrase) -> bool:
    return figure.size > 1.5 * caption.size and has_digit(figure.text[:2])


def _share_band(left: Phrase, right: Phrase, page: Page) -> bool:
    """Whether rules or a shaded band run close above and below both."""

    def nearest(top: float, bottom: float) -> float | None:
        edges = (
            edge.at for edge in page.edges_between(top, bottom) if edge.start < left.right and right.left < edge.end
        )
        return min((abs(at - left.middle) for at in edges), default=None)

    reach = 3.2 * left.size
    above, below = nearest(left.middle - reach, left.middle), nearest(left.middle, left.middle + reach)
    return above is not None and below is not None and above + below < 4 * left.size


def _are_written_as_row(left: Phrase, right: Phrase, by_order: dict[int, Phrase], prose: set[Phrase]) -> bool:
    """Whether the file goes from one to the other with nothing between but the other lines of their cells."""
    if not -1 <= right.order - left.order <= _CELL_LINES:
        return False
    between = [by_order[order] for order in range(left.order + 1, right.order) if order in by_order]
    is_in_paragraph = right in prose and right.text[0].islower() and not between and len(right.text.split()) > 4
    is_beside_text = is_in_paragraph or (left in prose and (len(right.text) > 12 or len(between) > 1))
    are_cell_lines = all(
        other.overlaps(cell.left, cell.right) and other.bold == cell.bold
        for other in between
        for cell in [left if other.left < left.right else right]
    )
    is_near = all(abs(other.base - left.base) < 1.5 * _CELL_LINES * left.size for other in between)
    return are_cell_lines and is_near and not is_beside_text and not (between and opens_item(left.text))


def _runs_down(pairs: list[Tie]) -> Iterator[list[Tie]]:
    """The pairs that stand level, in runs where each is right below the one before."""
    runs: list[list[Tie]] = []
    for left, right in pairs:
        if abs(left.base - right.base) > 0.25 * left.size:
            continue
        for run in list(runs):
            if left.base - run[-1][0].base > 4 * left.size:
                runs.remove(run)
                yield run
        below = (run for run in runs if run[-1][0].overlaps(left.left, left.right))
        run = next((run for run in below if run[-1][1].overlaps(right.left, right.right)), [])
        runs += [] if run else [run]
        run.append((left, right))
    yield from runs


def _are_labels_and_values(run: list[Tie]) -> bool:
    """Some programs write a table column by column, so that only its content tells it from two lists."""
    texts = [(left.text, right.text) for left, right in run]
    stand_alone = sum(opens_item(text) or split_label(text) is not None for pair in texts for text in pair)
    labels = sum((is_label(left) or len(left) < 20) and not starts_midway(left) for left, _ in texts)
    figures = sum(has_digit(right) and not starts_midway(right) for _, right in texts)
    marked = sum((left.bold and not right.bold) or left.text.endswith(":") for left, right in run)
    is_table = labels >= 0.8 * len(run) and (figures >= 0.5 * len(run) or marked >= 0.8 * len(run))
    return len(run) >= 3 and stand_alone <= 0.25 * len(run) and is_table
