"""Arguments that name variants and strategies, with what a shell offers to complete them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trionfi.grammar.problems import TrionfiError

if TYPE_CHECKING:
    from trionfi.engine.rules.load import Rules


def complete_variant(incomplete: str) -> list[str]:
    """Shipped names, rules files and folders; also after the `+` that joins two."""
    from trionfi.engine.rules.files import SUFFIX, shipped_variants

    joined, plus, last = incomplete.rpartition("+")
    folder = last[: last.rfind("/") + 1]
    nearby = [
        f"{folder}{path.name}{'/' * path.is_dir()}"
        for path in sorted(Path(folder).glob("[!.]*"))
        if path.is_dir() or path.suffix == SUFFIX
    ]
    return [joined + plus + name for name in [*shipped_variants(), *nearby] if name.startswith(last)]


def complete_strategy(incomplete: str) -> list[str]:
    from trionfi.desk.catalogue import strategies

    return [name for name in strategies() if name.startswith(incomplete)]


VARIANT_HELP = "A shipped name or a path. Join several with + to combine their rules."
Variant = Annotated[
    str, typer.Argument(metavar="VARIANT", help=VARIANT_HELP, autocompletion=complete_variant)
]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Replace a line.")]


def load(variant: str, settings: list[str] | None = None) -> "Rules":
    from trionfi.engine.rules.load import load_rules

    for setting in settings or ():
        if "=" not in setting:
            raise TrionfiError(f"error: `--set {setting}` has no `=`\n    Write it like `--set piles=9`.")
    return load_rules(variant, dict(setting.split("=", 1) for setting in settings or ()))
