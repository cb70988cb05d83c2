"""The driver's steps, one at a time, for Python to call."""

from trionfi.engine.driver import seat_for_game
from trionfi.engine.machine.flow import open_sheet, play_stock
from trionfi.engine.machine.phases.score import outcome_of
from trionfi.engine.machine.state import Game
from trionfi.engine.native.primitives import call_at
from trionfi.engine.native.routines import long_routine, routine
from trionfi.engine.rules.basics import Move, Seat
from trionfi.engine.view.viewpoint import Viewpoint


@routine
def open_game(game: Game, seed: int, deal: int) -> None:
    open_sheet(game, seed, deal)


@routine
def take_seat(view: Viewpoint, seat: Seat) -> None:
    seat_for_game(view, seat)


@routine
def deal_hand(game: Game) -> None:
    play_stock(game)


@long_routine
def choose(view: Viewpoint) -> Move:
    return call_at(view.policy, view)


@routine
def outcome(game: Game, seat: Seat) -> float:
    return outcome_of(game, seat)
