"""The arguments and options that the commands which read a run share."""

from typing import Annotated

import typer

from trionfi.grammar.problems import TrionfiError

Folder = Annotated[str, typer.Argument(metavar="DIR", help="A run's folder, or its s3:// address.")]
Baseline = Annotated[str | None, typer.Option(metavar="VARIANT", help="Compare every variant with this one.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]


def refuse_both(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise TrionfiError("error: choose one of --json and --csv")
