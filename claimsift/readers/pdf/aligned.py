"""Find the tables that are not ruled into cells: rows of phrases that line up below each other."""

from collections.abc import Iterator
from dataclasses import replace

from claimsift.language.words import has_digit
from claimsift.readers.line_kinds import is_figure, is_label, is_prose
from claimsift.readers.pdf.geometry import Line, Neighbours, Page, Phrase, are_bold, box_of, lines_of
from claimsift.readers.pdf.ties import prose_lines, ties_of
from claimsift.readers.pdf.wrapping import is_unfinished, opens_item, starts_midway
from claimsift.readers.pdf.written import wrapped_rows

_RECENT_ROWS = 25  # with as many from the top, enough to tell whether a line belongs to a table
_RECENT_PHRASES = 300
_WIDEST_GAP = 3.6  # between two rows, in sizes of their type
_MOST_HEADER_ROWS = 6
_MOST_LONE_PHRASES = 4  # between two rows of one table
_MARGIN = 5  # points round a table, within which a stray phrase belongs to it
# In sizes of the type:
_LARGER_ABOVE, _LARGER_BELOW = 1.15, 1.2  # type so much larger is a heading or starts another table
_CLOSE, _APART = 0.8, 1.9  # the space above a table's further line, and between rows of two tables


def aligned_tables(phrases: list[Phrase], page: Page) -> Iterator[list[Line]]:
    """The lines of each table."""
    near = Neighbours(phrases)
    finder = _Finder(near, page)
    for phrase in near.phrases:
        if phrase in finder.rows and phrase not in finder.taken:
            lines = finder.table_from(phrase)
            if finder.is_table(lines):
                yield lines
            else:
                finder.release(lines, but=finder.rows[phrase])


