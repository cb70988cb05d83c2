"""`ismcts`: information-set Monte Carlo tree search, with one tree for all the seats."""

import math
from typing import Any, TypeAlias

import numpy as np

from trionfi.engine.rules.basics import Move
from trionfi.engine.strategy import strategy
from trionfi.engine.view.table import View, World
from trionfi.strategies.instinct import instinct
from trionfi.strategies.playouts import Aim, finish, reward

_NODE = np.dtype(
    [
        ("move", np.int64),
        ("seat", np.int64),  # who made it
        ("parent", np.int64),
        ("child", np.int64),  # the first; 0 for none, since the root is nobody's child
        ("sibling", np.int64),
        ("visits", np.float64),
        ("offers", np.float64),  # how often it was legal when its parent was visited
        ("total", np.float64),
    ]
)
Tree: TypeAlias = Any  # an array of `_NODE`, with the root first
_EXPLORATION = 1.0  # in standard deviations of the reward


def _child(tree: Tree, node: int, move: Move) -> int:
    child: int = tree[node].child
    while child and tree[child].move != move:
        child = tree[child].sibling
    return child


def _select(tree: Tree, node: int, world: World, spread: float) -> tuple[int, Move]:
    """The most promising child that is legal in this world; or 0, and a move that has no child yet."""
    best, best_bound, untried, untried_count = 0, -math.inf, 0, 0
    for move in world.moves:
        child = _child(tree, node, move)
        if not child:
            untried_count += 1
            untried = move if world.random(untried_count) == 0 else untried
            continue
        entry = tree[child]
        entry.offers += 1
        bound = entry.total / entry.visits + _EXPLORATION * spread * math.sqrt(
            math.log(entry.offers) / entry.visits
        )
        if bound > best_bound:
            best, best_bound = child, bound
    return (0, untried) if untried_count else (best, tree[best].move)


def _descend(tree: Tree, new: int, world: World, spread: float) -> int:
    """Play down the tree, and grow it by the node `new`. Returns the last node reached."""
    node = 0
    while not world.is_over and node != new:
        child, move = _select(tree, node, world, spread)
        if not child:
            child = new
            tree[new].move, tree[new].seat, tree[new].offers = move, world.seat, 1
            tree[new].parent, tree[new].sibling = node, tree[node].child
            tree[node].child = new
        world.play(move)
        node = child
    return node


@strategy(compiled=True)
def ismcts(view: View, sims: int = 1000, aim: Aim = Aim.SCORE) -> Move:
    """Grows one tree of moves over many samples of the hidden cards, and takes the move tried most."""
    if len(view.moves) == 1:
        return view.moves[0]
    tree: Tree = np.zeros(sims + 1, _NODE)
    mean, squares = 0.0, 0.0
    for done in range(sims):
        world = view.sample()
        node = _descend(tree, done + 1, world, math.sqrt(squares / max(done, 1)) + 1e-9)
        finish(world)
        while node:
            tree[node].visits += 1
            tree[node].total += reward(world, tree[node].seat, aim)
            node = tree[node].parent
        own = reward(world, view.seat, aim)
        squares += (own - mean) ** 2 * done / (done + 1)
        mean += (own - mean) / (done + 1)
    best = _child(tree, 0, instinct(view)) or tree[0].child
    for move in view.moves:
        child = _child(tree, 0, move)
        if (tree[child].visits, tree[child].total) > (tree[best].visits, tree[best].total):
            best = child
    return tree[best].move  # type: ignore[no-any-return]
