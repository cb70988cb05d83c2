"""`trionfi solve`: the exact chance of winning a patience, or which of its deals can be won."""

import json
import re
from typing import Annotated

import typer

from trionfi.base.problems import refusal
from trionfi.base.text import printable
from trionfi.commands import options
from trionfi.commands.options import load, plan_of, set_options, with_venue
from trionfi.commands.playing import playing, tell
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.plans.shell import shell_line

Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="About the most memory for exact chances: 2GB.  [default: 300MB]"),
]


@with_venue
def solve(
    variant: options.Variant,
    settings: options.Settings = None,
    as_json: options.AsJson = False,
    memory: Memory = None,
    deals: Annotated[
        str | None, typer.Option(metavar="N", help="Search N deals with every card known: 1000 or 10k.")
    ] = None,
    deals_from: options.DealsFrom = None,
    positions: Annotated[
        str | None, typer.Option(metavar="N", help="The budget of positions for one deal, such as 5M.")
    ] = None,
    show: Annotated[
        int | None,
        typer.Option(metavar="DEAL", min=0, help="Solve just this deal, and show a line that wins."),
    ] = None,
    seed: options.Seed = None,
    *,
    venue: Venue,
) -> None:
    """Say which deals of a patience can be won, with every card known.

    Without --deals, --deals-from or --show: the exact chances of a cover patience, its stock unseen.
    """
    if deals is None and deals_from is None and show is None:
        others = {"positions": positions, "seed": seed, "workers": venue.workers, "address": venue.address}
        for name, value in (others | {"out": venue.out, "fresh": venue.fresh or None}).items():
            if value is not None:
                raise refusal(f"--{name} is for solving deals", "Add --deals N or --deals-from FILE.")
        _exact_odds(variant, settings, _megabytes(memory or "300MB"), as_json)
        return
    if memory is not None:
        raise refusal("--memory is for the exact chances", "For a deal, --positions bounds the memory.")
    plan = plan_of(Plan([variant]), settings, deals=deals, deals_from=deals_from, seed=seed)

    from trionfi.runner.solving.solve import solve_one, solve_plan

    with playing():
        found = (
            solve_plan(plan, positions, venue)
            if show is None
            else solve_one(load(variant, settings), show, plan.seed, plan.deals_from, positions)
        )
    tell(found, as_json)


def _exact_odds(variant: str, settings: list[str] | None, megabytes: int, as_json: bool) -> None:
    rules = load(variant, settings)
    if rules.program.table and rules.players == 1:
        command = shell_line(["trionfi", "solve", variant, *set_options(settings), "--deals", "1000"])
        cause = f"{rules.name} is a game with places, and only a cover patience has exact chances"
        raise refusal(cause, f"To see how many of its deals can be won with every card known:\n    {command}")

    from trionfi.engine.solver import model, sweep
    from trionfi.engine.solver.odds import odds_of

    try:
        odds = odds_of(rules, megabytes)
    except model.UnsolvableError as error:
        command = shell_line(["trionfi", "run", variant, *set_options(settings), "--deals", "1M"])
        is_large = isinstance(error, sweep.TooLargeError)
        mend = "Give it more with --memory, or simulate" if is_large else "Simulate"
        raise refusal(str(error), f"{mend} it instead:\n    {command}") from None
    chances = {"best": odds.best, "random": odds.random, "worst": odds.worst}
    if as_json:
        print(json.dumps({**chances, "variant": rules.name, "positions": odds.positions}))
        return
    changes = "".join(f", {setting}" for setting in settings or ())
    print(printable(f"{rules.title}{changes}: the exact chance of winning\n"))
    for play, chance in chances.items():
        odds_against = f"1 in {1 / chance:,.2f}" if chance else "never"
        print(f"  {play + ' play':<12} {chance:.9f}   {odds_against}")


def _megabytes(size: str) -> int:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *(?:([mg])i?b?)?", size.strip().lower())
    if not found:
        raise refusal(f"--memory cannot be `{size}`", "Give a size such as 800MB or 2GB.")
    return round(float(found[1]) * (1024 if found[2] == "g" else 1))
