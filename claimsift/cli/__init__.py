"""The command line: thin commands over the Python API. Commands import what they need when they run."""

import sys

import typer

from claimsift.cli.app import app
from claimsift.errors import ClaimsiftError
from claimsift.plain import plain


def main() -> None:
    try:
        app()
    except ClaimsiftError as error:
        typer.echo(f"Error: {plain(str(error))}", err=True)
        sys.exit(2)
