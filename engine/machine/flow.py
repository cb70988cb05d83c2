"""The state machine: starts hands, makes moves, and goes from phase to phase."""

from trionfi.engine.machine.chance import derive
from trionfi.engine.machine.moves import SEAT_SHIFT, choice_of
from trionfi.engine.machine.phases import (
    battle,
    bid,
    call,
    cover,
    deal,
    declare,
    discard,
    passing,
    score,
    tricks,
)
from trionfi.engine.machine.seats import after
from trionfi.engine.machine.short_decks import is_in_short_tricks
from trionfi.engine.machine.state import GameState, Sheet, Turn
from trionfi.engine.machine.stock import gather_stock
from trionfi.engine.machine.vm import cards_of
from trionfi.engine.native.access import clearing
from trionfi.engine.native.bits import first_bit
from trionfi.engine.native.calls import call_at
from trionfi.engine.native.deferred import routine_for
from trionfi.engine.native.primitives import assume
from trionfi.engine.native.routines import inline, routine, with_short_sets
from trionfi.engine.rules.basics import Move, Phase

_clear_sheet, _clear_turn = clearing(Sheet), clearing(Turn)
_BEFORE_PLAY = (1 << Phase.TRICKS) - (1 << Phase.BID)
_with_phases = routine_for(lambda program: program.players > 1 and not program.table)
_play_short = with_short_sets(tricks.apply)


@inline
def _begin(game: GameState) -> bool:
    phase = game.phase
    if phase == Phase.DEAL:
        return deal.begin(game)
    if phase == Phase.BID:
        return bid.begin(game)
    if phase == Phase.CALL:
        return call.begin(game)
    if phase == Phase.PASS:
        return passing.begin(game)
    if phase == Phase.DISCARD:
        return discard.begin(game)
    if phase == Phase.DECLARE:
        return declare.begin(game)
    if phase == Phase.TRICKS:
        return tricks.begin(game)
    if phase == Phase.BATTLE:
        return battle.begin(game)
    raise AssertionError("this phase is missing from `flow._begin`")


@routine
def finish(game: GameState) -> None:
    """Score the hand. A patience is so short that a copy of the scoring for one player is worth having."""
    if game.phase == Phase.COVER:
        assume(game.rules.players == 1)
        cover.end(game)
        score.begin(game)
    else:
        score.begin(game)


@_with_phases
def go_on(game: GameState, earliest: int) -> None:
    """Begin each phase that the game has from `earliest` on, until someone is on turn; or score."""
    ahead = (game.rules.phases >> earliest) << earliest
    while ahead and not game.is_void:
        game.phase = first_bit(ahead)
        if Phase.DEAL < game.rules.tricks.trumps_after < game.phase:
            game.trumps = cards_of(game, game.rules.tricks.trumps)
        if _begin(game):
            return
        ahead &= ahead - 1
    finish(game)


@routine_for(lambda program: program.phases & _BEFORE_PLAY)
def _apply_before_play(game: GameState, choice: int) -> bool:
    phase = game.phase
    if phase == Phase.BID:
        return bid.apply(game, choice)
    if phase == Phase.CALL:
        return call.apply(game, choice)
    if phase == Phase.PASS:
        return passing.apply(game, choice)
    if phase == Phase.DISCARD:
        return discard.apply(game, choice)
    if phase == Phase.DECLARE:
        return declare.apply(game, choice)
    raise AssertionError("this phase is missing from `flow._apply_before_play`")


@inline
def note_move(game: GameState, move: Move) -> None:
    game.history[game.history_length] = (game.turn << SEAT_SHIFT) | move
    game.history_length += 1


@inline
def apply_move(game: GameState, move: Move) -> None:
    """Make a legal move."""
    note_move(game, move)
    if is_in_short_tricks(game):
        goes_on = _play_short(game, choice_of(move))
    elif game.phase == Phase.TRICKS:
        goes_on = tricks.apply(game, choice_of(move))
    elif game.phase == Phase.COVER:
        goes_on = cover.apply(game, choice_of(move))
    elif game.phase == Phase.TURNS:
        goes_on = call_at(game.apply_turn, game) != 0
    else:
        goes_on = _apply_before_play(game, choice_of(move))
    if not goes_on and game.phase in (Phase.COVER, Phase.TURNS):
        finish(game)
    elif not goes_on:
        go_on(game, game.phase + 1)


@_with_phases
def step(game: GameState, move: Move) -> None:
    """`apply_move`, for callers that are not worth a copy of it."""
    apply_move(game, move)


@inline
def play_stock(game: GameState) -> None:
    """Start a hand from the stock as it lies."""
    _clear_turn(game)
    game.drawn = 0
    if game.begin_turns:
        if not call_at(game.begin_turns, game):
            finish(game)
        return
    if game.rules.players > 1:
        go_on(game, Phase.DEAL)
        return
    game.phase = Phase.COVER  # a patience has no other phase, and is too short to pay for `go_on`
    if not cover.begin(game):
        finish(game)


@inline
def open_sheet(game: GameState, seed: int, deal_number: int) -> None:
    _clear_sheet(game)
    for index in range(len(game.rules.score.remembered)):
        game.previous[index] = 0.0
    game.deal_key = derive(derive(0, seed), deal_number)
    game.hand_number = 1
    gather_stock(game)


@routine
def turn_sheet(game: GameState) -> None:
    """After scoring, make ready for the next hand, or for the same one dealt again."""
    if score.is_redealt(game):
        game.attempt += 1
    else:
        game.attempt = 0
        game.hand_number += 1
        game.dealer = after(game, game.dealer)
    gather_stock(game)
