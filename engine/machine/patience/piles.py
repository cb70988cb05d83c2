"""Lays cards on the piles, and keeps track of which groups are ready to match."""

from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.stock import draw
from trionfi.engine.native.bits import bit_count
from trionfi.engine.native.routines import inline
from trionfi.engine.rules.basics import Card


@inline
def lay(game: GameState, pile: int, card: Card) -> None:
    rules = game.rules.cover
    group = rules.group_of[card]
    piles = game.group_piles[group] | (1 << pile)
    game.ready_groups |= (bit_count(piles) >= rules.group_least[group]) << group
    game.stock_left -= 1
    game.tops[pile] = card
    game.group_piles[group] = piles


@inline
def lift(game: GameState, pile: int) -> None:
    """Take the pile out of its top card's group."""
    rules = game.rules.cover
    group = rules.group_of[game.tops[pile]]
    game.group_piles[group] &= ~(1 << pile)
    game.ready_groups &= ~((bit_count(game.group_piles[group]) < rules.group_least[group]) << group)


@inline
def open_pile(game: GameState) -> None:
    game.piles += 1
    lay(game, game.piles - 1, draw(game, game.stock_left))
