"""`random`."""

from trionfi.engine.rules.basics import Move
from trionfi.engine.strategy import strategy
from trionfi.engine.view.table import View


@strategy(compiled=True)
def random(view: View) -> Move:
    """Any legal move, all equally likely."""
    moves = view.moves
    return moves[view.random(len(moves))]
