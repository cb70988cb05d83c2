"""The commands that read stored results."""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from trionfi.base.problems import refusal
from trionfi.base.text import numerals, printable
from trionfi.commands.options import AsJson, LessLuck
from trionfi.commands.playing import show
from trionfi.runner.storage.format import REPORT_FILE, TABLES

_MOST_ROWS_SHOWN = 1000
_USAGE = "The form is: trionfi replay DIR VARIANT DEAL [--lineup L]"


AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Folder = Annotated[str, typer.Argument(metavar="DIR", help="A run's folder, or its s3:// address.")]
Baseline = Annotated[str | None, typer.Option(metavar="VARIANT", help="Compare every variant with this one.")]


def summary(
    folders: Annotated[list[str], typer.Argument(metavar="DIR", help="Runs, finished or not.")],
    baseline: Baseline = None,
    less_luck: LessLuck = False,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Show a run's win rates, scores, crosstables, ratings and findings."""
    from trionfi.runner.analysis.summary import summarise
    from trionfi.runner.analysis.terminal import full_summary

    _refuse_both(as_json, as_csv)
    if as_csv and less_luck:
        raise refusal("--less-luck has no CSV", "Use --json.")
    summarised = summarise(folders, baseline)
    if as_csv:
        print(summarised.as_csv(), end="")
    else:
        show(summarised, full_summary, {} if as_json else None, less_luck)


def report(
    folder: Folder,
    baseline: Baseline = None,
    charts: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also save each chart there, as an SVG file.")
    ] = None,
) -> None:
    """Write DIR/report.html: one page of findings and charts that works offline."""
    from trionfi.runner.analysis.report.page import build_report
    from trionfi.runner.analysis.summary import summarise

    summary = summarise(folder, baseline)
    built = build_report(summary)
    location = summary.runs[0].location
    location.write(REPORT_FILE, built.html.encode())
    page = Path(folder, REPORT_FILE) if location.is_local else f"s3://{location.path(REPORT_FILE)}"
    print(printable(str(page)))
    if charts:
        for path in built.save_charts(charts):
            print(printable(str(path)))


def query(
    folder: Folder,
    sql: Annotated[str, typer.Argument(metavar="SQL", help="On the tables games, hands, dealt and moves.")],
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Ask a run's results a question in DuckDB's SQL."""
    from trionfi.runner.analysis import database, exports, wording
    from trionfi.runner.analysis.stored import open_run
    from trionfi.runner.analysis.text_table import plain_rows

    _refuse_both(as_json, as_csv)
    run = open_run(folder, reading=[table for table in TABLES if table in sql.lower()])
    for note in wording.shortcomings(run):
        print(printable(note), file=sys.stderr)
    with database.query(run, sql) as (columns, rows):
        if as_json or as_csv:
            (exports.write_json if as_json else exports.write_csv)(sys.stdout, columns, rows)
            return
        print(plain_rows(columns, list(islice(rows, _MOST_ROWS_SHOWN))))
        if next(rows, None) is not None:
            print(
                f"These are the first {_MOST_ROWS_SHOWN:,} rows; --csv and --json give all.", file=sys.stderr
            )


def replay(
    folder: Folder,
    game: Annotated[
        list[str] | None,
        typer.Argument(metavar="[VARIANT] DEAL", help="A run's only variant may be left out."),
    ] = None,
    lineup: Annotated[
        int | None, typer.Option(metavar="L", help="Which seating of strategies. By default the first.")
    ] = None,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="The variant, as an option.")] = None,
    deal: Annotated[str | None, typer.Option(metavar="N", help="The deal, as an option.")] = None,
) -> None:
    """Show one game of a run move by move, and check it against the stored score."""
    from trionfi.runner import replay as replaying

    found = replaying.find_game(folder, *_variant_and_deal(list(game or []), variant, deal), lineup)
    story = replaying.replay(found)
    heading = (
        f"{found.variant.name}, deal {found.deal}, lineup {found.lineup} ({', '.join(found.strategies)})"
    )
    check = f"This agrees with the stored result: {numerals(found.scores)}."
    if found.is_outdated:
        check = f"The run stored {numerals(found.scores)}, as all who were left at a cap then scored 1."
    print(printable("\n".join([heading, "", *story, "", check])))


def _variant_and_deal(given: list[str], variant: str | None, deal: str | None) -> tuple[str | None, int]:
    if deal is None and given:
        deal = given.pop()
    if variant is None and given:
        variant = given.pop()
    if given:
        raise refusal(f"`{given[-1]}` is one argument too many", _USAGE)
    try:
        return variant, int((deal or "").replace(",", ""))
    except ValueError:
        instead = f", not `{deal}`" if deal else ""
        raise refusal(f"give the number of a deal{instead}", _USAGE) from None


def _refuse_both(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise refusal("choose one of --json and --csv")
