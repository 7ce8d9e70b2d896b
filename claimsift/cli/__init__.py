"""The command line: thin commands over the Python API. Commands import what they need when they run."""

import io
import os
import sys
import warnings
from contextlib import suppress

from claimsift.errors import ClaimsiftError, describe
from claimsift.plain import one_line, plain


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # redirected on Windows, it lacks most characters
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {one_line(message)}\n"  # without our source line
    try:
        from claimsift.cli.app import app

        app()
    except KeyboardInterrupt:  # before any command began
        sys.exit(130)
    except Exception as error:
        if os.environ.get("CLAIMSIFT_TRACEBACK"):
            raise
        with suppress(OSError):
            print(f"Error: {plain(_message(error))}", file=sys.stderr)
        _drop_unwritable_output()
        sys.exit(2)


def _message(error: Exception) -> str:
    if isinstance(error, ClaimsiftError):
        return " ".join([str(error), *getattr(error, "__notes__", [])])
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A read or write failed'}: {error.strerror}. Check the disk and its permissions."
    return f"{describe(error)}. This was not foreseen; set CLAIMSIFT_TRACEBACK=1 to see where it happened."


def _drop_unwritable_output() -> None:
    """Otherwise Python tries again at exit, and changes the status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
