"""A strategy with its options, and how it takes a seat."""

import functools
import inspect
import operator
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from trionfi.base.problems import refusal
from trionfi.engine.native.calls import call_python
from trionfi.engine.native.deferred import load_deferred
from trionfi.engine.native.routines import Routine, inline
from trionfi.engine.players.compiling import compile_strategy
from trionfi.engine.players.strategy import Strategy
from trionfi.engine.players.turns import hot_phase, policy_of
from trionfi.engine.rules.basics import Move, Phase, Seat
from trionfi.engine.rules.load import Rules
from trionfi.engine.solver.model import UnsolvableError
from trionfi.engine.solver.solve import solve
from trionfi.engine.view import readers
from trionfi.engine.view.binding import hand_over
from trionfi.engine.view.handles import behind
from trionfi.engine.view.interface import CLOSED, View, Window


class NotAMove(Exception):
    """Carries what a strategy gave in place of a legal move."""


class Surroundings(Protocol):
    """What has to be in force while a plugin's code runs."""

    def call(self, function: Callable[..., Any], *arguments: object) -> Any: ...


@inline
def _choose_in_python(view: View) -> Move:
    viewpoint = behind(view)
    seat, move_count = viewpoint.game.turn, hand_over(viewpoint, readers.moves(viewpoint))
    return call_python(viewpoint.chairs[seat].function, move_count, viewpoint.moves[seat])


@functools.cache
def _asking_python(phase: Phase) -> Routine:
    return Routine(policy_of(_choose_in_python, phase), f"strategy.in_python.{phase.name}")


@dataclass(frozen=True, eq=False)
class Player:
    spec: str  # as the user wrote it
    strategy: Strategy
    options: Mapping[str, Any] = field(default_factory=dict)  # for a compiled one: all of them, in order
    source_hash: str = ""
    file: Path | None = None
    scope: Surroundings | None = None
    data: bytes = field(default=b"", repr=False)  # the file that a built-in plays by

    def prepare(self, rules: Rules) -> None:
        """Compile what it needs. Raises `TrionfiError` if it cannot play these rules."""
        self._policy(rules)
        load_deferred(rules.program)
        if self.strategy.exact:
            try:
                solve(rules)
            except UnsolvableError as error:
                raise refusal(
                    f"`{self.spec}` cannot play {rules.name}, because {error.reason}", "Try `rollout`."
                ) from None

    @property
    def _call(self) -> Callable[..., Any]:
        return self.scope.call if self.scope else operator.call

    def _policy(self, rules: Rules) -> int:
        phase, kinds = hot_phase(rules.program), tuple(map(type, self.options.values()))
        if not self.strategy.compiled:
            return _asking_python(phase).link()
        routine: Routine = self._call(compile_strategy, self.strategy, kinds, phase)
        return routine.link()

    def sit(self, window: Window, seat: Seat, decider: object = None) -> object:
        """Take a chair. Returns the Python function that plays there: keep it, and pass it to sit again."""
        self.prepare(window.rules)
        chair = window.viewpoint.chairs[seat]
        chair.policy, chair.is_solved = self._policy(window.rules), self.strategy.exact
        if self.strategy.exact:
            window.viewpoint.solution = solve(window.rules).solution
        if self.strategy.compiled:
            chair.options = [float(value) for value in self.options.values()]
            return None
        decide = decider or self._decider(window)
        chair.function = id(decide)
        return decide

    def _decider(self, window: Window) -> Callable[[int, int], Move]:
        body, listed = self.strategy.body, window.listed
        has_memory = inspect.isclass(body)
        make: Any = functools.partial(body, **self.options) if self.options else body
        choose, call = make, self._call
        new_view = View.__new__

        def decide(move_count: int, moves_made: int) -> Move:
            nonlocal choose
            # This runs for every move, so it does without `View.__init__` and `View._close`.
            view = new_view(View)
            view._window = window
            view._moves = moves = tuple(listed[:move_count])
            try:
                if has_memory and (moves_made == 0 or choose is make):
                    choose = call(make)
                move = call(choose, view)
            except (Exception, SystemExit):
                raise
            except BaseException as error:
                raise _as_failure(error) from None
            finally:
                view._window, view._moves = CLOSED, ()
            if type(move) is not int and hasattr(move, "__index__"):
                move = operator.index(move)
            if type(move) is not int or move not in moves:
                raise NotAMove(move)
            return move

        return decide


def _as_failure(error: BaseException) -> BaseException:
    """An ordinary exception of the same name, unless it is Ctrl-C, which reaches only the main thread."""
    if isinstance(error, KeyboardInterrupt) and threading.current_thread() is threading.main_thread():
        return error
    kind: type[Exception] = type(type(error).__name__, (Exception,), {"__module__": "builtins"})
    return kind(*error.args).with_traceback(error.__traceback__)