class _Finder:
    def __init__(self, near: Neighbours, page: Page) -> None:
        self.near = near
        self.page = page
        self.taken: set[Phrase] = set()
        self.rows: dict[Phrase, set[Phrase]] = {}  # the phrases that each is tied to, and itself
        self.prose = prose_lines(near)
        wrapped = wrapped_rows(near.phrases)
        for number, row in enumerate(wrapped, 1):
            self.prose.difference_update(row)
            for phrase in row:
                phrase.row = number
        for tied in (*wrapped, *(tie for tie in ties_of(near, page, self.prose) if not tie[0].row and not tie[1].row)):
            whole = set(tied).union(*(self.rows.get(phrase, ()) for phrase in tied))
            self.rows.update(dict.fromkeys(whole, whole))

    def table_from(self, first: Phrase) -> list[Line]:
        """The table whose uppermost row holds this phrase."""
        held = self._take({first})
        rows = [_side_by_side(held)]
        pending: list[Phrase] = []  # lone lines, which belong to the table if more rows follow
        while line := self._next_line(held[-_RECENT_PHRASES:], pending):
            del rows[_RECENT_ROWS:-_RECENT_ROWS]
            cells = _side_by_side(line)
            is_row = len(cells) > 1 and self._is_tied(line)
            is_header = len(rows) < _MOST_HEADER_ROWS and _are_bold_like(first, [*held, *line])  # its cells may span
            if not (is_header or _keeps_to_columns(line, is_row, rows, after_break=bool(pending))):
                break
            if is_header or is_row or (not pending and all(self._goes_on(phrase, held, rows) for phrase in line)):
                held += self._take({*pending, *line})
                rows += [cells] if is_row else []
                pending = []
            elif len(pending) < _MOST_LONE_PHRASES:
                pending += line
            else:
                break
        held += self._take(self._strays_within(held))
        while line := self._line_above(held, rows):
            held += self._take(set(line))
        return lines_of(held)

    def is_table(self, lines: list[Line]) -> bool:
        """Tell a table from texts side by side, and from the scattered labels of a drawing."""
        rows = [line for line in lines if len(line) > 1 and self._is_tied(line)]
        first = min((line[0] for line in lines), key=lambda phrase: phrase.left)
        labels = [line[0] for line in lines if line[0].left < first.right]
        are_labels_prose = sum(label in self.prose for label in labels) * 2 > len(labels)
        if are_labels_prose and not all(map(_holds_figures, rows)):
            return False
        if len(rows) > 1 or labels[0].row:
            return any(any(map(str.isalpha, phrase.text)) for line in lines for phrase in line)
        return self._is_lone_row(lines, labels)

    def _is_lone_row(self, lines: list[Line], labels: Line) -> bool:
        """True if a single row is a label with its values."""
        values = [phrase for line in lines for phrase in line if phrase not in labels]
        is_code = len(labels[0].text) < 8 and any(len(value.text.split()) > 3 for value in values)
        if len(labels) > 3 or not (is_label(labels[0].text) or is_code):
            return False
        are_figures = all(has_digit(phrase.text) for phrase in values)
        is_pair = max(map(len, lines)) <= 2 and not are_bold(values)
        opens_page = labels[0] in lines_of(self.near.phrases[:20])[0]  # as the last row of the page before may
        return is_pair or are_figures or opens_page or are_bold(lines[0])

    def _is_tied(self, line: Line) -> bool:
        return any(phrase in self.rows for phrase in line)

    def _strays_within(self, held: list[Phrase]) -> set[Phrase]:
        box = box_of(held)
        within = self._free(box.top, box.bottom, box.left, box.right)
        return {phrase for phrase in within if box.left - _MARGIN < phrase.left and phrase.right < box.right + _MARGIN}

    def release(self, lines: list[Line], but: set[Phrase]) -> None:
        """Let other tables have these lines, except the row that led to none."""
        self.taken -= {phrase for line in lines for phrase in line} - but

    def _take(self, phrases: set[Phrase]) -> Line:
        found = self._with_ties(phrases)
        self.taken.update(found)
        return found

    def _with_ties(self, phrases: set[Phrase]) -> Line:
        found = phrases.union(*(self.rows.get(phrase, ()) for phrase in phrases)) - self.taken
        return sorted(found, key=lambda phrase: (phrase.left, phrase.base))

    def _free(self, top: float, bottom: float, left: float, right: float) -> list[Phrase]:
        near = self.near.between(top, bottom)
        return [phrase for phrase in near if phrase not in self.taken and phrase.overlaps(left, right)]

    def _next_line(self, held: list[Phrase], pending: list[Phrase]) -> Line:
        box = box_of(held)
        last = max((*held, *pending), key=lambda phrase: phrase.middle)
        is_header = all(phrase.bold for phrase in held)  # the names of sections may stand below it, further left
        gap = _WIDEST_GAP * last.size * (1.5 if is_header else 1)
        below = self._free(last.middle - 0.5 * last.size, last.middle + gap, box.left, box.right)
        below = [phrase for phrase in below if phrase not in pending]
        return self._with_ties(set(lines_of(below)[0])) if below else []

    def _goes_on(self, phrase: Phrase, held: list[Phrase], rows: list[Line]) -> bool:
        """Whether a lone phrase is a further line of the cell above it."""
        above = self.near.above(phrase)
        if phrase.left >= _labels_end(rows) and self._is_in_band(phrase, rows[-1][0]):
            return True
        if above not in held or above is None or not phrase.is_as_large_as(above) or phrase.bold > above.bold:
            return False
        if phrase.left >= _labels_end(rows):
            return True
        return not opens_item(phrase.text) and (starts_midway(phrase.text) or is_unfinished(above.text))

    def _is_in_band(self, phrase: Phrase, label: Phrase) -> bool:
        """Whether the next rule below a row's label is just below this phrase."""
        edges = self.page.edges_between(label.middle, phrase.base + phrase.size)
        below = [edge.at for edge in edges if edge.start < label.right and phrase.left < edge.end]
        return bool(below) and below[0] > phrase.middle

    def _line_above(self, held: list[Phrase], rows: list[Line]) -> Line:
        """A further line of the header, or the start of a value whose label is centred beside it."""
        box, size = box_of(held), max(phrase.size for phrase in rows[0])
        above = self._free(box.top - 2 * size, box.top, box.left, box.right)
        line = lines_of(above)[-1] if above else []
        if not line or any(p.size > _LARGER_ABOVE * size or p.right > box.right + 3 * size for p in line):
            return []
        is_close = box.top - line[0].base < _CLOSE * size
        if line[0].left < _labels_end(rows):
            is_at_first_row = box.top > rows[0][0].middle - size
            return line if is_close and is_at_first_row and self._names_section(line[0], rows) else []
        return line if self._belongs_above_values(line[0], rows, box.top, is_close) else []

    def _names_section(self, phrase: Phrase, rows: list[Line]) -> bool:
        """True for a plain, outdented name above a table of two columns."""
        is_outdented = phrase.left < rows[0][0].left - 2
        is_name = is_label(phrase.text) and not phrase.bold and phrase not in self.prose
        return is_outdented and is_name and max(map(len, rows)) == 2

    def _belongs_above_values(self, phrase: Phrase, rows: list[Line], top: float, is_close: bool) -> bool:
        widest = max(rows, key=len)
        if is_prose(phrase.text) or (phrase in self.prose and len(widest) > 2):
            return False
        edges = self.page.edges_between(phrase.middle, top + 1)
        is_underlined = any(edge.start < phrase.centre < edge.end for edge in edges)
        if len(widest) <= 2:  # the first line of a value
            return is_close and not is_underlined and phrase.bold == widest[-1].bold
        return is_close or is_underlined or _stays_in_column(phrase, rows) or phrase.bold


