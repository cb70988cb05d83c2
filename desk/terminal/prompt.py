"""Shows a person what their seat knows, and asks for a move."""

import itertools
import re
from collections.abc import Iterable, Sequence

from trionfi.base.problems import did_you_mean
from trionfi.base.text import fold, printable
from trionfi.desk.english.handout import handout, rule_in_words
from trionfi.desk.objections import conceivable, is_from_hand, objections, section_in_play
from trionfi.desk.spelling import Spelling, words_of
from trionfi.desk.terminal.drawing import Drawing
from trionfi.desk.terminal.screen import BOLD, DIM, Screen
from trionfi.engine.machine.moves import MoveKind, split
from trionfi.engine.play.errors import IllegalMoveError
from trionfi.engine.play.game import Game
from trionfi.engine.players.player import Player
from trionfi.engine.rules.basics import Move, Phase
from trionfi.engine.view.interface import View
from trionfi.grammar import tree

HELP = "Type a move's number or name, or: hint, rules, help, quit."
_ADVICE = (
    "A name can be cut short, as long as it fits one move: `9h` for a card, `9h 2` or `9h 10c` for where it "
    "goes, `d` for `draw`. Enter makes an only move. A move in parentheses is not allowed now, and a card in "
    "parentheses on the table lies face down."
)
_MOST_LISTED = 60
_QUESTIONS = {
    MoveKind.BID: "Your bid",
    MoveKind.SUIT: "Choose a suit",
    MoveKind.DECLARE: "Declare",
    MoveKind.CALL: "Call a card",
    MoveKind.PASS: "Pass a card",
    MoveKind.DISCARD: "Discard",
    MoveKind.SHOW: "Show a card",
    MoveKind.PLAY: "Play",
    MoveKind.PLACE: "Place the card",
}


class Quit(Exception):
    """The player has left the table."""


