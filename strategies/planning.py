"""Plans a patience: a best-first search over the moves that show no new card.

A plan leads to the win; or else to the tidiest position in which a card is turned up; or else towards a
tidier position. With none of these in sight, the player gives up.
"""

import heapq
import math
from typing import Annotated, Any, TypeAlias

import numpy as np

from trionfi.engine.machine.chance import derive
from trionfi.engine.machine.offers import is_legal
from trionfi.engine.machine.state import BUCKETS, GameState
from trionfi.engine.machine.tableau.running import counters_key, make
from trionfi.engine.machine.vm import number_of
from trionfi.engine.native.access import address_of
from trionfi.engine.native.bits import count, each, low_half
from trionfi.engine.native.routines import allocating_routine, inline
from trionfi.engine.rules.basics import Move
from trionfi.engine.view.appraisal import LONGEST_PLAN, Outlook, Plan
from trionfi.engine.view.viewpoint import Viewpoint
from trionfi.engine.view.worlds import imagined
from trionfi.strategies.snapshots import offered, restore, save, snapshot_of, snapshot_size
from trionfi.strategies.tidiness import stock_runs_out, survey, work_left

_NODE = np.dtype(
    [
        ("parent", np.int64),
        ("move", np.int64),
        ("depth", np.int64),
        ("row", np.int64),  # of its snapshot, once it is opened
        ("work", np.float64),
    ]
)
_Nodes: TypeAlias = Annotated[Any, _NODE]
_PERSISTENCE = 8  # times the effort, while no card can be turned up
_A_MOVE = 0.05  # as work
_A_HABIT = 2.0  # a move waits so much longer for each time that it has been tried at that point of the game


@inline
def _key(game: GameState) -> int:
    return game.key ^ derive(counters_key(game), count(game.seen[0]))


@inline
def _times_met(game: GameState, key: int) -> int:
    """How often the position has come up in the game itself."""
    times, when = 0, game.latest[key & (BUCKETS - 1)]
    while when:
        times, when = times + (game.positions[when] == key), game.earlier[when]
    return times


@inline
def _kind_of(game: GameState, outlook: Outlook, move: Move, distance: float) -> int:
    """Stands for the move just made, and for how far the game has come."""
    built = 0
    for pile in each(outlook.building):
        built += count(game.lying[pile])
    return derive(derive(move, low_half(game.choice.cards)), (built << 8) | int(distance))


@allocating_routine
def _search(game: GameState, outlook: Outlook, nodes: _Nodes, effort: int) -> int:
    """Fills in the nodes, and gives the one to make for: 0 for none."""
    most, shuffles = len(nodes) - 1, game.shuffles
    positions, habits = np.empty((len(nodes), snapshot_size(game)), np.uint8), np.zeros(len(nodes))
    nodes[0].depth, nodes[0].work = 0, work_left(game, outlook)
    waiting, met = [(0.0, 0)], {_key(game)}
    tried = found = opened = tidiest = turning = 0
    while waiting and tried < (effort if turning else most):
        node = -heapq.heappop(waiting)[1]
        if node:
            restore(game, positions[nodes[nodes[node].parent].row])
            make(game, nodes[node].move)
        nodes[node].row, here, opened = opened, positions[opened], opened + 1
        save(game, here)
        for move in offered(game)[: most - tried]:
            restore(game, here)
            goes_on, tried = make(game, move), tried + 1
            key = _key(game)
            if key in met or _times_met(game, key) + 1 >= game.rules.table.repeats:
                continue
            met.add(key)
            found += 1
            new, distance = nodes[found], number_of(game, game.rules.table.distance)
            new.parent, new.move, new.depth = node, move, nodes[node].depth + 1
            new.work = work_left(game, outlook) + _A_MOVE * new.depth
            if game.seen[0] != outlook.known or game.shuffles != shuffles:
                turning = found if not turning or new.work < nodes[turning].work else turning
                continue
            if not (goes_on or distance):
                return found
            tidiest = found if new.work < nodes[tidiest].work else tidiest
            if goes_on and new.depth < LONGEST_PLAN - 1:
                kind = _kind_of(game, outlook, move, distance) % len(habits)
                heapq.heappush(waiting, (new.work + _A_HABIT * habits[kind], -found))
                habits[kind] += 1
    # Where the search was cut short, half of the way is enough: the next one sees further.
    half = nodes[tidiest].depth / 2 if waiting else math.inf
    while nodes[tidiest].depth > half + 1 and nodes[nodes[tidiest].parent].work < nodes[0].work:
        tidiest = nodes[tidiest].parent
    return turning or tidiest


@allocating_routine
def _make_plan(game: GameState, plan: Plan, outlook: Outlook, effort: int) -> None:
    survey(game, outlook)
    nodes = np.empty(_PERSISTENCE * effort, _NODE)
    node = _search(game, outlook, nodes, effort)
    plan.length = nodes[node].depth
    while node:
        plan.moves[nodes[node].depth - 1], node = nodes[node].move, nodes[node].parent


@allocating_routine
def _way_out(game: GameState) -> Move:
    """There is no move for giving up, so make for a repetition, and lose no ground on the way."""
    position, best, best_rank = snapshot_of(game), 0, (-math.inf, 0)
    for move in offered(game):
        goes_on = make(game, move)
        times = _times_met(game, _key(game)) if goes_on else game.rules.table.repeats
        rank = (-number_of(game, game.rules.table.distance), times)
        if rank > best_rank:
            best, best_rank = move, rank
        restore(game, position)
    return best


@inline
def _is_followed(game: GameState, plan: Plan) -> bool:
    """Whether the game has gone by the plan so far, and that has more to say."""
    done = game.history_length - plan.start
    is_followed = 0 < done < (plan.length or LONGEST_PLAN)
    for index in range(min(done, plan.length) if is_followed else 0):
        is_followed &= game.history[plan.start + index] == plan.moves[index]
    return is_followed and (not plan.length or is_legal(game, plan.moves[done]))


@inline
def planned_move(view: Viewpoint, effort: int) -> Move:
    """`effort` is the number of positions to look at."""
    game, plan = view.game, view.appraisal.plan
    owner = derive(derive(game.deal_key ^ address_of(view), game.hand_number), effort ^ (view.serial << 32))
    if plan.owner != owner or not _is_followed(game, plan):
        world, outlook = imagined(view), view.appraisal.outlook
        if plan.owner != owner:
            outlook.stock_runs_out = stock_runs_out(world)
        _make_plan(world, plan, outlook, effort)
        plan.owner, plan.start = owner, game.history_length
    return plan.moves[game.history_length - plan.start] if plan.length else _way_out(imagined(view))
