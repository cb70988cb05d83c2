"""A game in memory with players round it, and the errors that tell of what went wrong there."""

import math
import traceback
from collections.abc import Sequence

from trionfi.engine.errors import PlayError, StrategyError
from trionfi.engine.machine.loader import load_program
from trionfi.engine.machine.moves import Kind, split
from trionfi.engine.machine.state import Fault
from trionfi.engine.players import NotAMove, Player
from trionfi.engine.rules.basics import MOST_MATCHES, Seat
from trionfi.engine.rules.load import Rules
from trionfi.engine.view.table import View, Window
from trionfi.engine.view.viewpoint import new_viewpoint
from trionfi.grammar.problems import TrionfiError

LARGEST_SEED = 2**63 - 1


class Seating:
    def __init__(self, rules: Rules, players: Sequence[Player | None], seed: int) -> None:
        if len(players) != rules.players:
            raise TrionfiError(f"{rules.name} has {rules.players} seats, not {len(players)}")
        if not 0 <= seed <= LARGEST_SEED:
            raise TrionfiError(f"a seed is a whole number from 0 to {LARGEST_SEED}")
        self.rules, self.seed = rules, seed
        self.loaded = load_program(rules)
        self.viewpoint = new_viewpoint(self.loaded)
        self.game = self.viewpoint.game
        self.window = Window(rules, self.viewpoint)
        self.players: list[Player | None] = [None] * len(players)
        self._kept: dict[Seat, object] = {}
        for seat, player in enumerate(players):
            if player:
                self.sit(seat, player)

    def sit(self, seat: Seat, player: Player) -> None:
        if self.players[seat] is not player:
            self._kept[seat] = player.sit(self.window, seat)
            self.players[seat] = player

    def strategy_error(self, deal: int, error: BaseException) -> StrategyError:
        """For the player on turn, who raised that, or gave what a `NotAMove` carries."""
        seat, player = self.game.turn, self.players[self.game.turn]
        assert player
        view = View(self.window)
        if isinstance(error, NotAMove):
            what, details = f"returned {self._described(view, error.args[0])}, which is not a legal move", []
        else:
            what = f"raised {''.join(traceback.format_exception_only(error)).strip()}"
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if player.file and frame.filename == str(player.file)]
            details = [f"at {frame.filename}, line {frame.lineno}: {frame.line}" for frame in own[-3:]]
        position = [
            f"{self.rules.name}, seed {self.seed}, deal {deal}, hand {view.hand_number}, "
            f"move {len(view.history) + 1}: seat {seat} in [{view.phase.section}]",
            *([f"hand: {', '.join(map(view.card_name, view.hand))}"] if view.hand else []),
            f"table: {', '.join(map(view.card_name, view.table)) or 'empty'}",
            f"legal moves: {'; '.join(map(view.name, view.moves[:40]))}",
        ]
        message = "\n    ".join([f"the strategy `{player.spec}` {what}", *details, *position])
        return StrategyError(message, self.rules.name, deal, player.spec, seat)

    def _described(self, view: View, answer: object) -> str:
        if type(answer) is not int:
            return repr(answer)[:100]
        if 0 <= answer < MOST_MATCHES:
            return f"{answer} (a card or an index? Return an item of `view.moves`)"
        try:
            return f"`{view.name(answer)}`" if split(answer)[0] == Kind(self.game.kind) else str(answer)
        except (ValueError, IndexError):
            return str(answer)

    def fault_error(self, deal: int) -> PlayError:
        """For a game whose rules could not be followed."""
        if self.game.fault == Fault.TOO_MANY_MATCHES:
            cause = f"more matches showed at once than the limit of {MOST_MATCHES - 1}. Use fewer piles"
        else:
            cause = f"{self._undefined_line()} divides by zero, or looks up a value that its table lacks"
            cause += ". Guard it with `if`, or give the table an `else`"
        return PlayError(f"{self.rules.name}, seed {self.seed}, deal {deal}: {cause}.", self.rules.name, deal)

    def _undefined_line(self) -> str:
        score, players = self.rules.program.score, self.rules.players
        named = [(score.line_names[index // players], slot) for index, slot in enumerate(score.lines)]
        named += [("score", slot) for slot in score.scores]
        name = next(
            (name for name, slot in named if not math.isfinite(self.loaded.value(self.game, slot))), None
        )
        lines = [
            line
            for line in self.rules.sections.get("score", ())
            if line.name.written.lower() == str(name).lower()
        ]
        return f"the line `{name}` ({lines[0].name.span!r})" if lines else "a line of the rules"