class Prompt:
    """One decision. A menu of cards or bids also holds what is not allowed, so that it can be explained."""

    def __init__(self, game: Game, screen: Screen, adviser: Player) -> None:
        self._game, self._screen, self._adviser, self._view = game, screen, adviser, game.view
        self._kind, self._spelling = split(game.moves[0])[0], Spelling(game.rules)
        moves = game.moves if self._kind == MoveKind.TURN else conceivable(game)[1]
        names = [self._view.name(move) for move in moves]
        # Bids that are numbers are typed as themselves.
        self._is_numbered = not any(name.isdecimal() for name in names)
        labels = map(str, range(1, len(moves) + 1)) if self._is_numbered else names
        self._menu = dict(zip(labels, moves, strict=True))

    def ask(self) -> Move:
        self._show()
        while True:
            try:
                typed = fold(input(f"{_QUESTIONS.get(self._kind, 'Your move')}> "))
            except (EOFError, KeyboardInterrupt):
                print()
                raise Quit from None
            except UnicodeDecodeError:
                typed = "help"
            try:
                if move := self._answer(typed):
                    return move
            except IllegalMoveError as refusal:
                self._screen.remark(str(refusal))

    def _show(self) -> None:
        game, view, screen = self._game, self._view, self._screen
        if self._kind == MoveKind.TURN:
            Drawing(game.rules, screen, view.seat).show(game.table(view.seat))
            screen.say("Your moves:", BOLD)
        elif view.phase == Phase.COVER:
            screen.say(f"Piles, with {game.state.stock_left} cards in the stock:", BOLD)
            screen.row([screen.styled(view.card_name(card)) for card in view.table])
            if self._kind == MoveKind.PLACE:
                screen.say(f"The card to place: {view.card_name(view.turned_card)}")
        else:
            screen.say("Your hand:", BOLD)
            if not is_from_hand(game.moves[0]):
                screen.row([screen.styled(view.card_name(card)) for card in view.hand])
                screen.say("Your choices:", BOLD)
        items = []
        for label, move in self._menu.items():
            name, number = view.name(move), f"[{label}] " if self._is_numbered else ""
            is_legal = move in game.moves
            items.append(screen.styled(number + name) if is_legal else screen.styled(f"({name})", DIM))
        if self._kind == MoveKind.TURN and len(items) > _MOST_LISTED:
            items[_MOST_LISTED:] = [f"and {len(items) - _MOST_LISTED} more, which go by name"]
        screen.row(items)
        table = game.rules.program.table
        if table and game.rules.players == 1 and view.repetitions == table.repeats - 1 > 1:
            screen.say("You have been here before. If this position comes up again, the game is lost.")

    def _answer(self, typed: str) -> Move | None:
        game, screen = self._game, self._screen
        if typed in ("quit", "q", "exit"):
            raise Quit
        if typed in ("hint", "h", "?"):
            screen.say(f"  {self._adviser.spec} suggests: {self._view.name(game.choose(self._adviser))}")
        elif typed == "rules":
            print(printable(handout(game.rules)))
            self._show()
        elif not typed and len(game.moves) == 1:
            return game.moves[0]
        elif typed in ("", "help"):
            screen.remark(f"{HELP} {_ADVICE}")
        elif self._menu.get(typed) in game.moves:
            return self._menu[typed]
        else:
            return self._named(typed)
        return None

    def _named(self, typed: str) -> Move:
        labels = {move: label for label, move in self._menu.items()}
        fitting = [] if typed in self._menu else self._fitting(typed, self._view, list(labels))
        found = {self._view.name(move): move for move in reversed(fitting) if move in self._game.moves}
        if len(found) > 1:
            choices = [f"[{labels[move]}] {name}" for name, move in reversed(found.items())][:_MOST_LISTED]
            raise IllegalMoveError(f"Which one: {', '.join(choices)}?")
        if not found:
            raise IllegalMoveError(self._refusal(typed))
        return found.popitem()[1]

    def _fitting(self, typed: str, view: View, moves: Sequence[Move]) -> list[Move]:
        """Those of that name; or else those that the words fit; or else those of a suit, rank or the like."""

        def guessed(texts: Iterable[str]) -> list[Move]:
            return [move for text in texts for move in self._spelling.guessed(text, view, moves)]

        named = [move for move in moves if fold(view.name(move)) == typed]
        return named or guessed(self._readings(typed)) or guessed(self._cards_called(typed))

    def _readings(self, typed: str) -> list[str]:
        """With its cards spelt out. There may be several ways: `2c` is of cups, or of coins."""
        if self._spelling.parts(typed)[0]:
            return [typed]
        faces, words = dict.fromkeys(self._game.rules.deck.faces), []
        for word in words_of(typed):
            cards = [fold(face.name) for face in faces if word in self._screen.spellings(face)]
            words.append(cards or [re.sub(r"(?<=\D)(?=\d+$)", " ", word, count=1)])
        return [" ".join(each) for each in itertools.islice(itertools.product(*words), _MOST_LISTED)]

    def _cards_called(self, typed: str) -> list[str]:
        try:
            return [] if typed.isdecimal() else [self._view.card_name(it) for it in self._view.named(typed)]
        except ValueError:
            return []

    def _refusal(self, typed: str) -> str:
        game, text, (view, moves) = self._game, self._readings(typed)[0], conceivable(self._game)
        tried = [self._menu[typed]] if typed in self._menu else self._fitting(typed, view, moves)
        if reasons := [
            f"Not {view.name(move)}. The rule `{line}` forbids it: {sentence}"
            for move, line, sentence in objections(game, tried[:_MOST_LISTED])
        ]:
            return "\n  ".join(reasons)
        if tried and self._kind == MoveKind.BID:
            return f"Not {view.name(tried[0])}. You have to bid higher than the last bid, or pass."
        if tried and self._kind == MoveKind.SHOW:
            return f"Not {view.name(tried[0])}. It is not one of the cards for this declaration."
        section = section_in_play(game)
        for line in game.rules.sections[section]:
            if isinstance(line.value, tree.Permission) and f"{text} ".startswith(f"{line.name.key} "):
                return f"That is not possible now. {rule_in_words(game.rules, section, line.name.written)}"
        if typed.isdecimal() and self._is_numbered:
            return f"The moves are numbered from 1 to {len(self._menu)}."
        if self._spelling.parts(text)[0] or self._cards_called(typed):
            return "You do not hold that." if is_from_hand(moves[0]) else "No move can do that now."
        return f"That is not a move. {did_you_mean(typed, map(self._view.name, game.moves), HELP)}"
