"""`trionfi run`: play a tournament, and keep every game."""

import json
import re
import sys
import traceback
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trionfi.base.problems import TrionfiError, mistake
from trionfi.base.text import counted, printable
from trionfi.commands import options
from trionfi.commands.options import complete_variant, plan_of, with_venue
from trionfi.commands.playing import ending_with, playing, show, tell
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.plans.plan_file import read_plan

if TYPE_CHECKING:
    from trionfi.runner.results import Results


@with_venue
def run(
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="VARIANT",
            help="Shipped names, paths or globs; or PLAN.toml.",
            autocompletion=complete_variant,
        ),
    ],
    strategies: options.Strategies = None,
    deals: options.Deals = None,
    deals_from: options.DealsFrom = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=6..12", help="Play each of a range or a list of values. Several: a grid."),
    ] = None,
    precision: options.Precision = None,
    paired: options.Paired = False,
    pairing: Annotated[
        str | None,
        typer.Option(metavar="HOW", help="round-robin (the default), or field: the first meets the others."),
    ] = None,
    self_play: options.SelfPlay = False,
    record: Annotated[
        str | None, typer.Option(metavar="moves", help="Also keep the cards dealt and every move.")
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The longest a move may take, or 0 for any.  [default: 60]"),
    ] = None,
    *,
    venue: Venue,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only count the games, and estimate time and disk.")
    ] = False,
    only_deal: Annotated[
        str | None, typer.Option(metavar="N[..M]", help="Play just this deal, here, to see a failure again.")
    ] = None,
    less_luck: options.LessLuck = False,
    as_json: options.AsJson = False,
) -> None:
    """Play variants many times, keep every game, and show who wins.

    The same command resumes a run that was cut short.
    """
    start, venue = _starting_point(variants, venue)
    plan = plan_of(
        start,
        settings,
        vary,
        strategies=strategies,
        deals=deals,
        deals_from=deals_from,
        seed=seed,
        precision=precision,
        paired=paired,
        pairing=pairing,
        self_play=self_play,
        record_moves=record,
        timeout=timeout,
    )
    if only_deal is not None:
        _play_only(plan, only_deal)
    elif dry_run:
        from trionfi.runner.dry_run import dry_run as estimate

        with playing():
            found = estimate(plan, venue)
        tell(found, as_json)
    else:
        from trionfi.runner.tournament import run_tournament

        with playing():
            results = run_tournament(plan, venue)
        with ending_with(results.failures):
            _show(results, less_luck, as_json)


def _starting_point(variants: list[str], typed: Venue) -> tuple[Plan, Venue]:
    """The options that were typed override a plan file's."""
    if not any(name.lower().endswith(".toml") for name in variants):
        return Plan(variants), typed
    if len(variants) > 1:
        raise mistake(None, "a plan is run on its own", "List the other variants inside it.")
    plan, filed = read_plan(Path(variants[0]))
    workers = filed.workers if typed.workers is None else typed.workers
    out, address = typed.out or filed.out, typed.address or filed.address
    return plan, replace(typed, out=out, workers=workers, address=address)


def _show(results: "Results", less_luck: bool, as_json: bool) -> None:
    from trionfi.runner.analysis.terminal import closing_table

    data = {"out": str(results.location), "failures": results.failures}
    if any(pairing.played for variant in results.run.variants for pairing in variant.pairings):
        show(results.summary(), closing_table, data if as_json else None, less_luck)
        if not as_json:
            print(printable(f"\nResults are in {results.location}"))
    elif as_json:
        print(json.dumps(data, indent=1))


def _play_only(plan: Plan, text: str) -> None:
    from trionfi.runner.rehearsal import play_only

    found = re.fullmatch(r"([0-9]{1,12})(?:\.\.([0-9]{1,12}))?", text.strip())
    deals = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
    if not deals:
        raise mistake(None, f"--only-deal takes a number or a range such as 100..199, not `{text}`")
    try:
        with playing():
            games = play_only(plan, deals)
    except TrionfiError as error:
        if error.__cause__:
            print(printable("".join(traceback.format_exception(error.__cause__))), file=sys.stderr)
        raise
    print(f"Played {counted(games, 'game')} without a failure. Nothing was kept.")
