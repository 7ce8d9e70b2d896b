"""What a document, and each column or section of it, is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from claimsift.documents import Block, Document
from claimsift.language.lexicon import is_common
from claimsift.language.names import (
    VARIANT_WORDS,
    are_siblings,
    looks_proper,
    name_key,
    name_parts,
    name_spans,
    name_words,
    opening_name,
)
from claimsift.language.sentence_breaks import split_sentences
from claimsift.language.values import CODE, COUNT, DATE, find_values
from claimsift.language.words import FUNCTION_WORDS, has_digit, term_set, terms

_KIND_OF_DOCUMENT = re.compile(
    r"\b(?:(?:full|tech|technical|product|phone|user|owner'?s|quick start)\s+){0,2}"
    r"(?:specifications?|specs?|data ?sheets?|spec sheets?|fact ?sheets?|brochure|brief|overview|manual|guide|leaflet|"
    r"details|information|features|reference|biography|profile|comparison|catalog(?:ue)?|index|readme|annual report)\b"
    r"|^(?:buy|compare|about|introducing|meet|the)\s(?:the\s)?",
    re.IGNORECASE,
)
_POLICY = re.compile(
    r"\b(?:polic(?:y|ies)|terms|conditions|agreement|contract|handbook|faqs?|procedures?|guidelines|rules|sla"
    r"|shipping|returns|refunds?|privacy|cancellations?)\b",
    re.I,
)
_TITLE_SEPARATOR = re.compile(r"\s+[-–—]\s+(?!\d+-?[a-z])|\s+[·•]\s+|:\s+|\s*\|\s*")
_MODEL_WORD = re.compile(r"\b(?:[A-Za-z]+-?\d\w*|[A-Z]\w+ \d{1,3}\b)")
_BRACKETED_CODE = re.compile(r"\(([A-Z]+-?[A-Z]*\d[\w-]{2,})\)")
_MODEL_AFTER_SIZE = re.compile(r"[\d.]+\W?[\w.]{0,5} [A-Z]")  # "11-in. Slate Pro"
_MONTHS = set("january february march april may june july august september october november december".split())
_LISTS_OF_MODELS = term_set("plans tiers models variants products editions versions pricing")
_PLACEHOLDER = re.compile(r"(?i)(?:chapter|section|page|part|passage|doc(?:ument)?|chunk|source|result|sheet)\W*\d*")
_SERIES = re.compile(r"(?i)\b(?:series|family|range|line)\b")
_LONGEST_NAME = 14  # words


@dataclass(frozen=True)
class Subject:
    name: str
    aliases: tuple[str, ...] = ()
    part_of: str | None = None  # the page-level subject whose rows it shares


def document_subject(document: Document, file_name: str) -> Subject | None:
    """The one named thing that a document is about, or None for a policy or a page on a general topic."""
    stem = PurePath(file_name).stem
    titles = [title for title in (*document.names, "" if document.title == stem else document.title) if title]
    if any(map(is_policy, titles or [stem.replace("_", " ")])):
        return None
    from_file = _name_in_path(PurePath(file_name))
    names = _candidate_names(document, titles, from_file)
    if not names:
        return None
    name = _best_name(names)
    if document.brand and not _has_brand(name, document.brand):
        name = f"{document.brand} {name}"
    others = [*names, name.split(", ")[0]]
    others += [_clean(_TITLE_SEPARATOR.sub(" ", title)) for title in titles[:1]]  # may add a maker or an edition
    others += [from_file] if " " in from_file else []
    return Subject(name, _aliases(name, others, document, titles))


def _candidate_names(document: Document, titles: list[str], from_file: str) -> list[str]:
    """The names in the first place that has any: the titles, the first line, the opening sentence, the file's name."""
    if names := [name for title in titles if (name := _name_in(title, document))]:
        return names
    says_only_its_kind = bool(titles) and not any(map(_clean, titles))  # "Specifications"
    if says_only_its_kind and _could_name_file(from_file):
        return [from_file]
    names = _banner(document) or _opening_name(document)
    return names or ([from_file] if _file_names_subject(from_file, document) else [])


def _aliases(name: str, other_names: list[str], document: Document, titles: list[str]) -> tuple[str, ...]:
    codes = [code for title in titles for code in _BRACKETED_CODE.findall(title)]
    nicknames = [f"{name.split()[0]} {nickname}" for nickname in re.findall(r'["“]([^"“”]+)["”]', name)]
    aliases = [*(other for other in other_names if _is_alias(other, name)), *document.codes, *codes, *nicknames]
    return tuple(dict.fromkeys(alias for alias in aliases if alias != name))


