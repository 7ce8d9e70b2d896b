"""What a judge reads: the best lines for each claim, whole, in the order of their documents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, zip_longest

from claimsift.checker.findings import Case
from claimsift.documents import Passage, Span
from claimsift.indexing.passages import values_in
from claimsift.language.arithmetic import compare, in_unit_of, is_rounding
from claimsift.language.dates import days_spanned
from claimsift.language.label_units import label_unit
from claimsift.language.names import name_key
from claimsift.language.values import CODE, DATE, Value, find_values
from claimsift.records import Detail

_USUAL_LINES = 6
_WORTH_READING = 0.02  # a line's relevance, with the usual number of lines. Asking for more lowers it steeply
_FEWEST_LINES = 2
_WORDS_A_LINE, _MOST_WORDS = 22, 330
_LONGEST_LINE, _LONGEST_HEADING = 110, 14  # words
_REFERS_BACK = re.compile(r"(?:It|Its|This|These|Those|That|They|Their|He|His|She|Her|However|Otherwise|But|Yes|No)\b")
_HARD_TO_READ = re.compile(r"[¼-¾⅐-⅞]|\d[\^⁰¹²³⁴-⁹⁻]|\d/\d|\d ?[ap]\.?m\b", re.IGNORECASE)  # fractions, powers, times
_POWER = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹⁻])")
_REACH = 20  # times
_MOST_NOTES = 6  # in one line


def claimed_values(detail: Detail) -> list[Value]:
    """The detail's values, read in their sentence, where a unit may stand in a label or after a later figure."""
    sentence, end = detail.sentence or detail.words, detail.start + len(detail.words)
    unit = label_unit(sentence[: detail.start].rpartition(": ")[0])
    return [value for value in find_values(sentence, unit) if value.figure_start < end and detail.start < value.end]


def merged(rankings: Sequence[Sequence[Passage]]) -> list[Passage]:
    """The passages for several details of one claim: each one's best line first, then each one's second."""
    best: dict[tuple[object, ...], Passage] = {}
    for passage in sorted((p for ranking in rankings for p in ranking), key=lambda p: -(p.relevance or 0)):
        best.setdefault(identity(passage), passage)
    turns = (passage for turn in zip_longest(*rankings) for passage in turn if passage)
    return [best[key] for key in dict.fromkeys(map(identity, turns))]


def lines_for(case: Case, most: int) -> list[Passage]:
    """The case's best lines: few where the best is clear, and up to `most` for each detail where it is not."""
    lines: list[Passage] = []
    words, details = 0, max(len(case.details), 1)
    least_relevance = _WORTH_READING * (_USUAL_LINES / most) ** 3
    for passage in case.passages[: most * details]:
        is_unlikely = passage.relevance is not None and passage.relevance < least_relevance
        is_full = words >= _WORDS_A_LINE * most * details
        if len(lines) < _FEWEST_LINES or not (is_unlikely or is_full):
            lines.append(passage)
            words += size_of(passage)
    days = [day for detail in case.details for day in days_spanned(detail.words)]
    lines += [p for p in case.passages if p.label in days and p not in lines]
    referring = {(p.source, p.title, p.position - 1) for p in lines[:_FEWEST_LINES] if _refers_back(p)}
    return lines + [p for p in case.passages if (p.source, p.title, p.position) in referring and p not in lines]


def taking_turns(ranked: Sequence[Sequence[Passage]]) -> list[Passage]:
    """Each list's best line, then each one's second, until the words run out."""
    lines: dict[tuple[object, ...], Passage] = {}
    words = 0
    for rank, turn in enumerate(zip_longest(*ranked)):
        for passage in filter(None, turn):
            if identity(passage) not in lines and (rank == 0 or words + size_of(passage) <= _MOST_WORDS):
                lines[identity(passage)] = passage
                words += size_of(passage)
    return list(lines.values())


def identity(passage: Passage) -> tuple[object, ...]:
    return passage.source, passage.title, passage.position, passage.label, passage.column, passage.text


def size_of(passage: Passage) -> int:
    return min(len(f"{passage.label} {passage.column} {passage.text}".split()), _LONGEST_LINE)


def _refers_back(passage: Passage) -> bool:
    return not passage.tabular and bool(_REFERS_BACK.match(passage.text))


