"""Races a few moves: each is played out by habit in the same worlds, until it is clearly behind another."""

import math

import numpy as np

from trionfi.engine.machine.chance import random_below, random_bits
from trionfi.engine.machine.moves import ITEM_BITS, MOVE_BITS, item_of, mover_of, source_of
from trionfi.engine.machine.tableau.choices import list_moves
from trionfi.engine.native.calls import heed_signals
from trionfi.engine.native.routines import allocating_routine, routine
from trionfi.engine.rules.basics import Move
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.view.lessons import Habits
from trionfi.engine.view.table_sampling import look_back
from trionfi.engine.view.trail import FIRST_MOMENTS, LAST_MOMENTS
from trionfi.engine.view.viewpoint import Viewpoint
from trionfi.engine.view.worlds import imagined
from trionfi.strategies.snapshots import Moves, Values, restore, snapshot_of
from trionfi.strategies.turn_play.habits import weigh
from trionfi.strategies.turn_play.judging import HAIR
from trionfi.strategies.turn_play.practice import played_out

_TRUST = 15.0  # a favour of 1 outweighs playouts that have lost so many times their spread
_TRUSTED_WORLDS, _WORLDS_A_LAP = 40, 8
_CLEAR = 2.0  # standard errors behind at which a move is dropped. It falls to 0 as the effort is spent.
_ALIKE = 10  # worlds in which two moves bring the same, to count as one such error
_HEEDED, _LOOSENESS, _ODD = 12, 0.3, 0.15  # moves with cards; and how far others are taken to stray


@routine
def _plausibility(view: Viewpoint, habits: Habits) -> float:
    """How likely the others were to move as they did, in the latest sample. Anyone may make an odd move."""
    game, chance = view.game, 1.0
    for index in range(game.history_length):
        entry = view.appraisal.game.history[index]
        is_kept = index < FIRST_MOMENTS or index >= game.history_length - LAST_MOMENTS
        if not is_kept or mover_of(entry) == game.turn or item_of(entry) == ITEM_BITS:
            continue
        if source_of(entry) != NO_PILE and index < game.history_length - _HEEDED:
            continue
        then, made, total = look_back(view.knowledge, game.turn, index), 0.0, 0.0
        list_moves(then, then.rules.table.script[then.cursor])
        if then.move_count > 1:
            weigh(then, habits)
            for option in range(then.move_count):
                odds = math.exp(min(habits.scores[option] / _LOOSENESS, 200))
                made, total = made + odds * (then.options[option] == (entry & MOVE_BITS)), total + odds
            chance *= made / (total + 1e-300) + _ODD / then.move_count
    return chance


@allocating_routine
def raced(
    view: Viewpoint, moves: Moves, favour: Values, sims: int, aim: int, rounds: int, infers: bool
) -> Move:
    """With `infers`, a world counts for as much as it explains the others' moves."""
    habits, stream = view.appraisal.habits, view.streams[view.game.turn]
    results, sums, gaps = np.zeros(len(moves)), np.zeros(len(moves)), np.zeros((len(moves), len(moves)))
    running = list(range(len(moves)))
    samples, worlds, spent, chances, weights = 0, 0, 0, 0.0, 0.0

    def ahead(one: int, other: int) -> float:
        """In standard errors. Favour counts like some worlds that have been played already."""
        spread, lead = math.sqrt(gaps[one, other] / weights), _TRUST * (favour[one] - favour[other])
        if spread < 100 * HAIR:  # no world has told them apart
            return float(lead + math.copysign(worlds / _ALIKE, lead))
        return float(lead + (sums[one] - sums[other]) / spread) / math.sqrt(weights + _TRUSTED_WORLDS)

    while len(running) > 1:
        game, weight = imagined(view), 1.0
        if infers:  # an unlikely world is mostly passed over
            chance = _plausibility(view, habits)
            samples, chances, spent = samples + 1, chances + chance, spent + 1
            weight = min(chance * samples / chances, 6)
            if random_below(stream, 1000) >= 1000 * weight and spent < sims:
                continue
        luck, weight = random_bits(stream), max(weight, 1.0)
        worlds, weights, spent = worlds + 1, weights + weight, spent + len(running)
        position = snapshot_of(game)
        for one in running:
            results[one] = played_out(game, habits, moves[one], luck, rounds, aim)
            sums[one] += weight * results[one]
            restore(game, position)
        for one in running:
            for other in running:
                gaps[one, other] += weight * (results[one] - results[other]) ** 2
        if worlds % _WORLDS_A_LAP == 0 or spent >= sims:
            heed_signals()
            best, clear = running[0], _CLEAR * math.sqrt(max(1 - spent / sims, 0.0))
            for one in running:
                best = one if one != best and ahead(one, best) > 0 else best
            running = [one for one in running if one == best or (clear > 0 and ahead(best, one) < clear)]
    return int(moves[running[0]])
