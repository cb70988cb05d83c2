"""Who is winning a trick. The best claim so far is one integer, so a play costs one comparison.

`rules/sections/tricks.py` lays its bits out.
"""

from trionfi.engine.machine.state import GameState
from trionfi.engine.native.bits import has
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import inline
from trionfi.engine.rules.basics import Card, Cards, Seat
from trionfi.engine.rules.sections.tricks import CARD_SHIFT, POWER_STEP, TRUMP_BONUS

NOTHING_WINS = 2 * POWER_STEP - 1  # one step of power, with -1 for both the card and the seat


@inline
def claim_of(game: GameState, card: Card, contenders: Cards) -> int:
    """For the seat on turn."""
    claim = game.rules.tricks.claims[card] + pick(has(game.trumps, card), game.turn + TRUMP_BONUS, game.turn)
    return pick(has(contenders, card), claim, 0)


@inline
def beats_table(game: GameState, claim: int) -> bool:
    """Only power decides: the bytes for the card and the seat are filled up on the table's side."""
    return claim > (game.winning | (POWER_STEP - 1)) - game.rules.tricks.tie_bonus


@inline
def _signed_byte(bits: int) -> int:
    return ((bits & 0xFF) ^ 0x80) - 0x80


@inline
def winning_seat(game: GameState) -> Seat:
    return _signed_byte(game.winning)


@inline
def winning_card(game: GameState) -> Card:
    return _signed_byte(game.winning >> CARD_SHIFT)
