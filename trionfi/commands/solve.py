"""`trionfi solve`: the exact chance of winning a patience."""

import json
import shlex
from typing import Annotated

import typer

from trionfi.commands.naming import Settings, Variant, load
from trionfi.grammar.problems import TrionfiError
from trionfi.grammar.text import printable


def solve(
    variant: Variant,
    settings: Settings = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Work out the exact chance of winning a cover patience, under best, random and worst play."""
    rules = load(variant, settings)

    from trionfi.engine.solver import model, solve

    try:
        odds = solve.solve(rules)
    except model.UnsolvableError as error:
        options = [word for setting in settings or () for word in ("--set", setting)]
        command = shlex.join(["trionfi", "run", variant, *options, "--deals", "1M"])
        raise TrionfiError(
            f"{rules.name} cannot be solved exactly, because {error}.\nSimulate it instead:\n    {command}"
        ) from None
    chances = {"best": odds.best, "random": odds.random, "worst": odds.worst}
    if as_json:
        print(json.dumps({**chances, "variant": rules.name, "positions": odds.positions}))
        return
    changes = "".join(f", {setting}" for setting in settings or ())
    print(printable(f"{rules.title}{changes}: the exact chance of winning\n"))
    for play, chance in chances.items():
        odds_against = f"1 in {1 / chance:,.2f}" if chance else "never"
        print(f"  {play + ' play':<12} {chance:.9f}   {odds_against}")
