"""Judges a position in a game with places by its score as things stand, and plays on by that judgement."""

import math

from trionfi.engine.machine.moves import offer_of
from trionfi.engine.machine.standing import lead_of, outcome_of, prospect_of, swing_of
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.tableau.running import make
from trionfi.engine.machine.vm import number_at, number_of, run
from trionfi.engine.native.bits import each
from trionfi.engine.native.routines import allocating_routine, inline, routine
from trionfi.engine.rules.basics import Move, Seat
from trionfi.engine.rules.code.script import END_TURN
from trionfi.strategies.options import Aim
from trionfi.strategies.snapshots import offered, restore, snapshot_of

HAIR = 1e-5  # less than any score, to settle ties
MATCH, _PER_CENT = len(Aim), 100  # one more aim: to win the whole game
_A_STEP = 0.03  # towards `win`, in a game that has no score
_WIDEST = 12  # moves compared at a glance
_FOLLOW_UPS = 12  # moves


@routine
def judge(game: GameState, seat: Seat, aim: int) -> float:
    """Scores the hand, so the game has to be restored. Between equals, a strong hand is the better."""
    rules, table = game.rules.score, game.rules.table
    swing = swing_of(game) if aim == MATCH else 0.0
    run(game, rules.code)
    for each_seat in range(game.rules.players):
        game.total[each_seat] += number_at(game, rules.scores[each_seat])
        game.has_won[each_seat] = len(rules.wins) and number_at(game, rules.wins[each_seat]) != 0
    value = lead_of(game, seat)
    for other in range(len(table.gaps)):
        is_ours = game.rules.teams[other] == game.rules.teams[seat]
        value += _A_STEP * number_of(game, table.gaps[other]) * (-1 if is_ours else 1 / len(table.gaps))
    if aim == Aim.WIN:
        value = outcome_of(game, seat) + _A_STEP * math.atan(value)
    if aim == MATCH:
        game.is_over = number_at(game, rules.is_over) != 0 or game.hand_number == game.rules.hands
        value = _PER_CENT * prospect_of(game, seat, swing) + math.atan(value / swing)
    if table.hands[seat] >= 0:
        for card in each(game.lying[table.hands[seat]]):
            value += HAIR * table.heights[card]
    return value


@inline
def keenness(move: Move) -> float:
    """It is better to do something, such as knocking, than to end the turn."""
    return HAIR / 2 * (offer_of(move) != END_TURN)


@allocating_routine
def _at_a_glance(game: GameState, aim: int) -> Move:
    """The move after which things stand best. The game is left as it was, but for its list of moves."""
    position, moves, seat = snapshot_of(game), offered(game), game.turn
    best, best_value = game.options[0], -math.inf
    for index in range(min(len(moves), _WIDEST)):
        move = moves[index * (len(moves) - 1) // (min(len(moves), _WIDEST) - 1)]
        make(game, move)
        value = judge(game, seat, aim) + keenness(move)
        if value > best_value:
            best, best_value = move, value
        restore(game, position)
    return best


@inline
def _play_on(game: GameState, aim: int) -> bool:
    return make(game, _at_a_glance(game, aim) if game.move_count > 1 else game.options[0])


@routine
def _followed_up(game: GameState, goes_on: bool, seat: Seat, stage: int, aim: int) -> float:
    for _ in range(_FOLLOW_UPS):
        if not goes_on or (game.turn != seat and game.rules.table.script[game.cursor].stage <= stage):
            break
        goes_on = _play_on(game, aim)
    return judge(game, seat, aim)


@allocating_routine
def after_turn(game: GameState, move: Move, aim: int) -> float:
    """How things stand after the move, the rest of the turn, and any later stage that it leads to."""
    seat, stage = game.turn, game.rules.table.script[game.cursor].stage
    goes_on = make(game, move)
    last = game.options[max(game.move_count - 1, 0)]
    if not (goes_on and game.turn == seat and game.move_count > 1 and offer_of(last) == END_TURN):
        return _followed_up(game, goes_on, seat, stage, aim)
    position = snapshot_of(game)  # a further step may look good at a glance, and yet be punished
    value = _followed_up(game, True, seat, stage, aim)
    restore(game, position)
    return max(value, _followed_up(game, make(game, last), seat, stage, aim))
