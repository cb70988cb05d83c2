"""Makes an example's moves, and compares what follows with its `then` lines."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

from trionfi.base.problems import Problem, mistake
from trionfi.base.text import fold, numeral
from trionfi.desk.examples.reading import Example, Fact, seat_names
from trionfi.engine.machine.standing import outcome_of
from trionfi.engine.machine.state import Fault
from trionfi.engine.play.failures import has_overflowed
from trionfi.engine.play.positions import score_now
from trionfi.engine.players.seating import Seating
from trionfi.engine.rules.basics import Phase, Seat, set_of
from trionfi.engine.rules.code.graph import OVERFLOWS
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.expressions.words import FIELDS, WORDS
from trionfi.engine.view.interface import View
from trionfi.grammar import tree

_NEAR = 1e-9
_OF_THE_SCORE = ("score", "win", "game over", "running score")


class Run(ABC):
    def __init__(self, example: Example, seating: Seating) -> None:
        self._example, self._seating, self._state, self._rules = example, seating, seating.game, example.rules

    @property
    def _view(self) -> View:
        return View(self._seating.window)

    @abstractmethod
    def _make(self, item: tree.Expr) -> None: ...

    def failures(self) -> Iterator[Problem]:
        if fact := self._example.find("moves"):
            for item in tree.items_of(fact.value):
                self._make(item)
        title = self._example.heading.written.partition(":")[2].strip() or "this example"
        for fact in sorted(self._example.asked, key=self._needs_score):
            if self._needs_score(fact):
                self._score()
            if found := self._mismatch(fact):
                yield Problem(fact.value.span, f"`{title}` does not hold: {found}", self._mend())

    def _mend(self) -> str:
        return "Mend the rule, or the example."

    def _needs_score(self, fact: Fact) -> bool:
        return bool(fact.probe) or self._example.is_score_line(fact) or fact.about in _OF_THE_SCORE

    def _score(self) -> None:
        score_now(self._seating)
        if self._state.fault != Fault.NONE:
            if has_overflowed(self._seating):
                raise mistake(self._example.heading.span, f"in this example a line {OVERFLOWS}")
            cause = "in this example a line divides by zero, or looks up what its table lacks"
            raise mistake(self._example.heading.span, cause, "Is a line such as `contract` missing from it?")

    def _mismatch(self, fact: Fact) -> str:
        """What is the case instead, if the line does not hold."""
        return self._differing(fact, self._example.seat(fact))

    def _differing(self, fact: Fact, seat: Seat) -> str:
        kind, found = self._value(fact, seat)
        if kind == Kind.CARDS:
            expected = set_of(self._example.cards(fact.value))
            shown = self._rules.deck.describe(int(found))
            holds = shown == self._rules.deck.describe(expected)
        elif kind == Kind.PLAYER:
            holds = found == self._example.player(fact.value, allow_nobody=True)
            shown = self._seat_name(int(found))
        else:
            holds = math.isclose(found, self._example.constant(fact.value, kind), abs_tol=_NEAR)
            is_condition = self._example.kind(fact.value) == Kind.CONDITION
            shown = ("yes" if found else "no") if is_condition else numeral(found)
        return "" if holds else f"`{fact.expected}` is {shown}"

    def _value(self, fact: Fact, seat: Seat) -> tuple[Kind, float]:
        state, program, players = self._state, self._seating.rules.program, self._rules.players
        if fact.probe:
            rules = self._seating.rules
            at = Scope(rules.outline, Phase.SCORE, seat)
            kind = Expressions(rules.outline).value(tree.expression_of(fact.probe), None, at).kind
            slot = program.score.lines[rules.own_lines("score").index(fact.probe) * players + seat]
            found = self._seating.loaded.value(state, slot)
            return kind, int(found) & rules.deck.everything if kind == Kind.CARDS else found
        if field := FIELDS.get(fact.about):
            value = getattr(state, field.name)
            return WORDS[fact.about].kind, value[seat] if field.by_seat else value
        if fact.about in (lines := list(map(fold, program.score.line_names))):
            slot = program.score.lines[lines.index(fact.about) * players + seat]
            is_player = self._example.kind(fact.value) == Kind.PLAYER
            return Kind.PLAYER if is_player else Kind.NUMBER, self._seating.loaded.value(state, slot)
        match fact.about:
            case "passes to":
                return Kind.PLAYER, program.receiver(state.hand_number, seat)
            case "void":
                return Kind.CONDITION, state.is_void
            case "win":
                return Kind.CONDITION, outcome_of(state, seat) == 1
            case "game over":
                return Kind.CONDITION, state.is_over
        return Kind.NUMBER, self._seating.loaded.value(state, program.score.scores[seat])

    def _seat_name(self, seat: Seat) -> str:
        me = self._example.me
        return seat_names(self._rules, me).get(seat, "after " * ((seat - me) % self._rules.players) + "me")
