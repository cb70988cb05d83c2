"""The places and counters of a game, as expressions and the interpreter know them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from typing import NamedTuple, TypeAlias

from trionfi.engine.rules.basics import MOST_CARDS, Cards, Seat, set_of
from trionfi.engine.rules.code.graph import Node
from trionfi.grammar import tree

PileSet: TypeAlias = Cards  # bit n stands for pile n

MOST_PLACED_PILES = 127  # and one number stands for no pile
NO_PILE = MOST_PLACED_PILES
MOST_COUNTS = 512
MOST_KEPT_SETS = 128
EMPTY = MOST_CARDS  # a table has an entry for each card, and then this one for an empty pile


class Sight(IntEnum):
    """Who sees the cards of a pile."""

    FACE_UP = 0
    TOP_FACE_UP = 1  # cards arrive face up, but are dealt face down; one that is uncovered turns up
    FACE_DOWN = 2
    PRIVATE = 3  # its owners


class Run(IntEnum):
    """Whether a match has neighbouring ranks, and what may follow the highest."""

    NONE = 0
    PLAIN = 1
    EITHER_END = 2  # the lowest, to end it
    ROUND = 3


class Owner(Enum):
    TABLE = "the table"
    PLAYER = "each player"
    TEAM = "each team"
    PILE = "each pile"


class Lasting(Enum):
    """When a counter goes back to its first value."""

    TURN = "the turn"
    STAGE = "the stage"
    HAND = "the hand"
    GAME = "the game"


@dataclass(frozen=True)
class Pile:
    name: str  # such as `column 3`, or `hand of seat 1`
    place: str
    row: int  # where the game keeps the cards of its whole row; its own number if it is alone
    room: int
    sight: Sight
    owners: int  # a mask of seats; 0 for the table's
    is_ordered: bool
    covers: PileSet
    covered_by: PileSet
    twins: PileSet  # the piles that no rule tells from this one, itself included
    x: int  # where it is drawn in its place, in halves of a card
    y: int


class Row(NamedTuple):
    """A place's piles for one owner."""

    piles: PileSet
    number: int  # in the game's `lying`


@dataclass(frozen=True)
class Place:
    name: str
    owner: Owner
    rows: tuple[Row, ...]  # for each seat


@dataclass(frozen=True)
class Counter:
    name: str
    kind: str  # the name of a `Kind`
    owner: Owner
    lasting: Lasting
    cells: tuple[int, ...]  # for each seat or pile, in the game's `counts` or `kept`
    start: tree.Expr | None  # 0 if there is none

    @property
    def holds_cards(self) -> bool:
        return self.kind == "CARDS"


@dataclass(frozen=True)
class DraftPart:
    """A `script.Part`, with graph nodes for its formulas."""

    least: int
    most: int
    width: int
    cards: Node
    wild: Node
    total: Node | None
    kin: int
    alike: int
    run: Run
    is_one_rank: bool
    adds_points: bool


@dataclass(frozen=True)
class DraftShape:
    parts: tuple[DraftPart, ...]
    kind: int = 1


@dataclass(frozen=True)
class DraftCombination:
    shapes: tuple[DraftShape, ...]

    @property
    def parts(self) -> list[DraftPart]:
        return [part for shape in self.shapes for part in shape.parts]

    @property
    def nodes(self) -> list[Node]:
        """All that it depends on."""
        nodes = (node for part in self.parts for node in (part.cards, part.wild, part.total) if node)
        return list(dict.fromkeys(nodes))

    @property
    def is_fixed(self) -> bool:
        return all(node.is_constant for node in self.nodes)


@dataclass
class Plan:
    """The table of a game with `[places]`."""

    piles: list[Pile] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)
    counters: dict[str, Counter] = field(default_factory=dict)  # the engine's own have a `#` in the key
    rows: int = 0  # how much of `lying` is used: the piles come first, and then the rows of several
    counts: int = 0
    kept: int = 0
    sitting_out: dict[str, tree.Expr] = field(default_factory=dict)  # by stage
    combinations: dict[str, tree.Line] = field(default_factory=dict)
    in_use: list[DraftCombination] = field(default_factory=list)  # those that the rules ask for, by number
    ladders: dict[str, dict[int, str]] = field(default_factory=dict)  # each number's name
    labels: dict[int, dict[int, str]] = field(default_factory=dict)  # the same, by offer
    rungs: dict[str, dict[int, str]] = field(default_factory=dict)  # and by the counter that is set from it
    has_tricks: bool = False
    tables: dict[tuple[Cards, ...], int] = field(default_factory=dict)  # and where each starts
    goal: tree.Expr | None = None  # what ends the last stage
    told_apart: PileSet = 0  # the piles whose place in their row matters to some rule

    @property
    def all_piles(self) -> PileSet:
        return (1 << len(self.piles)) - 1

    def add_table(self, entries: Sequence[Cards]) -> int:
        table = (*entries, *[0] * (EMPTY + 1 - len(entries)))
        return self.tables.setdefault(table, len(self.tables) * len(table))

    def table_at(self, start: int) -> tuple[Cards, ...]:
        return list(self.tables)[start // (EMPTY + 1)]

    def piles_in(self, row: int) -> PileSet:
        return set_of(number for number, pile in enumerate(self.piles) if row in (number, pile.row))

    def add_counter(self, key: str, counter: Counter, teams: tuple[Seat, ...]) -> Counter:
        """Give it cells, unless there is one of that key."""
        if key not in self.counters:
            is_by_pile = counter.owner == Owner.PILE
            owners = range(len(self.piles)) if is_by_pile else owners_of(counter.owner, teams)
            if counter.holds_cards:
                first, self.kept = self.kept, self.kept + len(set(owners))
            else:
                first, self.counts = self.counts, self.counts + len(set(owners))
            self.counters[key] = replace(counter, cells=tuple(first + owner for owner in owners))
        return self.counters[key]

    def own_counter(
        self, key: str, teams: tuple[Seat, ...], lasting: Lasting = Lasting.HAND, owner: Owner = Owner.TABLE
    ) -> Counter:
        """A number that the engine keeps for a word or an action, once one needs it."""
        return self.add_counter(f"#{key}", Counter(key, "NUMBER", owner, lasting, (), None), teams)


def owners_of(owner: Owner, teams: tuple[Seat, ...]) -> tuple[int, ...]:
    """For each seat, which of the copies is its own."""
    if owner == Owner.TEAM:
        return teams
    return tuple(range(len(teams))) if owner == Owner.PLAYER else (0,) * len(teams)
