"""`ismcts`: information-set Monte Carlo tree search, with one tree for all the seats.

Below the root, moves are chosen by an upper confidence bound among those legal in the sampled world.
At the root, every move still in the running is tried in the same worlds, so that the luck of the
cards cancels out; and after each round the worse half is dropped.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from trionfi.engine.players.strategy import strategy
from trionfi.engine.rules.basics import Move, Phase
from trionfi.engine.view.interface import View, World
from trionfi.strategies.instinct import instinct
from trionfi.strategies.options import Aim, Simulations
from trionfi.strategies.places import choose_with_places
from trionfi.strategies.playouts import finish, reward

_NODE = np.dtype(
    [
        ("move", np.int64),
        ("seat", np.int64),  # who made it
        ("parent", np.int64),
        ("child", np.int64),  # the first, or 0
        ("sibling", np.int64),
        ("hints", np.int64),  # a bit for the end of each child's move, to save looking for others
        ("visits", np.float64),
        ("offers", np.float64),  # how often it was legal when its parent was visited
        ("total", np.float64),
    ]
)
Tree: TypeAlias = Any  # an array of `_NODE`. Node 0 is the root, and its moves follow in their order.
_EXPLORATION = 0.7  # in standard deviations of the reward
_VISITS_TO_GROW = 24  # a node is left to instinct until then, which judges it better than a sparse tree does


def _child(tree: Tree, node: int, move: Move) -> int:
    child: int = tree[node].child if (tree[node].hints >> (move & 63)) & 1 else 0
    while child and tree[child].move != move:
        child = tree[child].sibling
    return child


def _select(tree: Tree, node: int, world: World, spread: float) -> tuple[int, Move]:
    """The most promising child that is legal in this world; or 0, and a move that is to get a child.

    Instinct's move comes first. Others are added as the node's visits grow.
    """
    untried = instinct(world)
    if not _child(tree, node, untried):
        return 0, untried
    best, best_bound, tried, untried_count = 0, -math.inf, 0, 0
    for move in world.moves:
        child = _child(tree, node, move)
        if not child:
            untried_count += 1
            untried = move if world.random(untried_count) == 0 else untried
            continue
        entry = tree[child]
        entry.offers += 1
        tried += 1
        doubt = math.sqrt(math.log(entry.offers) / entry.visits)
        bound = entry.total / entry.visits + _EXPLORATION * spread * doubt
        if bound > best_bound:
            best, best_bound = child, bound
    may_widen = untried_count and tree[node].visits >= _VISITS_TO_GROW * (tried + 1) ** 2
    return (0, untried) if may_widen else (best, tree[best].move)


def _simulate(tree: Tree, node: int, new: int, world: World, spread: float, aim: Aim) -> float:
    """From a move at the root: go down the tree, perhaps grow it by `new`, play out, and count."""
    world.rewind()
    world.play(tree[node].move)
    while not world.is_over and tree[node].visits >= _VISITS_TO_GROW:
        child, move = _select(tree, node, world, spread)
        if not child:
            child = new
            tree[new].move, tree[new].seat, tree[new].offers = move, world.seat, 1
            tree[new].parent, tree[new].sibling = node, tree[node].child
            tree[node].child, tree[node].hints = new, tree[node].hints | (1 << (move & 63))
        world.play(move)
        node = child
    finish(world)
    result = 0.0
    while node:
        result = reward(world, tree[node].seat, aim)
        tree[node].visits += 1
        tree[node].total += result
        node = tree[node].parent
    return result


def _rank(tree: Tree, running: Any, usual: Move) -> None:
    """Sort the root's moves, best first. A tie goes to instinct's."""
    for index in range(1, len(running)):
        node, place = running[index], index
        total, wins_ties = tree[node].total, tree[node].move == usual
        while place and (total, wins_ties) > (tree[running[place - 1]].total, False):
            running[place] = running[place - 1]
            place -= 1
        running[place] = node


@strategy(compiled=True)
def ismcts(view: View, sims: Simulations = 1000, aim: Aim = Aim.SCORE) -> Move:
    """Grows one tree of moves over many samples of the hidden cards, and takes the move that does best."""
    left = len(view.moves)
    if left == 1:
        return view.moves[0]
    if view.phase == Phase.TURNS:
        return choose_with_places(view, sims, aim, False)
    first_free = left + 1
    tree: Tree = np.zeros(first_free + sims + 2 * left + 16, _NODE)
    running = np.arange(1, first_free)
    for node in range(1, first_free):
        tree[node].move, tree[node].seat = view.moves[node - 1], view.seat
    done, mean, squares = 0, 0.0, 0.0
    while left > 1:
        rounds = math.ceil(math.log2(left))
        for _ in range(max((sims - done) // (rounds * left), 1)):
            world = view.sample()
            for node in running[:left]:
                spread = math.sqrt(squares / max(done, 1))
                result = _simulate(tree, node, first_free + done, world, spread, aim)
                done += 1
                squares += (result - mean) ** 2 * (done - 1) / done
                mean += (result - mean) / done
        _rank(tree, running[:left], instinct(view))
        left = (left + 1) // 2
    # Not from the tree: a record does not keep its array alive, so Numba would free it first.
    return view.moves[int(running[0]) - 1]
