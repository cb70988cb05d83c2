"""Expressions as one shared graph, with whatever is constant folded as it is built."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from trionfi.base.problems import Span, mistake
from trionfi.engine.rules.basics import EVERYTHING, HIGHEST_BID, NOBODY, Cards, Seat, members, set_of
from trionfi.engine.rules.cards.deck import Deck
from trionfi.engine.rules.code.bytecode import Op, Slot

OVERFLOWS = "gives a number too large to work with"
MOST_STEPS = 15_000  # nodes, and expressions worked out for one scope
MOST_STEPS_WITH_PLACES = 60_000
_UNLIMITED = 1e15


@dataclass(eq=False, slots=True)
class Node:
    """A constant, a field of the game, or an operation on other nodes."""

    is_set: bool
    constant: Any = None
    slot: Slot | None = None
    op: Op | None = None
    operands: tuple["Node", ...] = ()
    private_to: frozenset[Seat] = frozenset()  # the seats whose own knowledge it reads; NOBODY if hidden
    at_least: float = -math.inf
    may_fail: bool = False  # a number that can be NaN
    doubt: "Node | None" = None  # a set cannot be NaN, so one that may be undefined has this: 0, or NaN

    @property
    def is_constant(self) -> bool:
        return self.constant is not None

    @property
    def field(self) -> str:
        """The name of the game's field, if that is what it is."""
        return self.slot.field if self.slot else ""


def nodes_in(*roots: Node) -> Iterator[Node]:
    """These, and all that they are worked out from."""
    found, waiting = set(roots), list(roots)
    while waiting:
        yield (node := waiting.pop())
        waiting += [operand for operand in node.operands if operand not in found]
        found.update(node.operands)


def fields_in(*roots: Node) -> set[str]:
    """The fields of the game that they read."""
    return {node.slot.field for node in nodes_in(*roots) if node.slot}


def _between(low: float, high: float) -> Cards:
    if math.isnan(low + high):
        return 0
    return set_of(range(math.ceil(max(low, 0)), math.floor(min(max(high, -1), HIGHEST_BID)) + 1))


def _spreading(fold: Callable[..., float]) -> Callable[..., float]:
    return lambda *values: float(fold(*values)) if all(map(math.isfinite, values)) else math.nan


