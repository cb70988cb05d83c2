"""`trionfi summary`: every figure of some runs, as tables, JSON or CSV."""

from typing import Annotated

import typer

from trionfi.grammar.problems import TrionfiError


def summary(
    folders: Annotated[list[str], typer.Argument(metavar="DIR...", help="Runs, finished or not.")],
    baseline: Annotated[
        str | None, typer.Option(metavar="VARIANT", help="Compare every variant with this one.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with a row for each figure.")] = False,
) -> None:
    """Show a run's win rates, scores, crosstables, ratings and findings."""
    from trionfi.runner.analysis.summary import summarise
    from trionfi.runner.analysis.terminal import full_summary

    if as_json and as_csv:
        raise TrionfiError("error: choose one of --json and --csv")
    summarised = summarise(folders, baseline)
    if as_json:
        print(summarised.as_json())
    elif as_csv:
        print(summarised.as_csv(), end="")
    else:
        print(full_summary(summarised))
