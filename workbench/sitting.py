"""A game on the page: played from one seat, or watched with every card open."""

import itertools
from collections.abc import Iterator, Sequence

from trionfi.base.text import fold, numeral
from trionfi.desk.english.handout import chapters
from trionfi.desk.objections import conceivable, objections
from trionfi.engine.machine.moves import MoveKind, split
from trionfi.engine.play.game import Game
from trionfi.engine.play.story import VERDICTS, does, tell_move, tell_turn, why_lost
from trionfi.engine.rules.basics import Card, Move, Seat
from trionfi.engine.rules.load import Rules
from trionfi.engine.rules.section_table import schemas
from trionfi.strategies.loading import load_strategy
from trionfi.workbench import layout
from trionfi.workbench.folder import Data, built_in

NEXT = "next"  # the step to the next hand, and every step of one who watches
_MOST_TOLD = 12  # steps
_MOST_REASONS = 3


class Sitting:
    """The page holds the names of its own steps, and the others' moves follow from those."""

    def __init__(
        self, rules: Rules, strategies: Sequence[str], seat: Seat | None, seed: int, deal: int
    ) -> None:
        self.rules, self.seat, self._seed, self._deal = rules, seat, seed, deal
        self._players = [load_strategy(built_in(name)) for name in strategies]
        for player in self._players:
            player.prepare(rules)
        self._begin()

    def _begin(self) -> None:
        self.game = Game(self.rules, self._seed, self._deal, pause=True)
        self.steps: list[str] = []
        self._told = [list(self._let_others_move(True))]

    def go_to(self, steps: Sequence[str]) -> None:
        """As far as they are legal: the rules may have been edited since."""
        if list(steps[: len(self.steps)]) != self.steps:
            self._begin()
        for at in range(len(self.steps), len(steps)):
            if not self.step(steps[at], is_told=at >= len(steps) - _MOST_TOLD):
                break

    def step(self, name: str, is_told: bool = True) -> bool:
        game, told = self.game, list[str]()
        if game.turn is None:
            if game.is_over or name != NEXT:
                return False
            game.next_hand()
            told += [f"Hand {game.state.hand_number} is dealt"]
        elif self.seat is None:
            told += self._make(game.choose(self._players[game.turn]), is_told)
        elif move := next((move for move in game.moves if game.view.name(move) == name), None):
            told += self._make(move, is_told)
        else:
            return False
        self.steps.append(name)
        self._told = [*self._told[-_MOST_TOLD:], [*told, *self._let_others_move(is_told)]]
        return True

    @property
    def latest(self) -> list[str]:
        """What the last step did, in words."""
        return self._told[-1]

    def _let_others_move(self, is_told: bool) -> Iterator[str]:
        game = self.game
        while self.seat is not None and game.turn is not None:
            if game.turn != self.seat:
                yield from self._make(game.choose(self._players[game.turn]), is_told)
            elif len(game.moves) == 1 and split(game.moves[0]) == (MoveKind.DECLARE, 0):
                game.play(game.moves[0])
            else:
                return

    def _make(self, move: Move, is_told: bool) -> Iterator[str]:
        game, state, (kind, choice) = self.game, self.game.state, split(move)
        if not is_told:
            game.play(move)
            return
        if kind == MoveKind.TURN:
            yield from (line.removeprefix("  ") for line in tell_turn(game, move, self.seat))
            return
        trick, told = state.trick_number, tell_move(game, move, self.seat)
        if (kind, choice) != (MoveKind.DECLARE, 0):
            yield told
            if kind == MoveKind.PLAY and state.trick_number > trick:
                yield f"  {does(state.trick_winners[trick - 1], 'win', self.seat)} the trick"

    def shown(self) -> Data:
        game = self.game
        moves = [layout.gesture(game, game.view, move) for move in game.moves if self.seat is not None]
        return {
            "seat": self.seat,
            "turn": game.turn,
            "teams": self.rules.teams,
            "totals": [numeral(score) for score in game.scores],
            **layout.drawn(game, self.seat),
            "moves": moves,
            "steps": self.steps,
            "log": [line for told in self._told for line in told],
            "status": self._ending() if game.turn is None else self._invitation(),
            "over": game.is_over and game.turn is None,
            "score": list(self._score()) if game.turn is None else [],
        }

    def _invitation(self) -> str:
        game, state = self.game, self.game.state
        if game.turn != self.seat:
            return f"Seat {game.turn} is to move."
        if state.kind == MoveKind.PASS:
            receiver = self.rules.program.receiver(state.hand_number, state.turn)
            return f"Pass {state.cards_owed} more to seat {receiver}."
        return "Your move." if state.kind >= MoveKind.COVER else f"Your turn to {MoveKind(state.kind).verb}."

    def _ending(self) -> str:
        game = self.game
        if not game.is_over or game.outcomes is None:
            return "The hand is void." if game.results[-1].is_void else "The hand is over."
        if self.seat is None:
            winners = ", ".join(f"seat {seat}" for seat, outcome in enumerate(game.outcomes) if outcome)
            return f"Won by {winners or 'nobody'}. {why_lost(game)}"
        return f"{VERDICTS[game.outcomes[self.seat]]} {why_lost(game)}"

    def _score(self) -> Iterator[Data]:
        """Each line with its sentence from the handout. The sentences that name no line tell of the score."""
        result, sentences = self.game.results[-1], chapters(self.rules).get(schemas()["score"].heading, [])
        told = {fold(text.split("”")[0].strip(" “")): text.strip() for text in sentences if text[0] == " "}
        told["score"] = " ".join(text for text in sentences if text[0] != " " and text[-1] != ":")
        for name, values in {**result.lines, "score": result.scores}.items():
            yield {"name": name, "rule": told.get(fold(name), ""), "values": [*map(numeral, values)]}

    def objections(self, cards: Sequence[Card], source: int | None, target: int | None) -> list[str]:
        """The lines that forbid what was pointed at."""
        game = self.game
        if game.turn is None or game.turn != self.seat:
            return []
        view, moves = conceivable(game)
        pointed = {move: layout.gesture(game, view, move) for move in moves}
        tried = (
            move
            for move, its in pointed.items()
            if ({*cards} == {*its["cards"]} if cards else its["source"] == source is not None)
            and target in (None, its["target"])
        )
        return [
            f"The line `{line}` forbids “{view.name(move)}”. {sentence}"
            for move, line, sentence in itertools.islice(objections(game, tried), _MOST_REASONS)
        ]
