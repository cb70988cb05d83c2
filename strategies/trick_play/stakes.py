"""Reads from the score what a seat plays for, by changing a finished hand and scoring it again."""

import math

from trionfi.engine.machine.flow import open_sheet, play_stock
from trionfi.engine.machine.state import GameState
from trionfi.engine.native.bits import count, no_cards, only
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import Card, Phase, Seat
from trionfi.engine.view.appraisal import Appraisal, appraise, play_plainly, rescored
from trionfi.engine.view.mind import Mind
from trionfi.strategies.trick_play.net import load_weights

_MANY = 60  # overtricks: enough for a penalty that comes with every fifth or tenth to average out


@routine
def _lead_with(game: GameState, seat: Seat, bid: int, tricks: int) -> float:
    game.bid[seat], game.tricks_won[seat] = bid, tricks
    return rescored(game, seat)


@inline
def _try_bids(mind: Mind, game: GameState) -> None:
    rules, seat = game.rules, 0
    for other in range(rules.players):
        game.bid[other] = game.tricks_won[other]
        seat = other if game.bid[other] > game.bid[seat] else seat
    bid = game.bid[seat]
    nil = _lead_with(game, seat, 0, 0) - _lead_with(game, seat, 0, 1)
    made, short = _lead_with(game, seat, bid, bid), _lead_with(game, seat, bid + 1, bid)
    over = _lead_with(game, seat, bid, bid + 1) - made
    usually_over = (_lead_with(game, seat, bid, bid + _MANY) - made) / _MANY
    mind.counts_bids = short < made
    mind.is_exact = mind.counts_bids and over < (short - made) / 2
    mind.has_nil = mind.counts_bids and nil > max(-over, 0.0) and not mind.is_exact
    mind.minds_overtricks = over < 0 or (usually_over < 0 and rules.hands > 1)
    if mind.counts_bids and usually_over < min(over, 0.0):
        sign = -1.0 if rules.score.lowest_is_best else 1.0
        mind.toll = sign * (usually_over - over)
        _lead_with(game, seat, bid, bid)
        for value in range(len(rules.score.remembered) // rules.players):
            game.previous[value * rules.players + seat] = _MANY
            mind.carried_worth[value] = sign * (rescored(game, seat) - made) / _MANY
            game.previous[value * rules.players + seat] = 0.0


@inline
def _smoothed_worth(appraisal: Appraisal, card: Card) -> float:
    """The mean of the cards with its points and about its worth, which differ by the luck of the trials."""
    deck, worths, total, alike = appraisal.game.rules.deck, appraisal.card_worth, 0.0, 0
    for other in range(deck.size):
        if (
            deck.points[other] == deck.points[card]
            and abs(worths[other] - worths[card]) <= appraisal.usual_stake
        ):
            total, alike = total + worths[other], alike + 1
    return total / alike


@inline
def _sort_cards(mind: Mind, appraisal: Appraisal) -> None:
    rules, unit = appraisal.game.rules, appraisal.usual_stake or 1.0
    mind.counts_cards = appraisal.usual_stake > 2 * abs(appraisal.trick_worth) / rules.players
    mind.wants_tricks = appraisal.is_winning_good
    for card in range(rules.deck.size):
        worth = _smoothed_worth(appraisal, card) / unit
        mind.worth[card] = math.copysign(math.sqrt(abs(worth) + 1) - 1, worth)
        mind.valued |= only(card) if abs(worth) > 0.1 else no_cards()
        mind.prized |= only(card) if abs(worth) > 3 else no_cards()
        mind.high |= only(card) if 4 * count(rules.deck.stronger[card]) < rules.deck.size else no_cards()


@routine
def read_stakes(appraisal: Appraisal) -> None:
    mind, game = appraisal.mind, appraisal.game
    mind.is_made = True
    if not (game.rules.phases >> Phase.TRICKS) & 1:
        return
    if not appraisal.is_made:
        appraise(appraisal)
    load_weights(mind)
    _sort_cards(mind, appraisal)
    for deal in range(100):
        open_sheet(game, 0, deal)
        play_stock(game)
        play_plainly(game, appraisal.stream)
        if not game.is_void:
            break
    if (game.rules.phases >> Phase.BID) & 1 and not game.rules.bid.is_ladder:
        _try_bids(mind, game)
    for seat in range(game.rules.players):
        game.won[seat] = no_cards() if seat else game.rules.deck.everything
    mind.sweep_pays = mind.counts_cards and not mind.wants_tricks and rescored(game, 0) > 0
