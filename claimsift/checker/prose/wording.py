"""Passages worded so that a model trained on sentences can read them."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from claimsift.documents import Passage
from claimsift.language.lexicon import usual_tag

Answer = Literal["yes", "no", "unknown"]

_ANSWERS: dict[str, Answer] = {
    **dict.fromkeys(("yes", "true", "✓", "✔"), "yes"),
    **dict.fromkeys(("no", "false", "none", "✗", "✘"), "no"),
    **dict.fromkeys(("null", "unknown", "n/a", "unspecified"), "unknown"),
}
_KEY_JOINT = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
# Headings made of these say nothing about the rows under them.
_EMPTY_WORDS = frozenset("attributes properties details info information data fields items general misc other".split())


def answer_of(passage: Passage) -> Answer | None:
    """What a row says, if all it says is yes, no or that it does not know."""
    return _ANSWERS.get(passage.text.strip(" .").lower()) if passage.label else None


def topic_of(passage: Passage) -> str:
    return passage.subject or passage.title


def spaced(key: str) -> str:
    """Turn a programmer's key into words: "dryWeight" and "dry_weight" are "dry weight"."""
    words = _KEY_JOINT.sub(" ", key).split()
    return " ".join(word.lower() if word.istitle() and " " not in key and len(words) > 1 else word for word in words)


def sentence_of(passage: Passage) -> str:
    """One passage as a sentence that names its attribute."""
    text = " ".join(passage.text.split())
    if passage.label or passage.tabular:
        label = spaced(passage.label)
        known = _EMPTY_WORDS | set(label.lower().split())
        heading = " ".join(word for word in spaced("".join(passage.headings[-1:])).split() if word.lower() not in known)
        column = f" ({passage.column})" if passage.column else ""
        answer = answer_of(passage)
        if answer in ("yes", "no"):
            verbs = ("is", "is not") if usual_tag(label.lower()) in ("JJ", "VBN") else ("has", "has no")
            text = f"It {verbs[answer == 'no']} {label}{column}" + (f" ({heading})" if heading else "")
        elif name := f"{heading} {label}{column}".strip():
            text = f"{name}: {'not stated' if answer else text}"
    return _closed(text)


def window_of(passages: Sequence[Passage]) -> str:
    """Join passages into one text. Each document opens with its topic, which tells who "he" or "it" is."""
    sentences: list[str] = []
    for topic, group in groupby(passages, topic_of):
        members = list(group)
        if topic and not members[0].text.startswith(topic):
            sentences.append(_closed(topic))
        for heading, section in groupby(members, _prose_heading):
            sentences += [f"{heading}:"] if heading else []
            sentences += map(sentence_of, section)
    return " ".join(sentences)


def _prose_heading(passage: Passage) -> str:
    return "" if passage.label or passage.tabular else spaced("".join(passage.headings[-1:])).rstrip(":")


def _closed(text: str) -> str:
    return text if text.rstrip("\"'”’)").endswith((".", "!", "?", ":", "。")) else f"{text}."