# Each has to give what `machine/operations.py` gives in play.
_FOLDS: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda a, b: a + b,
    Op.SUBTRACT: lambda a, b: a - b,
    Op.MULTIPLY: lambda a, b: a * b,
    Op.DIVIDE: lambda a, b: a / b if b else math.nan,
    Op.REMAINDER: _spreading(lambda a, b: a - b * (a / b // 1) if b else math.nan),  # `%` rounds otherwise
    Op.MIN: _spreading(min),
    Op.MAX: _spreading(max),
    Op.FLOOR: _spreading(math.floor),
    Op.EQUAL: _spreading(lambda a, b: a == b),
    Op.LESS: _spreading(lambda a, b: a < b),
    Op.ANY: lambda a: float(a != 0),
    Op.SAME: lambda a, b: float(a == b),
    Op.COUNT: lambda a: float(a.bit_count()),
    Op.BOTH: lambda a, b: a & b,
    Op.EITHER: lambda a, b: a | b,
    Op.EXCEPT: lambda a, b: a & ~b,
    Op.BETWEEN: _between,
}
_DECK_FOLDS: dict[Op, Callable[..., Any]] = {
    Op.POINTS: lambda deck, a: math.fsum(deck.points[card] for card in members(a)),
    Op.FACE_VALUE: lambda deck, a: math.fsum(deck.face_values[card] for card in members(a)),
    Op.ABOVE: Deck.above,
    Op.HIGHEST: lambda deck, a: deck.extreme(a, max),
    Op.LOWEST: lambda deck, a: deck.extreme(a, min),
    Op.SUITS: lambda deck, a: sum(suit for suit in deck.suits.values() if suit & a),
    Op.RANKS: lambda deck, a: sum(rank for rank in deck.ranks if rank & a),
}
_NEUTRAL = {Op.ADD: 0, Op.MULTIPLY: 1, Op.EITHER: 0, Op.BOTH: EVERYTHING}


class Graph:
    """Builds nodes, each only once."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._nodes: dict[object, Node] = {}
        self._expressions = 0.0
        self.has_overflowed = False  # a constant grew past what a number holds, and so became NaN
        self.zero, self.one, self.nobody = self.number(0), self.number(1), self.number(NOBODY)
        self.starting_zero = Node(False, 0.0)  # folds like `zero`, but is no mistake to divide by
        self.nothing, self.everything = self.cards(0), self.cards(EVERYTHING)
        self.unlimited = Node(False, _UNLIMITED)  # no number reaches it
        self.most_steps = MOST_STEPS

    @property
    def is_full(self) -> bool:
        return len(self._nodes) + self._expressions > self.most_steps

    def sets(self) -> list[Node]:
        """The nodes that are sets, each after its operands."""
        return [node for node in self._nodes.values() if node.is_set]

    def note_expression(self, span: Span, weight: float) -> None:
        self._expressions += weight
        if self.is_full:
            raise mistake(span, f"these rules take more than {self.most_steps:,} steps, which is the limit")

    def _shared(self, key: object, node: Node) -> Node:
        return self._nodes.setdefault(key, node)

    def number(self, value: float) -> Node:
        self.has_overflowed |= math.isinf(value)
        value = value + 0.0 if math.isfinite(value) else math.nan
        return self._nodes.get(("number", value)) or self._shared(
            ("number", value), Node(False, value, may_fail=math.isnan(value))
        )

    def cards(self, value: Cards) -> Node:
        return self._shared(("set", value), Node(True, value))

    def field(self, slot: Slot, *, is_set: bool, private_to: Seat | None = None) -> Node:
        secret = frozenset(() if private_to is None else (private_to,))
        return self._shared((slot, secret), Node(is_set, slot=slot, private_to=secret))

    def known_to_reach(self, node: Node, least: float) -> Node:
        """The same operation, in a situation where it is at least `least`."""
        bounded = Node(False, None, None, node.op, node.operands, node.private_to, least)
        return self._shared((node, least), bounded)

    def apply(self, op: Op, *operands: Node) -> Node:
        if known := self._nodes.get((op, operands)):
            return known
        if simpler := self._fold(op, operands) or self._simplify(op, operands):
            return simpler
        secret = frozenset[Seat]().union(*(operand.private_to for operand in operands))
        node = Node(op >= Op.BOTH, None, None, op, operands, secret)
        if node.is_set:
            node.doubt = self._doubt(op, operands)
            return self._shared((op, operands), node)
        divides = op in (Op.DIVIDE, Op.REMAINDER) and not operands[1].constant
        node.may_fail = divides or any(operand.may_fail for operand in operands)
        doubts = (operand.doubt for operand in operands if operand.doubt)
        return self._shared((op, operands), self.reduce(Op.ADD, [node, *doubts]))

    def _doubt(self, op: Op, operands: tuple[Node, ...]) -> Node | None:
        doubts = [self.apply(Op.MULTIPLY, self.zero, each) for each in operands if each.may_fail]
        of_sets = [operand.doubt or self.zero for operand in operands if operand.is_set]
        doubts += [self.choose(operands[0], *of_sets)] if op == Op.CHOOSE_SET else of_sets
        doubt = self.reduce(Op.ADD, [self.zero, *doubts])
        return None if doubt is self.zero else doubt

    def _fold(self, op: Op, operands: tuple[Node, ...]) -> Node | None:
        values = [operand.constant for operand in operands]
        if None in values or (op not in _FOLDS and op not in _DECK_FOLDS):
            return None
        value = _FOLDS[op](*values) if op in _FOLDS else _DECK_FOLDS[op](self._deck, *values)
        return self.cards(value) if op >= Op.BOTH else self.number(value)

    def _simplify(self, op: Op, operands: tuple[Node, ...]) -> Node | None:
        if len(operands) < 2:
            return None
        left, right = operands[:2]
        if op == Op.LESS and self.unlimited in operands:
            return self.one if right is self.unlimited else self.zero
        if op in (Op.BOTH, Op.EXCEPT, Op.ABOVE) and left is self.nothing:
            return left
        if op in (Op.SUBTRACT, Op.EXCEPT, Op.ABOVE) and right.constant == 0:
            return left
        for one, other in ((left, right), (right, left)):
            if op in _NEUTRAL and one.constant == _NEUTRAL[op]:
                return other
            if op == Op.BOTH and one is self.nothing:
                return one
            if op == Op.EQUAL and one.is_constant and one.constant < other.at_least:
                return self.zero
        return None

    def choose(self, condition: Node, then: Node, otherwise: Node) -> Node:
        if condition.constant in (0, 1):
            return then if condition.constant else otherwise
        if then is otherwise:
            return then
        if then is self.one and otherwise is self.zero:
            return condition
        if condition.op == Op.SUBTRACT and condition.operands[0] is self.one:
            return self.choose(condition.operands[1], otherwise, then)
        return self.apply(Op.CHOOSE_SET if then.is_set else Op.CHOOSE, condition, then, otherwise)

    def negated(self, condition: Node) -> Node:
        return self.apply(Op.SUBTRACT, self.one, condition)

    def outside(self, cards: Node) -> Node:
        return self.apply(Op.EXCEPT, self.everything, cards)

    def is_within(self, cards: Node, others: Node) -> Node:
        return self.negated(self.apply(Op.ANY, self.apply(Op.EXCEPT, cards, others)))

    def both(self, first: Node, second: Node) -> Node:
        return self.choose(first, second, self.zero)

    def either(self, first: Node, second: Node) -> Node:
        return self.choose(first, self.one, second)

    def equals(self, node: Node, value: float) -> Node:
        return self.apply(Op.EQUAL, node, self.number(value))

    def reduce(self, op: Op, nodes: Iterable[Node]) -> Node:
        result, *others = nodes
        for node in others:
            result = self.apply(op, result, node)
        return result

    def first(self, cases: Iterable[tuple[Node, Node]], otherwise: Node) -> Node:
        """The value of the first case whose condition holds."""
        for condition, value in reversed(list(cases)):
            otherwise = self.choose(condition, value, otherwise)
        return otherwise
