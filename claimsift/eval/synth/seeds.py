"""Reading the claims or documents to synthesise from. Each comes with the name that messages call it by."""

from collections.abc import Iterator
from pathlib import Path

from claimsift.errors import InputError
from claimsift.readers.answers.file_records import WORKBOOKS, read_records
from claimsift.readers.answers.roles import PAIRS, Roles
from claimsift.readers.decoding import decode

_ROWS = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", *WORKBOOKS)
_TEXT = (".txt", ".text", ".md")


def read_claims(path: Path) -> dict[str, str]:
    """A text file with a claim on each line, or rows with `claim`."""
    return _some(path, _column(path, "claim") if path.suffix.lower() in _ROWS else _lines(path))


def read_documents(path: Path) -> dict[str, str]:
    """One text file, a folder of them, or rows with `doc`."""
    if path.suffix.lower() in _ROWS:
        return _some(path, _column(path, "doc"))
    files = sorted(file for file in path.rglob("*") if file.suffix.lower() in _TEXT) if path.is_dir() else [path]
    return _some(path, ((str(file), text) for file in files if (text := _read(file)).strip()))


def _some(path: Path, found: Iterator[tuple[str, str]]) -> dict[str, str]:
    if not (texts := dict(found)):
        raise InputError(f"{path} holds no text to work from. Give a .txt or .jsonl file that does.")
    return texts


def _read(path: Path) -> str:
    if path.suffix.lower() not in ("", *_TEXT):
        raise InputError(f"{path} is not a kind of file that synthesis reads. Save it as .txt or .jsonl.")
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(_read(path).split("\n"), 1):
        if line.strip():
            yield f"{path}, line {number}", line


def _column(path: Path, name: str) -> Iterator[tuple[str, str]]:
    roles = Roles({name: PAIRS.names[name]}, main=(name,))
    for record in read_records(path, roles):
        text = roles.values(record.fields, record.place).get(name)
        if not (isinstance(text, str) and text.strip()):
            raise InputError(
                record.error or f'{record.place} has no text under "{name}". Fill it in, or remove the row.'
            )
        yield record.place, text
