"""Refuse a PDF whose streams unpack to too much. PDFium sets no limit, so pypdf measures them first."""

import io
import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pypdf
from pypdf.errors import LimitReachedError
from pypdf.generic import ArrayObject, IndirectObject, StreamObject

from claimsift.errors import InputError
from claimsift.readers import limits
from claimsift.readers.limits import MEGABYTE

_FILTERS = ("zlib", "lzw", "run_length", "brotli", "ascii85")
_NEVER_UNPACKED = ("/Image", "/EmbeddedFile")  # to read text
_REMEDY = "Print it to a new PDF without its drawings, or split it into smaller files."

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or it prints each flaw that it mends


def check_streams(data: bytes) -> None:
    most = limits.MAX_PAGE_BYTES
    bounds: dict[str, Any] = {f"{name}_maximum_output_length": most for name in _FILTERS}
    with pypdf.apply_configuration(maximum_declared_stream_length=limits.MAX_FILE_BYTES, **bounds):
        try:
            _measure(data)
        except LimitReachedError:
            raise InputError(f"a page or font in it unpacks to more than {most // MEGABYTE} MB. {_REMEDY}") from None
        except InputError:
            raise
        except Exception:  # it is damaged or encrypted, and PDFium will say which
            return


def _measure(data: bytes) -> None:
    file = pypdf.PdfReader(io.BytesIO(data))
    sizes: dict[int, int] = {}
    total = 0
    for generation, numbers in file.xref.items():
        for number in list(numbers):
            sizes[number] = _unpacked_size(IndirectObject(number, generation, file))
            total = _within_limit(total + sizes[number])
    total = 0  # again, since pages may share their streams
    for page in file.pages:
        size = sum(sizes.get(stream.idnum, 0) for stream in (*_contents(page), *_forms(page, set())))
        if size > limits.MAX_PAGE_BYTES:
            raise LimitReachedError
        total = _within_limit(total + size)


def _within_limit(total: int) -> int:
    if total > limits.MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {limits.MAX_UNPACKED_BYTES // MEGABYTE} MB. {_REMEDY}")
    return total


def _unpacked_size(reference: IndirectObject) -> int:
    try:
        stream = reference.get_object()
        if not isinstance(stream, StreamObject) or any(
            stream.get(key) in _NEVER_UNPACKED for key in ("/Subtype", "/Type")
        ):
            return 0
        size = len(stream.get_data())
    except LimitReachedError:
        raise
    except Exception:  # one damaged stream says nothing about the others
        return 0
    stream.decoded_self = None
    return size


def _contents(page: Any) -> list[IndirectObject]:
    if "/Contents" not in page:
        return []
    parts = page["/Contents"] if isinstance(page["/Contents"], ArrayObject) else [page.raw_get("/Contents")]
    return [part for part in parts if isinstance(part, IndirectObject)]


def _forms(holder: Any, seen: set[int]) -> Iterator[IndirectObject]:
    """The streams that a page may draw besides its own, each once."""
    with suppress(KeyError, TypeError, AttributeError):
        for form in holder["/Resources"]["/XObject"].values():
            if isinstance(form, IndirectObject) and form.idnum not in seen:
                seen.add(form.idnum)
                yield form
                yield from _forms(form.get_object(), seen)
