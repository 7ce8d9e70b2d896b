"""The process in which a model is converted through PyTorch."""

import logging
import os
import signal
import sys
import threading
import warnings
from pathlib import Path


def main(name: str, task: str, target: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    from claimsift.models.export import convert

    convert(name, task, Path(target))


def _end_with_parent() -> None:
    """The parent holds the other end of standard input, which closes even if it is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
