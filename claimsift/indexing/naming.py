"""Which of the known subjects a name means."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from claimsift.indexing.subjects import Subject
from claimsift.language.lexicon import is_common
from claimsift.language.names import (
    VARIANT_WORDS,
    are_siblings,
    looks_proper,
    marks_variant,
    name_key,
    name_spans,
    name_words,
)

_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_MOST_CANDIDATES = 300


@dataclass(frozen=True)
class _Form:
    """One spelling of a subject's name."""

    subject: Subject
    words: tuple[str, ...]
    cost: float = 0  # for what it leaves out of the name


class Names:
    """The subjects of an index or of a row's context. `mentions(subject, word)` tells if its documents hold a word."""

    def __init__(self, subjects: Iterable[Subject], mentions: Callable[[str, str], bool]) -> None:
        self.subjects = {subject.name: subject for subject in subjects}
        self.mentions = mentions
        self._by_key: dict[str, list[_Form]] = defaultdict(list)
        self._by_word: dict[str, list[_Form]] = defaultdict(list)
        self._by_opening: dict[str, set[str]] = defaultdict(set)
        for subject in self.subjects.values():
            for form in _forms(subject):
                self._by_key["".join(form.words)].append(form)
                self._by_opening[form.words[0]].add("".join(form.words))
                for word in set(form.words):
                    self._by_word[word].append(form)
        self._best = lru_cache(maxsize=4096)(self._best_matches)

    def resolve(self, name: str, nearby: str = "") -> tuple[str, ...]:
        """The subjects that a name means: none if it is unknown or ambiguous, several if they are one thing.

        `nearby` is the text around it, which may hold the rest of the name: "the diesel version of the Tundra 5".
        """
        if name in self.subjects:
            name_of_one = self._best(name)
            return tuple(dict.fromkeys([name, *(found for found, lacking in name_of_one if not lacking)]))
        around = set(name_words(nearby))
        complete = [(found, lacking) for found, lacking in self._best(name) if lacking <= around]
        plain = [found for found, lacking in complete if not lacking]
        chosen = plain or [found for found, _ in complete]
        return tuple(chosen) if all(self._are_one(chosen[0], other) for other in chosen[1:]) else ()

    def find(self, text: str) -> list[tuple[int, int]]:
        """Where a text names a known subject, or a sibling of one."""
        spans: list[tuple[int, int]] = []
        for start, end in sorted({*self._spelled_out(text), *name_spans(text)}, key=lambda s: (s[0], -s[1])):
            name = text[start:end]
            # An acronym alone is no name: "LTE" alone does not mean the "Tundra LTE".
            is_telling = " " in name or bool(re.match(r"[A-Za-z]+-?\d", name)) or (name.istitle() and len(name) > 4)
            if spans and start < spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            elif name_key(name) in self._by_key or (is_telling and (self._best(name) or self.is_sibling(name))):
                spans.append((start, end))
        return spans

    def is_sibling(self, name: str) -> bool:
        """Whether a name is another model of a known subject's family."""
        words = [word for word in name_words(name) if not word.isdigit() and word not in VARIANT_WORDS]
        return any(
            are_siblings(name, form.subject.name) and (words[0] in form.words[:3] or len({*words} & {*form.words}) > 1)
            for form in self._candidates(words)[:30]
        )

    def nearest(self, name: str, count: int = 3) -> list[str]:
        names = list(dict.fromkeys(form.subject.name for form in self._candidates(name_words(name))))
        names = names or list(self.subjects)[:_MOST_CANDIDATES]
        likeness = {other: difflib.SequenceMatcher(None, name.lower(), other.lower()).ratio() for other in names}
        return sorted((other for other in names if likeness[other] > 0.4), key=lambda n: (-likeness[n], n))[:count]

    def _spelled_out(self, text: str) -> Iterable[tuple[int, int]]:
        """Known names written in full, whatever their case and their small words."""
        tokens = list(re.finditer(r"[^\W_]+(?:['’&.][^\W_]{2,}|[&.]\w)*\+?\)?", text))
        for position, token in enumerate(tokens):
            keys = self._by_opening.get((name_words(token[0]) or [""])[0], set())
            for last in reversed(tokens[position : position + 9] if keys else []):
                name = text[token.start() : last.end()]
                name = name if "(" in name else name.removesuffix(")")
                if (
                    name_key(name) in keys
                    and last[0] != "s"
                    and (looks_proper(name) or last is not token or not is_common(name))
                ):
                    yield token.start(), token.start() + len(name)
                    break

    def _candidates(self, words: Sequence[str]) -> list[_Form]:
        """The forms that share the rarest words, most shared first."""
        shared: Counter[_Form] = Counter()
        for forms in sorted((self._by_word[word] for word in words if word in self._by_word), key=len):
            if shared and len(forms) > _MOST_CANDIDATES:
                break
            shared.update(forms[:_MOST_CANDIDATES])
        return [form for form, _ in shared.most_common()]

    def _best_matches(self, name: str) -> list[tuple[str, frozenset[str]]]:
        """The closest subjects, each with the words that the name lacks to be theirs."""
        words = name_words(name)
        spaced = [word for word in map("".join, zip(words, words[1:], strict=False)) if word in self._by_word]
        costs: dict[tuple[str, frozenset[str]], float] = {}
        endings = [form for start in range(len(words)) for form in self._by_key.get("".join(words[start:]), [])]
        for form in [*endings, *self._candidates(words + spaced)]:
            if match := self._compare(words, form, name):
                key = (form.subject.name, match[1])
                costs[key] = min(costs.get(key, 99), match[0] + form.cost)
        cheapest = min((cost for (_, lacking), cost in costs.items() if not lacking), default=99)
        return sorted(key for key, cost in costs.items() if cost <= cheapest + 0.5)

    def _compare(self, words: list[str], form: _Form, name: str) -> tuple[float, frozenset[str]] | None:
        """How far a name is from a form, and which telling words it lacks. None if it cannot mean that subject."""
        if "".join(words) == "".join(form.words):
            return 0, frozenset()
        words = _respace(words, form.words)
        shared = [word for word in words if word in form.words]
        if not _identifies(shared, words, form.words):
            return None
        before = words[: words.index(shared[0])]
        after = [word for word in words[len(before) :] if word not in shared]
        if not self._may_precede(before, form, is_owner=bool(re.match(r"\S+['’]s ", name))):
            return None
        own_words = {word for alias in (form.subject.name, *form.subject.aliases) for word in name_words(alias)}
        if any(marks_variant(word) and word not in own_words for word in after):
            return None
        omitted = len(set(form.words) - set(words))
        return 0.1 * (1 + len(before) + omitted) + 0.3 * len(after), _lacking(shared, form.words)

    def _may_precede(self, words: list[str], form: _Form, is_owner: bool) -> bool:
        """A brand may be added or misspelled, but not replaced by another."""
        if len(words) == 1 and difflib.SequenceMatcher(None, words[0], form.words[0]).ratio() >= 0.75:
            return len(words[0]) > 4
        is_unbranded = is_owner and len(words) == 1 and not is_common(form.words[0])
        return is_unbranded or all(self.mentions(form.subject.name, word) for word in words)

    def _are_one(self, first: str, second: str) -> bool:
        ours, theirs = set(name_words(first)), set(name_words(second))
        return (
            name_key(first) == name_key(second)
            or (ours <= theirs or theirs <= ours)
            and not are_siblings(first, second)
        )


