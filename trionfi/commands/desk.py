"""The commands for writing a variant, and for trying it out."""

import json
import secrets
import sys
import threading
import webbrowser
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from trionfi.base.problems import TrionfiError, refusal
from trionfi.base.text import printable
from trionfi.commands.options import (
    VARIANT_HELP,
    AsJson,
    DealsFrom,
    Settings,
    Variant,
    Variants,
    complete_strategy,
    complete_variant,
    load,
)
from trionfi.engine.play.given import GivenDeals
from trionfi.engine.rules.basics import LARGEST_SEED, LAST_DEAL
from trionfi.runner.plans.shell import shell_line


def workbench(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", exists=True, file_okay=False, help="Where your files are.")
    ] = Path(),
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="[default: one for each folder]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Find a game, write a house rule, play it and see what it changes, in your browser."""
    from trionfi.workbench.server import Workbench

    bench = Workbench(folder, port)
    print(printable(f"The workbench for {folder.resolve()} is at\n    {bench.address}"))
    print("Ctrl-C stops it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[bench.address], daemon=True).start()
    bench.serve()


class What(StrEnum):
    VARIANTS = "variants"
    DECKS = "decks"
    STRATEGIES = "strategies"


def list_all(
    what: Annotated[What | None, typer.Argument(help="Only these.", case_sensitive=False)] = None,
    as_json: AsJson = False,
) -> None:
    """List the shipped variants, the decks and the strategies."""
    from trionfi.desk import catalogue

    lists = {kind.value: getattr(catalogue, kind.value)() for kind in ([what] if what else What)}
    print(json.dumps(lists, indent=2) if as_json else printable(catalogue.as_text(lists)))


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file to write, with or without .rules.")],
    parent: Annotated[
        str,
        typer.Option(
            "--from", metavar="VARIANT", help="The game to start from.", autocompletion=complete_variant
        ),
    ],
) -> None:
    """Write a commented rules file to start a variant from."""
    from trionfi.desk.starter import write_starter

    path = write_starter(name, parent)
    file = shell_line([str(path)])
    steps = [f"check {file}", f"explain {file}", f"compare {shell_line([parent])} {file}"]
    print(printable("\n    trionfi ".join([f"Wrote {path}. Change it in any text editor, then:", *steps])))


def check(
    variants: Variants,
    play: Annotated[
        bool, typer.Option("--play", help="Also play quick games, and warn of rules that had no effect.")
    ] = False,
    deals: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=1_000_000, help="How many to play.  [default: 500]"),
    ] = None,
    settings: Settings = None,
) -> None:
    """Check rules files and run their examples. Exit 1 if anything is wrong."""
    from trionfi.desk.checking import QUICK_GAMES, check_rules

    is_sound = True
    for variant in variants:
        try:
            verdict = check_rules(load(variant, settings), deals or (QUICK_GAMES if play else 0))
        except TrionfiError as error:
            is_sound = False
            print(printable(f"{error}\n"), file=sys.stderr)
            continue
        for warning in verdict.warnings:
            print(printable(f"{warning}\n"), file=sys.stderr)
        print(printable(f"{variant}: {verdict}"), flush=True)
    raise typer.Exit(0 if is_sound else 1)


def explain(
    variant: Variant,
    resolved: Annotated[
        bool, typer.Option("--resolved", help="Print one rules file that extends nothing.")
    ] = False,
    settings: Settings = None,
) -> None:
    """Print the rules as a handout for the table."""
    from trionfi.desk.english.handout import handout

    rules = load(variant, settings)
    for warning in rules.warnings:
        print(printable(f"{warning}\n"), file=sys.stderr)
    print(printable(rules.text if resolved else handout(rules)), end="")


def diff(
    first: Annotated[str, typer.Argument(metavar="A", help=VARIANT_HELP, autocompletion=complete_variant)],
    second: Annotated[str, typer.Argument(metavar="B", help="Another.", autocompletion=complete_variant)],
) -> None:
    """Show the lines in which two variants differ, and what that means at the table."""
    from trionfi.desk.changes import changes

    print(printable(changes(load(first), load(second))))


def play(
    variant: Variant,
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy",
            "-s",
            metavar="STRATEGY",
            help="Who plays the other seats. Several take the seats in turn.  [default: greedy]",
            autocompletion=complete_strategy,
        ),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Let the strategies play, all cards open.")] = False,
    seat: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Your seat; seat 0 deals first.  [default: 0]")
    ] = None,
    hints: Annotated[
        str,
        typer.Option(metavar="STRATEGY", help="Who answers `hint`.", autocompletion=complete_strategy),
    ] = "greedy",
    seed: Annotated[
        int | None, typer.Option(metavar="K", min=0, max=LARGEST_SEED, help="As in `run`.  [default: 0]")
    ] = None,
    deal: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=LAST_DEAL, help="The deal.  [default: any; if seeded or given, 0]"
        ),
    ] = None,
    deals_from: DealsFrom = None,
    pause: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=60, help="The wait after a move, in a terminal.")
    ] = 0.4,
    settings: Settings = None,
) -> None:
    """Play a variant in the terminal, or watch strategies play it."""
    rules = load(variant, settings)
    if watch and seat is not None:
        raise refusal("with `--watch` you have no seat", "Leave out one of the two.")
    if (seat or 0) >= rules.players:
        raise refusal(f"there is no seat {seat}", f"Seats go from 0 to {rules.players - 1}.")
    if deal is None:
        deal = secrets.randbelow(1_000_000) if seed is None and deals_from is None else 0
    stock = None if deals_from is None else GivenDeals.of(deals_from).stock(rules, deal)

    from trionfi.desk.terminal.sitting import Sitting

    sitting = Sitting(
        rules, strategies or ["greedy"], None if watch else seat or 0, seed or 0, deal, pause, stock
    )
    if watch:
        sitting.watch()
    else:
        sitting.play(hints)


def lsp() -> None:
    """Serve errors, mends, completion, hover and go-to-definition to an editor, over stdio."""
    from trionfi.desk.language_server import server

    server.start_io()
