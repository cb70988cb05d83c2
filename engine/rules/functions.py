"""The functions of the rules language, each with the description that the docs show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.bytecode import Op
from trionfi.engine.rules.graph import Node
from trionfi.engine.rules.scope import Kind, Scope, Value
from trionfi.engine.rules.words import WORDS
from trionfi.grammar import tree
from trionfi.grammar.problems import mistake


class Arguments(Protocol):
    """A call's arguments, not yet worked out, since a function may want them for other players."""

    @property
    def call(self) -> tree.Call: ...

    def one(self, kind: Kind, at: Scope) -> Node:
        """The only argument. Several sets of cards count as one."""

    def summable(self, at: Scope) -> Value:
        """The only argument: a set of cards, or else a number."""

    def each(self, kind: Kind | None, at: Scope) -> list[Value]:
        """All the arguments, of one kind. A range of numbers counts as each of them."""


@dataclass(frozen=True)
class Function:
    usage: str
    meaning: str
    build: Callable[[Arguments, Scope], Value]
    phase: Phase | None = None  # as for a word

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]


FUNCTIONS: dict[str, Function] = {}
_Build = Callable[[Arguments, Scope], Value]


def _function(usage: str, meaning: str, phase: Phase | None = None) -> Callable[[_Build], _Build]:
    def register(build: _Build) -> _Build:
        function = Function(usage, meaning, build, phase)
        FUNCTIONS[function.name] = function
        return build

    return register


def _operation(op: Op, takes: Kind, gives: Kind) -> _Build:
    return lambda arguments, at: Value(gives, at.graph.apply(op, arguments.one(takes, at)))


def _over_list(op: Op) -> _Build:
    def build(arguments: Arguments, at: Scope) -> Value:
        nodes = [value.node for value in arguments.each(Kind.NUMBER, at)]
        if len(nodes) < 2:
            raise mistake(
                arguments.call.span,
                f"`{arguments.call.function.key}` needs two or more numbers",
                "To compare the players, use `most(…)` or `least(…)`.",
            )
        return Value(Kind.NUMBER, at.graph.reduce(op, nodes))

    return build


def _over_players(op: Op, kind: Kind) -> _Build:
    return lambda arguments, at: Value(
        kind, at.graph.reduce(op, (arguments.one(kind, player) for player in at.everyone()))
    )


_function("count(cards)", "How many cards.")(_operation(Op.COUNT, Kind.CARDS, Kind.NUMBER))


@_function("points(cards)", "Their `[points]`, added up.")
def _points(arguments: Arguments, at: Scope) -> Value:
    if not any(at.game.deck.points):
        raise mistake(arguments.call.span, "no card is worth any points here", "Give them in `[points]`.")
    return _operation(Op.POINTS, Kind.CARDS, Kind.NUMBER)(arguments, at)


_function("face value(cards)", "Their face values, added up.")(
    _operation(Op.FACE_VALUE, Kind.CARDS, Kind.NUMBER)
)
_function("suit(cards)", "All the cards of their suits.")(_operation(Op.SUITS, Kind.CARDS, Kind.CARDS))
_function("rank(cards)", "All the cards of their ranks.")(_operation(Op.RANKS, Kind.CARDS, Kind.CARDS))
_function("highest(cards)", "The highest of them; all, if they tie.")(
    _operation(Op.HIGHEST, Kind.CARDS, Kind.CARDS)
)
_function("lowest(cards)", "The lowest of them; all, if they tie.")(
    _operation(Op.LOWEST, Kind.CARDS, Kind.CARDS)
)
_function("trick(number)", "The cards of that trick, once it is finished.", Phase.TRICKS)(
    _operation(Op.TRICK, Kind.NUMBER, Kind.CARDS)
)
_function("winner(number)", "Who won that trick; nobody until it is finished.", Phase.TRICKS)(
    _operation(Op.WINNER, Kind.NUMBER, Kind.PLAYER)
)


def _holds(cards: Node, at: Scope) -> Node:
    return at.graph.apply(Op.ANY, at.graph.apply(Op.BOTH, cards, at.held()))


@_function(
    "holding(cards)", "The player holds any of them; in `[score]`, held one for the tricks.", Phase.DEAL
)
def _holding(arguments: Arguments, at: Scope) -> Value:
    return Value(Kind.CONDITION, _holds(arguments.one(Kind.CARDS, at), at))


@_function("holding all(cards)", "The player holds all of them.", Phase.DEAL)
def _holding_all(arguments: Arguments, at: Scope) -> Value:
    lacking = at.graph.apply(Op.EXCEPT, arguments.one(Kind.CARDS, at), at.held())
    return Value(Kind.CONDITION, at.graph.negated(at.graph.apply(Op.ANY, lacking)))


