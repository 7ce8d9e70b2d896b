"""A fitted model marks the details, the opinions and the subject's names in an answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from claimsift.claims.markup import overlap
from claimsift.claims.sentences import Sentence
from claimsift.documents import Span
from claimsift.language.lexicon import usual_tag
from claimsift.language.values import find_values
from claimsift.language.words import FUNCTION_WORDS
from claimsift.models.marked_text import MarkedPair
from claimsift.models.outputs import CONTINUES, DETAIL, NAME, OPENS, OPINION, OUTSIDE, shares
from claimsift.models.span_model import SpanModel

_WORD = re.compile(r"[^\s—]+")
_EDGES = re.compile(r"(?s)[\s\"“‘(\[*_,;:]*(.*?)[\s\"“”,;:.!?…*_–-]*")
_WORDS_AT_ONCE = 160
_QUESTION_WORDS = 60
_LIKELY = 0.5
_WORTH_CHECKING = 0.15  # in a sentence with no other detail: it is worse to miss a fact than to check small talk
_WORTH_CHECKING_FIGURE = 0.03
_SURELY_OPINION = 0.7


@dataclass
class Marks:
    """What was found in one sentence. The spans count in its plain text."""

    details: list[Span] = field(default_factory=list)
    opinions: set[Span] = field(default_factory=set)  # those of the details that no source could settle
    names: list[Span] = field(default_factory=list)


@dataclass
class Stretch:
    """Some sentences that the model reads together, after the question."""

    pair: MarkedPair
    words: list[list[Span]]  # for each sentence, in its plain text


class Tagger:
    def __init__(self, model: SpanModel) -> None:
        self.model = model

    def mark(self, answers: Sequence[tuple[str, Sequence[Sentence]]]) -> list[tuple[list[Span], list[Marks]]]:
        """For each (question, sentences): the names in the question, and the marks of each sentence."""
        stretches = [list(stretches_of(question, sentences)) for question, sentences in answers]
        outputs = iter(self.model.read([stretch.pair for own in stretches for stretch in own]))
        results = []
        for (question, sentences), own in zip(answers, stretches, strict=True):
            asked: list[Span] = []
            marks: list[Marks] = []
            for stretch, output in zip(own, outputs, strict=False):
                asked = asked or _names(question, stretch.pair.first_spans, output.first)
                rows = np.split(output.second, np.cumsum([len(words) for words in stretch.words])[:-1])
                for words, scores in zip(stretch.words, rows, strict=True):
                    marks.append(_marks(sentences[len(marks)].plain.text, words, np.nan_to_num(scores)))
            results.append((asked, marks))
        return results


def stretches_of(question: str, sentences: Sequence[Sentence]) -> Iterator[Stretch]:
    asked = tuple(word.span() for word in _WORD.finditer(question))[:_QUESTION_WORDS]
    question = question[: asked[-1][1]] if asked else ""
    text = ""
    spans: tuple[Span, ...] = ()
    words: list[list[Span]] = []
    for sentence in sentences:
        own = [word.span() for word in _WORD.finditer(sentence.plain.text)]
        if words and len(text.split()) + len(own) > _WORDS_AT_ONCE:
            yield Stretch(MarkedPair(question, text, asked, spans), words)
            text, spans, words = "", (), []
        text += sentence.prefix
        spans += tuple((len(text) + start, len(text) + end) for start, end in own)
        text += sentence.plain.text + (" " if sentence.plain.text.endswith((".", "!", "?")) else " | ")
        words.append(own)
    if words:
        yield Stretch(MarkedPair(question, text, asked, spans), words)


def _marks(text: str, words: Sequence[Span], scores: np.ndarray) -> Marks:
    marks = Marks(names=_names(text, words, scores))
    tags, opinion = shares(scores[:, DETAIL]), shares(scores[:, OPINION])[:, 1]
    least = _WORTH_CHECKING_FIGURE if _has_figure(text, marks.names) else _WORTH_CHECKING
    likeliest = float(1 - tags[:, OUTSIDE].min(initial=1))
    runs = _runs(tags, _LIKELY) or (_runs(tags, likeliest / 2) if likeliest > least else [])
    for first, last in _whole_phrases(runs, [text[slice(*word)] for word in words]):
        if span := _trimmed(text, words[first][0], words[last][1]):
            marks.details.append(span)
            if opinion[first : last + 1].mean() > _SURELY_OPINION and not re.search(r"\d", text[slice(*span)]):
                marks.opinions.add(span)
    marks.details = sorted([*marks.details, *_left_out_values(text, marks, words, 1 - tags[:, OUTSIDE])])
    return marks


def _left_out_values(text: str, marks: Marks, words: Sequence[Span], chances: np.ndarray) -> Iterator[Span]:
    """A figure beside other details is checked too, unless the model is sure that it only sets the scene."""
    for span in ((value.start, value.end) for value in find_values(text)) if marks.details else ():
        is_marked = any(overlap(span, other) for other in (*marks.details, *marks.names))
        chance = max((own for word, own in zip(words, chances, strict=True) if overlap(span, word)), default=0)
        if chance > _WORTH_CHECKING_FIGURE and not is_marked:
            yield span


def _whole_phrases(runs: Sequence[Span], words: Sequence[str]) -> list[Span]:
    """A run that breaks off, as "starts at" and the "opened" of "opened in 1931" do, goes on into the next."""
    whole: list[Span] = []
    for first, last in runs:
        if whole and _breaks_off(words[whole[-1][0] : whole[-1][1] + 1], words[whole[-1][1] + 1 : first]):
            first = whole.pop()[0]
        whole.append((first, last))
    return whole


def _breaks_off(run: Sequence[str], gap: Sequence[str]) -> bool:
    is_bare_verb = len(run) == 1 and usual_tag(run[0]) in ("VBD", "VBN")
    return (run[-1] in FUNCTION_WORDS and not gap) or (is_bare_verb and list(gap) in (["in"], ["on"]))


def _has_figure(text: str, names: Sequence[Span]) -> bool:
    return any(not any(start <= value.figure_start < end for start, end in names) for value in find_values(text))


def _names(text: str, words: Sequence[Span], scores: np.ndarray) -> list[Span]:
    runs = _runs(shares(np.nan_to_num(scores[:, NAME])), _LIKELY)
    spans = filter(None, (_trimmed(text, words[first][0], words[last][1]) for first, last in runs))
    return [(start, start + len(re.sub(r"['’]s?$", "", text[start:end]))) for start, end in spans]


def _runs(tags: np.ndarray, threshold: float) -> list[Span]:
    """The first and the last word of each run."""
    runs: list[Span] = []
    for number, tag in enumerate(tags):
        if 1 - tag[OUTSIDE] <= threshold:
            continue
        if runs and runs[-1][1] == number - 1 and tag[CONTINUES] > tag[OPENS]:
            runs[-1] = (runs[-1][0], number)
        else:
            runs.append((number, number))
    return runs


def _trimmed(text: str, start: int, end: int) -> Span | None:
    """Without the punctuation around it, but with the bracket that closes one of its own, and an inch mark."""
    inner = _EDGES.fullmatch(text, start, end)
    start, end = inner.span(1) if inner else (start, end)
    end -= text[start:end].endswith(")") and "(" not in text[start:end]
    end += text[end : end + 1] in ('"', "”") and text[end - 1].isdigit()
    return (start, end) if any(character.isalnum() for character in text[start:end]) else None
