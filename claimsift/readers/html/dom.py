"""Small questions and changes that every step asks of HTML elements."""

from typing import Any

CELL_ROLES = {"cell", "gridcell"}


def text_of(element: Any) -> str:
    return " ".join(element.text_content().split())


def roles(element: Any) -> set[str]:
    return set(element.get("role", "").lower().split())


def is_cell(element: Any) -> bool:
    return element.tag in ("td", "dd") or bool(CELL_ROLES & roles(element))


def set_text(element: Any, text: str) -> None:
    del element[:]
    element.text = text


def drop(element: Any) -> None:
    if element.getparent() is not None:
        element.drop_tree()
