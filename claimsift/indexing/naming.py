"""Which of the known subjects a name means."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile

from claimsift.documents import Passage
from claimsift.indexing.subjects import Subject
from claimsift.language.lexicon import is_common
from claimsift.language.names import (
    LEGAL_FORMS,
    VARIANT_WORDS,
    are_siblings,
    is_part_number,
    looks_proper,
    marks_variant,
    name_key,
    name_spans,
    name_words,
)

_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_BEFORE_NUMBERS = frozenset(("mark", "mk", "gen", "generation"))
_MOST_CANDIDATES = 300
_TIE = 0.2


@dataclass(frozen=True)
class _Form:
    """One spelling of a subject's name."""

    subject: Subject
    words: tuple[str, ...]
    cost: float = 0  # for what it leaves out of the name
    edition: frozenset[str] = frozenset()  # the words in brackets that may not be left out


@dataclass(frozen=True)
class _Match:
    subject: str
    cost: float  # how far the name is from the subject's
    lacking: frozenset[str]  # the words that it needs in order to be the subject's


class Names:
    """The subjects of an index or of a row's context. `mentions(subject, word)` tells if its documents hold a word."""

    def __init__(self, subjects: Iterable[Subject], mentions: Callable[[str, str], bool]) -> None:
        self.subjects = {subject.name: subject for subject in subjects}
        self.mentions = mentions
        self._by_key: dict[str, list[_Form]] = defaultdict(list)
        self._by_word: dict[str, list[_Form]] = defaultdict(list)
        self._by_opening: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str | None, list[str]] = defaultdict(list)
        for subject in self.subjects.values():
            self._parts[subject.part_of].append(subject.name)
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
        around = set(name_words(nearby))
        matches = [match for match in self._best(name) if match.lacking <= around]
        matches = [match for match in matches if not match.lacking] or matches
        best = name if name in self.subjects else matches[0].subject if matches else None
        if best is None:
            return ()
        rivals = [match for match in matches if not _are_one(best, match.subject)]
        if best != name and any(rival.cost <= matches[0].cost + _TIE for rival in rivals):
            return ()
        return tuple(dict.fromkeys([best, *(match.subject for match in matches if match not in rivals)]))

    def surely(self, name: str, nearby: str = "") -> str | None:
        """The subject that a name means beyond doubt: by its whole name, its model number or its last word."""
        subject = next(iter(self.resolve(name, nearby)), None)
        if subject is None or subject == name:
            return subject
        words = name_words(name)
        has_model = not all(word.isalpha() for word in words)
        return subject if has_model or words[-1:] == name_words(_BRACKETS.sub("", subject))[-1:] else None

    def find(self, text: str) -> list[tuple[int, int]]:
        """Where a text names a known subject, or a sibling of one."""
        spans: list[tuple[int, int]] = []
        for start, end in sorted(
            {*self._spelled_out(text), *name_spans(text), *name_spans(text, trust_capitals=True)},
            key=lambda s: (s[0], -s[1]),
        ):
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

    def parts_of(self, name: str) -> list[str]:
        """The models that have a column, a row or a section in this subject's document."""
        return self._parts.get(name, [])

    def wholes_of(self, name: str) -> list[str]:
        """The subjects whose rows a model shares: its family's, and that of its column if it is a variant of one."""
        wholes: list[str] = []
        while name in self.subjects and (name := self.subjects[name].part_of or "") and name not in wholes:
            wholes.append(name)
        return wholes

    def as_about(self, name: str, passages: Iterable[Passage]) -> list[Passage]:
        """The passages, with those of a model's family under its own name, so that a judge knows them to apply."""
        wholes = self.wholes_of(name)
        return [p.model_copy(update={"subject": name}) if p.subject in wholes else p for p in passages]

    def sharing_words(self, text: str, name: str) -> list[str]:
        """The subjects whose names have most of a name's words and, after those, most of the text's around it."""
        named, said = set(name_words(name)), set(name_words(text))
        forms = self._candidates(list(dict.fromkeys(name_words(name or text))))

        def overlap(form: _Form) -> tuple[int, float]:
            return len(named.intersection(form.words)), len(said.intersection(form.words)) / len(set(form.words))

        return list(dict.fromkeys(form.subject.name for form in sorted(forms, key=overlap, reverse=True)))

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

    def _best_matches(self, name: str) -> list[_Match]:
        """The subjects that a name may mean, the closest first."""
        words = name_words(name)
        spaced = [word for word in map("".join, pairwise(words)) if word in self._by_word]
        endings = [form for start in range(len(words)) for form in self._by_key.get("".join(words[start:]), [])]
        matches = (self._compare(words, form, name) for form in [*endings, *self._candidates(words + spaced)])
        return sorted(set(filter(None, matches)), key=lambda match: (match.cost, match.subject, sorted(match.lacking)))

    def _compare(self, words: list[str], form: _Form, name: str) -> _Match | None:
        """None if the name cannot mean that subject."""
        if "".join(words) == "".join(form.words):
            return _Match(form.subject.name, form.cost, frozenset())
        words = _respace(words, form.words)
        shared = [word for word in words if word in form.words]
        if not _identifies(shared, words, form.words):
            return None
        before = words[: words.index(shared[0])]
        after = [word for word in words[len(before) :] if word not in shared]
        if not self._may_precede(before, form, is_owner=bool(re.match(r"\S+['’]s ", name))):
            return None
        own_words = {word for alias in (form.subject.name, *form.subject.aliases) for word in name_words(alias)}
        strange = [word for word in after if word not in own_words]
        if any(marks_variant(w) or is_part_number(w) or not self._may_follow(w, form) for w in strange):
            return None
        omitted = len(set(form.words) - set(words))
        cost = form.cost + 0.3 + 0.02 * (len(before) + omitted) + 0.3 * len(after)
        return _Match(form.subject.name, cost, _lacking(shared, form.words) | (form.edition - set(shared)))

    def _may_follow(self, word: str, form: _Form) -> bool:
        """True for a legal form, or a word that the subject's documents use: "X2 Drill", but not "X2 Pet"."""
        return word in LEGAL_FORMS or self.mentions(form.subject.name, word)

    def _may_precede(self, words: list[str], form: _Form, is_owner: bool) -> bool:
        """True if these words may stand before the subject's name: its brand, even misspelled, but no other brand."""
        if len(words) == 1 and difflib.SequenceMatcher(None, words[0], form.words[0]).ratio() >= 0.75:
            return len(words[0]) > 4
        is_unbranded = is_owner and len(words) == 1 and not is_common(form.words[0])
        return is_unbranded or all(self.mentions(form.subject.name, word) for word in words)