def _name_in_path(path: PurePath) -> str:
    """The file's name as words, or its folder's where that is a model's and the file is only "specs.md"."""
    own, folder = (_clean(re.sub(r"[-_]+", " ", part)) for part in (path.stem, path.parent.name))
    return own or (folder if _MODEL_WORD.search(folder.title()) else "")


def _could_name_file(name: str) -> bool:
    is_one_plain_word = " " not in name and is_common(name) and not name.istitle()
    return any(map(str.isalpha, name)) and not is_one_plain_word and not _PLACEHOLDER.fullmatch(name)


def _has_brand(name: str, brand: str) -> bool:
    """Whether the name holds the brand, or opens with its first word: "Brook P1" of "Brook Pumps"."""
    words = name_words(brand)
    return name_key(brand) in name_key(name) or (len(words) > 1 and name_words(name)[:1] == words[:1])


def is_policy(title: str) -> bool:
    return bool(_POLICY.search(title)) and not _MODEL_WORD.search(title)


def _best_name(names: list[str]) -> str:
    """The first name, unless it is only a product family's, or another title shows that words trail after it."""
    first = names[0]
    is_family = len(first.split()) == 1 or any(v.dimension not in (CODE, COUNT, DATE) for v in find_values(first))
    for other in names[1:]:
        is_model = len(other.split()) > 1 and bool(_MODEL_WORD.search(other))
        has_trail = first.startswith(other) and any(word in FUNCTION_WORDS for word in first[len(other) :].split()[1:])
        is_initials = len(first) <= 3 and first in other.split()[1:]
        is_model_of_family = is_family and is_model and not _MODEL_WORD.fullmatch(first) and first not in other
        if has_trail or is_initials or is_model_of_family:
            return other
    return first


def part_subjects(document: Document, whole: Subject | None) -> dict[str, str]:
    """The columns or sections that each describe a model of their own, as {header: name}."""
    if whole is None and is_policy(document.title):
        return {}
    labels = _labels_by_header(document)
    columns = {block.column for block in document.blocks}
    family = set(name_words(whole.name if whole else document.title)) - FUNCTION_WORDS | _family_of(columns)
    names = {header: _model_name(header) for header in labels if _names_model(header, family, header in columns)}
    if whole:
        tiers = _tiers(document)
        names = {header: f"{whole.name} {header}" for header in labels if header in tiers} | names
    uses = Counter(label for header in names for label in labels[header])
    # Sections are models only if they have rows in common.
    alike = [header for header in names if header in columns or any(uses[label] > 1 for label in labels[header])]
    return {header: names[header] for header in alike} if len(alike) > 1 else {}


def family_in(page: Sequence[Subject], row: Subject, file_name: str) -> str | None:
    """Of a page's subject and its columns, the one whose model a table's row is. A rival or an accessory has none."""
    whole, *columns = page
    if row.name in (subject.name for subject in page):
        return None
    parts = name_parts(row.name)
    if column := next((c.name for c in columns if parts[: len(name_parts(c.name))] == name_parts(c.name)), None):
        return column  # "PS50-12" of "PS50"
    names = " ".join([whole.name, *whole.aliases, _name_in_path(PurePath(file_name))])
    has_its_name = bool(parts) and parts[0] in name_parts(names) and has_digit(row.name)
    is_one_model = are_siblings(whole.name, row.name) and not _SERIES.search(whole.name)
    return whole.name if has_its_name and not is_one_model else None


def _labels_by_header(document: Document) -> dict[str, set[str]]:
    labels: dict[str, set[str]] = defaultdict(set)
    for block in document.blocks:
        for header in (block.column, *block.headings[:2]):
            labels[header].add(block.label)
    return labels


def _tiers(document: Document) -> set[str]:
    """Short headers under a heading such as "Plans", which are names only after the subject's: "Basic", "Team"."""
    blocks = (b for b in document.blocks if b.headings and set(terms(b.headings[0])[-1:]) & _LISTS_OF_MODELS)
    headers = {block.column or "".join(block.headings[1:2]) for block in blocks}
    return {header for header in headers if header.istitle() and len(header.split()) < 3}


def _family_of(columns: set[str]) -> set[str]:
    """The capitalised words that headers such as "Slate Pro" and "Slate mini 4" share."""
    words = [{word for word in header.split() if word.isalpha()} for header in columns if header]
    if len(words) < 2 or not any(word.lower() in VARIANT_WORDS for own in words for word in own):
        return set()
    return {word.lower() for word in set.intersection(*words) if word.istitle()} - VARIANT_WORDS


def subject_of_block(block: Block, parts: dict[str, str]) -> str | None:
    return next((parts[header] for header in (block.column, *block.headings[1::-1]) if header in parts), None)


