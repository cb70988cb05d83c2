"""Write a card game's house rules as a text file, play it, and see what each rule changes.

What this module exports is the public Python API. Each name is imported when first used, so that
commands that play no game start without Numba or Ray.
"""

import ast
import importlib
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trionfi.api import Game as Game
    from trionfi.api import batch_env as batch_env
    from trionfi.api import env as env
    from trionfi.api import gym_env as gym_env
    from trionfi.api import load as load
    from trionfi.api import solve as solve
    from trionfi.base.problems import RulesError as RulesError
    from trionfi.base.problems import TrionfiError as TrionfiError
    from trionfi.engine.play.errors import IllegalMoveError as IllegalMoveError
    from trionfi.engine.play.errors import PlayError as PlayError
    from trionfi.engine.play.errors import StrategyError as StrategyError
    from trionfi.engine.players.strategy import strategy as strategy
    from trionfi.engine.rules.basics import Card as Card
    from trionfi.engine.rules.basics import Move as Move
    from trionfi.engine.rules.basics import Phase as Phase
    from trionfi.engine.rules.basics import Seat as Seat
    from trionfi.engine.rules.inheritance.files import shipped_variants as shipped_variants
    from trionfi.engine.rules.load import Rules as Rules
    from trionfi.engine.rules.load import rules_from_text as rules_from_text
    from trionfi.engine.solver.model import UnsolvableError as UnsolvableError
    from trionfi.engine.solver.solve import Odds as Odds
    from trionfi.engine.view.interface import View as View
    from trionfi.engine.view.interface import World as World
    from trionfi.runner.notebook import open_results as open_results
    from trionfi.runner.notebook import run as run
    from trionfi.runner.notebook import solve_deal as solve_deal
    from trionfi.runner.notebook import solve_deals as solve_deals
    from trionfi.runner.notebook import tune as tune
    from trionfi.runner.results import Results as Results
    from trionfi.strategies.instinct import instinct as instinct

# The imports above are the only list of the API: editors follow them, and here they are read as text.
_HOMES = {
    alias.name: str(node.module)
    for node in ast.walk(ast.parse(Path(__file__).read_bytes()))
    if isinstance(node, ast.ImportFrom)
    for alias in node.names
    if alias.asname
}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:
    __all__ = __dir__()

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'trionfi' has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)
