"""An auction up a ladder, or a number from each player."""

from trionfi.engine.machine.moves import MoveKind
from trionfi.engine.machine.offers import offer_within
from trionfi.engine.machine.seats import after, form_sides, starter
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.vm import cards_of
from trionfi.engine.native.bits import below, only
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import inline
from trionfi.engine.rules.basics import NOBODY, Seat

PASS = 0  # on a ladder


@inline
def _ask(game: GameState) -> bool:
    rules = game.rules.bid
    bids = game.bids_offered = cards_of(game, rules.offered[game.turn])
    if rules.is_ladder:
        bids = (bids & ~below(game.contract) & ~only(game.contract)) | only(PASS)
    offer_within(game, MoveKind.BID, bids if bids else only(0), rules.duties[game.turn])
    return True


@inline
def begin(game: GameState) -> bool:
    game.turn = starter(game, game.rules.bid.first)
    return _ask(game)


@inline
def _has_a_say(game: GameState, seat: Seat) -> bool:
    if game.rules.bid.goes_round:
        return not game.has_passed[seat] and seat != game.taker
    return not game.has_bid[seat]


@inline
def apply(game: GameState, bid: int) -> bool:
    rules, seat = game.rules, game.turn
    game.bid[seat] = bid
    game.has_bid[seat] = 1
    game.has_passed[seat] = bid == PASS
    game.taker = pick(bid > game.contract, seat, game.taker)
    game.contract = max(bid, game.contract)
    for _ in range(rules.players - 1):
        seat = after(game, seat)
        if _has_a_say(game, seat):
            game.turn = seat
            return _ask(game)
    if game.taker == NOBODY:
        game.is_void = rules.bid.void_if_all_pass
    elif rules.sides_by_bidding:
        form_sides(game, game.taker)
    return False