def _forms(subject: Subject) -> Iterable[_Form]:
    for spelling in (subject.name, *subject.aliases):
        # "(painter)", "(8 GB + 128 GB)" and a part number may be left out, but not "(2024)" or "(4th gen)".
        remark = match[1] if (match := _BRACKETS.search(spelling)) else ""
        is_optional = remark[:1].islower() or "+" in remark or "," in remark or remark in subject.aliases
        if words := tuple(name_words(spelling)):
            edition = frozenset(() if is_optional else name_words(remark)) - _BEFORE_NUMBERS
            yield _Form(subject, words, 0 if spelling == subject.name else 0.05, edition)
        if is_optional and (words := tuple(name_words(_BRACKETS.sub("", spelling)))):
            yield _Form(subject, words, 0.25)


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
    """Whether the shared words are enough: a model number or a surname is, a product's brand is not."""
    if not shared or all(word.isdigit() or word in VARIANT_WORDS for word in words):
        return False
    if len(shared) > 1 or len(whole) == 1:
        return True
    is_firm = len(words) == 1 and all(
        is_common(word) or word in LEGAL_FORMS for word in whole[1:]
    )  # "Halden (Freight)"
    return not is_common(shared[0]) and (shared[0] != whole[0] or not shared[0].isalpha() or is_firm)


def _lacking(shared: list[str], whole: Sequence[str]) -> frozenset[str]:
    """The words that tell a subject from its siblings and that a name leaves out. A part number needs none."""
    if any(map(is_part_number, shared)):
        return frozenset()
    first, last = min(map(whole.index, shared)), max(map(whole.index, shared))
    inner = [word for word in whole[first:last] if word in VARIANT_WORDS - _BEFORE_NUMBERS or not word.isalpha()]
    # What follows a part number or an everyday word only describes the thing: "… AX5400 Dual-Band Router".
    rest = whole[last + 1 :]
    trailing = list(takewhile(lambda word: marks_variant(word) and not is_part_number(word), rest))
    if len(trailing) < len(rest) and not all(word.isalpha() for word in shared):  # "Stride 4 GPS Watch"
        trailing = list(takewhile(lambda word: word in VARIANT_WORDS or len(word) < 3 or not word.isalpha(), trailing))
    return frozenset([*inner, *trailing, *filter(_is_year, rest)]) - set(shared)


def _is_year(word: str) -> bool:
    return bool(re.fullmatch(r"20\d\d", word))


def _are_one(first: str, second: str) -> bool:
    """Whether two subjects differ only by a brand before the name."""
    short, long = sorted((name_words(first), name_words(second)), key=len)
    return name_key(first) == name_key(second) or long[len(long) - len(short) :] == short
