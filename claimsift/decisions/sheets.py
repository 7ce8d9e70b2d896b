"""Decisions on their way back from reviewers: in the claims spreadsheet, or as downloaded from the review page."""

import base64
import json
import shutil
import zlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from claimsift.decisions.file import is_lesson, lesson_of
from claimsift.decisions.lessons import FORMAT_VERSION, Decision, Lesson, now
from claimsift.errors import InputError
from claimsift.readers.answers.file_records import read_records
from claimsift.readers.answers.record import Record, Warn
from claimsift.readers.answers.roles import Roles
from claimsift.readers.catalogue import key_of
from claimsift.records import Claim, Verdict

DECISION, REASON, REVIEWER, KEY = "decision", "decision_reason", "reviewer", "decision_key"
WORDS = ("accept", "supported", "refuted", "no_evidence", "overrule", "withdraw")

_COLUMNS = Roles({name: name for name in (DECISION, REASON, REVIEWER, KEY)}, main=(DECISION,))
_OTHER_FORMS = ("accepted", "support", "refute", "noevidence", "overruled", "withdrawn")
_SPELLINGS = dict(zip(WORDS + _OTHER_FORMS, WORDS * 2, strict=True))
_OPPOSITES: dict[Verdict, Verdict] = {"refuted": "supported", "supported": "refuted"}
_KEY_PREFIX = f"v{FORMAT_VERSION}-"
_MOST_KEY_BYTES = 1_000_000
_PROBLEMS_LISTED = 10


def key_for(claim: Claim) -> str | None:
    """All that a decision needs to know of a claim, in one cell that no spreadsheet program or encoding alters."""
    decision = Decision.accepting(claim)
    if decision is None:
        return None
    packed = zlib.compress(json.dumps(decision.model_dump(exclude_defaults=True), separators=(",", ":")).encode())
    return _KEY_PREFIX + base64.urlsafe_b64encode(packed).decode()


def _from_key(key: str, place: str) -> Decision:
    if not key:
        raise InputError(f"{place}: it has no {KEY}, as a row without a verdict has none. Clear its {DECISION}.")
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.urlsafe_b64decode(key.removeprefix(_KEY_PREFIX)), _MOST_KEY_BYTES)
        if unpacker.eof:  # and so its checksum was right
            return Decision.model_validate(json.loads(text))
    except (ValueError, RecursionError, zlib.error):
        pass
    raise InputError(f"{place}: its {KEY} was altered. Copy the cell from a new `claimsift report` of the run.")


@dataclass
class Returned:
    """What reviewers sent back."""

    lessons: list[Lesson] = field(default_factory=list)
    withdrawn: list[Lesson] = field(default_factory=list)


def read_returned(paths: Iterable[Path], by: str, warn: Warn) -> Returned:
    """Read every row, so that all the problems are named at once. `by` signs the rows that name no reviewer."""
    chosen: dict[Hashable, tuple[str, str, Lesson]] = {}  # the place, what it asks for, and the lesson
    problems = []
    for path in paths:
        for record in read_records(path, _COLUMNS, warn=warn):
            cells = _cells(record)
            try:
                if found := _lesson_in(record, cells, by):
                    place, asked, _ = chosen.setdefault(found[1].identity, (record.place, *found))
                    if asked != found[0]:
                        raise InputError(f"{record.place}: it says {found[0]} where {place} says {asked}. Keep one.")
            except InputError as error:
                problems.append(str(error))
    if problems:
        more = [f"and {len(problems) - _PROBLEMS_LISTED:,} more."] if len(problems) > _PROBLEMS_LISTED else []
        raise InputError("\n".join([*problems[:_PROBLEMS_LISTED], *more, "Nothing was saved."]))
    returned = Returned()
    for _, asked, lesson in chosen.values():
        (returned.withdrawn if asked == "withdraw" else returned.lessons).append(lesson)
    return returned


def keep_copy_if_decided(sheet: Path) -> Path | None:
    """Before a sheet is written anew, copy it if a reviewer has filled in a decision. Return the copy."""
    try:
        records = read_records(sheet, _COLUMNS, warn=lambda _: None)
        is_decided = any(_cells(record)[DECISION] for record in records)
    except InputError:  # there is no such file, or it is no sheet of claims
        return None
    names = (f"{sheet.stem}.decided-{number}{sheet.suffix}" for number in count(1))
    copy = next(path for path in map(sheet.with_name, names) if not path.exists())
    return Path(shutil.copy2(sheet, copy)) if is_decided else None


def _cells(record: Record) -> dict[str, str]:
    """The reviewer's cells, under any spelling of their columns' names."""
    given = {key_of(name): "" if value is None else str(value).strip() for name, value in record.fields.items()}
    missing = [name for name in (DECISION, KEY) if key_of(name) not in given]
    if missing and not record.error and not is_lesson(record.fields):
        raise InputError(
            f"{record.place}: there is no column {missing[0]}. Give the sheet that `claimsift report` wrote, with all "
            "its columns, or the file that the review page saved."
        )
    return {name: given.get(key_of(name), "") for name in (DECISION, REASON, REVIEWER, KEY)}


def _lesson_in(record: Record, cells: dict[str, str], by: str) -> tuple[str, Lesson] | None:
    """What a row asks for, in a word, and its lesson. None for a row that was left blank."""
    if record.error:
        raise InputError(record.error)
    if is_lesson(record.fields):
        lesson = lesson_of(record.fields, record.place)
        signed = lesson.model_copy(update={"by": lesson.by or by, "at": lesson.at or now()})
        return signed.ruling, signed
    if not cells[DECISION]:
        return None
    if (word := _SPELLINGS.get(key_of(cells[DECISION]))) is None:
        raise InputError(f"{record.place}: {cells[DECISION][:60]!r} is not a decision. Write {', '.join(WORDS)}.")
    shown = _from_key(cells[KEY], record.place)
    if word == "withdraw":
        return word, shown
    if word == "overrule" and shown.verdict not in _OPPOSITES:
        raise InputError(f"{record.place}: no_evidence can be overruled in two ways. Write supported or refuted.")
    verdict = shown.verdict if word == "accept" else _OPPOSITES[shown.verdict] if word == "overrule" else word
    signature = {"by": cells[REVIEWER] or by, "at": now(), "why": cells[REASON]}
    return verdict, shown.model_copy(update={"verdict": verdict, **signature})
