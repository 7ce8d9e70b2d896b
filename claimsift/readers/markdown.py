"""Markdown, with tables and front matter."""

import re
from functools import cache
from typing import Any

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers import outline
from claimsift.readers.catalogue import key_of, record_document
from claimsift.readers.decoding import decode
from claimsift.readers.html import elements
from claimsift.readers.line_kinds import split_label
from claimsift.readers.tree import Node

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(.*?)\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL)
_SITE_KEYS = set(
    "draft menu layout slug permalink aliases weight tags categories template nav navorder order toc sidebar "
    "sidebarposition sidebarlabel id type lang keywords date lastmod author parent redirectfrom".split()
)
_BREAK = "<br />\n"


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    parser.add_render_rule("softbreak", _soft_break)
    return parser


def _soft_break(_: Any, tokens: list[Any], index: int, *__: Any) -> str:
    """Lines of a paragraph run on, unless the next one is `Label: value`."""
    following = ""
    for token in tokens[index + 1 : index + 12]:
        if token.type == "softbreak":
            break
        following += token.content
    return _BREAK if following[:1] != following[:1].lower() and split_label(following) else "\n"


def read(data: bytes) -> list[Document]:
    return read_string(decode(data))


def read_string(text: str) -> list[Document]:
    document, body = _front_matter(text)
    body = re.sub(r"\{\{[<%][^{}\n]{0,500}[>%]\}\}|\{%[^{}\n]{0,500}%\}|\{#[\w-]{1,80}\}", "", body)  # site generators
    body = re.sub(r"\{:[^{}\n]{0,200}\}|(?m:^ *\]\(\S+\) *$)", "", body)  # attributes, and ends of broken links
    body = re.sub(r"(?m)^\[\^\w{1,20}\]: |\[\^\w{1,20}\]", "", body)
    root = elements.fragment(_parser().render(body))
    if heading := opening_heading(root):
        document.names = list(dict.fromkeys([heading, *document.names]))
        document.title = document.title or heading
    return outline.documents(root, document)


def opening_heading(root: Node) -> str:
    """The heading that stands above all the others, if there is one."""
    nodes = root.children if root.kind == "box" else [root]
    headings = [node for node in nodes if node.kind == "heading"]
    if not headings or (headings[0].level > 1 and headings[0] is not nodes[0]):
        return ""
    outranks = all(other.level > headings[0].level for other in headings[1:])
    return headings[0].text if outranks or headings[0].level == 1 else ""


def _front_matter(text: str) -> tuple[Document, str]:
    import tomllib

    from claimsift.readers.yaml import load_yaml

    found = _FRONT_MATTER.match(text)
    try:
        fields = found and (tomllib.loads(found[2]) if found[1] == "+++" else next(iter(load_yaml(found[2])), None))
    except (InputError, tomllib.TOMLDecodeError):
        fields = None  # a rule above the text, or settings that a person can still read as text
    if not found or not isinstance(fields, dict):
        return Document("", []), text
    facts = {key: value for key, value in fields.items() if not _is_site_setting(str(key), value)}
    document = record_document([((), facts)], "front matter")
    document.blocks = [block for block in document.blocks if key_of(block.label) != "title"]
    return document, text[found.end() :]


def _is_site_setting(key: str, value: Any) -> bool:
    is_mass = key_of(key) == "weight" and any(map(str.isalpha, str(value or "")))
    return key_of(key) in _SITE_KEYS and not is_mass
