"""Judges: they score how far a passage supports or contradicts a claim."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from claimsift.checker.minicheck import MiniCheck

__all__ = ["MiniCheck"]


def __getattr__(name: str) -> Any:
    if name != "MiniCheck":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from claimsift.checker.minicheck import MiniCheck

    return MiniCheck
