"""One game, stepped by hand. It runs on the same compiled functions as a tournament."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from trionfi.base.problems import did_you_mean, refusal
from trionfi.base.text import fold
from trionfi.engine.machine import flow
from trionfi.engine.machine.moves import MoveKind
from trionfi.engine.machine.offers import forbidding_duty
from trionfi.engine.machine.standing import outcome_of
from trionfi.engine.machine.state import Fault
from trionfi.engine.play import loop
from trionfi.engine.play.errors import IllegalMoveError
from trionfi.engine.play.failures import fault_error, strategy_error
from trionfi.engine.play.given import GivenStock
from trionfi.engine.play.objections import objection, without_limits
from trionfi.engine.play.sights import TableSight, sight
from trionfi.engine.players.player import NotAMove, Player
from trionfi.engine.players.seating import Seating
from trionfi.engine.rules.basics import LAST_DEAL, MOST_CARDS, Card, Move, Phase, Seat
from trionfi.engine.rules.load import Rules
from trionfi.engine.view.interface import View

_NARROWED = (MoveKind.BID, MoveKind.PASS, MoveKind.DISCARD, MoveKind.PLAY)


@dataclass(frozen=True)
class HandResult:
    number: int  # from 1
    is_void: bool
    scores: tuple[float, ...]  # for each seat
    lines: dict[str, tuple[float, ...]]


class Game:
    """The deal of that number and seed, exactly as a tournament would deal it.

    `stock` lays the first hand's cards instead, from the top: a whole hand for each player from the one
    after the dealer, then the talon. Cards that it leaves out follow in the deck's order.
    With `pause=True` the game waits after each hand until `next_hand` is called.

    A copy, deep or pickled too, is the same deal played again, with each seat's random stream where it stood.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int = 0,
        deal: int = 0,
        stock: Sequence[Card] | None = None,
        pause: bool = False,
    ) -> None:
        if not 0 <= deal <= LAST_DEAL:
            raise refusal("a deal's number is a whole number from 0")
        self.rules, self.seed, self.deal = rules, seed, deal
        self.results: list[HandResult] = []
        self._stock = stock if stock is None or isinstance(stock, GivenStock) else tuple(stock)
        self._pause = pause
        self._steps: list[Move | None] = []  # None stands for `next_hand`
        self._seating = Seating(rules, [None] * rules.players, seed)
        self._view: View | None = None
        self.state = self._seating.game  # everything, the hidden cards too; not public
        loop.open_game(self._seating.viewpoint, seed, deal)
        if stock is not None:
            self._stack(stock)
        flow.play_stock(self.state)
        self._settle()

    def _stack(self, stock: Sequence[Card]) -> None:
        deck = range(len(self.rules.deck.faces))
        if len(set(stock)) < len(stock) or not set(stock) <= set(deck):
            raise refusal("a stock holds cards of the deck, each at most once")
        self._seating.stack(stock)
        self.state.board = stock.board if isinstance(stock, GivenStock) else 0

    def __getstate__(self) -> tuple[Any, ...]:
        streams = [stream.state for stream in self._seating.viewpoint.streams[: self.rules.players]]
        return (self.rules, self.seed, self.deal, self._stock, self._pause), self._steps, streams

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        opening, steps, streams = state
        Game.__init__(self, *opening)
        for step in steps:
            if step is None:
                self.next_hand()
            else:
                self.play(step)
        for seat, stream in enumerate(streams):
            self._seating.viewpoint.streams[seat].state = stream

    def __deepcopy__(self, memo: object) -> Self:
        return copy.copy(self)  # the rules never change

    def __repr__(self) -> str:
        return f"<Game {self.rules.name}, deal {self.deal}: {self.view if self.moves else self.scores}>"

    @property
    def is_over(self) -> bool:
        return self.state.is_over

    @property
    def turn(self) -> Seat | None:
        return None if self._view is None else self.state.turn

    @property
    def view(self) -> View:
        """What the seat on turn knows, until the next move."""
        if self._view is None:
            raise IllegalMoveError("nobody is on turn")
        return self._view

    @property
    def moves(self) -> Sequence[Move]:
        return () if self._view is None else self._view.moves

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score from the hands that are finished."""
        return tuple(self.state.total[: self.rules.players])

    @property
    def outcomes(self) -> tuple[float, ...] | None:
        """1, 0.5 or 0 for each seat; None until the game is over, and if it was void."""
        if not (self.is_over and self.state.hands_scored):
            return None
        return tuple(outcome_of(self.state, seat) for seat in range(self.rules.players))

    def play(self, move: Move | str) -> None:
        """Make a move, given as one of `moves` or by its name."""
        view = self.view
        if isinstance(move, str):
            move = self._named(move)
        if move not in view.moves:
            raise IllegalMoveError(
                f"{move} is not one of the legal moves: {'; '.join(map(view.name, view.moves))}"
            )
        view._close()
        self._view = None
        self._steps.append(move)
        loop.make_move(self._seating.viewpoint, move)
        self._settle()

    def _named(self, name: str) -> Move:
        view = self.view
        names = {fold(view.name(move)): move for move in reversed(view.moves)}
        if fold(name) in names:
            return names[fold(name)]
        if free := self.view_without_limits():
            for move in free.moves:
                if fold(free.name(move)) == fold(name) and (line := self.forbidding_line(move)):
                    raise IllegalMoveError(f"the rule `{line}` does not allow `{name}` now")
        try:
            cards = view.named(name)
        except ValueError:
            cards = ()
        if len({view.card_name(card) for card in cards}) == 1:
            if fold(view.card_name(cards[0])) in names:
                return names[fold(view.card_name(cards[0]))]
            if rule := next(filter(None, map(self.forbidding_line, cards)), None):
                raise IllegalMoveError(f"the rule `{rule}` does not allow the {view.card_name(cards[0])} now")
        legal = f"The legal moves are: {'; '.join(reversed(names))}."
        raise IllegalMoveError(
            f"`{name}` is not a legal move now. {legal if cards else did_you_mean(name, names, legal)}"
        )

    def choose(self, player: Player) -> Move:
        """The move that a strategy would make now. It draws on the seat's random stream."""
        seat, legal = self.view.seat, self.moves
        self._seating.sit(seat, player)
        try:
            move = loop.choose(self._seating.viewpoint)
            if move not in legal:
                raise NotAMove(move)
        except (Exception, SystemExit) as error:
            raise strategy_error(self._seating, self.deal, error) from error
        return move

    def forbidding_line(self, choice: int) -> str | None:
        """The name of the duty that rules out a card in hand, or a bid, if one does.

        In a game with places: of the line that rules out a move of `view_without_limits`.
        """
        if self.turn is not None and self.state.phase == Phase.TURNS:
            line = None if choice in self.moves else objection(self.rules, self.state, choice)
            return line.name.written if line else None
        if self.turn is None or self.state.kind not in _NARROWED or not 0 <= choice < MOST_CARDS:
            return None
        index = forbidding_duty(self.state, choice)
        return None if index < 0 else self._seating.loaded.duties(self.state).names[index]

    def view_without_limits(self) -> View | None:
        """In a game with places: a view whose moves are also those that a limit or a `when` forbids."""
        return without_limits(self.rules, self.state) if self.view.phase == Phase.TURNS else None

    def table(self, seat: Seat | None = None) -> TableSight:
        """In a game with places: the piles and counters as that seat sees them, or with every card open."""
        if not self.rules.outline.plan:
            raise refusal(f"{self.rules.name} has no places")
        if seat not in (None, *range(self.rules.players)):
            raise refusal(f"{self.rules.name} has no seat {seat}")
        return sight(self.rules, self.state, seat)

    def next_hand(self) -> None:
        """Deal again, after a pause."""
        if self.turn is not None or self.is_over:
            raise IllegalMoveError("there is no next hand to deal now")
        self._steps.append(None)
        self._deal_again()
        self._settle()

    def _deal_again(self) -> None:
        flow.turn_sheet(self.state)
        flow.play_stock(self.state)

    def _settle(self) -> None:
        while self.state.phase == Phase.SCORE:
            if self.state.fault != Fault.NONE:
                raise fault_error(self._seating, self.deal)
            self.results.append(self._result())
            if self._pause or self.is_over:
                return
            self._deal_again()
        self._view = View(self._seating.window, View(self._seating.window).moves)

    def _result(self) -> HandResult:
        score, players, state = self.rules.program.score, self.rules.players, self.state
        slots = (*score.scores, *score.lines)
        values = tuple(0.0 if state.is_void else self._seating.loaded.value(state, slot) for slot in slots)
        scores, *lines = (values[start : start + players] for start in range(0, len(values), players))
        return HandResult(
            state.hand_number, state.is_void, scores, dict(zip(score.line_names, lines, strict=True))
        )
