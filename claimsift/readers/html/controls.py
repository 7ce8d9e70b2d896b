"""Form controls as the text that they show: a box that is ticked or not, and the options on offer."""

from typing import Any

from claimsift.readers.boxes import TICKED, UNTICKED
from claimsift.readers.html.dom import drop, is_cell, roles, set_text, text_of

_LONGEST_CONTACT_FORM = 3000  # characters; some sites wrap the whole page in a form
_MOST_OPTIONS = 20  # a longer menu lists countries or years
_LONGEST_OPTION = 80  # characters


def resolve_controls(root: Any) -> None:
    _drop_contact_forms(root)
    _show_boxes(root)
    _show_menus(root)
    _list_option_buttons(root)


def _drop_contact_forms(root: Any) -> None:
    for form in root.xpath("//form[.//input[@type='password' or @type='email' or @type='tel']][not(.//h1)]"):
        if len(text_of(form)) < _LONGEST_CONTACT_FORM and form.find(".//table") is None:
            drop(form)


def _show_boxes(root: Any) -> None:
    for box in root.xpath("//input[@type='checkbox' or @type='radio' or @type='CHECKBOX']"):
        if _states_fact(box):
            _show(box, f" {UNTICKED if box.get('checked') is None else TICKED} ")
        elif box.getparent() is not None:
            box.tag = "br"  # a choice that is the visitor's to make: its label is one option among others
    for box in root.xpath("//*[@role='checkbox'][@aria-checked][not(ancestor::form)]"):
        _show(box, f" {TICKED if box.get('aria-checked') == 'true' else UNTICKED} {text_of(box)}")


def _show_menus(root: Any) -> None:
    for menu in list(root.iter("select")):
        options = [text_of(option) for option in menu.iter("option") if option.get("value") != ""]
        if menu.get("disabled") is not None:
            _show(menu, " ".join(map(text_of, menu.xpath(".//option[@selected]"))))
        elif len(options) <= _MOST_OPTIONS and not all(map(str.isdigit, options)):
            _show(menu, f" {', '.join(options)} ")


def _list_option_buttons(root: Any) -> None:
    """Three or more buttons side by side are the options on offer, such as sizes."""
    for group in dict.fromkeys(button.getparent() for button in root.iter("button")):
        buttons = [child for child in group if child.tag == "button" and _is_option(child)]
        for button in buttons if len(buttons) > 2 else []:
            button.tag = "li"


def _states_fact(box: Any) -> bool:
    """Whether the box records an answer, as on a checklist, and is not for the visitor to tick."""
    if box.get("readonly") is not None or (is_cell(box.getparent()) and not box.xpath("ancestor::form")):
        return True
    if box.get("disabled") is not None:
        return box.get("type") != "radio" or not box.xpath("ancestor::form | ancestor::fieldset//input[not(@disabled)]")
    return not box.xpath("ancestor::form") and all(box.get(name) is None for name in ("id", "class", "form"))


def _is_option(button: Any) -> bool:
    opens_section = button.get("aria-expanded") or button.get("aria-controls") or "tab" in roles(button)
    return not opens_section and button.get("type") != "submit" and 0 < len(text_of(button)) <= _LONGEST_OPTION


def _show(element: Any, text: str) -> None:
    element.tag = "output"
    set_text(element, text)
