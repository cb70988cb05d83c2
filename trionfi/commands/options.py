"""Options that mean the same in every command that plays a tournament."""

from typing import Annotated

import typer

from trionfi.commands.naming import complete_strategy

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
    str | None, typer.Option(metavar="N", help="Deals for each pairing: 5000, 1e6 or 1M.  [default: 10000]")
]
Seed = Annotated[int | None, typer.Option(metavar="K", help="One seed gives the same games.  [default: 0]")]
Set = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Replace a line in every variant.")
]
Precision = Annotated[
    str | None,
    typer.Option(metavar="X", help="Stop a pairing once its win rates are known to ± X (0.005 or 0.5%)."),
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", help="N workers on Ray, or 0 for this process.  [default: Ray for a long job]"),
]
Address = Annotated[str | None, typer.Option(metavar="RAY_ADDRESS", help="Play on this Ray cluster.")]
Out = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="A folder or s3:// address for the results.  [default: under results/]"),
]