def _forms(subject: Subject) -> Iterable[_Form]:
    for spelling in (subject.name, *subject.aliases):
        if words := tuple(name_words(spelling)):
            yield _Form(subject, words, 0 if spelling == subject.name else 0.05)
        # "(painter)" and "(8 GB + 128 GB)" may be left out, but not "(2024)" or "(4th gen)".
        remark = _BRACKETS.search(spelling)
        is_optional = remark and (remark[1][:1].islower() or "+" in remark[1] or "," in remark[1])
        if is_optional and (words := tuple(name_words(_BRACKETS.sub("", spelling)))):
            yield _Form(subject, words, 0.6)


def _respace(words: list[str], model: Sequence[str]) -> list[str]:
    """Space a name as the model does: "X 2" for "X2", and the reverse."""
    joined = {first + second: [first, second] for first, second in zip(model, model[1:], strict=False)}
    spaced: list[str] = []
    for word in words:
        if spaced and spaced[-1] + word in model and word not in model:
            spaced[-1] += word
        else:
            spaced += [word] if word in model else joined.get(word, [word])
    return spaced


def _identifies(shared: list[str], words: list[str], whole: Sequence[str]) -> bool:
    """Whether the shared words are enough: a model number or a surname is, a brand or a first name is not."""
    if not shared or all(word.isdigit() or word in VARIANT_WORDS for word in words):
        return False
    if len(shared) > 1 or len(whole) == 1:
        return True
    return not is_common(shared[0]) and (shared[0] != whole[0] or not shared[0].isalpha())


def _lacking(shared: list[str], whole: Sequence[str]) -> frozenset[str]:
    """The words that tell a subject from its siblings and that a name leaves out. A part number needs none."""
    if any(len(word) > 4 and not word.isalpha() for word in shared):
        return frozenset()
    first, last = min(map(whole.index, shared)), max(map(whole.index, shared))
    inner = [word for word in whole[first:last] if word in VARIANT_WORDS or not word.isalpha()]
    return frozenset([*inner, *filter(marks_variant, whole[last:])]) - set(shared)