@_function("holder(cards)", "Who holds one of them, or nobody.", Phase.DEAL)
def _holder(arguments: Arguments, at: Scope) -> Value:
    cards = arguments.one(Kind.CARDS, at)
    return Value(Kind.PLAYER, at.first_of(at.everyone(), lambda player: _holds(cards, player)))


_function("min(a, b, …)", "The smallest.")(_over_list(Op.MIN))
_function("max(a, b, …)", "The largest.")(_over_list(Op.MAX))


def _minus(number: Node, at: Scope) -> Node:
    return at.graph.apply(Op.SUBTRACT, at.graph.zero, number)


@_function("abs(number)", "The number without its sign.")
def _abs(arguments: Arguments, at: Scope) -> Value:
    number = arguments.one(Kind.NUMBER, at)
    return Value(Kind.NUMBER, at.graph.apply(Op.MAX, number, _minus(number, at)))


@_function("round(number)", "The nearest whole number; a half goes away from zero.")
def _round(arguments: Arguments, at: Scope) -> Value:
    graph = at.graph
    size = graph.apply(Op.FLOOR, graph.apply(Op.ADD, _abs(arguments, at).node, graph.number(0.5)))
    is_negative = graph.apply(Op.LESS, arguments.one(Kind.NUMBER, at), graph.zero)
    return Value(Kind.NUMBER, graph.choose(is_negative, _minus(size, at), size))


_function("round down(number)", "The whole number at or below it.")(
    _operation(Op.FLOOR, Kind.NUMBER, Kind.NUMBER)
)


@_function("round up(number)", "The whole number at or above it.")
def _round_up(arguments: Arguments, at: Scope) -> Value:
    return Value(
        Kind.NUMBER, _minus(at.graph.apply(Op.FLOOR, _minus(arguments.one(Kind.NUMBER, at), at)), at)
    )


@_function("remainder(a, b)", "What is left of a after taking out b as often as it goes.")
def _remainder(arguments: Arguments, at: Scope) -> Value:
    nodes = [value.node for value in arguments.each(Kind.NUMBER, at)]
    if len(nodes) != 2:
        raise mistake(arguments.call.span, "`remainder` needs two numbers", "Write `remainder(bags, 10)`.")
    if nodes[1] is at.graph.zero and at.is_general:
        raise mistake(arguments.call.arguments[-1].span, "this divides by zero")
    return Value(Kind.NUMBER, at.graph.apply(Op.REMAINDER, *nodes))


@_function("cycle(a, b, …)", "a in the first hand, b in the second, and so on, round and round.")
def _cycle(arguments: Arguments, at: Scope) -> Value:
    graph, values = at.graph, arguments.each(None, at)
    earlier_hands = graph.apply(Op.SUBTRACT, WORDS["hand number"].build(at), graph.one)
    place = graph.apply(Op.REMAINDER, earlier_hands, graph.number(len(values)))
    cases = ((graph.equals(place, index), value.node) for index, value in enumerate(values[:-1]))
    return Value(values[0].kind, graph.first(cases, values[-1].node))


_function("anyone(condition)", "It holds for at least one player.")(_over_players(Op.MAX, Kind.CONDITION))
_function("everyone(condition)", "It holds for every player.")(_over_players(Op.MIN, Kind.CONDITION))
_function("most(number)", "Its largest value among the players.")(_over_players(Op.MAX, Kind.NUMBER))
_function("least(number)", "Its smallest value among the players.")(_over_players(Op.MIN, Kind.NUMBER))


@_function("who(condition)", "The first player, from seat 0, for whom it holds; or nobody.")
def _who(arguments: Arguments, at: Scope) -> Value:
    return Value(
        Kind.PLAYER, at.first_of(at.everyone(), lambda player: arguments.one(Kind.CONDITION, player))
    )


def _gathered(arguments: Arguments, at: Scope, counts: Callable[[Scope], Node]) -> Value:
    graph, kind = at.graph, arguments.summable(at).kind
    op, none = (Op.EITHER, graph.nothing) if kind == Kind.CARDS else (Op.ADD, graph.zero)
    players = [player for player in at.everyone() if counts(player) is not graph.zero]
    parts = (graph.choose(counts(player), arguments.one(kind, player), none) for player in players)
    return Value(kind, graph.reduce(op, parts))


@_function("sum(x)", "x added up over all the players. Sets of cards are joined.")
def _sum(arguments: Arguments, at: Scope) -> Value:
    return _gathered(arguments, at, lambda _player: at.graph.one)


@_function("team(x)", "x added up over the player's side.")
def _team(arguments: Arguments, at: Scope) -> Value:
    return _gathered(arguments, at, at.is_with)


@_function("opponents(x)", "x added up over the other sides.")
def _opponents(arguments: Arguments, at: Scope) -> Value:
    if at.game.players == 1 or len(set(at.game.teams)) == 1:
        raise mistake(arguments.call.span, "nobody has opponents in this game")
    return _gathered(arguments, at, lambda player: at.graph.negated(at.is_with(player)))
