"""Lets a strategy go on playing for as long as the turn stays with it.

The loop is compiled together with the strategy's body, for the game's hot phase, so that a move costs
no call and no test of the phase. Built-ins and plugins get the same loop.
"""

from collections.abc import Callable
from enum import IntEnum

from trionfi.engine.machine.flow import finish, note_move, step
from trionfi.engine.machine.moves import MoveKind, choice_of
from trionfi.engine.machine.offers import is_legal
from trionfi.engine.machine.phases import cover, tricks
from trionfi.engine.machine.short_decks import has_short_deck
from trionfi.engine.machine.state import SHUFFLED, GameState
from trionfi.engine.native.calls import call_at
from trionfi.engine.native.primitives import assume
from trionfi.engine.native.routines import inline, with_short_sets
from trionfi.engine.rules.basics import Move, Phase
from trionfi.engine.rules.program import Program
from trionfi.engine.view.handles import behind
from trionfi.engine.view.interface import View
from trionfi.engine.view.viewpoint import Viewpoint

_Choose = Callable[[View], Move]
_Play = Callable[[View], int]  # gives a `_Turn`


class _Turn(IntEnum):
    GOES_ON = 0
    ENDS_HAND = 1
    NOT_MADE = 2  # the move is left in the viewpoint


@inline
def count_move(viewpoint: Viewpoint) -> None:
    viewpoint.moves[viewpoint.game.turn] += 1
    viewpoint.choices[viewpoint.game.turn] += viewpoint.game.move_count > 1


def _one_turn(choose: _Choose, phase: Phase, apply: Callable[[GameState, int], bool]) -> _Play:
    def take_turn(view: View) -> int:
        viewpoint = behind(view)
        game = viewpoint.game
        assume(game.phase == phase)
        assume(game.move_count > 0)
        move = choose(view)
        if not is_legal(game, move):
            viewpoint.move = move
            return _Turn.NOT_MADE
        count_move(viewpoint)
        note_move(game, move)
        return _Turn.GOES_ON if apply(game, choice_of(move)) else _Turn.ENDS_HAND

    return inline(take_turn)


def _in_groups(choose: _Choose) -> _Play:
    """For a patience with `only_groups`. Each loop gets a copy of the turn, in which its case is folded."""
    cover_group = _one_turn(choose, Phase.COVER, cover.apply_to_groups)

    def cover_groups(view: View) -> int:
        game, status = behind(view).game, _Turn.GOES_ON.value
        while status == _Turn.GOES_ON:
            assume(game.turn == 0)
            assume(game.shuffle_mask == SHUFFLED)  # a given deal goes the general way
            # 1. Nothing matches, so piles are opened.
            while status == _Turn.GOES_ON and not game.ready_groups:
                assume(game.move_count == 1)
                assume(game.options[0] == cover.OPENING)
                status = cover_group(view)
            # 2. One match shows.
            while status == _Turn.GOES_ON and game.ready_groups and game.move_count == 1:
                status = cover_group(view)
            # 3. There is a choice.
            if status == _Turn.GOES_ON and game.move_count > 1:
                status = cover_group(view)
        return status

    return inline(cover_groups)


@inline
def _apply_turn(game: GameState, _choice: int) -> bool:
    return call_at(game.apply_turn, game) != 0


def _in_phase(choose: _Choose, phase: Phase, apply: Callable[[GameState, int], bool]) -> _Play:
    take_turn = _one_turn(choose, phase, apply)

    def take_turns(view: View) -> int:
        game, status = behind(view).game, _Turn.GOES_ON.value
        seats = behind(view).chairs[game.turn].same_policy
        assume(phase != Phase.TRICKS or game.kind == MoveKind.PLAY)
        while status == _Turn.GOES_ON and (seats >> game.turn) & 1:
            status = take_turn(view)
        return status

    return inline(take_turns)


def _in_any_phase(choose: _Choose) -> _Play:
    def play_on(view: View) -> int:
        viewpoint = behind(view)
        game = viewpoint.game
        phase, seats = game.phase, viewpoint.chairs[game.turn].same_policy
        while game.phase == phase and (seats >> game.turn) & 1:
            viewpoint.move = choose(view)
            if not (viewpoint.may_move and is_legal(game, viewpoint.move)):
                return _Turn.NOT_MADE
            count_move(viewpoint)
            step(game, viewpoint.move)
        return _Turn.GOES_ON

    return inline(play_on)


def _in_tricks(choose: _Choose) -> _Play:
    play_cards = _in_phase(choose, Phase.TRICKS, tricks.apply)
    play_short_deck = with_short_sets(play_cards)

    def play_tricks(view: View) -> int:
        return play_short_deck(view) if has_short_deck(behind(view).game) else play_cards(view)

    return inline(play_tricks)


def _in_a_cover(choose: _Choose) -> _Play:
    cover_groups, cover_any = _in_groups(choose), _in_phase(choose, Phase.COVER, cover.apply)

    def play_covers(view: View) -> int:
        game = behind(view).game
        return cover_groups(view) if game.only_groups and game.shuffle_mask == SHUFFLED else cover_any(view)

    return inline(play_covers)


def _in_turns(choose: _Choose) -> _Play:
    return _in_phase(choose, Phase.TURNS, _apply_turn)


def hot_phase(program: Program) -> Phase:
    """Where most of a game's moves are made."""
    return Phase.TURNS if program.table else Phase.COVER if program.players == 1 else Phase.TRICKS


def policy_of(choose: _Choose, phase: Phase) -> _Play:
    """A function to compile. It gives 1 if it has moved; or 0, with a move in the viewpoint's `move`."""
    hot_loop = {Phase.TRICKS: _in_tricks, Phase.COVER: _in_a_cover, Phase.TURNS: _in_turns}[phase](choose)
    play_on = _in_any_phase(choose)

    def take_turns(view: View) -> int:
        game = behind(view).game
        status = hot_loop(view) if behind(view).may_move and game.phase == phase else play_on(view)
        if status == _Turn.ENDS_HAND:
            finish(game)
        return status != _Turn.NOT_MADE

    return take_turns
