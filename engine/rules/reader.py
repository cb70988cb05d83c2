"""Reads a section's lines as settings and duties, gathering every error on the way."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, TypeVar

from trionfi.base.problems import MOST_PROBLEMS, Problem, RulesError, Span, mistake, nearest, warning
from trionfi.base.text import fold, numeral
from trionfi.engine.rules.basics import Cards, Phase
from trionfi.engine.rules.code.assemble import Assembler
from trionfi.engine.rules.code.bytecode import Formula
from trionfi.engine.rules.code.graph import OVERFLOWS, Node
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.inheritance.resolved import Resolved
from trionfi.engine.rules.schema import Schema, default_line
from trionfi.grammar import tree

_Section = TypeVar("_Section")
_Choice = TypeVar("_Choice", bound=IntEnum)


@dataclass
class Build:
    """What the readers of all the sections share."""

    resolved: Resolved
    expressions: Expressions
    assembler: Assembler = field(default_factory=Assembler)
    sections: dict[str, Any] = field(default_factory=dict)  # those compiled so far, by their `Program` field

    def earlier(self, kind: type[_Section]) -> _Section:
        """The compiled rules of an earlier phase."""
        return next(section for section in self.sections.values() if isinstance(section, kind))

    @contextlib.contextmanager
    def gathering(self) -> Iterator[None]:
        """Note an error and go on, so that one run reports as many as it can."""
        try:
            yield
        except RulesError as error:
            self.resolved.problems += error.problems
            errors = {problem for problem in self.resolved.problems if not problem.is_warning}
            if len(errors) > MOST_PROBLEMS or self.expressions.graph.is_full:
                raise

    @property
    def is_sound(self) -> bool:
        return all(problem.is_warning for problem in self.resolved.problems)

    def warn(self, span: Span, cause: str, mend: str) -> None:
        self.resolved.problems.append(warning(span, cause, mend))


class Reader:
    """One section. After an error each method gives a harmless value, which is never played."""

    def __init__(self, build: Build, schema: Schema, phase: Phase | None = None, section: str = "") -> None:
        self.build = build
        self.schema = schema
        self.game = build.expressions.game
        self.scope = Scope(self.game, phase)
        self.section = section or schema.name
        self.lines = lines = build.resolved.lines(self.section)
        self._settings = {setting.name: setting for setting in schema.settings}
        self._given = {line.name.key: line for line in lines if schema.is_setting(line)}
        self.own_lines = [
            line for line in lines if not schema.is_setting(line) and isinstance(line.value, schema.own_types)
        ]

    def has(self, name: str) -> bool:
        return name in self._given

    def span(self, name: str = "") -> Span | None:
        """Where a setting's value stands; the section's heading, if it is not given."""
        if self.has(name):
            return self._given[name].value.span
        headings = self.build.resolved.headings
        heading = headings.get(self.section) or headings.get("")
        return heading.span if heading else None

    def fail(self, name: str, cause: str, mend: str = "", others: Iterable[tree.Line | None] = ()) -> None:
        """Report settings that do not fit together, unless an earlier error may be the reason.

        If this setting is inherited, the error stands at one of the `others` that the variant itself has.
        """
        resolved = self.build.resolved
        spans = [self.span(name), *(line.value.span for line in others if line)]
        place = next((span for span in spans if span and span.file in resolved.own_files), spans[0])
        if self.build.is_sound:
            resolved.problems.append(Problem(place, cause, mend))

    def only_with(self, needed: str, *names: str) -> None:
        for name in names:
            if self.has(name) and not self.has(needed):
                self.fail(name, f"`{name}` matters only with `{needed}`", "Turn it `off` too.")

    def _example(self, name: str) -> str:
        return f"Write it like `{name}: {self._settings[name].choices[0]}`."

    def expr(self, name: str) -> tree.Expr:
        setting = self._settings[name]
        if not self.has(name) and setting.default is None:
            self.fail("", f"`{name}` is missing", f"Add a line such as `{name}: {setting.choices[0]}`.")
            raise RulesError([])
        return tree.expression_of(self._given.get(name) or default_line(self.schema.name, setting))

    def says(self, name: str, words: str) -> bool:
        return self.has(name) and fold(self._given[name].value.span.text) == words

    def names_player(self, name: str, role: str) -> bool:
        """Whether a setting comes to the dealer or the taker, whatever the file calls them."""
        return self.node(name, Kind.PLAYER, self.scope) is self.scope.integer(role)

    def choice(self, name: str) -> str:
        """Which of the setting's choices was made."""
        setting = self._settings[name]
        written = fold(self._given[name].value.span.text) if self.has(name) else setting.default or ""
        if written in setting.choices:
            return written
        choices = " or ".join(f"`{choice}`" for choice in setting.choices)
        cause = f"`{name}` can be {choices}, but not `{written[:60]}`"
        likely = nearest(written, setting.choices, cutoff=0.5)
        mend = f"Did you mean `{likely}`?" if likely else self._example(name)
        self.build.resolved.problems.append(Problem(self.span(name), cause, mend))
        return setting.choices[0]

    def chose(self, name: str, choice: str) -> bool:
        assert choice in self._settings[name].choices, (name, choice)
        return self.choice(name) == choice

    def member(self, name: str, kind: type[_Choice]) -> _Choice:
        """The choice, as the member of that name."""
        return kind[self.choice(name).upper().replace(" ", "_")]

    def is_yes(self, name: str) -> bool:
        with self.build.gathering():
            return bool(self.build.expressions.constant(self.expr(name), Kind.CONDITION))
        return False

    def number(self, name: str, at: Scope | None = None) -> float:
        with self.build.gathering():
            number = self.build.expressions.constant(self.expr(name), Kind.NUMBER, at)
            if math.isnan(number) and self.game.graph.has_overflowed:
                raise mistake(self.span(name), f"`{name}` {OVERFLOWS}")
            if math.isnan(number):
                raise mistake(self.span(name), f"`{name}` divides by zero, or looks up what its table lacks")
            return number
        return math.nan

    def integer(self, name: str, least: int, most: int, at: Scope | None = None) -> int:
        number = self.number(name, at)
        if number.is_integer() and least <= number <= most:
            return int(number)
        if not math.isnan(number):
            cause = f"`{name}` has to be a whole number from {least} to {most:,}, not {numeral(number)}"
            mend = f"The limit is {most:,}." if number > most else self._example(name)
            self.build.resolved.problems.append(Problem(self.span(name), cause, mend))
        return least

    def cards(self, name: str) -> Cards:
        with self.build.gathering():
            return self.build.expressions.cards(self.expr(name))
        return 0

    def node(self, name: str, kind: Kind, at: Scope) -> Node:
        with self.build.gathering():
            return self.build.expressions.node(self.expr(name), kind, at)
        return self.game.graph.nothing if kind in (Kind.CARDS, Kind.BIDS) else self.game.graph.zero

    def formula(self, name: str, kind: Kind, at: Scope | None = None) -> Formula:
        """A value for the whole table, worked out for the dealer."""
        return self.for_dealer([self.node(name, kind, player) for player in (at or self.scope).everyone()])

    def for_dealer(self, values: list[Node]) -> Formula:
        """That of the seat which deals."""
        graph, dealer = self.game.graph, self.scope.integer("dealer")
        cases = ((graph.equals(dealer, seat), value) for seat, value in enumerate(values[1:], 1))
        return self.build.assembler.formula(graph.first(cases, values[0]))

    def starter(self, name: str) -> Formula:
        """Who begins a phase. Nobody stands for the player after the dealer, which then takes no code."""
        usual = self.scope.after(self.scope.integer("dealer"))
        if all(self.node(name, Kind.PLAYER, player) is usual for player in self.scope.everyone()):
            return self.build.assembler.formula(self.game.graph.nobody)
        return self.formula(name, Kind.PLAYER)

    def by_seat(self, name: str, kind: Kind, at: Scope | None = None) -> tuple[Formula, ...]:
        players = (at or self.scope).everyone()
        return tuple(self.build.assembler.formula(self.node(name, kind, player)) for player in players)

    def by_hand(self, name: str, kind: Kind) -> list[Scope]:
        """A scope in each hand where a setting, which may depend only on the hand's number, differs."""
        fixed = Scope(self.game, None)
        hands = 1 if self.node(name, kind, fixed).is_constant else self.game.hands
        return [replace(fixed, hand_number=number + 1) for number in range(hands)]

    def order(self, name: str, sign: str) -> Sequence[tree.Expr]:
        """The items of `a > b > c`, or of `a, b, c`; none if the setting is not given."""
        if not self.has(name):
            return ()
        if not isinstance(expr := self.expr(name), tree.Chain):
            return tree.items_of(expr)
        if set(expr.operators) != {sign}:
            cause = f"`{expr.span.brief}` needs `{sign}` between all its items"
            raise mistake(expr.span, cause, self._example(name))
        return expr.items
