"""Read a run's trail back into reports, and describe its format."""

import codecs
import io
import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from claimsift.errors import InputError
from claimsift.files import unfinished_marker
from claimsift.records import SCHEMA_VERSION, Report

_REMEDY = "Give the file that `claimsift verify --out` wrote."


def load_reports(path: str | PathLike[str], *, partial: bool = False) -> Iterator[Report]:
    """Yield the reports of a JSON Lines file one at a time, exactly as they were written.

    A run that has not finished is refused, unless `partial` asks for the rows that it has so far.
    """
    try:
        with Path(path).open("rb") as file:
            is_unfinished = unfinished_marker(path).exists()
            if is_unfinished and not partial:
                raise InputError(
                    f"{path} is unfinished: its run was stopped, or is still going. Finish it with `claimsift verify "
                    "--resume`, or see the rows so far with `claimsift report --partial`."
                )
            # Windows PowerShell saves redirected output as UTF-16.
            utf16 = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            lines = io.TextIOWrapper(file, encoding="utf-16" if utf16 else "utf-8-sig", errors="surrogateescape")
            for number, line in enumerate(lines, start=1):
                is_torn = is_unfinished and not line.endswith("\n")
                if line.strip() and not is_torn:
                    yield _parse(line, f"{path}, line {number}", is_first=number == 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. {_REMEDY}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is damaged: {error.reason}. {_REMEDY}") from error


def _parse(line: str, place: str, is_first: bool) -> Report:
    try:
        fields = json.loads(line.encode())
    except UnicodeEncodeError:
        raise InputError(f"{place}, is not UTF-8 text. {_REMEDY}") from None
    except (ValueError, RecursionError) as error:
        if not is_first and not line.endswith("\n"):
            raise InputError(f"{place}, is cut short, as when a run is stopped. Remove it, or verify again.") from None
        problem = getattr(error, "msg", error)
        raise InputError(f"{place}, is not JSON ({problem}); a run has one report a line. {_REMEDY}") from None
    if not isinstance(fields, dict) or "schema_version" not in fields:
        raise InputError(f"{place}, is not a report: it has no schema_version. {_REMEDY}")
    version = fields["schema_version"]
    if isinstance(version, int) and version > SCHEMA_VERSION:
        raise InputError(
            f"{place}, has schema_version {version}, and this release reads up to {SCHEMA_VERSION}. Upgrade claimsift."
        )
    try:
        return Report.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(f"{place}, has a bad {field}: {first['msg']}. Correct it, or verify again.") from None


def report_schema() -> dict[str, Any]:
    """The JSON Schema of one line of a run."""
    schema = Report.model_json_schema(mode="serialization")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "required": ["schema_version"]}
