"""How far a patience is from being won, read from the condition that wins it."""

import functools

from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Graph, Node

_FAR = 1e6


def distance_to(graph: Graph, goal: Node) -> Node:
    """0 where it holds. `count(foundations) = 52` is as far as there are cards missing."""

    def gap(low: Node, high: Node) -> Node:
        return graph.apply(Op.MAX, graph.apply(Op.SUBTRACT, high, low), graph.zero)

    def added(one: Node, other: Node) -> Node:
        return graph.apply(Op.ADD, one, other)

    @functools.cache
    def far(node: Node, holds: bool) -> Node:
        parts = node.operands
        if node.is_constant:
            return graph.number(0 if bool(node.constant) == holds else _FAR)
        if node.op == Op.SUBTRACT and parts[0] is graph.one:
            return far(parts[1], not holds)
        if node.op == Op.ANY and not holds:
            return graph.apply(Op.COUNT, parts[0])
        if node.op == Op.EQUAL and holds:
            return added(gap(*parts), gap(*reversed(parts)))
        if node.op == Op.LESS:
            return added(gap(*reversed(parts)), graph.negated(node)) if holds else gap(*parts)
        if node.op == Op.CHOOSE:
            condition, then, otherwise = parts
            one_way = added(far(condition, True), far(then, holds))
            return graph.apply(Op.MIN, one_way, added(far(condition, False), far(otherwise, holds)))
        if node.op in (Op.MIN, Op.MAX):
            return graph.apply(
                Op.ADD if (node.op == Op.MIN) == holds else Op.MIN, *(far(part, holds) for part in parts)
            )
        return graph.negated(node) if holds else node

    return far(goal, True)
