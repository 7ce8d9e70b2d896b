"""What the package's root hands down to the records, which may not import the views above them."""

from collections.abc import Callable
from typing import Any

notebook_view: Callable[[Any], str]  # a report as HTML
