"""The arguments and options that mean the same in several commands."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from trionfi.commands.playing import this_command
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.plans.values import read_assignment, read_assignments, read_values

if TYPE_CHECKING:
    from trionfi.engine.rules.load import Rules


def complete_variant(incomplete: str) -> list[str]:
    """Shipped names, rules files and folders; also after the `+` that joins two."""
    from trionfi.engine.rules.inheritance.files import SUFFIX, shipped_variants

    joined, plus, last = incomplete.rpartition("+")
    folder = last[: last.rfind("/") + 1]
    nearby = [
        f"{folder}{path.name}{'/' if path.is_dir() else ''}"
        for path in sorted(Path(folder).glob("[!.]*"))
        if path.is_dir() or path.suffix == SUFFIX
    ]
    return [joined + plus + name for name in [*shipped_variants(), *nearby] if name.startswith(last)]


def complete_strategy(incomplete: str) -> list[str]:
    from trionfi.desk.catalogue import strategies

    return [name for name in strategies() if name.startswith(incomplete)]


Strategies = Annotated[
    list[str] | None,
    typer.Option(
        "--strategy",
        "-s",
        metavar="STRATEGY",
        autocompletion=complete_strategy,
        help="A name, file.py:function or module:function, with any options (ismcts:sims=200). "
        "Give several to have them meet.  [default: random]",
    ),
]
Deals = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="Deals for each pairing: 5000, 1e6 or 1M.  [default: 10000; with --precision, at most 1e9]",
    ),
]
DealsFrom = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Given deals: one a line in a file, PBN, or Microsoft's: ms:1..100."),
]
Seed = Annotated[int | None, typer.Option(metavar="K", help="One seed gives the same games.  [default: 0]")]
Precision = Annotated[
    str | None,
    typer.Option(metavar="X", help="Stop a pairing once its win rates are known to ± X (0.005 or 0.5%)."),
]
Paired = Annotated[
    bool, typer.Option("--paired", help="Let --precision be that of the differences between variants.")
]
SelfPlay = Annotated[bool, typer.Option("--self-play", help="Each strategy also plays itself.")]
Address = Annotated[str | None, typer.Option(metavar="RAY_ADDRESS", help="Play on this Ray cluster.")]

VARIANT_HELP = "A shipped name or a path. Join several with + to combine their rules."
Variant = Annotated[
    str, typer.Argument(metavar="VARIANT", help=VARIANT_HELP, autocompletion=complete_variant)
]
Variants = Annotated[
    list[str], typer.Argument(metavar="VARIANT", help=VARIANT_HELP, autocompletion=complete_variant)
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Replace a line of the rules.")
]
LessLuck = Annotated[
    bool,
    typer.Option("--less-luck", help="Also correct each seat's results by cheap play of the same deals."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _venue(
    *,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="N workers on Ray, or 0 for this process.  [default: Ray for a long job]"
        ),
    ] = None,
    address: Address = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="A folder or s3:// address for the results.  [default: under results/]"
        ),
    ] = None,
    fresh: Annotated[
        bool,
        typer.Option(
            "--fresh", help="First remove what trionfi wrote in the folder, and play everything anew."
        ),
    ] = False,
) -> Venue:
    return Venue(out, workers, address, this_command(), fresh)


def with_venue(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the options of `_venue` in the place of the command's parameter `venue`."""
    shared, own = inspect.signature(_venue).parameters, inspect.signature(command).parameters

    @functools.wraps(command)
    def run(**given: Any) -> None:
        venue = _venue(**{name: given.pop(name) for name in shared})
        command(**given, venue=venue)

    parameters, at = list(own.values()), list(own).index("venue")
    parameters[at : at + 1] = shared.values()
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return run


def load(variant: str, settings: list[str] | None = None) -> "Rules":
    from trionfi.engine.rules.load import load_rules

    return load_rules(variant, dict(read_assignment("--set", text) for text in settings or ()))


def plan_of(start: Plan, settings: list[str] | None, vary: list[str] | None = None, **options: Any) -> Plan:
    varied = {name: read_values(text) for name, text in read_assignments("--vary", vary or ()).items()}
    return start.given(settings=read_assignments("--set", settings or ()), vary=varied, **options)


def set_options(settings: list[str] | None) -> list[str]:
    """The words that give these settings to another command."""
    return [word for setting in settings or () for word in ("--set", setting)]