def written(lines: Sequence[Passage], claimed: Sequence[Sequence[Value]] = ()) -> tuple[str, list[Span]]:
    """The lines as one text under their titles and headings, and where each stands in it.

    `claimed` holds, for each line, the values that its figures are to be set against.
    """
    documents = list(dict.fromkeys((line.source, line.title) for line in lines))
    order = sorted(
        range(len(lines)), key=lambda n: (documents.index((lines[n].source, lines[n].title)), lines[n].position)
    )
    text, spans, name, path = "", {}, None, ""
    for number in order:
        line = lines[number]
        if (own_name := _name_of(line)) != name:
            text, name, path = text + (f"# {own_name}\n" if own_name else "# \n" if name else ""), own_name, ""
        headings = [_cut(heading, _LONGEST_HEADING) for heading in line.headings[-2:] if heading != name]
        if (own_path := " > ".join(headings)) != path:
            text, path = text + f"[{own_path}]\n", own_path
        body = _body(line, claimed[number] if claimed else ())
        spans[number] = (len(text), len(text) + len(body))
        text += body + ("\n" if body.endswith((".", "!", "?")) else ";\n")
    return text.rstrip("\n"), [spans[number] for number in range(len(lines))]


def _name_of(line: Passage) -> str:
    """A model with a column of its own is named in its rows, so they stand under the document's title."""
    is_in_column = line.column and line.subject and name_key(line.column) in name_key(line.subject)
    return _cut((line.title if is_in_column else line.subject) or line.title, _LONGEST_HEADING)


def _body(line: Passage, claimed: Sequence[Value]) -> str:
    text, notes = line.text, [(value, note) for value in values_in(line) if (note := _note(value, claimed))]
    for value, note in reversed(notes[:_MOST_NOTES]):
        stated = text[value.start : value.end]
        # The large model goes by the first figure, and would take "6.67 kg [6.7 kg]" to refute 6.7 kg.
        is_rounded = any(other.text == note and is_rounding(other, value) for other in claimed)
        worked = f"{note} [{stated}]" if is_rounded else f"{stated} [{note}]"
        text = text[: value.start] + worked + text[value.end :]
    text = _POWER.sub("^", text)  # the tokenizer would read 10⁷ as 107
    label = f"{line.label} ({line.column})" if line.label and line.column else line.label or line.column
    return (f"{_cut(label, 2 * _LONGEST_HEADING)}: " if label else "") + _cut(
        text.replace("\n", "; "), 2 * _LONGEST_LINE
    )


def _note(stated: Value, claimed: Sequence[Value]) -> str | None:
    """The arithmetic that a model cannot do: a figure in the claim's unit, or whether the claim's bound holds."""
    comparisons = [(value, comparison) for value in claimed if (comparison := compare(value, stated))]
    if agreeing := [value for value, comparison in comparisons if comparison != "differs"]:
        return None if any(value.text == stated.text for value in agreeing) else agreeing[0].text
    for value, _ in comparisons:
        if _HARD_TO_READ.search(f"{value.text} {stated.text}"):
            return f"not {value.text}"
        if not _is_in_reach(value, stated):
            continue
        if value.bound not in ("", "up to"):
            return f"not {value.text}"
        if converted := in_unit_of(stated, value):
            return converted
    return None


def _is_in_reach(claimed: Value, stated: Value) -> bool:
    """A figure of quite another size is about something else, and a note on it would only distract."""
    if not (claimed.steps and stated.steps) or claimed.unit.offset or stated.unit.offset:
        return True
    small, large = sorted((abs(claimed.amounts[0]), abs(stated.amounts[0])))
    return large <= _REACH * small


def worked_sums(claimed: Iterable[Value], lines: Sequence[Passage]) -> Iterator[str]:
    """For a claimed value that no line gives: the sum or the difference of two stated ones that makes it."""
    stated = [
        value
        for line in lines
        for value in values_in(line)
        if value.shape == "single" and value.steps and not value.bound
    ]
    for value in claimed:
        alike = list({other.amounts: other for other in stated if other.dimension == value.dimension}.values())[:12]
        is_plain = value.shape == "single" and value.dimension not in (CODE, DATE) and value.bound in ("", "about")
        if is_plain and value.steps and all(compare(value, other) == "differs" for other in alike):
            yield from list(_sums_making(value, alike))[:1]


def _sums_making(value: Value, stated: Sequence[Value]) -> Iterator[str]:
    for pair in combinations(stated, 2):
        small, large = sorted(pair, key=lambda one: one.amounts[0])
        for word, sign in (("plus", 1), ("minus", -1)):
            result = large.amounts[0] + sign * small.amounts[0]
            if abs(result - value.amounts[0]) <= min(value.steps[0] / 2, abs(result) / 20):
                yield f"[{large.text} {word} {small.text} is {value.text}]"


def _cut(text: str, most: int) -> str:
    return " ".join(text.split()[:most])
