"""The setting in which an expression is worked out: the game, the moment and the player."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from typing import NamedTuple, Protocol

from trionfi.engine.rules.basics import NOBODY, Phase, Seat
from trionfi.engine.rules.cards.deck import Deck
from trionfi.engine.rules.code.bytecode import Op, Slot
from trionfi.engine.rules.code.graph import Graph, Node
from trionfi.engine.rules.code.places import Plan
from trionfi.grammar import tree


class Kind(Enum):
    """The types of values, as errors and the docs call them."""

    NUMBER = "a number"
    CONDITION = "a condition"
    PLAYER = "a player"
    CARDS = "a set of cards"
    BIDS = "a set of bids"


class Value(NamedTuple):
    kind: Kind
    node: Node


class Compiler(Protocol):
    """`building.Expressions`, as the names and functions that it calls on see it."""

    def value(self, expr: tree.Expr, wanted: Kind | None, at: "Scope") -> Value: ...
    def node(self, expr: tree.Expr, kind: Kind, at: "Scope") -> Node: ...
    def constant(self, expr: tree.Expr, kind: Kind) -> float: ...
    def alike(self, exprs: list[tree.Expr], wanted: Kind | None, at: "Scope") -> tuple[Kind, list[Node]]: ...


class Moment(IntEnum):
    """Where a trick stands. Duties are compiled for each, so that most of their conditions fold away."""

    LEADING = 0
    SUIT_OPEN = 1
    SUIT_SET = 2


@dataclass(eq=False)
class Outline:
    """What expressions need to know about the game as a whole."""

    deck: Deck
    players: int = 1
    teams: tuple[Seat, ...] = (0,)
    hands: int = 1  # the most that a game can have
    phases: tuple[Phase, ...] = ()
    names: dict[str, tree.Line] = field(default_factory=dict)
    used: set[tree.Line] = field(default_factory=set)  # those of them that have been compiled
    score_lines: dict[str, tree.Line] = field(default_factory=dict)
    contracts: dict[str, int] = field(default_factory=dict)  # the ladder's names, and their values
    contract_names: tuple[str, ...] = ()  # as results show them, from the value 1
    declarations: tuple[str, ...] = ()
    is_clockwise: bool = True
    sides_by_bidding: bool = False
    secret_sides: bool = False
    has_past: bool = False  # otherwise `previous` is always 0, and a score folds it
    remembered: dict[str, tree.Expr] = field(default_factory=dict)  # what `previous` asks for
    fixed_trumps: int | None = None  # the trump cards, if they never change
    trumps_after: Phase = Phase.DEAL  # otherwise, the phase at whose end they are known
    plan: Plan | None = None  # in a game with places
    sides: tuple[Node, ...] = ()  # with places: each seat's `side`
    roles: tuple[Node, ...] = ()  # for the results: the taker, the contract, and each side's lowest seat
    open_taker: Node | None = None  # unless it is a secret
    known_sides: tuple[Node, ...] = ()  # without teams: what each seat knows of the sides, as bits
    has_taker: bool = False
    is_void: Node | None = None  # where an action can void the hand
    graph: Graph = field(init=False)

    def __post_init__(self) -> None:
        self.graph = Graph(self.deck)

    def parts_of(self, value: object) -> Iterator[tree.Expr]:
        """Every expression in a value, and in the lines of `[names]` that it uses."""
        values = [value]
        for each in values:
            for part in tree.walk(each):
                yield part
                line = self.names.get(part.key) if isinstance(part, tree.Name) else None
                if line and line.value not in values:
                    values.append(line.value)


@dataclass(frozen=True)
class Scope:
    """One player at one stage of a hand, with the means to read the game's fields."""

    game: Outline
    phase: Phase | None  # None where the value has to be fixed before the deal
    seat: Seat = 0
    viewer: Seat | None = None  # who must be able to know the value: NOBODY for all, None for no limit
    moment: Moment | None = None
    first_trick: bool | None = None
    hand_number: int | None = None
    cards_in_match: int | None = None
    face_value: float | None = None  # of the cards that a line of `[points]` or `[values]` is worked out for
    names_trumps: bool = False  # the line `trump cards` itself, for which there are none yet
    hand_scores: tuple[Node, ...] = ()  # set where the running score includes this hand
    stage: str = ""  # its section
    move: str = ""  # what `the card` is about: the game's `choice`, while it is tried, or the move `made`

    @property
    def graph(self) -> Graph:
        return self.game.graph

    @property
    def me(self) -> Node:
        return self.graph.number(self.seat)

    def everyone(self) -> list["Scope"]:
        """Each player's scope, from seat 0."""
        return list(_round_the_table(self, self.game.players))

    def others(self) -> list["Scope"]:
        """The other players' scopes, in the order of play."""
        seats = self.everyone()
        return seats[self.seat + 1 :] + seats[: self.seat]

    def moments(self) -> list["Scope"]:
        """This scope at each moment of a later trick, and then at each of the first."""
        if self.moment is None:
            return [self]
        return [
            replace(self, moment=moment, first_trick=first) for first in (False, True) for moment in Moment
        ]

    def is_move_in(self, phase: Phase) -> bool:
        """Trumps are named in whichever phase their words are from."""
        is_between_tricks = self.phase == Phase.TRICKS and self.moment is None
        return self.names_trumps or (self.phase == phase and not is_between_tricks)

    @property
    def is_general(self) -> bool:
        """Whether nothing is assumed here that holds only at some moments."""
        return self.moment is None and self.hand_number is None and self.cards_in_match is None

    def along(self, steps: int) -> Node:
        return self.graph.number((self.seat + steps) % self.game.players)

    def cards(self, name: str, element: int = 0, private_to: Seat | None = None) -> Node:
        return self.graph.field(Slot(name, element), is_set=True, private_to=private_to)

    def real(self, name: str, element: int = 0) -> Node:
        return self.graph.field(Slot(name, element), is_set=False)

    def integer(self, name: str, element: int = 0, private_to: Seat | None = None) -> Node:
        stored = self.graph.field(Slot(name, element), is_set=False, private_to=private_to)
        return self.graph.apply(Op.INT, stored)

    def meets(self, cards: Node, others: Node) -> Node:
        return self.graph.apply(Op.ANY, self.graph.apply(Op.BOTH, cards, others))

    def side(self) -> Node:
        if self.game.sides:
            return self.game.sides[self.seat]
        if self.game.plan or not self.game.sides_by_bidding:
            return self.graph.number(self.game.teams[self.seat])
        return self.integer("side", self.seat, NOBODY if self.game.secret_sides else None)

    def is_with(self, other: "Scope") -> Node:
        if other.seat == self.seat:
            return self.graph.one
        low, high = sorted((self, other), key=lambda scope: scope.seat)
        return self.graph.apply(Op.EQUAL, low.side(), high.side())

    def for_player(self, player: Node, value: Callable[["Scope"], Node], otherwise: Node) -> Node:
        """What `value` gives for that player; `otherwise` for nobody."""
        cases = [(self.graph.equals(player, scope.seat), scope) for scope in self.everyone()]
        possible = ((test, value(scope)) for test, scope in cases if test is not self.graph.zero)
        return self.graph.first(possible, otherwise)

    def after(self, player: Node) -> Node:
        return self.for_player(player, lambda scope: scope.along(1), self.graph.nobody)

    def first_of(self, scopes: list["Scope"], condition: Callable[["Scope"], Node]) -> Node:
        """The first of these players for whom the condition holds, or nobody."""
        return self.graph.first(((condition(scope), scope.me) for scope in scopes), self.graph.nobody)

    def held(self) -> Node:
        """The player's hand; once it has been played out, as it was before the first trick."""
        if self.game.plan:
            hand = self.game.plan.places.get("hand")
            held = self.cards("lying", hand.rows[self.seat].number) if hand else self.graph.nothing
            laid = self.game.plan.counters.get("cards laid") if self.game.plan.has_tricks else None
            if self.phase == Phase.SCORE and laid:
                return self.graph.apply(Op.EITHER, held, self.cards("kept", laid.cells[self.seat]))
            return held
        played_out = self.phase == Phase.SCORE and Phase.TRICKS in self.game.phases
        return self.cards("playing_hand" if played_out else "hand", self.seat, self.seat)

    def trump_cards(self) -> Node:
        fixed = 0 if self.names_trumps else self.game.fixed_trumps
        return self.cards("trumps") if fixed is None else self.graph.cards(fixed)


@functools.lru_cache(maxsize=256)
def _round_the_table(scope: Scope, players: int) -> tuple[Scope, ...]:
    return tuple(replace(scope, seat=seat) for seat in range(players))
