"""`trionfi tune`: the rules that come closest to the game that is wanted."""

from typing import Annotated

import typer

from trionfi.commands import options
from trionfi.commands.options import plan_of, with_venue
from trionfi.commands.playing import ending_with, playing, tell
from trionfi.runner.plans.plan import Plan, Venue


@with_venue
def tune(
    variant: options.Variant,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="NAME=6..12", help="A line's values to choose from.")
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="wins=25%", help="A measure or score line, with =X, <X, >X, =max or =min."),
    ] = None,
    strategies: options.Strategies = None,
    deals: Annotated[
        str | None, typer.Option(metavar="N", help="The most deals for one candidate.  [default: 100000]")
    ] = None,
    candidates: Annotated[
        int | None, typer.Option(metavar="N", help="The most combinations to try.  [default: 400]")
    ] = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    *,
    venue: Venue,
    as_json: options.AsJson = False,
) -> None:
    """Find the rules that come closest to some targets, and write them as a file.

    The same command resumes a search that was cut short.
    """
    from trionfi.runner.tuning.tune import tune_plan

    plan = plan_of(Plan([variant]), settings, vary, strategies=strategies, deals=deals, seed=seed)
    with playing():
        tuned = tune_plan(plan, target or [], candidates, venue)
    with ending_with(tuned.failures):
        tell(tuned, as_json)
