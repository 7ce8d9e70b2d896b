"""Turn the `checker` setting, or a user's own object, into a Checker."""

from claimsift.errors import InputError
from claimsift.protocols import Checker
from claimsift.settings import Settings


def make_checker(settings: Settings, given: object | None = None) -> Checker:
    """Choose the judge. Nothing is loaded until its first pair."""
    if given is not None:
        if not isinstance(given, Checker):
            raise InputError(f"A {type(given).__name__} is not a checker. Give an object with check(pairs).")
        return given
    from claimsift.checker.nli import NliChecker

    return NliChecker(settings.checker, device=settings.device, cache_dir=settings.cache_dir)
