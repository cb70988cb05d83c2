"""Self-play in compiled code, written down for the learner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from trionfi.engine.machine.chance import random_below
from trionfi.engine.machine.flow import play_stock, step, turn_sheet
from trionfi.engine.machine.offers import move_at
from trionfi.engine.machine.standing import lead_of, outcome_of
from trionfi.engine.machine.state import BySeat, Fault, GameState
from trionfi.engine.machine.vm import number_of
from trionfi.engine.native.bits import count
from trionfi.engine.native.layout import Buffer, Long, Pointer
from trionfi.engine.native.memory import Struct
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.native.singles import SINGLE, write, zero
from trionfi.engine.play.failures import fault_error
from trionfi.engine.play.loop import open_game
from trionfi.engine.players.seating import Seating
from trionfi.engine.rules.basics import Phase, Seat
from trionfi.engine.rules.load import Rules
from trionfi.engine.view.encoding import encoding_of
from trionfi.engine.view.observing import plane, seat_at, suit_at, write_holding
from trionfi.engine.view.readers import held_by
from trionfi.engine.view.viewpoint import Viewpoint
from trionfi.strategies.learning.network import (
    LAYERS,
    Network,
    Weights,
    draw,
    is_bidding,
    new_network,
    point,
    rate,
)

ROWS, MOVES = 2048, 12288  # room for decisions, and for their moves
# Per cent of bids with a bonus for the lowest, and as many at a high temperature.
_WHIMS, _LURE, _HOT = 20, 3.5, 4.0


class _Log(Struct):
    viewpoint: Pointer[Viewpoint]
    network: Pointer[Network]
    seed: int
    deal: int  # the next
    end: int
    before: BySeat[float]  # the standings as the hand began
    rows: int
    moves: int
    hand_count: int  # numbers in a row of `hands`
    # For each decision:
    observations: int
    hands: int
    rewards: int
    seats: Buffer[Long]
    chosen: Buffer[Long]
    ends: Buffer[Long]
    bids: Buffer[Long]
    # For each move:
    features: int
    actions: Buffer[Long]
    owners: Buffer[Long]


def hand_names(rules: Rules) -> list[str]:
    """What only the critic sees: everyone's cards, and how they stand in each suit."""
    suits = range(3 * len(encoding_of(rules).suits) + 3)
    things = [*(face.name for face in rules.deck.faces), *suits]
    return [f"+{step} holds: {thing}" for step in range(rules.players) for thing in things]


@inline
def _write_hands(log: _Log, at: int) -> None:
    game, code = log.viewpoint.game, log.network.code
    everyone = held_by(game, 0)
    for seat in range(game.rules.players):
        everyone |= held_by(game, seat)
    for ahead in range(game.rules.players):
        hand = held_by(game, seat_at(game, ahead))
        at = plane(game, at, hand)
        for index in range(len(code.suits) + 1):
            suit = suit_at(code, game, index)
            at = write_holding(
                game, write(at, (count(hand & suit) / 4,)), hand & suit, everyone & suit & ~hand
            )


@inline
def _standing(game: GameState, seat: Seat) -> float:
    """A patience that is seldom won at first is learnt from how near it comes."""
    if game.rules.table.is_puzzle:
        return outcome_of(game, seat) - number_of(game, game.rules.table.distance) / game.rules.deck.size
    return lead_of(game, seat)


@inline
def _end_hand(log: _Log) -> None:
    game, last = log.viewpoint.game, log.rows - 1
    is_told = last < 0 or log.ends[last] != 0
    for seat in range(game.rules.players):
        standing = _standing(game, seat)
        if not is_told:
            write(log.rewards + SINGLE * (last * game.rules.players + seat), (standing - log.before[seat],))
            log.ends[last] = 1
        log.before[seat] = 0.0 if game.is_over else standing


@inline
def _decide(log: _Log) -> int:
    game, net, row = log.viewpoint.game, log.network, log.rows
    net.observation = log.observations + SINGLE * net.code.size * row
    net.features = log.features + SINGLE * net.feature_count * log.moves
    rate(net, log.viewpoint)
    log.bids[row], temperature = is_bidding(log.viewpoint), 1.0
    # Bids are tried out boldly, the lowest too: a nil has to be played before it can be played well.
    whim = random_below(log.viewpoint.streams[game.turn], 100)
    if log.bids[row] and whim < 2 * _WHIMS:
        net.scores[0] += _LURE * whim / _WHIMS if whim < _WHIMS else 0
        temperature = 1.0 if whim < _WHIMS else _HOT
    choice = draw(net, log.viewpoint, temperature)
    _write_hands(log, zero(log.hands + SINGLE * log.hand_count * row, SINGLE * log.hand_count))
    log.seats[row], log.chosen[row], log.ends[row] = game.turn, log.moves + choice, 0
    for index in range(game.move_count):
        log.actions[log.moves + index], log.owners[log.moves + index] = net.notes.actions[index], row
    log.rows, log.moves = row + 1, log.moves + game.move_count
    return choice


@routine
def _practise(log: _Log) -> None:
    """Until the log is full or the deals are played. A hand goes on in the next call."""
    game, log.rows, log.moves = log.viewpoint.game, 0, 0
    while game.fault == Fault.NONE:
        if game.is_over and log.deal == log.end:
            return
        if game.is_over:
            open_game(log.viewpoint, log.seed, log.deal)
            log.deal += 1
            play_stock(game)
        elif game.phase == Phase.SCORE:
            turn_sheet(game)
            play_stock(game)
        elif game.move_count == 1:
            step(game, move_at(game, 0))
        elif log.rows == ROWS or log.moves + game.move_count > MOVES:
            return
        else:
            step(game, move_at(game, _decide(log)))
        if game.phase == Phase.SCORE:
            _end_hand(log)


class Practice:
    """Some deals, played a batch of decisions at a time."""

    def __init__(self, rules: Rules, seed: int, deals: range) -> None:
        self._seating, self._log = Seating(rules, [None] * rules.players, seed), _Log()
        self._seating.game.is_over = True
        log, self._first = self._log, deals.start
        log.viewpoint, log.network = self._seating.viewpoint, new_network(rules)
        log.hand_count = len(hand_names(rules))
        log.seed, log.deal, log.end = seed, deals.start, deals.stop
        shapes = {
            "observations": (ROWS, encoding_of(rules).size),
            "hands": (ROWS, log.hand_count),
            "rewards": (ROWS, rules.players),
            "features": (MOVES, log.network.feature_count),
        }
        self._arrays: dict[str, Any] = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
        point(log, self._arrays)
        for name in ("seats", "chosen", "ends", "bids", "actions", "owners"):
            self._arrays[name] = np.zeros(MOVES if name in ("actions", "owners") else ROWS, np.int32)
            setattr(log, name, self._arrays[name])

    @property
    def deals_begun(self) -> int:
        return self._log.deal - self._first

    def batch(self, weights: Weights) -> dict[str, NDArray[Any]] | None:
        """None once all is played. It is valid until the next, and its spare moves belong to no row."""
        log, arrays = self._log, self._arrays
        point(log.network, {name: weights[name] for name in LAYERS})
        with self._seating.loaded.playing(self._seating.game):
            _practise(log)
        if self._seating.game.fault != Fault.NONE:
            raise fault_error(self._seating, log.deal - 1)
        arrays["owners"][log.moves :], arrays["ends"][log.rows :] = ROWS, 0
        return arrays | {"rows": np.array(log.rows, np.int32)} if log.rows else None
