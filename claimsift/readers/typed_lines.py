"""The layout of typed lines: paragraphs, headings, bullets, `Label: value` and columns set with tabs or spaces."""

import re

from claimsift.readers.laid_out_pairs import grouped
from claimsift.readers.line_kinds import BULLET, is_label, is_prose, split_label, tidy, without_marks
from claimsift.readers.tree import Node

_RULE = re.compile(r"[-=_*~#+|` ]{3,}")
GAP = re.compile(r"\t| {3,}|(?<!\.)\.{4,}| \| ")
_ROW_BREAK = re.compile(r"; | \| |\t")
_WRAP_WIDTH = 55  # a shorter line was ended on purpose
_DEEPEST_NESTING = 20


def text_layout(text: str) -> Node:
    lines = text.splitlines()
    nodes: list[Node] = []
    parents: list[tuple[int, Node]] = []  # lines that end in a colon, with their indents
    last = ""
    for index, raw in enumerate(lines):
        line = without_marks(tidy(raw))
        after = lines[index + 1].strip() if index + 1 < len(lines) else ""
        if not line or _RULE.fullmatch(line):
            last = ""
            continue
        indent = _indent(raw)
        while parents and indent <= parents[-1][0]:
            parents.pop()
        siblings = parents[-1][1].children if parents else nodes
        if pairs := _labelled_parts(raw):
            siblings += pairs
        elif cells := _cells(raw, line):
            _add_row(siblings, cells, indented=indent > 0)
        elif _continues_text(siblings, last, line):
            siblings[-1].children.append(Node(text=line))
        elif line.endswith(":") and is_label(line) and after and _indent(lines[index + 1]) > indent:
            siblings.append(Node("pair", BULLET.sub("", line, count=1) if BULLET.match(line) else line))
            parents = [*parents[-_DEEPEST_NESTING:], (indent, siblings[-1])]
        else:
            siblings.append(_heading_or_text(line, after, opens_paragraph=not last))
        last = line
    return grouped(_joined(nodes))


def _labelled_parts(raw: str) -> list[Node]:
    """The parts of a line such as "Weight: 187 g; Colour: red", and none for any other line."""
    parts = _ROW_BREAK.split(raw.strip())
    return [Node(text=tidy(part)) for part in parts] if len(parts) > 1 and all(map(split_label, parts)) else []


def _cells(raw: str, line: str) -> list[Node]:
    """The cells of a line that is set in columns, and none for any other line."""
    cells = [without_marks(tidy(cell)).strip(". ") for cell in GAP.split(raw.strip(" |")) if cell.strip(" .")]
    if len(cells) < 2 or not is_label(cells[0]) or BULLET.match(line) or split_label(cells[0]) or is_prose(line):
        return []
    return [Node(text=cell) for cell in cells]


def _continues_text(siblings: list[Node], last: str, line: str) -> bool:
    return bool(last and siblings) and siblings[-1].kind == "text" and runs_on(last, line)


def _heading_or_text(line: str, after: str, *, opens_paragraph: bool) -> Node:
    if not _is_heading(line, after, opens_paragraph=opens_paragraph):
        return Node(text=line)
    return Node("heading", line.strip("[]=# "), level=2 if line.isupper() or _RULE.fullmatch(after) else 3)


def _add_row(nodes: list[Node], row: list[Node], *, indented: bool) -> None:
    """Add the row to the table above if it is as wide, counting an empty corner, or else start a new table."""
    rows = nodes[-1].rows if nodes else []
    if len(rows) == 1 and len(rows[0]) == len(row) - 1 and nodes[-1].style == "indented":
        rows[0].insert(0, Node())
    if rows and len(rows[0]) == len(row):
        rows.append(row)
    else:
        nodes.append(Node("table", rows=[row], style="indented" if indented else ""))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _joined(nodes: list[Node]) -> list[Node]:
    """Put wrapped lines, which wait as the children of their first line, back together."""
    for node in nodes:
        if node.kind == "text":
            node.text, node.children = " ".join(node.lines()), []
        node.children = _joined(node.children)
    return nodes


def runs_on(last: str, line: str) -> bool:
    if not line or BULLET.match(line) or split_label(line) or re.match(r"\d{1,2}[.)] ", line):
        return False
    if last.endswith(":") or (last.endswith((".", "!", "?")) and len(last) > 120):
        return False
    continues = (line.split()[0].islower() and len(last.split()) > 4) or last.endswith(",")
    return continues or (len(last) >= _WRAP_WIDTH and not split_label(last))


def _is_heading(line: str, after: str, *, opens_paragraph: bool) -> bool:
    if not is_label(line) or split_label(line) or BULLET.match(line) or line.endswith((":", ".", ",")):
        return False
    if _RULE.fullmatch(after) or re.fullmatch(r"\[.+\]|==.+==", line):
        return True
    has_figure = any(map(str.isdigit, re.sub(r"^[\d.]+ ", "", line)))
    introduces = not after or bool(split_label(after) or BULLET.match(after) or GAP.search(after) or is_prose(after))
    return not has_figure and len(line.split()) <= 6 and introduces and (opens_paragraph or line.isupper())