def _names_model(header: str, family: set[str], is_column: bool) -> bool:
    words = name_words(header)
    if not 0 < len(words) <= 7 or not (header[0].isupper() or looks_proper(header.split()[0])):
        return False
    if not _MONTHS.isdisjoint(words) and words[-1].isdigit():
        return False  # a date
    is_of_family = bool(family & {word for word in words if not word.isdigit()})
    if is_column and is_of_family and (words[0] in family or _MODEL_AFTER_SIZE.match(header)):
        return True
    if not is_column and _is_topic(header, family):
        return False
    is_one_name = (0, len(header)) in name_spans(header) or header.istitle()
    has_model = (_MODEL_WORD.search(header) and not is_common(words[0])) or (
        is_column and re.search(r"[A-Z]\d", header)
    )
    return is_one_name and (is_of_family or bool(has_model))


def _model_name(header: str) -> str:
    return re.sub(r"(?<=\d-)in\.? ", "inch ", _clean(header))


def _is_topic(heading: str, family: set[str]) -> bool:
    """Whether a heading is a phrase, such as "Warranty Period" or "What Brook Will Do", and no model's name."""
    words = name_words(heading)
    plain = [word for word in words if is_common(word) and word not in family and word not in VARIANT_WORDS]
    has_name = any(looks_proper(word) for word in heading.title().split()) or not VARIANT_WORDS.isdisjoint(words)
    return len(plain) > 1 or not has_name or any(word in FUNCTION_WORDS and len(word) > 1 for word in words)


def _clean(title: str) -> str:
    name = re.sub(r"[®™©]|\(\s*\)", "", _KIND_OF_DOCUMENT.sub(" ", title))
    return re.sub(r"^(?:for|of|and)\s+|\s+(?:and|&)$", "", " ".join(name.split()).strip(" ,:-–—"))


def _name_in(title: str, document: Document) -> str:
    """The first part of a title that is a name: "Aurora X2" in "Specifications | Aurora X2 | Shop"."""
    for code in document.codes:
        title = title.replace(f"({code})", "")
    return next((name for part in _TITLE_SEPARATOR.split(title) if _is_name(name := _clean(part), document)), "")


def _is_name(text: str, document: Document) -> bool:
    words = text.split()
    if not 0 < len(words) <= _LONGEST_NAME or text.endswith("?"):
        return False
    if not any(map(str.isalpha, text)):
        return bool(document.brand) and has_digit(text)  # the model "4" of a known maker
    if _PLACEHOLDER.fullmatch(text):
        return False
    if document.codes or document.brand:
        return True
    if sum(word.islower() and word.isalpha() for word in re.sub(r"\(.*\)", "", text).split()) > len(words) / 2:
        return bool(_MODEL_WORD.search(text))  # a headline, not a name
    if any(map(looks_proper, words)):
        return True
    prose = " ".join(block.text for block in document.blocks[:200])
    if text.lower() in prose:
        return False
    is_sheet = sum(bool(block.label) for block in document.blocks) > len(document.blocks) / 2
    return text in prose or (is_sheet and (text in document.names or len(words) > 1) and text.istitle())


def _banner(document: Document) -> list[str]:
    """In a sheet without a title, a first line that holds a model's name."""
    for block in document.blocks[:1]:
        line = (
            _clean(" ".join((*block.headings[:1], block.label, block.text)).split("\n")[0])
            if block.label or not block.headings
            else _clean(block.headings[0])
        )
        is_sheet = sum(other.tabular or bool(other.label) for other in document.blocks) > len(document.blocks) / 2
        if is_sheet and (line.isupper() or not block.label) and _MODEL_WORD.search(line) and _is_name(line, document):
            return [line]
    return []


def _opening_name(document: Document) -> list[str]:
    """In a text without a telling title, the name that opens it, unless other names open later sentences."""
    sentences = [s for block in document.blocks[:50] if not block.tabular for s in split_sentences(block.text)]
    openers = [opening_name(sentence) for sentence in sentences]
    if not openers or not openers[0] or any(re.search(r"\b(?:[Ww]e|[Oo]ur)\b", s) for s in sentences):
        return []
    first = set(name_words(openers[0]))
    return [openers[0]] if all(set(name_words(name)) <= first for name in openers if name) else []


def _file_names_subject(name: str, document: Document) -> bool:
    words = name.split()
    is_sheet = any(block.label for block in document.blocks)
    return bool(words) and is_sheet and _is_name(name.title(), document) and not all(map(is_common, words))


def _is_alias(alias: str, name: str) -> bool:
    """True if `alias` names the same model: it may drop a brand or add a category, but keeps "Pro" or "2"."""
    ours, theirs = set(name_words(name)), set(name_words(alias))
    telling = {word for word in ours - theirs if word in VARIANT_WORDS or word.isdigit()}
    is_too_short = len(alias) < 2 or alias.isdigit()  # "4" is a name only with its maker
    return bool(ours & theirs) and not telling and not is_too_short
