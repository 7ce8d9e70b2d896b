"""The options that commands share. Every setting is a flag, generated from `Settings`."""

import functools
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_origin

import typer

from claimsift.errors import InputError
from claimsift.settings import Settings, load_settings

if TYPE_CHECKING:
    from claimsift.agent.verifier import Verifier

IndexFolder = Annotated[Path | None, typer.Option("--index", metavar="DIR", envvar="CLAIMSIFT_INDEX", help="An index.")]
Docs = Annotated[list[str] | None, typer.Option(metavar="PATH", help="Documents to index unseen. May be repeated.")]

# The first setting of each panel of the help.
_PANELS = {
    "checker": "Judging",
    "checker_url": "LLM judges and steps",
    "web": "Web search",
    "only": "What to check",
    "fail_on": "The gate",
    "decisions": "Reviewers",
    "cache_dir": "Caches",
}


def with_settings(
    *, without: tuple[str, ...] = (), only: str | None = None
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each setting, `without` some panels or with `only` one. It receives `settings`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]
        flags = [flag for panel, flag in _flags() if panel not in without and only in (None, panel)]

        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            given = {flag.name: arguments.pop(flag.name) for flag in flags}
            given = {
                name: ",".join(value) or None if isinstance(value, list) else value for name, value in given.items()
            }
            command(**arguments, settings=load_settings(**given))

        run.__signature__ = inspect.Signature(own + flags)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in own + flags}
        return run

    return decorate


def _flags() -> Iterator[tuple[str, inspect.Parameter]]:
    panel = ""
    for name, field in Settings.model_fields.items():
        panel = _PANELS.get(name, panel)
        spelled = "--" + name.replace("_", "-")
        kind: Any = list[str] if get_origin(field.annotation) is list else bool if field.annotation is bool else str
        has_default = kind is str and field.default is not None and field.default_factory is None
        option = typer.Option(
            f"{spelled}/--no-{spelled[2:]}" if field.default is True else spelled,
            help=field.description,
            metavar=None if kind is bool else "N" if isinstance(field.default, int | float) else "TEXT",
            show_default=str(field.default) if has_default else False,
            rich_help_panel=panel,
        )
        annotation = Annotated[kind | None, option]
        yield panel, inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


@contextmanager
def open_verifier(
    index: Path | None, docs: list[str] | None, settings: Settings, ray: str | None = None
) -> Iterator["Verifier"]:
    """A verifier on `--index` or `--docs`. Documents that cannot be read are warned of."""
    from claimsift.agent.verifier import Verifier
    from claimsift.cli.index_commands import show_progress, warn_of_unread
    from claimsift.indexing.index import Index, index_for

    if docs and index and index != Path(os.environ.get("CLAIMSIFT_INDEX", "")):
        raise InputError(f"Give --index or --docs, not both. `claimsift index PATH --index {index}` adds documents.")
    with ExitStack() as stack:
        opened: Index | None = None
        if docs:
            with show_progress() as progress:
                opened = built = stack.enter_context(index_for(docs, settings, progress))
            warn_of_unread(built.problems, built.passed_over)
        elif index:
            opened = stack.enter_context(Index(index, settings=settings, create=False))
        if ray:
            from claimsift.batch.cluster import ClusterVerifier, connected

            stack.enter_context(connected(ray))
            yield ClusterVerifier(opened, settings=settings)
        else:
            yield Verifier(opened, settings=settings)
