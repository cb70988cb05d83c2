"""`trionfi --version`."""

from typing import Annotated

import typer


def _show(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"trionfi {metadata.version('trionfi')}")
        raise typer.Exit


def version(
    _wanted: Annotated[
        bool, typer.Option("--version", callback=_show, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
