"""The decisions file: JSON Lines in a fixed order, so that version control shows only what changed."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from filelock import SoftFileLock, Timeout
from pydantic import Field, TypeAdapter, ValidationError

from claimsift.decisions.lessons import FORMAT_VERSION, Alias, Decision, Lesson, made_at
from claimsift.errors import InputError
from claimsift.files import companion, replacing
from claimsift.readers.decoding import decode

_LESSON: TypeAdapter[Lesson] = TypeAdapter(Annotated[Lesson, Field(discriminator="kind")])
_SECONDS_TO_WAIT = 30  # for another command that is writing


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except FileNotFoundError:
        raise InputError(
            f"There is no decisions file {path}. Check the name. To begin without decisions, create it empty."
        ) from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Give --decisions a file.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def lessons_in(text: str, path: Path) -> Iterator[Lesson]:
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip("\ufeff\x1a \t"):
            yield _parsed(line, f"{path}, line {number}")


def _parsed(line: str, place: str) -> Lesson:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise InputError(f"{place}, marks a merge conflict. Remove the marks and keep both sides.") from None
        raise InputError(f"{place}, is not JSON; a decisions file has one object a line. Correct it.") from None
    return lesson_of(fields, place)


def is_lesson(fields: Any) -> bool:
    return isinstance(fields, Mapping) and "schema_version" in fields and fields.get("kind") in ("decision", "alias")


def lesson_of(fields: Any, place: str) -> Lesson:
    version = fields.get("schema_version") if isinstance(fields, Mapping) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{place}, has schema_version {version}, and this release reads up to {FORMAT_VERSION}. Upgrade claimsift."
        )
    if not is_lesson(fields):
        raise InputError(f"{place}, is not a decision or an alias. Give the file that `claimsift decide` wrote.")
    try:
        return _LESSON.validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:]))
        raise InputError(f"{place}, has a bad {field}: {first['msg']}. Correct it, or remove the line.") from None


def update_file(path: Path, lessons: Iterable[Lesson], withdrawn: Iterable[Lesson] = ()) -> Counter[str]:
    """Add lessons, each in place of an earlier one on the same thing, and count what became of them."""
    outcomes: Counter[str] = Counter()
    with _locked(path):
        earlier = lessons_in(read_text(path), path) if path.exists() else ()
        kept = {lesson.identity: lesson for lesson in sorted(earlier, key=made_at)}
        for lesson in withdrawn:
            gone = [identity for identity, old in kept.items() if _settles(old, lesson)]
            outcomes["withdrawn" if gone else "not in the file"] += 1
            for identity in gone:
                del kept[identity]
        for lesson in lessons:
            outcome = _outcome(lesson, kept.get(lesson.identity))
            outcomes[outcome] += 1
            if outcome in ("added", "changed"):
                kept[lesson.identity] = lesson
        with replacing(path) as draft:
            draft.write_bytes(b"".join(map(_as_line, sorted(kept.values(), key=_order))))
            if path.exists():
                shutil.copymode(path, draft)
    return outcomes


def _settles(old: Lesson, withdrawn: Lesson) -> bool:
    if isinstance(old, Decision) and isinstance(withdrawn, Decision):
        return old.covers(withdrawn)
    return isinstance(old, Alias) and old.identity == withdrawn.identity


def _outcome(new: Lesson, old: Lesson | None) -> str:
    if old is None:
        return "added"
    if _adds_nothing(new, old):
        return "unchanged"
    return "older than the file's" if made_at(new) < made_at(old) else "changed"


def _adds_nothing(new: Lesson, old: Lesson) -> bool:
    return new.ruling == old.ruling and new.why in ("", old.why)


def _order(lesson: Lesson) -> tuple[Any, ...]:
    """By subject, so that two people who add lines seldom touch the same place."""
    if isinstance(lesson, Alias):
        return lesson.kind, lesson.name
    return lesson.kind, lesson.subject, lesson.sentence, lesson.start, lesson.detail, made_at(lesson)


def _as_line(lesson: Lesson) -> bytes:
    fields = lesson.model_dump() | {"at": lesson.at and lesson.at.isoformat()}
    return json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Without the lock, two commands at once would each lose the other's lines. A soft one leaves no file behind."""
    lock = companion(path, "lock")
    try:
        with SoftFileLock(lock, timeout=_SECONDS_TO_WAIT):
            yield
    except Timeout:
        raise InputError(f"Another command is writing to {path}. Try again or, if none is, delete {lock}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another place.") from error
