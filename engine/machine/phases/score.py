"""Scores a hand, and says where each player stands."""

import math

from trionfi.engine.machine.state import Fault, Game
from trionfi.engine.machine.vm import number_at, run
from trionfi.engine.native.primitives import no_cards, pick
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_REDEALS, Phase, Seat

_SAME_SCORE = 1e-9  # thirds and tenths do not add up exactly


@inline
def is_redealt(game: Game) -> bool:
    return game.is_void and game.rules.deal.redeal


@inline
def begin(game: Game) -> None:
    rules = game.rules
    game.phase = Phase.SCORE
    game.move_count = 0
    game.legal = no_cards()
    if not game.is_void:
        _add_up(game)
    if is_redealt(game):
        game.is_over = game.attempt == MOST_REDEALS
        game.is_capped |= game.is_over
    elif game.hand_number == rules.hands and not game.is_over:
        game.is_over = True
        game.is_capped |= rules.hands_are_capped
    game.is_over |= game.fault != Fault.NONE


@inline
def _add_up(game: Game) -> None:
    rules = game.rules.score
    game.stock_is_empty = game.stock_left == 0
    if len(rules.code.steps):
        run(game, rules.code)
    for seat in range(game.rules.players):
        game.total[seat] += number_at(game, rules.scores[seat])
        if len(rules.wins):
            game.has_won[seat] = number_at(game, rules.wins[seat]) != 0
        if not game.hands_scored:
            game.first_side[seat] = game.side[seat]
        game.sides_changed |= game.first_side[seat] != game.side[seat]
    for line in rules.lines:
        number_at(game, line)
    for index in range(len(rules.remembered)):
        game.previous[index] = number_at(game, rules.remembered[index])
    game.hands_scored += 1
    game.is_over = number_at(game, rules.is_over) != 0


@inline
def side_of(game: Game, seat: Seat) -> Seat:
    """The seat's side over the whole game: its own, if the sides changed."""
    return game.first_side[seat] if game.hands_scored and not game.sides_changed else game.rules.teams[seat]


@inline
def _standing(game: Game, seat: Seat) -> float:
    """The score of the seat's side, turned so that more is better."""
    score = game.total[seat]
    if game.rules.sides_by_bidding:
        for other in range(game.rules.players):
            score += game.total[other] if other != seat and side_of(game, other) == side_of(game, seat) else 0
    return -score if game.rules.score.lowest_is_best else score


@inline
def outcome_of(game: Game, seat: Seat) -> float:
    """1 for a win, 0.5 for a shared first place and 0 for a loss, if the game ended now."""
    if len(game.rules.score.wins):
        return game.has_won[seat]
    own, side, best_other = _standing(game, seat), side_of(game, seat), -math.inf
    for other in range(game.rules.players):
        best_other = max(best_other, pick(side_of(game, other) == side, -math.inf, _standing(game, other)))
    return 0.5 * ((own - best_other > _SAME_SCORE) + (own - best_other >= -_SAME_SCORE))


@routine
def lead_of(game: Game, seat: Seat) -> float:
    """How far the seat's score is ahead of the mean of the other sides' seats. Alone, its score."""
    others, total = 0, 0.0
    for other in range(game.rules.players):
        if game.rules.teams[other] != game.rules.teams[seat]:
            others += 1
            total += game.total[other]
    lead = game.total[seat] - total / max(others, 1)
    return -lead if game.rules.score.lowest_is_best else lead
