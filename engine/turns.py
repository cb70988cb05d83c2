"""Lets a strategy go on playing for as long as the turn stays with it.

The loop is compiled together with the strategy's body, once for each hot phase, so that a move costs
no call and no test of the phase. Built-ins and plugins get the same loop.
"""

from collections.abc import Callable

from trionfi.engine.machine.flow import go_on, is_legal, note_move
from trionfi.engine.machine.moves import choice_of
from trionfi.engine.machine.phases import cover, tricks
from trionfi.engine.machine.state import Game
from trionfi.engine.native.routines import inline
from trionfi.engine.rules.basics import Move, Phase
from trionfi.engine.view.handles import behind
from trionfi.engine.view.table import View
from trionfi.engine.view.viewpoint import Viewpoint

_Choose = Callable[[View], Move]


@inline
def count_move(table: Viewpoint) -> None:
    chair = table.chairs[table.game.turn]
    chair.moves += 1
    chair.choices += table.game.move_count > 1


def _phase_loop(choose: _Choose, phase: Phase, apply: Callable[[Game, int], bool]) -> Callable[[View], bool]:
    def play_phase(view: View) -> bool:
        table = behind(view)
        game = table.game
        policy = table.chairs[game.turn].policy
        while game.phase == phase and table.chairs[game.turn].policy == policy:
            move = choose(view)
            if not is_legal(game, move):
                table.move = move
                return False
            count_move(table)
            note_move(game, move)
            if not apply(game, choice_of(move)):
                go_on(game, phase + 1)
                break
        return True

    return inline(play_phase)


def policy_of(choose: _Choose) -> Callable[[View], int]:
    """A function to compile. It gives 1 if it has moved; or 0, with a move in the viewpoint's `move`."""
    play_tricks = _phase_loop(choose, Phase.TRICKS, tricks.apply)
    play_cover = _phase_loop(choose, Phase.COVER, cover.apply)

    def take_turns(view: View) -> int:
        table = behind(view)
        if table.may_move and table.game.phase == Phase.TRICKS:
            return play_tricks(view)
        if table.may_move and table.game.phase == Phase.COVER:
            return play_cover(view)
        table.move = choose(view)
        return 0

    return take_turns
