"""The `decide` and `alias` commands."""

import getpass
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from claimsift.cli.options import IndexFolder
from claimsift.cli.output import say
from claimsift.errors import InputError
from claimsift.settings import load_settings

DecisionsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The decisions file. It is made if need be. Default: the setting.")
]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who decided. Default: your login name.")]


def decide(
    sheets: Annotated[
        list[Path], typer.Argument(metavar="SHEET...", help="Claims spreadsheets, or downloads from the review page.")
    ],
    decisions: DecisionsFile = None,
    by: By = None,
) -> None:
    """Keep reviewers' decisions, so that later runs follow them."""
    from claimsift.decisions.file import update_file
    from claimsift.decisions.sheets import WORDS, read_returned

    file = _decisions_file(decisions)
    returned = read_returned(sheets, by or _login_name(), lambda problem: say(f"Warning: {problem}"))
    if not returned.lessons and not returned.withdrawn:
        raise InputError(f"{sheets[0]} holds no decision. In its decision column, write {', '.join(WORDS)}.")
    _tell(file, update_file(file, returned.lessons, returned.withdrawn))


def alias(
    name: Annotated[str, typer.Argument(help="The name that the answers use.")],
    indexed_name: Annotated[str | None, typer.Argument(help="The name under which the sources know it.")] = None,
    decisions: DecisionsFile = None,
    index: IndexFolder = None,
    by: By = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Forget what NAME was taught to mean.")] = False,
) -> None:
    """Teach a name that matches no source. With --index, the indexed name is checked first."""
    from claimsift.decisions.file import update_file
    from claimsift.decisions.lessons import Alias, now
    from claimsift.language.names import name_key

    file, meaning = _decisions_file(decisions), name if withdraw else indexed_name or ""
    if not name_key(name) or not name_key(meaning):
        raise InputError('Give two names, as in: claimsift alias "name in the shop" "name in the index".')
    if index and not withdraw:
        meaning = _as_indexed(meaning, index)
    taught = Alias(name=name.strip(), indexed_name=meaning.strip(), by=by or _login_name(), at=now())
    _tell(file, update_file(file, [], [taught]) if withdraw else update_file(file, [taught]))


def _decisions_file(given: Path | None) -> Path:
    if (file := load_settings(decisions=given).decisions) is None:
        raise InputError("Name the file to keep it in, with --decisions FILE or the setting `decisions`.")
    return file.expanduser()


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # as in a container whose user has no name
        return ""


def _as_indexed(name: str, folder: Path) -> str:
    from claimsift.indexing.index import Index
    from claimsift.indexing.search import Library

    with Index(folder, create=False) as index:
        names = Library(index.store, index.encoder).names
        if known := names.resolve(name):
            return known[0]
        hint = (
            f"The nearest are: {', '.join(nearest)}." if (nearest := names.nearest(name)) else "Index its page first."
        )
    raise InputError(f"No document in {folder} is about {name}. {hint}")


def _tell(file: Path, outcomes: Counter[str]) -> None:
    say(f"{file}: {', '.join(f'{number:,} {outcome}' for outcome, number in outcomes.items())}.")
