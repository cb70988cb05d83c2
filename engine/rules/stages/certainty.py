"""Whether a seat knows a value as the game stands, from the cards whose place it knows."""

from dataclasses import dataclass, field

from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.expressions.scope import Scope
from trionfi.engine.rules.stages.whereabouts import Whereabouts


@dataclass
class Certainty:
    """Builds conditions that read only what the seat knows. They draw nothing from how others have played."""

    at: Scope
    always: Whereabouts
    _known: dict[Node, Node] = field(default_factory=dict)
    _bounds: dict[Node, tuple[Node, Node]] = field(default_factory=dict)

    def knows(self, node: Node) -> Node:
        if node not in self._known:
            self._known[node] = self.at.graph.one if self.always.is_known(node) else self._knows(node)
        return self._known[node]

    def _knows(self, node: Node) -> Node:
        graph = self.at.graph
        if node.is_set:
            return graph.apply(Op.SAME, *self.bounds(node))
        if node.op == Op.ANY:
            return graph.apply(
                Op.EQUAL, *(graph.apply(Op.ANY, each) for each in self.bounds(node.operands[0]))
            )
        if node.op == Op.CHOOSE:
            condition, *branches = node.operands
            then, otherwise = map(self.knows, branches)
            either_way = graph.both(graph.both(then, otherwise), graph.apply(Op.EQUAL, *branches))
            return graph.choose(self.knows(condition), graph.choose(condition, then, otherwise), either_way)
        if node.op in (None, Op.NUMBER_QUERY):
            return graph.zero
        return graph.reduce(Op.MULTIPLY, map(self.knows, node.operands))

    def bounds(self, cards: Node) -> tuple[Node, Node]:
        """The cards that are surely among these, and those that may be."""
        if cards not in self._bounds:
            self._bounds[cards] = (cards, cards) if self.always.is_known(cards) else self._bound(cards)
        return self._bounds[cards]

    def _bound(self, cards: Node) -> tuple[Node, Node]:
        graph = self.at.graph
        if cards.field == "lying":
            seen = self.at.cards("seen", self.at.seat)
            return graph.apply(Op.BOTH, cards, seen), graph.apply(Op.EITHER, cards, graph.outside(seen))
        if cards.op not in (Op.BOTH, Op.EITHER, Op.EXCEPT, Op.CHOOSE_SET):
            return graph.nothing, graph.everything
        (least, most), (low, high) = map(self.bounds, cards.operands[-2:])
        if cards.op == Op.CHOOSE_SET:
            condition, is_known = cards.operands[0], self.knows(cards.operands[0])
            return (
                graph.choose(is_known, graph.choose(condition, least, low), graph.nothing),
                graph.choose(is_known, graph.choose(condition, most, high), graph.everything),
            )
        low, high = (high, low) if cards.op == Op.EXCEPT else (low, high)
        return graph.apply(cards.op, least, low), graph.apply(cards.op, most, high)