def _are_bold_like(model: Phrase, phrases: Line) -> bool:
    return all(phrase.bold and phrase.is_as_large_as(model) for phrase in phrases)


def _keeps_to_columns(line: Line, is_row: bool, rows: list[Line], *, after_break: bool) -> bool:
    if is_row:
        return _fits(_side_by_side(line), rows, after_break=after_break)
    return all(_stays_in_column(phrase, rows) for phrase in line)


def _side_by_side(row: Line) -> Line:
    """A row with one phrase for each cell: its first line, as wide as its widest."""
    cells: Line = []
    for phrase in row:
        if cells and phrase.left < cells[-1].right - 1:
            top = min(cells[-1], phrase, key=lambda line: line.base)
            cells[-1] = replace(top, left=cells[-1].left, right=max(cells[-1].right, phrase.right))
        else:
            cells.append(phrase)
    return cells


def _labels_end(rows: list[Line]) -> float:
    """Where the first column ends."""
    first = min((row[0] for row in rows), key=lambda phrase: phrase.left)
    return max(row[0].right for row in rows if row[0].left < first.right or row[0] is first)


def _values_start(rows: list[Line]) -> float:
    end = _labels_end(rows)
    return min((phrase.left for row in rows for phrase in row if phrase.left >= end), default=end)


def _stays_in_column(phrase: Phrase, rows: list[Line]) -> bool:
    """Whether a lone phrase may be a section's name or part of a cell, and is no heading or paragraph."""
    size = max(cell.size for row in rows[-3:] for cell in row)
    crosses = phrase.left < _labels_end(rows) and phrase.right > _values_start(rows) + size
    is_pairs_heading = phrase.bold and all(len(row) == 2 and not row[0].bold for row in rows[-2:])
    is_below_header = all(cell.bold for cell in rows[-1]) and not phrase.bold  # which may be set smaller
    return not crosses and not is_pairs_heading and phrase.size <= size * (1.5 if is_below_header else 1.12)


def _fits(line: Line, rows: list[Line], *, after_break: bool) -> bool:
    """True if a row has the columns of those above it, and does not head a new table."""
    has_body, size = any(map(_holds_figures, rows)), line[0].size
    is_larger = size > _LARGER_BELOW * max(cell.size for cell in rows[-1])
    if is_larger and (has_body or len(rows) > 3):
        return False
    is_apart = after_break or line[0].base - rows[-1][0].base > _APART * size
    if has_body and is_apart and _looks_like_header(line, rows):
        return False
    is_left_of_first_row = line[0].right < rows[0][0].left
    if not has_body and len(rows) < 4 and len(line) > 2:  # still in the header, whose cells may span
        return not is_apart or len(rows[-1]) > 2 or is_left_of_first_row
    is_below_captions = len(rows) == 1 and len(line) <= len(rows[0]) and is_left_of_first_row
    return not is_below_captions and _has_same_columns(line, rows, is_apart)


def _looks_like_header(line: Line, rows: list[Line]) -> bool:
    turns_bold = are_bold(line[1:]) and not are_bold(rows[-1][1:])
    has_label = line[0].left < _labels_end(rows)
    return (turns_bold or not has_label) and not _holds_figures(line)


def _has_same_columns(line: Line, rows: list[Line], is_apart: bool) -> bool:
    if is_apart and len(line) > 2 * max(map(len, rows)):
        return False
    label, value = line[:2]
    if label.left >= _labels_end(rows):  # the row has no label
        return True
    crosses_values = label.right > _values_start(rows) + label.size and value.left > rows[-1][:2][-1].right
    crosses_labels = value.left < _labels_end(rows) - label.size and label.right > rows[0][0].left
    return not crosses_values and not (is_apart and crosses_labels)


def _holds_figures(row: Line) -> bool:
    """Whether a row has numbers that are not the years of a header."""
    texts = (cell.text.strip("()") for cell in row[1:])
    return any(is_figure(text) and not (len(text) == 4 and text.startswith(("19", "20"))) for text in texts)
