"""The syntax tree of a rules file. Every node knows where it was written."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeGuard

from trionfi.base.problems import RulesError, Span, mistake

RESERVED_WORDS = (
    *("above", "after", "also", "and", "any", "before", "else", "except", "if", "inherited"),
    *("match", "may", "must", "no", "not", "of", "off", "or", "previous", "renamed", "then", "when", "with"),
)


@dataclass(frozen=True, eq=False)
class Node:
    span: Span


class Expr(Node):
    """A value that can be worked out."""


@dataclass(frozen=True, eq=False)
class Number(Expr):
    value: float


@dataclass(frozen=True, eq=False)
class Name(Expr):
    key: str  # folded, for comparing

    @property
    def written(self) -> str:
        return " ".join(self.span.text.replace('"', " ").split())


@dataclass(frozen=True, eq=False)
class Group(Expr):
    """An expression in parentheses."""

    inner: Expr


@dataclass(frozen=True, eq=False)
class Call(Expr):
    function: Name
    arguments: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Unary(Expr):
    operator: str
    operand: Expr


@dataclass(frozen=True, eq=False)
class Binary(Expr):
    left: Expr
    operator: str
    right: Expr


@dataclass(frozen=True, eq=False)
class Chain(Expr):
    """`a > b = c`: a comparison, or an order of ranks or bids."""

    items: tuple[Expr, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Listing(Expr):
    """`a, b, c`."""

    items: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Choice(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, eq=False)
class Table(Expr):
    """`(a: 1, b: 2, else: 3) by key`. The entry for `else` has no key."""

    entries: tuple[tuple[Expr | None, Expr], ...]
    key: Expr


@dataclass(frozen=True, eq=False)
class Duty(Node):
    force: Literal["must", "must not", "may"]
    verb: Name
    subject: Expr | None
    when: Expr | None


@dataclass(frozen=True, eq=False)
class Show(Node):
    """`may show 10 trumps else excuse when …`."""

    count: Number
    cards: Expr
    filler: Expr | None
    when: Expr | None


@dataclass(frozen=True, eq=False)
class Match(Node):
    """`match 2 or more …`; or, with no count, one of each in `match jack + queen + king`."""

    count: Number | None
    or_more: bool
    cards: Expr | None
    total: Expr | None
    qualities: tuple[Name, ...]


class Sentence(Node):
    """A line of a stage of turns, or a part of one."""


@dataclass(frozen=True, eq=False)
class Action(Sentence):
    """`move a card of hand to pile`."""

    verb: Name
    subject: Expr | None
    prepositions: tuple[Name, ...]
    objects: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Permission(Sentence):
    """A move: `may move … when …`."""

    actions: tuple[Action, ...]
    when: Expr | None


@dataclass(frozen=True, eq=False)
class Limit(Sentence):
    """`play only red when …`, or `never play kings when …`."""

    is_only: bool
    lines: tuple[Name, ...]
    cards: Expr | None
    when: Expr | None


@dataclass(frozen=True, eq=False)
class Consequence(Sentence):
    """`after play of twos, …`. Other events are `when`, `at start` and `end`, and those of each turn."""

    event: str
    lines: tuple[Name, ...]
    cards: Expr | None
    for_each: bool
    when: Expr | None
    actions: tuple[Action, ...]


@dataclass(frozen=True, eq=False)
class Alias(Node):
    renames: bool
    names: tuple[Expr, ...]


class Text(Node):
    """A title, file names or a place's traits, taken as written."""


class Off(Node):
    """Removes an inherited line."""


class Unreadable(Node):
    """A value with a syntax error, kept so that its name still counts as given."""


Value: TypeAlias = Expr | Duty | Show | Match | Sentence | Alias | Text | Off | Unreadable
_WITH_PARTS = (Expr, Duty, Show, Match, Sentence)


@dataclass(frozen=True, eq=False)
class Line:
    section: str  # empty above the first section
    name: Name
    value: Value
    subject: Expr | None = None  # the name as an expression, where lines are named after cards
    before: Name | None = None


@dataclass(frozen=True, eq=False)
class Section:
    """A `[heading]` and the lines under it."""

    name: Name
    lines: tuple[Line, ...]

    @property
    def is_example(self) -> bool:
        return self.name.key.partition(":")[0].partition(" ")[0] == "example"


def is_stage(section: str) -> bool:
    return section.partition(":")[0] == "turns"


def stage_name(section: str) -> str:
    """Of `turns`, or of `turns: NAME`."""
    return section.rpartition(": ")[2]


def items_of(expr: Expr) -> tuple[Expr, ...]:
    """The parts of `a, b, c`, or the one expression."""
    return expr.items if isinstance(expr, Listing) else (expr,)


def terms_of(expr: Expr) -> tuple[Expr, ...]:
    """The parts of `a + b + c`, or the one expression."""
    if isinstance(expr, Binary) and expr.operator == "+":
        return (*terms_of(expr.left), expr.right)
    return (expr,)


def is_range(expr: Expr) -> TypeGuard[Binary]:
    return isinstance(expr, Binary) and expr.operator == ".."


def ends_of(expr: Expr) -> tuple[Expr, Expr]:
    """The ends of `a..b`, or the one expression twice."""
    return (expr.left, expr.right) if is_range(expr) else (expr, expr)


def ungrouped(expr: Expr) -> Expr:
    """Without the parentheses round it."""
    return ungrouped(expr.inner) if isinstance(expr, Group) else expr


def walk(node: object) -> Iterator[Expr]:
    """Every expression in a value, each before its parts."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Expr):
            yield node
        if isinstance(node, tuple):
            waiting += reversed(node)
        elif isinstance(node, _WITH_PARTS):
            waiting += reversed(vars(node).values())


def expression_of(line: Line) -> Expr:
    if isinstance(line.value, Unreadable):
        raise RulesError([])  # its syntax error has been reported
    if not isinstance(line.value, Expr):
        cause = f"`{line.name.written}` needs a plain value here"
        raise mistake(line.value.span, cause, "Is this line under the right `[section]`?")
    return line.value
